// A dialog over the board: a menu, the log, or a question to agree to before something that cannot be undone.

import { element, write } from "../dom.js";
import { Guard, Row } from "./buttons.js";

/** @import {Button} from "./buttons.js" */

export class Sheet {
  #heading = element("h2", { id: "sheet-heading" });
  #text = element("div", "text");
  #row = new Row("choices");
  #guard = new Guard(() => this.refresh());
  /** @type {() => Button[]} */
  #buttons = () => [];
  node = element("dialog", "sheet", element("div", {}, this.#heading, this.#text, this.#row.node));

  constructor() {
    this.node.setAttribute("aria-labelledby", this.#heading.id);
    this.node.addEventListener(
      "click",
      (event) => event.target === this.node && this.#guard.allows(null) && this.close(),
    );
  }

  /**
   * @param {Words} heading
   * @param {() => Button[]} buttons asked again whenever the match changes
   * @param {string} kind
   * @param {Node[]} lines to read, of which the last matters most
   */
  open(heading, buttons, kind, lines = []) {
    write(this.#heading, heading);
    this.#text.replaceChildren(...lines);
    this.#buttons = buttons;
    this.node.dataset.kind = kind;
    this.#guard.close();
    this.#row.show([]);
    if (!this.node.open) this.node.showModal();
    this.refresh();
    this.#row.focus(0);
    this.#text.scrollTop = this.#text.scrollHeight;
  }

  /**
   * @param {Words} question
   * @param {{yes: string, no: string, tone?: string}} labels
   * @param {() => void} agreed
   */
  ask(question, { yes, no, tone = "main" }, agreed) {
    const agree = () => {
      this.close();
      agreed();
    };
    const buttons = [
      { label: no, press: () => this.close() },
      { label: yes, tone, press: agree },
    ];
    this.open(question, () => buttons, "question");
  }

  refresh() {
    if (!this.node.open) return;
    const open = this.#guard.allows(null);
    this.#row.show(this.#buttons().map((button) => (open ? button : { ...button, press: null })));
  }

  close() {
    this.node.close();
  }
}
