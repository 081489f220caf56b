// Signs the page in, and remembers as whom. Two tabs of one browser may be two players.

import { memory, pause } from "./dom.js";

const RETRY_MS = 2000;
const REMEMBERED_SIGN_INS = 30;

/** @typedef {{token: string, board: string, launch: string | null}} SignIn */

const fragment = new URLSearchParams(location.hash.slice(1));
const [link, initData] = [fragment.get("link"), fragment.get("tgWebAppData")];
const launched = new URLSearchParams(initData ?? "");
const addressed = new URLSearchParams(location.search).get("board") ?? launched.get("start_param");
/** Names the link or the launch, which a player or a Telegram client may open again. */
const proof = link ?? launched.get("hash");
const launch = proof ?? history.state?.launch ?? null;

/** @returns {SignIn[]} newest first */
const remembered = () => memory.get("sign-ins") ?? [];

/**
 * The token that this address had before. Only a bare address in a new tab takes the browser's latest for its board.
 * @returns {string | null | undefined}
 */
function earlierToken() {
  if (proof) return remembered().find((known) => known.launch === proof)?.token;
  const latest = remembered().find(({ board }) => board === addressed)?.token;
  // Browsers also hold tokens in the older form, one under each board's name.
  return history.state?.token ?? latest ?? memory.get(`token:${addressed}`);
}

/**
 * Trades a one-use link, or Telegram's word for the user, for a token. Failing those, tries the earlier token.
 * @returns {Promise<{token: string, match: number} | {token: string, study: string} | {refusal: Words, catalogue: Catalogue}>}
 */
export async function signIn() {
  const body = JSON.stringify({
    link,
    initData,
    board: addressed,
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
    await pause(RETRY_MS);
  }
}

/**
 * Makes a reload show this board to this player. The address keeps no secret, so it can be shared or logged.
 * @param {string} board
 * @param {string} token
 * @param {Record<string, string>} parameters for the address, after the board
 */
export function stayOn(board, token, parameters) {
  const current = { token, board, launch };
  history.replaceState({ ...history.state, ...current }, "", `?${new URLSearchParams({ board, ...parameters })}`);
  const others = remembered().filter((known) => known.token !== token || known.board !== board);
  memory.set("sign-ins", [current, ...others].slice(0, REMEMBERED_SIGN_INS));
}
