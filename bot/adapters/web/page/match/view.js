// Shows the server's states of a match, and sends the viewer's orders. It knows no rules.

import { PointerInput } from "../board/input.js";
import { applyTheme } from "../board/view.js";
import { element, setRichText } from "../dom.js";
import { requestWriteAccess } from "../telegram.js";
import { TapGuard } from "../widgets.js";
import { AnimationQueue, DisplayedPosition } from "./animation.js";
import { throwConfetti } from "./celebration.js";
import { actionButtons, Menus, stepButtons, turnButtons } from "./controls.js";
import { playEffect, preferences } from "./effects.js";
import { MatchLayout } from "./layout.js";
import { showLink } from "./link-dialog.js";
import { ResultTracker } from "./result.js";
import { TalkBox } from "./talk.js";
import { TurnEditor } from "./turn-editor.js";

const MOVE_MS = 260;
/** How long an unexpected question's buttons stay disabled, in case a finger was already on its way. */
const QUESTION_MS = 700;

export class MatchView {
  /** @type {string | null} the verb of the order whose answer the viewer must wait for */
  waiting = null;
  #guard = new TapGuard(() => this.#refresh());
  #present = [false, false];
  #questionKey = "";
  #resultHidden = false;
  #send;

  /**
   * @param {{state: State, artwork: Artwork, catalogue: Catalogue}} first message
   * @param {(order: Order) => Promise<Answer>} send
   */
  constructor({ state, artwork, catalogue }, send) {
    this.state = state;
    this.#send = send;
    const layout = (this.layout = new MatchLayout(artwork, catalogue));
    const refresh = () => this.#refresh();
    this.results = new ResultTracker(state, (feat) => throwConfetti(layout.node, feat));
    this.displayed = new DisplayedPosition(layout.view, state.board, (sides) =>
      layout.describe(sides, this.state.players),
    );
    this.editor = new TurnEditor(this.displayed, state, {
      send: (order) => this.send(order),
      changed: refresh,
      finish: () => this.finish(),
    });
    this.animations = new AnimationQueue(this.displayed, {
      state: () => this.state,
      log: (words) => layout.addToLog(words),
      acknowledge: (ended) => this.#acknowledge(ended),
      changed: refresh,
    });
    this.input = new PointerInput(layout.view, {
      move: (route, dragged) => this.move(route, dragged),
      refuse: (source, target) => this.#askWhy({ source, target }),
      tap: (object) => this.#tap(object),
    });
    this.talk = new TalkBox(send);
    this.menus = new Menus(layout.dialog, {
      catalogue: () => layout.catalogue,
      title: () => [this.state.title, this.state.note].filter(Boolean).join(" · "),
      actions: () => actionButtons(this, "menu"),
      state: () => this.state,
      send: (order) => this.send(order),
      talk: this.talk,
    });
    layout.header.append(this.menus.node);
    layout.container.classList.toggle("spectating", !state.seats.length);
    this.#showPlates(state.players, null);
    layout.coach.show(state.coach && state.coach.beforeRoll);
    layout.node.addEventListener("keydown", (event) => event.key === "Escape" && this.input.deselect());
  }

  /** The turn that the viewer may move in now. */
  get turn() {
    const held = this.waiting || this.state.coach?.holdsPlay;
    return this.animations.playing || this.animations.diceHidden || held ? null : this.editor.turn;
  }

