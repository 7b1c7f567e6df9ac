// The records, and what a map would show of them. It knows nothing of the page.

const RADIANS = Math.PI / 180;

/** A position with its Mercator coordinates, each from 0 to 1 over the world. */
function located(lat, lon) {
  const sine = Math.sin(Math.max(-85.05, Math.min(85.05, lat)) * RADIANS);
  return { lat, lon, x: lon / 360 + 0.5, y: 0.5 - Math.atanh(sine) / (2 * Math.PI) };
}

/** GeoJSON positions as one line, which does not jump at the antimeridian. */
function locatedLine(positions) {
  let previous = positions[0][0];
  return positions.map(([lon, lat]) => located(lat, (previous = lon + 360 * Math.round((previous - lon) / 360))));
}

/** The least and greatest Mercator coordinates of some points. */
function boxOf(points) {
  const box = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const { x, y } of points) {
    [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
    [box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y)];
  }
  return box;
}

/** What a record's own geometry puts on the map. A line or an area also gets a point, to be found and clicked by. */
function sourceMarks({ type, coordinates, geometries, radius_km: km = 0 }) {
  if (geometries) return geometries.flatMap(sourceMarks);
  if (type.startsWith("Multi")) return coordinates.flatMap((part) => sourceMarks({ type: type.slice(5), coordinates: part }));
  const mark = { style: "source", label: "", km };
  if (type === "Point") return [{ ...mark, ...located(coordinates[1], coordinates[0]) }];
  const isClosed = type === "Polygon";
  const lines = (isClosed ? coordinates : [coordinates]).map(locatedLine);
  const corners = isClosed ? lines[0].slice(1) : [lines[0][lines[0].length >> 1]];
  const mean = (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length;
  return [{ ...mark, ...located(mean("lat"), mean("lon")), shape: { lines, isClosed, box: boxOf(lines[0]) } }];
}

class Store {
  constructor() {
    this.records = [];
    this.towns = [];
    this.townKeys = new Set();
    /** Whom the records' places must be credited to, beyond the base map's sources. */
    this.credits = new Set();
    /** For an alert's id, what a later alert did to it. */
    this.fates = new Map();
  }

  /** A station has told the fate of each of these already. */
  replace(records) {
    this.records = records.filter((record) => record.marks || this.prepare(record));
  }

  add(record) {
    if (!this.prepare(record)) return;
    this.records.push(record);

    // A drill's cancellation ends no real alert.
    const fate = { cancel: "Cancelled", update: "Superseded", error: "Rejected" }[record.msg_type?.toLowerCase()];
    if (fate && (record.status ?? "actual").toLowerCase() === "actual") {
      for (const id of record.references ?? []) if (id !== record.id && this.fates.get(id) !== "Cancelled") this.fates.set(id, fate);
    }
  }

  /** Gives a record its marks, unless it has nothing to show. */
  prepare(record) {
    for (const [name, lat, lon, population] of record.towns ?? []) {
      if (!this.townKeys.has(`${lat},${lon}`)) this.towns.push({ name, population, ...located(lat, lon) });
      this.townKeys.add(`${lat},${lon}`);
    }
    if (record.credit) this.credits.add(record.credit);
    if (!record.text.trim() && !record.geometry) return false;

    const characters = record.mentions.some(({ kind }) => kind !== "name") ? [...record.text] : [];
    record.marks = record.geometry ? sourceMarks(record.geometry) : [];
    record.mentions.forEach((mention, at) => {
      const { kind, start, end, place } = mention;
      const next = record.mentions[at + 1];
      if (kind === "offset" && next?.end === end) mention.anchor = next.place;
      if (!place) return;
      mention.mark = {
        ...located(place.lat, place.lon),
        km: place.km,
        label: place.name || characters.slice(start, end).join("").replace(/\s+/g, " "),
        style: kind === "name" ? "name" : "exact",
        isWide: place.is_wide,
        from: mention.anchor && located(mention.anchor.lat, mention.anchor.lon),
      };
      const lines = place.lines?.map(({ coordinates }) => locatedLine(coordinates));
      if (lines) mention.mark.shape = { lines, isClosed: false, box: boxOf(lines.flat()) };
      if (mention.is_drawn) record.marks.push(mention.mark);
    });
    for (const mark of record.marks) mark.key = [mark.style, mark.lat, mark.lon, mark.km].join();
    return true;
  }

  /** Why a record is not a live report, if it is not. */
  caveat(record) {
    return record.caveat ?? this.fates.get(record.id) ?? (Date.parse(record.expires) < Date.now() ? "Expired" : undefined);
  }

  /** The records that hold every word of `query`, in their text, id or places. */
  matching(query, isLiveOnly) {
    const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
    const places = ({ mentions }) => mentions.map(({ place }) => (place ? `${place.name} ${place.within}` : "")).join(" ");
    const words = fold(query).split(/\s+/).filter(Boolean);
    const holds = (record, word) => (record.folded ??= fold(`${record.id} ${record.text} ${places(record)}`)).includes(word);
    return this.records.filter((record) => !(isLiveOnly && this.caveat(record)) && words.every((word) => holds(record, word)));
  }

  /** The distinct marks of some records, each with its records. Live and other records never share one. */
  sites(records) {
    const sites = new Map();
    for (const record of records) {
      const caveat = this.caveat(record);
      for (const mark of record.marks) {
        const key = `${mark.key},${caveat}`;
        if (!sites.has(key)) sites.set(key, { ...mark, caveat, records: new Set() });
        sites.get(key).records.add(record);
      }
    }
    return [...sites.values()];
  }
}
