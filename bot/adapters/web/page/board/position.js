// Bookkeeping on the checkers. Whether a step is legal, and what it captures, is the server's to say.

import { BAR } from "./geometry.js";

/**
 * The sides after some steps of one seat.
 * @param {Side[]} before
 * @param {number} seat
 * @param {Step[]} steps
 * @param {{facing: (point: number) => number}} board
 */
export function after(before, seat, steps, board) {
  const sides = structuredClone(before);
  const [own, other] = [sides[seat], sides[1 - seat]];
  for (const [source, target, , capture] of steps) {
    own.counts[source] -= 1;
    own.counts[target] += 1;
    if (capture === "pin") other.captives.push(board.facing(target));
    if (capture === "hit") {
      other.counts[board.facing(target)] -= 1;
      other.counts[BAR] += 1;
    }
    other.captives = other.captives.filter((point) => own.counts[board.facing(point)]);
  }
  return sides;
}

/**
 * The dice, with those of these steps used.
 * @param {Die[]} dice
 * @param {Step[]} steps
 */
export function spent(dice, steps) {
  const left = dice.map((die) => ({ ...die, used: false }));
  for (const [, , value] of steps) {
    const die = left.find((each) => each.value === value && !each.used);
    if (die) die.used = true;
  }
  return left;
}

/** @param {Side} side */
export const pips = (side) => side.counts.reduce((sum, count, point) => sum + count * point, 0);

/**
 * How many steps two plays share before they part.
 * @param {Step[]} one
 * @param {Step[]} other
 */
export function shared(one, other) {
  const parting = one.findIndex(([source, target], at) => other[at]?.[0] !== source || other[at][1] !== target);
  return parting < 0 ? one.length : parting;
}

/**
 * Which slots one side fills on a point, as in the renderer's pictures: where both sides share it, a captive lies by
 * the rail, or else the side with further to go.
 * @param {Side[]} sides
 * @param {number} seat
 * @param {number} point
 * @param {import("./geometry.js").Geometry} geometry
 */
export function stack(sides, seat, point, geometry) {
  const [theirs, room] = [geometry.facing(point), geometry.room(point)];
  const [own, other] = [sides[seat].counts[point], sides[1 - seat].counts[theirs] ?? 0];
  const outer = sides[seat].captives.includes(point) || (point > theirs && !sides[1 - seat].captives.includes(theirs));
  const byRail = Math.min(outer ? own : other, room - Math.min(outer ? other : own, 2));
  const inward = Math.min(outer ? other : own, room - byRail);
  return { first: outer ? 0 : byRail, shown: outer ? byRail : inward, free: byRail + inward };
}
