// Ties the map to the list. Whatever has the records, a file or a station, is the `source`, and calls `show`.
//
// The page keeps only the reader's intent: which words of which record are chosen, and which pins. All that it draws
// is worked out anew from that and the newest records, so nothing shown can outlive what it was made from.

const OPENSTREETMAP = "© OpenStreetMap contributors (ODbL)";
const MOST_PRINTED_CARDS = 200;

class Page {
  constructor() {
    this.view = new MapView(JSON.parse(byId("world").textContent));
    Object.assign(this, { map: this.view.map, overlay: this.view.overlay, list: new List(byId("texts")) });
    this.filters = new Filters(byId("filters"), () => this.refilter());
    /** It has `refilter`, and may have `extrasOf` for a card, `editorOf` for the details, and `takeClick` on the map. */
    this.source = undefined;
    /** What the source last showed. */
    this.shown = { records: [], search: new Search(""), tally: () => [], whenEmpty: "" };
    /** `choice` is a record's key and perhaps a span of its text, or a counted area. `picked` is the keys of pins. */
    this.intent = { choice: undefined, picked: undefined };
    /** Until the reader takes the map over, it keeps "most" or "all" of the places in view. */
    this.follows = "most";
    this.showsPins = true;
    this.listen();
  }

  listen() {
    const { map } = this;
    map.on("mousemove", ({ containerPoint }) => byId("map").classList.toggle("pointing", this.overlay.at(containerPoint).length > 0));
    map.on("click", (event) => this.source.takeClick?.(event.latlng) || this.click(event.containerPoint));
    for (const type of ["pointerdown", "wheel", "keydown"]) byId("map").addEventListener(type, () => (this.follows = undefined), { capture: true, passive: true });
    byId("fit").onclick = () => this.follow("all");
    byId("unpick").onclick = () => this.close();
    addEventListener("keydown", ({ key }) => key === "Escape" && !document.querySelector("dialog[open], :popover-open") && this.close());
    addEventListener("popstate", ({ state }) => state && this.restore(state));
    history.replaceState({ intent: this.intent }, "");

    addEventListener("beforeprint", () => this.setPrinting(true));
    addEventListener("afterprint", () => this.setPrinting(false));
    byId("print").onclick = () => {
      this.setPrinting(true);
      // A station's tiles take a moment to come.
      setTimeout(print, this.view.tiles ? 1000 : 0);
    };
    // Alerts expire while the page is open.
    setInterval(() => this.shown.records.some(({ expires }) => Math.abs(Date.parse(expires) - Date.now()) < 21_000) && this.source.refilter(), 20_000);
  }

  /** `shown` has `records`, the `search` that they passed, `tally`, `whenEmpty`, and perhaps `loadMore` and `version`. */
  show(shown) {
    this.shown = shown;
    this.view.credit(shown.records.map(({ credit }) => credit));
    this.sites = sitesOf(shown.records, Number(this.filters.values.least));
    this.overlay.setSites(this.showsPins ? this.sites : []);
    this.render();
    if (this.follows) this.follow(this.follows);
  }

  follow(follows) {
    this.follows = follows;
    const isCounted = !this.showsPins && this.shown.search.isEmpty && this.view.shading.most > 0;
    if (!this.sites.length && !isCounted) return this.isFitted || this.view.fit(this.source.homePoints?.() ?? [], CLOSEST_FIT_OF_STREETS);
    const leftOut = isCounted ? this.view.fitCounts(follows === "most") : this.view.fitSites(this.sites, follows === "most");
    setText(byId("fit"), leftOut ? `Fit all (${grouped(leftOut)} more)` : "Fit all");
    this.isFitted = true;
  }

  refilter() {
    this.intent = {};
    history.replaceState({ intent: this.intent }, "", this.filters.address);
    this.list.position = { length: CARDS_A_PAGE, scrolled: 0 };
    this.follows = "most";
    this.source.refilter();
  }

  /** What the choice stands for now. It may be nothing. */
  chosen() {
    const { record: key, start, end, area } = this.intent.choice ?? {};
    if (area !== undefined) return { area: this.view.shading?.areas[area], marks: [] };
    const record = key !== undefined && this.shown.records.find((record) => record.key === key);
    if (!record) return undefined;
    if (start === undefined) return { record, marks: record.marks.filter(({ style }) => style === "source") };
    const mention = record.mentions.find((mention) => mention.start === start && mention.end === end);
    return { record, mention, start, end, words: [...record.text].slice(start, end).join(""), marks: mention?.mark ? [mention.mark] : [] };
  }

  render() {
    const { records, search, tally, whenEmpty, loadMore, version } = this.shown;
    const [chosen, keys] = [this.chosen(), this.intent.picked && new Set(this.intent.picked)];
    const atPins = keys && records.filter(({ marks }) => marks.some(({ key }) => keys.has(key)));
    const listed = atPins?.length ? atPins : records;
    const isLit = (_, mention) => mention === chosen?.mention || (listed === atPins && keys.has(mention.mark?.key));
    const choose = (choice) => this.choose(choice);
    const look = { search, whenEmpty, version, isLit, choose, chosen: chosen?.record, extrasOf: this.source.extrasOf, loadMore: listed === records && loadMore };
    this.list.show(listed, look);

    const caveat = chosen?.record && caveatOf(chosen.record);
    this.overlay.chosen = chosen?.area ? [{ ...chosen.area, style: "source", label: "", km: 0 }] : (chosen?.marks ?? []).map((mark) => ({ ...mark, caveat }));
    this.overlay.redraw();
    const label = listed === atPins && keys.size === 1 && atPins[0].marks.find(({ key }) => keys.has(key)).label;
    const parts = listed === atPins ? [`${counted(listed.length, "text")} ${label ? `at ${label}` : "here"}`] : tally(this.sites);
    setText(byId("tally"), parts.filter(Boolean).join(" · "));
    byId("unpick").hidden = listed !== atPins;
    this.renderDetails(chosen);
  }

