// The base map that the station gives: the packs' lines and towns for the view, and the user's own tiles.

/** Beyond a raster's last zoom by more than this, it is only a blur. */
const MOST_ENLARGING = 3;
const MOST_KEPT_TILES = 48;

/** Asks for the packs' map whenever the view leaves what was last asked for. Gives what makes it ask afresh. */
function followView(view) {
  let [asked, request] = [undefined, new AbortController()];
  async function ask() {
    const { map } = view;
    if (!map._loaded || (asked?.zoom === map.getZoom() && asked.bounds.contains(map.getBounds()))) return;
    request.abort();
    const [{ signal }, zoom, bounds] = [(request = new AbortController()), map.getZoom(), map.getBounds().pad(0.3)];
    const [west, east] = bounds.getEast() - bounds.getWest() >= 360 ? [-180, 180] : [bounds.getWest(), bounds.getEast()].map((lon) => L.Util.wrapNum(lon, [-180, 180], true));
    const bbox = [west, Math.max(-90, bounds.getSouth()), east, Math.min(90, bounds.getNorth())].map((degrees) => degrees.toFixed(5));
    asked = { zoom, bounds };
    try {
      const { base, towns } = await client.ask(`map?bbox=${bbox}&zoom=${zoom}`, { signal });
      if (!signal.aborted) view.setSurroundings({ towns, features: base.lines.length + base.areas.length + view.features.length ? packFeatures(base) : view.features });
    } catch {
      if (!signal.aborted) asked = undefined;
    }
  }
  view.map.on("moveend", ask);
  return () => ask((asked = undefined));
}

/** The kind and reach of a vector tile's feature, in the schemas of Protomaps, OpenMapTiles and Shortbread. */
function tileStyle(layer, { type, properties }) {
  const sort = String(properties["pmap:kind"] ?? properties.kind ?? properties.class ?? "");
  const isArea = type === 3;
  if (/^(water|ocean|waterway|physical_line)/.test(layer) && type > 1) return isArea ? ["lake"] : [/river|canal/.test(sort + properties.waterway) ? "river" : "stream", 5000];
  if (/^buildings?$/.test(layer)) return isArea && ["building"];
  if (isArea) return /park|wood|forest|grass|cemetery|nature|scrub|garden|pitch/.test([layer, sort, properties.leisure, properties.landuse, properties.natural].join()) && ["green"];
  if (type !== 2) return undefined;
  if (/^boundar/.test(layer)) return ["minorBorder"];
  if (!/^(roads|transportation|transit|street)/.test(layer) || /ferry|aerial/.test(sort)) return undefined;
  if (/rail|transit|tram/.test(sort + layer)) return ["rail"];
  if (/path|track|foot|steps|cycle|other/.test(sort)) return ["path", 1000];
  return /highway|motorway|trunk|major|primary|secondary/.test(sort) ? ["main", 20_000] : ["road", 2000];
}

/** Its features and its towns. */
function decodedTile(bytes, zoom, column, row) {
  const [features, towns] = [[], []];
  for (const [layer, all] of Object.entries(new mvt.VectorTile(new mvt.PbfReader(new Uint8Array(bytes))).layers)) {
    for (const feature of Array.from({ length: all.length }, (_, at) => all.feature(at))) {
      const { properties } = feature;
      const name = String(properties.name ?? properties["name:nonlatin"] ?? properties["name:latin"] ?? properties.name_int ?? "");
      const lines = () => feature.loadGeometry().map((line) => line.flatMap(({ x, y }) => [(column + x / all.extent) / 2 ** zoom, (row + y / all.extent) / 2 ** zoom]));
      const [kind, km] = tileStyle(layer, feature) || [];
      // The tile has only what suits its zoom, so `km` serves only to rank the names.
      if (kind) features.push({ kind, name: km && name, km, ...shapeOf(lines()) });
      else if (/^place/.test(layer) && feature.type === 1 && name) towns.push({ name, population: 1e9 + (Number(properties.population) || 0), x: lines()[0][0], y: lines()[0][1] });
    }
  }
  return { features, towns };
}

