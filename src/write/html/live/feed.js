// Keeps a copy of the station's newest messages that pass the filters, and of its counts.
//
// The station's `state` tells what has changed. Only a message that is simply new is added to the copy. After anything
// else, be it a correction, a deletion, a restart or the passing of time, the whole copy is taken afresh.

const MESSAGES_A_LOAD = 500;
const MESSAGES_A_REQUEST = 250;
/** Beyond this many the oldest are let go, so that the page can stay open for weeks. */
const MOST_MESSAGES = 5000;
const WAIT_SECONDS = 5;
/** A sender's clock may be this far ahead of the station's, and its message still be of "the last hour". */
const CLOCK_SLACK_MS = 600_000;

class Feed {
  /** `parameters` gives those of the filters. `onChange` is called whenever there is something else to show. */
  constructor(parameters, onChange) {
    Object.assign(this, { parameters, onChange, wanted: MESSAGES_A_LOAD, waiting: new AbortController() });
    /** Newest first. `basis` says what they were asked for, and in which state of the station. */
    this.copy = { messages: [], basis: undefined, latest: 0, hasOlder: false };
    /** Of `health`, `about` the map, and the last `alarm`. */
    this.station = {};
    this.counts = {};
    this.error = undefined;
  }

  get isLoaded() {
    return this.copy.filters === JSON.stringify(this.parameters());
  }

  /** Looks again now. With `afresh`, nothing is taken for known, as after a new token. */
  wake(afresh) {
    if (afresh) this.epoch = this.copy.basis = undefined;
    this.waiting.abort();
  }

  loadOlder() {
    const wanted = Math.min(this.copy.messages.length + MESSAGES_A_LOAD, MOST_MESSAGES);
    if (wanted === this.wanted) return;
    this.wanted = wanted;
    this.wake();
  }

  async run() {
    for (let state = ""; ; ) {
      const { signal } = (this.waiting = new AbortController());
      try {
        const health = await client.ask(`health?${new URLSearchParams({ state, wait: WAIT_SECONDS })}`, { signal });
        const began = performance.now();
        Object.assign(this.station, { health, heard: new Date() });
        await this.keepUp(health, health.state !== state, signal);
        [state, this.error] = [signal.aborted ? "" : health.state, undefined];
        this.onChange();
        // A station that changes all the time, as in a re-parse, must have time for its work.
        await Promise.race([sleep(Math.min((performance.now() - began) / 500, WAIT_SECONDS)), new Promise((wake) => (signal.onabort = wake))]);
      } catch (error) {
        if (!(error instanceof StationError) && !signal.aborted) throw error;
        if (!signal.aborted) this.onChange((this.error = error));
        if (!signal.aborted) await Promise.race([sleep(2), new Promise((wake) => (signal.onabort = wake))]);
        state = "";
      }
      if (signal.aborted) state = "";
    }
  }

  query(path, more) {
    const { period, ...others } = this.parameters();
    const until = period && new Date(Date.parse(this.station.health.time) + CLOCK_SLACK_MS).toISOString();
    return `${path}?${new URLSearchParams({ ...others, ...(period && { since: period, until }), ...more })}`;
  }

  async keepUp(health, hasChanged, signal) {
    const [epoch, revision] = health.state.split(".");
    if (epoch !== this.epoch) this.station.about = await client.ask("map/about", { signal });
    this.epoch = epoch;
    const filters = JSON.stringify(this.parameters());
    if (filters !== this.copy.filters) this.wanted = MESSAGES_A_LOAD;
    // Messages grow too old for "the last hour", and alerts expire.
    const minute = (this.parameters().period || this.parameters().only) && health.time.slice(0, 16);
    const basis = [epoch, revision, filters, this.wanted, minute].join();
    const isRenewed = basis !== this.copy.basis || (health.latest > this.copy.latest && !(await this.append(signal)));
    if (isRenewed) await this.load(basis, filters, signal);
    if (!isRenewed && !hasChanged) return;
    // It is gone from this list once it is cancelled, deleted or moved out of its area.
    const { count, last_message: number } = health.alarms;
    const alarmed = count > 0 && (await client.ask(`messages?format=page&only=watched&after=${number - 1}&before=${number + 1}`, { signal }));
    this.station.alarm = { count, message: alarmed && alarmed.messages.map((message) => this.known(message))[0] };
    this.count();
  }

  /** The one in the copy, if that is just the same, so that its card can stay. */
  known(message, old = new Map()) {
    // Another store has other messages under the same numbers.
    const [key, json] = [`${message.stored.number} ${message.stored.received}`, JSON.stringify(message)];
    return old.get(key)?.json === json ? old.get(key) : prepared(Object.assign(message, { json, isWhole: old.get(key)?.isWhole }), key);
  }

  async load(basis, filters, signal) {
    const [old, messages] = [new Map(this.copy.messages.map((message) => [message.key, message])), []];
    let [first, before] = [undefined, ""];
    do {
      const limit = Math.min(this.wanted - messages.length, MESSAGES_A_REQUEST);
      const page = await client.ask(this.query("messages", { format: "page", before, limit }), { signal });
      if (signal.aborted) throw signal.reason;
      first ??= page;
      messages.push(...page.messages.map((message) => this.known(message, old)));
      before = page.next && new URLSearchParams(page.next.split("?")[1]).get("before");
    } while (before && messages.length < this.wanted);
    this.copy = { messages, basis, filters, latest: first.latest, hasOlder: Boolean(before), notice: first.notice };
  }

  /** Tells whether that has brought the copy up to date. */
  async append(signal) {
    const page = await client.ask(this.query("messages", { format: "page", after: this.copy.latest, limit: MESSAGES_A_REQUEST }), { signal });
    if (signal.aborted) throw signal.reason;
    if (page.next) return false;
    const messages = [...page.messages.reverse().map((message) => this.known(message)), ...this.copy.messages];
    const hasOlder = this.copy.hasOlder || messages.length > this.wanted;
    this.copy = { ...this.copy, messages: messages.slice(0, this.wanted), latest: page.latest, hasOlder };
    return true;
  }

  async total(path) {
    const { filters } = this.copy;
    let count = 0;
    for (let page = { next: `/${path}` }; page.next && filters === this.copy.filters; count += page.count) page = await client.ask(page.next.slice(1));
    return count;
  }

  /** Over the whole store, which may take a while, so it goes on beside the loop. */
  async count() {
    this.isCountDue = true;
    if (this.isCounting) return;
    this.isCounting = true;
    while (this.isCountDue) {
      this.isCountDue = false;
      const [began, { filters, hasOlder }] = [performance.now(), this.copy];
      try {
        const [unsure, watched] = [await this.total("count?only=unsure"), this.station.about.watch_areas.length ? await this.total("count?only=watched") : 0];
        const unplaced = this.parameters().only === "unsure" ? (await client.ask("unplaced?limit=30")).names : [];
        this.onChange((this.counts = { ...this.counts, unsure, watched, unplaced }));
        const passing = hasOlder ? await this.total(this.query("count")) : undefined;
        if (filters === this.copy.filters) this.onChange((this.counts = { ...this.counts, passing, filters }));
      } catch {
        // The loop tells of a station that is away, and has it counted again when it is back.
      }
      await sleep((performance.now() - began) / 500);
    }
    this.isCounting = false;
  }
}
