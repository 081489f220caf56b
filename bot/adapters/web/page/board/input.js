// Turns taps and drags on a board into steps. It moves no checker but the one that was touched.

import { OFF } from "./geometry.js";

/** @import {Coords} from "./geometry.js" */
/** @import {Turn} from "./turn.js" */
/** @import {BoardView} from "./view.js" */

const DRAG_PIXELS = 7;

/**
 * @typedef {object} Listener
 * @property {(route: Step[], dragged: boolean) => void} move one checker is to make these steps
 * @property {(source: number, target: number | null) => void} refuse the tree has no such move
 * @property {(object: "dice" | "cube" | null) => void} tap a tap that was meant for no checker
 */

export class PointerInput {
  /** @type {Turn | null} */
  #turn = null;
  /** @type {number | null} */
  #seat = null;
  /** @type {number | null} */
  #selected = null;
  /** @type {{start: Coords, point: number | null, wasSelected: boolean, dragging: boolean} | null} */
  #press = null;

  /**
   * @param {BoardView} view
   * @param {Listener} listener
   */
  constructor(view, listener) {
    this.view = view;
    this.listener = listener;
    const { surface } = view;
    surface.addEventListener("pointerdown", (event) => event.isPrimary && !event.button && this.#onPointerDown(event));
    surface.addEventListener("pointermove", (event) => event.isPrimary && this.#onPointerMove(view.coordsOf(event)));
    surface.addEventListener("pointerup", (event) => event.isPrimary && this.#onPointerUp(view.coordsOf(event)));
    surface.addEventListener("pointercancel", () => this.deselect());
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /**
   * Sets whose checkers can be touched, and the turn that says where they may go.
   * @param {number | null} seat whose checkers it touches, or null for a watcher
   * @param {Turn | null} turn null while there is nothing to move
   */
  setTurn(seat, turn) {
    const [changed, held] = [seat !== this.#seat || turn !== this.#turn, this.#press?.point ?? null];
    // A quick player takes hold of a checker while the dice are still rolling.
    const early = seat === this.#seat && !this.#turn && turn && this.#hasChecker(held);
    [this.#seat, this.#turn] = [seat, turn];
    if (early) this.#select(held);
    else if (changed || (this.#selected !== null && !turn?.sources.includes(this.#selected))) this.deselect();
    else this.#highlight();
  }

  /** Puts down the selected or dragged checker. Returns whether there was one. */
  deselect() {
    const had = this.#selected !== null;
    this.#selected = this.#press = null;
    this.view.checkers.putBack();
    this.#highlight();
    return had;
  }

  /** @param {Coords} coords */
  #pointAt(coords) {
    return this.#seat === null ? null : this.view.geometry.pointAt(this.#seat, coords);
  }

  /**
   * Whether one of the seat's checkers is in play on a point.
   * @param {number | null} point
   * @returns {point is number}
   */
  #hasChecker(point) {
    return Boolean(point && this.#seat !== null && this.view.diagram?.sides[this.#seat].counts[point]);
  }

  /** @param {number | null} target */
  #routeTo(target) {
    return this.#selected === null || target === null ? undefined : this.#turn?.routes(this.#selected).get(target);
  }

  /** @param {number | null} hovered */
  #highlight(hovered = null) {
    const routes = [...((this.#selected !== null && this.#turn?.routes(this.#selected)) || [])];
    this.view.highlight({
      seat: this.#seat ?? 0,
      movable: this.#selected === null ? this.#turn?.sources : [this.#selected],
      selected: this.#selected,
      targets: routes.filter(([, route]) => route.length === 1).map(([target]) => target),
      farTargets: routes.filter(([, route]) => route.length > 1).map(([target]) => target),
      hovered,
    });
  }

  /** @param {number | null} point */
  #select(point) {
    this.#selected = point !== null && this.#turn?.sources.includes(point) ? point : null;
    this.#highlight();
  }

  /** @param {PointerEvent} event */
  #onPointerDown(event) {
    const start = this.view.coordsOf(event);
    const point = this.view.objectAt(start) === "dice" ? null : this.#pointAt(start);
    this.#press = { start, point, wasSelected: point !== null && point === this.#selected, dragging: false };
    this.view.surface.setPointerCapture(event.pointerId);
    // On a target of the selected checker, a tap moves that checker, while a drag picks up another.
    if (this.#hasChecker(point) && !this.#routeTo(point)) this.#select(point);
  }

  /** @param {Coords} coords */
  #onPointerMove(coords) {
    const [press, hovered] = [this.#press, this.#pointAt(coords)];
    if (press && !press.dragging && Math.hypot(coords.x - press.start.x, coords.y - press.start.y) > DRAG_PIXELS) {
      press.dragging = true;
      if (this.#hasChecker(press.point)) this.#select(press.point);
    }
    if (press?.dragging && this.#seat !== null && this.#hasChecker(press.point)) {
      const captive = this.view.diagram?.sides[this.#seat].captives.includes(press.point);
      if (!captive) this.view.checkers.drag(this.#seat, press.point, coords);
    }
    if (this.#selected !== null) this.#highlight(hovered);
    this.view.surface.classList.toggle("grabbable", hovered !== null && Boolean(this.#turn?.sources.includes(hovered)));
  }

  /** @param {Coords} coords */
  #onPointerUp(coords) {
    const [press, target] = [this.#press, this.#pointAt(coords)];
    if (!press) return;
    this.#press = null;
    // A drag that ends on its own point is a tap by an unsteady finger.
    if (!press.dragging || target === press.point) {
      this.view.checkers.putBack();
      return this.#tap(press.point, this.view.objectAt(press.start), press.wasSelected);
    }
    const route = this.#hasChecker(press.point) ? this.#routeTo(target) : undefined;
    if (route) return this.#play(route, true);
    this.deselect();
    if (!this.#turn && !this.#hasChecker(press.point)) this.listener.tap(null);
    else if (press.point && target !== null) this.listener.refuse(press.point, target);
  }

  /**
   * @param {number | null} point
   * @param {"dice" | "cube" | null} object
   * @param {boolean} wasSelected whether its checker was selected already
   */
  #tap(point, object, wasSelected) {
    const [selected, route] = [this.#selected, this.#routeTo(point)];
    if (route) return this.#play(route, false);
    if (wasSelected) return void this.deselect();
    if (selected !== null && selected === point) return;
    this.deselect();
    if (!this.#turn || this.#turn.complete || point === null || object) return this.listener.tap(object);
    if (selected !== null) return this.listener.refuse(selected, point);
    if (this.#hasChecker(point)) return this.listener.refuse(point, null);
    // With no checker selected, a tap on a target is enough if only one checker can be meant.
    const steps = this.#turn.next()?.filter(([, target]) => target === point) ?? [];
    if (steps.length === 1 || (steps.length && point === OFF)) this.#play([steps[0]], false);
    else this.listener.tap(null);
  }

  /**
   * @param {Step[]} route
   * @param {boolean} dragged
   */
  #play(route, dragged) {
    this.#selected = null;
    this.listener.move(route, dragged);
    this.deselect();
  }
}
