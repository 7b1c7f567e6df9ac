// The live page's dialogs: the token, a pasted message, and the station's problems and lessons.

class SignIn {
  constructor(feed) {
    this.feed = feed;
    byId("open-sign-in").onclick = () => this.open();
    byId("sign-in").querySelector("form").onsubmit = async (event) => {
      event.preventDefault();
      const rights = await client.offerToken(byId("token").value).catch(({ message }) => setText(byId("token-error"), message));
      const wanted = this.isReading ? 2 : 1;
      if (rights < wanted) setText(byId("token-error"), `That is not the station's ${this.isReading ? "write " : ""}token.`);
      else if (rights) byId("sign-in").close(feed.wake(true));
    };
  }

  get isReading() {
    return this.feed.error?.status !== 401 && this.feed.station.about?.writing === "needs_token";
  }

  open() {
    setText(byId("token-wanted"), this.isReading ? "Changes need the station's write token" : "The station's token");
    setText(byId("token-error"), "");
    byId("token").value = "";
    if (!byId("sign-in").open) byId("sign-in").showModal();
  }

  /** A link may carry a token after "#", which is sent to no server. It is taken out of the address bar. */
  async takeFrom(hash) {
    while (/[#&]token=/.test(hash) && (await client.offerToken(hash).catch(() => undefined)) === undefined) await sleep(2);
    this.feed.wake(true);
  }
}

class Paste {
  /** `onChange` is called with the record that has been placed, and without one when that is gone. */
  constructor(desk, onChange) {
    Object.assign(this, { desk, onChange, record: undefined });
    byId("open-paste").onclick = () => {
      byId("keep").hidden = !desk.mayOffer;
      setText(byId("paste-error"), "");
      byId("paste").showModal();
    };
    byId("pasted").oninput = () => (this.key = client.newKey());
    byId("paste").querySelector("form").onsubmit = (event) => {
      event.preventDefault();
      const done = event.submitter?.value === "keep" ? this.keep(byId("pasted").value, this.key) : this.place(byId("pasted").value);
      done.then(() => byId("paste").close(), ({ message }) => setText(byId("paste-error"), message));
    };
  }

  async place(text) {
    const record = await client.ask("parse?format=page", { method: "POST", body: text });
    this.onChange((this.record = prepared(Object.assign(record, { id: "", writeKey: this.key }), "pasted")));
  }

  async keep(text, key) {
    await this.desk.keep(text, key);
    byId("pasted").value = "";
    this.discard();
  }

  discard() {
    this.onChange((this.record = undefined));
  }

  extras() {
    const { text, writeKey } = this.record;
    const buttons = [this.desk.mayOffer && this.desk.action("Keep", () => this.keep(text, writeKey), { className: "main" }), button("Discard", () => this.discard())];
    return { className: "pasted", badges: element("span", { className: "badge pasted" }, "Pasted, not stored"), buttons };
  }
}

class StationDialog {
  constructor(feed, desk) {
    Object.assign(this, { feed, desk });
    byId("open-station").onclick = () => {
      byId("station").showModal();
      setText(byId("station-error"), "");
      this.listLessons();
    };
    byId("print-here").onclick = () => byId("station").close() ?? byId("print").click();
    byId("reparse").onclick = () => this.attempt(desk.write(feed.station.health.reparsing ? "DELETE" : "POST", "reparse"));
  }

  attempt(work) {
    return work.catch(({ message }) => setText(byId("station-error"), message));
  }

  problems({ commands, refusals }) {
    const failing = Object.entries(commands).filter(([, { last_error: error }]) => error);
    const ofCommands = failing.map(([name, { last_error: error }]) => ({ ...error, message: `The command of “${name}” failed: ${error.message}` }));
    return [...ofCommands, ...refusals].map(({ time, message }) => `${localTime(time)}: ${message}`);
  }

  render() {
    const { health, about } = this.feed.station;
    if (!about) return;
    const problems = this.problems(health);
    byId("open-station").classList.toggle("troubled", problems.length > 0);
    setText(byId("open-station"), problems.length ? `⚠ ${problems.length}` : "⋯");
    const items = problems.length ? problems : ["None."];
    if (byId("problems").textContent !== items.join("")) byId("problems").replaceChildren(...items.map((words) => element("li", {}, words)));
    const outdated = health.is_outdated ? "They were placed with other packs, lists or settings than the station has now. " : "";
    const progress = health.reparsing && `They are being placed again, newest first: up to ${grouped(health.reparsing.below - 1)} to go.`;
    setText(byId("reparsing"), progress || `${outdated}Placing them again leaves corrections and checked messages as they are.`);
    setText(Object.assign(byId("reparse"), { hidden: !this.desk.mayOffer }), health.reparsing ? "Stop" : "Place them all again");
    byId("sound-choice").hidden = !about.watch_areas.length;
    byId("open-sign-in").hidden = about.writing !== "needs_token";
  }

  async download(name) {
    const response = await client.fetch(`lessons/${name}`);
    if (!response.ok) throw new StationError(response.status);
    element("a", { href: URL.createObjectURL(await response.blob()), download: name }).click();
  }

  async listLessons() {
    const { lessons = [] } = (await this.attempt(client.ask("lessons"))) ?? {};
    const item = ({ id, name, place }) => {
      const forget = button("Forget", () => this.attempt(this.desk.write("DELETE", `lessons/${id}`).then(() => this.listLessons())));
      const words = element("span", {}, element("bdi", {}, name), ": ", place ? coordinates(place) : "not a place");
      return element("li", { className: "row" }, words, this.desk.mayOffer && forget);
    };
    const files = ["places.csv", "ignore.txt"].map((name) => button(`Save ${name}`, () => this.attempt(this.download(name))));
    const none = element("p", { className: "hint" }, "None yet. Tick “Always” when you correct a place.");
    byId("lessons").replaceChildren(...(lessons.length ? [element("div", { className: "row wrap" }, files), element("ul", {}, lessons.reverse().slice(0, 500).map(item))] : [none]));
  }
}
