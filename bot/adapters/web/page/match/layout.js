// Builds the elements of a match's screen. The style sheets arrange them for each shape of container.

import { BoardView } from "../board/view.js";
import { element, plainText, richTextNodes, setRichText } from "../dom.js";
import { ButtonRow, ModalDialog } from "../widgets.js";
import { describePosition, PlayerPanel } from "./player.js";
import { ResultCard } from "./result.js";

const LOG_LINES = 40;
const TOAST_MS = 4500;

export class MatchLayout {
  title = element("h1");
  log = element("div", { className: "log", role: "log" });
  status = element("p", { className: "status", role: "status" });
  offline = element("p", { className: "offline", role: "alert" });
  controls = new ButtonRow("controls");
  #refocus = () => this.controls.focus(-1);
  answers = new ButtonRow("answers", this.#refocus);
  steps = new ButtonRow("steps", this.#refocus);
  card = new ResultCard(this.#refocus);
  panels = [new PlayerPanel(0), new PlayerPanel(1)];
  dialog = new ModalDialog();
  header = element("header", {}, this.title);
  #toast = element("p", { className: "toast", role: "alert" });
  coach = new CoachBox();
  #timer = 0;

  /**
   * @param {Artwork} art
   * @param {Catalogue} catalogue
   */
  constructor(art, catalogue) {
    this.catalogue = catalogue;
    this.view = new BoardView(art);
    this.view.node.append(element("div", "notices", this.offline, this.#toast));
    this.steps.node.dir = "ltr";
    const choices = element("div", "options", this.answers.node, this.steps.node);
    const messages = element("div", "messages", this.log, this.status);
    const panels = this.panels.map(({ node }) => node);
    const parts = [this.header, ...panels, this.view.node, this.card.node, messages, choices, this.controls.node];
    this.container = element("div", "match-container", element("div", "match", ...parts), this.dialog.node);
    this.node = element("div", "with-coach", this.coach.node, this.container);
    this.coach.foldOnInputIn(this.node);
    this.log.addEventListener("click", () => this.#openLog());
    this.node.addEventListener("keydown", (event) => this.#onArrowKey(event));
  }

  /** @param {RichText} words */
  addToLog(words) {
    if (!words.length) return;
    this.log.append(element("p", {}, ...richTextNodes(words)));
    if (this.log.children.length > LOG_LINES) this.log.firstElementChild?.remove();
  }

  /** @param {RichText} words none to take it away */
  toast(words) {
    clearTimeout(this.#timer);
    this.#toast.replaceChildren(...richTextNodes(words));
    this.#timer = setTimeout(() => setRichText(this.#toast, []), TOAST_MS + 25 * plainText(words).length);
  }

  /**
   * Shows the pip counts, and describes the position for a screen reader.
   * @param {Side[]} sides
   * @param {Player[]} players
   */
  describe(sides, players) {
    describePosition(this.view, this.panels, sides, players, this.catalogue.words);
  }

  /** Opens the whole log in a dialog, since a phone has room for only the start of its last line. */
  #openLog() {
    const close = { label: this.catalogue.words.close, tone: "quiet", press: () => this.dialog.close() };
    const lines = [...this.log.children].map((line) => line.cloneNode(true));
    this.dialog.open([this.title.firstChild?.textContent ?? ""], () => [close], "log", lines);
  }

  /**
   * Moves the focus between buttons with the arrow keys, within a dialog or under the board.
   * @param {KeyboardEvent} event
   */
  #onArrowKey(event) {
    const from = /** @type {HTMLButtonElement} */ (event.target);
    const forward = getComputedStyle(from).direction === "rtl" ? -1 : 1;
    const direction = { ArrowDown: 1, ArrowUp: -1, ArrowRight: forward, ArrowLeft: -forward }[event.key];
    const within = from.closest("dialog, .card")?.querySelectorAll("button");
    const buttons = [...(within ?? this.node.querySelectorAll(".options button, .controls button"))];
    if (!direction || !buttons.includes(from)) return;
    event.preventDefault();
    /** @type {HTMLElement} */ (buttons.at((buttons.indexOf(from) + direction) % buttons.length)).focus();
  }
}

/** Shows the coach's text in a guided game. Text that does not fit unfolds over the board until the next touch. */
class CoachBox {
  #text = element("div", { role: "status" });
  node = element("div", { className: "coach", hidden: true }, this.#text);
  /** @type {string[]} */
  #shownLines = [];

  /** @param {HTMLElement} container a touch or key anywhere in it folds the box */
  foldOnInputIn(container) {
    container.addEventListener("keydown", () => this.#fold());
    container.addEventListener("pointerdown", (event) => event.composedPath().includes(this.node) || this.#fold());
    this.node.addEventListener("click", () =>
      this.node.matches(".unfolded") ? this.#fold() : this.#unfoldFor(this.#text.lastElementChild),
    );
  }

  /** @param {RichText[] | null} lines null where there is no coach */
  show(lines) {
    this.node.hidden = !lines;
    const [before, texts] = [this.#shownLines, lines?.map(plainText) ?? []];
    if (texts.join() === before.join()) return;
    this.#shownLines = texts;
    this.#fold();
    const paragraphs = (lines ?? []).map((line) => element("p", {}, ...richTextNodes(line)));
    this.#text.replaceChildren(...paragraphs);
    this.#text.scrollTop = 0;
    const isNew = (/** @type {string} */ line) => !before.some((old) => line.endsWith(old) || old.endsWith(line));
    // A screen that has only just been built has no size until the next frame.
    requestAnimationFrame(() => this.#unfoldFor(paragraphs[texts.findLastIndex(isNew)]));
  }

  /** @param {Element | null | undefined} paragraph one that must be in sight */
  #unfoldFor(paragraph) {
    const box = this.node.getBoundingClientRect();
    if (!paragraph || paragraph.getBoundingClientRect().bottom <= box.bottom) return;
    // The box keeps its place, so that the board does not move.
    this.node.style.height = `${box.height}px`;
    this.node.classList.add("unfolded");
  }

  #fold() {
    this.node.classList.remove("unfolded");
    this.node.style.removeProperty("height");
  }
}
