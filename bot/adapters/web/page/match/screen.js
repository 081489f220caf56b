// The parts of a match's screen, and how they are put together. match.css arranges them for each shape of room.

import { pips } from "../board/position.js";
import { BoardView } from "../board/view.js";
import { positionInWords, stepLabel } from "../board/wording.js";
import { element, filled, plain, write, written } from "../dom.js";
import { Row } from "./buttons.js";
import { Card } from "./card.js";
import { CoachBox } from "./coach.js";
import { Plate } from "./plate.js";
import { Sheet } from "./sheet.js";

const LOG_LINES = 40;
const TOAST_MS = 4500;

export class Screen {
  title = element("h1");
  log = element("div", { className: "log", role: "log" });
  status = element("p", { className: "status", role: "status" });
  offline = element("p", { className: "offline", role: "alert" });
  controls = new Row("controls");
  #refocus = () => this.controls.focus(-1);
  answers = new Row("answers", this.#refocus);
  steps = new Row("steps", this.#refocus);
  card = new Card(this.#refocus);
  plates = [new Plate(0), new Plate(1)];
  sheet = new Sheet();
  header = element("header", {}, this.title);
  #toast = element("p", { className: "toast", role: "alert" });
  #coach = new CoachBox();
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
    const choices = element("div", "ways", this.answers.node, this.steps.node);
    const news = element("div", "news", this.log, this.status);
    const plates = this.plates.map(({ node }) => node);
    const parts = [this.header, ...plates, this.view.node, this.card.node, news, choices, this.controls.node];
    this.room = element("div", "match-room", element("div", "match", ...parts), this.sheet.node);
    this.node = element("div", "coached", this.#coach.node, this.room);
    this.#coach.listenOn(this.node);
    this.log.addEventListener("click", () => this.#openLog());
    this.node.addEventListener("keydown", (event) => this.#arrow(event));
  }

  /** @param {Words} words */
  note(words) {
    if (!words.length) return;
    this.log.append(element("p", {}, ...written(words)));
    if (this.log.children.length > LOG_LINES) this.log.firstElementChild?.remove();
  }

  /** @param {Words} words none to take it away */
  toast(words) {
    clearTimeout(this.#timer);
    this.#toast.replaceChildren(...written(words));
    this.#timer = setTimeout(() => write(this.#toast, []), TOAST_MS + 25 * plain(words).length);
  }

  /** @param {Words[] | null} lines null where there is no coach */
  showCoach(lines) {
    this.#coach.show(lines);
  }

  /** @param {Step} step */
  label(step) {
    return stepLabel(step, this.catalogue.words);
  }

  /**
   * The pip counts, and the position in words for a screen reader.
   * @param {Side[]} sides
   * @param {Player[]} players
   */
  describe(sides, players) {
    const { words } = this.catalogue;
    for (const plate of this.plates) plate.showPips(filled(words.pips, { pips: pips(sides[plate.seat]) }));
    this.view.surface.setAttribute("aria-label", positionInWords(sides, players, this.view.diagram?.cube, words));
  }

  /** On a phone it has room for only the start of its last line. */
  #openLog() {
    const close = { label: this.catalogue.words.close, tone: "quiet", press: () => this.sheet.close() };
    const lines = [...this.log.children].map((line) => line.cloneNode(true));
    this.sheet.open([this.title.firstChild?.textContent ?? ""], () => [close], "log", lines);
  }

  /**
   * The arrow keys go from button to button, within a dialog or under the board.
   * @param {KeyboardEvent} event
   */
  #arrow(event) {
    const from = /** @type {HTMLButtonElement} */ (event.target);
    const forward = getComputedStyle(from).direction === "rtl" ? -1 : 1;
    const way = { ArrowDown: 1, ArrowUp: -1, ArrowRight: forward, ArrowLeft: -forward }[event.key];
    const within = from.closest("dialog, .card")?.querySelectorAll("button");
    const buttons = [...(within ?? this.node.querySelectorAll(".ways button, .controls button"))];
    if (!way || !buttons.includes(from)) return;
    event.preventDefault();
    /** @type {HTMLElement} */ (buttons.at((buttons.indexOf(from) + way) % buttons.length)).focus();
  }
}
