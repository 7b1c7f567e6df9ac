// The texts, with their mentions marked. A record's words only ever become text nodes.

const CARDS_A_PAGE = 50;
const EXCERPT_CHARACTERS = 600;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

function button(text, onclick) {
  return element("button", { type: "button", onclick }, text);
}

/** A station's messages, which have numbers, are shown in the reader's time zone, as they are filtered in it. */
function shownTime({ time, number }) {
  const isLocal = number && /T.*(Z|[+-]\d\d:\d\d)$/.test(time) && !Number.isNaN(Date.parse(time));
  return isLocal ? new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" }) : time.replace(/^(\d{4}-\d\d-\d\d)T/, "$1 ");
}

/** What is known of the chosen mention, or of the source's own geometry. */
function details({ mention, mark }) {
  const line = (...parts) => element("p", { className: "details" }, parts);
  if (!mark) return line(mention.kind === "offset" ? "The place that it is measured from is not known." : "No place is known for this name.");
  const named = mention?.anchor ?? mention?.place;
  const title = !mention ? "Given by the source" : mention.anchor ? `Measured from ${named.name}` : named.name || "Coordinate";
  const radius = mark.km < 1 ? `${Math.round(mark.km * 1000)} m` : `${Math.round(mark.km * 10) / 10} km`;
  const notes = [mark.km && `±${radius}`, mention && `confidence ${Math.round(mention.confidence * 100)}%`, mention?.note];
  return line(
    element("b", {}, title),
    named?.within && `, ${named.within}`,
    element("br"),
    element("code", {}, `${mark.lat.toFixed(5)}, ${mark.lon.toFixed(5)}`),
    ...notes.filter(Boolean).map((note) => ` · ${note}`),
  );
}

class List {
  /** `choose` is called with a record, and the mention or the mark in it that was clicked. */
  constructor(container, store, choose) {
    Object.assign(this, { container, store, choose, records: [], cards: new Map(), choice: {} });
    this.more = button("Show more", () => this.grow(CARDS_A_PAGE));
    const grow = (entries) => entries.at(-1).isIntersecting && this.grow(CARDS_A_PAGE);
    new IntersectionObserver(grow, { root: container, rootMargin: "400px" }).observe(this.more);
  }

  /** Marks with one of `keys` are lit. With `keepsPlace`, the reader is left where they were. */
  show(records, keys, keepsPlace) {
    const [count, scrolled] = keepsPlace ? [this.cards.size, this.container.scrollTop] : [0, 0];
    // New records may come above the one that is being read.
    const [read, card] = (scrolled && [...this.cards].find(([, card]) => card.offsetTop + card.offsetHeight > scrolled)) || [];
    const [into, above] = [scrolled - card?.offsetTop, records.indexOf(read) - this.records.indexOf(read)];
    Object.assign(this, { records, keys });
    this.cards.clear();
    this.container.replaceChildren(this.more);
    this.grow(Math.max(count + Math.max(above, 0), CARDS_A_PAGE));
    this.container.scrollTop = this.cards.has(read) ? this.cards.get(read).offsetTop + into : scrolled;
  }

  grow(count) {
    for (const record of this.records.slice(this.cards.size, this.cards.size + count)) {
      this.cards.set(record, this.container.insertBefore(this.card(record), this.more));
    }
    this.more.hidden = this.cards.size === this.records.length;
  }

  setChoice(choice) {
    const changed = new Set([this.choice.record, choice.record]);
    this.choice = choice;
    for (const record of changed) this.renew(record);
    this.cards.get(choice.record)?.querySelector("mark.chosen")?.focus({ preventScroll: true });
  }

  renew(record) {
    if (!this.cards.has(record)) return;
    const card = this.card(record);
    this.cards.get(record).replaceWith(card);
    this.cards.set(record, card);
  }

  card(record) {
    const [caveat, isChosen] = [this.store.caveat(record), this.choice.record === record];
    const isWebLink = /^https?:\/\//i.test(record.link ?? "");
    const about = element(
      "div",
      { className: "about" },
      caveat && element("span", { className: "caveat" }, caveat),
      element("bdi", {}, record.id),
      record.time && element("span", {}, shownTime(record)),
      isWebLink && element("a", { href: record.link, title: record.link, target: "_blank", rel: "noreferrer" }, "source"),
      !record.marks.length && element("span", {}, "not on the map"),
    );
    const characters = [...record.text];
    const [start, end] = this.excerpt(record, characters.length);
    const text = element("p", { className: "text", dir: "auto" }, start > 0 && "… ", this.marked(record, characters, start, end), end < characters.length && " …");
    const showWhole = () => {
      record.isWhole = true;
      this.renew(record);
    };
    const hazard = [record.event, record.severity, record.urgency].filter(Boolean).join(" · ");
    const source = record.marks.find((mark) => mark.style === "source");
    return element(
      "article",
      { className: [caveat && "idle", isChosen && "chosen"].filter(Boolean).join(" ") },
      about,
      hazard && element("p", { className: "hazard", dir: "auto" }, hazard),
      text,
      record.instruction && element("p", { className: "instruction", dir: "auto" }, record.instruction),
      end - start < characters.length && button("Show the whole text", showWhole),
      source && button(source.shape || source.km ? "Show its own area" : "Show its own point", () => this.choose({ record, mark: source })),
      isChosen && details(this.choice),
    );
  }

  isLit(mention) {
    return this.choice.mention === mention || this.keys?.has(mention.mark?.key);
  }

  /** The part of a long text that has its first lit mention. */
  excerpt(record, length) {
    if (record.isWhole || length <= EXCERPT_CHARACTERS * 1.3) return [0, length];
    const lit = record.mentions.find((mention) => this.keys?.has(mention.mark?.key));
    const start = lit && lit.end > EXCERPT_CHARACTERS ? lit.start - EXCERPT_CHARACTERS / 6 : 0;
    return [start, Math.min(length, start + EXCERPT_CHARACTERS)];
  }

  marked(record, characters, start, end) {
    const [parts, slice] = [[], (from, to) => characters.slice(from, to).join("")];
    let at = start;
    for (const mention of record.mentions) {
      // An anchor lies inside its offset, and is marked with it.
      if (mention.start < at || mention.end > end) continue;
      const choose = () => this.choose({ record, mention, mark: mention.mark });
      const classes = [mention.kind !== "name" && "exact", !mention.is_drawn && "undrawn", this.isLit(mention) && "chosen"];
      const onkeydown = (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        choose();
      };
      const properties = { className: classes.filter(Boolean).join(" "), tabIndex: 0, role: "button", onclick: choose, onkeydown };
      parts.push(slice(at, mention.start), element("mark", properties, slice(mention.start, mention.end)));
      at = mention.end;
    }
    return [...parts, slice(at, end)];
  }
}
