// Gives a board its links to the home, and to the next match that waits for the player.

import { fillTemplate, icon } from "../dom.js";
import { placeLink } from "../places.js";

/** @import {App} from "../app.js" */

const LOOK_MS = 20_000;
/** The least time between two looks, however brisk the play. */
const PAUSE_MS = 5000;

/**
 * Adds the links, once the server has said that this player has a home. Returns what to tell of each turn.
 * @param {App} app
 * @param {number} match
 * @param {{corner: HTMLElement, beside?: HTMLElement}} nodes where the two links go
 * @param {AbortSignal} signal
 */
export function addWaysOut(app, match, { corner, beside }, signal) {
  const go = (/** @type {Place} */ place) => app.go(place);
  const home = placeLink({}, go, { className: "way-home" }, icon("M3 11l9-8 9 8M6 9v11h12V9M10 20v-6h4v6"));
  /** @type {HTMLElement | null} */
  let next = null;
  let [isMyTurn, lookedAt, hasHome] = [false, -Infinity, true];

  async function look() {
    if (!hasHome || (home.isConnected && (isMyTurn || document.hidden))) return;
    if (performance.now() - lookedAt < PAUSE_MS) return;
    lookedAt = performance.now();
    const answer = await app.host.home({ do: "next", match });
    hasHome = !answer?.refusal;
    if (!answer?.words || signal.aborted) return;
    Object.assign(home, { title: answer.words.home, ariaLabel: answer.words.home });
    if (!home.isConnected) corner.prepend(home);
    if (next?.dataset.board === answer.next?.board) return;
    next?.remove();
    next = null;
    if (!answer.next) return;
    const label = fillTemplate(answer.words.nextMatch, { name: `\u2068${answer.next.names[0]}\u2069` });
    next = placeLink({ board: answer.next.board, room: answer.next.room }, go, { className: "way-next" }, label);
    Object.assign(next, { hidden: isMyTurn }).dataset.board = answer.next.board;
    beside?.after(next);
  }

  const timer = setInterval(look, LOOK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  document.addEventListener("visibilitychange", look, { signal });
  look();
  return (/** @type {boolean} */ isMine) => {
    const hasPassed = isMyTurn && !isMine;
    isMyTurn = isMine;
    if (next) next.hidden = isMine;
    if (hasPassed) look();
  };
}
