// A step and a position in words.

import { filled } from "../dom.js";
import { BAR, OFF } from "./geometry.js";

/**
 * As the chat's buttons name it.
 * @param {Step} step
 * @param {Catalogue["words"]} words
 */
export function stepLabel([source, target, , capture], words) {
  const name = (/** @type {number} */ point) => ({ [BAR]: words.bar, [OFF]: words.off })[point] ?? point;
  return `${name(source)}→${name(target)}${capture ? "*" : ""}`;
}

/**
 * For a screen reader.
 * @param {Side[]} sides
 * @param {Player[]} players
 * @param {Diagram["cube"]} cube
 * @param {Catalogue["words"]} words
 */
export function positionInWords(sides, players, cube, words) {
  const told = sides.map((side, seat) => {
    const stacks = side.counts.flatMap((count, point) => {
      const template = side.captives.includes(point)
        ? words.captive
        : { [BAR]: words.onBar, [OFF]: words.borneOff }[point];
      return count ? [filled(template ?? words.stack, { count, point })] : [];
    });
    return `${players[seat].name}: ${stacks.reverse().join(", ")}.`;
  });
  return [...told, cube ? filled(words.cube, { value: cube.value }) : ""].join(" ");
}
