// Measures map pages in a headless Chromium: `node benches/page.mjs PAGE.html...`
//
// For each: its size, the main thread's CPU time to open it, and that of a frame while it is panned. Medians of five.

import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { Browser } from "../tests/page/browser.mjs";

const FRAMES = 40;
const profile = mkdtempSync(join(tmpdir(), "toposift-bench-"));
const browser = await Browser.start(profile);
const median = (values) => Math.round(values.sort((a, b) => a - b)[values.length >> 1]);

/** It counts from when the page began to load. */
async function cpuMilliseconds() {
  return 1000 * (await browser.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
}

async function pan(frames) {
  for (let frame = 0; frame < frames; frame++) {
    toposift.map.panBy([frame < frames / 2 ? 8 : -8, 0], { animate: false });
    await new Promise(requestAnimationFrame);
  }
}

await browser.send("Performance.enable");
for (const page of process.argv.slice(2).map((path) => resolve(path))) {
  const [openings, frames] = [[], []];
  for (let round = 0; round < 5; round++) {
    await browser.open(page);
    openings.push(await cpuMilliseconds());
    await browser.run(pan, FRAMES);
    frames.push(((await cpuMilliseconds()) - openings.at(-1)) / FRAMES);
  }
  console.log(`${page}: ${Math.round(statSync(page).size / 1000)} kB; opens in ${median(openings)} ms; ${median(frames)} ms a frame`);
}
await browser.stop();
rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
