// Lists the ranked plays or cube actions. The one that is chosen, or pointed at, is lit, and drawn on the board.

import { element, plainText, richTextNodes } from "../dom.js";

export class VerdictView {
  node = element("div", { className: "verdict", tabIndex: 0 });
  /** Says the outcome in one line, for a screen reader. */
  summary = element("p", { className: "visually-hidden", role: "status" });
  #drawChosen = () => {};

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
    this.draw([]);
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
    const draw = () => {
      if (row.classList.contains("drawn") || !this.node.contains(row)) return;
      for (const other of this.node.querySelectorAll(".candidate")) other.classList.toggle("drawn", other === row);
      this.draw(arrows);
    };
    row.onclick = () => {
      for (const other of this.node.querySelectorAll(".candidate")) other.ariaPressed = String(other === row);
      this.#drawChosen = draw;
      draw();
    };
    // A row that appears under a resting mouse is entered too, but nobody has pointed at it.
    row.onpointermove = ({ pointerType }) => pointerType === "mouse" && draw();
    row.onpointerleave = () => this.#drawChosen();
    return row;
  }
}
