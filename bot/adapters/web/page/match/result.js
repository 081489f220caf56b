// Shows a game's result until it is acknowledged.

import { element, fillTemplate, richTextNodes, setRichText } from "../dom.js";
import { browserStore, tabStore } from "../storage.js";
import { ButtonRow } from "../widgets.js";
import { emblemNodes } from "./celebration.js";
import { playEffect } from "./effects.js";

/** @import {Button} from "../widgets.js" */

const REMEMBERED_MATCHES = 30;
/** How long a watcher is shown a result. They may not be there to dismiss it. */
const WATCHER_MS = 6000;

/**
 * @param {typeof browserStore} store
 * @returns {[match: number, game: number][]}
 */
const savedGames = (store) => store.get("acknowledged") ?? [];

/**
 * The first game whose result this tab, or else this browser, has not acknowledged. Null for an unseen match.
 * @param {number} match
 */
export const firstUnacknowledgedGame = (match) =>
  [tabStore, browserStore].flatMap(savedGames).find(([id]) => id === match)?.[1] ?? null;

/**
 * Returns a result's feat, unless the viewer has lost to it.
 * @param {Result} result
 * @param {number[]} seats none for a watcher
 */
const triumphOf = ({ winner, feat }, seats) => (!seats.length || seats.includes(winner ?? -1) ? feat : undefined);

/** Tracks which results the viewer has acknowledged. One stays on the screen until then, even through a reload. */
export class ResultTracker {
  /** @type {{result: Result, game: number, resolve: () => void} | null} of a game that another has followed */
  earlier = null;
  #announcedGame = 0;

  /**
   * @param {State} state the first that the page is given
   * @param {(feat: Feat) => void} celebrate
   */
  constructor(state, celebrate) {
    this.celebrate = celebrate;
    this.match = state.match;
    this.next = firstUnacknowledgedGame(state.match) ?? state.game;
    this.#remember(this.next);
    if (state.result) this.#announcedGame = state.game;
  }

  /**
   * Holds an earlier game's result, and resolves once it has been acknowledged.
   * @param {MatchEvent & {kind: "ended"}} ended
   * @param {number[]} seats
   * @returns {Promise<void>}
   */
  async hold({ result, game }, seats) {
    if (game < this.next) return;
    this.announce(result, game, seats);
    await new Promise((resolve) => {
      this.earlier = { result, game, resolve: () => resolve(null) };
      if (!seats.length) setTimeout(() => this.acknowledge(game), WATCHER_MS);
    });
  }

  /** @param {number} game */
  acknowledge(game) {
    this.#remember(Math.max(this.next, game + 1));
    if (this.earlier?.game !== game) return;
    this.earlier.resolve();
    this.earlier = null;
  }

  /**
   * Plays the sound of a win or a loss, and celebrates a feat, once for each game.
   * @param {Result} result
   * @param {number} game
   * @param {number[]} seats
   */
  announce(result, game, seats) {
    if (game <= this.#announcedGame) return;
    this.#announcedGame = game;
    const feat = triumphOf(result, seats);
    playEffect(feat ? "triumph" : seats.includes(result.winner ?? -1) ? "won" : "lost");
    if (feat) this.celebrate(feat);
  }

  /** @param {number} game */
  #remember(game) {
    this.next = game;
    for (const store of [tabStore, browserStore]) {
      const others = savedGames(store).filter(([id]) => id !== this.match);
      store.set("acknowledged", [[this.match, game], ...others].slice(0, REMEMBERED_MATCHES));
    }
  }
}

/** Shows a game's result over the board. */
export class ResultCard {
  #emblem = element("div", "emblem");
  #headline = element("h2");
  #score = element("p", "final-score");
  #lines = element("div", "lines");
  #countdown = element("p", { className: "countdown", role: "timer", hidden: true });
  #timer = 0;
  #row;
  /** @type {Result | null} */
  result = null;

  /** @param {() => void} refocus */
  constructor(refocus) {
    this.#row = new ButtonRow("choices", refocus);
    const summary = element("div", { role: "alert" }, this.#emblem, this.#headline, this.#score, this.#lines);
    this.node = element("section", { className: "card", hidden: true }, summary, this.#countdown, this.#row.node);
  }

  /**
   * Counts down the seconds to the next game.
   * @param {number | null} seconds
   * @param {string} template
   */
  countDown(seconds, template) {
    clearInterval(this.#timer);
    this.#countdown.hidden = seconds === null;
    if (seconds === null) return;
    const end = performance.now() / 1000 + seconds;
    const tick = () => {
      const left = Math.max(Math.ceil(end - performance.now() / 1000), 0);
      this.#countdown.textContent = fillTemplate(template, { seconds: left });
      if (!left) clearInterval(this.#timer);
    };
    this.#timer = setInterval(tick, 200);
    tick();
  }

  /**
   * @param {Result | null} result
   * @param {Button[]} buttons
   * @param {State} state
   */
  show(result, buttons, { seats, board }) {
    const before = this.result;
    const [appears, changed] = [result && !before, JSON.stringify(result) !== JSON.stringify(before)];
    this.result = result;
    this.#row.show(result ? buttons : []);
    this.node.hidden = !result;
    if (!result || !changed) return;
    const { headline, score, lines, feat } = result;
    // A line that is added, such as the offer of a rematch, must not make the emblem rise again.
    if (appears || JSON.stringify(feat) !== JSON.stringify(before?.feat))
      this.#emblem.replaceChildren(...(feat ? emblemNodes(feat) : []));
    this.node.classList.toggle("triumph", Boolean(triumphOf(result, seats)));
    const side = (/** @type {number} */ seat) =>
      element("span", `seat${seat}`, element("i", "disc"), String(score?.[seat]));
    setRichText(this.#headline, headline);
    this.#score.replaceChildren(...(score ? [side(board.bottom), ":", side(1 - board.bottom)] : []));
    this.#lines.replaceChildren(...lines.map((line) => element("p", {}, ...richTextNodes(line))));
    if (appears && document.activeElement?.closest(".match")) this.#row.focus(0);
  }
}
