// Just enough of the DevTools protocol to drive a headless Chromium, so that the test needs no packages.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export class Browser {
  /** The addresses that the current page has asked for, and its errors. */
  requests = [];
  errors = [];
  #waiting = new Map();
  #count = 0;

  static async start(profile) {
    const program = NAMES.find((name) => !spawnSync(name, ["--version"]).error);
    if (!program) throw new Error(`none of ${NAMES.join(", ")} is on the PATH`);
    const flags = ["--headless", "--remote-debugging-pipe", `--user-data-dir=${profile}`, "--disable-gpu", "--disable-dev-shm-usage"];
    flags.push("--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    // Chromium refuses to start its sandbox as root, which is who runs in a container.
    if (process.getuid?.() === 0) flags.push("--no-sandbox");
    const browser = new Browser(spawn(program, flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] }));
    const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
    browser.sessionId = (await browser.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Page", "Runtime", "Network", "Log"]) await browser.send(`${domain}.enable`);
    return browser;
  }

  constructor(child) {
    this.child = child;
    let unread = "";
    child.stdio[4].setEncoding("utf8").on("data", (chunk) => {
      const messages = (unread + chunk).split("\0");
      unread = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
    child.on("exit", () => this.#waiting.forEach(({ reject }) => reject(new Error("Chromium has exited"))));
  }

  #receive({ id, method, params, result, error }) {
    const waiter = this.#waiting.get(id ?? method);
    this.#waiting.delete(id ?? method);
    if (error) waiter?.reject(new Error(error.message));
    else waiter?.resolve(result);
    if (method === "Network.requestWillBeSent") this.requests.push(params.request.url);
    if (method === "Runtime.exceptionThrown") this.errors.push(params.exceptionDetails.exception.description);
    // What the page's policy blocks is logged, and never requested.
    if (method === "Log.entryAdded" && params.entry.level === "error") this.errors.push(params.entry.text);
  }

  #await(key) {
    return new Promise((resolve, reject) => this.#waiting.set(key, { resolve, reject }));
  }

  send(method, params = {}) {
    this.child.stdio[3].write(`${JSON.stringify({ id: ++this.#count, method, params, sessionId: this.sessionId })}\0`);
    return this.#await(this.#count);
  }

  /** Runs a function in the page, and gives its result. */
  async run(task, ...values) {
    const expression = `(${task})(...${JSON.stringify(values)})`;
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  /** Waits until the page has drawn what it was asked to. */
  settle() {
    return this.run(() => new Promise((done) => setTimeout(() => requestAnimationFrame(() => requestAnimationFrame(done)))));
  }

  /** Takes a file's path or a station's address. */
  async open(path, { width = 1280, height = 760, deviceScaleFactor = 1 } = {}) {
    [this.requests, this.errors] = [[], []];
    await this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor, mobile: width < 500 });
    await Promise.all([this.#await("Page.loadEventFired"), this.send("Page.navigate", { url: path.startsWith("http:") ? path : pathToFileURL(path).href })]);
    await this.settle();
  }

  async click({ x, y }) {
    for (const type of ["mousePressed", "mouseReleased"]) await this.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
    await this.settle();
  }

  textsOf(selector) {
    return this.run((selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent), selector);
  }

  async clickText(selector, text) {
    const centre = (selector, text) => {
      const target = [...document.querySelectorAll(selector)].find((each) => each.textContent.includes(text));
      target.scrollIntoView({ block: "center" });
      const [{ x, y, width, height }] = target.getClientRects();
      return { x: x + width / 2, y: y + height / 2 };
    };
    await this.click(await this.run(centre, selector, text));
  }

  async screenshot() {
    return Buffer.from((await this.send("Page.captureScreenshot")).data, "base64");
  }

  async stop() {
    this.sessionId = undefined;
    await Promise.all([once(this.child, "exit"), this.send("Browser.close").catch(() => {})]);
  }
}
