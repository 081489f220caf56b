// The analysis board: a position that is set up by hand, with the computer's verdict on it as it changes.

import { element, richTextNodes } from "../dom.js";
import { keep, kept } from "../places.js";
import { Actions } from "./actions.js";
import { Cursor } from "./cursor.js";
import { Editor } from "./editor.js";
import { SetupForm } from "./form.js";
import { Judge } from "./judge.js";
import { AnalysisLayout } from "./layout.js";
import { cleared, diagramOf } from "./setup.js";
import { VerdictView } from "./verdict.js";

/** @import {StudyHost} from "../study/study.js" */
/** @import {Tool} from "./editor.js" */

const MOVE_MS = 180;
const PATIENCE_MS = 45_000;
const MOST_UNDONE = 200;
/** More would not fit a request. Programs put the ID at the top of what they export. */
const LONGEST_PASTE = 2000;

export class AnalysisView {
  /**
   * What the server has said of the present set-up, if anything yet.
   * @type {AnalysisAnswer | null}
   */
  answer = null;
  /** @type {Setup[]} */
  #earlier = [];
  /** @type {Arrow[]} */
  #arrows = [];
  #bottom;

  /**
   * @param {Study} study
   * @param {Analysis} analysis
   * @param {StudyHost} host
   */
  constructor(study, analysis, host) {
    this.analysis = analysis;
    this.games = analysis.games;
    this.host = host;
    this.signal = host.signal;
    const words = (this.words = { ...study.catalogue.words, ...study.words });
    /** @type {{setup: Setup, bottom: number}} */
    const first = kept(analysis.name) ?? { setup: analysis.setup, bottom: analysis.setup.mover };
    this.setup = first.setup;
    this.#bottom = first.bottom;
    this.layout = new AnalysisLayout(study, words, {
      chooseTool: (tool) => this.#chooseTool(tool),
      chooseMover: (mover) => this.change({ ...this.setup, mover }),
      undo: () => this.#undo(),
      close: host.close,
    });
    this.editor = new Editor(this.layout.view, this);
    this.cursor = new Cursor(this.editor, words);
    this.form = new SetupForm(this, words);
    this.actions = new Actions(this);
    this.verdict = new VerdictView((arrows) => this.#drawArrows(arrows));
    this.judge = new Judge(this.ask.bind(this), this.#showAnswer.bind(this), this.signal);
    this.layout.add([this.form.game, this.form.dice], [this.verdict.node, this.form.node]);
    this.layout.node.append(this.cursor.description, this.verdict.summary);
    this.#listenToKeys();
    this.#chooseTool("move");
    this.#show(0);
  }

  get rules() {
    return this.games[this.setup.variant];
  }

  /**
   * Sends a request. Unless it has a signal of its own, it is given up after a while.
   * @param {object} body
   * @param {RequestOptions} options
   * @returns {Promise<AnalysisAnswer | null>}
   */
  ask(body, options = { signal: AbortSignal.timeout(PATIENCE_MS) }) {
    return this.host.request({ name: this.analysis.name, ...body }, options);
  }

  /** @param {Setup} setup */
  change(setup) {
    if (JSON.stringify(setup) === JSON.stringify(this.setup) || this.#isLocked()) return this.form.show();
    this.#earlier = [...this.#earlier.slice(1 - MOST_UNDONE), this.setup];
    this.setup = setup;
    this.#show(MOVE_MS);
  }

  clear() {
    this.change(cleared(this.setup, this.rules));
    this.#chooseTool(0);
  }

  flip() {
    this.#bottom = 1 - this.#bottom;
    this.#draw(0);
  }

  /** @param {string} pasted */
  async paste(pasted) {
    if (this.#isLocked()) return false;
    const before = this.setup;
    const text = pasted.length > LONGEST_PASTE ? pasted.slice(0, LONGEST_PASTE).replace(/\S*$/, "") : pasted;
    const answer = await this.ask({ do: "paste", text, setup: before });
    if (before !== this.setup || this.signal.aborted) return false;
    if (answer?.setup) {
      this.change(answer.setup);
      this.layout.showForm(false);
    }
    this.layout.showToast(...richTextNodes(answer?.refusal ?? answer?.note ?? [this.words.unreachable]));
    return Boolean(answer?.setup);
  }

  /** @param {"dice" | "cube"} object */
  onObjectTap(object) {
    if (object === "cube") this.layout.showForm(true);
    this.form[object].focus();
    // A browser opens no list for a page in a frame.
    if (parent === window) this.form[object].showPicker?.();
  }

  onNothingToPin() {
    this.layout.showToast(this.words["advice-pin"]);
  }

  /** @param {Verdict} verdict a rollout's, which takes the place of the quick one */
  keepVerdict(verdict) {
    const answer = { ...this.answer, verdict };
    this.judge.remember(this.setup, answer);
    this.#showAnswer(answer);
  }

  /** Whether a rollout holds the position still, which the player is then told. A stray tap must not end one. */
  #isLocked() {
    if (this.actions.isRollingOut) this.layout.showToast(this.words.locked);
    return this.actions.isRollingOut;
  }

  #undo() {
    if (!this.#earlier.length || this.#isLocked()) return;
    this.setup = this.#earlier.pop() ?? this.setup;
    this.#show(MOVE_MS);
  }

  /** @param {Tool} tool */
  #chooseTool(tool) {
    this.editor.deselect();
    this.layout.showTool((this.editor.tool = tool));
  }

  #listenToKeys() {
    const { node } = this.layout;
    const isTyping = (/** @type {Event} */ { target }) => target instanceof HTMLTextAreaElement;
    node.addEventListener("keydown", (event) => {
      if ((event.ctrlKey || event.metaKey) && event.code === "KeyZ" && !isTyping(event)) this.#undo();
    });
    node.addEventListener(
      "paste",
      (event) => isTyping(event) || this.paste(event.clipboardData?.getData("text") ?? ""),
    );
  }

  /**
   * Shows a new set-up, with nothing left of the verdict on the last.
   * @param {number} ms
   */
  #show(ms) {
    [this.answer, this.#arrows] = [null, []];
    if (this.editor.tool === "pin" && this.rules.contact !== "pin") this.#chooseTool("move");
    this.layout.showToast();
    this.#draw(ms);
    this.editor.deselect();
    this.form.show();
    this.actions.show();
    this.layout.undo.ariaDisabled = String(!this.#earlier.length);
    this.#consider();
  }

  #consider(consent = 0) {
    this.verdict.showWaiting(this.words.thinking);
    this.judge.consider(this.setup, consent);
  }

  /** @param {number} ms */
  #draw(ms) {
    const diagram = { ...diagramOf(this.setup, this.rules, this.#bottom), arrows: this.#arrows };
    this.layout.showSetup(this.setup, this.rules, diagram, ms);
    this.cursor.show();
    keep(this.analysis.name, { setup: this.setup, bottom: this.#bottom });
  }

  /** @param {Arrow[]} arrows */
  #drawArrows(arrows) {
    const { view } = this.layout;
    if (view.diagram && (arrows.length || this.#arrows.length)) view.show({ ...view.diagram, arrows }, MOVE_MS);
    this.#arrows = arrows;
  }

  /** @param {AnalysisAnswer | null} answer */
  #showAnswer(answer) {
    this.answer = answer;
    this.actions.show();
    if (answer?.verdict) return this.verdict.show(answer.verdict);
    const { question, refusal = [this.words.unreachable] } = answer ?? {};
    const onclick = (/** @type {MouseEvent} */ { detail }) => detail < 2 && this.#consider(question?.consent);
    const buttons = question ? [element("button", { className: "main", onclick }, question.label)] : [];
    this.verdict.showMessage(question?.text ?? refusal, buttons);
    if (answer?.point) this.layout.view.highlight({ seat: this.setup.mover, targets: [answer.point] });
  }
}
