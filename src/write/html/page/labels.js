// Finds room for labels, so that none hides another, and draws them last. One is made for each frame.

const MOST_LINE_LABELS = 70;

class Labels {
  /** `frame` has the context, its size, the colours, and `pixel` and `isInView` for points. */
  constructor(frame) {
    Object.assign(this, { frame, taken: [], placed: [] });
  }

  take(x, y, halfWidth, halfHeight = halfWidth) {
    this.taken.push({ x, y, halfWidth, halfHeight });
  }

  isFree(x, y, halfWidth, halfHeight) {
    return this.taken.every((box) => Math.abs(box.x - x) >= box.halfWidth + halfWidth || Math.abs(box.y - y) >= box.halfHeight + halfHeight);
  }

  halfWidth(text, size) {
    this.frame.context.font = `${size} system-ui, sans-serif`;
    return this.frame.context.measureText(text).width / 2;
  }

  /** On any side of its point, `gap` pixels away, or with no gap on the point itself. Tells whether there was room. */
  beside(point, text, size, colour, gap) {
    const { x, y } = this.frame.pixel(point);
    const half = this.halfWidth(text, size);
    const sides = gap ? [[x + gap + half, y], [x - gap - half, y], [x, y - gap - 7], [x, y + gap + 7]] : [[x, y]];
    const side = text && sides.find(([x, y]) => x > half && x + half < this.frame.size.x && this.isFree(x, y, half, 8));
    if (!side) return false;
    this.take(...side, half + 3, 8);
    this.placed.push({ text, size, colour, side, angle: 0 });
    return true;
  }

  /** The longest nearly straight stretch of a feature that is in view, as its two ends. */
  straightest({ lines, box }) {
    const { frame } = this;
    const origin = frame.pixel({ x: box.left, y: box.top });
    let best = { length: 0 };
    for (const line of lines) {
      let [start, last, travelled] = [undefined, undefined, 0];
      for (let at = 0; at < line.length; at += 2) {
        const next = { x: origin.x + (line[at] - box.left) * frame.scale, y: origin.y + (line[at + 1] - box.top) * frame.scale };
        const step = last ? Math.hypot(next.x - last.x, next.y - last.y) : 0;
        const isBent = start && Math.hypot(next.x - start.x, next.y - start.y) < 0.99 * (travelled + step);
        [start, travelled] = isBent ? [last, step] : [start ?? next, travelled + step];
        last = next;
        const ends = travelled > best.length && L.LineUtil.clipSegment(L.point(start), L.point(next), L.bounds([0, 0], frame.size), false, false);
        if (ends && ends[0].distanceTo(ends[1]) > best.length) best = { ends, length: ends[0].distanceTo(ends[1]) };
      }
    }
    return best;
  }

  along(feature, colour) {
    const { ends: [from, to] = [], length } = this.straightest(feature);
    const half = length > 30 && this.halfWidth(feature.name, "11px");
    if (!half || length < 2 * half + 6) return false;
    const at = (pixels) => [from.x + ((to.x - from.x) * pixels) / length, from.y + ((to.y - from.y) * pixels) / length];
    const spots = (middle) => Array.from({ length: Math.ceil(half / 6) + 1 }, (_, step) => at(middle - half + step * 12));
    const middle = [length / 2, half + 3, length - half - 3].find((middle) => spots(middle).every((spot) => this.isFree(...spot, 6, 6)));
    if (middle === undefined) return false;
    for (const spot of spots(middle)) this.take(...spot, 7);
    this.placed.push({ text: feature.name, size: "11px", colour, side: at(middle), angle: Math.atan((to.y - from.y) / (to.x - from.x)) });
    return true;
  }

  /** Roads and rivers, the chief ones first, and each name once. */
  ofLines(features) {
    const { frame } = this;
    const leastKm = (3 * LEAST_REACH_PIXELS) / pixelsAKm(frame.scale, frame.centre.y);
    const shown = features.filter(({ name, point, km, box }) => name && !point && !(km < leastKm) && frame.shows(box, 40));
    const named = new Set();
    for (const feature of shown.sort((a, b) => b.km - a.km).slice(0, 10 * MOST_LINE_LABELS)) {
      const colour = STROKES[feature.kind][0] === "water" ? frame.colour.water : frame.colour.town;
      if (named.size < MOST_LINE_LABELS && !named.has(feature.name) && this.along(feature, colour)) named.add(feature.name);
    }
  }

  /** The areas that are large enough to hold their names, and not so large that one is inside them unawares. */
  ofAreas(features) {
    const { frame } = this;
    const pixels = pixelsAKm(frame.scale, frame.centre.y);
    const shown = features.filter(({ point, level, km }) => point && level > 0 && km * pixels > 130 && frame.isInView(point));
    for (const { point, name } of shown.sort((a, b) => a.level - b.level)) this.beside(point, name, "italic 12px", frame.colour.border, 0);
  }

  /** From the largest down, as far as there is room. Gives those that got a label. */
  ofTowns(towns) {
    const { frame } = this;
    const [leastPopulation, named] = [1.5e8 / (frame.scale / 360) ** 2.4, []];
    for (const town of towns) {
      if (named.length > (frame.size.x * frame.size.y) / 14000 || town.population + 500 < leastPopulation) break;
      const { x, y } = frame.pixel(town);
      if (!frame.isInView(town) || !this.isFree(x, y, 8, 8)) continue;
      if (!this.beside(town, town.name, town.population >= 100_000 ? "13px" : "11px", frame.colour.town, 6)) continue;
      this.take(x, y, 10);
      named.push(town);
    }
    return named;
  }

  draw() {
    const { context, colour: palette } = this.frame;
    Object.assign(context, { strokeStyle: palette.land, lineWidth: 3, textAlign: "center", textBaseline: "middle" });
    for (const { text, size, colour, side, angle } of this.placed) {
      context.save();
      Object.assign(context, { font: `${size} system-ui, sans-serif`, fillStyle: colour }).translate(...side);
      context.rotate(angle);
      context.strokeText(text, 0, 0);
      context.fillText(text, 0, 0);
      context.restore();
    }
  }
}
