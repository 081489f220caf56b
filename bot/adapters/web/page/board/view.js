// Draws a board for any diagram. It needs only artwork, and no match or server.

import { element, setCssVariables, svgElement } from "../dom.js";
import { drawArrows } from "./arrows.js";
import { Checkers } from "./checkers.js";
import { Dice } from "./dice.js";
import { BAR, Geometry, OFF } from "./geometry.js";
import { stackLayout } from "./position.js";

/** @import {Coords} from "./geometry.js" */

/**
 * @typedef {object} Highlights
 * @property {number} seat
 * @property {number[]} [movable] the points whose checkers may move
 * @property {number | null} [selected]
 * @property {number[]} [targets] where the selected checker may land by one die
 * @property {number[]} [farTargets] and by several
 * @property {number | null} [hovered] the point under the pointer
 */

const imageOf = (/** @type {string} */ name) => new URL(`../art/${name}`, import.meta.url).href;

/**
 * Fetches an artwork's images, so that a board never appears in pieces.
 * @param {Artwork} art
 */
export const preloadArtwork = (art) =>
  Promise.allSettled(Object.values(art.images).map((name) => element("img", { src: imageOf(name) }).decode()));

/**
 * Gives a theme's colours and images to an element and all within it.
 * @param {HTMLElement} node
 * @param {Artwork} art
 */
export function applyTheme(node, { colours, images }) {
  setCssVariables(node, colours);
  for (const [part, name] of Object.entries(images)) setCssVariables(node, { [part]: `url("${imageOf(name)}")` });
}

export class BoardView {
  #numbers = element("div", "numbers");
  #targets = element("div", "targets");
  #cube = element("div", { className: "cube", hidden: true });
  #arrows = svgElement("svg", { class: "arrows" });
  #hintArrows = svgElement("svg", { class: "arrows" });
  #prompt = element("div", "prompt");
  #dice = new Dice();
  checkers = new Checkers();
  /** The board itself, which receives pointer events. */
  surface = element(
    "div",
    { className: "board", dir: "ltr", role: "img" },
    element("div", "wood"),
    this.#targets,
    this.#numbers,
    this.#cube,
    this.checkers.node,
    this.#arrows,
    this.#hintArrows,
    this.#dice.node,
    this.#prompt,
  );
  /** The container, which the board fills as far as its proportions allow. */
  node = element("div", "board-container", this.surface);
  /** @type {Diagram | null} */
  diagram = null;
  /** @type {Highlights} */
  #highlights = { seat: 0 };
  #promptSeat = 0;

