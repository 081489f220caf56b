// The line to the server. It reconnects for ever, and sends an order again until it has been answered.

const ANSWER_MS = 4000;
const QUIET_MS = 15_000;
const RETRY_MS = [200, 500, 1000, 2000, 4000];
/** The close code for a message that is too long for the server to read. */
const TOO_BIG = 1009;

/**
 * @typedef {object} Listener
 * @property {() => object} hello who the page is, and what it has seen
 * @property {(message: Message) => void} receive
 * @property {(online: boolean) => void} online
 */

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<string, {order: Order, resolve: (answer: Answer) => void, repeated: boolean}>} */
  #unanswered = new Map();
  // The server acts once on each id, so ids must differ between all the pages of one sign-in.
  #page = Math.random().toString(36).slice(2, 10);
  #orders = 0;
  #failures = 0;
  #timer = 0;
  #awaiting = false;
  #life = new AbortController();

  /**
   * @param {URL} address
   * @param {Listener} listener
   */
  constructor(address, listener) {
    this.address = address.href.replace(/^http/, "ws");
    this.listener = listener;
    const { signal } = this.#life;
    document.addEventListener("visibilitychange", () => this.wake(), { signal });
    addEventListener("online", () => this.wake(), { signal });
    this.#connect();
  }

  /**
   * @param {Order} order
   * @returns {Promise<Answer>}
   */
  send(order) {
    const id = `${this.#page}.${++this.#orders}`;
    return new Promise((resolve) => {
      this.#unanswered.set(id, { order, resolve, repeated: false });
      this.#say({ id, ...order });
    });
  }

  close() {
    this.#life.abort();
    this.#hangUp();
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(this.address));
    socket.onopen = () => {
      this.#awaiting = false;
      this.#say({ ...this.listener.hello(), inSight: !document.hidden });
      for (const [id, { order }] of this.#unanswered) this.#say({ id, ...order });
    };
    socket.onmessage = ({ data }) => this.#hear(JSON.parse(data));
    socket.onclose = ({ code }) => {
      if (code === TOO_BIG) this.#dropLongest();
      this.#lose();
    };
    this.#after(2 * ANSWER_MS, () => this.#lose());
  }

  /** @param {object} message */
  #say(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(message));
    if (!this.#awaiting) this.#expect();
  }

  // A phone that changes networks leaves a socket that looks open and is dead.
  #expect() {
    this.#awaiting = true;
    this.#after(ANSWER_MS * (1 + Math.min(this.#failures, 3)), () => this.#lose());
  }

  /** @param {Message} message */
  #hear(message) {
    const { answer, farewell } = message;
    const waiting = answer && this.#unanswered.get(answer.id);
    if (answer) this.#unanswered.delete(answer.id);
    this.#failures = 0;
    this.#awaiting = false;
    if (this.#unanswered.size) this.#expect();
    else this.#after(QUIET_MS, () => document.hidden || this.wake());
    if (farewell) this.close();
    this.listener.online(true);
    this.listener.receive(message);
    // The first copy of a repeated order may have been carried out, and that is why the second was refused.
    if (waiting) waiting.resolve(waiting.repeated ? { ...answer, refusal: answer.refusal && [] } : answer);
  }

  /** Says whether the page is in sight, which also tries the line. */
  wake() {
    if (this.#life.signal.aborted) return;
    if (this.#socket) this.#say({ do: "look", inSight: !document.hidden });
    else this.#connect();
  }

  /** Gives up the order that the server could not read, which would otherwise block all the others for ever. */
  #dropLongest() {
    const size = (/** @type {Order} */ order) => JSON.stringify(order).length;
    const [longest] = [...this.#unanswered].sort(([, a], [, b]) => size(b.order) - size(a.order));
    if (!longest) return;
    const [id, { resolve }] = longest;
    this.#unanswered.delete(id);
    resolve({ id, refusal: [] });
  }

  #lose() {
    this.#hangUp();
    for (const waiting of this.#unanswered.values()) waiting.repeated = true;
    // One lost socket that is back at once is not worth a word.
    if (this.#failures) this.listener.online(false);
    const wait = RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)];
    this.#after(wait * (0.5 + Math.random()), () => this.#connect());
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }

  /**
   * @param {number} ms
   * @param {() => void} action in place of whatever was due
   */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}
