// Shows the messages between two opponents, and the way to agree to them or to write one.

import { element, richTextNodes, setRichText } from "../dom.js";

const KEPT_LINES = 50;

export class TalkBox {
  #lines = element("div", { className: "talk-lines", role: "log" });
  #note = element("p", { role: "status" });
  #agree = element("button", { type: "button", className: "good" });
  #input = element("input", { type: "text", dir: "auto", autocomplete: "off", enterKeyHint: "send" });
  #submit = element("button", { type: "submit", className: "main" });
  #form = element("form", {}, this.#input, this.#submit);
  #stop = element("button", { type: "button", className: "quiet" });
  node = element(
    "div",
    { className: "talk", hidden: true },
    this.#lines,
    this.#note,
    this.#agree,
    this.#form,
    this.#stop,
  );
  /** Whether a line has come while the box was out of sight. */
  hasUnread = false;
  #send;

  /** @param {(order: Order) => Promise<Answer>} send */
  constructor(send) {
    this.#send = send;
    this.#agree.onclick = () => this.#order({ do: "agree" });
    this.#stop.onclick = () => this.#order({ do: "stop-talk" });
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      this.#write();
    };
  }

  get isInSight() {
    return Boolean(this.node.closest("dialog[open]"));
  }

  /**
   * @param {Talk} talk
   * @param {Catalogue["words"]} words
   */
  show({ state, note, longest }, words) {
    this.node.hidden = state === "closed";
    Object.assign(this.#agree, { hidden: state !== "unasked", textContent: words.allowTalk });
    Object.assign(this.#stop, { hidden: state !== "open", textContent: words.stopTalk });
    this.#form.hidden = state !== "open";
    Object.assign(this.#input, { maxLength: longest, placeholder: words.say }).setAttribute("aria-label", words.say);
    this.#submit.textContent = words.send;
    setRichText(this.#note, state === "open" ? [] : note);
  }

  /** @param {RichText} words */
  add(words) {
    this.#lines.append(element("p", {}, ...richTextNodes(words)));
    if (this.#lines.children.length > KEPT_LINES) this.#lines.firstElementChild?.remove();
    this.hasUnread = !this.isInSight;
    this.scrollToEnd();
  }

  scrollToEnd() {
    this.#lines.scrollTop = this.#lines.scrollHeight;
  }

  /** Sends what is typed. A text that is refused comes back into the field. */
  async #write() {
    const text = this.#input.value;
    if (!text.trim()) return;
    this.#input.value = "";
    setRichText(this.#note, []);
    const { said, refusal } = await this.#order({ do: "talk", text });
    if (said) this.add(said);
    if (refusal) this.#input.value ||= text;
  }

  /** @param {Order} order */
  async #order(order) {
    const answer = await this.#send(order);
    if (answer.refusal) setRichText(this.#note, answer.refusal);
    return answer;
  }
}
