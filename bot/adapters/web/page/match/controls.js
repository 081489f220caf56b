// Builds a match's buttons and menus.

import { stepLabel } from "../board/position.js";
import { element, icon, richTextNodes } from "../dom.js";
import { preferences } from "./effects.js";

/** @import {Button, ModalDialog} from "../widgets.js" */
/** @import {TalkBox} from "./talk.js" */
/** @import {MatchView} from "./view.js" */

/**
 * The buttons for the server's actions that belong in one place on the screen.
 * @param {MatchView} match
 * @param {Action["place"]} place
 * @returns {Button[]}
 */
export function actionButtons(match, place) {
  const enabled = place === "menu" ? !match.waiting : match.ready;
  // Advice would name dice that are still hidden.
  const isEarly = (/** @type {Action} */ { order }) => order.do === "hint" && match.animations.diceHidden;
  const actions = match.state.actions.filter((action) => action.place === place);
  return actions.map((action) => ({
    label: action.label,
    tone: action.tone,
    press: enabled && !action.done && !isEarly(action) ? () => match.act(action) : null,
  }));
}

/**
 * The buttons under the board, which keep their places: Roll or Done, and beside it Double or Undo.
 * @param {MatchView} match
 * @returns {Button[]}
 */
export function turnButtons(match) {
  const { state, turn, ready, animations, editor } = match;
  const { words } = match.layout.catalogue;
  if (!state.seats.length || (state.actor === null && !animations.playing)) return [];
  const sides = actionButtons(match, "side");
  const undo = { label: words.undo, press: turn?.steps.length ? () => editor.undo() : null };
  const main = match.rolling
    ? { label: words.roll, tone: "main", press: ready ? () => match.roll() : null }
    : { label: words.done, tone: "good", press: ready && turn?.complete ? () => match.finish() : null };
  const beside = turn || !sides.length ? [undo, ...sides] : sides;
  return [...beside.map((button, index) => ({ ...button, key: `side${index}` })), { ...main, key: "main" }];
}

/**
 * A button for each legal step, for a keyboard or a screen reader. Hover or focus shows its arrow.
 * @param {MatchView} match
 * @returns {Button[]}
 */
export function stepButtons(match) {
  const { layout, displayed, turn } = match;
  return (turn?.next() ?? []).map((step) => {
    const arrow = /** @type {Arrow} */ ({ seat: displayed.mover, source: step[0], target: step[1], kind: "hint" });
    return {
      label: stepLabel(step, layout.catalogue.words),
      press: () => match.move([step], false),
      preview: (on) => layout.view.showHintArrows(on ? [arrow] : []),
    };
  });
}

/**
 * @typedef {object} MenuSource
 * @property {() => Catalogue} catalogue
 * @property {() => string} title the match's, which a short screen has no other room for
 * @property {() => Button[]} actions the server's, for the menu
 * @property {() => State} state
 * @property {(order: Order) => Promise<Answer>} send
 * @property {TalkBox} talk
 */

/** The two corner buttons: one for talk and phrases, and one for the settings, the rules and the ways to resign. */
export class Menus {
  #phrases = element("button", { type: "button" }, icon("M4 5h16v11H11l-5 4v-4H4z"));
  #menu = element("button", { type: "button" }, icon("M4 7h16M4 12h16M4 17h16"));
  #opponentPresent = false;
  node = element("div", "menus", this.#phrases, this.#menu);

  /**
   * @param {ModalDialog} dialog
   * @param {MenuSource} source
   */
  constructor(dialog, source) {
    this.dialog = dialog;
    this.source = source;
    this.#phrases.onclick = () => {
      dialog.open([this.#phrases.title], () => this.#phraseButtons(), "phrases", [source.talk.node]);
      source.talk.scrollToEnd();
      source.talk.hasUnread = false;
      this.show(this.#opponentPresent);
    };
    this.#menu.onclick = () => dialog.open([source.title()], () => this.#menuButtons(), "menu");
  }

  /** @param {boolean} opponentPresent whether an opponent is there to read a phrase */
  show(opponentPresent) {
    const { words } = this.source.catalogue();
    const { talk } = this.source;
    const hidden = !opponentPresent && Boolean(talk.node.hidden);
    this.#opponentPresent = opponentPresent;
    Object.assign(this.#phrases, { title: words.say, hidden }).setAttribute("aria-label", words.say);
    this.#phrases.classList.toggle("unread", talk.hasUnread);
    Object.assign(this.#menu, { title: words.menu }).setAttribute("aria-label", words.menu);
  }

  #phraseButtons() {
    const phrases = Object.entries(this.source.catalogue().phrases).map(([phrase, label]) => {
      const press = () => {
        this.dialog.close();
        this.source.send({ do: "say", phrase });
      };
      return { label, press };
    });
    return [...(this.#opponentPresent ? phrases : []), this.#closeButton()];
  }

  #menuButtons() {
    const { words } = this.source.catalogue();
    const { seats, againstComputer } = this.source.state();
    const applies = {
      sound: true,
      haptics: matchMedia("(any-pointer: coarse)").matches,
      phrases: !againstComputer && seats.length < 2,
    };
    const names = /** @type {const} */ (["sound", "haptics", "phrases"]).filter((name) => applies[name]);
    const toggles = names.map((name) => {
      const press = () => {
        preferences.toggle(name);
        this.dialog.refresh();
      };
      return { label: words[name], checked: preferences.on(name), press };
    });
    const rules = seats.length ? [{ label: words.rules, press: () => this.#showRules(0) }] : [];
    return [...toggles, ...rules, ...this.source.actions(), this.#closeButton()];
  }

  /** @param {number} page counted from 0 */
  async #showRules(page) {
    const { rules } = await this.source.send({ do: "rules", page });
    if (!rules || !this.dialog.node.open) return;
    const { words } = this.source.catalogue();
    const picture = element("img", { src: rules.picture.url, alt: rules.picture.alt });
    const buttons = [
      { label: words.nextPage, tone: "main", press: () => this.#showRules((page + 1) % rules.pages) },
      this.#closeButton(),
    ];
    this.dialog.open([rules.title], () => buttons, "rules", [picture, element("p", {}, ...richTextNodes(rules.text))]);
    picture.scrollIntoView({ block: "nearest" });
  }

  #closeButton() {
    return { label: this.source.catalogue().words.close, tone: "quiet", press: () => this.dialog.close() };
  }
}