  /** They are made again only if they would differ, as someone may be typing in them. */
  renderDetails(chosen) {
    const [panel, basis] = [byId("details"), JSON.stringify([this.intent.choice, chosen?.record && caveatOf(chosen.record), this.shown.version])];
    if (this.detailed?.record === chosen?.record && this.detailed?.basis === basis) return;
    const hadFocus = panel.contains(document.activeElement);
    this.detailed = { record: chosen?.record, basis };
    const heading = chosen && element("div", { className: "row" }, detailsOf(chosen), button("✕", () => this.close(), { ariaLabel: "Close" }));
    panel.replaceChildren(...[heading, this.source.editorOf?.(chosen)].filter(Boolean));
    panel.hidden = !chosen;
    if (hadFocus && chosen) panel.focus({ preventScroll: true });
    else if (hadFocus) this.list.focus(this.cameFrom);
  }

  /** The first step from the plain list is one that Back undoes. */
  go(intent) {
    if (history.state?.isStep) history.replaceState({ intent, isStep: true }, "");
    else {
      history.replaceState({ intent: {}, position: this.list.position }, "");
      history.pushState({ intent, isStep: true }, "");
    }
    this.intent = intent;
    this.follows = undefined;
    this.render();
  }

  restore({ intent, position }) {
    this.intent = intent;
    history.replaceState(history.state, "", this.filters.address);
    this.render();
    if (position) this.list.position = position;
  }

  close() {
    if (history.state?.isStep) history.back();
  }

  choose(choice) {
    this.cameFrom = this.list.focusedPlace();
    this.go({ choice, picked: this.intent.picked });
    const chosen = this.chosen();
    if (chosen?.marks.length) this.view.fitMarks(chosen.marks);
    this.list.reveal(chosen?.record);
    // There is more to do there only on a station.
    if (this.source.editorOf) byId("details").focus({ preventScroll: true });
  }

  click(pixel) {
    const symbols = this.overlay.at(pixel);
    const sites = symbols.flatMap((symbol) => symbol.sites).sort((a, b) => Boolean(a.caveat) - Boolean(b.caveat));
    if (symbols.some((symbol) => symbol.sites.length > 1) && this.map.getZoom() < MAX_ZOOM) return this.map.setZoomAround(pixel, this.map.getZoom() + 2);
    if (!sites.length) {
      const isThere = (area) => touches(area.shape, this.overlay.pointAt(pixel), 0) || (!area.shape.lines.length && pixel.distanceTo(this.overlay.pixel(area)) < TOUCH_PIXELS);
      const area = this.view.shading?.areas.findIndex(isThere);
      return area >= 0 ? this.go({ choice: { area } }) : this.close();
    }
    const [record] = sites[0].records;
    const { start, end } = record.mentions.find(({ mark }) => mark?.key === sites[0].key) ?? {};
    this.go({ choice: { record: record.key, start, end }, picked: sites.map(({ key }) => key) });
    this.list.position = { length: CARDS_A_PAGE, scrolled: 0 };
    this.list.reveal(record);
  }

  /** Shades the areas, in place of the pins until the reader asks for those. */
  showCounts(shading) {
    const onchange = ({ target }) => {
      this.showsPins = target.checked;
      this.show(this.shown);
    };
    this.showsPins = false;
    byId("shading").replaceChildren(...shading.legend(), element("label", { className: "check" }, element("input", { type: "checkbox", onchange }), "Pins"));
    byId("shading").hidden = false;
  }

  /** Shows a warning above the list, or takes it away if `text` is empty. */
  notify(text) {
    setText(Object.assign(byId("notice"), { hidden: !text }), text);
  }

  setPrinting(isPrinting) {
    if (isPrinting) {
      const { records } = this.list;
      const set = [...this.filters.form.querySelectorAll("input:checked, option:checked")].filter(({ value }) => value);
      const filters = [this.filters.values.search && `“${this.filters.values.search}”`, ...set.map((one) => (one.labels?.[0] ?? one).textContent)];
      const time = `Printed ${new Date().toLocaleString([], { dateStyle: "medium", timeStyle: "long" })}`;
      const cut = records.length > MOST_PRINTED_CARDS && `the first ${MOST_PRINTED_CARDS} are listed`;
      const parts = [time, this.source.asOf?.(), byId("tally").textContent, ...filters, cut, byId("notice").textContent];
      byId("caption").replaceChildren(element("b", {}, document.title), ` · ${parts.filter(Boolean).join(" · ")}`);
      this.onScreen ??= this.list.position;
    }
    this.view.setPrinting(isPrinting);
    this.list.position = isPrinting ? { length: MOST_PRINTED_CARDS, scrolled: 0 } : (this.onScreen ?? this.list.position);
    if (!isPrinting) this.onScreen = undefined;
  }
}

const toposift = new Page();
