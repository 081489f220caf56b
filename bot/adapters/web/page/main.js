// The public page: signs in with what the chat put in the address, and shows that match, review or puzzle.

import { dress } from "./board/view.js";
import { element, memory, pause, written } from "./dom.js";
import { LiveMatch } from "./match/live.js";
import { inquirer, showStudy } from "./study/study.js";
import { enterTelegram, tintTelegram } from "./telegram.js";

const RETRY_MS = 2000;

const root = document.documentElement;
const fragment = new URLSearchParams(location.hash.slice(1));
const query = new URLSearchParams(location.search);
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @param {Catalogue} catalogue */
function speak({ language, direction }) {
  Object.assign(root, { lang: language, dir: direction });
}

/** @param {Words} words */
function turnAway(words) {
  main.replaceChildren(element("p", { className: "farewell", role: "alert" }, ...written(words)));
}

/**
 * Trades a one-use link, or Telegram's word for the user, for a token. With neither, tries the last token.
 * @returns {Promise<{token: string, match: number} | {token: string, study: string} | {refusal: Words, catalogue: Catalogue}>}
 */
async function signIn() {
  const body = JSON.stringify({
    link: fragment.get("link"),
    initData: fragment.get("tgWebAppData"),
    board: query.get("board"),
    token: memory.get(`token:${query.get("board")}`),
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
 * @param {number} match
 * @param {string} token
 */
function watch(match, token) {
  // The address keeps no secret, so it can be reloaded, and shared or logged without harm.
  history.replaceState(null, "", `?board=${match}${telegram ? "&telegram" : ""}`);
  memory.set(`token:${match}`, token);
  const live = new LiveMatch(
    new URL("socket", location.href),
    match,
    { token },
    {
      show: (view) => main.replaceChildren(view.screen.node),
      hear({ catalogue, artwork, state, sequel, farewell }) {
        if (catalogue) speak(catalogue);
        if (artwork) dress(root, artwork);
        if (artwork) tintTelegram(artwork.colours.backdrop);
        if (state) document.title = `${state.seats.includes(state.actor ?? -1) ? "▶ " : ""}${state.title}`;
        if (sequel || farewell) live.close();
        if (sequel) watch(sequel, token);
        if (farewell) turnAway(farewell);
      },
    },
  );
}

/**
 * @param {string} name of a review or a puzzle
 * @param {string} token
 */
async function study(name, token) {
  history.replaceState(null, "", `?board=${name}${telegram ? "&telegram" : ""}`);
  memory.set(`token:${name}`, token);
  const inquire = inquirer("study", { token, language: navigator.language });
  let found;
  while (!(found = await inquire({ name }))) await pause(RETRY_MS);
  if (found.catalogue) speak(found.catalogue);
  if (!found.artwork) return turnAway(found.refusal ?? []);
  dress(root, found.artwork);
  tintTelegram(found.artwork.colours.backdrop);
  document.title = found.title ?? "";
  await showStudy(main, /** @type {Study} */ (found), inquire);
}

const telegram = fragment.has("tgWebAppData") || query.has("telegram");
if (telegram) enterTelegram();
// A second link, opened in this same tab, changes only the fragment.
addEventListener("hashchange", () => location.reload());
const answer = await signIn();
if ("match" in answer) {
  watch(answer.match, answer.token);
} else if ("study" in answer) {
  await study(answer.study, answer.token);
} else {
  speak(answer.catalogue);
  turnAway(answer.refusal);
}
