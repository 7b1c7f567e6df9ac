// Ties the map to the list. Whatever has the records calls `toposift.add`, at any time and as often as it likes,
// or else `toposift.show` with all of them.

const toposift = (() => {
  const MAX_ZOOM = 17;
  /** Fitting and choosing stop here, where there are still towns around to go by. */
  const CLOSEST_FIT = 10;
  /** The same where there are streets, which would else lie on one spot. */
  const CLOSEST_FIT_OF_STREETS = 15;
  const byId = (id) => document.getElementById(id);
  const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

  const world = JSON.parse(byId("world").textContent);
  // The overlay is drawn afresh for each view, and cannot follow an animated zoom.
  const map = L.map("map", { minZoom: 1, maxZoom: MAX_ZOOM, zoomAnimation: false, fadeAnimation: false });
  map.attributionControl.setPrefix(false);
  const tiles = basemap(world).addTo(map);
  L.control.scale({ maxWidth: 130 }).addTo(map);
  const tools = byId("tools").content.firstElementChild;
  L.DomEvent.disableClickPropagation(tools);
  Object.assign(L.control({ position: "topright" }), { onAdd: () => tools }).addTo(map);

  const store = new Store();
  const overlay = new Overlay(map, world.countries);
  const list = new List(byId("texts"), store, choose);
  /** The sites that were clicked on the map, to whose texts the list is narrowed. */
  let picked;
  let isFitted = false;
  let pending;
  /** Until the reader takes the map over, `show` keeps every place in view. */
  let follows = true;
  /** What searches in place of the page, if anything does. */
  let search;

  const credited = new Set();
  const closestFit = () => (credited.size ? CLOSEST_FIT_OF_STREETS : CLOSEST_FIT);

  function refresh(keepsPlace) {
    for (const credit of store.credits) if (!credited.has(credit)) map.attributionControl.addAttribution(credit);
    for (const credit of store.credits) credited.add(credit);
    const records = store.matching(search ? "" : byId("search").value, byId("live-only").checked);
    overlay.sites = store.sites(records);
    overlay.redraw();
    const keys = picked && new Set(picked.map((site) => site.key));
    const listed = keys ? records.filter((record) => record.marks.some((mark) => keys.has(mark.key))) : records;
    list.show(listed, keys, keepsPlace);

    const idle = listed.filter((record) => store.caveat(record)).length;
    const unmapped = listed.filter((record) => !record.marks.length).length;
    const all = counted(store.records.length, "text");
    const here = keys?.size === 1 && picked[0].label ? `at ${picked[0].label}` : "here";
    const tally = [
      keys ? `${counted(listed.length, "text")} ${here}` : listed.length < store.records.length ? `${listed.length.toLocaleString("en")} of ${all}` : all,
      !keys && counted(overlay.sites.length, "place"),
      idle && `${idle.toLocaleString("en")} not live`,
      unmapped && `${unmapped.toLocaleString("en")} not on the map`,
    ];
    byId("tally").textContent = tally.filter(Boolean).join(" · ");
    byId("unpick").hidden = !keys;
    byId("live-choice").hidden = !store.records.some((record) => store.caveat(record));
  }

  /** Shows all of `points`, the short way round the world. */
  function fit(points, maxZoom) {
    if (!points.length) return map.setView([20, 0], 1);
    const lons = points.map(({ lon }) => L.Util.wrapNum(lon, [-180, 180])).sort((a, b) => a - b);
    const gapAfter = (at) => (lons[at + 1] ?? lons[0] + 360) - lons[at];
    const widest = lons.reduce((best, _, at) => (gapAfter(at) > gapAfter(best) ? at : best), 0);
    const west = lons[(widest + 1) % lons.length];
    const lats = points.map(({ lat }) => Math.max(-84, Math.min(84, lat))).sort((a, b) => a - b);
    return map.fitBounds([[lats[0], west], [lats.at(-1), west + 360 - gapAfter(widest)]], { maxZoom, padding: [24, 24], animate: false });
  }

  const outline = (mark) => [mark, ...(mark.from ? [mark.from] : []), ...(mark.shape?.lines.flat() ?? circleAround(mark))];

  function fitAll() {
    // The state of "Eureka, California" is no reason to zoom out.
    const isAllWide = (record) => record.marks.every((mark) => mark.isWide);
    const sites = overlay.sites.filter((site) => !site.isWide || [...site.records].some(isAllWide));
    const isPoint = (site) => sites.length > MOST_SINGLE_SITES || (site.isWide && sites.length > 1);
    fit(sites.flatMap((site) => (isPoint(site) ? site : outline(site))), closestFit());
  }

  function choose(choice) {
    const { record, mark } = choice;
    list.setChoice(choice);
    overlay.chosen = mark && { ...mark, caveat: store.caveat(record) };
    overlay.redraw();
    follows &&= !mark;
    if (mark) fit(outline(mark), Math.max(map.getZoom(), closestFit() - 1));
  }

  function pick(sites) {
    picked = sites;
    const record = sites && [...sites[0].records][0];
    const mark = record?.marks.find(({ key }) => key === sites[0].key);
    list.setChoice(record ? { record, mark, mention: record.mentions.find((mention) => mention.mark === mark) } : {});
    overlay.chosen = sites?.[0];
    refresh(false);
  }

  map.on("mousemove", ({ containerPoint }) => byId("map").classList.toggle("pointing", overlay.at(containerPoint).length > 0));
  map.on("click", ({ containerPoint }) => {
    const symbols = overlay.at(containerPoint);
    const sites = symbols.flatMap((symbol) => symbol.sites).sort((a, b) => Boolean(a.caveat) - Boolean(b.caveat));
    const isCluster = symbols.some((symbol) => symbol.sites.length > 1) && map.getZoom() < MAX_ZOOM;
    if (isCluster) map.setZoomAround(containerPoint, map.getZoom() + 2);
    else if (sites.length || picked) pick(sites.length ? sites : undefined);
  });
  map.on("dragstart", () => (isFitted = true));
  for (const type of ["pointerdown", "wheel", "keydown"]) byId("map").addEventListener(type, () => (follows = false), { capture: true, passive: true });
  byId("fit").onclick = () => {
    follows = true;
    fitAll();
  };
  byId("unpick").onclick = byId("live-only").onchange = () => pick(undefined);
  byId("search").oninput = () => (search ? search() : pick(undefined));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    tiles.redraw();
    overlay.redraw();
  });
  // Alerts expire while the page is open.
  setInterval(() => store.records.some(({ expires }) => Math.abs(Date.parse(expires) - Date.now()) < 61_000) && refresh(true), 60_000);

  const sortTowns = () => (overlay.towns = store.towns.sort((a, b) => b.population - a.population));

  /** Takes an array of records. The first that have places set the view; after that it is the reader's. */
  function add(records) {
    for (const record of records) store.add(record);
    pending ??= setTimeout(() => {
      pending = undefined;
      sortTowns();
      refresh(true);
      if (!isFitted) fitAll();
      isFitted ||= overlay.sites.length > 0;
    });
  }

  /** Shows these records and no others. The map goes to the first place of `chosen`. */
  function show(records, { keepsPlace, chosen }) {
    store.replace(records);
    sortTowns();
    const isChoiceGone = list.choice.record && !store.records.includes(list.choice.record);
    if (isChoiceGone) choose({});
    if (keepsPlace) refresh(true);
    else pick(undefined);
    const mention = chosen?.mentions.find(({ is_drawn }) => is_drawn);
    if (mention) choose({ record: chosen, mention, mark: mention.mark });
    else if (follows) fitAll();
  }

  /** Shows a warning above the list, or takes it away if `text` is empty. */
  function notify(text) {
    Object.assign(byId("notice"), { textContent: text, hidden: !text });
  }

  return { add, show, notify, searchWith: (other) => (search = other), map, overlay };
})();
