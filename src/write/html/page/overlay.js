// Sites, their circles and all labels, on one canvas: an element for each would not bear thousands.

/** With more sites than this in view, neighbours merge and only the chosen site has its circle. */
const MOST_SINGLE_SITES = 120;
/** With more than this, circles would hide the streets, so again only the chosen site has one. */
const MOST_CIRCLES = 15;
const CLUSTER_PIXELS = 44;
const TOUCH_PIXELS = 18;
const MOST_LABEL_CHARACTERS = 36;

class Overlay {
  /** `surroundings` gives the towns, the features and the shading that have labels now. */
  constructor(map, countries, surroundings) {
    Object.assign(this, { map, surroundings });
    this.countries = countries.map(([name, lat, lon, degrees]) => ({ name, degrees, ...located(lat, lon) }));
    /** Those of the chosen mention, or of the chosen record's own geometry. */
    this.chosen = [];
    /** Closed shapes with names, which are only outlined. */
    this.outlines = [];
    /** What the last frame drew: each symbol's pixel and sites. */
    this.symbols = [];
    this.setSites([]);
    this.canvas = map.getPane("overlayPane").appendChild(document.createElement("canvas"));
    map.on("move zoom resize", () => this.redraw());
  }

  setSites(sites) {
    Object.assign(this, { sites, shaped: sites.filter(({ shape }) => shape), clusters: undefined });
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      this.draw();
    });
  }

  pointAt({ x, y }) {
    return { x: this.centre.x + (x - this.size.x / 2) / this.scale, y: this.centre.y + (y - this.size.y / 2) / this.scale };
  }

  /** The symbols under a finger or, if there are none, the smallest line or area there. */
  at(pixel) {
    const near = this.symbols.map((symbol) => ({ symbol, pixels: Math.hypot(symbol.x - pixel.x, symbol.y - pixel.y) }));
    const nearest = near.reduce((least, { pixels }) => Math.min(least, pixels), TOUCH_PIXELS);
    const symbols = near.filter(({ pixels }) => pixels <= Math.min(TOUCH_PIXELS, nearest + 3)).map(({ symbol }) => symbol);
    if (symbols.length || !this.centre) return symbols;
    const areas = this.sites.filter((site) => site.shape || (site.style === "source" && site.km));
    const size = (site) => this.reachOf(site).box.right - this.reachOf(site).box.left;
    const touched = areas.filter((site) => touches(this.reachOf(site), this.pointAt(pixel), 6 / this.scale));
    return touched.sort((a, b) => size(a) - size(b)).slice(0, 1).map((site) => ({ ...pixel, sites: [site] }));
  }

  draw() {
    const { map } = this;
    this.size = map.getSize();
    this.scale = 256 * 2 ** map.getZoom();
    this.centre = located(map.getCenter().lat, map.getCenter().lng);
    this.colour = colours();
    this.context = sizedContext(this.canvas, this.size.x, this.size.y);
    L.DomUtil.setPosition(this.canvas, map.containerPointToLayerPoint([0, 0]));
    const labels = new Labels(this);

    const inView = this.sitesInView();
    const isCrowded = inView.length > MOST_SINGLE_SITES;
    const groups = isCrowded ? this.clustered().filter((cluster) => this.isInView(cluster)) : inView.map((site) => ({ ...site, sites: [site] }));
    // Live and sure sites are drawn last, so that nothing hides them.
    const standing = ({ sites: [site] }) => (site.caveat ? 0 : site.odds < DOUBTFUL ? 1 : 2);
    this.symbols = groups.map((group) => ({ ...this.pixel(group), sites: group.sites })).sort((a, b) => standing(a) - standing(b));

    for (const { shape } of this.outlines) this.drawShape(shape, this.colour.watch, { width: 2, dashes: [8, 4] });
    for (const site of this.shaped) if (this.shows(site.shape.box, 12) && !(isCrowded && site.style !== "source")) this.drawReach(site, 0.08);
    // A country's circle would tint all that lies in it, so it waits to be chosen.
    const hasCircle = (site) => !site.shape && !site.isWide && (inView.length <= MOST_CIRCLES || site.style === "source");
    if (!isCrowded) for (const site of inView.filter(hasCircle)) this.drawReach(site, 0.06);
    for (const site of this.chosen) this.drawReach(site, 0.12);

    for (const { x, y, sites } of this.symbols) labels.take(x, y, sites.length > 1 ? 14 : 6);
    const chosen = this.chosen.filter((site) => this.isInView(site));
    const singles = isCrowded ? [] : this.symbols.map(({ sites }) => sites[0]).reverse().sort((a, b) => b.records.size - a.records.size);
    for (const site of [...chosen, ...singles.filter(({ key }) => !chosen.some((other) => other.key === key))]) {
      const isFaint = site.odds < DOUBTFUL && !chosen.includes(site);
      labels.beside(site, this.siteLabel(site), isFaint ? "italic 12px" : "600 13px", this.colour[isFaint ? "faint" : "ink"], 11);
    }
    this.drawSurroundings(labels);

    for (const site of chosen) this.drawDisc(this.pixel(site), 12, this.colour.chosen, this.colour.ink, 1);
    for (const symbol of [...this.symbols, ...chosen.map((site) => ({ ...this.pixel(site), sites: [site] }))]) this.drawSymbol(symbol);
    labels.draw();
  }

  /** Where a point falls, in the copy of the world that has it closest to the centre. */
  pixel(point) {
    const x = point.x - this.centre.x;
    return { x: (x - Math.round(x)) * this.scale + this.size.x / 2, y: (point.y - this.centre.y) * this.scale + this.size.y / 2 };
  }

  isInView({ x, y }) {
    const east = x - this.centre.x;
    return Math.abs(east - Math.round(east)) * this.scale < this.size.x / 2 + 20 && Math.abs(y - this.centre.y) * this.scale < this.size.y / 2 + 20;
  }

  /** It stops once they are a crowd. */
  sitesInView() {
    const inView = [];
    for (const site of this.sites) if (this.isInView(site) && inView.push(site) > MOST_SINGLE_SITES) break;
    return inView;
  }

  /** Whether a box comes into view, and its sides add up to so many pixels. */
  shows({ left, right, top, bottom }, leastPixels) {
    const [width, height] = [(right - left) * this.scale, (bottom - top) * this.scale];
    if (!(width + height > leastPixels)) return false;
    const { x, y } = this.pixel({ x: (left + right) / 2, y: (top + bottom) / 2 });
    return Math.abs(2 * x - this.size.x) < width + this.size.x && Math.abs(2 * y - this.size.y) < height + this.size.y;
  }

  /** Cells are fixed to the world, so that clusters hold still, and need not be found again, while the map is dragged. */
  clustered() {
    if (this.clusters?.scale !== this.scale) {
      const cells = new Map();
      for (const site of this.sites) {
        const key = `${Math.floor((site.x * this.scale) / CLUSTER_PIXELS)},${Math.floor((site.y * this.scale) / CLUSTER_PIXELS)},${!site.caveat}`;
        if (!cells.get(key)?.push(site)) cells.set(key, [site]);
      }
      const mean = (sites, axis) => sites.reduce((sum, site) => sum + site[axis], 0) / sites.length;
      this.clusters = { scale: this.scale, all: [...cells.values()].map((sites) => ({ x: mean(sites, "x"), y: mean(sites, "y"), sites })) };
    }
    return this.clusters.all;
  }

  hue(site) {
    return this.colour[site.caveat ? "idle" : site.style];
  }

  reachOf(site) {
    return site.shape ?? (site.circle ??= circleAround(site));
  }

  drawShape({ lines, box }, colour, { width, dashes = [], opacity = 0 }) {
    const { context, scale } = this;
    const [middleX, middleY] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
    const middle = this.pixel({ x: middleX, y: middleY });
    context.save();
    Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth: width, globalAlpha: opacity }).setLineDash(dashes);
    context.beginPath();
    for (const line of lines) {
      for (let at = 0; at < line.length; at += 2) context[at ? "lineTo" : "moveTo"](middle.x + (line[at] - middleX) * scale, middle.y + (line[at + 1] - middleY) * scale);
    }
    if (opacity) context.fill("evenodd");
    context.globalAlpha = 0.65;
    context.stroke();
    context.restore();
  }

  /** A site's own shape or its circle, and for an offset the line from its anchor. */
  drawReach(site, opacity) {
    const [shape, isFaint] = [this.reachOf(site), site.caveat || site.odds < DOUBTFUL];
    this.drawShape(shape, this.hue(site), { width: site.shape ? 2 : 1, dashes: isFaint ? [5, 4] : [], opacity: shape.isClosed && !isFaint ? opacity : 0 });
    if (site.from) this.drawShape(shapeOf([lineOf([site, site.from].map(({ lon, lat }) => [lon, lat]))]), this.hue(site), { width: 1, dashes: [2, 3] });
  }

  drawDisc({ x, y }, radius, fillStyle, strokeStyle, lineWidth) {
    const context = Object.assign(this.context, { fillStyle, strokeStyle, lineWidth });
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }

  drawFigure({ x, y }, text, fillStyle) {
    Object.assign(this.context, { fillStyle, font: "700 11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" }).fillText(text, x, y + 0.5);
  }

  /** Shapes differ as well as colours, for sunlight, print and colour-blind eyes. */
  drawSymbol(symbol) {
    const { context, colour } = this;
    const { x, y, sites } = symbol;
    const [site] = sites;
    const radius = sites.length > 1 ? 7 + 2.5 * String(sites.length).length : 7;
    if (sites.some(({ isWatched }) => isWatched)) this.drawDisc(symbol, radius + 4, "transparent", colour.watch, 3);
    if (sites.length > 1) {
      const isFaint = site.caveat || sites.every(({ odds }) => odds < DOUBTFUL);
      const [fill, ink] = isFaint ? [colour.paper, colour.idle] : [colour.ink, colour.paper];
      this.drawDisc(symbol, radius, fill, ink, 1.5);
      this.drawFigure(symbol, sites.length, ink);
    } else if (site.caveat) {
      Object.assign(context, { strokeStyle: colour.idle, lineWidth: 2.5 }).stroke(new Path2D(`M${x - 5} ${y - 5}l10 10m0 -10l-10 10`));
    } else if (site.odds < DOUBTFUL) {
      context.setLineDash([2.5, 2]);
      this.drawDisc(symbol, radius, colour.paper, this.hue(site), 1.5);
      context.setLineDash([]);
      this.drawFigure(symbol, "?", this.hue(site));
    } else if (site.isWide) {
      this.drawDisc(symbol, 5.5, "transparent", this.hue(site), 2);
    } else if (site.style === "name" || site.style === "person") {
      this.drawDisc(symbol, radius, this.hue(site), colour.paper, 1.5);
      if (site.style === "person") context.stroke(new Path2D(`M${x - 3.5} ${y}l2.5 3l4.5 -5.5`));
    } else {
      const outline = new Path2D(site.style === "exact" ? `M${x} ${y - 8}l8 8l-8 8l-8 -8z` : `M${x - 6} ${y - 6}h12v12h-12z`);
      Object.assign(context, { fillStyle: this.hue(site), strokeStyle: colour.paper, lineWidth: 1.5 }).fill(outline);
      context.stroke(outline);
    }
  }

  siteLabel({ label, caveat, records, odds, style }) {
    // Isolated, or a name that runs right to left would take the figures after it along.
    const short = (text) => text && `\u2068${text.length > MOST_LABEL_CHARACTERS ? `${text.slice(0, MOST_LABEL_CHARACTERS)}…` : text}\u2069`;
    const parts = [short(caveat?.toUpperCase()), short(label), records?.size > 1 && `(${records.size})`, odds !== undefined && style !== "person" && !caveat && percent(odds)];
    return parts.filter(Boolean).join(" ");
  }

  /** A division that has no shape is a disc of its shade. */
  drawCounts(labels, { areas }) {
    for (const area of areas.filter((area) => area.count && this.isInView(area))) {
      const hasShape = area.shape.lines.length > 0;
      if (!hasShape) this.drawDisc(this.pixel(area), 9 + 2 * Number(area.shade.at(-1)), this.colour[area.shade], this.colour.ink, 1);
      const label = (text) => labels.beside(area, text, "600 12px", this.colour.ink, 0);
      if (!label(`\u2068${area.name}\u2069 ${grouped(area.count)}`)) label(grouped(area.count));
    }
  }

  drawSurroundings(labels) {
    const { towns, features, shading } = this.surroundings();
    if (shading) this.drawCounts(labels, shading);
    for (const { shape, name } of this.outlines.filter(({ shape }) => this.shows(shape.box, 60))) {
      labels.beside({ x: (shape.box.left + shape.box.right) / 2, y: shape.box.top }, name, "600 12px", this.colour.watch, 3);
    }
    for (const country of this.countries.filter((each) => (each.degrees * this.scale) / 360 > 45 && this.isInView(each))) {
      labels.beside(country, country.name.toUpperCase(), "11px", this.colour.town, 0);
    }
    for (const town of labels.ofTowns(towns)) this.drawDisc(this.pixel(town), 2.5, this.colour.town, this.colour.land, 1);
    labels.ofAreas(features);
    labels.ofLines(features);
  }
}
