// Shows the chat's messages and their buttons.

import { chatButton, spanNodes, verbOf } from "../../page/chat-screen.js";
import { element } from "../../page/dom.js";
import { withKey } from "./room.js";

/** @typedef {{node: HTMLElement, body: HTMLElement, picture: HTMLImageElement, renderKey?: string}} MessageNodes */

export class Feed {
  /** @type {Map<string, MessageNodes>} */
  #nodes = new Map();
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
   * Shows these messages, rebuilding only those that have changed.
   * @param {ChatMessage[]} messages
   */
  show(messages) {
    const ids = new Set(messages.map((message) => message.id));
    for (const [id, nodes] of this.#nodes) {
      if (ids.has(id)) continue;
      nodes.node.remove();
      this.#nodes.delete(id);
    }
    // A result appears where its board was posted, which would push the newest messages out of sight.
    const hasNew = messages.some((message) => !this.#nodes.has(message.id));
    for (const [index, message] of messages.entries()) {
      const nodes = this.#nodes.get(message.id) ?? this.#createNodes(message, index);
      const renderKey = `${message.version} ${Boolean(message.picture)}`;
      if (nodes.renderKey === renderKey) continue;
      this.#fill(Object.assign(nodes, { renderKey }), message);
      if (message.id === this.#pressed) nodes.node.scrollIntoView({ block: "nearest" });
      else if (index === messages.length - 1) this.showNewest();
    }
    if (hasNew) this.showNewest();
  }

  showNewest() {
    const newest = /** @type {HTMLElement | null} */ (this.node.lastElementChild);
    if (newest) this.node.scrollTop = newest.offsetTop - this.node.offsetTop - 8;
  }

  /** @param {Spans} spans */
  text(spans) {
    return spanNodes(spans, (command) => () => this.player.say(command));
  }

  /**
   * @param {ChatMessage} message
   * @param {number} index
   */
  #createNodes(message, index) {
    const [picture, body] = [element("img"), element("div", "body")];
    const node = element("article", message.author === null ? "message" : "message typed", picture, body);
    picture.onload = () => node === this.node.lastElementChild && this.showNewest();
    this.node.insertBefore(node, this.node.children[index]);
    const nodes = /** @type {MessageNodes} */ ({ node, picture, body });
    this.#nodes.set(message.id, nodes);
    return nodes;
  }

  /**
   * @param {MessageNodes} nodes
   * @param {ChatMessage} message
   */
  #fill(nodes, message) {
    const { picture, file } = message;
    const image = picture ?? (file?.name.endsWith(".gif") ? { url: file.url, alt: file.name } : null);
    // The same element keeps showing its old picture until the new one has come.
    Object.assign(nodes.picture, { hidden: !image }, image && { src: withKey(image.url), alt: image.alt });
    // People tap a picture of a board, so a tap opens the interactive one.
    const opener = message.rows.flat().find((button) => verbOf(button) === "study");
    nodes.picture.classList.toggle("clickable", Boolean(opener));
    nodes.picture.onclick = opener ? () => this.player.press(message, opener) : null;

    const focused = [...nodes.body.querySelectorAll(".rows button")].findIndex(
      (node) => node === document.activeElement,
    );
    const rows = message.rows.map((row) =>
      element("div", "row", ...row.map((button) => this.#button(message, button))),
    );
    nodes.node.classList.toggle("menu", rows.length > 0);
    nodes.node.classList.toggle("with-picture", Boolean(image));
    nodes.body.replaceChildren(
      element("p", "text", ...this.text(message.text)),
      ...(file
        ? [element("a", { className: "download", href: withKey(file.url), download: file.name }, file.name)]
        : []),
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
    return chatButton(button, () => {
      this.#pressed = message.id;
      this.player.press(message, button);
    });
  }
}
