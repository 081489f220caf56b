// The chat's messages.

import { element, withDiscs } from "../../page/dom.js";
import { keyed } from "./parts.js";

/** @type {Record<string, "strong" | "code" | "bdi">} */
const TAGS = { bold: "strong", code: "code", name: "bdi" };

/** @typedef {{node: HTMLElement, body: HTMLElement, picture: HTMLImageElement, look?: string}} Card */

/** @param {ChatButton} button */
export const verbOf = (button) => button.token.split(":")[1];

export class Feed {
  /** @type {Map<string, Card>} */
  #cards = new Map();
  #lastVerb = "";
  /** The id of the message whose button was last pressed. */
  #pressed = "";

  /**
   * @param {HTMLElement} node
   * @param {{press: (message: ChatMessage, button: ChatButton) => void, say: (text: string) => void}} player
   */
  constructor(node, player) {
    this.node = node;
    this.player = player;
  }

  /**
   * Rebuilds only the messages that have changed.
   * @param {ChatMessage[]} messages
   */
  show(messages) {
    const ids = new Set(messages.map((message) => message.id));
    for (const [id, card] of this.#cards) {
      if (ids.has(id)) continue;
      card.node.remove();
      this.#cards.delete(id);
    }
    for (const [index, message] of messages.entries()) {
      const card = this.#cards.get(message.id) ?? this.#newCard(message, index);
      const look = `${message.version} ${Boolean(message.picture)}`;
      if (card.look === look) continue;
      this.#fill(Object.assign(card, { look }), message);
      if (message.id === this.#pressed) card.node.scrollIntoView({ block: "nearest" });
      else if (index === messages.length - 1) this.showNewest();
    }
  }

  showNewest() {
    const newest = /** @type {HTMLElement | null} */ (this.node.lastElementChild);
    if (newest) this.node.scrollTop = newest.offsetTop - this.node.offsetTop - 8;
  }

  /** @param {Spans} spans */
  text(spans) {
    return spans.map(([words, style]) => {
      if (style === "command")
        return element("button", { className: "command", onclick: () => this.player.say(words) }, words);
      if (style === "link" && /^https?:\/\//.test(words)) {
        return element("a", { href: words, target: "_blank", rel: "noopener noreferrer" }, words);
      }
      return element(TAGS[style] ?? "span", {}, ...withDiscs(words));
    });
  }

  /**
   * @param {ChatMessage} message
   * @param {number} index
   */
  #newCard(message, index) {
    const [picture, body] = [element("img"), element("div", "body")];
    const node = element("article", message.author === null ? "message" : "message typed", picture, body);
    picture.onload = () => node === this.node.lastElementChild && this.showNewest();
    this.node.insertBefore(node, this.node.children[index]);
    const card = /** @type {Card} */ ({ node, picture, body });
    this.#cards.set(message.id, card);
    return card;
  }

  /**
   * @param {Card} card
   * @param {ChatMessage} message
   */
  #fill(card, message) {
    const { picture, file } = message;
    const still = picture ?? (file?.name.endsWith(".gif") ? { url: file.url, alt: file.name } : null);
    // The same element keeps showing its old picture until the new one has come.
    Object.assign(card.picture, { hidden: !still }, still && { src: keyed(still.url), alt: still.alt });
    // A picture of a board asks to be touched, so it opens the one that can be.
    const opener = message.rows.flat().find((button) => verbOf(button) === "study");
    card.picture.classList.toggle("opens", Boolean(opener));
    card.picture.onclick = opener ? () => this.player.press(message, opener) : null;

    const focused = [...card.body.querySelectorAll(".rows button")].findIndex(
      (node) => node === document.activeElement,
    );
    const rows = message.rows.map((row) =>
      element("div", "row", ...row.map((button) => this.#button(message, button))),
    );
    card.node.classList.toggle("menu", rows.length > 0);
    card.node.classList.toggle("pictured", Boolean(still));
    card.body.replaceChildren(
      element("p", "text", ...this.text(message.text)),
      ...(file ? [element("a", { className: "download", href: keyed(file.url), download: file.name }, file.name)] : []),
      ...(rows.length ? [element("div", "rows", ...rows)] : []),
    );
    const buttons = rows.flatMap((row) => [...row.querySelectorAll("button")]);
    if (focused >= 0) buttons[Math.min(focused, buttons.length - 1)]?.focus({ preventScroll: true });
  }

  /**
   * @param {ChatMessage} message
   * @param {ChatButton} button
   */
  #button(message, button) {
    const onclick = (/** @type {MouseEvent} */ event) => {
      // The second half of a double tap may step a setting on, but must not answer the question that the first raised.
      const strayed = event.detail > 1 && verbOf(button) !== this.#lastVerb;
      if (strayed || !button.enabled) return;
      [this.#lastVerb, this.#pressed] = [verbOf(button), message.id];
      this.player.press(message, button);
    };
    const node = element("button", { className: button.tone, dir: "auto", onclick }, button.label);
    node.setAttribute("aria-disabled", String(!button.enabled));
    return node;
  }
}
