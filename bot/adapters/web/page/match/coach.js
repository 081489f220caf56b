// The coach's box in a guided game. Words that do not fit it unfold over the board, until the next touch or key.

import { element, plain, written } from "../dom.js";

export class CoachBox {
  #text = element("div", { role: "status" });
  node = element("div", { className: "coach", hidden: true }, this.#text);
  /** @type {string[]} */
  #said = [];

  /** @param {HTMLElement} screen all that a touch on which folds it away */
  listenOn(screen) {
    screen.addEventListener("keydown", () => this.#fold());
    screen.addEventListener("pointerdown", (event) => event.composedPath().includes(this.node) || this.#fold());
    this.node.addEventListener("click", () =>
      this.node.matches(".unfolded") ? this.#fold() : this.#unfoldFor(this.#text.lastElementChild),
    );
  }

  /** @param {Words[] | null} lines null where there is no coach */
  show(lines) {
    this.node.hidden = !lines;
    const [before, said] = [this.#said, lines?.map(plain) ?? []];
    if (said.join() === before.join()) return;
    this.#said = said;
    this.#fold();
    const paragraphs = (lines ?? []).map((line) => element("p", {}, ...written(line)));
    this.#text.replaceChildren(...paragraphs);
    this.#text.scrollTop = 0;
    const isNew = (/** @type {string} */ line) => !before.some((old) => line.endsWith(old) || old.endsWith(line));
    // A screen that has only just been built has no size until the next frame.
    requestAnimationFrame(() => this.#unfoldFor(paragraphs[said.findLastIndex(isNew)]));
  }

  /** @param {Element | null | undefined} paragraph one that must be in sight */
  #unfoldFor(paragraph) {
    const box = this.node.getBoundingClientRect();
    if (!paragraph || paragraph.getBoundingClientRect().bottom <= box.bottom) return;
    // The box keeps its place, so that the board does not move.
    this.node.style.height = `${box.height}px`;
    this.node.classList.add("unfolded");
  }

  #fold() {
    this.node.classList.remove("unfolded");
    this.node.style.removeProperty("height");
  }
}
