// Holds the viewer's steps until Done sends them. They are kept in this tab, and survive a reload.

import { Turn } from "../board/turn.js";
import { tabStore } from "../storage.js";
import { playEffect } from "./effects.js";

/** @import {DisplayedPosition} from "./animation.js" */

const STEP_MS = 240;

/**
 * @typedef {object} Listener
 * @property {(order: Order) => Promise<Answer>} send
 * @property {() => void} changed
 * @property {() => void} finish ends the turn, for a player who has quick play on
 */

export class TurnEditor {
  /** @type {Turn | null} */
  turn = null;
  #state;
  /** The position and dice that the turn is for. */
  #positionKey = "";
  /** The position and dice, with the server's own steps: from the chat's buttons, or a play that the coach holds. */
  #basisKey = "";

  /**
   * @param {DisplayedPosition} displayed
   * @param {State} state
   * @param {Listener} listener
   */
  constructor(displayed, state, listener) {
    this.displayed = displayed;
    this.#state = state;
    this.listener = listener;
  }

  /**
   * Takes a new state, whose steps replace the page's if they changed. Returns whether that happened in mid-turn.
   * @param {State} state
   */
  update(state) {
    const { move, turn, board } = (this.#state = state);
    if (!move) {
      if (this.turn) tabStore.set(this.#key, null);
      [this.turn, this.#positionKey, this.#basisKey] = [null, "", ""];
      return false;
    }
    const positionKey = JSON.stringify([turn, board.sides, board.dice]);
    const basis = positionKey + JSON.stringify(move.steps);
    const [begins, rebased] = [positionKey !== this.#positionKey, basis !== this.#basisKey];
    [this.#positionKey, this.#basisKey] = [positionKey, basis];
    if (begins || !this.turn) this.turn = new Turn();
    if (move.tree) this.turn.addTree(move.tree);
    if (!rebased) return false;
    const saved = begins ? tabStore.get(this.#key) : null;
    const replaced = this.turn.replaceSteps(saved?.basis === basis ? saved.steps : move.steps);
    this.#save();
    this.#fetchMoreTree();
    return replaced && !begins;
  }

  /** Copies the turn's steps to the displayed position, for its next drawing. */
  copyToDisplay() {
    this.displayed.mover = this.#state.actor ?? 0;
    this.displayed.steps = this.turn?.steps ?? [];
  }

  /**
   * @param {Step[]} route
   * @param {boolean} dragged
   */
  async move(route, dragged) {
    const { turn } = this;
    turn?.add(route);
    const steps = turn?.steps;
    this.displayed.move(route, dragged ? 0 : STEP_MS, true);
    this.#save();
    this.listener.changed();
    const asked = this.#fetchMoreTree();
    if (!turn?.complete) await asked;
    if (this.#state.move?.quick && this.turn?.steps === steps && turn?.complete) this.listener.finish();
  }

  undo() {
    this.turn?.undo();
    playEffect("checker");
    this.#save();
    this.listener.changed();
    this.#fetchMoreTree();
  }

  /** Takes every step back. */
  clear() {
    this.turn?.replaceSteps([]);
    this.#save();
  }

  /**
   * Builds an order that carries the steps made so far.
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
    if (this.turn) tabStore.set(this.#key, { basis: this.#basisKey, steps: this.turn.steps });
  }

  /** Fetches the next part of a large tree, if a gesture from here could go beyond the parts received. */
  async #fetchMoreTree() {
    const { turn } = this;
    if (!turn || turn.knowsEveryRoute) return;
    const { tree } = await this.listener.send(this.order("tree"));
    if (tree) turn.addTree(tree);
    this.listener.changed();
  }
}
