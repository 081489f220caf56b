// The line to a room's chat: actions go out by POST, and its messages come back over a WebSocket.

import { keyed } from "./parts.js";

const RETRY_MS = 700;

export class Room {
  /**
   * @param {string} name
   * @param {() => {language: string, names: string[], speaker: string}} visitor who is at the page, for each action
   */
  constructor(name, visitor) {
    this.address = `/rooms/${name}`;
    this.visitor = visitor;
  }

  /**
   * Reconnects for ever.
   * @param {(state: RoomState) => void} onState with the whole room, after each change
   * @param {(online: boolean) => void} onOnline
   */
  watch(onState, onOnline) {
    const socket = new WebSocket(keyed(`ws://${location.host}${this.address}`));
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

  /**
   * @param {string} action
   * @param {object} details
   * @returns {Promise<Reply | null>} null if the bot gave none
   */
  act(action, details = {}) {
    return this.#ask(action, { method: "POST", body: JSON.stringify({ ...this.visitor(), ...details }) });
  }

  /** @returns {Promise<Labels | null>} */
  labels() {
    const { language, names, speaker } = this.visitor();
    const query = new URLSearchParams({ language, speaker });
    for (const name of names) query.append("name", name);
    return this.#ask(`words?${query}`);
  }

  /**
   * @param {File} file
   * @returns {Promise<Reply | null>}
   */
  upload(file) {
    const about = JSON.stringify({ ...this.visitor(), name: file.name });
    return this.#ask(`upload?${new URLSearchParams({ about })}`, { method: "POST", body: file });
  }

  /**
   * @param {string} action
   * @param {RequestInit} [options]
   */
  async #ask(action, options) {
    try {
      const response = await fetch(keyed(`${this.address}/${action}`), options);
      return response.ok ? await response.json() : null;
    } catch {
      return null;
    }
  }
}
