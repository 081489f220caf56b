// Where everything lies on a board of any shape. The wood stretches; the checkers stay round.

export const OFF = 0;
export const BAR = 25;

const TALLEST = 2;
const FLATTEST = 0.76;
const BAR_SLOTS = 3;

/** @typedef {{x: number, y: number}} Spot */
/** @typedef {Spot & {way: number}} Place A column that fills from `y`: downward if `way` is 1, upward if -1. */

export class Geometry {
  /**
   * The largest board that fits a room.
   * @param {Artwork} art
   * @param {number} bottom the seat whose home is at the bottom
   * @param {{width: number, height: number}} room
   */
  constructor(art, bottom, room) {
    const shape = (art.field + 2 * art.rail) / art.width;
    this.art = art;
    this.bottom = bottom;
    this.width = Math.floor(Math.min(room.width, room.height / shape / FLATTEST));
    this.height = Math.floor(Math.min(room.height, room.width * shape * TALLEST));
    /** Pixels for one of the artwork's, across the board. */
    this.across = this.width / art.width;
    /** The same, for what must keep its shape. */
    this.unit = Math.min(this.across, this.height / shape / art.width);
    this.rail = Math.round(art.rail * this.unit);
    this.down = (this.height - 2 * this.rail) / art.field;
    this.radius = art.radius * this.unit;
    this.pitch = art.pitch * this.across;
    this.die = 84 * this.unit * Math.min(this.down / this.unit, 1.5);
    this.slab = art.tray.slab * Math.min(this.down, 1.3 * this.unit);
    this.slots = Math.max(5, Math.floor((this.height / 2 - this.rail - 0.7 * this.die) / (art.step * this.unit)));
    this.places = [bottom, 1 - bottom].map((side) =>
      art.places[side].map(([x, y, way]) => ({ x: x * this.across, y: this.rail + (y - art.rail) * this.down, way })),
    );
  }

  /**
   * The other side's number for a point.
   * @param {number} point
   */
  facing(point) {
    const [near, far] = this.art.places;
    return far.findIndex(([x, y]) => x === near[point][0] && y === near[point][1]);
  }

  /** @param {number} point */
  room(point) {
    return point === BAR ? BAR_SLOTS : this.slots;
  }

  /**
   * The centre of a checker, counting from the rail.
   * @param {number} seat
   * @param {number} point
   * @param {number} index
   * @returns {Spot}
   */
  slot(seat, point, index) {
    const { x, y, way } = this.places[seat][point];
    if (point === OFF) return { x, y: y + way * (5 * this.down + this.slab * (index + 0.5)) };
    const step = this.art.step * this.unit * Math.min(index, this.room(point) - 1);
    return { x, y: y + way * (this.radius + 2 * this.unit + step) };
  }

  /**
   * A player throws into the half at their right hand.
   * @param {number} seat
   * @returns {Spot}
   */
  throwing(seat) {
    const [left, right] = this.art.halves[Number(seat === this.bottom)];
    return { x: ((left + right) / 2) * this.across, y: this.height / 2 };
  }

  /**
   * @param {Cube} cube
   * @returns {Spot}
   */
  cube({ owner, offeredTo }) {
    if (offeredTo !== null) return this.throwing(offeredTo);
    const end = this.height / 2 - this.rail - 48 * this.unit;
    return { x: this.places[0][BAR].x, y: this.height / 2 + (owner === null ? 0 : owner === this.bottom ? end : -end) };
  }

  /**
   * The point, bar or tray of a seat that a spot belongs to, or null. Its tray reaches beyond the board's edge.
   * @param {number} seat
   * @param {Spot} spot
   */
  pointAt(seat, { x, y }) {
    const [[left, barLeft], [barRight, right]] = this.art.halves;
    const places = this.places[seat];
    const along = x / this.across;
    if (y < -2 * this.radius || y > this.height + 2 * this.radius) return null;
    if (along < left || along >= right) {
      if (along < left === places[OFF].x < this.width / 2) return OFF;
      if (x < -this.radius || x > this.width + this.radius) return null;
    }
    // Where nothing is ever hit the bar is a narrow hinge, and a finger on it means the point beside it.
    if (along >= barLeft && along < barRight && barRight - barLeft > this.art.radius) return BAR;
    const way = y < this.height / 2 ? 1 : -1;
    const distances = places.slice(1, BAR).map((place) => (place.way === way ? Math.abs(place.x - x) : Infinity));
    return distances.indexOf(Math.min(...distances)) + 1;
  }
}
