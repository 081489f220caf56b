// Steps through a reviewed match, beside a graph of its winning chances.

import { element, svgElement } from "../dom.js";
import { keep, kept } from "../places.js";
import { ButtonRow } from "../widgets.js";

/** @import {StudyLayout} from "./study.js" */

const MOVE_MS = 220;
const KEPT_STEP = "review step";

export class ReviewView {
  #index;
  #showsBest = false;
  /** The seat whose errors are marked, or null for both. */
  #errorsOf;
  #switches = new ButtonRow("switches");
  #analyse = element("button", "quiet analyse");

  /**
   * @param {StudyLayout} layout
   * @param {Study} study
   * @param {Review} review
   * @param {(name: string) => void} open shows another study
   */
  constructor(layout, { title }, review, open) {
    this.#index = Math.min(kept(KEPT_STEP) ?? review.first, review.slides.length - 1);
    this.#analyse.textContent = layout.words.analyse;
    this.#analyse.onclick = ({ detail }) => {
      const { position } = review.slides[this.#index];
      if (!position || detail > 1) return;
      keep(KEPT_STEP, this.#index);
      open(`analyse-${position}`);
    };
    layout.title.after(this.#analyse);
    this.layout = layout;
    this.title = title;
    this.review = review;
    this.#errorsOf = review.only;
    this.graph = new WinChanceGraph(review.slides, layout.words.graph, (index) => this.#goTo(index));
    layout.aside.append(this.graph.node, this.#switches.node);
    layout.controls.node.dir = "ltr";
    layout.node.addEventListener("keydown", (event) => {
      const direction = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (!direction) return;
      event.preventDefault();
      this.#goTo(this.#index + direction);
    });
    this.#draw(0);
  }

  /** @param {number} index */
  #goTo(index) {
    if (!this.review.slides[index]) return;
    const neighbour = Math.abs(index - this.#index) === 1;
    [this.#index, this.#showsBest] = [index, false];
    this.#draw(neighbour ? MOVE_MS : 0);
  }

  /** @param {number} ms */
  #draw(ms) {
    const { layout } = this;
    const { slides } = this.review;
    const slide = slides[this.#index];
    const errors = [...slides.keys()].filter(
      (at) => slides[at].grade && [null, slides[at].actor].includes(this.#errorsOf),
    );
    layout.title.replaceChildren(this.title, element("small", {}, slide.heading));
    const { first, summary } = this.review;
    const isOpening = this.#index === first && summary.length;
    layout.show(isOpening ? { ...slide, text: [...summary, "\n", ...slide.text] } : slide);
    this.#analyse.ariaDisabled = String(!slide.position);
    layout.text.dataset.grade = slide.grade;
    layout.node.classList.toggle("as-played", !this.#showsBest);
    layout.view.show({ ...slide.board, arrows: (this.#showsBest && slide.best) || slide.board.arrows }, ms);
    layout.describe(slide.board.sides, slide.players);
    this.graph.show(this.#index, errors);
    this.#showSwitches(slide);
    this.#showControls(errors);
  }

  /** @param {ReviewSlide} slide */
  #showSwitches({ best }) {
    const { words } = this.layout;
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
        checked: this.#errorsOf === seat,
        press: redrawing(() => (this.#errorsOf = this.#errorsOf === seat ? null : seat)),
      })),
    ]);
  }

  /** @param {number[]} errors */
  #showControls(errors) {
    const { controls, words } = this.layout;
    const here = this.#index;
    /** @type {[string, string, number | undefined][]} */
    const jumps = [
      ["«", words.errorBack, errors.findLast((at) => at < here)],
      ["‹", words.back, here - 1],
      ["›", words.onward, here + 1],
      ["»", words.errorOnward, errors.find((at) => at > here)],
    ];
    controls.show(
      jumps.map(([label, , to = -1]) => ({ label, press: this.review.slides[to] ? () => this.#goTo(to) : null })),
    );
    for (const [index, node] of [...controls.node.querySelectorAll("button")].entries())
      node.ariaLabel = node.title = jumps[index][1];
  }
}

/** Plots the winning chances through a match, and marks each error. A tap or a drag goes to that move. */
class WinChanceGraph {
  #cursor = svgElement("line", { class: "cursor", y1: 0, y2: 100 });
  #marks = svgElement("g");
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
    const picture = svgElement(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
      svgElement("polygon", { points: `0,100 ${curve} 100,100` }),
      svgElement("line", { x1: 0, x2: 100, y1: 50, y2: 50 }),
      ...starts.map((index) =>
        svgElement("line", { x1: this.#x(index - 0.5), x2: this.#x(index - 0.5), y1: 0, y2: 100 }),
      ),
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
      svgElement("path", { class: this.slides[at].grade, d: `M${this.#x(at)} ${this.y(at)}h0` });
    this.#marks.replaceChildren(...errors.map(dot));
  }

  /** @param {number} index */
  #x(index) {
    return (100 * index) / Math.max(this.slides.length - 1, 1);
  }
}
