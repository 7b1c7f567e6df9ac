// Sites, their circles and all labels, on one canvas: an element for each would not bear thousands.

const EARTH_RADIUS_KM = 6371.0088;
/** With more sites than this in view, neighbours merge and only the chosen site has its circle. */
const MOST_SINGLE_SITES = 120;
const CLUSTER_PIXELS = 44;
const TOUCH_PIXELS = 16;
const MOST_LABEL_CHARACTERS = 36;

/** The outline of all within `km` of a site. */
function circleAround({ lat, lon, km }) {
  const [from, arc] = [lat * RADIANS, Math.min(km / EARTH_RADIUS_KM, 3)];
  const outline = locatedLine(
    Array.from({ length: 73 }, (_, step) => {
      const bearing = step * 5 * RADIANS;
      const to = Math.asin(Math.sin(from) * Math.cos(arc) + Math.cos(from) * Math.sin(arc) * Math.cos(bearing));
      const north = Math.cos(from) * Math.cos(arc) - Math.sin(from) * Math.sin(arc) * Math.cos(bearing);
      return [lon + Math.atan2(Math.sin(bearing) * Math.sin(arc), north) / RADIANS, to / RADIANS];
    }),
  );
  // Around a pole it is no closed shape on this map.
  return Math.abs(outline[0].lon - outline[72].lon) < 1 ? outline : [];
}

