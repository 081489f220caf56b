// Acts out what has happened, one thing after another, until the screen has caught up with the server.

import { shared } from "../board/position.js";
import { pause, reducedMotion } from "../dom.js";
import { play } from "./effects.js";

/** @import {Stage} from "./stage.js" */

const MS = { dice: 780, step: 360, between: 110, glance: 320, reading: 1300, setUp: 650 };
/** With this many happenings in hand, it hurries. */
const BEHIND = 5;

/**
 * @typedef {object} Audience
 * @property {() => State} state the newest
 * @property {(words: Words) => void} note
 * @property {(ended: Happening & {kind: "ended"}) => Promise<void>} acknowledge
 * @property {() => void} changed the story has begun, or stopped
 */

export class Story {
  /** @type {Happening[]} */
  #queue = [];
  #rolledTurn = -1;
  #hurried = false;
  telling = false;
  /** Whether the last play was seen in motion. If not, its arrows stand in. */
  seen = false;

  /**
   * @param {Stage} stage
   * @param {Audience} audience
   */
  constructor(stage, audience) {
    this.stage = stage;
    this.audience = audience;
  }

  /** Whether the bot has rolled for the viewer, who is to tap before the dice are shown. */
  get veiled() {
    const [next, ...later] = this.#queue;
    const { move, turn, rollsForMe } = this.audience.state();
    const last = next?.kind === "rolled" && later.every(({ kind }) => kind === "said");
    return last && move?.steps.length === 0 && !rollsForMe && turn !== this.#rolledTurn;
  }

  /** The viewer has asked for this turn's dice. */
  unveil() {
    this.#rolledTurn = this.audience.state().turn;
    if (this.#queue.length) this.add([]);
  }

  hurry() {
    this.#hurried = this.telling;
  }

  /** @param {Happening[]} happenings */
  async add(happenings) {
    this.#queue.push(...happenings);
    if (this.telling) return;
    while (this.#queue.length && !this.veiled) {
      if (!this.telling) {
        this.telling = true;
        this.audience.changed();
      }
      await this.#tell(/** @type {Happening} */ (this.#queue.shift()));
    }
    this.telling = this.#hurried = false;
    this.audience.changed();
  }

  /** @param {number} ms */
  #paced(ms) {
    if (document.hidden || reducedMotion.matches) return 0;
    if (this.#hurried || this.#queue.length >= BEHIND) return 0.35 * ms;
    // The viewer's delay is running out meanwhile.
    return this.audience.state().clocks ? 0.7 * ms : ms;
  }

  /** @param {number} ms */
  async #wait(ms) {
    if (this.#paced(ms)) await pause(this.#paced(ms));
  }

  /** @param {Happening} happening */
  async #tell(happening) {
    const { stage, audience } = this;
    const own = "seat" in happening && audience.state().seats.includes(happening.seat);
    if (happening.kind === "played") return this.#play(happening, own);
    if (happening.kind === "opened") return this.#open(happening);
    audience.note(happening.words);
    if (happening.kind === "rolled") {
      stage.steps = [];
      await this.#roll(happening.uses, happening.seat, own);
    } else if (happening.kind === "cube") {
      stage.draw({ cube: happening.cube });
      play("cube", !own);
      await this.#wait(2 * MS.glance);
    } else if (happening.kind === "ended") {
      stage.steps = [];
      stage.draw({ sides: happening.sides, cube: happening.cube, dice: [], arrows: [] }, this.#paced(MS.step));
      await audience.acknowledge(happening);
    }
  }

  /**
   * @param {Die[]} dice
   * @param {number} seat
   * @param {boolean} own
   */
  async #roll(dice, seat, own) {
    const { stage } = this;
    // Where two share the device, the numbers are the mover's.
    const numbering = this.audience.state().seats.length > 1 ? seat : stage.board.numbering;
    stage.view.prompt("");
    stage.draw({ dice: [] });
    stage.draw({ dice, numbering });
    stage.view.roll(this.#paced(MS.dice));
    play("dice", own);
    await this.#wait(0.9 * MS.dice);
  }

  /** @param {Happening & {kind: "opened"}} opened */
  async #open({ dice: values, sides, cube, uses, words }) {
    const { stage } = this;
    stage.steps = [];
    stage.draw({ sides, cube, dice: [], arrows: [] }, this.#paced(MS.setUp));
    await this.#wait(MS.setUp);
    await this.#roll(
      values.map((value, seat) => ({ seat, value })),
      Number(values[1] > values[0]),
      true,
    );
    this.audience.note(words);
    await this.#wait(2 * MS.glance);
    stage.draw({ dice: uses });
  }

  /**
   * @param {Happening & {kind: "played"}} played
   * @param {boolean} own
   */
  async #play({ seat, steps, rule, words }, own) {
    const { stage } = this;
    // The viewer's own steps are on the board already, unless the turn was finished some other way.
    const made = seat === stage.mover ? shared(stage.steps, steps) : 0;
    const entered = made > 0 && made === steps.length;
    [stage.mover, stage.steps] = [seat, steps.slice(0, made)];
    stage.draw({}, MS.step);
    stage.view.prompt(rule, 1 - seat);
    if (!entered) await this.#wait(MS.glance);
    for (const step of steps.slice(made)) {
      stage.move([step], this.#paced(MS.step), own);
      await this.#wait(MS.step * (step[3] === "hit" ? 1.9 : 1) + MS.between);
    }
    this.audience.note(rule ? [...words, ` ${rule}`] : words);
    this.seen = entered || this.#paced(1) > 0;
    // A lost turn has no motion to reduce, and its dice need a moment to be read.
    if (!steps.length && !document.hidden) await pause(this.#paced(MS.reading) || MS.glance);
    else if (!entered) await this.#wait(rule ? MS.reading / 2 : MS.between);
    stage.view.prompt("");
    stage.endTurn();
  }
}
