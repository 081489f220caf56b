// The two buttons in the corner: phrases to send, and the switches with the ways to resign.

import { element, icon } from "../dom.js";
import { switches } from "./effects.js";

/** @import {Button} from "./buttons.js" */
/** @import {Sheet} from "./sheet.js" */

/**
 * @typedef {object} Source
 * @property {() => Catalogue} catalogue
 * @property {() => string} title the match's, which a short screen has no other room for
 * @property {() => Button[]} actions the server's, for the menu
 * @property {(phrase: string) => void} say
 */

export class Menus {
  #phrases = element("button", { type: "button" }, icon("M4 5h16v11H11l-5 4v-4H4z"));
  #menu = element("button", { type: "button" }, icon("M4 7h16M4 12h16M4 17h16"));
  node = element("div", "menus", this.#phrases, this.#menu);

  /**
   * @param {Sheet} sheet
   * @param {Source} source
   */
  constructor(sheet, source) {
    this.sheet = sheet;
    this.source = source;
    this.#phrases.onclick = () => sheet.open([this.#phrases.title], () => this.#phraseButtons(), "phrases");
    this.#menu.onclick = () => sheet.open([source.title()], () => this.#menuButtons(), "menu");
  }

  /** @param {boolean} heard whether an opponent is there to read a phrase */
  show(heard) {
    const { words } = this.source.catalogue();
    Object.assign(this.#phrases, { title: words.say, hidden: !heard }).setAttribute("aria-label", words.say);
    Object.assign(this.#menu, { title: words.menu }).setAttribute("aria-label", words.menu);
  }

  #phraseButtons() {
    const phrases = Object.entries(this.source.catalogue().phrases).map(([phrase, label]) => {
      const press = () => {
        this.sheet.close();
        this.source.say(phrase);
      };
      return { label, press };
    });
    return [...phrases, this.#closeButton()];
  }

  #menuButtons() {
    const { words } = this.source.catalogue();
    const names = /** @type {const} */ (["sound", "haptics", "phrases"]);
    const flips = names.map((name) => {
      const press = () => {
        switches.flip(name);
        this.sheet.refresh();
      };
      return { label: words[name], checked: switches.on(name), press };
    });
    return [...flips, ...this.source.actions(), this.#closeButton()];
  }

  #closeButton() {
    return { label: this.source.catalogue().words.close, tone: "quiet", press: () => this.sheet.close() };
  }
}
