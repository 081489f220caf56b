// Which buttons stand under the board, and what they do.

/** @import {Button} from "./buttons.js" */
/** @import {MatchView} from "./view.js" */

/**
 * The server's actions for one place on the screen.
 * @param {MatchView} match
 * @param {Action["place"]} place
 * @returns {Button[]}
 */
export function actionsFor(match, place) {
  const open = place === "menu" ? !match.waiting : match.ready;
  // Advice would name dice that are still hidden.
  const isEarly = (/** @type {Action} */ { order }) => order.do === "hint" && match.story.veiled;
  const actions = match.state.actions.filter((action) => action.place === place);
  return actions.map((action) => ({
    label: action.label,
    tone: action.tone,
    press: open && !action.done && !isEarly(action) ? () => match.act(action) : null,
  }));
}

/**
 * Two buttons that never leave their places: Roll or Done, and beside it Double or Undo.
 * @param {MatchView} match
 * @returns {Button[]}
 */
export function controls(match) {
  const { state, turn, ready, story, mover } = match;
  const { words } = match.screen.catalogue;
  if (!state.seats.length || (state.actor === null && !story.telling)) return [];
  const sides = actionsFor(match, "side");
  const undo = { label: words.undo, press: turn?.steps.length ? () => mover.undo() : null };
  const main = match.rolling
    ? { label: words.roll, tone: "main", press: ready ? () => match.roll() : null }
    : { label: words.done, tone: "good", press: ready && turn?.complete ? () => match.finish() : null };
  const beside = turn || !sides.length ? [undo, ...sides] : sides;
  return [...beside.map((button, index) => ({ ...button, key: `side${index}` })), { ...main, key: "main" }];
}

/**
 * Each legal step, for a keyboard or a screen reader. One that is pointed at shows its arrow.
 * @param {MatchView} match
 * @returns {Button[]}
 */
export function stepButtons(match) {
  const { screen, stage, turn } = match;
  return (turn?.next() ?? []).map((step) => {
    const arrow = /** @type {Arrow} */ ({ seat: stage.mover, source: step[0], target: step[1], kind: "hint" });
    return {
      label: screen.label(step),
      press: () => match.move([step], false),
      preview: (on) => screen.view.pointOut(on ? [arrow] : []),
    };
  });
}
