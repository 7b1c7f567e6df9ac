// Positions and shapes. `x` and `y` are Mercator coordinates, each from 0 to 1 over the world.

const RADIANS = Math.PI / 180;
const EARTH_RADIUS_KM = 6371.0088;

const xOf = (lon) => lon / 360 + 0.5;
const yOf = (lat) => 0.5 - Math.atanh(Math.sin(Math.max(-85.05, Math.min(85.05, lat)) * RADIANS)) / (2 * Math.PI);
const latOf = (y) => Math.atan(Math.sinh((0.5 - y) * 2 * Math.PI)) / RADIANS;

function located(lat, lon) {
  return { lat, lon, x: xOf(lon), y: yOf(lat) };
}

function kmBetween(a, b) {
  const half = (degrees) => Math.sin((degrees * RADIANS) / 2) ** 2;
  return 2 * EARTH_RADIUS_KM * Math.asin(Math.min(1, Math.sqrt(half(a.lat - b.lat) + Math.cos(a.lat * RADIANS) * Math.cos(b.lat * RADIANS) * half(a.lon - b.lon))));
}

/** GeoJSON positions as a line, which is each x followed by its y. It does not jump at the antimeridian. */
function lineOf(positions) {
  let previous = positions[0][0];
  return positions.flatMap(([lon, lat]) => [xOf((previous = lon + 360 * Math.round((previous - lon) / 360))), yOf(lat)]);
}

/** A line from its encoded form, in which each point is the difference from the last, five bits a character. */
function decodedLine(text, stepsADegree) {
  const [line, sums] = [[], [0, 0]];
  let [axis, bits, shift] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const chunk = text.charCodeAt(at) - 63;
    bits |= (chunk & 31) << shift;
    shift += 5;
    if (chunk >= 32) continue;
    sums[axis] += bits & 1 ? ~(bits >> 1) : bits >> 1;
    line.push(axis ? yOf(sums[1] / stepsADegree) : xOf(sums[0] / stepsADegree));
    axis = 1 - axis;
    bits = shift = 0;
  }
  return line;
}

/** Lines, with the least and greatest of their coordinates. */
function shapeOf(lines, isClosed = false) {
  const box = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const line of lines) {
    for (let at = 0; at < line.length; at += 2) {
      box.left = Math.min(box.left, line[at]);
      box.right = Math.max(box.right, line[at]);
      box.top = Math.min(box.top, line[at + 1]);
      box.bottom = Math.max(box.bottom, line[at + 1]);
    }
  }
  return { lines, isClosed, box };
}

function cornersOf({ box }) {
  return box.left > box.right ? [] : [box.left, (box.left + box.right) / 2, box.right].map((x, at) => located(latOf(at ? box.top : box.bottom), (x - 0.5) * 360));
}

/** The outline of all within `km` of a point. */
function circleAround({ lat, lon, km }) {
  const [from, arc] = [lat * RADIANS, Math.min(km / EARTH_RADIUS_KM, 3)];
  const outline = lineOf(
    Array.from({ length: 73 }, (_, step) => {
      const bearing = step * 5 * RADIANS;
      const to = Math.asin(Math.sin(from) * Math.cos(arc) + Math.cos(from) * Math.sin(arc) * Math.cos(bearing));
      const north = Math.cos(from) * Math.cos(arc) - Math.sin(from) * Math.sin(arc) * Math.cos(bearing);
      return [lon + Math.atan2(Math.sin(bearing) * Math.sin(arc), north) / RADIANS, to / RADIANS];
    }),
  );
  // Around a pole it is no closed shape on this map.
  return shapeOf(Math.abs(outline[0] - outline.at(-2)) < 0.01 ? [outline] : [], true);
}

/** Whether a point lies in a closed shape, or within `slack` of any shape's lines. */
function touches({ lines, isClosed, box }, point, slack) {
  const [x, y] = [point.x - Math.round(point.x - (box.left + box.right) / 2), point.y];
  if (!(x >= box.left - slack && x <= box.right + slack && y >= box.top - slack && y <= box.bottom + slack)) return false;
  let isInside = false;
  for (const line of lines) {
    for (let at = 2; at < line.length; at += 2) {
      const [fromX, fromY, alongX, alongY] = [line[at - 2] - x, line[at - 1] - y, line[at] - line[at - 2], line[at + 1] - line[at - 1]];
      const share = Math.max(0, Math.min(1, -(fromX * alongX + fromY * alongY) / (alongX ** 2 + alongY ** 2) || 0));
      if (Math.hypot(fromX + share * alongX, fromY + share * alongY) <= slack) return true;
      if (fromY > 0 !== line[at + 1] - y > 0 && fromX - (fromY * alongX) / alongY > 0) isInside = !isInside;
    }
  }
  return isClosed && isInside;
}

/** Those of some points, each with a `weight`, that lie where most of them do. A few far off are left out. */
function mainGroup(points) {
  const [MOST, LEAST_GAP_KM, GAP, SAMPLE] = [0.6, 25, 4, 60];
  const sample = points.filter((_, at) => at % Math.ceil(points.length / SAMPLE) === 0);
  const spread = (centre) => sample.reduce((sum, point) => sum + point.weight * kmBetween(centre, point), 0);
  const [{ centre } = {}] = sample.map((centre) => ({ centre, km: spread(centre) })).sort((a, b) => a.km - b.km);
  const sorted = points.map((point) => ({ point, km: kmBetween(centre, point) })).sort((a, b) => a.km - b.km);
  let wanted = MOST * points.reduce((sum, { weight }) => sum + weight, 0);
  const end = sorted.findIndex(({ point, km }, at) => {
    const isStray = wanted < 0 && km > Math.max(LEAST_GAP_KM, GAP * sorted[at - 1].km);
    wanted -= point.weight;
    return isStray;
  });
  return sorted.slice(0, end < 0 ? undefined : end).map(({ point }) => point);
}
