// Draws steps as curved arrows.

import { svgElement } from "../dom.js";
import { stackLayout } from "./position.js";

/** @import {Coords, Geometry} from "./geometry.js" */

/**
 * Returns an SVG element for each arrow. `sides` is the position before a hint, and after the other kinds.
 * @param {Arrow[]} arrows
 * @param {Side[]} sides
 * @param {Geometry} geometry
 */
export function drawArrows(arrows, sides, geometry) {
  const moving = structuredClone(sides);
  /** @type {(arrow: Arrow, sign: number) => void} */
  const move = ({ seat, source, target }, sign) => {
    moving[seat].counts[source] -= sign;
    moving[seat].counts[target] += sign;
  };
  /** @type {(seat: number, point: number) => Coords} */
  const top = (seat, point) => {
    const { first, shown } = stackLayout(moving, seat, point, geometry);
    return geometry.slot(seat, point, Math.max(first + shown - 1, 0));
  };
  for (const arrow of arrows) if (arrow.kind !== "hint") move(arrow, -1);
  return arrows.map((arrow) => {
    const start = top(arrow.seat, arrow.source);
    move(arrow, 1);
    // A tall stack's top checker shows its count, so the arrow leaves from the rim.
    const isCounted =
      sides[arrow.seat].counts[arrow.source] > stackLayout(sides, arrow.seat, arrow.source, geometry).shown;
    return curve(start, top(arrow.seat, arrow.target), arrow.kind, geometry, isCounted ? 0.8 : 0);
  });
}

/**
 * @param {Coords} start
 * @param {Coords} end
 * @param {string} kind
 * @param {Geometry} geometry
 * @param {number} gap How far from `start` it begins, in radii.
 */
function curve(start, end, kind, { radius, height }, gap) {
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const chord = Math.hypot(dx, dy) || 1;
  // It bows toward the middle of the board, where it covers least. A short hop bows most.
  const bow = (0.12 + (7 * radius ** 2) / chord ** 2 / 2) * (Math.sign(dx * (height - start.y - end.y)) || 1);
  const bend = { x: start.x + dx / 2 - dy * bow, y: start.y + dy / 2 + dx * bow };
  const heading = Math.atan2(end.y - bend.y, end.x - bend.x);
  /** @type {(back: number, aside: number) => string} */
  const fromTip = (back, aside) => {
    const [cos, sin] = [radius * Math.cos(heading), radius * Math.sin(heading)];
    return `${end.x - back * cos - aside * sin} ${end.y - back * sin + aside * cos}`;
  };
  const leaving = Math.atan2(bend.y - start.y, bend.x - start.x);
  const tail = `${start.x + gap * radius * Math.cos(leaving)} ${start.y + gap * radius * Math.sin(leaving)}`;
  const shaft = `M${tail} Q${bend.x} ${bend.y} ${fromTip(1, 0)}`;
  return svgElement(
    "g",
    { class: `arrow ${kind}` },
    svgElement("path", { class: "edge", d: shaft }),
    svgElement("path", { class: "head", d: `M${fromTip(0.2, 0)} L${fromTip(1.1, 0.48)} L${fromTip(1.1, -0.48)}Z` }),
    svgElement("path", { class: "shaft", d: shaft }),
  );
}
