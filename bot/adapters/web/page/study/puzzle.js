// A puzzle, answered by moving the checkers.

import { Hand } from "../board/hand.js";
import { Turn } from "../board/turn.js";
import { element, write } from "../dom.js";
import { Guard, Row } from "../match/buttons.js";
import { stepLabel } from "../board/wording.js";
import { Stage } from "../match/stage.js";

/** @import {Desk} from "./desk.js" */

const STEP_MS = 240;

export class PuzzleView {
  /** @type {Turn | null} */
  #turn = null;
  #waiting = false;
  #guard = new Guard(() => this.#refresh());
  #steps = new Row("steps", () => this.desk.controls.focus(-1));
  #notice = element("p", { className: "refusal", role: "alert" });

  /**
   * @param {Desk} desk
   * @param {Study} study
   * @param {Puzzle} puzzle
   * @param {{inquire: Inquire, show: (study: Study) => Promise<void>}} host
   */
  constructor(desk, { title }, puzzle, host) {
    this.desk = desk;
    this.puzzle = puzzle;
    this.host = host;
    const { slide, question } = puzzle;
    this.stage = new Stage(desk.view, slide.board, (sides) => desk.describe(sides, slide.players));
    this.stage.mover = slide.board.bottom;
    if (question?.tree) (this.#turn = new Turn()).learn(question.tree);
    this.hand = new Hand(desk.view, {
      move: (route, dragged) => this.#move(route, dragged),
      refuse: (source, target) => this.#turn && this.#ask({ do: "why", source, target }),
      tap: (thing) => thing === "dice" && this.#turn?.complete && this.#finish(),
    });
    this.#steps.node.dir = "ltr";
    this.#steps.node.ariaLabel = desk.words.steps;
    desk.title.textContent = title;
    desk.aside.append(this.#steps.node, this.#notice);
    desk.show(slide);
    this.stage.draw();
    this.#guard.close();
    this.#refresh();
  }

  /**
   * @param {Step[]} route
   * @param {boolean} dragged
   */
  async #move(route, dragged) {
    write(this.#notice, []);
    this.#turn?.add(route);
    this.stage.move(route, dragged ? 0 : STEP_MS, true);
    this.#refresh();
    if (this.#turn?.complete) this.desk.controls.focus(-1);
    // A large tree comes in parts.
    if (!this.#turn?.next()) await this.#ask({ do: "onward" });
  }

  #undo() {
    this.#turn?.undo();
    this.stage.steps = this.#turn?.steps ?? [];
    this.stage.draw({}, STEP_MS);
    this.#refresh();
  }

  #finish() {
    this.#commit({ do: "answer", word: this.#turn?.steps.map(([source, target]) => `${source}-${target}`).join(".") });
  }

  /** @param {object} inquiry */
  async #commit(inquiry) {
    if (this.#waiting) return;
    this.#waiting = true;
    this.#refresh();
    await this.#ask(inquiry);
    this.#waiting = false;
    this.#refresh();
  }

  /** @param {object} inquiry */
  async #ask(inquiry) {
    const steps = this.#turn?.steps.map((step) => step.slice(0, 2));
    const answer = await this.host.inquire({ name: this.puzzle.name, steps, ...inquiry });
    if (answer?.puzzle) return this.host.show(/** @type {Study} */ (answer));
    if (answer?.tree) this.#turn?.learn(answer.tree);
    write(this.#notice, answer ? (answer.refusal ?? []) : [this.desk.words.unreachable]);
    this.#refresh();
  }

  #refresh() {
    const { controls, words } = this.desk;
    const { question } = this.puzzle;
    const turn = this.#waiting ? null : this.#turn;
    const open = !this.#waiting && this.#guard.allows(null);
    const asking = (/** @type {object} */ inquiry) => (open ? () => this.#commit(inquiry) : null);
    this.hand.use(this.stage.mover, turn);
    this.#steps.show(
      (turn?.next() ?? []).map((step) => ({ label: stepLabel(step, words), press: () => this.#move([step], false) })),
    );
    if (!question) return controls.show([{ label: words.next, tone: "main", press: asking({ do: "next" }) }]);
    const moves = [
      { label: words.undo, press: turn?.steps.length ? () => this.#undo() : null },
      { label: words.done, tone: "good", press: turn?.complete ? () => this.#finish() : null },
    ];
    const choices = question.choices.map(([label, word]) => ({ label, press: asking({ do: "answer", word }) }));
    const reveal = { label: words.reveal, tone: "quiet", press: asking({ do: "reveal" }) };
    controls.show([reveal, ...(question.tree ? moves : choices)]);
  }
}
