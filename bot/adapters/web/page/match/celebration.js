// Marks a mars or a won match: an emblem on the result's card, and confetti for the winner.

import { element, reducedMotion, setCssVariables, svgElement } from "../dom.js";

const PIECES = { game: 36, match: 72 };
const COLOURS = ["var(--accent)", "var(--text)", "var(--accent)", "#c8553d"];
const STAR = "M12 1.5l3.2 6.7 7.3 1-5.3 5.1 1.3 7.3L12 18.1l-6.5 3.5 1.3-7.3-5.3-5.1 7.3-1z";
const CUP =
  "M6 2h12v2h4v3a5 5 0 0 1-4.7 5 6 6 0 0 1-4 2.9V18H16l1.5 4h-11L8 18h2.7v-3.1a6 6 0 0 1-4-2.9A5 5 0 0 1 2 7V4h4z" +
  "M3.7 5.7V7A3.3 3.3 0 0 0 6 10.1V5.7zm14.3 0v4.4A3.3 3.3 0 0 0 20.3 7V5.7z";

/** @type {(className: string, path: string) => SVGElement} */
const shape = (className, d) =>
  svgElement("svg", { class: className, viewBox: "0 0 24 24", "aria-hidden": "true" }, svgElement("path", { d }));

/**
 * A star for each time that the stake was won, a cup for a match, and the win's name.
 * @param {Feat} feat
 */
export function emblemNodes({ stars, cup, name }) {
  const shapes = Array.from({ length: stars }, () => shape("star", STAR));
  if (cup) shapes.splice(Math.ceil(stars / 2), 0, shape("cup", CUP));
  return [element("div", {}, ...shapes), ...(name ? [element("p", {}, name)] : [])];
}

/**
 * Lets confetti fall once over an element, unless the viewer wants no motion. It takes no taps.
 * @param {HTMLElement} over
 * @param {Feat} feat
 */
export function throwConfetti(over, { cup }) {
  if (reducedMotion.matches) return;
  const between = (/** @type {number} */ low, /** @type {number} */ high) => low + (high - low) * Math.random();
  const piece = (/** @type {unknown} */ _, /** @type {number} */ index) =>
    setCssVariables(element("i", index % 3 ? "" : "round"), {
      left: `${between(0, 100)}%`,
      drift: between(-70, 70),
      turn: `${between(-900, 900)}deg`,
      wait: `${between(0, cup ? 1.3 : 0.6)}s`,
      fall: `${between(1.7, 2.8)}s`,
      colour: COLOURS[index % COLOURS.length],
    });
  const pieces = Array.from({ length: cup ? PIECES.match : PIECES.game }, piece);
  const shower = element("div", { className: "confetti", ariaHidden: "true" }, ...pieces);
  over.append(shower);
  Promise.allSettled(shower.getAnimations({ subtree: true }).map(({ finished }) => finished)).then(() =>
    shower.remove(),
  );
}
