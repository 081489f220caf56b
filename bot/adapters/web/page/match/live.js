// Connects a match's view to the server.

import { preloadArtwork } from "../board/view.js";
import { Connection } from "../connection.js";
import { setRichText } from "../dom.js";
import { firstUnacknowledgedGame } from "./result.js";
import { MatchView } from "./view.js";

const PAUSED_MS = 1000;

/**
 * @typedef {object} Host
 * @property {(view: MatchView) => void} show
 * @property {(message: Message) => void} [onMessage] each message, after the view has had it
 */

/**
 * What a board says while it has lost the bot. The public address may have changed, and then only a new link helps.
 * @param {Catalogue} catalogue
 * @param {string} [token] the local page has none
 */
function offlineText({ words }, token) {
  if (!token) return words.offline;
  return `${words.offline} ${token.startsWith("guest-") ? words.askForLink : words.reopen}`;
}

export class LiveMatch {
  /** @type {MatchView | null} */
  view = null;
  #seen = /** @type {number | null} */ (null);
  #connection;
  /** Messages are shown in order, though one may have to wait for its artwork. */
  #shown = Promise.resolve();
  #closed = false;
  #timer = 0;

  /**
   * @param {URL} address
   * @param {number} match
   * @param {{token?: string, language?: string, key?: string}} credentials
   * @param {Host} host
   */
  constructor(address, match, credentials, host) {
    this.match = match;
    this.host = host;
    this.#connection = new Connection(address, {
      hello: () => ({ ...credentials, match, seen: this.#seen, game: firstUnacknowledgedGame(match) }),
      receive: (message) => {
        this.#seen = message.state?.events ?? this.#seen;
        this.#shown = this.#shown.then(() => this.#show(message)).catch(reportError);
      },
      online: (online) => {
        const layout = this.view?.layout;
        if (layout) setRichText(layout.offline, online ? [] : [offlineText(layout.catalogue, credentials.token)]);
        if (layout && !online) for (const panel of layout.panels) panel.suspendClock();
      },
    });
  }

  /** Asks the server for changes that it does not announce, such as a setting. */
  refresh() {
    this.#connection.ping();
  }

  close() {
    this.#closed = true;
    this.#connection.close();
    for (const panel of this.view?.layout.panels ?? []) panel.showClock(null, false);
  }

  /** @param {Message} message */
  async #show(message) {
    const { state, artwork, catalogue } = message;
    if (artwork) await preloadArtwork(artwork);
    if (this.#closed) return;
    if (!this.view && state && artwork && catalogue) {
      this.view = new MatchView({ state, artwork, catalogue }, (order) => this.#send(order));
      this.host.show(this.view);
    }
    this.view?.receive(message);
    this.host.onMessage?.(message);
    // The server does not announce the end of an outage, so a paused clock is polled.
    clearTimeout(this.#timer);
    if (this.view?.state.clocks?.paused) this.#timer = setTimeout(() => this.refresh(), PAUSED_MS);
  }

  /**
   * Sends an order, and resolves once the state that came with its answer is on the screen.
   * @param {Order} order
   */
  async #send(order) {
    const answer = await this.#connection.send(order);
    await this.#shown;
    return answer;
  }
}
