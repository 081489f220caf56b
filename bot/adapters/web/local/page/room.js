// Connects the local page to its room's chat.

import { fetchJson } from "../../page/connection.js";

/**
 * Returns a path's full address, with the key that the page was opened with.
 * @param {string} path
 */
export function withKey(path) {
  const address = new URL(path, location.href);
  address.searchParams.set("key", new URLSearchParams(location.search).get("key") ?? "");
  return address.href;
}

const RETRY_MS = 700;

/** Talks to a room's chat: actions go out by POST, and messages come back over a WebSocket. */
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
   * Follows the room's messages over a WebSocket, reconnecting whenever it closes.
   * @param {(state: RoomState) => void} onState with the whole room, after each change
   * @param {(online: boolean) => void} onOnline
   */
  watch(onState, onOnline) {
    const socket = new WebSocket(withKey(`ws://${location.host}${this.address}`));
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
    return this.#fetch(action, { method: "POST", body: JSON.stringify({ ...this.visitor(), ...details }) });
  }

  /** @returns {Promise<Labels | null>} */
  labels() {
    const { language, names, speaker } = this.visitor();
    const query = new URLSearchParams({ language, speaker });
    for (const name of names) query.append("name", name);
    return this.#fetch(`words?${query}`);
  }

  /**
   * @param {File} file
   * @returns {Promise<Reply | null>}
   */
  upload(file) {
    const about = JSON.stringify({ ...this.visitor(), name: file.name });
    return this.#fetch(`upload?${new URLSearchParams({ about })}`, { method: "POST", body: file });
  }

  /**
   * @param {string} action
   * @param {RequestInit} [options]
   */
  #fetch(action, options) {
    return fetchJson(withKey(`${this.address}/${action}`), options);
  }
}
