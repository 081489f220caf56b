// The public page: signs in with what the chat put in the address, and starts the app where the server says.

import { App, applySettings, showMessage } from "./app.js";
import { jsonClient } from "./connection.js";
import { byId } from "./dom.js";
import { admitGuest, guestLink } from "./guest.js";
import { currentPlace } from "./places.js";
import { HOME, rememberBoard, signIn } from "./sign-in.js";
import { initTelegram, showBoardSwitcher, telegramLaunch } from "./telegram.js";
import { askToWriteBefore } from "./write-access.js";

const telegram = telegramLaunch();
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/**
 * Puts the first place in the address, and takes the sign-in's secret out of it.
 * @param {string} board as the server names it
 */
function setFirstAddress(board) {
  const { board: asked, ...place } = currentPlace();
  // A watcher's key stays in the board's name.
  const named = board === HOME ? place : { board: asked?.startsWith(`${board}-`) ? asked : board };
  const query = String(new URLSearchParams({ ...named, ...(telegram && { telegram }) }));
  history.replaceState(history.state, "", query ? `?${query}` : location.pathname);
}

async function start() {
  const destination = await (guestLink === null ? signIn() : admitGuest(main));
  if (!("token" in destination)) {
    applySettings(destination);
    return void showMessage(main, destination.refusal);
  }
  const { token } = destination;
  const credentials = { token, language: navigator.language };
  setFirstAddress("match" in destination ? String(destination.match) : destination.study);
  const app = new App(main, {
    home: jsonClient("home", credentials),
    studyFor: () => jsonClient("study", credentials),
    socket: () => ({ address: new URL("socket", location.href), credentials: { token } }),
    beforePress: (button) => askToWriteBefore(button).then(() => true),
    onPlace: ({ board }) => rememberBoard(board ?? HOME, token),
  });
  if (telegram === "one-window") showBoardSwitcher(main, token, (board) => app.go({ board }));
  await app.start();
}

if (telegram) initTelegram();
// A second link, opened in this same tab, changes only the fragment.
addEventListener("hashchange", () => location.hash && location.reload());
// A browser that is too old must leave a one-use link unspent.
if (!byId("too-old")) await start();
