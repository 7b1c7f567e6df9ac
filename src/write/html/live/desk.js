// What the operator writes to the station, and the banner that tells how it went.

/** A banner's words and buttons. It is made again only when `basis` changes, as one of them may have the focus. */
function setBanner(banner, basis, words, ...buttons) {
  if (banner.basis === basis) return;
  Object.assign(banner, { basis, hidden: !words }).replaceChildren(element("p", {}, words), ...buttons.filter(Boolean));
}

class Desk {
  /** `askForToken` is called when the station wants its write token. */
  constructor(feed, askForToken) {
    Object.assign(this, { feed, askForToken });
  }

  get mayOffer() {
    return this.feed.station.about?.writing !== "off";
  }

  async write(method, path, body, key) {
    try {
      const answer = await client.write(method, path, body, key);
      this.feed.wake();
      return answer;
    } catch (error) {
      if (error.status === 403 && this.feed.station.about?.writing === "needs_token") this.askForToken();
      throw error;
    }
  }

  tell(words, ...buttons) {
    clearTimeout(this.fading);
    setBanner(byId("outcome"), {}, words, ...buttons, button("✕", () => this.tell(), { ariaLabel: "Dismiss" }));
    if (words && buttons.length < 2) this.fading = setTimeout(() => byId("outcome").contains(document.activeElement) || this.tell(), 12_000);
  }

  /** For a button that has no place of its own to show an error. */
  action(text, act, properties) {
    return button(text, () => act().catch(({ message }) => this.tell(message)), properties);
  }

  edit({ stored: { number, received } }, what, body) {
    return this.write("POST", `messages/${number}/${what}?${new URLSearchParams({ received })}`, body);
  }

  undoButton(record) {
    return this.action("Undo", () => this.edit(record, "undo", {}).then(() => this.tell("Undone.")));
  }

  async check(record, checked) {
    await this.edit(record, "checked", { checked });
    this.tell(checked ? "Marked as checked." : "No longer checked.", this.undoButton(record));
  }

  async correct(record, correction, words) {
    await this.edit(record, "corrections", correction);
    const done = `“${words}” is ${correction.place ? "placed" : "not a place"}`;
    if (!correction.always) return this.tell(`${done}.`, this.undoButton(record));
    const apply = async () => {
      await this.write("POST", `reparse?${new URLSearchParams({ name: words })}`);
      this.tell(`The stored messages with “${words}” are being placed again. Checked ones stay as they are.`);
    };
    this.tell(`From now on ${done}.`, this.action("Apply to stored", apply, { className: "main" }), this.undoButton(record));
  }

  /** `key` is the same for each try at one message. */
  async keep(text, key) {
    await this.write("POST", "messages", { id: "pasted", text }, key);
    this.tell("The message is stored.");
  }
}
