// Opens a running station's page in a headless Chromium. Run `node tests/page/live.test.mjs [BINARY]`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

import { Browser } from "./browser.mjs";

const binary = resolve(process.argv[2] ?? "target/debug/toposift");
const root = mkdtempSync(join(tmpdir(), "toposift-live-"));
const PHONE = { width: 360, height: 700 };
let [browser, folder, station, address] = [];

async function start(port, ...flags) {
  station = spawn(binary, ["watch", "in", "--listen", port, ...flags], { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  address = await new Promise((found, failed) => {
    station.stderr.on("data", (chunk) => (log += chunk).includes("watching") && found(log.match(/http:\S+/)[0]));
    station.on("exit", () => failed(new Error(log)));
  });
}

const stop = () => station.kill() && once(station, "exit");
const send = (...objects) => appendFileSync(join(folder, "in/reports.jsonl"), objects.map((object) => `${JSON.stringify(object)}\n`).join(""));
const sites = () => browser.run(() => toposift.overlay.sites.map(({ label, caveat }) => `${label} ${caveat ?? "live"}`));

/** The limit only ends a test that has failed. */
async function comesTo(read, expected) {
  const deadline = Date.now() + 120_000;
  while (Date.now() < deadline && !isDeepStrictEqual(await read(), expected)) await sleep(10);
  assert.deepEqual(await read(), expected);
}

const shows = (selector, expected) => comesTo(() => browser.textsOf(selector), expected);

async function type(selector, text) {
  await browser.clickText(selector, "");
  await browser.run((selector) => document.querySelector(selector).select(), selector);
  await browser.send("Input.insertText", { text });
}

function set(id, value) {
  return browser.run((id, value) => Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event("change")), id, value);
}

describe("the live page", { timeout: 1_200_000 }, () => {
  before(async () => (browser = await Browser.start(join(root, "profile"))));
  after(async () => {
    await browser?.stop();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  });
  beforeEach(() => mkdirSync(join((folder = mkdtempSync(join(root, "station-"))), "in")));
  afterEach(async () => {
    const { errors, requests } = browser;
    const seen = { errors: errors.filter((error) => !error.startsWith("Failed to load")), elsewhere: requests.filter((url) => !url.startsWith(address) && !url.startsWith("data:")) };
    await browser.send("Page.navigate", { url: "about:blank" });
    await stop();
    assert.deepEqual(seen, { errors: [], elsewhere: [] });
  });

  test("shows new messages without a reload, and keeps markup as text", async (context) => {
    await start("0");
    await browser.open(address, PHONE);
    await shows("#tally", ["0 texts · 0 places"]);
    await comesTo(() => browser.requests.some((url) => url.includes("after=0")), true);
    const markup = `<img src=x onerror="document.title='ran'"></script><b>&amp;</b> Floods in Kisumu.`;
    const [texts, delays] = [[], []];
    for (const text of [markup, "Fire at 1.5N 31.0E", "a", "b", "c", "d", "e", "f", "g", "h"]) {
      const sent = performance.now();
      send({ id: "<i>7</i>", text });
      texts.unshift(text);
      await shows(".text", texts);
      delays.push(Math.round(performance.now() - sent));
    }
    context.diagnostic(`milliseconds from the file to the list: ${delays}`);
    assert.deepEqual(await sites(), ["1.5N 31.0E live", "Kisumu live"]);
    assert.ok(await browser.run(() => toposift.map.getBounds().contains([1.5, 31]) && toposift.map.getZoom() > 4));
    assert.equal((await browser.textsOf("bdi"))[0], "<i>7</i>");
    assert.deepEqual(await browser.run(() => [document.title, document.querySelectorAll("aside :is(img, b, i)").length]), ["toposift station", 0]);
    assert.ok(await browser.run(() => [...document.querySelectorAll("header *")].every((each) => each.getBoundingClientRect().right <= innerWidth)));
  });

  test("filters by time, text and confidence, also what comes later", async () => {
    const [old, sure, vague] = ["Floods in Kisumu", "Flooded at 1.5N 31.0E", "Flooding somewhere"];
    send({ time: "2001-02-03T12:00:00Z", text: old }, { text: sure }, { text: vague });
    await start("0");
    await browser.open(address);
    await shows(".text", [vague, sure, old]);
    await set("period", "1h");
    await shows(".text", [vague, sure]);
    await set("confidence", "0.8");
    await shows(".text", [sure]);
    await set("confidence", "");
    await set("period", "between");
    await set("until", "2001-02-05T00:00");
    await shows(".text", [old]);
    await set("period", "");
    await type("#search", "flooding");
    await shows(".text", [vague]);
    await type("#search", "KÍSU");
    await shows(".text", [old]);
    send({ text: "Fire in Chico" }, { text: "Boats to Kisumu" });
    await shows(".text", ["Boats to Kisumu", old]);
  });

  test("greys an alert that is cancelled while it is shown, even by one that the filter hides", async () => {
    const alert = (id, type, headline) =>
      appendFileSync(
        join(folder, `in/${id}.cap`),
        `<alert><identifier>${id}</identifier><status>Actual</status><msgType>${type}</msgType><references>desk,a,2025</references>
         <info><headline>${headline}</headline></info></alert>`,
      );
    alert("a", "Alert", "Flooding in Kisumu");
    await start("0");
    await browser.open(address);
    await type("#search", "kisumu");
    await comesTo(sites, ["Kisumu live"]);
    await comesTo(() => browser.requests.some((url) => /kisumu.*after=1/.test(url)), true);
    alert("b", "Cancel", "All clear");
    await comesTo(sites, ["Kisumu Cancelled"]);
    await shows(".caveat", ["Cancelled"]);
  });

  test("places a pasted message, and stores nothing", async () => {
    await start("0");
    await browser.open(address, PHONE);
    await browser.clickText("button", "Paste");
    await type("#pasted", "<u>Boat</u> needed in Kisumu");
    await browser.clickText("button", "Place it");
    await shows(".text", ["<u>Boat</u> needed in Kisumu"]);
    assert.deepEqual(await sites(), ["Kisumu Not stored"]);
    assert.match((await browser.textsOf(".details"))[0], /^Kisumu, /);
    assert.equal((await (await fetch(`${address}health`)).json()).latest, 0);
  });

  test("loads older messages on request, and leaves the reader in place when new ones come", async () => {
    send(...Array.from({ length: 520 }, (_, at) => ({ text: `${at}` })));
    await start("0");
    await browser.open(address);
    await comesTo(async () => (await (await fetch(`${address}health`)).json()).latest, 520);
    await browser.open(address);
    await shows("#tally", ["500 texts · 0 places · 500 not on the map"]);
    await browser.clickText("#older", "");
    await shows("#tally", ["520 texts · 0 places · 520 not on the map"]);
    const top = () => browser.run(() => [...document.querySelectorAll(".text")].find((each) => each.textContent === "500").getBoundingClientRect().top);
    await browser.run(() => void (document.getElementById("texts").scrollTop = 1000));
    const before = await top();
    send({ text: "new" });
    await shows("article:first-child .text", ["new"]);
    assert.ok(Math.abs((await top()) - before) < 2);
  });

  test("lists the inputs that were refused, as text", async () => {
    send({ text: "one" });
    appendFileSync(join(folder, "in/scan&amp;.pdf"), "%PDF-1.7");
    await start("0");
    await comesTo(async () => (await (await fetch(`${address}health`)).json()).records.refused, 1);
    await browser.open(address, PHONE);
    await shows("#last-refusal", ["1 problem: in/scan&amp;.pdf: this is a PDF; read its text with: pdftotext 'in/scan&amp;.pdf' - | toposift parse --input-format text"]);
    await browser.clickText("#last-refusal", "");
    assert.match((await browser.textsOf("#refusal-list li"))[0], /20\d\d.*: in\/scan&amp;.pdf: this is a PDF/);
    assert.ok(await browser.run(() => [...document.querySelectorAll("header *")].every((each) => each.getBoundingClientRect().right <= innerWidth)));
  });

  test("takes the token from a form or a link, and says when the station is away", async () => {
    send({ text: "one" });
    await start("0", "--token-file", "token");
    const token = readFileSync(join(folder, "token"), "utf8").trim();
    await browser.open(address, PHONE);
    await shows("#notice", ["This station needs its token."]);
    for (const [given, selector, expected] of [["wrong", "#notice", "That is not the station's token."], [token, ".text", "one"]]) {
      await type("#token", given);
      await browser.clickText("button", "Open");
      await shows(selector, [expected]);
    }
    await browser.run(() => localStorage.clear());
    await browser.open(`${address}?again#token=${token}`);
    await shows(".text", ["one"]);
    assert.equal(await browser.run(() => location.href), address);

    await stop();
    await comesTo(async () => /does not answer/.test(await browser.textsOf("#notice")), true);
    send({ text: "two" });
    await start(new URL(address).port, "--token-file", "token");
    await shows(".text", ["two", "one"]);
    await shows("#notice", [""]);
  });
});
