// One record in the list, with its mentions marked, and the details of what is chosen.

const EXCERPT_CHARACTERS = 600;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Thaana}]/u;

/** The part of a long text that has its first lit mention, or else what was searched for. */
function excerptOf(record, isLit, search) {
  const length = (record.characters ??= [...record.text]).length;
  if (record.isWhole || length <= EXCERPT_CHARACTERS * 1.3) return [0, length];
  const found = search.rangesIn(record.text)[0];
  const wanted = record.mentions.find(isLit)?.end ?? (found && [...record.text.slice(0, found[1])].length);
  const start = wanted > EXCERPT_CHARACTERS ? wanted - EXCERPT_CHARACTERS / 3 : 0;
  return [start, Math.min(length, start + EXCERPT_CHARACTERS)];
}

/** The part of `text` from `start` to `end`, with what lies in `ranges` set off. */
function withFound(text, ranges, start = 0, end = text.length) {
  const parts = [];
  for (const [from, to] of ranges.toSorted((a, b) => a[0] - b[0]).filter(([from, to]) => to > start && from < end)) {
    const [first, last] = [Math.max(from, start), Math.min(Math.max(to, start), end)];
    parts.push(text.slice(start, first), element("span", { className: "found" }, text.slice(first, last)));
    start = last;
  }
  return [...parts, text.slice(start, end)];
}

function mentionMark(mention, words, choose) {
  const { kind, mark, machine } = mention;
  const isDoubtful = mention.is_drawn && mark.odds < DOUBTFUL;
  const classes = [kind !== "name" && "exact", machine && "person", !mention.is_drawn && "undrawn", isDoubtful && "doubtful"];
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose();
  };
  const made = element("mark", { className: classes.filter(Boolean).join(" "), tabIndex: 0, role: "button", onclick: choose, onkeydown, mention }, words);
  if (kind === "coordinate" && !RIGHT_TO_LEFT.test(made.textContent)) made.dir = "ltr";
  if (machine) made.dataset.odds = mark ? "✓" : "✗";
  else if (mention.is_drawn) made.dataset.odds = percent(mark.odds) + (isDoubtful ? "?" : "");
  return made;
}

function markedText(record, [start, end], search, choose) {
  const text = record.characters.slice(start, end).join("");
  const [ranges, parts] = [search.rangesIn(text), []];
  let [at, units] = [start, 0];
  const take = (to) => {
    const from = units;
    units += record.characters.slice(at, to).join("").length;
    at = to;
    return withFound(text, ranges, from, units);
  };
  for (const mention of record.mentions) {
    // An anchor lies inside its offset, and is marked with it.
    if (mention.start < at || mention.end > end) continue;
    parts.push(take(mention.start), mentionMark(mention, take(mention.end), () => choose({ record: record.key, start: mention.start, end: mention.end })));
  }
  const classes = ["text", start > 0 && "cut-before", end < record.characters.length && "cut-after"];
  return element("p", { className: classes.filter(Boolean).join(" "), dir: "auto", record, start }, parts, take(end));
}

/** A station's message shows the time that it is filtered by, in the reader's zone. */
function timeOf({ time, stored }) {
  if (!stored) return time && element("span", { dir: "ltr" }, time.replace(/^(\d{4}-\d\d-\d\d)T/, "$1 "));
  const isAhead = Date.parse(stored.at) - Date.parse(stored.received) > 600_000;
  const title = `Stored ${localTime(stored.received)}${time === stored.at ? "" : `. Its own time is written ${time}`}`;
  return element("time", { dateTime: stored.at, title }, localTime(stored.at), isAhead && " (dated ahead)");
}

/** `extras` are what a station adds: a class, badges and buttons. */
function card(record, { excerpt, search, choose, showWhole, extras = {} }) {
  const [caveat, id] = [caveatOf(record), shortId(record)];
  const about = element(
    "div",
    { className: "about" },
    caveat && element("span", { className: "badge caveat" }, caveat),
    extras.badges,
    timeOf(record),
    element("bdi", {}, withFound(id, search.rangesIn(id))),
    /^https?:\/\//i.test(record.link ?? "") && element("a", { href: record.link, title: record.link, target: "_blank", rel: "noreferrer" }, "source"),
    !record.marks.length && element("span", {}, "not on the map"),
  );
  const hazard = [record.event, record.severity, record.urgency].filter(Boolean).join(" · ");
  const [sources, places] = [record.marks.filter(({ style }) => style === "source"), search.placesFoundIn(record)];
  const ownGeometry = `Show its own ${sources.length > 1 ? "areas" : sources[0]?.shape || sources[0]?.km ? "area" : "point"}`;
  return element(
    "article",
    { className: [caveat && "idle", extras.className].filter(Boolean).join(" ") },
    about,
    hazard && element("p", { className: "hazard", dir: "auto" }, hazard),
    markedText(record, excerpt, search, choose),
    record.instruction && element("p", { className: "instruction", dir: "auto" }, record.instruction),
    places.length > 0 && element("p", { className: "matched" }, "Found by its place: ", withFound(places.join(" · "), search.rangesIn(places.join(" · ")))),
    element(
      "div",
      { className: "row wrap" },
      excerpt[1] - excerpt[0] < record.characters.length && button("Show the whole text", showWhole),
      sources.length > 0 && button(ownGeometry, () => choose({ record: record.key })),
      extras.buttons,
    ),
  );
}

function placeInWords({ name, within, lat, lon }) {
  return [name || `${lat.toFixed(4)}, ${lon.toFixed(4)}`, within].filter(Boolean).join(", ");
}

/** What is known of the chosen mention, of the source's own geometry, or of a counted area. */
function detailsOf({ record, mention, marks: [mark], area, words }) {
  const line = (...parts) => element("p", { className: "details" }, parts);
  const title = (text) => element("b", {}, element("bdi", {}, text));
  if (area) return line(title(area.name), element("br"), [area.code, counted(area.count, "live text")].filter(Boolean).join(" · "));
  const replaced = mention?.machine && `Set by a person. The machine had ${mention.machine.map(placeInWords).join("; ") || "no place"}.`;
  const unplaced = mention?.kind === "offset" ? "The place that it is measured from is not known." : "No place is known for these words.";
  if (!mark) return line(title(words), element("br"), replaced ? `Not a place. ${replaced}` : unplaced);
  const named = mention?.anchor ?? mention?.place;
  const radius = mark.km < 1 ? `${Math.round(mark.km * 1000)} m` : `${Math.round(mark.km * 10) / 10} km`;
  const odds = mention && !replaced && element("span", { className: mark.odds < DOUBTFUL ? "warning" : "" }, `${percent(mark.odds)} sure`);
  const notes = [caveatOf(record) && element("span", { className: "warning" }, caveatOf(record)), mark.km && `±${radius}`, odds, mention?.note];
  return line(
    title(!mention ? "Given by the source" : mention.anchor ? `Measured from ${named.name}` : named.name || "Coordinate"),
    named?.within && `, ${named.within}`,
    element("br"),
    coordinates(mark),
    notes.filter(Boolean).map((note) => [" · ", note]).flat(),
    mention?.place.areas && [element("br"), element("bdi", {}, mention.place.areas.map(([name, code]) => (code && code !== name ? `${name} (${code})` : name)).join(" · "))],
    replaced && [element("br"), replaced],
  );
}
