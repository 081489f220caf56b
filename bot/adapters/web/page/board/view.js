// A board that shows any diagram. It needs no match and no server: give it artwork, a room, and `show`.

import { element, shape, styled } from "../dom.js";
import { drawArrows } from "./arrows.js";
import { Checkers } from "./checkers.js";
import { Dice } from "./dice.js";
import { BAR, Geometry, OFF } from "./geometry.js";
import { stack } from "./position.js";

/** @import {Spot} from "./geometry.js" */

/**
 * @typedef {object} Marks
 * @property {number} seat
 * @property {number[]} [movable] the points whose checkers may move
 * @property {number | null} [chosen]
 * @property {number[]} [landings] where the chosen checker may land by one die
 * @property {number[]} [further] and by several
 * @property {number | null} [aimed] the point under the hand
 */

const imageOf = (/** @type {string} */ name) => new URL(`../art/${name}`, import.meta.url).href;

/**
 * Fetches an artwork's images, so that a board never appears in pieces.
 * @param {Artwork} art
 */
export const preload = (art) =>
  Promise.allSettled(Object.values(art.images).map((name) => element("img", { src: imageOf(name) }).decode()));

/**
 * Gives a theme's colours and images to an element and all within it.
 * @param {HTMLElement} node
 * @param {Artwork} art
 */
export function dress(node, { colours, images }) {
  styled(node, colours);
  for (const [part, name] of Object.entries(images)) styled(node, { [part]: `url("${imageOf(name)}")` });
}

export class BoardView {
  #numbers = element("div", "numbers");
  #lights = element("div", "lights");
  #cube = element("div", { className: "cube", hidden: true });
  #arrows = shape("svg", { class: "arrows" });
  #pointers = shape("svg", { class: "arrows" });
  #prompt = element("div", "prompt");
  #dice = new Dice();
  checkers = new Checkers();
  /** The board itself, which takes the gestures. */
  surface = element(
    "div",
    { className: "board", dir: "ltr", role: "img" },
    element("div", "wood"),
    this.#lights,
    this.#numbers,
    this.#cube,
    this.checkers.node,
    this.#arrows,
    this.#pointers,
    this.#dice.node,
    this.#prompt,
  );
  /** The room, which the board fills as well as it can. */
  node = element("div", "board-room", this.surface);
  /** @type {Diagram | null} */
  diagram = null;
  /** @type {Marks} */
  #marks = { seat: 0 };
  #promptSeat = 0;

