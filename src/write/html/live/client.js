// Asks the station, with the token, and puts what goes wrong into plain words.

/** The station answers a wait for news within five seconds, so one that is silent for this long has hung or is gone. */
const PATIENCE_SECONDS = 9;
const WRITE_TRIES = 3;

const sleep = (seconds) => new Promise((wake) => setTimeout(wake, seconds * 1000));

/** What the browser keeps for this station. With storage switched off it lasts only for the visit. */
const kept = (() => {
  try {
    return localStorage;
  } catch {
    return {};
  }
})();

class StationError extends Error {
  /** With no status, the station was not reached. */
  constructor(status, cause) {
    const sentence = cause && `${cause[0].toUpperCase()}${cause.slice(1)}.`.replace(/^(Text|Near|Since|Until): (.)/, (_, name, first) => `${name === "Text" ? "Search" : name}: ${first}`);
    const known = { 0: "The station does not answer.", 401: "This station needs its token.", 413: "That is too long for the station.", 429: "That was too much at once. Try again." };
    super(known[status] ?? sentence ?? "The station is too busy. Try again.");
    this.status = status;
  }
}

const client = {
  /** Gives the response once its head has come. */
  async fetch(path, { token = kept.token, signal, headers, ...options } = {}) {
    const request = new AbortController();
    const abort = () => request.abort();
    const timer = setTimeout(abort, PATIENCE_SECONDS * 1000);
    signal?.addEventListener("abort", abort);
    try {
      const authorisation = /^[!-~]+$/.test(token ?? "") ? { Authorization: `Bearer ${token}` } : {};
      const response = await fetch(path, { ...options, headers: { ...authorisation, ...headers }, signal: request.signal });
      // A link that drops in the middle of a body would otherwise be waited on for ever.
      setTimeout(abort, 4 * PATIENCE_SECONDS * 1000);
      return response;
    } catch {
      throw new StationError(0);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  },

  async ask(path, options) {
    const response = await this.fetch(path, options);
    const answer = await response.json().catch(() => undefined);
    if (!answer || answer.error) throw new StationError(answer || !response.ok ? response.status : 0, answer?.error);
    return answer;
  },

  newKey() {
    return crypto.getRandomValues(new Uint32Array(4)).join("-");
  },

  /** It is tried again if no answer comes. Its key keeps that from doing it twice. */
  async write(method, path, body, key = this.newKey()) {
    const options = { method, body: JSON.stringify(body), headers: { "Content-Type": "application/json", "Idempotency-Key": key } };
    for (let tries = 1; ; tries++) {
      try {
        return await this.ask(path, options);
      } catch (error) {
        if (error.status) throw error;
        if (tries === WRITE_TRIES) throw Object.assign(error, { message: "The station does not answer, so this may not have been saved." });
        await sleep(1);
      }
    }
  },

  /** 0 for a token that is refused, 1 for one that reads, and 2 for one that writes. */
  async rightsOf(token) {
    const about = await this.ask("map/about", { token: token ?? "" }).catch((error) => (error.status === 401 ? undefined : Promise.reject(error)));
    return about ? 1 + (about.writing === "allowed") : 0;
  },

  /** Keeps a token, or the one in a link, unless the one that is kept does more. Gives its rights. */
  async offerToken(given) {
    const token = (given.match(/[#&?]token=([^&\s]+)/)?.[1] ?? given).trim();
    const [rights, before] = await Promise.all([this.rightsOf(token), this.rightsOf(kept.token)]);
    if (rights > before) kept.token = token;
    return rights;
  },
};
