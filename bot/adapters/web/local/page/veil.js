// A roll that the bot made by itself is kept from sight until the player taps for it.

import { memory } from "./dom.js";

export class Veil {
  #key;
  #seen;
  #asked = null; // the turn whose Roll was pressed

  constructor(room) {
    this.#key = `seen:${room}`;
    this.#seen = memory.get(this.#key);
  }

  /** Whether this board's dice are for the player, and are still to be revealed. */
  covers(board, buttons) {
    const fresh = buttons.some((button) => button.step) && board.dice.every((die) => !die.used);
    if (board.dice.length && (!fresh || this.#asked === String(board.turn))) this.lift(board);
    return fresh && this.#seen !== String(board.turn);
  }

  lift(board) {
    this.#seen = String(board.turn);
    memory.set(this.#key, this.#seen);
  }

  /** The player has pressed Roll, so needs no second tap. */
  rolling(board) {
    this.#asked = String(board.turn);
  }

  /**
   * The message with a Roll button in place of its moves, and without the dice.
   * Those are its last bold words, and the lone digits of an opening throw.
   */
  over(message, words) {
    const dice = message.text.findLastIndex(([, style]) => style === "bold");
    const text = message.text.map(([run, style], index) => {
      const thrown = index === dice || (style === "plain" && /^[1-6]$/.test(run));
      return [thrown ? run.replace(/\d/g, "?") : run, style];
    });
    const roll = { label: words.roll, tone: "main", enabled: true, gesture: "roll", reveals: true };
    return { ...message, text, rows: [[roll], ...message.rows.filter((row) => !row[0].gesture)] };
  }
}