  /** @param {Artwork} art */
  constructor(art) {
    this.geometry = new Geometry(art, 0, { width: 320, height: 320 });
    this.useArtwork(art);
    new ResizeObserver(() => this.#fit(this.geometry.art)).observe(this.node);
  }

  /** @param {Artwork} art */
  useArtwork(art) {
    dress(this.node, art);
    if (!this.diagram || JSON.stringify(art) !== JSON.stringify(this.geometry.art)) this.#fit(art);
  }

  /**
   * @param {Diagram} diagram
   * @param {number} ms how long the checkers take to get there
   */
  show(diagram, ms = 0) {
    if (JSON.stringify(diagram.sides) !== JSON.stringify(this.diagram?.sides)) this.pointOut([]);
    this.diagram = diagram;
    if (diagram.bottom !== this.geometry.bottom) return this.#fit(this.geometry.art);
    const { geometry } = this;
    const { sides, cube, dice = [], arrows = [] } = diagram;
    this.checkers.show(sides, geometry, ms);
    this.#dice.show(dice, geometry);
    this.#arrows.replaceChildren(...drawArrows(arrows, sides, geometry));
    this.#cube.hidden = !cube;
    if (cube) {
      styled(this.#cube, geometry.cube(cube)).textContent = String(cube.value);
      this.#cube.classList.toggle("offered", cube.offeredTo !== null);
    }
    this.#drawNumbers(diagram);
    this.mark(this.#marks);
  }

  /**
   * Rolls in the dice of the diagram.
   * @param {number} ms
   */
  roll(ms) {
    this.#dice.roll(this.diagram?.dice ?? [], this.geometry, ms);
  }

  /**
   * Arrows over the diagram's own, which go as soon as a checker moves.
   * @param {Arrow[]} arrows
   */
  pointOut(arrows) {
    this.#pointers.replaceChildren(...(this.diagram ? drawArrows(arrows, this.diagram.sides, this.geometry) : []));
  }

  /** @param {Marks} marks */
  mark(marks) {
    this.#marks = marks;
    const { seat, movable = [], chosen = null, landings = [], further = [], aimed = null } = marks;
    this.checkers.mark(seat, movable, chosen);
    const lit = [...landings, ...further];
    const known = new Map([...this.#lights.children].map((node) => [Number(node.getAttribute("data-point")), node]));
    for (const [point, node] of known) if (!lit.includes(point)) node.remove();
    for (const point of lit) {
      const node = known.get(point) ?? this.#lights.appendChild(element("div", {}, element("i")));
      this.#light(/** @type {HTMLElement} */ (node), seat, point);
      node.classList.toggle("further", further.includes(point));
      node.classList.toggle("aimed", point === aimed);
    }
    const numbered = seat === this.diagram?.numbering ? lit : lit.map((point) => this.geometry.facing(point));
    for (const [point, node] of [...this.#numbers.children].slice(0, BAR - 1).entries()) {
      node.classList.toggle("lit", numbered.includes(point + 1));
    }
  }

  /**
   * A few words in the half where a seat throws.
   * @param {string} words
   * @param {number} seat
   * @param {string} look a class of its own
   */
  prompt(words, seat = 0, look = "") {
    this.#promptSeat = seat;
    Object.assign(styled(this.#prompt, this.geometry.throwing(seat)), { className: `prompt ${look}`, dir: "auto" });
    this.#prompt.textContent = words;
  }

  /**
   * Shows where a checker is hit or pinned.
   * @param {number} seat of the checker that lands
   * @param {number} point
   */
  burst(seat, point) {
    const node = styled(element("div", "burst"), this.geometry.slot(seat, point, 0));
    this.surface.append(node);
    setTimeout(() => node.remove(), 600);
  }

  /**
   * @param {{clientX: number, clientY: number}} event
   * @returns {Spot}
   */
  spotOf({ clientX, clientY }) {
    const { left, top } = this.surface.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /**
   * What lies at a spot, besides a point.
   * @param {Spot} spot
   */
  thingAt(spot) {
    if (this.#dice.cover(spot)) return "dice";
    const cube = this.diagram?.cube && this.geometry.cube(this.diagram.cube);
    const reach = Math.max(1.3 * this.geometry.radius, 20);
    return cube && Math.hypot(cube.x - spot.x, cube.y - spot.y) < reach ? "cube" : null;
  }

  /** @param {Artwork} art */
  #fit(art) {
    const room = { width: this.node.clientWidth || 320, height: this.node.clientHeight || 320 };
    const geometry = (this.geometry = new Geometry(art, this.diagram?.bottom ?? 0, room));
    const { width, height, unit, rail, radius, pitch, slab, die } = geometry;
    const tray = { "tray-width": art.tray.width * geometry.across, "tray-height": art.tray.height * geometry.down };
    styled(this.surface, { width, height, unit, rail, radius, pitch, slab, die, ...tray, slice: String(art.rail) });
    styled(this.#prompt, geometry.throwing(this.#promptSeat));
    this.pointOut([]);
    if (this.diagram) this.show(this.diagram);
  }

  /** @param {Diagram} diagram */
  #drawNumbers({ numbering, sides }) {
    const { places, rail, art, down } = this.geometry;
    const numbers = places[numbering].slice(1, BAR).map(({ x, y, way }, index) => {
      return styled(element("span", "number", String(index + 1)), { x, y: y - (way * rail) / 2 });
    });
    const tallies = sides.map(({ counts: [off] }, seat) => {
      const { x, y, way } = places[seat][OFF];
      const tally = element("span", off ? "tally" : `tally stud seat${seat}`, off ? String(off) : "");
      return styled(tally, { x, y: y + way * (art.tray.height - 32) * down });
    });
    this.#numbers.replaceChildren(...numbers, ...tallies);
  }

  /**
   * @param {HTMLElement} node
   * @param {number} seat
   * @param {number} point
   */
  #light(node, seat, point) {
    const { geometry } = this;
    const { x, y, way } = geometry.places[seat][point];
    const free = point === OFF || !this.diagram ? 0 : stack(this.diagram.sides, seat, point, geometry).free;
    node.dataset.point = String(point);
    node.className = `light ${point === OFF ? "tray" : "point"}`;
    styled(node, { x, y, way: String(way), depth: geometry.slot(seat, point, free).y - y });
  }
}
