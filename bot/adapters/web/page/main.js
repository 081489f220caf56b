// The public page: signs in with what the chat put in the address, and shows the screen that the server names.

import { applyTheme } from "./board/view.js";
import { jsonClient } from "./connection.js";
import { byId, element, richTextNodes, setPageLanguage } from "./dom.js";
import { admitGuest, guestLink } from "./guest.js";
import { LiveMatch } from "./match/live.js";
import { rememberBoard, signIn } from "./sign-in.js";
import { fetchStudy, showStudy, StudyDialog } from "./study/study.js";
import { initTelegram, setTelegramColour, showBoardSwitcher, telegramLaunch } from "./telegram.js";

const telegram = telegramLaunch();
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/**
 * Gives the whole page, and Telegram's frame round it, the language and theme that the server has sent.
 * @param {{catalogue?: Catalogue, artwork?: Artwork}} message
 */
function applySettings({ catalogue, artwork }) {
  if (catalogue) setPageLanguage(catalogue);
  if (!artwork) return;
  applyTheme(document.documentElement, artwork);
  setTelegramColour(artwork.colours.backdrop);
}

/**
 * Puts a match, review or puzzle in the address, so that a reload comes back to it.
 * @param {string} board
 * @param {string} token
 */
const setAddress = (board, token) => rememberBoard(board, token, telegram ? { telegram } : {});

/** @param {string} token */
const studyClient = (token) => jsonClient("study", { token, language: navigator.language });

/**
 * Fills the page with one message, such as why it cannot be shown.
 * @param {RichText} words
 */
function showMessageScreen(words) {
  main.replaceChildren(element("p", { className: "page-message", role: "alert" }, ...richTextNodes(words)));
}

/**
 * Shows a match as it is played, and then any rematch.
 * @param {number} match
 * @param {string} token
 * @param {StudyDialog} studies opens the match's reviews over it
 */
function showMatchScreen(match, token, studies) {
  setAddress(String(match), token);
  const live = new LiveMatch(
    new URL("socket", location.href),
    match,
    { token },
    {
      show: (view) => main.replaceChildren(view.layout.node),
      onMessage(message) {
        const { state, answer, sequel, farewell } = message;
        applySettings(message);
        if (state) document.title = `${state.seats.includes(state.actor ?? -1) ? "▶ " : ""}${state.title}`;
        if (answer?.study) studies.open(answer.study);
        if (sequel || farewell) live.close();
        if (sequel) showMatchScreen(sequel, token, studies);
        if (farewell) showMessageScreen(farewell);
      },
    },
  );
}

/**
 * Shows a review or a puzzle as the whole page.
 * @param {string} name
 * @param {string} token
 */
async function showStudyScreen(name, token) {
  setAddress(name, token);
  const request = studyClient(token);
  const found = (await fetchStudy(request, name, showMessageScreen)) ?? {};
  applySettings(found);
  if (!found.artwork) return showMessageScreen(found.refusal ?? []);
  document.title = found.title ?? "";
  await showStudy(main, /** @type {Study} */ (found), {
    request,
    close: null,
    onPuzzle: (puzzle) => setAddress(puzzle, token),
  });
}

/**
 * Shows the screen that a sign-in leads to. Each kind of screen is one branch here.
 * @param {Destination} destination
 */
async function route(destination) {
  if ("match" in destination) {
    const studies = new StudyDialog(() => studyClient(destination.token));
    showMatchScreen(destination.match, destination.token, studies);
    await studies.restore();
  } else if ("study" in destination) {
    await showStudyScreen(destination.study, destination.token);
  } else {
    applySettings(destination);
    showMessageScreen(destination.refusal);
  }
}

async function start() {
  const destination = await (guestLink === null ? signIn() : admitGuest(main));
  if ("token" in destination && telegram === "one-window") {
    showBoardSwitcher(main, destination.token, (board) => {
      setAddress(board, destination.token);
      location.reload();
    });
  }
  await route(destination);
}

if (telegram) initTelegram();
// A second link, opened in this same tab, changes only the fragment.
addEventListener("hashchange", () => location.reload());
// A browser that is too old must leave a one-use link unspent.
if (!byId("too-old")) await start();
