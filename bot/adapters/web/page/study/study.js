// Loads a review, a puzzle or the analysis board, and shows it in the page or in a dialog.

import { applyTheme, BoardView, preloadArtwork } from "../board/view.js";
import { element, richTextNodes, setRichText, sleep } from "../dom.js";
import { describePosition, PlayerPanel } from "../match/player.js";
import { keep } from "../places.js";
import { ButtonRow } from "../widgets.js";
import { PuzzleView } from "./puzzle.js";
import { ReviewView } from "./review.js";

const RETRY_MS = 1500;

/** @import {App} from "../app.js" */

/**
 * @typedef {object} StudyHost What a study needs of the page or the dialog that shows it.
 * @property {StudyClient} request
 * @property {AbortSignal} signal says that the study is no longer shown
 * @property {() => void} close
 * @property {App} app
 * @property {(name: string) => void} open shows another study, from which Back returns to this one
 * @property {(name: string) => void} onPuzzle told of each puzzle, so that a reload comes back to it
 */

/**
 * Asks for a review or a puzzle until the server gives it or refuses. A review may still be in the making.
 * @param {StudyClient} request
 * @param {string} name
 * @param {(words: RichText, closeLabel?: string) => void} showProgress
 * @param {() => boolean} isWanted
 * @returns {ReturnType<StudyClient>} null once it is no longer wanted
 */
export async function fetchStudy(request, name, showProgress, isWanted = () => true) {
  while (isWanted()) {
    const found = await request({ name });
    if (!isWanted()) break;
    if (found && !found.pending) return found;
    showProgress(found?.pending ?? ["…"], found?.catalogue?.words.close);
    await sleep(RETRY_MS);
  }
  return null;
}

/**
 * Shows a study inside an element.
 * @param {HTMLElement} node
 * @param {Study} study
 * @param {StudyHost} host
 */
export async function showStudy(node, study, host) {
  const { request, close, onPuzzle } = host;
  if (study.analysis) return showAnalysis(node, study, study.analysis, host);
  await preloadArtwork(study.artwork);
  if (host.signal.aborted) return;
  const layout = new StudyLayout(study, close);
  node.replaceChildren(layout.node);
  const show = (/** @type {Study} */ next) => showStudy(node, next, host);
  if (study.puzzle) onPuzzle(study.puzzle.name);
  if (study.review) new ReviewView(layout, study, study.review, host.open);
  if (study.puzzle) new PuzzleView(layout, study, study.puzzle, { request, show });
  layout.text.focus({ preventScroll: true });
}

/**
 * Shows the analysis board. Its files are fetched only now, so that the page's first load stays small.
 * @param {HTMLElement} node
 * @param {Study} study
 * @param {Analysis} analysis
 * @param {StudyHost} host
 */
async function showAnalysis(node, study, analysis, host) {
  const styled = ["panes", "analysis"].map((name) => {
    const link = element("link", { rel: "stylesheet", href: new URL(`../analysis/${name}.css`, import.meta.url).href });
    host.signal.addEventListener("abort", () => link.remove());
    return new Promise((onload, onerror) => document.head.append(Object.assign(link, { onload, onerror })));
  });
  const loading = Promise.all([import("../analysis/analysis.js"), ...styled, preloadArtwork(study.artwork)]);
  const loaded = await loading.catch(() => null);
  if (host.signal.aborted) return;
  if (!loaded) {
    // A browser remembers a module that it could not fetch, until the page is loaded again.
    const retry = element("button", { onclick: () => location.reload() }, study.words.retry);
    return node.replaceChildren(element("div", "waiting", element("p", {}, study.catalogue.words.unreachable), retry));
  }
  const page = new loaded[0].AnalysisView(study, analysis, host);
  node.replaceChildren(page.layout.node);
  page.layout.node.focus({ preventScroll: true });
}

/** The layout of a review or a puzzle: the board and its players, a text, and a row of buttons. */
export class StudyLayout {
  title = element("h1");
  text = element("div", { className: "text", role: "status", tabIndex: 0 });
  /** Holds a review's graph, or a puzzle's step buttons. */
  aside = element("div", "aside");
  controls = new ButtonRow("controls");
  #panels = [new PlayerPanel(0), new PlayerPanel(1)];

