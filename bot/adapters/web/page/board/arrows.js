// Steps drawn as curved arrows.

import { shape } from "../dom.js";
import { OFF } from "./geometry.js";
import { stack } from "./position.js";

/** @import {Geometry, Spot} from "./geometry.js" */

/**
 * A hint has not been played, so `sides` is the position before it. For the other kinds it is the position after.
 * @param {Arrow[]} arrows
 * @param {Side[]} sides
 * @param {Geometry} geometry
 */
export function drawArrows(arrows, sides, geometry) {
  const moving = structuredClone(sides);
  /** @type {(arrow: Arrow, way: number) => void} */
  const move = ({ seat, source, target }, way) => {
    moving[seat].counts[source] -= way;
    moving[seat].counts[target] += way;
  };
  /** @type {(seat: number, point: number) => Spot} */
  const top = (seat, point) => {
    const count = moving[seat].counts[point];
    const { first, shown } = point === OFF ? { first: 0, shown: count } : stack(moving, seat, point, geometry);
    return geometry.slot(seat, point, Math.max(first + shown - 1, 0));
  };
  for (const arrow of arrows) if (arrow.kind !== "hint") move(arrow, -1);
  return arrows.map((arrow) => {
    const start = top(arrow.seat, arrow.source);
    move(arrow, 1);
    return curve(start, top(arrow.seat, arrow.target), arrow.kind, geometry);
  });
}

/**
 * @param {Spot} start
 * @param {Spot} end
 * @param {string} kind
 * @param {Geometry} geometry
 */
function curve(start, end, kind, { radius, height }) {
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const chord = Math.hypot(dx, dy) || 1;
  // It bows toward the middle of the board, where it covers least. A short hop bows most.
  const bow = (0.12 + (7 * radius ** 2) / chord ** 2 / 2) * (Math.sign(dx * (height - start.y - end.y)) || 1);
  const bend = { x: start.x + dx / 2 - dy * bow, y: start.y + dy / 2 + dx * bow };
  const heading = Math.atan2(end.y - bend.y, end.x - bend.x);
  /** @type {(back: number, aside: number) => string} */
  const near = (back, aside) => {
    const [cos, sin] = [radius * Math.cos(heading), radius * Math.sin(heading)];
    return `${end.x - back * cos - aside * sin} ${end.y - back * sin + aside * cos}`;
  };
  const shaft = `M${start.x} ${start.y} Q${bend.x} ${bend.y} ${near(1, 0)}`;
  return shape(
    "g",
    { class: `arrow ${kind}` },
    shape("path", { class: "edge", d: shaft }),
    shape("path", { class: "head", d: `M${near(0.2, 0)} L${near(1.1, 0.48)} L${near(1.1, -0.48)}Z` }),
    shape("path", { class: "shaft", d: shaft }),
  );
}
