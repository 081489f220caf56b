// The viewer's turn at the checkers. Its steps stay in this tab, through a reload too, until Done sends them.

import { Turn } from "../board/turn.js";
import { tabMemory } from "../dom.js";
import { play } from "./effects.js";

/** @import {Stage} from "./stage.js" */

const STEP_MS = 240;

/**
 * @typedef {object} Listener
 * @property {(order: Order) => Promise<Answer>} send
 * @property {() => void} changed
 * @property {() => void} finish ends the turn, for a player who has quick play on
 */

export class Mover {
  /** @type {Turn | null} */
  turn = null;
  #state;
  /** The position and dice that the turn is for. */
  #problem = "";
  /** That, and the server's own steps: those of the chat's buttons, or a play that the coach holds. */
  #basis = "";

  /**
   * @param {Stage} stage
   * @param {State} state
   * @param {Listener} listener
   */
  constructor(stage, state, listener) {
    this.stage = stage;
    this.#state = state;
    this.listener = listener;
  }

  /**
   * Follows the server, whose steps replace the page's whenever they change. Says whether they did so in mid-turn.
   * @param {State} state
   */
  follow(state) {
    const { move, turn, board } = (this.#state = state);
    if (!move) {
      if (this.turn) tabMemory.set(this.#key, null);
      [this.turn, this.#problem, this.#basis] = [null, "", ""];
      return false;
    }
    const problem = JSON.stringify([turn, board.sides, board.dice]);
    const basis = problem + JSON.stringify(move.steps);
    const [begins, rebased] = [problem !== this.#problem, basis !== this.#basis];
    [this.#problem, this.#basis] = [problem, basis];
    if (begins || !this.turn) this.turn = new Turn();
    if (move.tree) this.turn.learn(move.tree);
    if (!rebased) return false;
    const saved = begins ? tabMemory.get(this.#key) : null;
    const replaced = this.turn.adopt(saved?.basis === basis ? saved.steps : move.steps);
    this.#save();
    this.#completeTree();
    return replaced && !begins;
  }

  /** Puts the turn's steps on the stage, for its next drawing. */
  place() {
    this.stage.mover = this.#state.actor ?? 0;
    this.stage.steps = this.turn?.steps ?? [];
  }

  /**
   * @param {Step[]} route
   * @param {boolean} dragged
   */
  async move(route, dragged) {
    const { turn } = this;
    turn?.add(route);
    const steps = turn?.steps;
    this.stage.move(route, dragged ? 0 : STEP_MS, true);
    this.#save();
    this.listener.changed();
    const asked = this.#completeTree();
    if (!turn?.complete) await asked;
    if (this.#state.move?.quick && this.turn?.steps === steps && turn?.complete) this.listener.finish();
  }

  undo() {
    this.turn?.undo();
    play("checker");
    this.#save();
    this.listener.changed();
    this.#completeTree();
  }

  /** Takes every step back. */
  clear() {
    this.turn?.adopt([]);
    this.#save();
  }

  /**
   * An order that speaks of the steps made so far.
   * @param {string} verb
   * @param {object} details
   * @returns {Order}
   */
  order(verb, details = {}) {
    const steps = this.turn?.steps.map((step) => step.slice(0, 2)) ?? [];
    return { do: verb, turn: this.#state.turn, steps, ...details };
  }

  get #key() {
    return `steps:${this.#state.match}`;
  }

  #save() {
    if (this.turn) tabMemory.set(this.#key, { basis: this.#basis, steps: this.turn.steps });
  }

  /** A large tree comes in parts. Asks for the next one if a gesture from here could go beyond those in hand. */
  async #completeTree() {
    const { turn } = this;
    if (!turn || turn.knowsEveryRoute) return;
    const { tree } = await this.listener.send(this.order("tree"));
    if (tree) turn.learn(tree);
    this.listener.changed();
  }
}
