// The room's board: its newest match, or before the first one a board that stands ready.

import { BoardView, dress } from "../../page/board/view.js";
import { LiveMatch } from "../../page/match/live.js";
import { keyed } from "./parts.js";

export class RoomBoard {
  /** @type {LiveMatch | null} */
  #live = null;
  /** @type {BoardView | null} */
  #idle = null;

  /**
   * @param {HTMLElement} node
   * @param {import("./room.js").Room} room
   * @param {{hear: (state: State) => void, start: () => void, study: (name: string) => void}} page
   */
  constructor(node, room, page) {
    this.node = node;
    this.room = room;
    this.page = page;
  }

  /** @param {Labels} labels the language, or the theme, may have changed */
  restyle({ idle, words }) {
    dress(document.documentElement, idle.artwork);
    const view = (this.#idle ??= new BoardView(idle.artwork));
    view.useArtwork(idle.artwork);
    view.show(idle.board);
    view.prompt(words.newGame, 0, "beckons");
    view.surface.setAttribute("aria-hidden", "true");
    view.surface.onclick = () => this.page.start();
    if (this.#live) this.#live.refresh();
    else this.node.replaceChildren(view.node);
  }

  /** @param {number | null} match */
  show(match) {
    if (match === (this.#live?.match ?? null)) return;
    this.#live?.close();
    this.#live = null;
    if (match === null) return this.node.replaceChildren(this.#idle?.node ?? "");
    const { language } = this.room.visitor();
    this.#live = new LiveMatch(
      new URL(keyed(`${this.room.address}/board`)),
      match,
      { language },
      {
        show: (view) => this.node.replaceChildren(view.screen.node),
        hear: ({ state, answer, farewell }) => {
          if (farewell) return this.show(null);
          if (state) this.page.hear(state);
          if (answer?.study) this.page.study(answer.study);
        },
      },
    );
  }
}
