// The changes that can be made to a set-up. Each returns a new one. Only the server says whether it is possible.

import { BAR, OFF } from "../board/geometry.js";

export const CHECKERS = 15;
const SEATS = [0, 1];

/** @typedef {{seat: number, point: number}} Stack One side's checkers on a point, by that side's number for it. */

/** @param {Side} side */
export const onBoard = ({ counts }) => counts.slice(1).reduce((sum, count) => sum + count);

/**
 * Returns a set-up with so many checkers in a stack. They replace the other side's, unless the game lets them share.
 * @param {Setup} setup
 * @param {GameRules} rules
 * @param {Stack} stack
 * @param {number} count
 */
export function withCount(setup, rules, { seat, point }, count) {
  const sides = structuredClone(setup.sides);
  if (count && point !== BAR && rules.contact !== "pin") sides[1 - seat].counts[rules.facing[point]] = 0;
  if (count) pinLoneEnemy(sides, rules, { seat, point });
  sides[seat].counts[point] = Math.max(0, Math.min(count, CHECKERS));
  return { ...setup, sides: tidied(sides, rules) };
}

/**
 * Returns a set-up in which a checker has gone to another point. It hits or pins a lone enemy, as in play.
 * @param {Setup} setup
 * @param {GameRules} rules
 * @param {Stack} stack
 * @param {number} target
 */
export function withMove(setup, rules, { seat, point }, target) {
  if (target === point || setup.sides[seat].counts[target] >= CHECKERS) return setup;
  const sides = structuredClone(setup.sides);
  const [own, enemies, theirs] = [sides[seat].counts, sides[1 - seat].counts, rules.facing[target]];
  if (rules.contact === "hit" && target !== OFF && target !== BAR && enemies[theirs] === 1) {
    [enemies[theirs], enemies[BAR]] = [0, Math.min(enemies[BAR] + 1, CHECKERS)];
  }
  pinLoneEnemy(sides, rules, { seat, point: target });
  own[point] -= 1;
  own[target] += 1;
  return { ...setup, sides: tidied(sides, rules) };
}

/**
 * Returns a set-up in which the next lone checker on a shared point is the captive, and after the last none.
 * Returns null if nothing there can be pinned.
 * @param {Setup} setup
 * @param {GameRules} rules
 * @param {number} point as seat 0 numbers it
 */
export function withNextPin(setup, rules, point) {
  const sides = structuredClone(setup.sides);
  const points = [point, rules.facing[point]];
  const counts = SEATS.map((seat) => sides[seat].counts[points[seat]]);
  const lone = SEATS.filter((seat) => point !== OFF && counts[seat] === 1 && counts[1 - seat]);
  if (!lone.length) return null;
  const next = lone[lone.findIndex((seat) => sides[seat].captives.includes(points[seat])) + 1];
  for (const seat of SEATS) {
    const others = sides[seat].captives.filter((each) => each !== points[seat]);
    sides[seat].captives = seat === next ? [...others, points[seat]] : others;
  }
  return { ...setup, sides };
}

/**
 * @param {Setup} setup
 * @param {GameRules} rules
 */
export const cleared = (setup, rules) => ({
  ...setup,
  sides: tidied(
    SEATS.map(() => ({ counts: Array(BAR + 1).fill(0), captives: [] })),
    rules,
  ),
});

/**
 * Returns a set-up in another game. Checkers that have been moved stay where they are, if the board is the same.
 * @param {Setup} setup
 * @param {GameRules} old
 * @param {GameRules} rules
 * @returns {Setup}
 */
export function inGame(setup, old, rules) {
  const isSameBoard = old.contact === rules.contact && String(old.facing) === String(rules.facing);
  const staysPut = isSameBoard && JSON.stringify(setup.sides) !== JSON.stringify(old.start.sides);
  const { mover, dice } = setup;
  return { ...rules.start, mover, dice, phase: dice ? "move" : "roll", ...(staysPut && { sides: setup.sides }) };
}

/**
 * Whether the score allows the Crawford game.
 * @param {Setup} setup
 * @param {GameRules} rules
 */
export const isMatchPoint = ({ length, score }, { hasCube }) => hasCube && length > 1 && score.includes(length - 1);

/**
 * Returns a set-up with another length or score. The game in which a side first needs one point is the Crawford game.
 * @param {Setup} setup
 * @param {GameRules} rules
 * @param {number} length
 * @param {number[]} score
 * @returns {Setup}
 */
export function withScore(setup, rules, length, score) {
  const next = { ...setup, length, score: score.map((points) => Math.min(points, Math.max(length - 1, 0))) };
  const isFresh = !isMatchPoint(setup, rules) && setup.cube.value === 1 && next.score[0] !== next.score[1];
  return { ...next, crawford: isMatchPoint(next, rules) && (setup.crawford || isFresh) };
}

/**
 * @param {Setup} setup
 * @param {GameRules} rules
 * @param {number} bottom
 * @returns {Diagram}
 */
export function diagramOf({ sides, mover, phase, dice, cube, length, crawford }, rules, bottom) {
  const offeredTo = phase === "doubled" ? 1 - mover : phase === "beavered" ? mover : null;
  const faces = dice && dice[0] === dice[1] ? Array(rules.doubleSteps).fill(dice[0]) : (dice ?? []);
  const hasCube = rules.hasCube && (cube.value > 1 || (length !== 1 && !crawford));
  return {
    sides,
    bottom,
    numbering: mover,
    dice: faces.map((value) => ({ seat: mover, value })),
    cube: hasCube ? { ...cube, value: offeredTo === null ? cube.value : 2 * cube.value, offeredTo } : null,
  };
}

/**
 * Pins a lone enemy on a point at which a side's first checker is about to arrive.
 * @param {Side[]} sides
 * @param {GameRules} rules
 * @param {Stack} stack
 */
function pinLoneEnemy(sides, { contact, facing }, { seat, point }) {
  if (contact !== "pin" || point === OFF || sides[seat].counts[point]) return;
  if (sides[1 - seat].counts[facing[point]] === 1) sides[1 - seat].captives.push(facing[point]);
}

/**
 * Returns the sides with the rest of their checkers off, and with no captive that is not alone under a captor.
 * @param {Side[]} sides
 * @param {GameRules} rules
 * @returns {Side[]}
 */
const tidied = (sides, { facing }) =>
  sides.map((side, seat) => ({
    counts: [Math.max(CHECKERS - onBoard(side), 0), ...side.counts.slice(1)],
    captives: side.captives.filter((point) => side.counts[point] === 1 && sides[1 - seat].counts[facing[point]]),
  }));
