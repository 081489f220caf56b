// Lets the keyboard set up a board: the arrows move a cursor over the points, and other keys edit the one under it.

import { BAR } from "../board/geometry.js";
import { element, fillTemplate, setCssVariables } from "../dom.js";

/** @import {Editor} from "./editor.js" */

export class Cursor {
  /** Says what is under the cursor, for a screen reader. */
  description = element("p", { className: "visually-hidden", role: "status" });
  #node = element("div", "cursor");
  #isAbove = false;
  #column = 0;

  /**
   * @param {Editor} editor
   * @param {Record<string, string>} words
   */
  constructor(editor, words) {
    this.editor = editor;
    this.words = words;
    const { surface } = editor.view;
    Object.assign(surface, { role: "application", tabIndex: 0 }).append(this.#node);
    surface.addEventListener("focus", () => this.show());
    surface.addEventListener("blur", () => (this.description.textContent = ""));
    surface.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !this.#onKey(event)) return;
      event.preventDefault();
      this.show();
    });
  }

  show() {
    const { view, subject } = this.editor;
    if (document.activeElement !== view.surface) return;
    const coords = this.#coords();
    setCssVariables(this.#node, { x: coords.x }).classList.toggle("above", this.#isAbove);
    const { sides, mover } = subject.setup;
    const point = view.geometry.pointAt(mover, coords);
    const stacks = sides.flatMap(({ counts, captives }, seat) => {
      const own = view.geometry.pointAt(seat, coords) ?? BAR;
      const template = captives.includes(own) ? "captive" : own === BAR ? "onBar" : "stack";
      const stack = fillTemplate(this.words[template], { count: counts[own], point: String(point) });
      return counts[own] ? [`${this.words[`colour${seat}`]}: ${stack}`] : [];
    });
    this.description.textContent = stacks.join(". ") || (point === BAR ? this.words.bar : String(point));
  }

  /**
   * Acts on a key, and returns whether it means anything here.
   * @param {KeyboardEvent} event
   */
  #onKey({ key, code }) {
    const [{ editor }, coords] = [this, this.#coords()];
    const seat = typeof editor.tool === "number" ? editor.tool : editor.stackAt(coords)?.seat;
    const owner = seat ?? editor.subject.setup.mover;
    // A Persian keyboard types other digits with the same keys.
    const digit = /^\d$/.exec(key)?.[0] ?? (/^\p{Nd}$/u.test(key) ? /\d$/.exec(code)?.[0] : undefined);
    if (key === "ArrowLeft") this.#column = Math.max(this.#column - 1, 0);
    else if (key === "ArrowRight") this.#column += 1;
    else if (key === "ArrowUp" || key === "ArrowDown") this.#isAbove = key === "ArrowUp";
    else if (key === "Enter" || key === " ") editor.use(coords);
    else if (key === "+") editor.setCount(owner, coords, (count) => count + 1);
    else if (["-", "Delete", "Backspace"].includes(key)) editor.use(coords, "remove");
    else if (digit) editor.setCount(owner, coords, () => Number(digit));
    else return key === "Escape" && editor.deselect();
    return true;
  }

  /** The inner end of the point under the cursor, where its top checker is nearest. */
  #coords() {
    const { view, subject } = this.editor;
    const { places, height, radius } = view.geometry;
    const points = places[0].slice(1, BAR).filter(({ direction }) => direction > 0);
    const columns = [...points, ...(subject.rules.contact === "hit" ? [places[0][BAR]] : [])].map(({ x }) => x);
    this.#column = Math.min(this.#column, columns.length - 1);
    return { x: columns.sort((a, b) => a - b)[this.#column], y: height / 2 + (this.#isAbove ? -radius : radius) };
  }
}
