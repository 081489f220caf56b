// Rows of buttons that keep their elements, and so the keyboard's focus, from one state to the next.

import { element, pause } from "../dom.js";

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

/** Keeps one tap too many, or one meant for an earlier state, from pressing what has just appeared. */
export class Guard {
  #until = 0;
  /** @type {unknown} */
  #except = null;
  #timer = 0;

  /** @param {() => void} onOpen */
  constructor(onOpen) {
    this.onOpen = onOpen;
  }

  /**
   * @param {unknown} except a turn whose own buttons stay open
   * @param {number} ms
   */
  close(except = null, ms = DOUBLE_TAP_MS) {
    if (except !== null && this.#except === null && !this.allows(null)) return;
    this.#until = Math.max(this.#until, performance.now() + ms);
    this.#except = except;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.onOpen, this.#until - performance.now() + 5);
  }

  /** @param {unknown} turn */
  allows(turn) {
    return performance.now() >= this.#until || (turn !== null && turn === this.#except);
  }
}

/** @type {Set<string>} */
const underWay = new Set();

/**
 * Does a thing once for both halves of a double tap, and once however often it is asked for while it takes.
 * @param {string} key what makes it the same thing
 * @param {() => Promise<unknown>} action
 */
export async function once(key, action) {
  if (underWay.has(key)) return;
  underWay.add(key);
  await Promise.all([action(), pause(DOUBLE_TAP_MS)]).finally(() => underWay.delete(key));
}

/** @type {EventTarget | null} */
let lastPressed = null;

export class Row {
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
      const strayed = event.detail > 1 && lastPressed !== node;
      lastPressed = node;
      if (!strayed) press?.();
    };
    node.onkeydown = (event) => void (event.repeat && event.key === "Enter" && event.preventDefault());
    node.onpointerenter = (event) => event.pointerType === "mouse" && preview?.(true);
    node.onfocus = () => node.matches(":focus-visible") && preview?.(true);
    node.onpointerleave = node.onblur = () => preview?.(false);
    return [key, node];
  }
}