  /** Whether the viewer is to roll. */
  get rolling() {
    return !this.animations.playing && (this.animations.diceHidden || Boolean(this.#action("roll")));
  }

  /** Whether a button that commits to something may be pressed. */
  get ready() {
    return !this.animations.playing && !this.waiting && this.#guard.allows(this.editor.turn);
  }

  /** @param {Message} message */
  receive({ state, artwork, catalogue, present, phrases = [], talk, lines = [] }) {
    const { layout } = this;
    if (catalogue) layout.catalogue = catalogue;
    if (artwork) layout.view.setArtwork(artwork);
    if (artwork) applyTheme(layout.node, artwork);
    if (present) this.#present = present;
    for (const { seat, phrase } of phrases) {
      const wanted = preferences.on("phrases") || this.state.seats.includes(seat);
      if (wanted) layout.panels[seat].showPhrase(layout.catalogue.phrases[phrase]);
    }
    if (talk) this.talk.show(talk, layout.catalogue.words);
    for (const line of lines) {
      this.talk.add(line);
      if (!this.talk.isInSight) layout.toast(line);
    }
    if (!state) return this.#refresh();
    const becameMyTurn = state.actor !== this.state.actor && state.seats.length === 1 && state.seats[0] === state.actor;
    if (becameMyTurn && document.hidden) playEffect("turn");
    if (!state.result) this.#resultHidden = false;
    if (state.turn !== this.state.turn) layout.toast([]);
    this.state = state;
    // A finger on its way to Done must not commit steps that have only just come from the chat.
    if (this.editor.update(state)) this.#guard.block(null, QUESTION_MS);
    if (this.editor.turn?.steps.length) this.animations.revealDice();
    for (const panel of layout.panels) panel.showClock(state.clocks, state.seats.includes(panel.seat));
    layout.card.countDown(state.countdown, layout.catalogue.words.countdown);
    if (state.result || this.#action("answer")) this.#dismissEarlierCard();
    this.animations.add(state.happenings);
  }

  /**
   * Sends an order, and shows what the server says to it.
   * @param {Order} order
   */
  async send(order) {
    const answer = await this.#send(order);
    // The chat's buttons ended the turn meanwhile, and the board has already shown how.
    if ("steps" in order && order.turn !== this.state.turn) return answer;
    if (answer.refusal?.length) playEffect("refused");
    if (answer.refusal) this.layout.toast(answer.refusal);
    if (answer.link) showLink(this.layout.dialog, answer.link, this.layout.catalogue.words);
    return answer;
  }

  /**
   * @param {Step[]} route
   * @param {boolean} dragged
   */
  move(route, dragged) {
    this.layout.toast([]);
    this.animations.lastPlayAnimated = true;
    this.#guard.block(this.editor.turn);
    this.editor.move(route, dragged);
  }

  roll() {
    const order = this.#action("roll")?.order;
    this.animations.revealDice();
    if (order) this.#commit(order);
  }

  finish() {
    this.#commit(this.editor.order("done"));
  }

  /**
   * Sends one of the server's actions, after asking its question if it has one.
   * @param {Action} action
   */
  act({ order, question, label, tone, place }) {
    const { dialog, catalogue } = this.layout;
    this.#dismissEarlierCard();
    const commit = () => {
      if (place === "result") this.results.acknowledge(this.state.game);
      // The coach's arrows start from the turn's first position.
      if (order.do === "hint") this.editor.clear();
      this.#commit(order);
    };
    if (question) return dialog.ask(question, { yes: label, no: catalogue.words.cancel, tone }, commit);
    dialog.close();
    commit();
  }

  /** Takes an earlier game's card away, so that it hides neither the match's end nor a resignation in the next game. */
  #dismissEarlierCard() {
    if (!this.results.earlier) return;
    this.results.acknowledge(this.results.earlier.game);
    this.animations.speedUp();
  }

  /** @param {string} verb */
  #action(verb) {
    return this.state.actions.find(({ order }) => order.do === verb);
  }

  /**
   * Sends an order, and disables the buttons until it is answered.
   * @param {Order} order
   */
  async #commit(order) {
    this.layout.toast([]);
    this.waiting = order.do;
    this.#guard.block();
    this.#refresh();
    if (order.do === "rematch") await requestWriteAccess();
    await this.send(order);
    this.waiting = null;
    this.#refresh();
  }

  /** @param {"dice" | "cube" | null} object */
  #tap(object) {
    const double = this.#action("double");
    if (this.animations.playing) return this.animations.speedUp();
    if (this.#resultHidden) return this.#hideResult(false);
    if (!this.ready || !this.state.seats.length) return;
    if (object === "cube" && double) this.act({ ...double, question: [this.layout.catalogue.words.doubleNow] });
    else if (object === "cube") this.#askWhy({});
    else if (this.rolling) this.roll();
    else if (object === "dice" && this.turn?.complete) this.finish();
  }

