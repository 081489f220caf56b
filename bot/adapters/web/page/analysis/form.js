// The controls for all of a set-up but its checkers: the game, the dice, who is on roll, the cube and the score.

import { element, fillTemplate } from "../dom.js";
import { inGame, isMatchPoint, withScore } from "./setup.js";

const CUBE_VALUES = [1, 2, 4, 8, 16, 32, 64];
const SEATS = [0, 1];

/** @type {(first: number, last: number) => number[]} */
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const ROLLS = range(1, 6).flatMap((high) => range(1, high).map((low) => `${high}-${low}`));

/**
 * @typedef {object} Subject
 * @property {Setup} setup
 * @property {GameRules} rules
 * @property {Record<string, GameRules>} games
 * @property {(setup: Setup) => void} change
 * @property {() => void} clear
 * @property {() => void} flip
 * @property {(text: string) => Promise<boolean>} paste resolves to whether the text could be read
 */

export class SetupForm {
  /** @type {(() => void)[]} */
  #updates = [];

  /**
   * @param {Subject} subject
   * @param {Record<string, string>} words
   */
  constructor(subject, words) {
    this.subject = subject;
    this.words = words;
    this.game = this.#select(
      words.game,
      () => [subject.setup.variant, Object.entries(subject.games).map(([name, { title }]) => [name, title])],
      (name) => inGame(subject.setup, subject.rules, subject.games[name]),
    );
    this.dice = this.#diceSelect();
    this.cube = this.#cubeSelect();
    const fields = element("div", "fields", ...this.#fields());
    this.node = element("div", "setup", this.#boardButtons(), fields, this.#pasteForm());
  }

  /** Brings every control into line with the set-up. */
  show() {
    for (const update of this.#updates) update();
  }

  #diceSelect() {
    const { subject, words } = this;
    return this.#select(
      words.dice,
      () => {
        const { phase, dice } = subject.setup;
        const phases = new Set(["roll", ...(subject.rules.hasCube ? ["doubled"] : []), dice ? "roll" : phase]);
        const before = [...phases].map((each) => [each, words[`phase-${each}`]]);
        return [dice?.join("-") ?? phase, [...before, ...ROLLS.map((roll) => [roll, roll])]];
      },
      (value) =>
        ROLLS.includes(value)
          ? { phase: "move", dice: value.split("-").map(Number) }
          : { phase: /** @type {Setup["phase"]} */ (value), dice: null },
    );
  }

  #cubeSelect() {
    const { subject, words } = this;
    return this.#select(
      words.cubeLabel,
      () => {
        const { value, owner } = subject.setup.cube;
        // A pasted ID may have any cube.
        const cubes = [...new Set([...CUBE_VALUES, value])].flatMap((each) =>
          [null, ...SEATS]
            .filter((seat) => (seat === null) === (each === 1) || (each === value && seat === owner))
            .map((seat) => [
              JSON.stringify([each, seat]),
              `${each} · ${seat === null ? words.centred : words[`colour${seat}`]}`,
            ]),
        );
        return [JSON.stringify([value, owner]), cubes];
      },
      (chosen) => {
        const [value, owner] = JSON.parse(chosen);
        return { cube: { value, owner }, crawford: subject.setup.crawford && value === 1 };
      },
    );
  }

  #fields() {
    const { subject, words } = this;
    const numbers = (/** @type {number[]} */ list) => list.map((each) => [String(each), String(each)]);
    const mover = this.#select(
      words.onRoll,
      () => [String(subject.setup.mover), SEATS.map((seat) => [String(seat), words[`colour${seat}`]])],
      (seat) => ({ mover: Number(seat) }),
    );
    const length = this.#select(
      words.length,
      () => {
        const lengths = new Set([...range(...subject.rules.lengths), subject.setup.length]);
        return [String(subject.setup.length), [["0", words.singleGame], ...numbers([...lengths].filter(Boolean))]];
      },
      (points) => withScore(subject.setup, subject.rules, Number(points), subject.setup.score),
    );
    const scores = SEATS.map((seat) =>
      this.#select(
        fillTemplate(words.scoreOf, { name: words[`colour${seat}`] }),
        () => {
          const { setup, rules } = subject;
          // A pasted ID may be of a match of any length.
          const usual = range(0, Math.min(setup.length, rules.lengths[1]) - 1);
          return [String(setup.score[seat]), numbers([...new Set([...usual, setup.score[seat]])])];
        },
        (points) => {
          const { setup, rules } = subject;
          return withScore(setup, rules, setup.length, setup.score.with(seat, Number(points)));
        },
      ),
    );
    const isMoney = () => subject.rules.hasMoneyPlay && !subject.setup.length;
    return [
      this.#labelled(mover),
      this.#labelled(length),
      ...scores.map((score) => this.#labelled(score, () => subject.setup.length > 1)),
      this.#labelled(this.cube, () => subject.rules.hasCube),
      this.#checkbox("crawford", () => isMatchPoint(subject.setup, subject.rules) && subject.setup.cube.value === 1),
      this.#checkbox("jacoby", isMoney),
      this.#checkbox("beavers", isMoney),
    ];
  }

  #boardButtons() {
    const { subject, words } = this;
    /** @type {[string, () => void][]} */
    const buttons = [
      [words.start, () => subject.change({ ...subject.setup, sides: subject.rules.start.sides })],
      [words.clear, () => subject.clear()],
      [words.flip, () => subject.flip()],
    ];
    return element("div", "row", ...buttons.map(([label, onclick]) => element("button", { onclick }, label)));
  }

  #pasteForm() {
    const { subject, words } = this;
    const field = element("textarea", { placeholder: words.paste, ariaLabel: words.paste, rows: 1, spellcheck: false });
    Object.assign(field, { autocapitalize: "off", dir: "auto" });
    const load = async () => field.value.trim() && (await subject.paste(field.value)) && (field.value = "");
    field.oninput = (event) => /** @type {InputEvent} */ (event).inputType === "insertFromPaste" && load();
    field.onkeydown = (event) => void (event.key === "Enter" && (event.preventDefault(), load()));
    return element("div", "row paste", field, element("button", { onclick: load }, words.load));
  }

  /**
   * @param {string} label
   * @param {() => [chosen: string, options: string[][]]} read each option as its value and its text
   * @param {(value: string) => Partial<Setup>} changesFor
   */
  #select(label, read, changesFor) {
    const node = element("select", { ariaLabel: label, title: label });
    node.onchange = () => this.subject.change({ ...this.subject.setup, ...changesFor(node.value) });
    let shown = "";
    this.#updates.push(() => {
      const [chosen, options] = read();
      // New options would close a list that is open.
      if (shown !== (shown = JSON.stringify(options))) {
        node.replaceChildren(...options.map(([value, text]) => element("option", { value }, text)));
      }
      node.value = chosen;
    });
    return node;
  }

  /**
   * @param {"crawford" | "jacoby" | "beavers"} rule
   * @param {() => boolean} applies
   */
  #checkbox(rule, applies) {
    const node = element("input", { type: "checkbox", ariaLabel: this.words[rule] });
    node.onchange = () => this.subject.change({ ...this.subject.setup, [rule]: node.checked });
    this.#updates.push(() => (node.checked = this.subject.setup[rule]));
    return this.#labelled(node, applies);
  }

  /**
   * @param {HTMLElement} control
   * @param {() => boolean} applies
   */
  #labelled(control, applies = () => true) {
    const node = element("label", control.localName, element("span", {}, control.ariaLabel ?? ""), control);
    this.#updates.push(() => (node.hidden = !applies()));
    return node;
  }
}
