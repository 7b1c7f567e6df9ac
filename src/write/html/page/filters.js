// The filters' form, whose values also stand in the address, so that a reload or a bookmark keeps them.

class Filters {
  constructor(form, onChange) {
    Object.assign(this, { form, onChange });
    form.onsubmit = (event) => event.preventDefault();
    form.oninput = () => this.changed();
    form.onreset = () => setTimeout(() => this.changed());
  }

  get values() {
    return Object.fromEntries(new FormData(this.form));
  }

  /** The address of this page with the filters that are set. */
  get address() {
    const set = new URLSearchParams(Object.entries(this.values).filter(([, value]) => value));
    return `${location.pathname}${String(set) && `#${set}`}`;
  }

  addTab(value, text) {
    const label = element("label", {}, element("input", { type: "radio", name: "only", value }), element("span", {}, text));
    return byId("tabs").appendChild(label);
  }

  /** Call it once the form has all its controls. */
  restore() {
    const kept = new URLSearchParams(location.hash.slice(1));
    for (const name of Object.keys(this.values)) if (kept.has(name)) this.form.elements[name].value = kept.get(name);
    this.showWhetherSet();
  }

  set(values) {
    for (const [name, value] of Object.entries(values)) this.form.elements[name].value = value;
    this.changed();
  }

  showWhetherSet() {
    const { search, only, ...hidden } = this.values;
    byId("open-filters").classList.toggle("is-set", Object.values(hidden).some(Boolean));
  }

  changed() {
    this.showWhetherSet();
    this.onChange();
  }
}
