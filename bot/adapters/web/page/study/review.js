// Stepping through a reviewed match, beside its graph.

import { element } from "../dom.js";
import { Row } from "../match/buttons.js";
import { Graph } from "./graph.js";

/** @import {Desk} from "./desk.js" */

const FLIGHT_MS = 220;

export class ReviewView {
  #index = 0;
  #showsBest = false;
  /** The seat whose errors are marked, or null for both. */
  #only;
  #switches = new Row("switches");

  /**
   * @param {Desk} desk
   * @param {Study} study
   * @param {Review} review
   */
  constructor(desk, { title }, review) {
    this.desk = desk;
    this.title = title;
    this.review = review;
    this.#only = review.only;
    this.graph = new Graph(review.slides, desk.words.graph, (index) => this.#go(index));
    desk.aside.append(this.graph.node, this.#switches.node);
    desk.controls.node.dir = "ltr";
    desk.node.addEventListener("keydown", (event) => {
      const way = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (!way) return;
      event.preventDefault();
      this.#go(this.#index + way);
    });
    this.#draw(0);
  }

  /** @param {number} index */
  #go(index) {
    if (!this.review.slides[index]) return;
    const neighbour = Math.abs(index - this.#index) === 1;
    [this.#index, this.#showsBest] = [index, false];
    this.#draw(neighbour ? FLIGHT_MS : 0);
  }

  /** @param {number} ms */
  #draw(ms) {
    const { desk } = this;
    const { slides } = this.review;
    const slide = slides[this.#index];
    const errors = [...slides.keys()].filter((at) => slides[at].grade && [null, slides[at].actor].includes(this.#only));
    desk.title.replaceChildren(this.title, element("small", {}, slide.heading));
    desk.show(slide);
    desk.text.dataset.grade = slide.grade;
    desk.node.classList.toggle("as-played", !this.#showsBest);
    desk.view.show({ ...slide.board, arrows: (this.#showsBest && slide.best) || slide.board.arrows }, ms);
    desk.describe(slide.board.sides, slide.players);
    this.graph.show(this.#index, errors);
    this.#showSwitches(slide);
    this.#showControls(errors);
  }

  /** @param {ReviewSlide} slide */
  #showSwitches({ best }) {
    const { words } = this.desk;
    const redrawing = (/** @type {() => unknown} */ change) => () => {
      change();
      this.#draw(0);
    };
    this.#switches.show([
      {
        label: words.best,
        checked: this.#showsBest,
        press: best && redrawing(() => (this.#showsBest = !this.#showsBest)),
      },
      ...this.review.filters.map(([seat, label]) => ({
        label,
        checked: this.#only === seat,
        press: redrawing(() => (this.#only = this.#only === seat ? null : seat)),
      })),
    ]);
  }

  /** @param {number[]} errors */
  #showControls(errors) {
    const { controls, words } = this.desk;
    const here = this.#index;
    /** @type {[string, string, number | undefined][]} */
    const ways = [
      ["«", words.errorBack, errors.findLast((at) => at < here)],
      ["‹", words.back, here - 1],
      ["›", words.onward, here + 1],
      ["»", words.errorOnward, errors.find((at) => at > here)],
    ];
    controls.show(
      ways.map(([label, , to = -1]) => ({ label, press: this.review.slides[to] ? () => this.#go(to) : null })),
    );
    for (const [index, node] of [...controls.node.querySelectorAll("button")].entries())
      node.ariaLabel = node.title = ways[index][1];
  }
}
