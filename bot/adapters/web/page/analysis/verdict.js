// Lists the ranked plays or cube actions. The one that is chosen, or pointed at, is drawn on the board.

import { element, plainText, richTextNodes } from "../dom.js";

export class VerdictView {
  node = element("div", { className: "verdict", tabIndex: 0 });
  /** Says the outcome in one line, for a screen reader. */
  summary = element("p", { className: "visually-hidden", role: "status" });
  /** @type {Arrow[]} */
  #chosen = [];

  /** @param {(arrows: Arrow[]) => void} draw */
  constructor(draw) {
    this.draw = draw;
  }

  /** @param {string} text */
  showWaiting(text) {
    this.#fill([element("p", "thinking", text)], "");
    this.node.ariaBusy = "true";
  }

  /**
   * @param {RichText} words
   * @param {HTMLElement[]} buttons
   */
  showMessage(words, buttons = []) {
    const text = element("p", "message", ...richTextNodes(words));
    this.#fill([text, element("div", "row", ...buttons)], text.textContent ?? "");
  }

  /** @param {Verdict} verdict */
  show({ heading, depth, candidates, notes }) {
    const rows = candidates.map((candidate) => this.#row(candidate));
    const header = element(
      "header",
      {},
      element("h2", {}, ...richTextNodes(heading)),
      element("small", {}, ...richTextNodes(depth)),
    );
    const list = element("div", "candidates", ...rows);
    const summary = plainText(heading) + (candidates[0]?.arrows.length ? `: ${candidates[0].label}` : "");
    this.#fill([header, list, element("p", "notes", ...richTextNodes(notes))], summary);
    if (candidates[0]?.arrows.length) rows[0].click();
  }

  /**
   * @param {Node[]} content
   * @param {string} summary
   */
  #fill(content, summary) {
    const hadFocus = this.node.contains(document.activeElement);
    this.node.replaceChildren(...content);
    this.node.ariaBusy = "false";
    if (this.summary.textContent !== summary) this.summary.textContent = summary;
    if (hadFocus) this.node.focus({ preventScroll: true });
    this.draw((this.#chosen = []));
  }

  /** @param {Candidate} candidate */
  #row({ label, equity, error, loss, chances, grade, arrows }) {
    const figure = (/** @type {string} */ className, /** @type {string} */ text) =>
      element("span", { className }, element("bdi", { dir: "ltr" }, text));
    const row = element(
      arrows.length ? "button" : "div",
      `candidate ${grade}`,
      element("b", {}, element("bdi", { dir: arrows.length ? "ltr" : "auto" }, label)),
      figure("equity", error ? `${equity} ± ${error}` : equity),
      element("span", "chances", ...richTextNodes(chances)),
      figure("loss", loss),
    );
    if (!arrows.length) return row;
    row.onclick = () => {
      for (const other of this.node.querySelectorAll(".candidate")) other.ariaPressed = String(other === row);
      this.draw((this.#chosen = arrows));
    };
    row.onpointerenter = ({ pointerType }) => pointerType === "mouse" && this.draw(arrows);
    row.onpointerleave = () => this.draw(this.#chosen);
    return row;
  }
}
