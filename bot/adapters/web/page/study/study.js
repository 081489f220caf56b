// Opens a review or a puzzle in a part of the page.

import { preload } from "../board/view.js";
import { pause } from "../dom.js";
import { Desk } from "./desk.js";
import { PuzzleView } from "./puzzle.js";
import { ReviewView } from "./review.js";

const RETRY_MS = 1500;

/**
 * @param {string} address
 * @param {object} credentials
 * @returns {Inquire}
 */
export const inquirer = (address, credentials) => async (inquiry) => {
  try {
    const response = await fetch(address, { method: "POST", body: JSON.stringify({ ...credentials, ...inquiry }) });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
};

/**
 * Asks for a review or a puzzle until the server gives it or refuses. A review may still be in the making.
 * @param {Inquire} inquire
 * @param {string} name
 * @param {(words: Words, closeLabel?: string) => void} showProgress
 * @param {() => boolean} isWanted
 * @returns {ReturnType<Inquire>} null once it is no longer wanted
 */
export async function studyWhenReady(inquire, name, showProgress, isWanted = () => true) {
  while (isWanted()) {
    const found = await inquire({ name });
    if (!isWanted()) break;
    if (found && !found.pending) return found;
    showProgress(found?.pending ?? ["…"], found?.catalogue?.words.close);
    await pause(RETRY_MS);
  }
  return null;
}

/**
 * @param {HTMLElement} node
 * @param {Study} study
 * @param {object} host
 * @param {Inquire} host.inquire
 * @param {(() => void) | null} host.close for a page that has something else to go back to
 * @param {(name: string) => void} host.shown told of each puzzle, so that a reload comes back to it
 */
export async function showStudy(node, study, host) {
  const { inquire, close, shown } = host;
  await preload(study.artwork);
  const desk = new Desk(study, close);
  node.replaceChildren(desk.node);
  const show = (/** @type {Study} */ next) => showStudy(node, next, host);
  if (study.puzzle) shown(study.puzzle.name);
  if (study.review) new ReviewView(desk, study, study.review);
  if (study.puzzle) new PuzzleView(desk, study, study.puzzle, { inquire, show });
  desk.text.focus({ preventScroll: true });
}
