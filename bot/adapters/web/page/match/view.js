// A match on the screen: the server's states come in, and the viewer's orders go out. It knows no rules.

import { Hand } from "../board/hand.js";
import { dress } from "../board/view.js";
import { element, write } from "../dom.js";
import { Guard } from "./buttons.js";
import { actionsFor, controls, stepButtons } from "./controls.js";
import { play, switches } from "./effects.js";
import { Menus } from "./menus.js";
import { Mover } from "./mover.js";
import { Results } from "./results.js";
import { Screen } from "./screen.js";
import { Stage } from "./stage.js";
import { Story } from "./story.js";

const FLIGHT_MS = 260;
/** A question can come at any moment, so it waits longer for a finger that was already on its way. */
const QUESTION_MS = 700;

export class MatchView {
  /** @type {string | null} the verb of the order whose answer the viewer must wait for */
  waiting = null;
  #guard = new Guard(() => this.#refresh());
  #present = [false, false];
  #asked = "";
  #resultHidden = false;
  #send;

  /**
   * @param {{state: State, artwork: Artwork, catalogue: Catalogue}} first message
   * @param {(order: Order) => Promise<Answer>} send
   */
  constructor({ state, artwork, catalogue }, send) {
    this.state = state;
    this.#send = send;
    const screen = (this.screen = new Screen(artwork, catalogue));
    const refresh = () => this.#refresh();
    this.results = new Results(state);
    this.stage = new Stage(screen.view, state.board, (sides) => screen.describe(sides, this.state.players));
    this.mover = new Mover(this.stage, state, {
      send: (order) => this.send(order),
      changed: refresh,
      finish: () => this.finish(),
    });
    this.story = new Story(this.stage, {
      state: () => this.state,
      note: (words) => screen.note(words),
      acknowledge: (ended) => this.#acknowledge(ended),
      changed: refresh,
    });
    this.hand = new Hand(screen.view, {
      move: (route, dragged) => this.move(route, dragged),
      refuse: (source, target) => this.#askWhy({ source, target }),
      tap: (thing) => this.#tap(thing),
    });
    this.menus = new Menus(screen.sheet, {
      catalogue: () => screen.catalogue,
      title: () => [this.state.title, this.state.note].filter(Boolean).join(" · "),
      actions: () => actionsFor(this, "menu"),
      say: (phrase) => this.send({ do: "say", phrase }),
    });
    screen.header.append(this.menus.node);
    screen.room.classList.toggle("watched", !state.seats.length);
    this.#showPlates(state.players, null);
    screen.showCoach(state.coach && []);
    screen.node.addEventListener("keydown", (event) => event.key === "Escape" && this.hand.letGo());
  }

  /** The turn that the viewer may move in now. */
  get turn() {
    const held = this.waiting || this.state.coach?.holdsPlay;
    return this.story.telling || this.story.veiled || held ? null : this.mover.turn;
  }

