// A running station and a browser on its page, anew for each test. The binary is the command line's first argument.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, afterEach, before, beforeEach } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

import { Browser } from "./browser.mjs";

const binary = resolve(process.argv[2] ?? "target/debug/toposift");
export const PHONE = { width: 360, height: 600 };
export let browser;

export const station = {
  /** A command that runs it on another host. */
  through: [],

  async start(listen, ...flags) {
    const [program, ...rest] = [...this.through, binary, "watch", "in", "--listen", listen, ...flags];
    this.process = spawn(program, rest, { cwd: this.folder, stdio: ["ignore", "ignore", "pipe"] });
    let log = "";
    this.address = await new Promise((found, failed) => {
      this.process.stderr.on("data", (chunk) => (log += chunk).includes("watching") && found(log.match(/http:\S+/)[0]));
      this.process.on("exit", () => failed(new Error(log)));
    });
  },

  async stop() {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
  },

  async restart(...flags) {
    await this.stop();
    await this.start(new URL(this.address).port, ...flags);
  },

  append(name, text) {
    appendFileSync(join(this.folder, name), text);
  },

  read(name) {
    return readFileSync(join(this.folder, name), "utf8").trim();
  },

  /** Each is a record, or its text. */
  send(...records) {
    this.append("in/reports.jsonl", records.map((record) => `${JSON.stringify(record.text ? record : { text: record })}\n`).join(""));
  },

  alert(id, status, type, headline) {
    const head = `<identifier>${id}</identifier><status>${status}</status><msgType>${type}</msgType><references>desk,a,2025</references>`;
    this.append(`in/${id}.cap`, `<alert>${head}<info><headline>${headline}</headline></info></alert>`);
  },

  async get(path) {
    return (await fetch(`${this.address}${path}`)).json();
  },
};

/** The limit only ends a test that has failed. */
export async function comesTo(read, expected) {
  const deadline = Date.now() + 90_000;
  const holds = (found) => (expected instanceof RegExp ? expected.test(found) : isDeepStrictEqual(found, expected));
  while (Date.now() < deadline && !holds(await read())) await sleep(20);
  const found = await read();
  assert.ok(holds(found), `${JSON.stringify(found)} is not ${expected instanceof RegExp ? expected : JSON.stringify(expected)}`);
}

export const shows = (selector, expected) => comesTo(() => browser.textsOf(selector), expected);
export const sites = () => browser.run(() => toposift.overlay.sites.map(({ label, caveat }) => `${label} ${caveat ?? "live"}`));

/** Call it in a `describe`. `browserOptions` is asked for them when the tests begin. */
export function useStation(browserOptions = () => ({})) {
  const root = mkdtempSync(join(tmpdir(), "toposift-live-"));
  before(async () => (browser = await Browser.start(join(root, "profile"), await browserOptions())));
  after(async () => {
    await browser?.stop();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  });
  beforeEach(() => mkdirSync(join((station.folder = mkdtempSync(join(root, "station-"))), "in")));
  afterEach(async () => {
    const errors = browser.errors.filter((error) => !error.startsWith("Failed to load"));
    const elsewhere = browser.requests.filter((url) => !url.startsWith(station.address) && !url.startsWith("data:"));
    await browser.send("Page.navigate", { url: "about:blank" });
    await station.stop();
    assert.deepEqual({ errors, elsewhere }, { errors: [], elsewhere: [] });
  });
}
