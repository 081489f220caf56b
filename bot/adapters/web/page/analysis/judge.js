// Gets the computer's verdict on a set-up that keeps changing. One request is out at a time, for the newest.

import { sleep } from "../dom.js";

const SETTLE_MS = 180;
const RETRY_MS = 3000;
const MOST_REMEMBERED = 100;

export class Judge {
  /**
   * By set-up, so that Undo brings a verdict back at once, and a rollout's is not lost.
   * @type {Map<string, AnalysisAnswer>}
   */
  #known = new Map();
  /** @type {{setup: Setup, consent: number} | null} */
  #wanted = null;
  #isAsking = false;

  /**
   * @param {(body: object) => Promise<AnalysisAnswer | null>} ask
   * @param {(answer: AnalysisAnswer | null) => void} show told only of the newest set-up; null if it is unreachable
   * @param {AbortSignal} signal ends the asking
   */
  constructor(ask, show, signal) {
    this.ask = ask;
    this.show = show;
    this.signal = signal;
  }

  /**
   * @param {Setup} setup
   * @param {number} consent from a question that the player has agreed to
   */
  async consider(setup, consent = 0) {
    const known = this.#known.get(JSON.stringify(setup));
    this.#wanted = known ? null : { setup, consent };
    if (known) return this.show(known);
    if (this.#isAsking) return;
    this.#isAsking = true;
    try {
      while (this.#wanted && !this.signal.aborted) await this.#askOnce(this.#wanted);
    } finally {
      this.#isAsking = false;
    }
  }

  /**
   * @param {Setup} setup
   * @param {AnalysisAnswer} answer
   */
  remember(setup, answer) {
    this.#known.set(JSON.stringify(setup), answer);
    if (this.#known.size > MOST_REMEMBERED) this.#known.delete([...this.#known.keys()][0]);
  }

  /** @param {{setup: Setup, consent: number}} wanted */
  async #askOnce(wanted) {
    await sleep(SETTLE_MS);
    if (wanted !== this.#wanted) return;
    const answer = await this.ask({ do: "judge", ...wanted });
    if (wanted !== this.#wanted || this.signal.aborted) return;
    if (answer?.verdict) this.remember(wanted.setup, answer);
    this.show(answer);
    if (answer && !answer.isPassing) this.#wanted = null;
    else await sleep(RETRY_MS);
  }
}