class UserTiles {
  constructor(view, { is_vector: isVector, min_zoom: minZoom, max_zoom: maxZoom, bounds }) {
    const area = bounds && bounds[0] < bounds[2] && bounds[1] < bounds[3] ? L.latLngBounds([bounds[1], bounds[0]], [bounds[3], bounds[2]]) : undefined;
    // A vector tile is drawn twice as large as a raster one, and so a zoom later.
    const zooms = isVector ? { minZoom: minZoom + 1 } : { minZoom, maxNativeZoom: maxZoom, maxZoom: maxZoom + MOST_ENLARGING, className: "raster" };
    Object.assign(this, { view, area, isVector, maxZoom, kept: new Map() });
    this.layer = L.gridLayer({ tileSize: isVector ? TILE : 256, zIndex: 2, bounds: area, ...zooms });
    this.layer.createTile = (position, done) => {
      const painter = isVector && new TilePainter(position);
      const canvas = painter.canvas ?? document.createElement("canvas");
      (isVector ? this.paintVector(painter) : this.paintRaster(canvas, position)).then(() => done(undefined, canvas), (error) => done(error, canvas));
      return canvas;
    };
  }

  coversView() {
    const [{ map }, { minZoom, maxZoom = MAX_ZOOM }] = [this.view, this.layer.options];
    return map.getZoom() >= minZoom && map.getZoom() <= maxZoom && (!this.area || this.area.contains(map.getCenter().wrap()));
  }

  /** Undefined where the file has none. */
  async response(zoom, column, row) {
    const response = await client.fetch(`tiles/${zoom}/${column}/${row}`);
    if (!response.ok) throw new StationError(response.status);
    return response.status === 200 ? response : undefined;
  }

  async paintRaster(canvas, { x, y, z }) {
    const response = await this.response(z, x, y);
    if (!response) return;
    const image = await createImageBitmap(await response.blob());
    Object.assign(canvas, { width: image.width, height: image.height }).getContext("2d").drawImage(image, 0, 0);
  }

  async paintVector(painter) {
    const zoom = Math.min(painter.zoom - 1, this.maxZoom);
    const position = [zoom, painter.column >> (painter.zoom - 1 - zoom), painter.row >> (painter.zoom - 1 - zoom)];
    const key = position.join();
    const decode = async (response) => response && decodedTile(await response.arrayBuffer(), ...position);
    const entry = this.kept.get(key) ?? { zoom, coming: this.response(...position).then(decode) };
    // Those that were used last stay.
    this.kept.delete(key);
    this.kept.set(key, entry);
    if (this.kept.size > MOST_KEPT_TILES) this.kept.delete(this.kept.keys().next().value);
    entry.tile = await entry.coming.catch((error) => this.kept.delete(key) && Promise.reject(error));
    if (!entry.tile) return;
    Object.assign(painter.context, { fillStyle: painter.colour.land }).fillRect(0, 0, TILE, TILE);
    painter.paint(entry.tile.features);
    this.view.overlay.redraw();
  }

  current() {
    const zoom = Math.min(this.view.map.getZoom() - 1, this.maxZoom);
    return [...this.kept.values()].filter((entry) => entry.zoom === zoom && entry.tile).map(({ tile }) => tile);
  }

  features() {
    return this.current().flatMap(({ features }) => features.filter(({ name }) => name));
  }

  towns() {
    return this.current().flatMap(({ towns }) => towns).sort((a, b) => b.population - a.population);
  }
}

/** A tile file's credit may have markup, of which only the words are shown. */
function plainCredit(markup) {
  const entities = { amp: "&", copy: "©", nbsp: " ", lt: "<", gt: ">", quot: '"' };
  return markup.replace(/<[^>]*>/g, "").replace(/&(\w+);/g, (whole, name) => entities[name] ?? whole).replace(/\s+/g, " ").trim().slice(0, 300);
}
