// A row of the player's other boards, for a Telegram client that raises this window in place of opening them.

import { element, written } from "./dom.js";
import { inquirer } from "./study/study.js";

/** A window that is raised for a button may have had the focus all along, and is then told nothing. */
const REFRESH_MS = 5000;

/**
 * Keeps the row up to date for as long as the page is open.
 * @param {HTMLElement} main which the row goes above
 * @param {string} token
 * @param {(board: string) => void} open
 */
export function offerOtherBoards(main, token, open) {
  const row = element("nav", { className: "switcher", hidden: true });
  const inquire = inquirer("study", { token, name: "", language: navigator.language });
  let shown = "";
  main.before(row);

  async function refresh() {
    const boards = document.hidden ? null : (await inquire({ do: "boards" }))?.boards;
    const others = boards?.filter(([board]) => board !== new URLSearchParams(location.search).get("board"));
    if (!others || shown === JSON.stringify(others)) return;
    shown = JSON.stringify(others);
    row.replaceChildren(
      ...others.map(([board, label]) => element("button", { onclick: () => open(board) }, ...written(label))),
    );
    row.hidden = !others.length;
  }

  addEventListener("focus", refresh);
  document.addEventListener("visibilitychange", refresh);
  setInterval(refresh, REFRESH_MS);
  refresh();
}
