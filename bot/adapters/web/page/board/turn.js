// The steps of a turn so far, and the ways on from them, read from the server's tree.

import { shared } from "./position.js";

export class Turn {
  /** @type {Step[]} */
  steps = [];
  /** @type {Tree[]} newest first: a large tree comes in parts, each of which starts from the root */
  #trees = [];
  /** @type {number[]} how many steps there were before each gesture */
  #gestures = [];

  /** @param {Tree} tree */
  learn(tree) {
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
      let stage = tree[0];
      for (const [source, target] of steps) {
        /** @type {number | null | undefined} */
        const onward = stage?.find((branch) => branch[0] === source && branch[1] === target)?.[4];
        stage = typeof onward === "number" ? tree[onward] : undefined;
      }
      if (stage) return stage.map(([source, target, die, capture]) => [source, target, die, capture]);
    }
    return null;
  }

  get complete() {
    return this.next()?.length === 0;
  }

  /** Whether the trees in hand say what follows any one gesture from here. */
  get knowsEveryRoute() {
    const routes = this.sources.flatMap((source) => [...this.routes(source).values()]);
    return [[], ...routes].every((route) => this.next([...this.steps, ...route]));
  }

  get sources() {
    return [...new Set(this.next()?.map(([source]) => source))];
  }

  /**
   * How one checker can get to each point within its reach. Of two ways it takes the shorter, then the one that
   * captures nothing on the way, as a typed play does, and then the higher die first.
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
   * Puts these steps in place of its own, and says whether they differ.
   * @param {Step[]} steps
   */
  adopt(steps) {
    if (steps.length === this.steps.length && shared(steps, this.steps) === steps.length) return false;
    this.steps = steps;
    this.#gestures = [];
    return true;
  }
}
