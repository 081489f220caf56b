// A game's result, over the board.

import { element, write, written } from "../dom.js";
import { Row } from "./buttons.js";

/** @import {Button} from "./buttons.js" */

export class Card {
  #headline = element("h2");
  #score = element("p", "final");
  #lines = element("div", "lines");
  #row;
  /** @type {Result | null} */
  result = null;

  /** @param {() => void} refocus */
  constructor(refocus) {
    this.#row = new Row("choices", refocus);
    const told = element("div", { role: "alert" }, this.#headline, this.#score, this.#lines);
    this.node = element("section", { className: "card", hidden: true }, told, this.#row.node);
  }

  /**
   * @param {Result | null} result
   * @param {Button[]} buttons
   * @param {number} first the seat whose score is read first
   */
  show(result, buttons, first) {
    const [appears, changed] = [result && !this.result, JSON.stringify(result) !== JSON.stringify(this.result)];
    this.result = result;
    this.#row.show(result ? buttons : []);
    this.node.hidden = !result;
    if (!result || !changed) return;
    const { headline, score, lines } = result;
    const side = (/** @type {number} */ seat) =>
      element("span", `seat${seat}`, element("i", "disc"), String(score?.[seat]));
    write(this.#headline, headline);
    this.#score.replaceChildren(...(score ? [side(first), ":", side(1 - first)] : []));
    this.#lines.replaceChildren(...lines.map((line) => element("p", {}, ...written(line))));
    if (appears && document.activeElement?.closest(".match")) this.#row.focus(0);
  }
}