  /** Whether the viewer is to roll. */
  get rolling() {
    return !this.story.telling && (this.story.veiled || Boolean(this.#action("roll")));
  }

  /** Whether a button that commits to something may be pressed. */
  get ready() {
    return !this.story.telling && !this.waiting && this.#guard.allows(this.mover.turn);
  }

  /** @param {Message} message */
  receive({ state, artwork, catalogue, present, phrases = [] }) {
    const { screen } = this;
    if (catalogue) screen.catalogue = catalogue;
    if (artwork) screen.view.useArtwork(artwork);
    if (artwork) dress(screen.node, artwork);
    if (present) this.#present = present;
    for (const { seat, phrase } of phrases) {
      const wanted = switches.on("phrases") || this.state.seats.includes(seat);
      if (wanted) screen.plates[seat].say(screen.catalogue.phrases[phrase]);
    }
    if (!state) return this.#refresh();
    const called = state.actor !== this.state.actor && state.seats.length === 1 && state.seats[0] === state.actor;
    if (called && document.hidden) play("turn");
    if (!state.result) this.#resultHidden = false;
    if (state.turn !== this.state.turn) screen.toast([]);
    this.state = state;
    // A finger on its way to Done must not commit steps that have only just come from the chat.
    if (this.mover.follow(state)) this.#guard.close(null, QUESTION_MS);
    if (this.mover.turn?.steps.length) this.story.unveil();
    for (const plate of screen.plates) plate.showClock(state.clocks, state.seats.includes(plate.seat));
    screen.card.countDown(state.countdown, screen.catalogue.words.countdown);
    this.story.add(state.happenings);
  }

  /**
   * Sends an order, and shows what the server says to it.
   * @param {Order} order
   */
  async send(order) {
    const answer = await this.#send(order);
    // The chat's buttons ended the turn meanwhile, and the board has already shown how.
    if ("steps" in order && order.turn !== this.state.turn) return answer;
    if (answer.refusal?.length) play("refused");
    if (answer.refusal ?? answer.note) this.screen.toast(answer.refusal ?? answer.note ?? []);
    if (answer.arrows) this.screen.view.pointOut(answer.arrows);
    return answer;
  }

  /**
   * @param {Step[]} route
   * @param {boolean} dragged
   */
  move(route, dragged) {
    this.screen.toast([]);
    this.story.seen = true;
    this.#guard.close(this.mover.turn);
    this.mover.move(route, dragged);
  }

  roll() {
    const order = this.#action("roll")?.order;
    this.story.unveil();
    if (order) this.#commit(order);
  }

  finish() {
    this.#commit(this.mover.order("done"));
  }

  /** @param {Action} action */
  act({ order, question, label, tone, place }) {
    const { sheet, catalogue } = this.screen;
    const commit = () => {
      if (place === "result") this.results.acknowledge(this.state.game);
      // The coach's arrows start from the turn's first position.
      if (order.do === "hint") this.mover.clear();
      this.#commit(order);
    };
    if (question) return sheet.ask(question, { yes: label, no: catalogue.words.cancel, tone }, commit);
    sheet.close();
    commit();
  }

  /** @param {string} verb */
  #action(verb) {
    return this.state.actions.find(({ order }) => order.do === verb);
  }

  /** @param {Order} order */
  async #commit(order) {
    this.screen.toast([]);
    this.waiting = order.do;
    this.#guard.close();
    this.#refresh();
    await this.send(order);
    this.waiting = null;
    this.#refresh();
  }

  /** @param {"dice" | "cube" | null} thing */
  #tap(thing) {
    const double = this.#action("double");
    if (this.story.telling) return this.story.hurry();
    if (this.#resultHidden) return this.#hideResult(false);
    if (!this.ready || !this.state.seats.length) return;
    if (thing === "cube" && double) this.act({ ...double, question: [this.screen.catalogue.words.doubleNow] });
    else if (thing === "cube") this.#askWhy({});
    else if (this.rolling) this.roll();
    else if (thing === "dice" && this.turn?.complete) this.finish();
  }