  /**
   * Asks the server why a move or a double is not allowed.
   * @param {{source?: number, target?: number | null}} move none for the cube
   */
  #askWhy(move) {
    if (this.animations.diceHidden && "source" in move) this.layout.toast([this.layout.catalogue.words.rollFirst]);
    else if (!this.animations.playing && !this.waiting) this.send(this.editor.order("why", move));
  }

  /** @param {MatchEvent & {kind: "ended"}} ended */
  async #acknowledge(ended) {
    // The next game has begun, and no card may hide a running clock or a later result.
    if (this.state.clocks || this.state.result) return this.results.acknowledge(ended.game);
    const held = this.results.hold(ended, this.state.seats);
    if (!this.layout.card.result) this.#guard.block(null, QUESTION_MS);
    this.#refresh();
    await held;
    this.#guard.block();
    this.#refresh();
  }

  /** @param {boolean} hidden to look at the last position */
  #hideResult(hidden) {
    this.#resultHidden = hidden;
    this.#guard.block();
    this.#refresh();
  }

  /** Brings the screen up to date. While animations play, they alone draw the board. */
  #refresh() {
    const { layout, state, animations } = this;
    const { words } = layout.catalogue;
    if (!animations.playing) this.#drawState();
    const seat = state.seats.length > 1 ? (state.actor ?? 0) : (state.seats[0] ?? null);
    this.input.setTurn(seat, this.turn);
    // On the board alone: inside a busy element, a screen reader would hold back the log.
    const busy = animations.playing ? !this.results.earlier : this.waiting !== null;
    layout.view.surface.setAttribute("aria-busy", String(busy));
    layout.controls.show(turnButtons(this));
    layout.steps.show(stepButtons(this));
    layout.steps.node.setAttribute("aria-label", words.steps);
    layout.answers.show(animations.playing ? [] : actionButtons(this, this.#resultHidden ? "result" : "answer"));
    this.#showResult();
    this.menus.show(state.seats.length === 1 && this.#present[1 - state.seats[0]]);
    for (const panel of layout.panels)
      panel.showPresence(!state.seats.includes(panel.seat) && this.#present[panel.seat] ? words.present : "");
    layout.dialog.refresh();
    if (animations.playing || layout.card.result) setRichText(layout.status, []);
  }

  /** Draws the latest state, once no animation is playing. */
  #drawState() {
    const { layout, state, animations, displayed, rolling } = this;
    const { words } = layout.catalogue;
    const questionKey = JSON.stringify([
      state.result?.headline,
      state.actions.filter(({ place }) => place === "answer"),
    ]);
    if (questionKey !== this.#questionKey && questionKey !== "[null,[]]") this.#guard.block(null, QUESTION_MS);
    this.#questionKey = questionKey;
    if (state.result) this.results.announce(state.result, state.game, state.seats);

    this.editor.copyToDisplay();
    const hidden = animations.diceHidden || this.waiting === "done";
    const advised = state.coach?.arrows.length && !animations.diceHidden ? state.coach.arrows : null;
    const arrows = displayed.steps.length ? [] : (advised ?? (animations.lastPlayAnimated ? [] : state.board.arrows));
    const beforeRoll = state.coach?.beforeRoll.length ? state.coach.beforeRoll : [[words.yourRoll]];
    layout.coach.show(state.result ? null : state.coach && (animations.diceHidden ? beforeRoll : state.coach.lines));
    displayed.draw({ ...state.board, dice: hidden ? [] : state.board.dice, arrows }, MOVE_MS);
    const actor = state.actor ?? 0;
    if (rolling) layout.view.prompt(words.tapToRoll, actor, this.waiting === "roll" ? "shaking" : "pulsing");
    else layout.view.prompt(this.turn?.complete ? words.tapWhenDone : "", 1 - actor);

    layout.title.replaceChildren(state.title, element("small", {}, state.note));
    setRichText(layout.status, animations.diceHidden && !state.urgent ? [words.yourRoll] : state.status);
    this.#showPlates(state.players, state.actor);
  }

  /**
   * @param {Player[]} players
   * @param {number | null} actor
   */
  #showPlates(players, actor) {
    for (const panel of this.layout.panels) {
      const [near, scoreWord] = [panel.seat === this.state.board.bottom, this.layout.catalogue.words.score];
      panel.show(players[panel.seat], { near, acting: panel.seat === actor, scoreWord });
    }
  }

  #showResult() {
    const { layout, state, results } = this;
    const { words } = layout.catalogue;
    const enabled = this.#guard.allows(null);
    if (results.earlier) {
      const { result, game } = results.earlier;
      const onward = { label: words.nextGame, tone: "main", press: enabled ? () => results.acknowledge(game) : null };
      this.#showPlates(
        state.players.map((player, seat) => ({ ...player, score: result.score?.[seat] ?? null })),
        null,
      );
      return layout.card.show(result, [onward], state);
    }
    const seeBoardButton = {
      label: words.seeBoard,
      tone: "quiet",
      press: enabled ? () => this.#hideResult(true) : null,
    };
    const result = this.animations.playing || this.#resultHidden ? null : state.result;
    const buttons = [...actionButtons(this, "result"), ...(state.countdown === null ? [seeBoardButton] : [])];
    layout.card.show(result, buttons, state);
  }
}
