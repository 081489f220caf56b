// The parts of the analysis board's page, and where each goes.

import { pipCount, positionInWords } from "../board/position.js";
import { applyTheme, BoardView } from "../board/view.js";
import { element, fillTemplate, icon } from "../dom.js";
import { ButtonRow, ModalDialog } from "../widgets.js";
import { CHECKERS, onBoard } from "./setup.js";

/** @import {Tool} from "./editor.js" */

const TOAST_MS = 6000;
const ICONS = {
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  remove: "M9 20l-5-5L15 4l6 6-10 10zM9 10l6 6M11 20h9",
  pin: "M9 3h6v6l3 5H6l3-5zM12 14v7",
  undo: "M9 4L4 9l5 5M4 9h10a5 5 0 0 1 0 11h-3",
  close: "M6 6l12 12M18 6L6 18",
};
/** @type {Tool[]} */
const TOOLS = ["move", 0, 1, "remove", "pin"];

/**
 * @typedef {object} Listener
 * @property {(tool: Tool) => void} chooseTool
 * @property {(seat: number) => void} chooseMover
 * @property {() => void} undo
 * @property {() => void} close
 */

export class AnalysisLayout {
  dialog = new ModalDialog();
  actions = new ButtonRow("actions");
  #toast = element("p", { role: "alert" });
  #toastTimer = 0;
  #advice = element("p", "advice");
  #bar = element("progress");
  #percent = element("span");
  #progress = element("label", { className: "rolling", hidden: true });
  #header = element("header");
  #panes = element("div", "panes");

  /**
   * @param {Study} study
   * @param {Record<string, string>} words
   * @param {Listener} listener
   */
  constructor({ artwork, title }, words, listener) {
    this.words = words;
    this.view = new BoardView(artwork);
    this.view.node.append(element("div", "notices", this.#toast));
    this.tools = TOOLS.map((tool) => {
      const picture = typeof tool === "number" ? element("i", `disc seat${tool}`) : icon(ICONS[tool]);
      const button = iconButton(words[`tool-${tool}`], picture, () => listener.chooseTool(tool));
      button.append(element("span", {}, button.title));
      return button;
    });
    this.seats = [0, 1].map((seat) => element("button", { onclick: () => listener.chooseMover(seat) }));
    this.undo = iconButton(words.undo, icon(ICONS.undo), listener.undo);
    this.toggle = element("button", { className: "toggle", onclick: () => this.showForm(!this.#showsForm) });
    this.#header.append(element("h1", {}, title), iconButton(words.close, icon(ICONS.close), listener.close));
    this.#progress.append(words.rollingOut, this.#bar, this.#percent);
    const toolbar = element("div", "toolbar", element("div", "tools", ...this.tools), this.undo, this.toggle);
    const footer = element("footer", {}, this.#progress, this.actions.node);
    const parts = [this.#header, ...this.seats, this.view.node, toolbar, this.#advice, this.#panes, footer];
    this.grid = element("div", "analysis", ...parts);
    this.node = element("div", { className: "study-container", tabIndex: -1 }, this.grid, this.dialog.node);
    applyTheme(this.node, artwork);
    this.showForm(false);
  }

  /**
   * @param {HTMLElement[]} inHeader
   * @param {HTMLElement[]} panes
   */
  add(inHeader, panes) {
    this.#header.lastElementChild?.before(...inHeader);
    this.#panes.append(...panes);
  }

  get #showsForm() {
    return this.grid.classList.contains("shows-form");
  }

  /** @param {boolean} shown in place of the verdict, where there is no room for both */
  showForm(shown) {
    this.grid.classList.toggle("shows-form", shown);
    this.toggle.textContent = shown ? this.words.showPlays : this.words.showForm;
  }

  /** @param {Tool} chosen */
  showTool(chosen) {
    for (const [index, node] of this.tools.entries()) node.ariaPressed = String(TOOLS[index] === chosen);
    this.#advice.textContent = this.words[`advice-${typeof chosen === "number" ? "add" : chosen}`];
  }

  /**
   * @param {Setup} setup
   * @param {GameRules} rules
   * @param {Diagram} diagram
   * @param {number} ms
   */
  showSetup({ sides, mover, length, score }, rules, diagram, ms) {
    const { view, words } = this;
    const players = score.map((points, seat) => ({ name: words[`colour${seat}`], score: points, goal: length }));
    view.setArtwork(rules.artwork);
    view.show(diagram, ms);
    view.surface.ariaLabel = `${positionInWords(sides, players, diagram.cube, words)} ${words.keys}`;
    this.tools[TOOLS.indexOf("pin")].hidden = rules.contact !== "pin";
    for (const [seat, node] of this.seats.entries()) {
      const count = onBoard(sides[seat]);
      const about = count > CHECKERS ? words.tooMany : words.pips;
      const pips = element("span", "pips", fillTemplate(about, { pips: pipCount(sides[seat]), count }));
      const points = element("span", { className: "score", dir: "ltr", hidden: !length }, String(score[seat]));
      points.append(element("small", {}, `/${length}`));
      const identity = element("span", "identity", element("span", "name-line", players[seat].name), pips);
      node.replaceChildren(element("i", "disc"), identity, points);
      node.className = `player seat${seat} ${seat === diagram.bottom ? "near" : "far"}`;
      node.classList.toggle("acting", seat === mover);
      node.classList.toggle("too-many", count > CHECKERS);
      Object.assign(node, { ariaPressed: String(seat === mover), title: words.onRoll });
    }
  }

  /** @param {number | null} share of a rollout that is done, or null if none is running */
  showProgress(share) {
    this.#progress.hidden = share === null;
    this.#bar.value = share ?? 0;
    this.#percent.textContent = this.#bar.value.toLocaleString(document.documentElement.lang || undefined, {
      style: "percent",
    });
  }

  /** @param {(Node | string)[]} content */
  showToast(...content) {
    clearTimeout(this.#toastTimer);
    this.#toast.replaceChildren(...content);
    this.#toastTimer = setTimeout(() => this.#toast.replaceChildren(), TOAST_MS);
  }
}

/**
 * @param {string} label
 * @param {Node} picture
 * @param {() => void} onclick
 */
const iconButton = (label, picture, onclick) =>
  element("button", { className: "tool-button", ariaLabel: label, title: label, onclick }, picture);
