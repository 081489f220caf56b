// The chat's messages.

import { element } from "./dom.js";

const TAGS = { bold: "strong", code: "code", name: "bdi" };
const DISCS = { "⚪": "disc white", "⚫": "disc black" };

/** Without an emoji font these are outlines in the text's colour, so on a dark page the sides would look swapped. */
function withDiscs(text) {
  return text.split(/([⚪⚫])/).map((run, index) => (index % 2 ? element("span", { className: DISCS[run] }, run) : run));
}

export class Feed {
  #cards = new Map();

  /** `press(message, button)` and `say(text)` are the player's actions. */
  constructor(node, { press, say }) {
    Object.assign(this, { node, press, say });
  }

  /** Shows these messages, and rebuilds only those whose `look` has changed. A message may bring a `figure`. */
  show(messages) {
    const ids = new Set(messages.map((message) => message.id));
    for (const [id, card] of this.#cards) {
      if (ids.has(id)) continue;
      card.node.remove();
      this.#cards.delete(id);
    }
    let news = null;
    for (const message of messages) {
      if (!this.#cards.has(message.id)) this.#cards.set(message.id, this.#newCard(message));
      const card = this.#cards.get(message.id);
      if (card.look === message.look) continue;
      // A board that is being played holds still, unless it has slipped out of sight.
      const playing = message.live && card.node.classList.contains("live");
      this.#fill(card, message);
      if (playing ? !this.#inSight(card) : message === messages.at(-1)) news = card;
    }
    if (news) this.#scrollTo(news);
  }

  text(spans) {
    return spans.map(([words, style]) => {
      if (style === "command") return element("button", { className: "command", onclick: () => this.say(words) }, words);
      if (style === "link" && /^https?:\/\//.test(words)) {
        return element("a", { href: words, target: "_blank", rel: "noopener noreferrer" }, words);
      }
      return element(TAGS[style] ?? "span", {}, ...withDiscs(words));
    });
  }

  #newCard(message) {
    const [figure, body] = [element("div", { className: "figure" }), element("div", { className: "body" })];
    const node = element("article", { className: message.author === null ? "message" : "message typed" }, figure, body);
    this.node.append(node);
    return { node, figure, body };
  }

  #newPicture(card) {
    return element("img", { onload: () => card.node === this.node.lastElementChild && this.#scrollTo(card) });
  }

  #fill(card, message) {
    const { picture, file, figure } = message;
    const focused = card.node.contains(document.activeElement);
    card.look = message.look;
    card.node.classList.toggle("live", Boolean(message.live));

    const film = file?.name.endsWith(".gif") ? { url: file.url, alt: file.name } : null;
    const still = picture ?? film;
    // The same element keeps showing its old picture until the new one has come.
    if (still) Object.assign((card.picture ??= this.#newPicture(card)), { src: still.url, alt: still.alt });
    const shown = figure ?? (still && card.picture);
    // Moving the live board in the document would end a drag, so it is left where it is.
    if (card.figure.firstChild !== shown) card.figure.replaceChildren(...(shown ? [shown] : []));

    const rows = message.rows.map((row) => {
      const steps = row.every((button) => button.step);
      return element("div", { className: steps ? "row steps" : "row" }, ...row.map((b) => this.#button(message, b)));
    });
    card.body.replaceChildren(
      element("p", { className: "text" }, ...this.text(message.text)),
      ...(file ? [element("a", { className: "download", href: file.url, download: file.name }, file.name)] : []),
      ...(rows.length ? [element("div", { className: "rows" }, ...rows)] : []),
    );
    if (focused) card.body.querySelector(".rows button:enabled")?.focus({ preventScroll: true });
  }

  #button(message, button) {
    const onclick = () => this.press(message, button);
    const node = element("button", { className: button.tone, disabled: !button.enabled, onclick }, button.label);
    if (button.gesture) node.dataset.gesture = button.gesture;
    return node;
  }

  #inSight(card) {
    const head = card.figure.firstChild ?? card.body.querySelector(".row") ?? card.body;
    const [box, frame] = [head.getBoundingClientRect(), this.node.getBoundingClientRect()];
    return box.bottom > frame.top && box.top < frame.bottom;
  }

  #scrollTo(card) {
    this.node.scrollTop = card.node.offsetTop - this.node.offsetTop - 8;
  }
}
