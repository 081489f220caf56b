// Builds the text and the buttons of one of the chat's screens, for the home and for the local page's chat.

import { element, textNodes } from "./dom.js";

/** @type {Record<string, "strong" | "code" | "bdi">} */
const TAGS = { bold: "strong", code: "code", name: "bdi" };

/** @param {ChatButton} button */
export const verbOf = (button) => button.token.split(":")[1];

/**
 * @param {Spans} spans
 * @param {(command: string) => (() => void) | null} actionOf what a tap on a command in the text does, if anything
 */
export const spanNodes = (spans, actionOf = () => null) =>
  spans.map(([words, style]) => {
    const onclick = style === "command" ? actionOf(words) : null;
    if (onclick) return element("button", { className: "command", onclick }, words);
    if (style === "link" && /^https?:\/\//.test(words)) {
      return element("a", { href: words, target: "_blank", rel: "noopener noreferrer" }, words);
    }
    return element(TAGS[style] ?? "span", {}, ...textNodes(words));
  });

let lastVerb = "";

/**
 * @param {ChatButton} button
 * @param {() => void} press
 */
export function chatButton(button, press) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    // The second half of a double tap may step a setting on, but must not answer the question that the first raised.
    const isStrayTap = event.detail > 1 && verbOf(button) !== lastVerb;
    if (isStrayTap || !button.enabled) return;
    lastVerb = verbOf(button);
    press();
  };
  const node = element("button", { className: button.tone, dir: "auto", onclick }, button.label);
  node.setAttribute("aria-disabled", String(!button.enabled));
  return node;
}
