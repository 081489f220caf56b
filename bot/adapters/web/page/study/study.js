// Opens a review or a puzzle in a part of the page.

import { preload } from "../board/view.js";
import { Desk } from "./desk.js";
import { PuzzleView } from "./puzzle.js";
import { ReviewView } from "./review.js";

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
 * @param {HTMLElement} node
 * @param {Study} study
 * @param {Inquire} inquire
 * @param {(() => void) | null} close for a page that has something else to go back to
 */
export async function showStudy(node, study, inquire, close = null) {
  await preload(study.artwork);
  const desk = new Desk(study, close);
  node.replaceChildren(desk.node);
  const show = (/** @type {Study} */ next) => showStudy(node, next, inquire, close);
  if (study.review) new ReviewView(desk, study, study.review);
  if (study.puzzle) new PuzzleView(desk, study, study.puzzle, { inquire, show });
  desk.text.focus({ preventScroll: true });
}
