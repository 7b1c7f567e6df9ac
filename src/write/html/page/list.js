// The list of cards. It is told all that it should show each time, and touches only the cards that have changed, so
// that focus, a selection and the reader's place outlast whatever arrives.

const CARDS_A_PAGE = 50;

class List {
  constructor(container) {
    Object.assign(this, { container, records: [], length: CARDS_A_PAGE });
    /** By the record's key: each card, with what it was made from. */
    this.cards = new Map();
    this.more = button("Show more", () => this.grow());
    this.empty = element("p", { className: "empty" });
    container.append(this.empty, this.more);
    const grow = (entries) => entries.at(-1).isIntersecting && this.grow();
    new IntersectionObserver(grow, { root: container, rootMargin: "400px" }).observe(this.more);
  }

  /** Where the reader is. */
  get position() {
    return { length: this.length, scrolled: this.container.scrollTop };
  }

  set position({ length, scrolled }) {
    this.length = length;
    this.show(this.records, this.look);
    this.container.scrollTop = scrolled;
  }

  grow() {
    if (this.length >= this.records.length) return this.look?.loadMore && this.look.loadMore();
    this.length += CARDS_A_PAGE;
    this.show(this.records, this.look);
  }

  /** `look` says how: it is what `card` takes, with `isLit`, `chosen`, `extrasOf`, `version`, `whenEmpty` and `loadMore`. */
  show(records, look) {
    const { container } = this;
    const read = container.scrollTop > 0 && [...container.querySelectorAll("article")].find((each) => each.offsetTop + each.offsetHeight > container.scrollTop);
    const into = read && container.scrollTop - read.offsetTop;
    const [hadFocus, focused] = [container.contains(document.activeElement), this.focusedPlace()];
    // New records above must not push those that are being read off the end.
    this.length = Math.max(this.length, records.findIndex(({ key }) => key === (focused?.key ?? read.key)) + CARDS_A_PAGE / 2);
    Object.assign(this, { records, look });

    const shown = records.slice(0, this.length);
    const cards = new Map(shown.map((record) => [record.key, this.cardOf(record)]));
    for (const [key, { made }] of this.cards) if (cards.get(key)?.made !== made) made.remove();
    let next = this.empty;
    for (const { made } of [...cards.values()].reverse()) next = made.nextSibling === next ? made : container.insertBefore(made, next);
    this.cards = cards;
    setText(Object.assign(this.empty, { hidden: records.length > 0 }), look.whenEmpty);
    this.more.hidden = shown.length === records.length && !look.loadMore;

    if (cards.has(read.key)) container.scrollTop = cards.get(read.key).made.offsetTop + into;
    if (hadFocus && !container.contains(document.activeElement)) this.focus(focused);
  }

  cardOf(record) {
    const { look } = this;
    const isLit = (mention) => look.isLit(record, mention);
    const excerpt = excerptOf(record, isLit, look.search);
    const basis = [caveatOf(record), excerpt, look.search.query, look.version].join();
    let known = this.cards.get(record.key);
    if (known?.record !== record || known.basis !== basis) {
      const showWhole = () => Object.assign(record, { isWhole: true }) && this.show(this.records, this.look);
      const made = card(record, { ...look, excerpt, showWhole, extras: look.extrasOf?.(record) });
      known = { record, basis, made: Object.assign(made, { key: record.key }) };
    }
    known.made.classList.toggle("chosen", look.chosen === record);
    for (const mark of known.made.querySelectorAll("mark")) mark.classList.toggle("chosen", isLit(mark.mention));
    return known;
  }

  focusedPlace() {
    const made = document.activeElement.closest("article");
    const controls = [...(made?.querySelectorAll("mark, button, a") ?? [])];
    return made ? { key: made.key, index: [...this.cards.keys()].indexOf(made.key), control: controls.indexOf(document.activeElement) } : undefined;
  }

  /** In the same card or, if that is gone, in the one that has its place. */
  focus({ key, index = 0, control = 0 } = {}) {
    const controls = (this.cards.get(key) ?? [...this.cards.values()][index])?.made.querySelectorAll("mark, button, a") ?? [];
    ((this.cards.has(key) && controls[control]) || controls[0] || this.container).focus({ preventScroll: true });
  }

  reveal(record) {
    const made = this.cards.get(record?.key)?.made;
    (made?.querySelector("mark.chosen") ?? made)?.scrollIntoView({ block: "nearest" });
  }
}
