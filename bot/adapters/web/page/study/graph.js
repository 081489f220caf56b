// The winning chances through a match, with a mark at each error. It is a slider, so a tap or a drag goes to a move.

import { element, shape } from "../dom.js";

export class Graph {
  #cursor = shape("line", { class: "cursor", y1: 0, y2: 100 });
  #marks = shape("g");
  #slider;

  /**
   * @param {ReviewSlide[]} slides
   * @param {string} label
   * @param {(index: number) => void} go
   */
  constructor(slides, label, go) {
    this.slides = slides;
    const { bottom } = slides[0].board;
    // The side at the bottom of the board fills the graph from the bottom.
    this.y = (/** @type {number} */ index) => 100 * (bottom ? slides[index].chance : 1 - slides[index].chance);
    const curve = slides.map((_, index) => `${this.#x(index)},${this.y(index)}`).join(" ");
    const starts = [...slides.keys()].filter((index) => index && slides[index].game !== slides[index - 1].game);
    const picture = shape(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
      shape("polygon", { points: `0,100 ${curve} 100,100` }),
      shape("line", { x1: 0, x2: 100, y1: 50, y2: 50 }),
      ...starts.map((index) => shape("line", { x1: this.#x(index - 0.5), x2: this.#x(index - 0.5), y1: 0, y2: 100 })),
      this.#cursor,
      this.#marks,
    );
    this.#slider = element("input", { type: "range", min: "0", max: String(slides.length - 1), ariaLabel: label });
    this.#slider.oninput = () => go(this.#slider.valueAsNumber);
    this.node = element("div", { className: `graph near${bottom}`, dir: "ltr" }, picture, this.#slider);
  }

  /**
   * @param {number} index
   * @param {number[]} errors the slides to mark
   */
  show(index, errors) {
    this.#slider.value = String(index);
    this.#slider.ariaValueText = this.slides[index].heading;
    for (const end of ["x1", "x2"]) this.#cursor.setAttribute(end, String(this.#x(index)));
    // A line of no length with round ends stays a circle, however the picture is stretched.
    const dot = (/** @type {number} */ at) =>
      shape("path", { class: this.slides[at].grade, d: `M${this.#x(at)} ${this.y(at)}h0` });
    this.#marks.replaceChildren(...errors.map(dot));
  }

  /** @param {number} index */
  #x(index) {
    return (100 * index) / Math.max(this.slides.length - 1, 1);
  }
}
