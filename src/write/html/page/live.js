// Keeps the page in step with the station that served it.

(() => {
  const MESSAGES_A_LOAD = 500;
  /** Beyond this many the oldest are let go, so that the page can stay open for weeks. */
  const MOST_MESSAGES = 5000;
  const WAIT_SECONDS = 25;
  const byId = (id) => document.getElementById(id);
  const sleep = (seconds) => new Promise((wake) => setTimeout(wake, seconds * 1000));

  document.title = "toposift station";
  document.querySelector("header .row").after(byId("station").content);
  byId("texts").after(byId("footer").content);

  /** Newest first. */
  let messages = [];
  let pasted = [];
  let wanted = MESSAGES_A_LOAD;
  let watching = new AbortController();
  const troubles = { connection: "", station: "", paste: "" };

  function complain(about, text) {
    troubles[about] = text;
    toposift.notify(Object.values(troubles).filter(Boolean).join(" "));
  }

  // A link may carry the token after "#", which is sent to no server. It is then taken out of the address bar.
  let token;
  function useToken(given) {
    token = given?.trim();
    try {
      if (token) localStorage.token = token;
      else token = localStorage.token;
    } catch {
      // With storage switched off, it is asked for at each visit.
    }
  }
  function useLink() {
    useToken(location.hash.match(/^#token=(.+)/)?.[1]);
    history.replaceState(null, "", location.pathname);
  }

  async function ask(path, options) {
    const headers = /^[!-~]+$/.test(token ?? "") ? { Authorization: `Bearer ${token}` } : {};
    const response = await fetch(path, { headers, signal: AbortSignal.timeout((WAIT_SECONDS + 15) * 1000), ...options });
    byId("sign-in").hidden = response.status !== 401;
    const answer = await response.json();
    if (answer.error) throw Object.assign(new Error(answer.error), { status: response.status });
    return answer;
  }

  function filters() {
    const [period, text] = [byId("period").value, byId("search").value];
    const instant = (id) => (period === "between" && byId(id).value ? new Date(byId(id).value).toISOString() : "");
    // The word that is being typed may not be whole yet. "Last hour" is by the station's clock, not by this one.
    const since = period === "between" ? instant("since") : period;
    return { since, until: instant("until"), text: text.replace(/[^\s*]$/, "$&*"), min_confidence: byId("confidence").value };
  }

  function show(options) {
    toposift.show([...pasted, ...messages], options);
  }

  async function askForMessages(parameters, signal) {
    const address = `messages?${new URLSearchParams({ format: "page", ...filters(), ...parameters })}`;
    // A phone that has changed networks would otherwise wait for ever.
    const request = new AbortController();
    const abort = () => request.abort();
    const timer = setTimeout(abort, (WAIT_SECONDS + 15) * 1000);
    signal.addEventListener("abort", abort);
    try {
      const page = await ask(address, { signal: request.signal });
      if (signal.aborted) throw signal.reason;
      complain("connection", "");
      return page;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
    }
  }

  /** Takes the newest messages afresh, and gives the first page of them. */
  async function load(signal, keepsPlace) {
    const known = new Map(keepsPlace ? messages.map((message) => [message.number, message]) : []);
    const kept = (message) => (known.has(message.number) ? Object.assign(known.get(message.number), { caveat: message.caveat }) : message);
    const loaded = [];
    let [first, before] = [undefined, ""];
    do {
      const page = await askForMessages({ before, limit: Math.min(wanted - loaded.length, MESSAGES_A_LOAD) }, signal);
      first ??= page;
      loaded.push(...page.messages.map(kept));
      before = page.next && new URLSearchParams(page.next.split("?")[1]).get("before");
    } while (before && loaded.length < wanted);
    messages = loaded;
    byId("older").hidden = !before || wanted >= MOST_MESSAGES;
    show({ keepsPlace });
    return first;
  }

  /** Adds what comes, until a new load is needed. */
  async function follow({ latest, revision }, signal) {
    const started = performance.now();
    // Messages grow too old for "last hour", and the station deletes some.
    while (performance.now() - started < (filters().since ? 60_000 : 600_000)) {
      const page = await askForMessages({ after: latest, limit: MESSAGES_A_LOAD, wait: WAIT_SECONDS }, signal);
      if (page.next || page.revision !== revision || page.latest < latest) return;
      latest = page.latest;
      if (!page.messages.length) continue;
      messages = [...page.messages.reverse(), ...messages].slice(0, MOST_MESSAGES);
      wanted = Math.max(wanted, messages.length);
      show({ keepsPlace: true });
    }
  }

  async function watch(keepsPlace) {
    watching.abort();
    const { signal } = (watching = new AbortController());
    if (!keepsPlace) wanted = MESSAGES_A_LOAD;
    while (!signal.aborted) {
      try {
        const first = await load(signal, keepsPlace);
        keepsPlace = true;
        await follow(first, signal);
      } catch (error) {
        if (signal.aborted) return;
        if (error.status === 401) return complain("connection", token ? "That is not the station's token." : "This station needs its token.");
        if (error.status === 400) return complain("connection", error.message);
        complain("connection", "The station does not answer, so this may be out of date. Trying again…");
        await sleep(2);
      }
    }
  }

  function listRefusals(refusals) {
    byId("refusals").hidden = refusals.length === 0;
    const count = refusals.length === 1 ? "1 problem" : `${refusals.length} problems`;
    byId("last-refusal").textContent = refusals.length ? `${count}: ${refusals[0].message}` : "";
    const items = refusals.map(({ time, message }) => {
      const item = document.createElement("li");
      item.textContent = `${new Date(time).toLocaleString()}: ${message}`;
      return item;
    });
    byId("refusal-list").replaceChildren(...items);
  }

  async function checkHealth() {
    const health = byId("sign-in").hidden && (await ask("health").catch(() => {}));
    const trouble = { failing: "New messages are held up: ", damaged: "The store needs care: " }[health?.status];
    complain("station", trouble ? `${trouble}${health.trouble}.` : "");
    if (health) listRefusals(health.refusals);
  }

  let typing;
  toposift.searchWith(() => {
    clearTimeout(typing);
    typing = setTimeout(() => watch(false), 200);
  });
  for (const id of ["period", "confidence", "since", "until"]) {
    byId(id).onchange = () => {
      byId("between").hidden = byId("period").value !== "between";
      watch(false);
    };
  }
  byId("older").onclick = () => {
    wanted = Math.min(messages.length + MESSAGES_A_LOAD, MOST_MESSAGES);
    watch(true);
  };
  byId("open-paste").onclick = () => {
    const isOpen = byId("paste").hidden;
    byId("paste").hidden = !isOpen;
    byId("open-paste").ariaExpanded = isOpen;
    if (isOpen) return byId("pasted").focus();
    pasted = [];
    complain("paste", "");
    show({ keepsPlace: true });
  };
  byId("paste").onsubmit = async (event) => {
    event.preventDefault();
    try {
      const record = await ask("parse?format=page", { method: "POST", body: byId("pasted").value });
      pasted = [Object.assign(record, { id: "pasted", caveat: "Not stored" })];
      complain("paste", "");
      show({ chosen: record });
    } catch (error) {
      complain("paste", `That could not be placed: ${error.message}.`);
    }
  };
  byId("sign-in").onsubmit = (event) => {
    event.preventDefault();
    useToken(byId("token").value);
    watch(false);
  };
  onhashchange = () => {
    useLink();
    watch(false);
  };

  useLink();
  show({});
  watch(false);
  checkHealth();
  setInterval(checkHealth, 15_000);
})();
