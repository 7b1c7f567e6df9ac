// The records, and what a map would show of them. It knows nothing of the page.

/** A place is doubtful below this local confidence. A station's queue has the same figure. */
const DOUBTFUL = 0.5;

/** What a record's own geometry puts on the map. A line or an area also gets a point, to be found by. */
function sourceMarks({ type, coordinates, geometries, radius_km: km = 0 }) {
  if (geometries) return geometries.flatMap(sourceMarks);
  if (type.startsWith("Multi")) return coordinates.flatMap((part) => sourceMarks({ type: type.slice(5), coordinates: part }));
  const mark = { style: "source", label: "", km };
  if (type === "Point") return [{ ...mark, ...located(coordinates[1], coordinates[0]) }];
  const isClosed = type === "Polygon";
  const corners = isClosed ? coordinates[0].slice(1) : [coordinates[coordinates.length >> 1]];
  const mean = (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length;
  return [{ ...mark, ...located(mean(1), mean(0)), shape: shapeOf((isClosed ? coordinates : [coordinates]).map(lineOf), isClosed) }];
}

function markOf(mention, characters) {
  const { kind, start, end, place, anchor, machine } = mention;
  return {
    ...located(place.lat, place.lon),
    km: place.km,
    label: place.name || characters().slice(start, end).join("").replace(/\s+/g, " "),
    style: machine ? "person" : kind === "name" ? "name" : "exact",
    isWide: place.is_wide,
    // Messages that the first version of a station stored have only the wider figure.
    odds: mention.local_confidence ?? mention.confidence,
    from: anchor && located(anchor.lat, anchor.lon),
    shape: place.lines && shapeOf(place.lines.map(({ coordinates }) => lineOf(coordinates))),
  };
}

/** Gives a record its marks, and the `key` that it is known by for as long as it is the same message. */
function prepared(record, key) {
  record.key = key;
  record.marks = record.geometry ? sourceMarks(record.geometry) : [];
  let characters;
  record.mentions.forEach((mention, at) => {
    const next = record.mentions[at + 1];
    if (mention.kind === "offset" && next?.end === mention.end) mention.anchor = next.place;
    if (mention.place) mention.mark = markOf(mention, () => (characters ??= [...record.text]));
    if (mention.is_drawn) record.marks.push(mention.mark);
  });
  for (const mark of record.marks) mark.key = `${mark.style},${mark.lat},${mark.lon},${mark.km}`;
  return record;
}

/** Why a record is not a live report, if it is not. */
function caveatOf(record) {
  return record.caveat ?? (Date.parse(record.expires) < Date.now() ? "Expired" : undefined);
}

/** The distinct marks of some records that are at least so sure, each with its records. Live and other records never share one. */
function sitesOf(records, leastOdds) {
  const sites = new Map();
  for (const record of records) {
    const caveat = caveatOf(record);
    for (const mark of record.marks) {
      if (mark.odds < leastOdds) continue;
      const key = caveat ? `${mark.key},${caveat}` : mark.key;
      if (!sites.has(key)) sites.set(key, { ...mark, caveat, records: new Set() });
      const site = sites.get(key);
      site.records.add(record);
      if (mark.odds > site.odds) site.odds = mark.odds;
      site.isWatched ||= !caveat && record.stored?.watch_areas.length > 0;
    }
  }
  return [...sites.values()];
}

/** An id without the folders of the file that it was made from. */
function shortId({ id }) {
  return id.startsWith("/") || (!id.includes("://") && /:\d+$/.test(id)) ? id.slice(id.lastIndexOf("/") + 1) : id;
}

function placeNames({ mentions }) {
  const names = mentions.flatMap(({ place }) => (place ? [place.name, place.within, ...(place.areas ?? []).flat()] : []));
  return [...new Set(names.filter(Boolean))];
}
