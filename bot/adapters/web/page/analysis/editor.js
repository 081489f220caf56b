// Turns taps, drags and keys on a board into changes of its set-up, according to the chosen tool.

import { BAR, OFF } from "../board/geometry.js";
import { stackLayout } from "../board/position.js";
import { withCount, withMove, withNextPin } from "./setup.js";

/** @import {Coords} from "../board/geometry.js" */
/** @import {BoardView} from "../board/view.js" */
/** @import {Stack} from "./setup.js" */

const DRAG_PIXELS = 7;
const SEATS = [0, 1];

/** @typedef {"move" | "remove" | "pin" | 0 | 1} Tool A number adds that seat's checkers. */

/**
 * @typedef {object} Subject
 * @property {Setup} setup
 * @property {GameRules} rules
 * @property {(setup: Setup) => void} change
 * @property {(object: "dice" | "cube") => void} onObjectTap
 * @property {() => void} onNothingToPin
 */

export class Editor {
  /** @type {Tool} */
  tool = "move";
  /** @type {Stack | null} */
  #selected = null;
  /** @type {{start: Coords, stack: Stack | null, dragging: boolean} | null} */
  #press = null;

  /**
   * @param {BoardView} view
   * @param {Subject} subject
   */
  constructor(view, subject) {
    this.view = view;
    this.subject = subject;
    const { surface } = view;
    surface.addEventListener("pointerdown", (event) => event.isPrimary && this.#onPointerDown(event));
    surface.addEventListener("pointermove", (event) => event.isPrimary && this.#onPointerMove(view.coordsOf(event)));
    surface.addEventListener("pointerup", (event) => event.isPrimary && this.#onPointerUp(view.coordsOf(event)));
    surface.addEventListener("pointercancel", () => this.deselect());
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /** Puts down the selected or dragged checker. Returns whether there was one. */
  deselect() {
    const had = this.#selected !== null;
    this.#selected = this.#press = null;
    this.view.checkers.putBack();
    this.view.highlight({ seat: 0 });
    return had;
  }

  /**
   * Uses a tool at these coordinates.
   * @param {Coords} coords
   * @param {Tool} tool
   */
  use(coords, tool = this.tool) {
    const { setup, rules } = this.subject;
    const stack = this.stackAt(coords);
    if (tool === "move") return this.#selected ? this.#drop(this.#selected, coords) : this.#select(stack);
    if (tool === "pin") {
      const pinned = withNextPin(setup, rules, this.view.geometry.pointAt(0, coords) ?? OFF);
      return pinned ? this.subject.change(pinned) : this.subject.onNothingToPin();
    }
    if (tool !== "remove") return this.setCount(tool, coords, (count) => count + 1);
    if (stack) this.setCount(stack.seat, coords, (count) => count - 1);
  }

  /**
   * Changes how many checkers a seat has on the point at these coordinates.
   * @param {number} seat
   * @param {Coords} coords
   * @param {(count: number) => number} changed
   */
  setCount(seat, coords, changed) {
    const { setup, rules } = this.subject;
    const point = this.view.geometry.pointAt(seat, coords);
    if (point) this.subject.change(withCount(setup, rules, { seat, point }, changed(setup.sides[seat].counts[point])));
  }

  /**
   * The checkers at these coordinates. Where both sides have some on a point, the bar or the trays, the nearer.
   * @param {Coords} coords
   * @returns {Stack | null}
   */
  stackAt(coords) {
    const [{ geometry }, { sides }] = [this.view, this.subject.setup];
    const checkers = SEATS.flatMap((seat) => {
      const point = geometry.pointAt(seat, coords);
      if (point === null) return [];
      const { first, shown } = stackLayout(sides, seat, point, geometry);
      const distance = (/** @type {number} */ index) => Math.abs(geometry.slot(seat, point, index).y - coords.y);
      return Array.from({ length: shown }, (_, index) => ({ seat, point, distance: distance(first + index) }));
    });
    return checkers.sort((one, other) => one.distance - other.distance)[0] ?? null;
  }

  /** @param {Stack | null} stack */
  #select(stack) {
    this.#selected = stack;
    if (stack) this.view.highlight({ seat: stack.seat, movable: [stack.point], selected: stack.point });
  }

  /**
   * Moves a checker to these coordinates. Beside the points it comes off.
   * @param {Stack} stack
   * @param {Coords} coords
   */
  #drop(stack, coords) {
    const { setup, rules } = this.subject;
    const { geometry } = this.view;
    const isInTray = geometry.pointAt(1 - stack.seat, coords) === OFF;
    const target = isInTray ? OFF : (geometry.pointAt(stack.seat, coords) ?? OFF);
    if (target !== BAR || rules.contact === "hit") this.subject.change(withMove(setup, rules, stack, target));
    this.deselect();
  }

  /** @param {PointerEvent} event */
  #onPointerDown(event) {
    const start = this.view.coordsOf(event);
    if (event.button === 2) this.use(start, "remove");
    if (event.button) return;
    this.#press = { start, stack: this.view.objectAt(start) ? null : this.stackAt(start), dragging: false };
    this.view.surface.setPointerCapture(event.pointerId);
  }

  /** @param {Coords} coords */
  #onPointerMove(coords) {
    const press = this.#press;
    this.view.surface.classList.toggle("grabbable", this.tool === "move" && Boolean(this.stackAt(coords)));
    if (!press?.stack) return;
    press.dragging ||= Math.hypot(coords.x - press.start.x, coords.y - press.start.y) > DRAG_PIXELS;
    if (!press.dragging) return;
    const { seat, point } = press.stack;
    const hovered = this.view.geometry.pointAt(seat, coords) ?? OFF;
    this.view.checkers.drag(seat, point, coords);
    this.view.highlight({ seat, targets: [hovered], hovered });
  }

  /** @param {Coords} coords */
  #onPointerUp(coords) {
    const press = this.#press;
    if (!press) return;
    this.#press = null;
    const { start, stack, dragging } = press;
    // A drag that ends on its own point is a tap by an unsteady finger.
    if (stack && dragging && this.view.geometry.pointAt(stack.seat, coords) !== stack.point) {
      return this.#drop(stack, coords);
    }
    if (dragging) this.deselect();
    const object = this.tool === "move" && !this.#selected && this.view.objectAt(start);
    if (object) this.subject.onObjectTap(object);
    else this.use(start);
  }
}
