// Coasts and borders, drawn into tiles.

const TILE = 512;
/** Closer in, a coast that may be kilometres out would put places in the sea, so the sea fades. */
const LAST_TRUE_ZOOM = 8;

function colours() {
  const style = getComputedStyle(document.documentElement);
  const names = ["paper", "ink", "land", "coast", "border", "town", "name", "exact", "source", "idle", "chosen"];
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
}

/** Sizes a canvas in CSS pixels, and gives a context that draws in them. */
function sizedContext(canvas, width, height) {
  const ratio = Math.min(devicePixelRatio, 2);
  Object.assign(canvas, { width: width * ratio, height: height * ratio });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const context = canvas.getContext("2d");
  context.scale(ratio, ratio);
  context.lineJoin = "round";
  return context;
}

/** The inverse of `encoded` in vendor/update.mjs. */
function decodedLine(text, stepsADegree) {
  const [points, sums] = [[], [0, 0]];
  let [axis, bits, shift] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const chunk = text.charCodeAt(at) - 63;
    bits |= (chunk & 31) << shift;
    shift += 5;
    if (chunk >= 32) continue;
    sums[axis] += bits & 1 ? ~(bits >> 1) : bits >> 1;
    if (axis === 1) points.push(located(sums[1] / stepsADegree, sums[0] / stepsADegree));
    [axis, bits, shift] = [1 - axis, 0, 0];
  }
  return { points, box: boxOf(points) };
}

function basemap(world) {
  const [coasts, borders] = [world.coasts, world.borders].map((lines) => lines.map((line) => decodedLine(line, world.steps)));
  const layer = L.gridLayer({ tileSize: TILE, attribution: "Natural Earth · GeoNames (CC BY 4.0) · Leaflet" });
  layer.createTile = ({ x: column, y: row, z: zoom }) => {
    const canvas = document.createElement("canvas");
    const [context, colour, scale] = [sizedContext(canvas, TILE, TILE), colours(), 256 * 2 ** zoom];
    const trace = (lines) => {
      context.beginPath();
      for (const turn of [-1, 0, 1]) {
        const [left, top] = [column * TILE + turn * scale, row * TILE];
        for (const { points, box } of lines) {
          const isAside = box.right * scale < left || box.left * scale > left + TILE;
          if (isAside || box.bottom * scale < top || box.top * scale > top + TILE) continue;
          // What lies outside the tile is pressed to just beyond its edge, where most points then coincide.
          const pressed = (pixels) => Math.max(-4 * TILE, Math.min(5 * TILE, pixels));
          let [lastX, lastY] = [NaN, NaN];
          for (const point of points) {
            const [x, y] = [pressed(point.x * scale - left), pressed(point.y * scale - top)];
            if (Number.isNaN(lastX)) context.moveTo(x, y);
            else if (Math.abs(x - lastX) + Math.abs(y - lastY) < 1) continue;
            else context.lineTo(x, y);
            [lastX, lastY] = [x, y];
          }
        }
      }
    };
    const haze = Math.min(1, Math.max(0, zoom - LAST_TRUE_ZOOM) / 4);
    trace(coasts);
    Object.assign(context, { strokeStyle: colour.coast, fillStyle: colour.land, lineWidth: 1.6 });
    context.stroke();
    context.fill("evenodd");
    trace(borders);
    Object.assign(context, { strokeStyle: colour.border, lineWidth: 1 });
    context.stroke();
    context.globalAlpha = haze;
    context.fillRect(0, 0, TILE, TILE);
    return canvas;
  };
  return layer;
}
