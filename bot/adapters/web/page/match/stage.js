// The board as it stands on the screen, which may be behind the server's state, or ahead of it by a few steps.

import { after, spent } from "../board/position.js";
import { reducedMotion } from "../dom.js";
import { play } from "./effects.js";

/** @import {BoardView} from "../board/view.js" */

const DROP_MS = 90;

export class Stage {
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
    const sides = after(board.sides, this.mover, this.steps, this.view.geometry);
    this.view.show({ ...board, sides, dice: spent(board.dice ?? [], this.steps) }, ms);
    this.onDraw(sides);
  }

  /**
   * One checker makes more steps, and is heard as it lands.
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
      play(captures.length ? "hit" : "checker", own || captures.length > 0);
      for (const [, target] of captures) this.view.burst(mover, target);
    };
    setTimeout(land, reducedMotion.matches ? 0 : 0.9 * ms || DROP_MS);
  }

  /** The steps become part of the position, and the dice are picked up. */
  endTurn() {
    const sides = after(this.board.sides, this.mover, this.steps, this.view.geometry);
    this.steps = [];
    this.draw({ sides, dice: [] });
  }
}
