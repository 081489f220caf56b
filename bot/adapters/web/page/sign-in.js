// Signs the page in, and remembers as whom. Two tabs of one browser may be two players.

import { sleep } from "./dom.js";
import { browserStore } from "./storage.js";

/** What the server and the saved sign-ins call the home, in place of a board. */
export const HOME = "home";
const RETRY_MS = 2000;
const REMEMBERED_SIGN_INS = 30;

/** @typedef {{token: string, board: string, launch: string | null}} SignIn */

const fragment = new URLSearchParams(location.hash.slice(1));
const [link, initData] = [fragment.get("link"), fragment.get("tgWebAppData")];
const launchData = new URLSearchParams(initData ?? "");
const requestedBoard = new URLSearchParams(location.search).get("board") ?? launchData.get("start_param");
/** Identifies the link or Telegram launch, which may be opened a second time. */
const credentialId = link ?? launchData.get("hash");
const launch = credentialId ?? history.state?.launch ?? null;

/** @returns {SignIn[]} newest first */
const savedSignIns = () => browserStore.get("sign-ins") ?? [];

/**
 * Returns the token last used at this address. A new tab with no link takes the browser's latest for the board.
 * @returns {string | null | undefined}
 */
function earlierToken() {
  if (credentialId) return savedSignIns().find((known) => known.launch === credentialId)?.token;
  const latest = savedSignIns().find(({ board }) => board === (requestedBoard ?? HOME))?.token;
  // A guest has no home, so the bare address leads them to their match.
  const asGuest = requestedBoard ? undefined : savedSignIns().find(({ token }) => token.startsWith("guest-"))?.token;
  // Browsers also hold tokens in the older form, one under each board's name.
  return history.state?.token ?? latest ?? asGuest ?? browserStore.get(`token:${requestedBoard}`);
}

/**
 * Exchanges a one-use link or Telegram's signed launch data for a token, or else tries the earlier token.
 * @returns {Promise<Destination>}
 */
export async function signIn() {
  const body = JSON.stringify({
    link,
    initData,
    board: requestedBoard,
    token: earlierToken(),
    language: navigator.language,
  });
  for (;;) {
    try {
      const response = await fetch("sign-in", { method: "POST", body });
      if (response.ok || response.status === 403) return await response.json();
    } catch {
      // The bot is restarting, or the phone has no signal.
    }
    await sleep(RETRY_MS);
  }
}

/**
 * Makes a reload, or a new tab at this board, sign in as this player. The address itself keeps no secret.
 * @param {string} board
 * @param {string} token
 */
export function rememberBoard(board, token) {
  const current = { token, board, launch };
  history.replaceState({ ...history.state, ...current }, "");
  const others = savedSignIns().filter((known) => known.token !== token || known.board !== board);
  browserStore.set("sign-ins", [current, ...others].slice(0, REMEMBERED_SIGN_INS));
}
