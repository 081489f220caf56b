// Decides when the Mini App asks for leave to write. A match whose player cannot be warned is unrated, with no clock.

import { browserStore } from "./storage.js";
import { requestWriteAccess } from "./telegram.js";

const BEGINS_A_MATCH = ["begin", "accept", "join", "rematch"];
const LEVELS = ["easy", "medium", "hard"];

/**
 * Asks before a button that begins a match. A newcomer's first game against the computer starts with no question.
 * @param {string} token
 */
export async function askToWriteBefore(token) {
  const [, verb, ...fields] = token.split(":");
  if (!BEGINS_A_MATCH.includes(verb)) return;
  const isFirstGame = LEVELS.includes(fields.at(-1) ?? "") && !browserStore.get("has-played");
  browserStore.set("has-played", true);
  if (!isFirstGame) await requestWriteAccess();
}
