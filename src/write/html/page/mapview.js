// The map: its layers, its controls, where it looks, and its form on paper.

const MAX_ZOOM = 18;
/** Fitting stops here, where there are still towns around to go by. */
const CLOSEST_FIT = 10;
/** The same where there are streets to go by, or places that would else lie on one spot. */
const CLOSEST_FIT_OF_STREETS = 15;

class MapView {
  constructor(world) {
    // The overlay is drawn afresh for each view, and cannot follow an animated zoom.
    this.map = L.map("map", { minZoom: 1, maxZoom: MAX_ZOOM, zoomAnimation: false, fadeAnimation: false, attributionControl: false });
    Object.assign(this, { towns: [], features: [], shading: undefined, credits: new Set(["Natural Earth", "GeoNames (CC BY 4.0)", "Leaflet"]) });
    /** The user's own tiles, if any. Where they cover the view, the packs add only their borders. */
    this.tiles = undefined;
    this.overlay = new Overlay(this.map, world.countries, () => this.surroundings());
    this.layers = [worldLayer(world), paintedLayer((painter) => this.paintPacks(painter), 3)];
    for (const layer of this.layers) layer.addTo(this.map);

    const control = (position, made) => Object.assign(L.control({ position }), { onAdd: () => made }).addTo(this.map);
    const tools = byId("tools").content.firstElementChild;
    L.DomEvent.disableClickPropagation(tools);
    control("topright", tools);
    this.creditLine = element("div", { className: "leaflet-control-attribution" });
    control("bottomright", this.creditLine);
    L.control.scale({ maxWidth: 130, imperial: false }).addTo(this.map);
    this.credit([]);
    byId("open-key").onclick = () => (byId("open-key").ariaExpanded = document.body.classList.toggle("shows-key"));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.repaint());
    new ResizeObserver(() => this.map.invalidateSize({ animate: false })).observe(byId("map"));
  }

  credit(names) {
    for (const name of names) if (name) this.credits.add(name);
    setText(this.creditLine, [...this.credits].reverse().join(" · "));
  }

  packFeatures() {
    return this.tiles?.coversView() ? this.features.filter(({ point }) => point) : this.features;
  }

  paintPacks(painter) {
    this.shading?.paint(painter);
    // Finer borders would pass for those of what is counted.
    painter.paint(this.packFeatures().filter(({ level }) => !(level >= this.shading?.level)));
  }

  surroundings() {
    const { shading, tiles } = this;
    const features = shading ? this.packFeatures().filter(({ point }) => !point) : this.packFeatures();
    return tiles?.coversView() ? { shading, towns: tiles.towns(), features: [...features, ...tiles.features()] } : { shading, towns: this.towns, features };
  }

  setSurroundings({ towns, features = this.features, shading = this.shading }) {
    const isSame = features === this.features && shading === this.shading;
    Object.assign(this, { features, shading });
    this.towns = towns.map(([name, lat, lon, population]) => ({ name, population, ...located(lat, lon) })).sort((a, b) => b.population - a.population);
    if (!isSame) this.layers[1].redraw();
    this.overlay.redraw();
  }

  repaint() {
    for (const layer of this.layers) layer.redraw();
    this.tiles?.layer.redraw();
    this.overlay.redraw();
  }

  /** Shows all of `points`, the short way round the world. */
  fit(points, maxZoom) {
    if (!points.length) return this.map.setView([20, 0], 1);
    const lons = points.map(({ lon }) => L.Util.wrapNum(lon, [-180, 180])).sort((a, b) => a - b);
    const gapAfter = (at) => (lons[at + 1] ?? lons[0] + 360) - lons[at];
    const widest = lons.reduce((best, _, at) => (gapAfter(at) > gapAfter(best) ? at : best), 0);
    const west = lons[(widest + 1) % lons.length];
    const lats = points.map(({ lat }) => Math.max(-84, Math.min(84, lat))).sort((a, b) => a - b);
    // On a phone, the counts' legend is a strip across the map.
    const { top, width } = byId("shading").getBoundingClientRect();
    const covered = width > this.map.getSize().x / 2 ? byId("map").getBoundingClientRect().bottom - top : 0;
    const padding = { paddingTopLeft: [24, covered ? 4 : 24], paddingBottomRight: [24, Math.max(24, covered)] };
    return this.map.fitBounds([[lats[0], west], [lats.at(-1), west + 360 - gapAfter(widest)]], { maxZoom, ...padding, animate: false });
  }

  outline(site) {
    return [site, ...(site.from ? [site.from] : []), ...cornersOf(this.overlay.reachOf(site))];
  }

  closestFit(sites) {
    const hasStreets = this.tiles || this.credits.has(OPENSTREETMAP) || (sites.length > 1 && sites.every(({ km }) => km < 1));
    return hasStreets ? CLOSEST_FIT_OF_STREETS : CLOSEST_FIT;
  }

  fitMarks(marks) {
    this.fit(marks.flatMap((mark) => this.outline(mark)), Math.max(this.map.getZoom(), this.closestFit(marks)));
  }

  /** Gives how many places are left out, if it is to show only where most are. */
  fitSites(sites, showsMost) {
    // The state of "Eureka, California" is no reason to zoom out.
    const isAllWide = (record) => record.marks.every((mark) => mark.isWide);
    const all = sites.filter((site) => !site.isWide || [...site.records].some(isAllWide));
    const weighed = all.map((site) => ({ ...site, weight: site.records.size * (site.caveat ? 0.1 : 1) * (site.odds < DOUBTFUL ? 0.5 : 1) }));
    const fitted = showsMost ? mainGroup(weighed) : all;
    const isPoint = (site) => fitted.length > MOST_SINGLE_SITES || (site.style !== "source" && (site.isWide ? fitted.length > 1 : fitted.length > MOST_CIRCLES));
    this.fit(fitted.flatMap((site) => (isPoint(site) ? site : this.outline(site))), this.closestFit(fitted));
    return all.length - fitted.length;
  }

  fitCounts(showsMost) {
    const all = this.shading.areas.filter(({ count }) => count).map((area) => ({ ...area, weight: area.count }));
    const fitted = showsMost ? mainGroup(all) : all;
    this.fit(fitted.flatMap((area) => [area, ...cornersOf(area.shape)]), CLOSEST_FIT_OF_STREETS - (fitted[0]?.shape.lines.length ? 0 : 7));
    return all.length - fitted.length;
  }

  /** On paper it has light colours, and shows at least what the screen does. */
  setPrinting(isPrinting) {
    if (isPrinting === Boolean(this.onScreen)) return;
    const { map } = this;
    const view = this.onScreen ?? { centre: map.getCenter(), zoom: map.getZoom(), size: map.getSize() };
    this.onScreen = isPrinting ? view : undefined;
    document.documentElement.classList.toggle("printing", isPrinting);
    const { x: width, y: height } = map.invalidateSize({ animate: false }).getSize();
    map.setView(view.centre, view.zoom + Math.min(0, Math.round(Math.log2(Math.min(width / view.size.x, height / view.size.y)) - 0.15)), { animate: false });
    this.repaint();
    this.overlay.draw();
  }
}
