// Turns taps and drags on a board into steps. It moves no checker but the one that was touched.

import { OFF } from "./geometry.js";

/** @import {Spot} from "./geometry.js" */
/** @import {Turn} from "./turn.js" */
/** @import {BoardView} from "./view.js" */

const DRAG_PIXELS = 7;

/**
 * @typedef {object} Listener
 * @property {(route: Step[], dragged: boolean) => void} move one checker is to make these steps
 * @property {(source: number, target: number | null) => void} refuse the tree has no such move
 * @property {(thing: "dice" | "cube" | null) => void} tap a tap that was meant for no checker
 */

export class Hand {
  /** @type {Turn | null} */
  #turn = null;
  /** @type {number | null} */
  #seat = null;
  /** @type {number | null} */
  #chosen = null;
  /** @type {{start: Spot, point: number | null, again: boolean, dragging: boolean} | null} */
  #grip = null;

  /**
   * @param {BoardView} view
   * @param {Listener} listener
   */
  constructor(view, listener) {
    this.view = view;
    this.listener = listener;
    const { surface } = view;
    surface.addEventListener("pointerdown", (event) => event.isPrimary && !event.button && this.#down(event));
    surface.addEventListener("pointermove", (event) => event.isPrimary && this.#move(view.spotOf(event)));
    surface.addEventListener("pointerup", (event) => event.isPrimary && this.#up(view.spotOf(event)));
    surface.addEventListener("pointercancel", () => this.letGo());
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /**
   * @param {number | null} seat whose checkers it touches, or null for a watcher's hand
   * @param {Turn | null} turn null while there is nothing to move
   */
  use(seat, turn) {
    const [changed, held] = [seat !== this.#seat || turn !== this.#turn, this.#grip?.point ?? null];
    // A quick player takes hold of a checker while the dice are still rolling.
    const early = seat === this.#seat && !this.#turn && turn && this.#holds(held);
    [this.#seat, this.#turn] = [seat, turn];
    if (early) this.#choose(held);
    else if (changed || (this.#chosen !== null && !turn?.sources.includes(this.#chosen))) this.letGo();
    else this.#mark();
  }

  /** Puts down the checker that is chosen or held, and says whether there was one. */
  letGo() {
    const had = this.#chosen !== null;
    this.#chosen = this.#grip = null;
    this.view.checkers.putBack();
    this.#mark();
    return had;
  }

  /** @param {Spot} spot */
  #pointAt(spot) {
    return this.#seat === null ? null : this.view.geometry.pointAt(this.#seat, spot);
  }

  /**
   * Whether one of the seat's checkers is in play on a point.
   * @param {number | null} point
   * @returns {point is number}
   */
  #holds(point) {
    return Boolean(point && this.#seat !== null && this.view.diagram?.sides[this.#seat].counts[point]);
  }

  /** @param {number | null} target */
  #routeTo(target) {
    return this.#chosen === null || target === null ? undefined : this.#turn?.routes(this.#chosen).get(target);
  }

  /** @param {number | null} aimed */
  #mark(aimed = null) {
    const routes = [...((this.#chosen !== null && this.#turn?.routes(this.#chosen)) || [])];
    this.view.mark({
      seat: this.#seat ?? 0,
      movable: this.#chosen === null ? this.#turn?.sources : [this.#chosen],
      chosen: this.#chosen,
      landings: routes.filter(([, route]) => route.length === 1).map(([target]) => target),
      further: routes.filter(([, route]) => route.length > 1).map(([target]) => target),
      aimed,
    });
  }

  /** @param {number | null} point */
  #choose(point) {
    this.#chosen = point !== null && this.#turn?.sources.includes(point) ? point : null;
    this.#mark();
  }

  /** @param {PointerEvent} event */
  #down(event) {
    const start = this.view.spotOf(event);
    const point = this.view.thingAt(start) === "dice" ? null : this.#pointAt(start);
    this.#grip = { start, point, again: point !== null && point === this.#chosen, dragging: false };
    this.view.surface.setPointerCapture(event.pointerId);
    // On a landing of the chosen checker a tap puts that one down, while a drag takes up another.
    if (this.#holds(point) && !this.#routeTo(point)) this.#choose(point);
  }

  /** @param {Spot} spot */
  #move(spot) {
    const [grip, aimed] = [this.#grip, this.#pointAt(spot)];
    if (grip && !grip.dragging && Math.hypot(spot.x - grip.start.x, spot.y - grip.start.y) > DRAG_PIXELS) {
      grip.dragging = true;
      if (this.#holds(grip.point)) this.#choose(grip.point);
    }
    if (grip?.dragging && this.#seat !== null && this.#holds(grip.point)) {
      const captive = this.view.diagram?.sides[this.#seat].captives.includes(grip.point);
      if (!captive) this.view.checkers.carry(this.#seat, grip.point, spot);
    }
    if (this.#chosen !== null) this.#mark(aimed);
    this.view.surface.classList.toggle("grabbable", aimed !== null && Boolean(this.#turn?.sources.includes(aimed)));
  }

  /** @param {Spot} spot */
  #up(spot) {
    const [grip, target] = [this.#grip, this.#pointAt(spot)];
    if (!grip) return;
    this.#grip = null;
    // A drag that ends on its own point is a tap by an unsteady finger.
    if (!grip.dragging || target === grip.point) {
      this.view.checkers.putBack();
      return this.#tap(grip.point, this.view.thingAt(grip.start), grip.again);
    }
    const route = this.#holds(grip.point) ? this.#routeTo(target) : undefined;
    if (route) return this.#play(route, true);
    this.letGo();
    if (!this.#turn && !this.#holds(grip.point)) this.listener.tap(null);
    else if (grip.point && target !== null) this.listener.refuse(grip.point, target);
  }

  /**
   * @param {number | null} point
   * @param {"dice" | "cube" | null} thing
   * @param {boolean} again whether its checker was chosen already
   */
  #tap(point, thing, again) {
    const [chosen, route] = [this.#chosen, this.#routeTo(point)];
    if (route) return this.#play(route, false);
    if (again) return void this.letGo();
    if (chosen !== null && chosen === point) return;
    this.letGo();
    if (!this.#turn || this.#turn.complete || point === null || thing) return this.listener.tap(thing);
    if (chosen !== null) return this.listener.refuse(chosen, point);
    if (this.#holds(point)) return this.listener.refuse(point, null);
    // With no checker chosen, a tap on a landing is enough where it is plain which checker is meant.
    const steps = this.#turn.next()?.filter(([, target]) => target === point) ?? [];
    if (steps.length === 1 || (steps.length && point === OFF)) this.#play([steps[0]], false);
    else this.listener.tap(null);
  }

  /**
   * @param {Step[]} route
   * @param {boolean} dragged
   */
  #play(route, dragged) {
    this.#chosen = null;
    this.listener.move(route, dragged);
    this.letGo();
  }
}
