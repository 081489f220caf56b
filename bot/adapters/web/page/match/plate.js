// One player's name, pips, score and clock.

import { element } from "../dom.js";
import { play } from "./effects.js";

const PHRASE_MS = 4000;
const SHORT_SECONDS = 10;

export class Plate {
  #name = element("bdi", "name");
  #presence = element("i", { className: "presence", role: "img", hidden: true });
  #pips = element("span", "pips");
  #bank = element("span");
  #delay = element("small");
  #clock = element("span", { className: "clock", role: "timer", dir: "ltr" }, this.#delay, this.#bank);
  #score = element("span", { className: "score", dir: "ltr" });
  #phrase = element("span", { className: "phrase", role: "status", dir: "auto" });
  #timers = { clock: 0, phrase: 0 };

  /** @param {number} seat */
  constructor(seat) {
    this.seat = seat;
    const who = element("span", "who", element("span", "called", this.#name, this.#presence), this.#pips);
    this.node = element("div", {}, element("i", "disc"), who, this.#clock, this.#score, this.#phrase);
  }

  /**
   * @param {Player} player
   * @param {{near: boolean, acting: boolean, scoreWord: string}} how
   */
  show({ name, score, goal }, { near, acting, scoreWord }) {
    this.node.className = `plate seat${this.seat} ${near ? "near" : "far"} ${acting ? "acting" : ""}`;
    this.#name.textContent = name;
    this.#score.hidden = score === null;
    this.#score.replaceChildren(
      element("span", "unseen", `${scoreWord} `),
      String(score),
      element("small", {}, goal ? `/${goal}` : ""),
    );
  }

  /** @param {string} pips */
  showPips(pips) {
    this.#pips.textContent = pips;
  }

  /** @param {string} label empty for a player who is not at the board */
  showPresence(label) {
    Object.assign(this.#presence, { hidden: !label, title: label }).setAttribute("aria-label", label);
  }

  /** @param {string} phrase */
  say(phrase) {
    this.#phrase.textContent = phrase;
    clearTimeout(this.#timers.phrase);
    this.#timers.phrase = setTimeout(() => (this.#phrase.textContent = ""), PHRASE_MS);
  }

  /** Stops the clock and dims it, since a page with no connection cannot know whether time is passing. */
  doubtClock() {
    clearInterval(this.#timers.clock);
    this.#clock.classList.add("unsure");
  }

  /**
   * Counts down from what the server has just said. Only the server calls time.
   * @param {Clocks | null} clocks
   * @param {boolean} own
   */
  showClock(clocks, own) {
    clearInterval(this.#timers.clock);
    this.#clock.hidden = !clocks;
    this.#clock.classList.remove("unsure");
    if (!clocks) return;
    const [since, running] = [performance.now(), clocks.running === this.seat];
    const tick = () => {
      const used = running ? (performance.now() - since) / 1000 - clocks.delay : 0;
      const left = Math.ceil(Math.max(clocks.banks[this.seat] - Math.max(used, 0), 0));
      const face = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
      if (own && used > 0 && left <= SHORT_SECONDS && face !== this.#bank.textContent) play("tick");
      this.#bank.textContent = face;
      this.#delay.textContent = used < 0 ? `+${Math.ceil(-used)}` : "";
      this.#clock.classList.toggle("short", left <= SHORT_SECONDS);
    };
    tick();
    if (running && !clocks.paused) this.#timers.clock = setInterval(tick, 200);
  }
}
