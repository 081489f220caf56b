// Runs the monkey in any page: a fake clock, a spy on the page's sockets, and random gestures.
// Each kind of page adds to `monkey.gestures`, and supplies `monkey.atRest` and `monkey.read`.

(() => {
  const SLICE_MS = 200;
  /** Longer, by a slice, than any guard on a button. */
  const REST_MS = 1000;
  const LONGEST_ANIMATION_MS = 300_000;
  /** A timeout in real time. It only ends a run that has already failed. */
  const TIMEOUT_MS = 120_000;
  const MAX_SENDS = 4;

  const real = { now: performance.now.bind(performance), setTimeout: setTimeout.bind(window), WebSocket, fetch };
  const faults = [];
  const actionLog = [];
  /** Ends a wait early, when what it waits for may have come. */
  let wake = () => {};

  // The clock stands still while the page waits for anything real, so a slow machine looks like a fast one.
  const timers = new Map();
  let [now, lastTimer, loading] = [0, 0, 0];
  const schedule = (action, ms = 0, repeats = false) => {
    timers.set(++lastTimer, { action, at: now + Math.max(ms, 0), every: repeats && Math.max(ms, 1) });
    return lastTimer;
  };
  performance.now = () => now;
  window.setTimeout = (action, ms) => schedule(action, ms);
  window.setInterval = (action, ms) => schedule(action, ms, true);
  window.clearTimeout = window.clearInterval = (id) => void timers.delete(id);

  const trackLoading = (promise) => ((loading += 1), promise.finally(() => ((loading -= 1), wake())));
  const { decode } = HTMLImageElement.prototype;
  HTMLImageElement.prototype.decode = function () {
    return trackLoading(decode.call(this));
  };
  window.fetch = (...request) => trackLoading(real.fetch.call(window, ...request));
  const { json } = Response.prototype;
  Response.prototype.json = function () {
    return trackLoading(json.call(this));
  };
  const { read } = ReadableStreamDefaultReader.prototype;
  ReadableStreamDefaultReader.prototype.read = function () {
    return trackLoading(read.call(this));
  };
  // An import cannot be spied on, but the analysis board adds its style sheet as it begins one.
  const count = (selector) => document.querySelectorAll(selector).length;
  const isImporting = () => count("link[href$='/analysis.css']") > count(":is(main, dialog[open]) .analysis");

  // Everything is laid out and can be hit, but drawing it and its sounds would take most of a step's time.
  const { animate } = Element.prototype;
  Element.prototype.animate = function () {
    return animate.call(this, null, 0);
  };
  window.AudioContext = class extends OfflineAudioContext {
    constructor() {
      super(1, 1, 8000);
    }

    resume() {}
  };
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { animation: none !important; transition: none !important } html { opacity: 0 }");
  document.adoptedStyleSheets = [sheet];

  let hidden = false;
  Object.defineProperty(document, "hidden", { get: () => hidden });

  const connection = { socket: null, hello: null, awaiting: false, mayReconnect: false, sent: [], unanswered: new Map() };
  let probes = 0;
  window.WebSocket = class extends real.WebSocket {
    #greeted = false;

    constructor(address) {
      super(address);
      connection.socket = this;
      for (const type of ["open", "message", "close"]) this.addEventListener(type, () => wake());
      this.addEventListener("message", (event) => {
        const { answer, ...rest } = JSON.parse(event.data);
        if (connection.unanswered.get(answer?.id)?.probe && !Object.keys(rest).length) event.stopImmediatePropagation();
        else connection.awaiting = false;
        connection.unanswered.delete(answer?.id);
      });
      this.addEventListener("close", () => (this.over = true));
    }

    send(text) {
      const message = JSON.parse(text);
      if (this.#greeted) noteOrder(message);
      else noteHello(message);
      this.#greeted = connection.awaiting = true;
      super.send(text);
    }

    /** Sends an order that does nothing. Its answer comes after every update so far. */
    probe() {
      const id = `probe.${++probes}`;
      connection.unanswered.set(id, { probe: true });
      super.send(JSON.stringify({ id, do: "probe" }));
    }
  };

  function noteHello({ match }) {
    if (connection.hello !== match) connection.unanswered.clear();
    else if (!connection.mayReconnect) faults.push("The page reconnected for no reason.");
    for (const [id, { probe }] of connection.unanswered) if (probe) connection.unanswered.delete(id);
    [connection.hello, connection.mayReconnect] = [match, false];
    connection.sent.push({ order: { do: "hello" } });
  }

  function noteOrder(order) {
    const sends = (connection.unanswered.get(order.id)?.sends ?? 0) + 1;
    if (order.id) connection.unanswered.set(order.id, { sends });
    if (sends === 1) connection.sent.push({ order, match: connection.hello, shown: monkey.read() });
    if (sends === MAX_SENDS) faults.push(`The page is frozen: ${JSON.stringify(order)} is never answered.`);
  }

  const online = () => connection.socket?.readyState === WebSocket.OPEN;
  const busy = () => {
    const { socket, awaiting, unanswered } = connection;
    return loading || isImporting() || (socket && !socket.over && (!online() || awaiting || unanswered.size));
  };

  const { port1, port2 } = new MessageChannel();
  const nextTask = () => new Promise((resolve) => ((port1.onmessage = resolve), port2.postMessage(null)));

  async function until(holds, what) {
    const end = real.now() + TIMEOUT_MS;
    for (await nextTask(); !holds(); await nextTask()) {
      if (real.now() > end) throw new Error(`${what}: ${JSON.stringify([...connection.unanswered])}`);
      await new Promise((resolve) => real.setTimeout((wake = resolve), 50));
    }
  }
  const answered = () => until(() => !busy(), "The server does not answer");

  async function advance(ms) {
    const end = now + ms;
    for (;;) {
      const [id, timer] = [...timers].reduce((a, b) => (b[1].at < a[1].at ? b : a), [0, { at: Infinity }]);
      if (timer.at > end) return void (now = end);
      now = Math.max(now, timer.at);
      if (timer.every) timer.at += timer.every;
      else timers.delete(id);
      try {
        timer.action();
      } catch (error) {
        reportError(error);
      }
      await answered();
    }
  }

  async function awaitUpdates() {
    await answered();
    if (online()) connection.socket.probe();
    await answered();
  }

  const report = () => ({ faults: faults.splice(0), doings: actionLog.splice(0), sent: connection.sent.splice(0) });

  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const anywhere = () => [random() * innerWidth, random() * innerHeight];
  const label = (button) => button.textContent || button.ariaLabel;
  const centreOf = (node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };

  let captured = null;
  function point(type, [clientX, clientY]) {
    const target = captured ?? document.elementFromPoint(clientX, clientY);
    // Unless a click can be cancelled, as a real one can, a link loads its address whatever the page does.
    const init = { bubbles: true, cancelable: true, clientX, clientY, pointerId: 1, isPrimary: true, detail: 1 };
    target?.dispatchEvent(new PointerEvent(type, init));
    if (type === "pointerdown") captured = target;
    else if (type !== "pointermove") captured = null;
  }
  const rounded = (...places) => places.map((spot) => spot.map(Math.round)).join(" to ");

  const monkey = (window.monkey = {
    random,
    pick,
    anywhere,
    label,
    centreOf,
    note: (words) => actionLog.push(words),

    /** The innermost open dialog, or else the page. */
    topmost: () => [...document.querySelectorAll(":modal")].at(-1) ?? document,

    /** The buttons that a finger or a keyboard can reach, disabled or not. */
    buttons() {
      const all = monkey.topmost().querySelectorAll("button");
      return [...all].filter((button) => button.checkVisibility({ visibilityProperty: true }));
    },

    /** How many of these checkers each seat has on each point, from the tray to the bar. */
    countCheckers(checkers) {
      const counts = [0, 1].map(() => Array(26).fill(0));
      for (const node of checkers) counts[Number(node.classList.contains("seat1"))][node.dataset.point] += 1;
      return counts;
    },

    press(button) {
      if (!button) return;
      monkey.note(`press ${label(button)}`);
      button.focus();
      button.click();
    },

    tap(spot) {
      monkey.note(`tap ${rounded(spot)}`);
      captured = null;
      for (const type of ["pointerdown", "pointerup", "click"]) point(type, spot);
    },

    /** `end` is how the finger leaves, or null if it stays down. */
    drag(from, to, end = "pointerup") {
      monkey.note(`drag ${rounded(from, to)}, then ${end}`);
      captured = null;
      point("pointerdown", from);
      point("pointermove", [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2]);
      point("pointermove", to);
      if (end) point(end, to);
    },

    gestures: {
      nothing() {},
      tapAnywhere: () => monkey.tap(anywhere()),
      dragAnywhere: () => monkey.drag(anywhere(), anywhere(), pick(["pointerup", "pointercancel", null])),
      lift: () => point("pointerup", anywhere()),
      pressAnything: () => monkey.press(pick(monkey.buttons())),
      hideOrShow() {
        hidden = !hidden && random() < 0.5;
        document.dispatchEvent(new Event("visibilitychange"));
      },
      cut() {
        monkey.expectReconnect();
        connection.socket?.close();
      },
    },

    /** Has the page's time stand still until a promise is settled. */
    track: trackLoading,

    /** Says that the page has closed its socket, to show something else. */
    leaveMatch() {
      Object.assign(connection, { socket: null, hello: null, awaiting: false }).unanswered.clear();
    },

    expectReconnect: () => void (connection.mayReconnect = true),

    /** Makes gestures with no answer from the server in between, a moment after the page has heard any news. */
    async act({ names, afterMs, news, chance }) {
      [seed, Math.random] = [chance, random];
      if (news) await awaitUpdates();
      await advance(afterMs);
      for (const name of names) monkey.gestures[name]();
      await answered();
      return report();
    },

    /** Lets the page's time pass until it is at rest, and reads it. */
    async settle({ news }) {
      if (!monkey.read()) {
        await until(monkey.read, "The page shows nothing");
        // What has just appeared is laid out in the next frame.
        for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
      }
      await (news ? awaitUpdates() : answered());
      const frozen = () => faults.some((fault) => fault.includes("frozen"));
      for (let [spent, rested] = [0, 0]; rested < REST_MS && !frozen(); spent += SLICE_MS) {
        if (spent > LONGEST_ANIMATION_MS) return faults.push("The page never comes to rest."), report();
        await advance(SLICE_MS);
        rested = (online() || !connection.socket) && monkey.atRest() ? rested + SLICE_MS : 0;
      }
      return { ...report(), shown: monkey.read() };
    },
  });
})();
