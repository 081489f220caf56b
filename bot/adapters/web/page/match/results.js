// Which result is on the screen. One stays until it is acknowledged, even through a reload.

import { memory, tabMemory } from "../dom.js";
import { play } from "./effects.js";

const REMEMBERED_MATCHES = 30;
/** A watcher may have left the screen to itself. */
const WATCHER_MS = 6000;

/**
 * @param {typeof memory} place
 * @returns {[match: number, game: number][]}
 */
const remembered = (place) => place.get("acknowledged") ?? [];

/**
 * The first game of a match whose result this tab, or else this browser, has not acknowledged, if it has seen the match.
 * @param {number} match
 */
export const unacknowledged = (match) =>
  [tabMemory, memory].flatMap(remembered).find(([id]) => id === match)?.[1] ?? null;

export class Results {
  /** @type {{result: Result, game: number, resolve: () => void} | null} of a game that another has followed */
  earlier = null;
  #celebrated = 0;

  /** @param {State} state the first that the page is given */
  constructor(state) {
    this.match = state.match;
    this.next = unacknowledged(state.match) ?? state.game;
    this.#remember(this.next);
    if (state.result) this.#celebrated = state.game;
  }

  /**
   * Resolves once the result has been acknowledged.
   * @param {Happening & {kind: "ended"}} ended
   * @param {number[]} seats
   * @returns {Promise<void>}
   */
  async hold({ result, game }, seats) {
    if (game < this.next) return;
    this.celebrate(result, game, seats);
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
   * @param {Result} result
   * @param {number} game
   * @param {number[]} seats
   */
  celebrate({ winner }, game, seats) {
    if (game > this.#celebrated) play(winner !== null && seats.includes(winner) ? "won" : "lost");
    this.#celebrated = Math.max(game, this.#celebrated);
  }

  /** @param {number} game */
  #remember(game) {
    this.next = game;
    for (const place of [tabMemory, memory]) {
      const others = remembered(place).filter(([id]) => id !== this.match);
      place.set("acknowledged", [[this.match, game], ...others].slice(0, REMEMBERED_MATCHES));
    }
  }
}
