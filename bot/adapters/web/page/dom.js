// Builds elements. Text only ever becomes a text node, so nobody's words can turn into markup.

/**
 * Creates an HTML element.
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
 * Creates an SVG element.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Node[]} children
 */
export function svgElement(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {string} path on a grid of 24 by 24 */
export const icon = (path) =>
  svgElement("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svgElement("path", { d: path }));

/**
 * Sets CSS variables. A number is a length in pixels.
 * @template {HTMLElement} Target
 * @param {Target} node
 * @param {Record<string, string | number>} variables
 */
export function setCssVariables(node, variables) {
  for (const [name, value] of Object.entries(variables)) {
    node.style.setProperty(`--${name}`, typeof value === "number" ? `${value}px` : value);
  }
  return node;
}

/**
 * Turns text into nodes, in which a roll such as 6-5 stays on one line, and ⚪ and ⚫ are drawn discs.
 * Without an emoji font, their colours would look swapped on a dark page.
 * @param {string} text
 */
export const textNodes = (text) =>
  text
    .split(/([⚪⚫]|\b[1-6]-[1-6]\b)/)
    .map((run, index) =>
      index % 2 ? element("span", { "⚪": "text-disc", "⚫": "text-disc dark" }[run] ?? "unbroken", run) : run,
    );

/**
 * Turns rich text into nodes, in which names and notation keep their own direction.
 * @param {RichText} words
 */
export const richTextNodes = (words) =>
  words.flatMap((run) => {
    if (typeof run === "string") return textNodes(run);
    return element("bdi", run[1] === "notation" ? { className: "notation", dir: "ltr" } : "name", run[0]);
  });

/**
 * Sets a node's text, unless it is unchanged: a screen reader would announce it again.
 * @param {HTMLElement} node
 * @param {RichText} words
 */
export function setRichText(node, words) {
  if (node.textContent !== plainText(words)) node.replaceChildren(...richTextNodes(words));
}

/** @param {RichText} words */
export const plainText = (words) => words.map((run) => (typeof run === "string" ? run : run[0])).join("");

/**
 * Fills the {placeholders} of a template.
 * @param {string} template from the catalogue
 * @param {Record<string, string | number>} values
 */
export const fillTemplate = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {{language: string, direction: string}} catalogue */
export function setPageLanguage({ language, direction }) {
  Object.assign(document.documentElement, { lang: language, dir: direction });
}
