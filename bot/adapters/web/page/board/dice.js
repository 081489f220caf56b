// Draws the dice as 3D cubes, and animates their roll.

import { element, reducedMotion, setCssVariables } from "../dom.js";

/** @import {Coords, Geometry} from "./geometry.js" */

/** The cells of a three-by-three grid that hold a pip, by face. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const SPACING = 1.36;

/** @param {number} value */
function buildCube(value) {
  // Opposite faces add up to seven.
  const [low, right] = [1, 2, 3].filter((other) => other !== value && other !== 7 - value);
  const faces = Object.entries({ up: value, down: 7 - value, low, high: 7 - low, right, left: 7 - right });
  const pip = (/** @type {number} */ cell) =>
    setCssVariables(element("i"), { column: String(cell % 3), row: String(Math.floor(cell / 3)) });
  return element(
    "div",
    "die-body",
    ...["up", "low", "right"].map((side) => element("div", `core ${side}`)),
    ...faces.map(([side, pips]) => element("div", `face ${side}`, ...PIPS[pips].map(pip))),
  );
}

/** @type {(x: number, y: number, z: number) => string} */
const rotation = (x, y, z) => `rotateX(${x}deg) rotateY(${y}deg) rotateZ(${z}deg)`;
/** @type {(low: number, high: number) => number} */
const randomBetween = (low, high) => low + (high - low) * Math.random();

export class Dice {
  node = element("div", "dice");
  #shownKey = "";
  /** @type {(Coords & {size: number})[]} */
  #placements = [];

  /**
   * Shows the dice. Those already on the board stay as they fell, and fade as they are used.
   * @param {Die[]} dice
   * @param {Geometry} geometry
   */
  show(dice, geometry) {
    const key = dice.map(({ seat, value }) => `${seat}:${value}`).join();
    if (key !== this.#shownKey) this.node.replaceChildren(...dice.map(newDie));
    this.#shownKey = key;
    this.#placements = dice.map((die) => {
      const own = dice.filter(({ seat }) => seat === die.seat);
      const size = Math.min(geometry.die, (5.7 * geometry.pitch) / (SPACING * own.length));
      const { x, y } = geometry.diceCentre(die.seat);
      return { x: x + SPACING * size * (own.indexOf(die) - (own.length - 1) / 2), y, size };
    });
    for (const [index, node] of this.#nodes().entries()) {
      setCssVariables(node, this.#placements[index]).classList.toggle("used", Boolean(dice[index].used));
    }
  }

  /**
   * Rolls the dice that are shown in from their thrower's corner. A double's extra dice appear once two have landed.
   * @param {Die[]} dice
   * @param {Geometry} geometry
   * @param {number} ms
   */
  roll(dice, geometry, ms) {
    if (reducedMotion.matches) return;
    for (const [index, node] of this.#nodes().entries()) {
      if (dice.length > 2 && (index === 0 || index === 3)) {
        const frames = { scale: [0, 1], opacity: [0, 1] };
        node.animate(frames, { duration: 0.25 * ms, delay: 0.8 * ms, easing: "ease-out", fill: "backwards" });
        continue;
      }
      const direction = dice[index].seat === geometry.bottom ? 1 : -1;
      const { size } = this.#placements[index];
      const [x, y] = [direction * randomBetween(0.5, 2.5) * geometry.pitch, direction * 0.55 * geometry.height];
      const wide = randomBetween(-0.5, 0.5) * size;
      const duration = ms * randomBetween(0.85, 1);
      // Down from the hand, on past the resting place, and back off the wood in two smaller bounces.
      const path = [
        { translate: `${x}px ${y}px`, scale: 1.7, opacity: 0, easing: "ease-in" },
        { offset: 0.06, opacity: 1 },
        { offset: 0.3, translate: `${0.3 * x}px ${0.2 * y}px`, scale: 1, easing: "linear" },
        { offset: 0.47, translate: `${wide}px ${-0.12 * y}px`, scale: 1.26, easing: "linear" },
        { offset: 0.62, translate: `${wide - 0.12 * x}px ${-0.2 * y}px`, scale: 1, easing: "linear" },
        { offset: 0.74, translate: `${0.5 * wide}px ${-0.09 * y}px`, scale: 1.09, easing: "ease-out" },
        { translate: "0px 0px", scale: 1, opacity: 1 },
      ];
      node.animate(path, { duration });
      const cube = /** @type {HTMLElement} */ (node.firstElementChild);
      const spin = rotation(
        -direction * randomBetween(560, 800),
        direction * randomBetween(200, 480),
        randomBetween(-200, 200),
      );
      cube.animate({ transform: [spin, cube.style.transform] }, { duration, easing: "cubic-bezier(.25, .45, .4, 1)" });
    }
  }

  /**
   * Whether a die lies at these coordinates.
   * @param {Coords} coords
   */
  contains({ x, y }) {
    return this.#placements.some((die) => Math.abs(die.x - x) < die.size && Math.abs(die.y - y) < 0.8 * die.size);
  }

  #nodes() {
    return /** @type {HTMLElement[]} */ ([...this.node.children]);
  }
}

/** @param {Die} die */
function newDie({ seat, value }) {
  const cube = buildCube(value);
  cube.style.transform = rotation(15, -10, randomBetween(-11, 11));
  const node = element("div", `die seat${seat}`, cube);
  node.dataset.value = String(value);
  return node;
}
