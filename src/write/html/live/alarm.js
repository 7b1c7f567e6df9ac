// Tells of the last news in a watch area, whatever the filters are, and with a sound if that is wanted.

class Alarm {
  constructor(feed, page) {
    Object.assign(this, { feed, page });
    byId("sound").checked = kept.sound === "on";
    byId("sound").onchange = ({ target }) => {
      kept.sound = target.checked ? "on" : "off";
      this.beep();
    };
    // A browser makes no sound before the page has been touched.
    for (const type of ["pointerup", "keydown"]) addEventListener(type, () => kept.sound === "on" && this.speaker().resume());
  }

  speaker() {
    return (this.audio ??= new AudioContext());
  }

  get isMuted() {
    return kept.sound === "on" && this.audio?.state !== "running" && this.feed.station.about?.watch_areas.length > 0;
  }

  beep() {
    if (kept.sound !== "on") return;
    for (const delay of [0, 0.35, 0.7]) {
      const tone = new OscillatorNode(this.speaker(), { frequency: 880 });
      tone.connect(this.audio.destination);
      tone.start(this.audio.currentTime + delay);
      tone.stop(this.audio.currentTime + delay + 0.2);
    }
  }

  render() {
    const { alarm } = this.feed.station;
    if (!alarm || this.feed.error) return;
    // What was there when the page opened is no news. A count that has gone down is another store's.
    if (!(alarm.count >= this.sounded)) this.seen = this.sounded = this.sounded === undefined ? alarm.count : 0;
    const news = alarm.count > this.seen ? alarm.message : undefined;
    if (news && alarm.count > this.sounded) this.beep();
    this.sounded = alarm.count;
    const dismiss = () => this.render((this.seen = this.sounded));
    const show = () => dismiss(this.page.filters.set({ only: "watched", search: "", period: "", near: "", confidence: "" }));
    const words = news && [element("b", {}, `${news.stored.watch_areas.join(", ")}: `), element("bdi", {}, news.text.slice(0, 300))];
    setBanner(byId("alarm"), news?.json, words, button("Show", show), button("✕", dismiss, { ariaLabel: "Dismiss" }));
  }
}
