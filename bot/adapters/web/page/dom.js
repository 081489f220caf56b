// Builds elements. Text only ever becomes a text node, so nobody's words can turn into markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties or just the class
 * @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  Object.assign(node, typeof properties === "string" ? { className: properties } : properties);
  node.append(...children);
  return node;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Node[]} children
 */
export function shape(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {string} path on a grid of 24 by 24 */
export const icon = (path) =>
  shape("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, shape("path", { d: path }));

/**
 * Sets CSS variables. A number is a length in pixels.
 * @template {HTMLElement} Target
 * @param {Target} node
 * @param {Record<string, string | number>} variables
 */
export function styled(node, variables) {
  for (const [name, value] of Object.entries(variables)) {
    node.style.setProperty(`--${name}`, typeof value === "number" ? `${value}px` : value);
  }
  return node;
}

/**
 * Without an emoji font these are outlines in the text's colour, so on a dark page the sides would look swapped.
 * @param {string} text
 */
export const withDiscs = (text) =>
  text
    .split(/([⚪⚫])/)
    .map((run, index) => (index % 2 ? element("span", run === "⚪" ? "stone" : "stone dark", run) : run));

/** @param {Words} words */
export const written = (words) =>
  words.flatMap((run) => {
    if (typeof run === "string") return withDiscs(run);
    return element("bdi", run[1] === "notation" ? { className: "notation", dir: "ltr" } : "name", run[0]);
  });

/**
 * Leaves a node alone if it already says this, so that a screen reader does not hear it twice.
 * @param {HTMLElement} node
 * @param {Words} words
 */
export function write(node, words) {
  if (node.textContent !== plain(words)) node.replaceChildren(...written(words));
}

/** @param {Words} words */
export const plain = (words) => words.map((run) => (typeof run === "string" ? run : run[0])).join("");

/**
 * @param {string} template from the catalogue
 * @param {Record<string, string | number>} values
 */
export const filled = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Values in the browser's storage. Where that is switched off or full, they last as long as the page. */
class Memory {
  /** @type {Map<string, string>} */
  #unsaved = new Map();

  /** @param {"localStorage" | "sessionStorage"} storage */
  constructor(storage) {
    this.storage = storage;
  }

  /** @param {string} key */
  get(key) {
    try {
      return JSON.parse(this.#unsaved.get(key) ?? window[this.storage].getItem(key) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * @param {string} key
   * @param {unknown} value null to forget it
   */
  set(key, value) {
    try {
      if (value === null) window[this.storage].removeItem(key);
      else window[this.storage].setItem(key, JSON.stringify(value));
      this.#unsaved.delete(key);
    } catch {
      this.#unsaved.set(key, JSON.stringify(value));
    }
  }
}

/** What the browser keeps between visits. */
export const memory = new Memory("localStorage");
/** What this tab keeps through a reload. Another tab may be another player's. */
export const tabMemory = new Memory("sessionStorage");
