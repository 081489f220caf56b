// A game's result, over the board.

import { element, filled, write, written } from "../dom.js";
import { Row } from "./buttons.js";

/** @import {Button} from "./buttons.js" */

export class Card {
  #headline = element("h2");
  #score = element("p", "final");
  #lines = element("div", "lines");
  #countdown = element("p", { className: "countdown", role: "timer", hidden: true });
  #timer = 0;
  #row;
  /** @type {Result | null} */
  result = null;

  /** @param {() => void} refocus */
  constructor(refocus) {
    this.#row = new Row("choices", refocus);
    const told = element("div", { role: "alert" }, this.#headline, this.#score, this.#lines);
    this.node = element("section", { className: "card", hidden: true }, told, this.#countdown, this.#row.node);
  }

  /**
   * Counts down to the next game, from what the server has just said.
   * @param {number | null} seconds
   * @param {string} template
   */
  countDown(seconds, template) {
    clearInterval(this.#timer);
    this.#countdown.hidden = seconds === null;
    if (seconds === null) return;
    const end = performance.now() / 1000 + seconds;
    const tick = () => {
      const left = Math.max(Math.ceil(end - performance.now() / 1000), 0);
      this.#countdown.textContent = filled(template, { seconds: left });
      if (!left) clearInterval(this.#timer);
    };
    this.#timer = setInterval(tick, 200);
    tick();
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
