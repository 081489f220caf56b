// Computes where everything lies on a board of any proportions. The wood stretches; the checkers stay round.

export const OFF = 0;
export const BAR = 25;

const MAX_STRETCH = 2;
const MIN_STRETCH = 0.76;
const BAR_SLOTS = 3;

/** @typedef {{x: number, y: number}} Coords */
/** @typedef {Coords & {direction: number}} Column A column that fills from `y`: downward if `direction` is 1, upward if -1. */

export class Geometry {
  /**
   * Lays out the largest board that fits the available space.
   * @param {Artwork} art
   * @param {number} bottom the seat whose home is at the bottom
   * @param {{width: number, height: number}} space
   */
  constructor(art, bottom, space) {
    const aspect = (art.field + 2 * art.rail) / art.width;
    this.art = art;
    this.bottom = bottom;
    this.width = Math.floor(Math.min(space.width, space.height / aspect / MIN_STRETCH));
    this.height = Math.floor(Math.min(space.height, space.width * aspect * MAX_STRETCH));
    /** Screen pixels per artwork pixel, horizontally. */
    this.scaleX = this.width / art.width;
    /** Screen pixels per artwork pixel, for things that keep their proportions. */
    this.unit = Math.min(this.scaleX, this.height / aspect / art.width);
    this.rail = Math.round(art.rail * this.unit);
    this.scaleY = (this.height - 2 * this.rail) / art.field;
    this.radius = art.radius * this.unit;
    this.pitch = art.pitch * this.scaleX;
    this.die = 84 * this.unit * Math.min(this.scaleY / this.unit, 1.5);
    this.slab = art.tray.slab * Math.min(this.scaleY, 1.3 * this.unit);
    this.slots = Math.max(5, Math.floor((this.height / 2 - this.rail - 0.7 * this.die) / (art.step * this.unit)));
    this.places = [bottom, 1 - bottom].map((side) =>
      art.places[side].map(([x, y, direction]) => ({
        x: x * this.scaleX,
        y: this.rail + (y - art.rail) * this.scaleY,
        direction,
      })),
    );
  }

  /**
   * The other side's number for a point.
   * @param {number} point
   */
  opponentPoint(point) {
    const [near, far] = this.art.places;
    return far.findIndex(([x, y]) => x === near[point][0] && y === near[point][1]);
  }

  /**
   * How many checkers a point shows before they overlap.
   * @param {number} point
   */
  capacity(point) {
    return point === BAR ? BAR_SLOTS : this.slots;
  }

  /**
   * The centre of a checker, counting from the rail.
   * @param {number} seat
   * @param {number} point
   * @param {number} index
   * @returns {Coords}
   */
  slot(seat, point, index) {
    const { x, y, direction } = this.places[seat][point];
    if (point === OFF) return { x, y: y + direction * (5 * this.scaleY + this.slab * (index + 0.5)) };
    const step = this.art.step * this.unit * Math.min(index, this.capacity(point) - 1);
    return { x, y: y + direction * (this.radius + 2 * this.unit + step) };
  }

  /**
   * The centre of the half where a seat's dice land, which is at that player's right hand.
   * @param {number} seat
   * @returns {Coords}
   */
  diceCentre(seat) {
    const [left, right] = this.art.halves[Number(seat === this.bottom)];
    return { x: ((left + right) / 2) * this.scaleX, y: this.height / 2 };
  }

  /**
   * The centre of the doubling cube.
   * @param {Cube} cube
   * @returns {Coords}
   */
  cube({ owner, offeredTo }) {
    if (offeredTo !== null) return this.diceCentre(offeredTo);
    const end = this.height / 2 - this.rail - 48 * this.unit;
    return { x: this.places[0][BAR].x, y: this.height / 2 + (owner === null ? 0 : owner === this.bottom ? end : -end) };
  }

  /**
   * The seat's point, bar or tray at these coordinates, or null. The tray extends past the board's edge.
   * @param {number} seat
   * @param {Coords} coords
   */
  pointAt(seat, { x, y }) {
    const [[left, barLeft], [barRight, right]] = this.art.halves;
    const places = this.places[seat];
    const artX = x / this.scaleX;
    if (y < -2 * this.radius || y > this.height + 2 * this.radius) return null;
    if (artX < left || artX >= right) {
      if (artX < left === places[OFF].x < this.width / 2) return OFF;
      if (x < -this.radius || x > this.width + this.radius) return null;
    }
    // Where nothing is ever hit the bar is a narrow hinge, and a finger on it means the point beside it.
    if (artX >= barLeft && artX < barRight && barRight - barLeft > this.art.radius) return BAR;
    const direction = y < this.height / 2 ? 1 : -1;
    const distances = places
      .slice(1, BAR)
      .map((place) => (place.direction === direction ? Math.abs(place.x - x) : Infinity));
    return distances.indexOf(Math.min(...distances)) + 1;
  }
}
