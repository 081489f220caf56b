// Animates a match's rolls, plays and cube actions.

import { applySteps, commonStepCount, markUsedDice } from "../board/position.js";
import { reducedMotion, sleep } from "../dom.js";
import { playEffect } from "./effects.js";

/** @import {BoardView} from "../board/view.js" */

const DROP_MS = 90;

/** The position on the screen, which may be behind the server's state, or ahead of it by a few steps. */
export class DisplayedPosition {
  /** @type {Diagram} the position before `steps` */
  board;
  mover = 0;
  /** @type {Step[]} */
  steps = [];

  /**
   * @param {BoardView} view
   * @param {Diagram} board
   * @param {(sides: Side[]) => void} onDraw
   */
  constructor(view, board, onDraw) {
    this.view = view;
    this.board = board;
    this.onDraw = onDraw;
  }

  /**
   * @param {Partial<Diagram>} changes
   * @param {number} ms how long the checkers take to follow
   */
  draw(changes = {}, ms = 0) {
    const board = (this.board = { ...this.board, ...changes });
    const sides = applySteps(board.sides, this.mover, this.steps, this.view.geometry);
    this.view.show({ ...board, sides, dice: markUsedDice(board.dice ?? [], this.steps) }, ms);
    this.onDraw(sides);
  }

  /**
   * Moves one checker along a route, with a sound as it lands.
   * @param {Step[]} route
   * @param {number} ms 0 for a checker that was dropped there
   * @param {boolean} own
   */
  move(route, ms, own) {
    const { mover } = this;
    this.steps = [...this.steps, ...route];
    this.draw({ arrows: [] }, ms || 3 * DROP_MS);
    const captures = route.filter(([, , , capture]) => capture);
    const land = () => {
      playEffect(captures.length ? "hit" : "checker", own || captures.length > 0);
      for (const [, target] of captures) this.view.flashHit(mover, target);
    };
    setTimeout(land, reducedMotion.matches ? 0 : 0.9 * ms || DROP_MS);
  }

  /** Makes the steps part of the position, and removes the dice. */
  endTurn() {
    const sides = applySteps(this.board.sides, this.mover, this.steps, this.view.geometry);
    this.steps = [];
    this.draw({ sides, dice: [] });
  }
}

const MS = { dice: 780, step: 360, between: 110, glance: 320, reading: 1300, setUp: 650 };
/** Animations speed up when this many events are queued. */
const BACKLOG = 5;

/**
 * @typedef {object} AnimationListener
 * @property {() => State} state the newest
 * @property {(words: RichText) => void} log
 * @property {(ended: MatchEvent & {kind: "ended"}) => Promise<void>} acknowledge
 * @property {() => void} changed the animations have started or stopped
 */

/** Animates a match's events one after another, until the screen has caught up with the server. */
export class AnimationQueue {
  /** @type {MatchEvent[]} */
  #queue = [];
  #rolledTurn = -1;
  #spedUp = false;
  playing = false;
  /** Whether the last play was animated. If not, arrows show it. */
  lastPlayAnimated = false;

  /**
   * @param {DisplayedPosition} displayed
   * @param {AnimationListener} listener
   */
  constructor(displayed, listener) {
    this.displayed = displayed;
    this.listener = listener;
  }

  /** Whether the bot has rolled for the viewer, who is to tap before the dice are shown. */
  get diceHidden() {
    const [next, ...later] = this.#queue;
    const { move, turn, rollsForMe } = this.listener.state();
    const last = next?.kind === "rolled" && later.every(({ kind }) => kind === "said");
    return last && move?.steps.length === 0 && !rollsForMe && turn !== this.#rolledTurn;
  }

