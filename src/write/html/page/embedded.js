// The source of a page that is a file: the lines that follow it there.

(() => {
  const records = [];

  /** What later alerts did to earlier ones. A drill's cancellation ends no real alert. */
  function noteFates() {
    const fates = new Map();
    for (const { id: own, msg_type: type, status = "actual", references = [] } of records) {
      const fate = status.toLowerCase() === "actual" && { cancel: "Cancelled", update: "Superseded", error: "Rejected" }[type?.toLowerCase()];
      for (const id of fate ? references : []) if (id !== own && fates.get(id) !== "Cancelled") fates.set(id, fate);
    }
    for (const record of records) record.caveat ??= fates.get(record.id);
  }

  function refilter() {
    const { search: query, only, least } = toposift.filters.values;
    const isMapped = ({ marks }) => marks.some(({ odds }) => !(odds < Number(least)));
    const wanted = records.filter((record) => (only === "live" ? !caveatOf(record) : !only || !isMapped(record)));
    // "Niger" is whole, and must not find Nigeria, while "Nige" is still being typed.
    const searches = [false, true].map((isBeingTyped) => new Search(query, isBeingTyped));
    const search = searches.find((search) => wanted.some((record) => search.finds(record))) ?? searches[0];
    const found = wanted.filter((record) => search.finds(record));
    const [idle, unmapped] = [found.filter(caveatOf).length, found.length - found.filter(isMapped).length];
    const tally = (sites) => [
      `${found.length < records.length ? `${grouped(found.length)} of ` : ""}${counted(records.length, "text")}`,
      counted(sites.length, "place"),
      idle && `${grouped(idle)} not live`,
      unmapped && `${grouped(unmapped)} not on the map`,
    ];
    setText(unplacedTab.lastChild, `No place (${grouped(records.length - records.filter(isMapped).length)})`);
    toposift.show({ records: found, search, tally, whenEmpty: records.length ? "No text passes the search and the filters." : "This file has no texts." });
  }

  function read(lines) {
    const [towns, features] = [[], []];
    let shading;
    for (const line of lines) {
      toposift.view.credit([...(line.credits ?? []), line.credit]);
      towns.push(...(line.towns ?? []));
      if (line.base) for (const feature of packFeatures(line.base)) features.push(feature);
      if (line.counts) toposift.showCounts((shading = new Shading(line.counts)));
      if (line.text?.trim() || line.geometry) records.push(prepared(line, records.length));
    }
    noteFates();
    toposift.view.setSurroundings({ towns, features, shading });
  }

  const unplacedTab = toposift.filters.addTab("unplaced", "No place");
  toposift.source = { refilter };
  toposift.filters.restore();
  document.addEventListener("DOMContentLoaded", () => {
    const lines = byId("records").textContent.split("\n");
    // Every whole record ends its line.
    if (lines.pop()) toposift.notify("This file was cut short, so texts are missing from its end.");
    read(lines.filter(Boolean).map((line) => JSON.parse(line)));
    refilter();
  });
})();
