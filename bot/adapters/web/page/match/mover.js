// The viewer's turn at the checkers. A step is shown at once, and the server hears of it afterwards.

import { Turn } from "../board/turn.js";
import { play } from "./effects.js";

/** @import {Stage} from "./stage.js" */

const STEP_MS = 240;

export class Mover {
  /** @type {Turn | null} */
  turn = null;
  #number = -1;
  #seat = 0;
  /** Orders that change the steps and are still unanswered. Until then, the page knows the steps better. */
  #sending = 0;
  /** @type {Step[]} as the server last had them */
  #stored = [];

  /**
   * @param {Stage} stage
   * @param {(order: Order) => Promise<Answer>} send
   * @param {() => void} changed
   */
  constructor(stage, send, changed) {
    this.stage = stage;
    this.send = send;
    this.changed = changed;
  }

  /** @param {State} state */
  follow({ move, turn, actor }) {
    if (!move || turn !== this.#number) this.turn = move && new Turn();
    [this.#number, this.#seat, this.#stored] = [move ? turn : -1, actor ?? 0, move?.steps ?? []];
    if (move?.tree) this.turn?.learn(move.tree);
    if (!this.#sending) this.turn?.adopt(this.#stored);
  }

  /** Puts the turn's steps on the stage, for its next drawing. */
  place() {
    this.stage.mover = this.#seat;
    this.stage.steps = this.turn?.steps ?? [];
  }

  /**
   * @param {Step[]} route
   * @param {boolean} dragged
   */
  move(route, dragged) {
    this.turn?.add(route);
    this.stage.move(route, dragged ? 0 : STEP_MS, true);
    this.#store();
  }

  undo() {
    this.turn?.undo();
    play("checker");
    this.#store();
  }

  /**
   * An order that speaks of the steps made so far.
   * @param {string} verb
   * @param {object} details
   * @returns {Order}
   */
  order(verb, details = {}) {
    return { do: verb, turn: this.#number, steps: this.turn?.steps.map((step) => step.slice(0, 2)) ?? [], ...details };
  }

  async #store() {
    this.#sending += 1;
    const answered = this.send(this.order("move"));
    this.changed();
    await answered;
    if (!--this.#sending) this.turn?.adopt(this.#stored);
    this.changed();
  }
}
