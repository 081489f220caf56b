// A review or a puzzle over the page. It is an entry in the browser's history, so Back closes it and a reload keeps it.

import { element, written } from "../dom.js";
import { showStudy, studyWhenReady } from "./study.js";

export class StudyDialog {
  #node = element("dialog", { id: "study" });
  /** Rises whenever what is being waited for is no longer wanted. */
  #openings = 0;

  /** @param {(opener: object) => Inquire} inquirerFor */
  constructor(inquirerFor) {
    this.inquirerFor = inquirerFor;
    document.body.append(this.#node);
    this.#node.addEventListener("close", () => !this.#node.open && history.state?.study && history.back());
    addEventListener("popstate", () => this.restore());
  }

  /**
   * @param {string} name
   * @param {object} opener what tells the server who asks, beyond the page's own sign-in
   */
  open(name, opener = {}) {
    if (!history.state?.study) history.pushState(history.state, "");
    this.#remember(name, opener);
    return this.restore();
  }

  /** Shows what the history's current entry has open, or nothing. */
  async restore() {
    const opening = ++this.#openings;
    const isWanted = () => opening === this.#openings;
    const close = () => this.#node.close();
    if (!history.state?.study) return close();
    const { name, opener } = history.state.study;
    const inquire = this.inquirerFor(opener);
    this.#say(["…"]);
    if (!this.#node.open) this.#node.showModal();
    const found = await studyWhenReady(inquire, name, (words, label) => this.#say(words, label), isWanted);
    if (!found) return;
    if (!found.artwork) return this.#say(found.refusal ?? [], found.catalogue?.words.close);
    const shown = (/** @type {string} */ puzzle) => isWanted() && this.#remember(puzzle, opener);
    await showStudy(this.#node, /** @type {Study} */ (found), { inquire, close, shown });
  }

  /**
   * @param {string} name
   * @param {object} opener
   */
  #remember(name, opener) {
    history.replaceState({ ...history.state, study: { name, opener } }, "");
  }

  /**
   * @param {Words} words
   * @param {string} closeLabel
   */
  #say(words, closeLabel = "✕") {
    const text = element("p", { role: "status" }, ...written(words));
    const waiting = this.#node.querySelector(".waiting");
    if (waiting) waiting.firstChild?.replaceWith(text);
    const button = waiting?.querySelector("button") ?? element("button", { onclick: () => this.#node.close() });
    button.textContent = closeLabel;
    if (!waiting) this.#node.replaceChildren(element("div", "waiting", text, button));
  }
}
