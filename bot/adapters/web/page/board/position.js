// Applies steps to a position, and describes it. Only the server decides what is legal or captured.

import { fillTemplate } from "../dom.js";
import { BAR, OFF } from "./geometry.js";

/**
 * The sides after some steps of one seat.
 * @param {Side[]} before
 * @param {number} seat
 * @param {Step[]} steps
 * @param {{opponentPoint: (point: number) => number}} board
 */
export function applySteps(before, seat, steps, board) {
  const sides = structuredClone(before);
  const [own, other] = [sides[seat], sides[1 - seat]];
  for (const [source, target, , capture] of steps) {
    own.counts[source] -= 1;
    own.counts[target] += 1;
    if (capture === "pin") other.captives.push(board.opponentPoint(target));
    if (capture === "hit") {
      other.counts[board.opponentPoint(target)] -= 1;
      other.counts[BAR] += 1;
    }
    other.captives = other.captives.filter((point) => own.counts[board.opponentPoint(point)]);
  }
  return sides;
}

/**
 * The dice, with those of these steps used.
 * @param {Die[]} dice
 * @param {Step[]} steps
 */
export function markUsedDice(dice, steps) {
  const left = dice.map((die) => ({ ...die, used: false }));
  for (const [, , value] of steps) {
    const die = left.find((each) => each.value === value && !each.used);
    if (die) die.used = true;
  }
  return left;
}

/** @param {Side} side */
export const pipCount = (side) => side.counts.reduce((sum, count, point) => sum + count * point, 0);

/**
 * The number of leading steps that two plays have in common.
 * @param {Step[]} one
 * @param {Step[]} other
 */
export function commonStepCount(one, other) {
  const firstDifference = one.findIndex(([source, target], at) => other[at]?.[0] !== source || other[at][1] !== target);
  return firstDifference < 0 ? one.length : firstDifference;
}

/**
 * Which slots one side fills on a point, as in the renderer's pictures.
 * Where both sides share the point, a pinned checker lies by the rail, or else the side with further to go.
 * @param {Side[]} sides
 * @param {number} seat
 * @param {number} point
 * @param {import("./geometry.js").Geometry} geometry
 */
export function stackLayout(sides, seat, point, geometry) {
  if (point === OFF) return { first: 0, shown: sides[seat].counts[OFF], free: 0 };
  const [theirs, capacity] = [geometry.opponentPoint(point), geometry.capacity(point)];
  const [own, other] = [sides[seat].counts[point], sides[1 - seat].counts[theirs] ?? 0];
  const outer = sides[seat].captives.includes(point) || (point > theirs && !sides[1 - seat].captives.includes(theirs));
  const byRail = Math.min(outer ? own : other, capacity - Math.min(outer ? other : own, 2));
  const inward = Math.min(outer ? other : own, capacity - byRail);
  return { first: outer ? 0 : byRail, shown: outer ? byRail : inward, free: byRail + inward };
}

/**
 * A step in notation, such as "8→5*", as on the chat's buttons.
 * @param {Step} step
 * @param {Catalogue["words"]} words
 */
export function stepLabel([source, target, , capture], words) {
  const name = (/** @type {number} */ point) => ({ [BAR]: words.bar, [OFF]: words.off })[point] ?? point;
  return `${name(source)}→${name(target)}${capture ? "*" : ""}`;
}

/**
 * The position as text, for a screen reader.
 * @param {Side[]} sides
 * @param {Player[]} players
 * @param {Diagram["cube"]} cube
 * @param {Catalogue["words"]} words
 */
export function positionInWords(sides, players, cube, words) {
  const sentences = sides.map((side, seat) => {
    const stacks = side.counts.flatMap((count, point) => {
      const template = side.captives.includes(point)
        ? words.captive
        : { [BAR]: words.onBar, [OFF]: words.borneOff }[point];
      return count ? [fillTemplate(template ?? words.stack, { count, point })] : [];
    });
    return `${players[seat].name}: ${stacks.reverse().join(", ")}.`;
  });
  return [...sentences, cube ? fillTemplate(words.cube, { value: cube.value }) : ""].join(" ");
}
