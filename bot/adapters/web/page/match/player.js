// Shows one player's name, pip count, score and clock.

import { pipCount, positionInWords } from "../board/position.js";
import { element, fillTemplate } from "../dom.js";
import { playEffect } from "./effects.js";

const PHRASE_MS = 4000;
const LOW_TIME_SECONDS = 10;

export class PlayerPanel {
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
    const identity = element("span", "identity", element("span", "name-line", this.#name, this.#presence), this.#pips);
    this.node = element("div", {}, element("i", "disc"), identity, this.#clock, this.#score, this.#phrase);
  }

  /**
   * @param {Player} player
   * @param {{near: boolean, acting: boolean, scoreWord: string}} how
   */
  show({ name, score, goal }, { near, acting, scoreWord }) {
    this.node.className = `player seat${this.seat} ${near ? "near" : "far"} ${acting ? "acting" : ""}`;
    this.#name.textContent = name;
    this.#score.hidden = score === null;
    this.#score.replaceChildren(
      element("span", "visually-hidden", `${scoreWord} `),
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
  showPhrase(phrase) {
    this.#phrase.textContent = phrase;
    clearTimeout(this.#timers.phrase);
    this.#timers.phrase = setTimeout(() => (this.#phrase.textContent = ""), PHRASE_MS);
  }

  /** Stops the clock and dims it, since a page with no connection cannot know whether time is passing. */
  suspendClock() {
    clearInterval(this.#timers.clock);
    this.#clock.classList.add("suspended");
  }

  /**
   * Runs the clock from the server's latest reading. Only the server declares a loss on time.
   * @param {Clocks | null} clocks
   * @param {boolean} own
   */
  showClock(clocks, own) {
    clearInterval(this.#timers.clock);
    this.#clock.hidden = !clocks;
    this.#clock.classList.remove("suspended");
    if (!clocks) return;
    const [since, running] = [performance.now(), clocks.running === this.seat];
    const tick = () => {
      const used = running ? (performance.now() - since) / 1000 - clocks.delay : 0;
      const left = Math.ceil(Math.max(clocks.banks[this.seat] - Math.max(used, 0), 0));
      const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
      if (own && used > 0 && left <= LOW_TIME_SECONDS && time !== this.#bank.textContent) playEffect("tick");
      this.#bank.textContent = time;
      this.#delay.textContent = used < 0 ? `+${Math.ceil(-used)}` : "";
      this.#clock.classList.toggle("short", left <= LOW_TIME_SECONDS);
    };
    tick();
    if (running && !clocks.paused) this.#timers.clock = setInterval(tick, 200);
  }
}

/**
 * Shows each player's pip count, and labels the board with the position for a screen reader.
 * @param {import("../board/view.js").BoardView} view
 * @param {PlayerPanel[]} panels
 * @param {Side[]} sides
 * @param {Player[]} players
 * @param {Catalogue["words"]} words
 */
export function describePosition(view, panels, sides, players, words) {
  for (const panel of panels) panel.showPips(fillTemplate(words.pips, { pips: pipCount(sides[panel.seat]) }));
  view.surface.setAttribute("aria-label", positionInWords(sides, players, view.diagram?.cube, words));
}
