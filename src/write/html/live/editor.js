// Correcting a mention: why it went where it did, its runners-up, a search, and a point on the map.

const REASONS = {
  population: "its size",
  kind: "its kind",
  name: "how the name fits",
  wording: "the wording",
  qualifier: "the area named after it",
  proximity: "the text's other places",
  region: "the text's regions",
  home: "the home area",
  own_place: "your own list",
};
/** A finger is about this wide on the map. */
const TAP_PIXELS = 12;

function reasonsInWords(explanation) {
  const named = (wanted) => explanation.filter(({ weight }) => weight > 0 === wanted).slice(0, 3).map(({ reason }) => REASONS[reason] ?? reason.replaceAll("_", " ")).join(", ");
  return [named(true) && `For it: ${named(true)}.`, named(false) && `Against it: ${named(false)}.`].filter(Boolean).join(" ");
}

class Editor {
  /** `desk` does the writing, and tells how it went. */
  constructor(page, desk) {
    Object.assign(this, { page, desk });
    byId("map").addEventListener("keydown", ({ key, target }) => key === "Enter" && target === byId("map") && this.takeClick(page.map.getCenter()));
  }

  stopPlacing() {
    this.onPoint = undefined;
    byId("map").classList.remove("placing");
  }

  /** Tells whether a point was being waited for. */
  takeClick(position) {
    const { onPoint, page } = this;
    if (!onPoint) return false;
    const { lat, lng: lon } = position.wrap();
    const km = Math.max(0.02, Math.min(50, TAP_PIXELS / pixelsAKm(256 * 2 ** page.map.getZoom(), yOf(lat))));
    onPoint({ lat: Number(lat.toFixed(5)), lon: Number(lon.toFixed(5)), radius_km: Number(km.toPrecision(2)) });
    return true;
  }

  /** Draws a place that is not saved yet. */
  preview({ name = "", lat, lon, radius_km: km }) {
    this.page.overlay.chosen = [{ ...located(lat, lon), km, label: name, style: "person" }];
    this.page.overlay.redraw();
  }

  choiceButton({ place, probability, country_name: country }, chosen, onChoose) {
    const within = [place.admin2, place.admin1, country].filter((name, at, all) => name && name !== place.name && all.indexOf(name) === at).join(", ");
    const name = [place.house_number, place.name, place.cross_street && `& ${place.cross_street}`].filter(Boolean).join(" ");
    const from = chosen.marks[0] ?? chosen.record.marks[0];
    const notes = [place.feature_code, place.population > 0 && `${grouped(place.population)} people`, from && `${grouped(Math.round(kmBetween(from, place)))} km away`, probability !== null && percent(probability)];
    const words = [element("bdi", {}, placeInWords({ ...place, name, within })), " ", element("small", {}, notes.filter(Boolean).join(" · "))];
    return button(words, () => onChoose(place));
  }

  /** The part of the details that a station adds. */
  panel(chosen) {
    this.stopPlacing();
    if (!chosen?.record?.stored || chosen.start === undefined) return undefined;
    const { record, mention, start, end, words } = chosen;
    const [why, choices, draft] = [element("p"), element("div", { className: "choices" }), element("div", { className: "row wrap" })];
    const [error, always] = [element("p", { className: "error", role: "alert" }), element("input", { type: "checkbox" })];
    const failed = ({ message }) => setText(error, message);
    const save = (place) => this.desk.correct(record, { char_start: start, char_end: end, place, always: always.checked }, words).catch(failed);

    let asked = 0;
    const list = async (path, whenNone) => {
      const turn = ++asked;
      const answer = await client.ask(path).catch(failed);
      if (!answer || turn !== asked) return;
      const isPresent = ({ place }) => place.lat === mention?.place?.lat && place.lon === mention.place.lon;
      if (answer.explanation && isPresent(answer.choices[0]) && !mention.machine) setText(why, reasonsInWords(answer.explanation));
      const others = answer.choices.filter((choice) => !isPresent(choice)).map((choice) => this.choiceButton(choice, chosen, save));
      choices.replaceChildren(...(others.length ? others : [element("p", {}, whenNone)]));
    };
    const listOwn = () => list(`messages/${record.stored.number}/choices?char_start=${start}&char_end=${end}`, "The gazetteer has no other place of this name.");
    listOwn();
    const oninput = ({ target: { value } }) => {
      clearTimeout(this.typing);
      this.typing = setTimeout(() => (value.trim() ? list(`places?${new URLSearchParams({ name: value })}`, "No place has just this name.") : listOwn()), 250);
    };

    const placeByHand = () => {
      this.onPoint = (place) => {
        this.preview(place);
        const confirm = button("Put it here", () => save(place), { className: "main" });
        draft.replaceChildren(confirm, element("span", {}, coordinates(place), ` ±${place.radius_km} km`));
        confirm.focus();
      };
      draft.replaceChildren(element("p", {}, "Tap the map, or move it with the arrow keys and press Enter."));
      byId("map").classList.add("placing");
      byId("map").focus();
    };
    return element(
      "div",
      { className: "editor" },
      why,
      element("div", { className: "row wrap" }, button("Point on the map", placeByHand), button("Not a place", () => save(null))),
      draft,
      element("label", { className: "check" }, always, element("span", {}, "Always, for “", element("bdi", {}, words), "”")),
      error,
      element("input", { type: "search", placeholder: "Another place, or coordinates", ariaLabel: "Search for another place", oninput }),
      choices,
    );
  }

  /** The words that are selected in a record's text, as a start and an end in its characters. */
  selectionIn(record) {
    const range = getSelection().rangeCount > 0 && getSelection().getRangeAt(0);
    const text = [...document.querySelectorAll(".text")].find((each) => each.record === record);
    if (!range || range.collapsed || !text?.contains(range.startContainer)) return undefined;
    const offset = (node, at) => {
      const before = document.createRange();
      before.selectNodeContents(text);
      if (text.contains(node)) before.setEnd(node, at);
      return text.start + [...before.toString()].length;
    };
    let [start, end] = [offset(range.startContainer, range.startOffset), offset(range.endContainer, range.endOffset)];
    while (start < end && !record.characters[start].trim()) start++;
    while (start < end && !record.characters[end - 1].trim()) end--;
    return start < end ? { start, end } : undefined;
  }

  /** For words that were missed: those that are selected or, with no selection, those that are then typed. */
  addButton(record) {
    const choose = (span) => this.page.choose({ record: record.key, ...span });
    const typeWords = ({ target }) => {
      const input = element("input", { placeholder: "Type the words, or select them", ariaLabel: "The words of the text that name a place", dir: "auto" });
      const onsubmit = (event) => {
        event.preventDefault();
        // Joined, they must stand side by side.
        const [from, to] = new Search(input.value.trim().replace(/\s+/g, "-"), false).rangesIn(record.text)[0] ?? [];
        const span = this.selectionIn(record) ?? (to && { start: [...record.text.slice(0, from)].length, end: [...record.text.slice(0, to)].length });
        input.setCustomValidity(span ? "" : "These words are not in the text.");
        if (input.reportValidity()) choose(span);
      };
      input.oninput = () => input.setCustomValidity("");
      target.replaceWith(element("form", { className: "row", style: "flex: 100%", onsubmit, noValidate: true }, input, element("button", { onpointerdown: keepSelection }, "Place")));
      input.focus();
    };
    const keepSelection = (event) => event.preventDefault();
    return button("Add a place", (event) => (this.selectionIn(record) ? choose(this.selectionIn(record)) : typeWords(event)), { onpointerdown: keepSelection });
  }
}
