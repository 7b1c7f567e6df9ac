// Small helpers for making the page. A record's words only ever become text nodes.

const byId = (id) => document.getElementById(id);
const grouped = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${Math.round(share * 100)}%`;

/** A child that is false, undefined or empty is left out. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(2)) if (child) made.append(child);
  return made;
}

function button(text, onclick, properties) {
  return element("button", { type: "button", onclick, ...properties }, text);
}

/** A position never runs right to left. */
function coordinates({ lat, lon }) {
  return element("code", { dir: "ltr" }, `${lat.toFixed(5)}, ${lon.toFixed(5)}`);
}

/** Leaves the text alone if it is the same, so that a screen reader does not say it again, and a selection of it holds. */
function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

function localTime(time) {
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
}
