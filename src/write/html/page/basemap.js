// What lies under the pins, drawn into tiles: the world's coasts and borders, and the packs' roads, rivers and areas.
//
// A feature is a shape with a `kind`, and perhaps a `name` and the `km` from which it helps to find one's way.

const TILE = 512;
/** Closer in, a coast that may be kilometres out would put places in the sea, so the sea fades. */
const LAST_TRUE_ZOOM = 8;
/** Nothing is drawn whose `km` take fewer pixels. */
const LEAST_REACH_PIXELS = 40;
const STEPS_A_DEGREE = 1e5;

/** From the bottom up: each kind's colour and, unless it is filled, its width at the zoom of streets and its dashes. */
const STROKES = {
  green: ["green"],
  lake: ["sea"],
  building: ["building"],
  stream: ["water", 1],
  coast: ["water", 2],
  river: ["water", 2.6],
  path: ["road", 0.8, [2, 2]],
  rail: ["town", 0.8, [6, 3]],
  road: ["road", 1.8],
  main: ["main", 3],
  minorBorder: ["border", 0.9, [3, 3]],
  border: ["border", 1.5, [6, 3]],
  majorBorder: ["border", 2.2],
};

function colours() {
  const style = getComputedStyle(document.documentElement);
  return new Proxy({}, { get: (known, name) => (known[name] ??= style.getPropertyValue(`--${name}`).trim()) });
}

/** Sizes a canvas in CSS pixels, and gives a context that draws in them. */
function sizedContext(canvas, width, height) {
  const ratio = document.documentElement.classList.contains("printing") ? 2 : Math.min(devicePixelRatio, 2);
  Object.assign(canvas, { width: width * ratio, height: height * ratio });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const context = canvas.getContext("2d");
  context.scale(ratio, ratio);
  return Object.assign(context, { lineJoin: "round" });
}

/** How many pixels a kilometre takes at `y`, where the world takes `scale`. */
function pixelsAKm(scale, y) {
  return scale / (2 * Math.PI * EARTH_RADIUS_KM * Math.cos(latOf(y) * RADIANS));
}

class TilePainter {
  constructor({ x: column, y: row, z: zoom }) {
    this.canvas = document.createElement("canvas");
    Object.assign(this, { column, row, zoom, scale: 256 * 2 ** zoom, colour: colours(), context: sizedContext(this.canvas, TILE, TILE) });
  }

  /** Begins a path of those of `shapes` that come into the tile, in any turn of the world. */
  trace(shapes) {
    const { context, scale } = this;
    const top = this.row * TILE;
    // What lies far outside is pressed to some way beyond the edge, where most points then coincide.
    const pressed = (pixels) => Math.max(-40 * TILE, Math.min(41 * TILE, pixels));
    context.beginPath();
    for (const left of [-1, 0, 1].map((turn) => this.column * TILE + turn * scale)) {
      for (const { lines, box } of shapes) {
        if (box.right * scale < left - 2 || box.left * scale > left + TILE + 2 || box.bottom * scale < top - 2 || box.top * scale > top + TILE + 2) continue;
        for (const line of lines) {
          let [lastX, lastY] = [pressed(line[0] * scale - left), pressed(line[1] * scale - top)];
          context.moveTo(lastX, lastY);
          for (let at = 2; at < line.length; at += 2) {
            const x = pressed(line[at] * scale - left);
            const y = pressed(line[at + 1] * scale - top);
            if (Math.abs(x - lastX) + Math.abs(y - lastY) >= 1 || at + 2 === line.length) context.lineTo((lastX = x), (lastY = y));
          }
        }
      }
    }
  }

  fill(shapes, colour, rule = "evenodd") {
    this.trace(shapes);
    this.context.fillStyle = this.colour[colour];
    this.context.fill(rule);
  }

  stroke(shapes, colour, lineWidth, dashes = []) {
    this.trace(shapes);
    Object.assign(this.context, { strokeStyle: this.colour[colour], lineWidth }).setLineDash(dashes);
    this.context.stroke();
  }

  paint(features) {
    const leastKm = LEAST_REACH_PIXELS / pixelsAKm(this.scale, ((this.row + 0.5) * TILE) / this.scale);
    const widening = Math.max(0.45, Math.min(3, 1.4 ** (this.zoom - 14)));
    for (const [kind, [colour, width, dashes]] of Object.entries(STROKES)) {
      const alike = features.filter((feature) => feature.kind === kind && !(feature.km < leastKm));
      if (!alike.length) continue;
      if (width) this.stroke(alike, colour, colour === "border" ? width : width * widening, dashes);
      else this.fill(alike, colour, "nonzero");
    }
  }
}

function paintedLayer(paint, zIndex) {
  const createTile = (position) => {
    const painter = new TilePainter(position);
    paint(painter);
    return painter.canvas;
  };
  return Object.assign(L.gridLayer({ tileSize: TILE, zIndex }), { createTile });
}

function worldLayer(world) {
  const [coasts, borders] = [world.coasts, world.borders].map((texts) => texts.map((text) => shapeOf([decodedLine(text, world.steps)])));
  return paintedLayer((painter) => {
    painter.stroke(coasts, "coast", 1.6);
    painter.context.fillStyle = painter.colour.land;
    painter.context.fill("evenodd");
    painter.stroke(borders, "border", 1);
    painter.context.globalAlpha = Math.min(1, Math.max(0, painter.zoom - LAST_TRUE_ZOOM) / 4);
    painter.context.fillRect(0, 0, TILE, TILE);
  }, 1);
}

/** The features of what the packs gave. An area's has the `point` where its name stands. */
function packFeatures({ lines, line_step: lineStep, areas, border_step: borderStep }) {
  const shape = (texts, step) => shapeOf(texts.map((text) => decodedLine(text, STEPS_A_DEGREE / step)));
  const borderOf = (level) => (level < 2 ? "majorBorder" : level % 2 ? "minorBorder" : "border");
  return [
    ...lines.map(([kind, name, km, texts]) => ({ kind, name, km, ...shape(texts, lineStep) })),
    ...areas.map(([level, name, km, lat, lon, texts]) => ({ kind: borderOf(level), name, level, km: 2 * km, point: located(lat, lon), ...shape(texts, borderStep) })),
  ];
}
