// Tracks the steps of a turn, and looks up the legal next ones in the server's tree.

import { commonStepCount } from "./position.js";

export class Turn {
  /** @type {Step[]} */
  steps = [];
  /** @type {Tree[]} newest first: a large tree comes in parts, each of which starts from the root */
  #trees = [];
  /** @type {number[]} how many steps there were before each gesture */
  #gestures = [];

  /** @param {Tree} tree */
  addTree(tree) {
    this.#trees.unshift(tree);
  }

  /**
   * The legal next steps, or null while the server has yet to say.
   * @param {Step[]} steps
   * @returns {Step[] | null}
   */
  next(steps = this.steps) {
    for (const tree of this.#trees) {
      /** @type {Tree[number] | undefined} */
      let node = tree[0];
      for (const [source, target] of steps) {
        /** @type {number | null | undefined} */
        const nextIndex = node?.find((branch) => branch[0] === source && branch[1] === target)?.[4];
        node = typeof nextIndex === "number" ? tree[nextIndex] : undefined;
      }
      if (node) return node.map(([source, target, die, capture]) => [source, target, die, capture]);
    }
    return null;
  }

  get complete() {
    return this.next()?.length === 0;
  }

  /** Whether the trees received so far cover what follows any one gesture from here. */
  get knowsEveryRoute() {
    const routes = this.sources.flatMap((source) => [...this.routes(source).values()]);
    return [[], ...routes].every((route) => this.next([...this.steps, ...route]));
  }

  get sources() {
    return [...new Set(this.next()?.map(([source]) => source))];
  }

  /**
   * The route by which one checker reaches each point that it can.
   * Prefers fewer steps, then no capture on the way (as a typed play does), then the higher die first.
   * @param {number} source
   */
  routes(source) {
    /** @type {Map<number, Step[]>} */
    const routes = new Map();
    const cost = (/** @type {Step[]} */ route) =>
      100 * route.length + 10 * route.filter((s) => s[3]).length - route[0][2];
    const follow = (/** @type {Step[]} */ route, /** @type {number} */ from) => {
      for (const step of this.next([...this.steps, ...route])?.filter(([start]) => start === from) ?? []) {
        const [longer, known] = [[...route, step], routes.get(step[1])];
        if (!known || cost(longer) < cost(known)) routes.set(step[1], longer);
        follow(longer, step[1]);
      }
    };
    follow([], source);
    return routes;
  }

  /** @param {Step[]} route */
  add(route) {
    this.#gestures.push(this.steps.length);
    this.steps = [...this.steps, ...route];
  }

  /** Takes back the last gesture. */
  undo() {
    this.steps = this.steps.slice(0, this.#gestures.pop() ?? -1);
  }

  /**
   * Replaces the steps so far. Returns whether they changed.
   * @param {Step[]} steps
   */
  replaceSteps(steps) {
    if (steps.length === this.steps.length && commonStepCount(steps, this.steps) === steps.length) return false;
    this.steps = steps;
    this.#gestures = [];
    return true;
  }
}
