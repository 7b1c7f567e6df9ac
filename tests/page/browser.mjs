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

  /** `through` is a command that runs it on another host, and `host` the one address that it may reach. */
  static async start(profile, { through = [], host = "127.0.0.1" } = {}) {
    const program = NAMES.find((name) => !spawnSync(name, ["--version"]).error);
    if (!program) throw new Error(`none of ${NAMES.join(", ")} is on the PATH`);
    const flags = ["--headless", "--remote-debugging-pipe", `--user-data-dir=${profile}`, "--disable-gpu", "--disable-dev-shm-usage"];
    flags.push("--disable-background-networking", "--disable-component-update", "--no-proxy-server", `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${host}`);
    // Chromium refuses to start its sandbox as root, which is who runs in a container.
    if (process.getuid?.() === 0) flags.push("--no-sandbox");
    const [first, ...rest] = [...through, program, ...flags];
    const browser = new Browser(spawn(first, rest, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] }));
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

  async press(key) {
    const [windowsVirtualKeyCode, text] = { Tab: [9], Enter: [13, "\r"], Escape: [27], " ": [32, " "], ArrowLeft: [37], ArrowRight: [39] }[key];
    for (const type of [text ? "keyDown" : "rawKeyDown", "keyUp"]) await this.send("Input.dispatchKeyEvent", { type, key, text, windowsVirtualKeyCode });
  }

  /** Presses Tab until the focus is on something with these words. */
  async tabTo(words) {
    const focused = () => this.run(({ activeElement: it } = document) => (it.matches("mark, button, input, textarea") ? (it.ariaLabel ?? (it.labels?.[0] ?? it).textContent) : ""));
    for (let presses = 0; !(await focused()).includes(words); presses++) {
      if (presses === 100) throw new Error(`Tab never comes to "${words}"`);
      await this.press("Tab");
    }
  }

  /** In place of what the field has. */
  async type(selector, text) {
    await this.clickText(selector, "");
    await this.run((selector) => document.querySelector(selector).select(), selector);
    await this.send("Input.insertText", { text });
    await this.settle();
  }

  /** Sets a field that has a picker of its own. */
  set(id, value) {
    return this.run((id, value) => Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event("input", { bubbles: true })), id, value);
  }

  /** Where a position is on the screen, by Leaflet's reckoning and not the overlay's. */
  pixelOf(lat, lon) {
    const pixel = (lat, lon) => {
      const { x, y } = toposift.map.latLngToContainerPoint([lat, lon + 360 * Math.round((toposift.map.getCenter().lng - lon) / 360)]);
      const { left, top, width, height } = toposift.map.getContainer().getBoundingClientRect();
      return { x: x + left, y: y + top, isInView: x > 0 && y > 0 && x < width && y < height };
    };
    return this.run(pixel, lat, lon);
  }

  boxOf(selector) {
    return this.run((selector) => document.querySelector(selector).getBoundingClientRect().toJSON(), selector);
  }

  textsOf(selector) {
    return this.run((selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent), selector);
  }

  async clickText(selector, text) {
    const centre = (selector, text) => {
      const target = [...document.querySelectorAll(selector)].find((each) => each.textContent.includes(text) && each.checkVisibility());
      if (!target) throw new Error(`no ${selector} shows "${text}"`);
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
