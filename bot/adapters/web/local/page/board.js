// The live board. It knows no rules: a gesture presses the button that the conversation gave for it.

import { Dice } from "./dice.js";
import { calm, element, rgb, setVariables } from "./dom.js";

const DRAG_PIXELS = 8; // on the screen; a shorter move is a tap
const DICE_REACH = [230, 60]; // round the middle of the dice, in the picture's pixels
const FLIGHT_MS = 150;
const DOUBLE_TAP_MS = 350;
const PATIENCE_MS = 2000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A picture that is ready to show without a flicker, or null if its message has changed since. */
export async function loadPicture(url) {
  const picture = element("img", { src: url, draggable: false });
  try {
    await picture.decode();
    return picture;
  } catch {
    return null;
  }
}

export class Board {
  node = element("div", { className: "board" });
  #pictures = element("div", { className: "pictures" });
  #lights = element("div");
  #checker = element("div", { className: "checker", hidden: true });
  #prompt = element("p", { className: "prompt" });
  #dice = new Dice();
  #view = null;
  #lifted = null; // the point whose checker is in the hand
  #grip = null; // the press that may become a drag
  #busy = false;

  /** `press(button)` resolves to whether the conversation took it. */
  constructor(press) {
    this.press = press;
    this.node.append(this.#pictures, this.#lights, this.#dice.node, this.#prompt, this.#checker);
    this.node.addEventListener("pointerdown", (event) => this.#down(event));
    this.node.addEventListener("pointermove", (event) => this.#move(event));
    this.node.addEventListener("pointerup", (event) => this.#up(event));
    this.node.addEventListener("pointercancel", () => this.#drop());
    // A finger scrolls the chat, unless it has taken hold of a checker.
    this.node.addEventListener("touchmove", (event) => this.#grip && event.preventDefault(), { passive: false });
    addEventListener("keydown", (event) => event.key === "Escape" && !this.#busy && this.#drop());
  }

  /** `view` is the room's board with its `picture`, its enabled `buttons`, and the page's `words`. */
  show(view, { tumble }) {
    const ending = this.#view && this.#button("done");
    this.#view = view;
    this.#setBusy(false);
    this.#drop();
    const { size, checker_radius, materials, landing_colour, dice } = view.geometry;
    setVariables(this.node, { width: size[0], height: size[1], radius: checker_radius, landing: rgb(landing_colour) });
    const { body, rim } = materials[view.seat];
    setVariables(this.#checker, { body: rgb(body), rim: rgb(rim) });
    this.#dice.show(view.dice, view.turn, view.geometry, tumble);

    const rolling = this.#button("roll");
    const finished = this.#button("done") && !this.#button("step");
    this.#prompt.textContent = rolling ? view.words.tapToRoll : finished ? view.words.tapWhenDone : "";
    const [x, y] = dice[rolling ? view.seat : 1 - view.seat];
    setVariables(this.#prompt, { x, y });
    this.node.classList.toggle("rolling", Boolean(rolling));
    // One tap too many on the dice must not throw away the chance to double.
    if (ending && rolling?.token) this.#rest(view, DOUBLE_TAP_MS);
  }

  #button(gesture) {
    return this.#view.buttons.find((button) => button.gesture === gesture);
  }

  #steps(end, point) {
    return this.#view.buttons.filter((button) => button.step?.[end] === point);
  }

  #from = (point) => this.#steps(0, point);
  #to = (point) => this.#steps(1, point);
  #stepTo = (point) => this.#from(this.#lifted).find((button) => button.step[1] === point);

  #spot(event) {
    const box = this.node.getBoundingClientRect();
    const scale = this.#view.geometry.size[0] / box.width;
    return [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
  }

  #pointAt([x, y]) {
    const inside = ({ area: [left, top, right, bottom] }) => left <= x && x < right && top <= y && y < bottom;
    return this.#view.geometry.points.findIndex(inside);
  }

  #onDice([x, y]) {
    const [diceX, diceY] = this.#view.geometry.dice[this.#view.seat];
    return Math.abs(x - diceX) < DICE_REACH[0] && Math.abs(y - diceY) < DICE_REACH[1];
  }

  #down(event) {
    if (this.#busy || !event.isPrimary || event.button !== 0) return;
    const point = this.#pointAt(this.#spot(event));
    this.#grip = null;
    if (!this.#from(point).length) return;
    // On a landing of the lifted checker, a tap puts that one down, while a drag takes up another.
    const landing = this.#stepTo(point);
    this.#grip = { point, x: event.clientX, y: event.clientY, landing, again: point === this.#lifted };
    this.node.setPointerCapture(event.pointerId);
    if (!landing) this.#lift(point);
  }

  #move(event) {
    if (this.#busy || !event.isPrimary) return;
    const spot = this.#spot(event);
    const point = this.#pointAt(spot);
    const grip = this.#grip;
    if (grip && (grip.dragging || Math.hypot(event.clientX - grip.x, event.clientY - grip.y) > DRAG_PIXELS)) {
      grip.dragging = true;
      this.#lift(grip.point);
      this.#carry(spot, false);
    }
    for (const light of this.#lights.children) light.classList.toggle("aimed", Number(light.dataset.point) === point);
    this.node.classList.toggle("grabbing", Boolean(grip?.dragging));
    this.node.classList.toggle("grabbable", this.#from(point).length > 0);
  }

  #up(event) {
    if (this.#busy || !event.isPrimary || event.button !== 0) return;
    const spot = this.#spot(event);
    const point = this.#pointAt(spot);
    const grip = this.#grip;
    this.#grip = null;
    this.node.classList.remove("grabbing");

    if (this.#stepTo(point)) return this.#play(this.#stepTo(point));
    // A drag that ends where it began is a tap by an unsteady finger.
    if (grip && point === grip.point && !grip.again) {
      if (this.#from(point).length === 1 && !grip.dragging) return this.#play(this.#from(point)[0]);
      return this.#carry(this.#view.geometry.points[point].top, true);
    }
    if (this.#lifted !== null) return this.#drop();
    if (this.#button("roll")) return this.#play(this.#button("roll"));
    if (this.#onDice(spot)) return this.#button("done") && this.#play(this.#button("done"));
    if (this.#to(point).length === 1) this.#play(this.#to(point)[0]);
  }

  async #lift(point) {
    if (point === this.#lifted) return;
    const view = this.#view;
    const { points } = view.geometry;
    this.#lifted = point;
    this.#checker.hidden = false;
    this.#carry(points[point].top, false);
    this.#lights.replaceChildren(
      ...this.#from(point).map(({ step: [, target] }) => {
        const [left, top, right, bottom] = points[target].area;
        const light = element("div", { className: top + bottom < view.geometry.size[1] ? "light" : "light low" });
        light.dataset.point = target;
        return setVariables(light, { x: left, y: top, across: right - left, down: bottom - top });
      }),
    );
    const picture = await loadPicture(`${view.url}?lifted=${point}`);
    if (picture && this.#view === view && this.#lifted === point) {
      picture.alt = view.picture.alt;
      this.#pictures.replaceChildren(picture);
    }
  }

  #carry([x, y], gliding) {
    // Reading the layout first makes a checker that has just appeared glide from where it stands.
    if (gliding) this.#checker.getBoundingClientRect();
    this.#checker.classList.toggle("gliding", gliding);
    setVariables(this.#checker, { x, y });
  }

  #drop() {
    this.#lifted = this.#grip = null;
    this.#checker.hidden = true;
    this.#lights.replaceChildren();
    if (this.#view) this.#pictures.replaceChildren(this.#view.picture);
  }

  #setBusy(busy) {
    this.#busy = busy;
    this.node.ariaBusy = busy;
  }

  async #play(button) {
    const view = this.#view;
    this.#setBusy(true);
    if (button.step) {
      this.#lift(button.step[0]);
      this.#lights.replaceChildren();
      this.#carry(view.geometry.points[button.step[1]].landing, true);
      if (!calm.matches) await pause(FLIGHT_MS);
    }
    // A press that is taken brings a new view, and until then the checker stays where it was put.
    await this.#rest(view, (await this.press(button)) ? PATIENCE_MS : 0);
  }

  /** Takes no gesture for a while, or until the view changes. */
  async #rest(view, ms) {
    if (this.#view !== view) return;
    this.#setBusy(true);
    await pause(ms);
    if (this.#view !== view) return;
    this.#setBusy(false);
    this.#drop();
  }
}
