// The line to the bot: actions go out by POST, and the room's state comes back over a WebSocket.

const RETRY_MS = 700;

export class Link {
  /** `visitor()` says who is at the page, for each action. */
  constructor(room, visitor) {
    this.address = `/rooms/${room}`;
    this.visitor = visitor;
  }

  /** Calls `onState` with the whole room after each change, and reconnects for ever. */
  watch(onState, onOnline) {
    const socket = new WebSocket(`ws://${location.host}${this.address}`);
    socket.onopen = () => {
      onOnline(true);
      this.act("greet");
    };
    socket.onmessage = (event) => onState(JSON.parse(event.data));
    socket.onclose = () => {
      onOnline(false);
      setTimeout(() => this.watch(onState, onOnline), RETRY_MS);
    };
  }

  /** The bot's answer, or null if it gave none. */
  act(action, details = {}) {
    return this.#ask(action, { method: "POST", body: JSON.stringify({ ...this.visitor(), ...details }) });
  }

  words() {
    return this.#ask(`words?${new URLSearchParams({ language: this.visitor().language })}`);
  }

  upload(file) {
    const about = JSON.stringify({ ...this.visitor(), name: file.name });
    return this.#ask(`upload?${new URLSearchParams({ about })}`, { method: "POST", body: file });
  }

  async #ask(action, options) {
    try {
      const response = await fetch(`${this.address}/${action}`, options);
      return response.ok ? await response.json() : null;
    } catch {
      return null;
    }
  }
}
