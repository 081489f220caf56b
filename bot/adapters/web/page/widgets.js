// Buttons and dialogs that keep the focus and ignore stray taps.

import { element, setRichText, sleep } from "./dom.js";

const DOUBLE_TAP_MS = 450;

/**
 * @typedef {object} Button
 * @property {string} label
 * @property {(() => void) | null} press null while it cannot be pressed
 * @property {string} [key] what makes it the same button as before, if not its label
 * @property {string} [tone]
 * @property {boolean} [checked] for a switch
 * @property {(on: boolean) => void} [preview] as it is pointed at or focused, and left
 */

/** Disables buttons for a moment after they change, so that a double tap or a late tap cannot press a new one. */
export class TapGuard {
  #until = 0;
  /** @type {unknown} */
  #except = null;
  #timer = 0;

  /** @param {() => void} onUnblock */
  constructor(onUnblock) {
    this.onUnblock = onUnblock;
  }

  /**
   * Disables the buttons for a while.
   * @param {unknown} except a turn whose own buttons stay open
   * @param {number} ms
   */
  block(except = null, ms = DOUBLE_TAP_MS) {
    if (except !== null && this.#except === null && !this.allows(null)) return;
    this.#until = Math.max(this.#until, performance.now() + ms);
    this.#except = except;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.onUnblock, this.#until - performance.now() + 5);
  }

  /** @param {unknown} turn */
  allows(turn) {
    return performance.now() >= this.#until || (turn !== null && turn === this.#except);
  }
}

/** @type {Set<string>} */
const running = new Set();

/**
 * Runs an action, unless the same one is still running or began within a double tap's time.
 * @param {string} key what makes it the same thing
 * @param {() => Promise<unknown>} action
 */
export async function runOnce(key, action) {
  if (running.has(key)) return;
  running.add(key);
  await Promise.all([action(), sleep(DOUBLE_TAP_MS)]).finally(() => running.delete(key));
}

/** @type {EventTarget | null} */
let lastPressed = null;

/** A row of buttons that keep their elements, and so the keyboard's focus, from one state to the next. */
export class ButtonRow {
  /** @type {Map<string, HTMLButtonElement>} */
  #nodes = new Map();

  /**
   * @param {string} className
   * @param {() => void} refocus where the focus goes when the row has no button left for it
   */
  constructor(className, refocus = () => {}) {
    this.node = element("div", { className, role: "group" });
    this.refocus = refocus;
  }

  /** @param {Button[]} buttons */
  show(buttons) {
    const focused = [...this.#nodes.values()].indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
    const old = this.#nodes;
    this.#nodes = new Map(buttons.map((button) => this.#fill(button, old)));
    const nodes = [...this.#nodes.values()];
    for (const node of old.values()) if (!nodes.includes(node)) node.remove();
    // Moving an element would take the focus from it, so only new ones are placed.
    nodes.forEach((node, index) => node.parentNode || this.node.insertBefore(node, this.node.children[index]));
    if (focused < 0 || this.node.contains(document.activeElement)) return;
    if (nodes.length) nodes[Math.min(focused, nodes.length - 1)].focus();
    else this.refocus();
  }

  /** @param {number} index from the end if negative */
  focus(index) {
    [...this.#nodes.values()].at(index)?.focus();
  }

  /**
   * @param {Button} button
   * @param {Map<string, HTMLButtonElement>} old
   * @returns {[string, HTMLButtonElement]}
   */
  #fill({ label, key = label, press, tone = "", checked, preview }, old) {
    const node = old.get(key) ?? element("button", { type: "button" });
    if (node.textContent !== label) node.textContent = label;
    // A button that is really disabled would drop the focus.
    Object.assign(node, { className: tone }).setAttribute("aria-disabled", String(!press));
    if (checked !== undefined) Object.assign(node, { role: "switch" }).setAttribute("aria-checked", String(checked));
    node.onclick = (event) => {
      const isStrayTap = event.detail > 1 && lastPressed !== node;
      lastPressed = node;
      if (!isStrayTap) press?.();
    };
    node.onkeydown = (event) => void (event.repeat && event.key === "Enter" && event.preventDefault());
    node.onpointerenter = (event) => event.pointerType === "mouse" && preview?.(true);
    node.onfocus = () => node.matches(":focus-visible") && preview?.(true);
    node.onpointerleave = node.onblur = () => preview?.(false);
    return [key, node];
  }
}

/** A dialog over the board: a menu, the log, or a question before something that cannot be undone. */
export class ModalDialog {
  #heading = element("h2", { id: "modal-heading" });
  #text = element("div", "text");
  #row = new ButtonRow("choices");
  #guard = new TapGuard(() => this.refresh());
  /** @type {() => Button[]} */
  #buttons = () => [];
  node = element("dialog", "modal", element("div", {}, this.#heading, this.#text, this.#row.node));

  constructor() {
    this.node.setAttribute("aria-labelledby", this.#heading.id);
    this.node.addEventListener(
      "click",
      (event) => event.target === this.node && this.#guard.allows(null) && this.close(),
    );
  }

  /**
   * @param {RichText} heading
   * @param {() => Button[]} buttons asked again whenever the match changes
   * @param {string} kind
   * @param {Node[]} lines to read, of which the last matters most
   */
  open(heading, buttons, kind, lines = []) {
    setRichText(this.#heading, heading);
    this.#text.replaceChildren(...lines);
    this.#buttons = buttons;
    this.node.dataset.kind = kind;
    this.#guard.block();
    this.#row.show([]);
    if (!this.node.open) this.node.showModal();
    this.refresh();
    this.#row.focus(0);
    this.#text.scrollTop = this.#text.scrollHeight;
  }

  /**
   * @param {RichText} question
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
