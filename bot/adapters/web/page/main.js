// The public page: signs in with what the chat put in the address, and shows that match, review or puzzle.

import { dress } from "./board/view.js";
import { element, written } from "./dom.js";
import { LiveMatch } from "./match/live.js";
import { signIn, stayOn } from "./sign-in.js";
import { StudyDialog } from "./study/dialog.js";
import { inquirer, showStudy, studyWhenReady } from "./study/study.js";
import { offerOtherBoards } from "./switcher.js";
import { enterTelegram, telegramLaunch, tintTelegram } from "./telegram.js";

const root = document.documentElement;
const telegram = telegramLaunch();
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
 * @param {string} board
 * @param {string} token
 */
const remember = (board, token) => stayOn(board, token, telegram ? { telegram } : {});

/** @param {string} token */
const inquirerAs = (token) => inquirer("study", { token, language: navigator.language });

/**
 * @param {number} match
 * @param {string} token
 * @param {StudyDialog} studies
 */
function watch(match, token, studies) {
  remember(String(match), token);
  const live = new LiveMatch(
    new URL("socket", location.href),
    match,
    { token },
    {
      show: (view) => main.replaceChildren(view.screen.node),
      hear({ catalogue, artwork, state, answer, sequel, farewell }) {
        if (catalogue) speak(catalogue);
        if (artwork) dress(root, artwork);
        if (artwork) tintTelegram(artwork.colours.backdrop);
        if (state) document.title = `${state.seats.includes(state.actor ?? -1) ? "▶ " : ""}${state.title}`;
        if (answer?.study) studies.open(answer.study);
        if (sequel || farewell) live.close();
        if (sequel) watch(sequel, token, studies);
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
  remember(name, token);
  const inquire = inquirerAs(token);
  const found = (await studyWhenReady(inquire, name, turnAway)) ?? {};
  if (found.catalogue) speak(found.catalogue);
  if (!found.artwork) return turnAway(found.refusal ?? []);
  dress(root, found.artwork);
  tintTelegram(found.artwork.colours.backdrop);
  document.title = found.title ?? "";
  await showStudy(main, /** @type {Study} */ (found), {
    inquire,
    close: null,
    shown: (puzzle) => remember(puzzle, token),
  });
}

async function start() {
  const answer = await signIn();
  if ("token" in answer && telegram === "one-window") {
    offerOtherBoards(main, answer.token, (board) => {
      remember(board, answer.token);
      location.reload();
    });
  }
  if ("match" in answer) {
    const studies = new StudyDialog(() => inquirerAs(answer.token));
    watch(answer.match, answer.token, studies);
    await studies.restore();
  } else if ("study" in answer) {
    await study(answer.study, answer.token);
  } else {
    speak(answer.catalogue);
    turnAway(answer.refusal);
  }
}

if (telegram) enterTelegram();
// A second link, opened in this same tab, changes only the fragment.
addEventListener("hashchange", () => location.reload());
// A one-use link is left for another browser to spend.
if (!document.getElementById("too-old")) await start();