  /** @param {{source?: number, target?: number | null}} move none for the cube */
  #askWhy(move) {
    if (this.story.veiled && "source" in move) this.screen.toast([this.screen.catalogue.words.rollFirst]);
    else if (!this.story.telling && !this.waiting) this.send(this.mover.order("why", move));
  }

  /** @param {Happening & {kind: "ended"}} ended */
  async #acknowledge(ended) {
    // The next game has begun, and no card may hide a running clock.
    if (this.state.clocks) return this.results.acknowledge(ended.game);
    const held = this.results.hold(ended, this.state.seats);
    if (!this.screen.card.result) this.#guard.close(null, QUESTION_MS);
    this.#refresh();
    await held;
    this.#guard.close();
    this.#refresh();
  }

  /** @param {boolean} hidden to look at the last position */
  #hideResult(hidden) {
    this.#resultHidden = hidden;
    this.#guard.close();
    this.#refresh();
  }

  /** Brings the screen up to date. While the story is being told, the board is the story's. */
  #refresh() {
    const { screen, state, story } = this;
    const { words } = screen.catalogue;
    if (!story.telling) this.#settle();
    const seat = state.seats.length > 1 ? (state.actor ?? 0) : (state.seats[0] ?? null);
    this.hand.use(seat, this.turn);
    // On the board alone: inside a busy element, a screen reader would hold back the log.
    const busy = story.telling ? !this.results.earlier : this.waiting !== null;
    screen.view.surface.setAttribute("aria-busy", String(busy));
    screen.controls.show(controls(this));
    screen.steps.show(stepButtons(this));
    screen.steps.node.setAttribute("aria-label", words.steps);
    screen.answers.show(story.telling ? [] : actionsFor(this, this.#resultHidden ? "result" : "answer"));
    this.#showResult();
    this.menus.show(state.seats.length === 1 && this.#present[1 - state.seats[0]]);
    for (const plate of screen.plates)
      plate.showPresence(!state.seats.includes(plate.seat) && this.#present[plate.seat] ? words.present : "");
    screen.sheet.refresh();
    if (story.telling) write(screen.status, []);
  }

  #settle() {
    const { screen, state, story, stage, rolling } = this;
    const { words } = screen.catalogue;
    const asked = JSON.stringify([state.result?.headline, state.actions.filter(({ place }) => place === "answer")]);
    if (asked !== this.#asked && asked !== "[null,[]]") this.#guard.close(null, QUESTION_MS);
    this.#asked = asked;
    if (state.result) this.results.celebrate(state.result, state.game, state.seats);

    this.mover.place();
    const hidden = story.veiled || this.waiting === "done";
    const advised = state.coach?.arrows.length && !story.veiled ? state.coach.arrows : null;
    const arrows = stage.steps.length ? [] : (advised ?? (story.seen ? [] : state.board.arrows));
    screen.showCoach(state.result ? null : state.coach && (story.veiled ? [] : state.coach.lines));
    stage.draw({ ...state.board, dice: hidden ? [] : state.board.dice, arrows }, FLIGHT_MS);
    const actor = state.actor ?? 0;
    if (rolling) screen.view.prompt(words.tapToRoll, actor, this.waiting === "roll" ? "rattles" : "beckons");
    else screen.view.prompt(this.turn?.complete ? words.tapWhenDone : "", 1 - actor);

    screen.title.replaceChildren(state.title, element("small", {}, state.note));
    write(screen.status, story.veiled && !state.urgent ? [words.yourRoll] : state.status);
    this.#showPlates(state.players, state.actor);
  }

  /**
   * @param {Player[]} players
   * @param {number | null} actor
   */
  #showPlates(players, actor) {
    for (const plate of this.screen.plates) {
      const [near, scoreWord] = [plate.seat === this.state.board.bottom, this.screen.catalogue.words.score];
      plate.show(players[plate.seat], { near, acting: plate.seat === actor, scoreWord });
    }
  }

  #showResult() {
    const { screen, state, results } = this;
    const { words } = screen.catalogue;
    const open = this.#guard.allows(null);
    if (results.earlier) {
      const { result, game } = results.earlier;
      const onward = { label: words.nextGame, tone: "main", press: open ? () => results.acknowledge(game) : null };
      this.#showPlates(
        state.players.map((player, seat) => ({ ...player, score: result.score?.[seat] ?? null })),
        null,
      );
      return screen.card.show(result, [onward], state.board.bottom);
    }
    const look = { label: words.seeBoard, tone: "quiet", press: open ? () => this.#hideResult(true) : null };
    const result = this.story.telling || this.#resultHidden ? null : state.result;
    const buttons = [...actionsFor(this, "result"), ...(state.countdown === null ? [look] : [])];
    screen.card.show(result, buttons, state.board.bottom);
  }
}
