// The counts of `--count-by`: each area's shade, and their legend.

const SHADES = 5;

/** The least count of each class. Counts are mostly few large and many small, so the classes widen. */
function classFloors(most) {
  const round = (count) => (count < 10 ? Math.round(count) : Math.round(count / 10 ** Math.floor(Math.log10(count))) * 10 ** Math.floor(Math.log10(count)));
  const floors = Array.from({ length: SHADES }, (_, at) => (most <= SHADES ? at + 1 : round(most ** (at / SHADES))));
  return [...new Set(floors)].filter((floor) => floor <= most);
}

class Shading {
  constructor({ level, step, rows }) {
    this.level = level;
    this.others = rows.filter(({ point }) => !point);
    this.most = rows.reduce((most, { point, count }) => (point ? Math.max(most, count) : most), 0);
    this.floors = classFloors(this.most);
    this.areas = rows.filter(({ point }) => point).map(({ name, code, count, point, rings }) => ({
      name,
      code,
      count,
      ...located(...point),
      shape: shapeOf(rings.map((text) => decodedLine(text, STEPS_A_DEGREE / step)), true),
      shade: count ? this.shadeOf(this.floors.findLastIndex((floor) => floor <= count)) : undefined,
    }));
  }

  /** The highest class always has the strongest. */
  shadeOf(index) {
    return `shade-${SHADES - this.floors.length + index}`;
  }

  paint(painter) {
    painter.context.globalAlpha = 0.85;
    for (const { shape, shade } of this.areas) if (shade) painter.fill([shape], shade);
    painter.context.globalAlpha = 1;
    painter.stroke(this.areas.map(({ shape }) => shape), "border", 1);
  }

  legend() {
    const range = (floor, next = this.most + 1) => (next - floor > 1 ? `${grouped(floor)}–${grouped(next - 1)}` : grouped(floor));
    const swatch = (shade) => element("i", { className: "dot shade", style: `background: var(--${shade})` });
    const classes = this.floors.map((floor, at) => element("li", {}, swatch(this.shadeOf(at)), range(floor, this.floors[at + 1])));
    const others = this.others.filter(({ count }) => count).map(({ name, count }) => element("li", {}, `${grouped(count)} ${name.replace(/^\(|\)$/g, "")}`));
    return [element("b", {}, `Live texts at level ${this.level}, unfiltered`), element("ul", {}, classes.reverse(), others)];
  }
}