class Overlay {
  constructor(map, countries) {
    this.map = map;
    this.countries = countries.map(([name, lat, lon, degrees]) => ({ name, degrees, ...located(lat, lon) }));
    this.towns = [];
    this.sites = [];
    this.chosen = undefined;
    /** What the last frame drew: each symbol's pixel and sites. */
    this.symbols = [];
    this.canvas = map.getPane("overlayPane").appendChild(document.createElement("canvas"));
    map.on("move zoom resize", () => this.redraw());
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      this.draw();
    });
  }

  /** The symbols under a finger. */
  at({ x, y }) {
    const near = this.symbols.map((symbol) => ({ symbol, pixels: Math.hypot(symbol.x - x, symbol.y - y) }));
    const nearest = near.reduce((least, { pixels }) => Math.min(least, pixels), TOUCH_PIXELS);
    return near.filter(({ pixels }) => pixels <= Math.min(TOUCH_PIXELS, nearest + 3)).map(({ symbol }) => symbol);
  }

  draw() {
    const { map } = this;
    this.size = map.getSize();
    this.scale = 256 * 2 ** map.getZoom();
    this.centre = located(map.getCenter().lat, map.getCenter().lng);
    this.colour = colours();
    this.context = sizedContext(this.canvas, this.size.x, this.size.y);
    this.taken = [];
    L.DomUtil.setPosition(this.canvas, map.containerPointToLayerPoint([0, 0]));

    const inView = this.sites.filter((site) => this.isInView(site));
    const isCrowded = inView.length > MOST_SINGLE_SITES;
    this.symbols = isCrowded ? this.clustered(inView) : inView.map((site) => ({ ...this.pixel(site), sites: [site] }));
    // Live sites are drawn last, so that nothing hides them.
    this.symbols.sort((a, b) => Boolean(b.sites[0].caveat) - Boolean(a.sites[0].caveat));

    for (const site of this.sites) if (site.shape && this.isWorthDrawing(site.shape.box)) this.drawReach(site, 0.08);
    // A country's circle would tint all that lies in it, so it waits to be chosen.
    if (!isCrowded) for (const site of inView) if (!site.shape && !site.isWide) this.drawReach(site, 0.08);
    if (this.chosen) this.drawReach(this.chosen, 0.12);

    for (const { x, y, sites } of this.symbols) this.take(x, y, sites.length > 1 ? 14 : 6);
    const labels = [];
    const labelSite = (site) => labels.push(this.placeLabel(site, this.siteLabel(site), "600 13px", this.colour.ink, 11));
    if (this.chosen && this.isInView(this.chosen)) labelSite(this.chosen);
    const singles = this.symbols.filter(({ sites }) => sites.length === 1).map(({ sites }) => sites[0]);
    const ranked = singles.reverse().sort((a, b) => b.records.size - a.records.size);
    if (!isCrowded) ranked.filter((site) => !this.chosen || site.key !== this.chosen.key).forEach(labelSite);
    this.drawSurroundings(labels);

    if (this.chosen) this.drawDisc(this.pixel(this.chosen), 12, this.colour.chosen, this.colour.ink, 1);
    if (this.chosen) this.drawSymbol({ ...this.pixel(this.chosen), sites: [this.chosen] });
    for (const symbol of this.symbols) this.drawSymbol(symbol);
    for (const label of labels) if (label) this.drawText(label);
  }

  /** Where a point falls, in the copy of the world that has `near` closest to the centre. */
  pixel(point, near = point) {
    const x = point.x - Math.round(near.x - this.centre.x) - this.centre.x;
    return { x: x * this.scale + this.size.x / 2, y: (point.y - this.centre.y) * this.scale + this.size.y / 2 };
  }

  isInView(point) {
    const { x, y } = this.pixel(point);
    return x > -20 && y > -20 && x < this.size.x + 20 && y < this.size.y + 20;
  }

  isWorthDrawing({ left, right, top, bottom }) {
    const { x, y } = this.pixel({ x: (left + right) / 2, y: (top + bottom) / 2 });
    const [width, height] = [(right - left) * this.scale, (bottom - top) * this.scale];
    const isInView = Math.abs(2 * x - this.size.x) < width + this.size.x && Math.abs(2 * y - this.size.y) < height + this.size.y;
    return isInView && width + height > 12;
  }

  /** Cells are fixed to the world, so that clusters hold still while the map is dragged. */
  clustered(sites) {
    const cells = new Map();
    for (const site of sites) {
      const [column, row] = [site.x, site.y].map((share) => Math.floor((share * this.scale) / CLUSTER_PIXELS));
      const key = `${column},${row},${Boolean(site.caveat)}`;
      if (!cells.has(key)) cells.set(key, []);
      cells.get(key).push(site);
    }
    return [...cells.values()].map((members) => {
      const mean = (axis) => members.reduce((sum, site) => sum + site[axis], 0) / members.length;
      return { ...this.pixel({ x: mean("x"), y: mean("y") }), sites: members };
    });
  }

  hue(site) {
    return this.colour[site.caveat ? "idle" : site.style];
  }

  trace(line, near) {
    line.forEach((point, at) => {
      const { x, y } = this.pixel(point, near);
      this.context[at ? "lineTo" : "moveTo"](x, y);
    });
  }

  /** A site's own shape or its circle, and for an offset the line from its anchor. */
  drawReach(site, opacity) {
    const { context } = this;
    context.save();
    context.fillStyle = context.strokeStyle = this.hue(site);
    context.setLineDash(site.caveat ? [5, 4] : []);
    context.beginPath();
    for (const line of site.shape?.lines ?? [(site.circle ??= circleAround(site))]) this.trace(line, site);
    context.globalAlpha = site.caveat || site.shape?.isClosed === false ? 0 : opacity;
    context.fill("evenodd");
    Object.assign(context, { globalAlpha: 0.65, lineWidth: site.shape ? 2 : 1 });
    context.stroke();
    if (site.from) {
      context.setLineDash([2, 3]);
      context.beginPath();
      this.trace([site, { x: site.from.x - Math.round(site.from.x - site.x), y: site.from.y }], site);
      context.stroke();
    }
    context.restore();
  }

  drawDisc({ x, y }, radius, fillStyle, strokeStyle, lineWidth) {
    const context = Object.assign(this.context, { fillStyle, strokeStyle, lineWidth });
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }

  /** Shapes differ as well as colours, for sunlight, print and colour-blind eyes. */
  drawSymbol(symbol) {
    const { context, colour } = this;
    const { x, y, sites } = symbol;
    const [site] = sites;
    if (sites.length > 1) {
      const [fill, ink] = site.caveat ? [colour.paper, colour.idle] : [colour.ink, colour.paper];
      this.drawDisc(symbol, 7 + 2.5 * String(sites.length).length, fill, ink, 1.5);
      Object.assign(context, { fillStyle: ink, font: "600 11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
      context.fillText(sites.length, x, y + 0.5);
    } else if (site.caveat) {
      Object.assign(context, { strokeStyle: colour.idle, lineWidth: 2.5 });
      context.stroke(new Path2D(`M${x - 5} ${y - 5}l10 10m0 -10l-10 10`));
    } else if (site.isWide) {
      this.drawDisc(symbol, 5.5, "transparent", this.hue(site), 2);
    } else if (site.style === "name") {
      this.drawDisc(symbol, 6.5, this.hue(site), colour.paper, 1.5);
    } else {
      const outline = site.style === "exact" ? `M${x} ${y - 8}l8 8l-8 8l-8 -8z` : `M${x - 6} ${y - 6}h12v12h-12z`;
      Object.assign(context, { fillStyle: this.hue(site), strokeStyle: colour.paper, lineWidth: 1.5 });
      context.fill(new Path2D(outline));
      context.stroke(new Path2D(outline));
    }
  }

  siteLabel({ label, caveat, records }) {
    const short = (text) => (text.length > MOST_LABEL_CHARACTERS ? `${text.slice(0, MOST_LABEL_CHARACTERS)}…` : text);
    const parts = [caveat && short(caveat.toUpperCase()), short(label), records?.size > 1 && `(${records.size})`];
    return parts.filter(Boolean).join(" ");
  }

  take(x, y, halfWidth, halfHeight = halfWidth) {
    this.taken.push({ x, y, halfWidth, halfHeight });
  }

  isFree(x, y, halfWidth, halfHeight) {
    return this.taken.every((box) => Math.abs(box.x - x) >= box.halfWidth + halfWidth || Math.abs(box.y - y) >= box.halfHeight + halfHeight);
  }

  /** Finds room for a label on any side of its point, `gap` pixels away. */
  placeLabel(point, text, size, colour, gap) {
    const font = (this.context.font = `${size} system-ui, sans-serif`);
    const half = this.context.measureText(text).width / 2;
    const { x, y } = this.pixel(point);
    const sides = gap ? [[x + gap + half, y], [x - gap - half, y], [x, y - gap - 7], [x, y + gap + 7]] : [[x, y]];
    const side = text && sides.find(([x, y]) => x > half && x + half < this.size.x && this.isFree(x, y, half, 8));
    if (!side) return undefined;
    this.take(...side, half + 3, 8);
    return { text, font, colour, side };
  }

  drawText({ text, font, colour, side }) {
    const halo = { strokeStyle: this.colour.land, lineWidth: 3 };
    const context = Object.assign(this.context, halo, { font, fillStyle: colour, textAlign: "center", textBaseline: "middle" });
    context.strokeText(text, ...side);
    context.fillText(text, ...side);
  }

  /** Countries, then towns from the largest down, as far as there is room. */
  drawSurroundings(labels) {
    const pixelsADegree = this.scale / 360;
    for (const country of this.countries.filter((each) => each.degrees * pixelsADegree > 45 && this.isInView(each))) {
      labels.push(this.placeLabel(country, country.name.toUpperCase(), "11px", this.colour.town, 0));
    }
    const leastPopulation = 1.5e8 / pixelsADegree ** 2.4;
    let room = (this.size.x * this.size.y) / 14000;
    for (const town of this.towns) {
      if (room <= 0 || town.population + 500 < leastPopulation) break;
      const pixel = this.pixel(town);
      if (!this.isInView(town) || !this.isFree(pixel.x, pixel.y, 8, 8)) continue;
      const label = this.placeLabel(town, town.name, town.population >= 100_000 ? "13px" : "11px", this.colour.town, 6);
      if (!label) continue;
      this.drawDisc(pixel, 2.5, this.colour.town, this.colour.land, 1);
      this.take(pixel.x, pixel.y, 10);
      labels.push(label);
      room -= 1;
    }
  }
}
