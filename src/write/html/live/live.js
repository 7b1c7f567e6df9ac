// The source of a station's page: it shows the feed's copy, and gives the cards and the details their controls.

(() => {
  const { filters, view } = toposift;
  document.title = "toposift station";
  byId("open-filters").after(byId("station-buttons").content);
  byId("more-filters").prepend(byId("station-filters").content);
  byId("key").append(byId("station-key").content);
  for (const closer of document.querySelectorAll("[data-closes]")) closer.onclick = () => closer.closest("dialog").close();
  const [unsureTab, watchedTab] = [filters.addTab("unsure", "To check"), filters.addTab("watched", "Watched")];
  const unplaced = element("div", { id: "unplaced", hidden: true });
  byId("filters").after(unplaced);

  function parameters() {
    const { search, only, period, since, until, near, confidence } = filters.values;
    const instant = (time) => time && new Date(time).toISOString();
    // "Last hour" is by the station's clock, not by this one.
    const times = period === "between" ? { since: instant(since), until: instant(until) } : { period };
    // The word that is being typed may not be whole yet.
    return { text: search.replace(/[\p{L}\p{N}\p{M}]{2}$/u, "$&*"), only, near, min_confidence: confidence, ...times };
  }

  const feed = new Feed(parameters, render);
  const signIn = new SignIn(feed);
  const desk = new Desk(feed, () => signIn.open());
  const [editor, dialog, alarm] = [new Editor(toposift, desk), new StationDialog(feed, desk), new Alarm(feed, toposift)];
  const renewBaseMap = followView(view);
  const paste = new Paste(desk, (record) => {
    render();
    const mention = record?.mentions.find(({ is_drawn: isDrawn }) => isDrawn);
    if (mention) toposift.choose({ record: record.key, start: mention.start, end: mention.end });
    else if (record) toposift.list.reveal(record);
  });

  function extrasOf(record) {
    if (!record.stored) return paste.extras();
    const { checked, is_corrected: isCorrected, can_be_undone: canBeUndone } = record.stored;
    const areas = caveatOf(record) ? [] : record.stored.watch_areas;
    const badge = (kind, words) => element("span", { className: `badge ${kind}` }, words);
    const check = desk.action(checked ? "Uncheck" : "Mark checked", () => desk.check(record, !checked));
    return {
      className: areas.length > 0 && "watched",
      badges: [...areas.map((name) => badge("watch", name)), checked && badge("person", "Checked"), isCorrected && badge("person", "Corrected")],
      buttons: desk.mayOffer && [editor.addButton(record), check, canBeUndone && desk.undoButton(record)],
    };
  }

  /** The map's part of what the station says of itself. It comes anew after each restart or reload. */
  function adopt(about) {
    view.tiles?.layer.remove();
    view.tiles = about.tiles ? new UserTiles(view, about.tiles) : undefined;
    view.tiles?.layer.addTo(toposift.map);
    view.credit([...about.credits, about.tiles && plainCredit(about.tiles.attribution)]);
    toposift.overlay.outlines = about.watch_areas.flatMap(({ name, geometry }) => sourceMarks(geometry).map((mark) => ({ name, shape: mark.shape ?? circleAround(mark) })));
    renewBaseMap();
  }

  function homePoints() {
    const { home, tiles } = feed.station.about ?? {};
    const shapes = [...toposift.overlay.outlines.map(({ shape }) => shape), ...(home ? [circleAround(home)] : [])];
    return shapes.length ? shapes.flatMap(cornersOf) : tiles?.bounds && cornersOf(shapeOf([[xOf(tiles.bounds[0]), yOf(tiles.bounds[1]), xOf(tiles.bounds[2]), yOf(tiles.bounds[3])]]));
  }

  function tally() {
    const [{ messages, hasOlder }, { health }] = [feed.copy, feed.station];
    if (!feed.isLoaded) return [feed.error ? "" : "Loading…"];
    const isFiltered = Object.values(parameters()).some(Boolean);
    const passing = !hasOlder ? grouped(messages.length) : feed.counts.filters === feed.copy.filters && feed.counts.passing ? grouped(feed.counts.passing) : `At least ${grouped(messages.length)}`;
    const all = counted(health.messages, "text");
    return [isFiltered ? `${passing} of ${all}` : all, hasOlder && `the newest ${grouped(messages.length)} are on this page`, health.reparsing && "placing them again…"];
  }

  function whenEmpty() {
    if (feed.error && !feed.isLoaded) return "";
    if (!feed.isLoaded) return "Loading…";
    if (feed.station.health.messages === 0) return "No messages yet. They appear here as the station reads them. Or paste one.";
    const { only, ...others } = parameters();
    if (Object.values(others).some(Boolean)) return "No message passes the search and the filters.";
    return { live: "No message is live.", unsure: "Nothing needs a look.", watched: "No live message lies in a watch area." }[only] ?? "";
  }

  function troubles() {
    const { error, station: { health, heard }, copy } = feed;
    if (error?.status === 0) return [`The station does not answer${heard ? `, so this is as of ${heard.toLocaleTimeString()}` : ""}. Trying again…`];
    if (error) return [error.message];
    const trouble = { failing: "New messages are held up: ", damaged: "The store needs care: " }[health?.status];
    const notice = feed.isLoaded && copy.notice;
    return [trouble && `${trouble}${health.trouble.replace(/^\S*\//, "")}.`, notice && `${notice[0].toUpperCase()}${notice.slice(1)}.`, alarm.isMuted && "Tap the page to let it sound."];
  }

  function renderQueue() {
    const { unsure, watched, unplaced: names = [] } = feed.counts;
    setText(unsureTab.lastChild, unsure ? `To check (${grouped(unsure)})` : "To check");
    setText(watchedTab.lastChild, watched ? `Watched (${grouped(watched)})` : "Watched");
    watchedTab.hidden = !feed.station.about?.watch_areas.length && filters.values.only !== "watched";
    unplaced.hidden = filters.values.only !== "unsure" || !names.length;
    // Buttons stay, and only their counts change, as one of them may have the focus.
    const buttons = new Map([...unplaced.children].map((each) => [each.name, each]));
    const wanted = names.map(({ name, count }) => {
      const made = buttons.get(name) ?? button("", () => filters.set({ search: `${name} ` }), { name, dir: "auto" });
      setText(made, `${name} ${grouped(count)}`);
      return made;
    });
    if (wanted.length !== buttons.size || (wanted.some((made, at) => made !== unplaced.children[at]) && !unplaced.contains(document.activeElement))) {
      unplaced.replaceChildren("Unplaced:", ...wanted);
    }
  }

  let [adopted, wasAway, hasAskedForToken] = [undefined, false, false];
  function render() {
    const { error, station: { about }, copy } = feed;
    const isAway = error?.status === 0;
    if (about && (about !== adopted || (wasAway && !isAway))) adopt((adopted = about));
    wasAway = isAway;
    if (error?.status === 401 && !hasAskedForToken) signIn.open();
    hasAskedForToken = error?.status === 401;
    if (!error && byId("sign-in").open && !signIn.isReading) byId("sign-in").close();

    // Those of other filters would pass for an answer, and without the token they are no longer the reader's.
    const messages = error?.status === 401 || (error && !feed.isLoaded) ? [] : copy.messages;
    const loadMore = copy.hasOlder && messages.length < MOST_MESSAGES && (() => feed.loadOlder());
    const search = feed.isLoaded ? new Search(filters.values.search, true) : toposift.shown.search;
    toposift.show({ records: paste.record ? [paste.record, ...messages] : messages, search, tally, whenEmpty: whenEmpty(), loadMore, version: about?.writing });
    toposift.notify(troubles().filter(Boolean).join(" "));
    if (error?.status === 401) byId("texts").querySelector(".empty").replaceChildren(button("Enter the token", () => signIn.open()));
    byId("between").hidden = filters.values.period !== "between";
    renderQueue();
    dialog.render();
    alarm.render();
  }

  let typing;
  function refilter() {
    clearTimeout(typing);
    typing = setTimeout(() => feed.wake(), 200);
    render();
  }

  function useAddress() {
    const { hash } = location;
    filters.restore();
    history.replaceState({ intent: toposift.intent }, "", filters.address);
    return signIn.takeFrom(hash);
  }

  const asOf = () => feed.station.heard && `messages as of ${localTime(feed.station.heard)}`;
  toposift.source = { refilter, extrasOf, homePoints, asOf, editorOf: (chosen) => editor.panel(chosen), takeClick: (position) => editor.takeClick(position) };
  addEventListener("hashchange", useAddress);
  addEventListener("online", () => feed.wake());
  const token = useAddress();
  render();
  Promise.race([token, sleep(3)]).then(() => feed.run());
})();
