// Talks to the server: a WebSocket that reconnects and resends until it is answered, and plain JSON requests.

const ANSWER_MS = 4000;
const PING_MS = 15_000;
const RETRY_MS = [200, 500, 1000, 2000, 4000];
/** The close code for a message that is too long for the server to read. */
const TOO_BIG = 1009;

/**
 * @typedef {object} ConnectionListener
 * @property {() => object} hello who the page is, and what it has seen
 * @property {(message: Message) => void} receive
 * @property {(online: boolean) => void} online
 */

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<string, {order: Order, resolve: (answer: Answer) => void, repeated: boolean}>} */
  #unanswered = new Map();
  // The server acts once on each id, so ids must differ between all the pages of one sign-in.
  #pageId = Math.random().toString(36).slice(2, 10);
  #orderCount = 0;
  #failures = 0;
  #timer = 0;
  #awaiting = false;
  #lifetime = new AbortController();

  /**
   * @param {URL} address
   * @param {ConnectionListener} listener
   */
  constructor(address, listener) {
    this.address = address.href.replace(/^http/, "ws");
    this.listener = listener;
    const { signal } = this.#lifetime;
    document.addEventListener("visibilitychange", () => this.ping(), { signal });
    addEventListener("online", () => this.ping(), { signal });
    this.#connect();
  }

  /**
   * Sends an order, again after each reconnection, and resolves with its answer.
   * @param {Order} order
   * @returns {Promise<Answer>}
   */
  send(order) {
    const id = `${this.#pageId}.${++this.#orderCount}`;
    return new Promise((resolve) => {
      this.#unanswered.set(id, { order, resolve, repeated: false });
      this.#transmit({ id, ...order });
    });
  }

  close() {
    this.#lifetime.abort();
    this.#disconnect();
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(this.address));
    socket.onopen = () => {
      this.#awaiting = false;
      this.#transmit({ ...this.listener.hello(), inSight: !document.hidden });
      for (const [id, { order }] of this.#unanswered) this.#transmit({ id, ...order });
    };
    socket.onmessage = ({ data }) => this.#onMessage(JSON.parse(data));
    socket.onclose = ({ code }) => {
      if (code === TOO_BIG) this.#dropLongest();
      this.#reconnectLater();
    };
    this.#setTimer(2 * ANSWER_MS, () => this.#reconnectLater());
  }

  /** @param {object} message */
  #transmit(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(message));
    if (!this.#awaiting) this.#awaitReply();
  }

  // A phone that changes networks leaves a socket that looks open and is dead.
  #awaitReply() {
    this.#awaiting = true;
    this.#setTimer(ANSWER_MS * (1 + Math.min(this.#failures, 3)), () => this.#reconnectLater());
  }

  /** @param {Message} message */
  #onMessage(message) {
    const { answer, closeReason } = message;
    const waiting = answer && this.#unanswered.get(answer.id);
    if (answer) this.#unanswered.delete(answer.id);
    this.#failures = 0;
    this.#awaiting = false;
    if (this.#unanswered.size) this.#awaitReply();
    else this.#setTimer(PING_MS, () => document.hidden || this.ping());
    if (closeReason) this.close();
    this.listener.online(true);
    this.listener.receive(message);
    // The first copy of a repeated order may have been carried out, and that is why the second was refused.
    if (waiting) waiting.resolve(waiting.repeated ? { ...answer, refusal: answer.refusal && [] } : answer);
  }

  /** Tells the server whether the page is visible, which also tests the connection. Reconnects if there is none. */
  ping() {
    if (this.#lifetime.signal.aborted) return;
    if (this.#socket) this.#transmit({ do: "look", inSight: !document.hidden });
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

  #reconnectLater() {
    this.#disconnect();
    for (const waiting of this.#unanswered.values()) waiting.repeated = true;
    // A connection that is back at the first try is not reported.
    if (this.#failures) this.listener.online(false);
    const wait = RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)];
    this.#setTimer(wait * (0.5 + Math.random()), () => this.#connect());
  }

  #disconnect() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }

  /**
   * @param {number} ms
   * @param {() => void} action in place of whatever was due
   */
  #setTimer(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}

/**
 * Fetches JSON. Returns null if the server cannot be reached or answers with an error.
 * @param {string} address
 * @param {RequestInit & RequestOptions} [options]
 */
export async function fetchJson(address, options) {
  try {
    const response = await fetch(address, options);
    if (!response.ok) return null;
    const isInParts = response.headers.get("Content-Type") === "text/event-stream";
    return await (isInParts && response.body ? readParts(response.body, options?.onPart) : response.json());
  } catch {
    return null;
  }
}

/**
 * Reads an answer that comes as server-sent events, each of them JSON, and returns the last.
 * @param {ReadableStream<BufferSource>} body
 * @param {RequestOptions["onPart"]} onPart
 */
async function readParts(body, onPart) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let [unread, last] = ["", null];
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const events = (unread + piece.value).split("\n\n");
    unread = events.pop() ?? "";
    for (const event of events) onPart?.((last = JSON.parse(event.slice("data:".length))));
  }
  return last;
}

/**
 * Returns a function that posts requests to an address, each with these credentials.
 * @param {string} address
 * @param {object} credentials
 * @returns {StudyClient}
 */
export const jsonClient = (address, credentials) => (body, options) =>
  fetchJson(address, { ...options, method: "POST", body: JSON.stringify({ ...credentials, ...body }) });