  /**
   * @param {Study} study
   * @param {() => void} close
   */
  constructor({ artwork, catalogue, words }, close) {
    this.catalogue = catalogue;
    this.words = { ...catalogue.words, ...words };
    this.view = new BoardView(artwork);
    const closeButton = element("button", { className: "quiet", onclick: close }, this.words.close);
    const panels = this.#panels.map(({ node }) => node);
    const sidebar = element("div", "panel", this.aside, this.text, this.controls.node);
    const parts = [element("header", {}, this.title, closeButton), ...panels, this.view.node, sidebar];
    this.node = element("div", "study-container", element("div", "study", ...parts));
    for (const panel of this.#panels) panel.showClock(null, false);
    applyTheme(this.node, artwork);
  }

  /**
   * Shows a slide's players and text. The caller draws the board.
   * @param {Slide} slide
   */
  show({ board, players, actor, text }) {
    for (const panel of this.#panels) {
      const { seat } = panel;
      panel.show(players[seat], { near: seat === board.bottom, acting: seat === actor, scoreWord: this.words.score });
    }
    setRichText(this.text, text);
    this.text.scrollTop = 0;
  }

  /**
   * @param {Side[]} sides
   * @param {Player[]} players
   */
  describe(sides, players) {
    describePosition(this.view, this.#panels, sides, players, this.words);
  }
}

/** Shows a study over the page, as a history entry: Back closes it, and a reload keeps it. */
export class StudyDialog {
  #node = element("dialog", { id: "study" });
  /** Ends when the dialog leaves the study that it shows. */
  #stay = new AbortController();
  /**
   * The step back after Close, while the browser is making it. It would undo any change of the history meanwhile.
   * @type {Promise<void> | null}
   */
  leaving = null;

  /**
   * @param {App} app the page under it
   * @param {(opener: object) => StudyClient} clientFor
   */
  constructor(app, clientFor) {
    this.app = app;
    this.clientFor = clientFor;
    document.body.append(this.#node);
    this.#node.addEventListener("close", () => !this.#node.open && history.state?.study && this.#leaveEntry());
    addEventListener("popstate", () => this.restore());
  }

  #leaveEntry() {
    if (this.leaving) return;
    const arrived = new Promise((resolve) => addEventListener("popstate", resolve, { once: true }));
    this.leaving = arrived.then(() => void (this.leaving = null));
    history.back();
  }

  /**
   * @param {string} name
   * @param {object} opener what tells the server who asks, beyond the page's own sign-in
   * @param {boolean} isOnTop whether Back returns to a study that the dialog shows now
   */
  async open(name, opener = {}, isOnTop = false) {
    if (this.leaving) await this.leaving;
    if (isOnTop || !history.state?.study) history.pushState(history.state, "");
    keep(name, null);
    this.#remember(name, opener);
    return this.restore();
  }

  /** Shows what the history's current entry has open, or nothing. */
  async restore() {
    this.#stay.abort();
    const { signal } = (this.#stay = new AbortController());
    const isWanted = () => !signal.aborted;
    const close = () => this.#node.close();
    if (!history.state?.study) return close();
    const { name, opener } = history.state.study;
    const request = this.clientFor(opener);
    this.#showMessage(["…"]);
    if (!this.#node.open) this.#node.showModal();
    const found = await fetchStudy(request, name, (words, label) => this.#showMessage(words, label), isWanted);
    if (!found) return;
    if (!found.artwork) return this.#showMessage(found.refusal ?? [], found.catalogue?.words.close);
    const onPuzzle = (/** @type {string} */ puzzle) => isWanted() && this.#remember(puzzle, opener);
    const open = (/** @type {string} */ other) => this.open(other, opener, true);
    await showStudy(this.#node, /** @type {Study} */ (found), {
      request,
      signal,
      close,
      app: this.app,
      open,
      onPuzzle,
    });
  }

  /**
   * @param {string} name
   * @param {object} opener
   */
  #remember(name, opener) {
    history.replaceState({ ...history.state, study: { name, opener } }, "");
  }

  /**
   * @param {RichText} words
   * @param {string} closeLabel
   */
  #showMessage(words, closeLabel = "✕") {
    const text = element("p", { role: "status" }, ...richTextNodes(words));
    const waiting = this.#node.querySelector(".waiting");
    if (waiting) waiting.firstChild?.replaceWith(text);
    const button = waiting?.querySelector("button") ?? element("button", { onclick: () => this.#node.close() });
    button.textContent = closeLabel;
    if (!waiting) this.#node.replaceChildren(element("div", "waiting", text, button));
  }
}
