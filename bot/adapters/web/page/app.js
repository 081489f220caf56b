// The web app: shows the home, a chat's screen, a match or a study, whichever the address names.

import { applyTheme } from "./board/view.js";
import { element, richTextNodes, setPageLanguage } from "./dom.js";
import { Home } from "./home/home.js";
import { addWaysOut } from "./home/ways-out.js";
import { LiveMatch } from "./match/live.js";
import { canGoBack, currentPlace, enter } from "./places.js";
import { fetchStudy, showStudy, StudyDialog } from "./study/study.js";
import { setTelegramBackButton, setTelegramColour } from "./telegram.js";

/** What opens a study that no button of the local page's chat has opened. */
export const FROM_HOME = { fromHome: true };

/**
 * @typedef {object} Host What differs between the public page and the local one.
 * @property {HomeClient} home
 * @property {(opener: object) => StudyClient} studyFor given what opened the study, which may tell who reads it
 * @property {() => {address: URL, credentials: object}} socket
 * @property {(place: Place) => void} [onPlace]
 * @property {(message: Message) => void} [onMessage] of a match
 * @property {(token: string) => Promise<boolean>} beforePress asks what a home's button needs; false drops the press
 * @property {() => void} [onPress] after a button of the home, which may have changed a setting
 * @property {(place: Place) => boolean} [needsReload]
 */

/**
 * Gives the whole page, and Telegram's frame round it, the language and theme that the server has sent.
 * @param {{catalogue?: Catalogue, artwork?: Artwork}} message
 */
export function applySettings({ catalogue, artwork }) {
  if (catalogue) setPageLanguage(catalogue);
  if (!artwork) return;
  applyTheme(document.documentElement, artwork);
  setTelegramColour(artwork.colours.backdrop);
}

/**
 * Fills an element with one message, such as why the page cannot be shown.
 * @param {HTMLElement} node
 * @param {RichText} words
 */
export function showMessage(node, words) {
  const message = element("div", "page-message", element("p", { role: "alert" }, ...richTextNodes(words)));
  node.replaceChildren(message);
  return message;
}

export class App {
  /** @type {LiveMatch | null} */
  live = null;
  /** Ends when the page leaves the place that it shows. */
  #stay = new AbortController();
  #shown = "";
  #home;

  /**
   * @param {HTMLElement} node
   * @param {Host} host
   */
  constructor(node, host) {
    this.node = node;
    this.host = host;
    this.#home = new Home(this);
    this.studies = new StudyDialog(this, host.studyFor);
    // A study's dialog has an entry of its own in the history, at the same place.
    addEventListener("popstate", () => this.#shown === JSON.stringify(currentPlace()) || this.#show());
  }

  start() {
    this.#show();
    return this.studies.restore();
  }

  /**
   * @param {Place} place
   * @param {object} how
   * @param {boolean} [how.replace] whether Back skips the place that is left
   * @param {ChatScreen[]} [how.screens] what to show there, if it is known
   */
  async go(place, { replace = false, screens = undefined } = {}) {
    if (this.studies.leaving) await this.studies.leaving;
    const needsReload = this.host.needsReload?.(place);
    enter(place, replace);
    if (screens) history.replaceState({ ...history.state, screens }, "");
    if (needsReload) return location.reload();
    this.studies.restore();
    this.#show();
  }

  back() {
    if (canGoBack()) history.back();
    else this.go({}, { replace: true });
  }

  #show() {
    const place = currentPlace();
    this.#stay.abort();
    this.#stay = new AbortController();
    this.#shown = JSON.stringify(place);
    this.live?.close();
    this.live = null;
    this.host.onPlace?.(place);
    setTelegramBackButton(canGoBack() ? () => history.back() : null);
    // Nothing of the last place may take a tap while the next one loads.
    this.node.replaceChildren(
      element("img", { className: "loading", src: new URL("icon.svg", import.meta.url).href, alt: "" }),
    );
    const match = /^(\d+)(?:-(\w+))?$/.exec(place.board ?? "");
    if (match) this.#showMatch(Number(match[1]), match[2] ?? "", this.#stay.signal);
    else if (place.board) this.#showStudy(place.board, this.#stay.signal);
    else this.#home.show(place, this.#stay.signal);
  }

  /**
   * Shows a match as it is played, and then any rematch.
   * @param {number} match
   * @param {string} key lets the members of its community watch
   * @param {AbortSignal} signal
   */
  #showMatch(match, key, signal) {
    const { address, credentials } = this.host.socket();
    /** @type {(isMine: boolean) => void} */
    let onTurn = () => {};
    this.live = new LiveMatch(
      address,
      match,
      { ...credentials, key },
      {
        show: ({ layout }) => {
          this.node.replaceChildren(layout.node);
          onTurn = addWaysOut(this, match, { corner: layout.header, beside: layout.steps.node }, signal);
        },
        onMessage: (message) => {
          const { state, answer, nextMatch, closeReason } = message;
          applySettings(message);
          if (state) {
            const isMine = state.seats.includes(state.actor ?? -1);
            document.title = `${isMine ? "▶ " : ""}${state.title}`;
            onTurn(isMine);
          }
          if (answer?.study) this.studies.open(answer.study);
          if (nextMatch) this.go({ board: String(nextMatch) }, { replace: true });
          if (closeReason) this.#showRefusal(closeReason, signal);
          this.host.onMessage?.(message);
        },
      },
    );
  }

  /**
   * Shows a study as the whole page.
   * @param {string} name
   * @param {AbortSignal} signal
   */
  async #showStudy(name, signal) {
    const request = this.host.studyFor(FROM_HOME);
    const showProgress = (/** @type {RichText} */ words) => void showMessage(this.node, words);
    const found = await fetchStudy(request, name, showProgress, () => !signal.aborted);
    if (!found) return;
    applySettings(found);
    if (!found.artwork) return this.#showRefusal(found.refusal ?? [], signal);
    document.title = found.title ?? "";
    const area = element("div", "fill");
    this.node.replaceChildren(area);
    const onPuzzle = (/** @type {string} */ board) => {
      if (signal.aborted) return;
      enter({ board }, true);
      this.#shown = JSON.stringify(currentPlace());
      this.host.onPlace?.({ board });
    };
    const close = () => this.go({});
    const open = (/** @type {string} */ other) => this.studies.open(other, FROM_HOME);
    await showStudy(area, /** @type {Study} */ (found), { request, signal, close, app: this, open, onPuzzle });
  }

  /**
   * @param {RichText} words
   * @param {AbortSignal} signal
   */
  #showRefusal(words, signal) {
    this.live?.close();
    addWaysOut(this, 0, { corner: showMessage(this.node, words) }, signal);
  }
}
