// Dice as solid cubes that tumble onto the board.

import { calm, element, rgb, setVariables } from "./dom.js";

// The cells of a three-by-three grid that hold a pip.
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };
const PITCH = 108;
const TUMBLE_MS = 850;

function face(value, side) {
  const pips = PIPS[value].map((cell) => setVariables(element("i"), { column: cell % 3, row: Math.floor(cell / 3) }));
  return element("div", { className: `face ${side}` }, ...pips);
}

function solid(value) {
  // Opposite faces add up to seven.
  const [low, right] = [1, 2, 3].filter((other) => other !== value && other !== 7 - value);
  const faces = { up: value, down: 7 - value, low, high: 7 - low, right, left: 7 - right };
  const core = ["up", "low", "right"].map((side) => element("div", { className: `core ${side}` }));
  return element("div", { className: "solid" }, ...core, ...Object.entries(faces).map(([side, n]) => face(n, side)));
}

const pose = (x, y, z) => `rotateX(${x}deg) rotateY(${y}deg) rotateZ(${z}deg)`;

export class Dice {
  node = element("div", { className: "dice" });
  #thrown = "";

  /** Shows these dice. Those of a new `turn` tumble in; the same throw again only dims the used ones. */
  show(dice, turn, geometry, tumble) {
    // The order may change as dice are used, but each stays where it fell.
    dice = dice.toSorted((a, b) => a.seat - b.seat || b.value - a.value || b.used - a.used);
    const thrown = JSON.stringify([turn, dice.map((die) => [die.seat, die.value]), geometry.dice, geometry.materials]);
    if (thrown !== this.#thrown) {
      this.#thrown = thrown;
      this.node.replaceChildren(...dice.map((die) => this.#throw(die, dice, geometry, tumble && !calm.matches)));
    }
    dice.forEach((die, index) => this.node.children[index].classList.toggle("used", die.used));
  }

  #throw(die, dice, geometry, tumble) {
    const own = dice.filter((other) => other.seat === die.seat);
    const index = own.indexOf(die);
    const [x, y] = geometry.dice[die.seat];
    const { body, ink } = geometry.materials[die.seat];
    const cube = solid(die.value);
    const node = element("div", { className: "die" }, cube);
    node.dataset.value = die.value;
    setVariables(node, { x: x + PITCH * (index - (own.length - 1) / 2), y, body: rgb(body), ink: rgb(ink) });

    const spin = index % 2 ? 6 : -7;
    cube.style.transform = pose(17, -11, spin);
    if (tumble) {
      const from = x > geometry.size[0] / 2 ? 1 : -1;
      const turns = () => 450 + 270 * Math.random();
      const timing = { duration: TUMBLE_MS + 90 * index, easing: "cubic-bezier(.2, .6, .35, 1)" };
      cube.animate({ transform: [pose(-turns(), from * turns(), turns() / 3), pose(17, -11, spin)] }, timing);
      const path = [`${from * 130}% ${from * 330}%`, `${from * 20}% ${from * -50}%`, `0% ${from * 10}%`, "0% 0%"];
      node.animate({ translate: path, scale: [1.7, 1, 1.14, 1], offset: [0, 0.6, 0.85, 1] }, timing);
    }
    return node;
  }
}
