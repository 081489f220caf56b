// Draws the checkers, and animates them from one position to the next.

import { element, reducedMotion } from "../dom.js";
import { BAR, OFF } from "./geometry.js";
import { stackLayout } from "./position.js";

/** @import {Coords, Geometry} from "./geometry.js" */

const SETTLE_MS = 130;

class Checker {
  /** @type {Coords} */
  coords = { x: 0, y: 0 };
  /** @type {Animation | null} */
  #animation = null;

  /** @param {number} seat */
  constructor(seat) {
    this.node = element("div", `checker seat${seat}`);
  }

  /** @param {Coords} coords */
  put(coords) {
    this.#animation?.cancel();
    this.node.classList.remove("flying");
    this.coords = coords;
    this.node.style.translate = `${coords.x}px ${coords.y}px`;
  }

  /**
   * @param {Coords} coords
   * @param {{ms: number, delay?: number, high?: boolean}} flight `high` is through the air, above the others
   */
  fly(coords, { ms, delay = 0, high = false }) {
    if (coords.x === this.coords.x && coords.y === this.coords.y && ms) return;
    const from = ms ? getComputedStyle(this.node).translate : "";
    this.put(coords);
    if (!ms) return;
    const translate = [from, this.node.style.translate];
    const frames = high ? { translate, scale: [1, 1.28, 1], zIndex: [60, 60] } : { translate, zIndex: [50, 50] };
    const easing = high ? "cubic-bezier(.35, .1, .25, 1)" : "ease-out";
    this.#animation = this.node.animate(frames, { duration: ms, delay, easing, fill: "backwards" });
    this.node.classList.add("flying");
    this.#animation.onfinish = () => this.node.classList.remove("flying");
  }
}

export class Checkers {
  node = element("div", "checkers");
  /** By seat, then by point, from the rail inward. */
  #stacks = [0, 1].map(() => Array.from({ length: BAR + 1 }, () => /** @type {Checker[]} */ ([])));
  /** @type {{checker: Checker, seat: number, point: number} | null} */
  #held = null;
  /** @type {{sides: Side[], geometry: Geometry} | null} */
  #shown = null;

  /**
   * @param {Side[]} sides
   * @param {Geometry} geometry
   * @param {number} ms how long a checker's flight takes
   */
  show(sides, geometry, ms) {
    const moved = new Set(sides.flatMap((side, seat) => this.#restack(seat, side.counts)));
    const dropped = this.#held && moved.has(this.#held.checker) ? this.#held.checker : null;
    if (dropped) this.#release();
    const instant = reducedMotion.matches || geometry !== this.#shown?.geometry;
    this.#shown = { sides, geometry };
    const flight = dropped ? SETTLE_MS : ms;
    this.#arrange((checker, point) => {
      if (instant || (!ms && moved.has(checker))) return { ms: 0 };
      if (!moved.has(checker) || checker === dropped) return { ms: SETTLE_MS };
      // A blot leaves for the bar only as the hitter lands.
      return point === BAR ? { ms: 1.3 * ms, delay: 0.75 * flight, high: true } : { ms, high: true };
    });
  }

  /**
   * Drags a point's top checker to these coordinates, picking it up first if none is held.
   * @param {number} seat
   * @param {number} point
   * @param {Coords} coords
   */
  drag(seat, point, coords) {
    const checker = this.#stacks[seat][point].at(-1);
    if (checker && !this.#held) {
      this.#held = { checker, seat, point };
      checker.node.classList.add("held");
      checker.node.textContent = "";
      this.#arrange(() => ({ ms: reducedMotion.matches ? 0 : SETTLE_MS }));
    }
    this.#held?.checker.put(coords);
  }

  /** Returns the dragged checker to its point. */
  putBack() {
    if (!this.#held) return;
    this.#release();
    this.#arrange(() => ({ ms: reducedMotion.matches ? 0 : 1.6 * SETTLE_MS }));
  }

  /**
   * Rings the checkers that may move, and raises the selected one.
   * @param {number} seat
   * @param {number[]} movable
   * @param {number | null} selected
   */
  highlight(seat, movable, selected) {
    for (const node of this.node.children) node.classList.remove("movable", "selected");
    for (const point of movable) {
      this.#stacks[seat][point].at(-1)?.node.classList.add(point === selected ? "selected" : "movable");
    }
  }

  #release() {
    this.#held?.checker.node.classList.remove("held");
    this.#held = null;
  }

  /**
   * Moves the spare checkers of some points to the points that lack them, and returns those.
   * @param {number} seat
   * @param {number[]} counts
   */
  #restack(seat, counts) {
    const stacks = this.#stacks[seat];
    const spare = stacks.flatMap((checkers, point) => checkers.splice(counts[point]));
    const moved = [...spare];
    stacks.forEach((checkers, point) => {
      while (checkers.length < counts[point]) {
        const checker = spare.shift() ?? new Checker(seat);
        if (!checker.node.parentNode) this.node.append(checker.node);
        checker.node.dataset.point = String(point);
        checkers.push(checker);
      }
    });
    for (const checker of spare) checker.node.remove();
    return moved;
  }

  /** @param {(checker: Checker, point: number) => {ms: number, delay?: number, high?: boolean}} flightOf */
  #arrange(flightOf) {
    if (!this.#shown) return;
    const { geometry } = this.#shown;
    const sides = structuredClone(this.#shown.sides);
    if (this.#held) sides[this.#held.seat].counts[this.#held.point] -= 1;
    for (const [seat, { counts, captives }] of sides.entries()) {
      for (const [point, count] of counts.entries()) {
        if (!count) continue;
        const { first, shown } = stackLayout(sides, seat, point, geometry);
        const resting = this.#stacks[seat][point].filter((checker) => checker !== this.#held?.checker);
        for (const [index, checker] of resting.entries()) {
          const { node } = checker;
          const top = index === count - 1;
          node.classList.toggle("off", point === OFF);
          node.classList.toggle("captive", captives.includes(point));
          node.classList.toggle("buried", index >= shown - 1 && index < count - 2);
          node.textContent = top && count > shown ? String(count) : "";
          node.style.zIndex = String(first + index + 1);
          checker.fly(geometry.slot(seat, point, first + Math.min(index, shown - 1)), flightOf(checker, point));
        }
      }
    }
  }
}