  /** @param {Artwork} art */
  constructor(art) {
    this.geometry = new Geometry(art, 0, { width: 320, height: 320 });
    this.setArtwork(art);
    new ResizeObserver(() => this.#resize(this.geometry.art)).observe(this.node);
  }

  /** @param {Artwork} art */
  setArtwork(art) {
    applyTheme(this.node, art);
    if (!this.diagram || JSON.stringify(art) !== JSON.stringify(this.geometry.art)) this.#resize(art);
  }

  /**
   * @param {Diagram} diagram
   * @param {number} ms how long the checkers take to get there
   */
  show(diagram, ms = 0) {
    if (JSON.stringify(diagram.sides) !== JSON.stringify(this.diagram?.sides)) this.showHintArrows([]);
    this.diagram = diagram;
    if (diagram.bottom !== this.geometry.bottom) return this.#resize(this.geometry.art);
    const { geometry } = this;
    const { sides, cube, dice = [], arrows = [] } = diagram;
    this.checkers.show(sides, geometry, ms);
    this.#dice.show(dice, geometry);
    this.#arrows.replaceChildren(...drawArrows(arrows, sides, geometry));
    this.#cube.hidden = !cube;
    if (cube) {
      setCssVariables(this.#cube, geometry.cube(cube)).textContent = String(cube.value);
      this.#cube.classList.toggle("offered", cube.offeredTo !== null);
    }
    this.#drawNumbers(diagram);
    this.highlight(this.#highlights);
  }

  /**
   * Rolls in the dice of the diagram.
   * @param {number} ms
   */
  roll(ms) {
    this.#dice.roll(this.diagram?.dice ?? [], this.geometry, ms);
  }

  /**
   * Shows extra arrows over the diagram's own, until a checker moves.
   * @param {Arrow[]} arrows
   */
  showHintArrows(arrows) {
    this.#hintArrows.replaceChildren(...(this.diagram ? drawArrows(arrows, this.diagram.sides, this.geometry) : []));
  }

  /**
   * Highlights the checkers that may move, and the selected checker's targets.
   * @param {Highlights} highlights
   */
  highlight(highlights) {
    this.#highlights = highlights;
    const { seat, movable = [], selected = null, targets = [], farTargets = [], hovered = null } = highlights;
    this.checkers.highlight(seat, movable, selected);
    const allTargets = [...targets, ...farTargets];
    const known = new Map([...this.#targets.children].map((node) => [Number(node.getAttribute("data-point")), node]));
    for (const [point, node] of known) if (!allTargets.includes(point)) node.remove();
    for (const point of allTargets) {
      const node = known.get(point) ?? this.#targets.appendChild(element("div", {}, element("i")));
      this.#placeTarget(/** @type {HTMLElement} */ (node), seat, point);
      node.classList.toggle("multi-step", farTargets.includes(point));
      node.classList.toggle("hovered", point === hovered);
    }
    const numbered =
      seat === this.diagram?.numbering ? allTargets : allTargets.map((point) => this.geometry.opponentPoint(point));
    for (const [point, node] of [...this.#numbers.children].slice(0, BAR - 1).entries()) {
      node.classList.toggle("highlighted", numbered.includes(point + 1));
    }
  }

  /**
   * Shows a short text in the half where a seat's dice land.
   * @param {string} words
   * @param {number} seat
   * @param {string} className an extra CSS class
   */
  prompt(words, seat = 0, className = "") {
    this.#promptSeat = seat;
    Object.assign(setCssVariables(this.#prompt, this.geometry.diceCentre(seat)), {
      className: `prompt ${className}`,
      dir: "auto",
    });
    this.#prompt.textContent = words;
  }

  /**
   * Flashes a ring where a checker is hit or pinned.
   * @param {number} seat of the checker that lands
   * @param {number} point
   */
  flashHit(seat, point) {
    const node = setCssVariables(element("div", "hit-flash"), this.geometry.slot(seat, point, 0));
    this.surface.append(node);
    setTimeout(() => node.remove(), 600);
  }

  /**
   * @param {{clientX: number, clientY: number}} event
   * @returns {Coords}
   */
  coordsOf({ clientX, clientY }) {
    const { left, top } = this.surface.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /**
   * Whether the dice or the cube lie at these coordinates.
   * @param {Coords} coords
   */
  objectAt(coords) {
    if (this.#dice.contains(coords)) return "dice";
    const cube = this.diagram?.cube && this.geometry.cube(this.diagram.cube);
    const reach = Math.max(1.3 * this.geometry.radius, 20);
    return cube && Math.hypot(cube.x - coords.x, cube.y - coords.y) < reach ? "cube" : null;
  }

  /**
   * Lays the board out again for its container's size.
   * @param {Artwork} art
   */
  #resize(art) {
    const space = { width: this.node.clientWidth || 320, height: this.node.clientHeight || 320 };
    const geometry = (this.geometry = new Geometry(art, this.diagram?.bottom ?? 0, space));
    const { width, height, unit, rail, radius, pitch, slab, die } = geometry;
    const tray = { "tray-width": art.tray.width * geometry.scaleX, "tray-height": art.tray.height * geometry.scaleY };
    setCssVariables(this.surface, {
      width,
      height,
      unit,
      rail,
      radius,
      pitch,
      slab,
      die,
      ...tray,
      slice: String(art.rail),
    });
    setCssVariables(this.#prompt, geometry.diceCentre(this.#promptSeat));
    this.showHintArrows([]);
    if (this.diagram) this.show(this.diagram);
  }

  /** @param {Diagram} diagram */
  #drawNumbers({ numbering, sides }) {
    const { places, rail, art, scaleY } = this.geometry;
    const numbers = places[numbering].slice(1, BAR).map(({ x, y, direction }, index) => {
      return setCssVariables(element("span", "number", String(index + 1)), { x, y: y - (direction * rail) / 2 });
    });
    const offCounts = sides.map(({ counts: [off] }, seat) => {
      const { x, y, direction } = places[seat][OFF];
      const counter = element("span", off ? "off-count" : `off-count owner-mark seat${seat}`, off ? String(off) : "");
      return setCssVariables(counter, { x, y: y + direction * (art.tray.height - 32) * scaleY });
    });
    this.#numbers.replaceChildren(...numbers, ...offCounts);
  }

  /**
   * @param {HTMLElement} node
   * @param {number} seat
   * @param {number} point
   */
  #placeTarget(node, seat, point) {
    const { geometry } = this;
    const { x, y, direction } = geometry.places[seat][point];
    const free = this.diagram ? stackLayout(this.diagram.sides, seat, point, geometry).free : 0;
    node.dataset.point = String(point);
    node.className = `target ${point === OFF ? "tray" : "point"}`;
    setCssVariables(node, { x, y, direction: String(direction), depth: geometry.slot(seat, point, free).y - y });
  }
}
