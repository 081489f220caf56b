// Keeps one match on the screen, from the line to the server.

import { preload } from "../board/view.js";
import { write } from "../dom.js";
import { Link } from "../link.js";
import { unacknowledged } from "./results.js";
import { MatchView } from "./view.js";

const PAUSED_MS = 1000;

/**
 * @typedef {object} Host
 * @property {(view: MatchView) => void} show
 * @property {(message: Message) => void} [hear] each message, after the view has had it
 */

export class LiveMatch {
  /** @type {MatchView | null} */
  view = null;
  #seen = /** @type {number | null} */ (null);
  #link;
  /** Messages are shown in order, though one may have to wait for its artwork. */
  #shown = Promise.resolve();
  #closed = false;
  #timer = 0;

  /**
   * @param {URL} address
   * @param {number} match
   * @param {object} credentials
   * @param {Host} host
   */
  constructor(address, match, credentials, host) {
    this.match = match;
    this.host = host;
    this.#link = new Link(address, {
      hello: () => ({ ...credentials, match, seen: this.#seen, game: unacknowledged(match) }),
      receive: (message) => {
        this.#seen = message.state?.events ?? this.#seen;
        this.#shown = this.#shown.then(() => this.#show(message)).catch(reportError);
      },
      online: (online) => {
        const screen = this.view?.screen;
        if (screen) write(screen.offline, online ? [] : [screen.catalogue.words.offline]);
        if (screen && !online) for (const plate of screen.plates) plate.doubtClock();
      },
    });
  }

  /** Asks whether anything has changed that is no news to the match, such as a setting. */
  refresh() {
    this.#link.wake();
  }

  close() {
    this.#closed = true;
    this.#link.close();
    for (const plate of this.view?.screen.plates ?? []) plate.showClock(null, false);
  }

  /** @param {Message} message */
  async #show(message) {
    const { state, artwork, catalogue } = message;
    if (artwork) await preload(artwork);
    if (this.#closed) return;
    if (!this.view && state && artwork && catalogue) {
      this.view = new MatchView({ state, artwork, catalogue }, (order) => this.#send(order));
      this.host.show(this.view);
    }
    this.view?.receive(message);
    this.host.hear?.(message);
    // The end of an outage is no news to the match, and a clock must not run again unseen.
    clearTimeout(this.#timer);
    if (this.view?.state.clocks?.paused) this.#timer = setTimeout(() => this.refresh(), PAUSED_MS);
  }

  /**
   * Resolves once the state that came with the answer is on the screen.
   * @param {Order} order
   */
  async #send(order) {
    const answer = await this.#link.send(order);
    await this.#shown;
    return answer;
  }
}