  /** Shows this turn's dice, once the viewer has asked to roll. */
  revealDice() {
    this.#rolledTurn = this.listener.state().turn;
    if (this.#queue.length) this.add([]);
  }

  speedUp() {
    this.#spedUp = this.playing;
  }

  /** @param {MatchEvent[]} events */
  async add(events) {
    this.#queue.push(...events);
    if (this.playing) return;
    while (this.#queue.length && !this.diceHidden) {
      if (!this.playing) {
        this.playing = true;
        this.listener.changed();
      }
      await this.#animate(/** @type {MatchEvent} */ (this.#queue.shift()));
    }
    this.playing = this.#spedUp = false;
    this.listener.changed();
  }

  /** @param {number} ms */
  #duration(ms) {
    if (document.hidden || reducedMotion.matches) return 0;
    if (this.#spedUp || this.#queue.length >= BACKLOG) return 0.35 * ms;
    // Shorter on a clock, because the viewer's delay is running out meanwhile.
    return this.listener.state().clocks ? 0.7 * ms : ms;
  }

  /** @param {number} ms */
  async #wait(ms) {
    if (this.#duration(ms)) await sleep(this.#duration(ms));
  }

  /** @param {MatchEvent} event */
  async #animate(event) {
    const { displayed, listener } = this;
    const own = "seat" in event && listener.state().seats.includes(event.seat);
    if (event.kind === "played") return this.#animatePlay(event, own);
    if (event.kind === "opened") return this.#animateOpening(event);
    listener.log(event.words);
    if (event.kind === "rolled") {
      displayed.steps = [];
      await this.#animateRoll(event.uses, event.seat, own);
    } else if (event.kind === "cube") {
      displayed.draw({ cube: event.cube });
      playEffect("cube", !own);
      await this.#wait(2 * MS.glance);
    } else if (event.kind === "ended") {
      displayed.steps = [];
      displayed.draw({ sides: event.sides, cube: event.cube, dice: [], arrows: [] }, this.#duration(MS.step));
      await listener.acknowledge(event);
    }
  }

  /**
   * @param {Die[]} dice
   * @param {number} seat
   * @param {boolean} own
   */
  async #animateRoll(dice, seat, own) {
    const { displayed } = this;
    // Where two share the device, the numbers are the mover's.
    const numbering = this.listener.state().seats.length > 1 ? seat : displayed.board.numbering;
    displayed.view.prompt("");
    displayed.draw({ dice: [] });
    displayed.draw({ dice, numbering });
    displayed.view.roll(this.#duration(MS.dice));
    playEffect("dice", own);
    await this.#wait(0.9 * MS.dice);
  }

  /** @param {MatchEvent & {kind: "opened"}} opened */
  async #animateOpening({ dice: values, sides, cube, uses, words }) {
    const { displayed } = this;
    displayed.steps = [];
    displayed.draw({ sides, cube, dice: [], arrows: [] }, this.#duration(MS.setUp));
    await this.#wait(MS.setUp);
    await this.#animateRoll(
      values.map((value, seat) => ({ seat, value })),
      Number(values[1] > values[0]),
      true,
    );
    this.listener.log(words);
    await this.#wait(2 * MS.glance);
    displayed.draw({ dice: uses });
  }

  /**
   * @param {MatchEvent & {kind: "played"}} played
   * @param {boolean} own
   */
  async #animatePlay({ seat, steps, rule, words }, own) {
    const { displayed } = this;
    // The viewer's own steps are on the board already, unless the turn was finished some other way.
    const made = seat === displayed.mover ? commonStepCount(displayed.steps, steps) : 0;
    const entered = made > 0 && made === steps.length;
    [displayed.mover, displayed.steps] = [seat, steps.slice(0, made)];
    displayed.draw({}, MS.step);
    displayed.view.prompt(rule, 1 - seat);
    if (!entered) await this.#wait(MS.glance);
    for (const step of steps.slice(made)) {
      displayed.move([step], this.#duration(MS.step), own);
      await this.#wait(MS.step * (step[3] === "hit" ? 1.9 : 1) + MS.between);
    }
    this.listener.log(rule ? [...words, ` ${rule}`] : words);
    this.lastPlayAnimated = entered || this.#duration(1) > 0;
    // A lost turn has no motion to reduce, and its dice need a moment to be read.
    if (!steps.length && !document.hidden) await sleep(this.#duration(MS.reading) || MS.glance);
    else if (!entered) await this.#wait(rule ? MS.reading / 2 : MS.between);
    displayed.view.prompt("");
    displayed.endTurn();
  }
}
