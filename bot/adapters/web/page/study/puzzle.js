// Shows a puzzle, which is answered by moving the checkers or choosing a cube action.

import { PointerInput } from "../board/input.js";
import { stepLabel } from "../board/position.js";
import { Turn } from "../board/turn.js";
import { element, setRichText } from "../dom.js";
import { DisplayedPosition } from "../match/animation.js";
import { tabStore } from "../storage.js";
import { ButtonRow, TapGuard } from "../widgets.js";

/** @import {StudyLayout} from "./study.js" */

const STEP_MS = 240;
const SAVED_STEPS = "puzzle-steps";

export class PuzzleView {
  /** @type {Turn | null} */
  #turn = null;
  #waiting = false;
  #guard = new TapGuard(() => this.#refresh());
  #steps = new ButtonRow("steps", () => this.layout.controls.focus(-1));
  #notice = element("p", { className: "refusal", role: "alert" });

  /**
   * @param {StudyLayout} layout
   * @param {Study} study
   * @param {Puzzle} puzzle
   * @param {{request: StudyClient, show: (study: Study) => Promise<void>}} host
   */
  constructor(layout, { title }, puzzle, host) {
    this.layout = layout;
    this.puzzle = puzzle;
    this.host = host;
    const { slide, question } = puzzle;
    this.displayed = new DisplayedPosition(layout.view, slide.board, (sides) => layout.describe(sides, slide.players));
    this.displayed.mover = slide.board.bottom;
    if (question?.tree) (this.#turn = new Turn()).addTree(question.tree);
    const saved = tabStore.get(SAVED_STEPS);
    if (saved?.basis === this.#basis) this.#turn?.replaceSteps(saved.steps);
    this.displayed.steps = this.#turn?.steps ?? [];
    this.input = new PointerInput(layout.view, {
      move: (route, dragged) => this.#move(route, dragged),
      refuse: (source, target) => this.#turn && this.#request({ do: "why", source, target }),
      tap: (object) => object === "dice" && this.#turn?.complete && this.#finish(),
    });
    this.#steps.node.dir = "ltr";
    this.#steps.node.ariaLabel = layout.words.steps;
    layout.title.textContent = title;
    layout.aside.append(this.#steps.node, this.#notice);
    layout.show(slide);
    this.displayed.draw();
    this.#guard.block();
    this.#refresh();
    this.#fetchMoreTree();
  }

  /** What the saved steps belong to. */
  get #basis() {
    const { name, slide } = this.puzzle;
    return JSON.stringify([name, slide.board.sides, slide.board.dice]);
  }

  /** Fetches the next part of a large tree, if the steps have left the parts received. */
  async #fetchMoreTree() {
    if (this.#turn && !this.#turn.next()) await this.#request({ do: "onward" });
  }

  /**
   * @param {Step[]} route
   * @param {boolean} dragged
   */
  async #move(route, dragged) {
    setRichText(this.#notice, []);
    this.#turn?.add(route);
    this.displayed.move(route, dragged ? 0 : STEP_MS, true);
    this.#refresh();
    if (this.#turn?.complete) this.layout.controls.focus(-1);
    await this.#fetchMoreTree();
  }

  #undo() {
    this.#turn?.undo();
    this.displayed.steps = this.#turn?.steps ?? [];
    this.displayed.draw({}, STEP_MS);
    this.#refresh();
  }

  #finish() {
    this.#commit({ do: "answer", word: this.#turn?.steps.map(([source, target]) => `${source}-${target}`).join(".") });
  }

  /** @param {object} body */
  async #commit(body) {
    if (this.#waiting) return;
    this.#waiting = true;
    this.#refresh();
    await this.#request(body);
    this.#waiting = false;
    this.#refresh();
  }

  /** @param {object} body */
  async #request(body) {
    const steps = this.#turn?.steps.map((step) => step.slice(0, 2));
    const answer = await this.host.request({ name: this.puzzle.name, steps, ...body });
    if (answer?.puzzle) return this.host.show(/** @type {Study} */ (answer));
    if (answer?.tree) this.#turn?.addTree(answer.tree);
    setRichText(this.#notice, answer ? (answer.refusal ?? []) : [this.layout.words.unreachable]);
    this.#refresh();
  }

  #refresh() {
    const { controls, words } = this.layout;
    const { question } = this.puzzle;
    const turn = this.#waiting ? null : this.#turn;
    const enabled = !this.#waiting && this.#guard.allows(null);
    const sender = (/** @type {object} */ body) => (enabled ? () => this.#commit(body) : null);
    tabStore.set(SAVED_STEPS, this.#turn && { basis: this.#basis, steps: this.#turn.steps });
    this.input.setTurn(this.displayed.mover, turn);
    this.#steps.show(
      (turn?.next() ?? []).map((step) => ({ label: stepLabel(step, words), press: () => this.#move([step], false) })),
    );
    if (!question) return controls.show([{ label: words.next, tone: "main", press: sender({ do: "next" }) }]);
    const moves = [
      { label: words.undo, press: turn?.steps.length ? () => this.#undo() : null },
      { label: words.done, tone: "good", press: turn?.complete ? () => this.#finish() : null },
    ];
    const choices = question.choices.map(([label, word]) => ({ label, press: sender({ do: "answer", word }) }));
    const reveal = { label: words.reveal, tone: "quiet", press: sender({ do: "reveal" }) };
    controls.show([reveal, ...(question.tree ? moves : choices)]);
  }
}
