// What a review and a puzzle share: the board with its two plates, a text beside it, and a row of buttons.

import { pips } from "../board/position.js";
import { BoardView, dress } from "../board/view.js";
import { element, filled, write } from "../dom.js";
import { Row } from "../match/buttons.js";
import { Plate } from "../match/plate.js";
import { positionInWords } from "../board/wording.js";

export class Desk {
  title = element("h1");
  text = element("div", { className: "text", role: "status", tabIndex: 0 });
  /** For whatever stands between the board and the text. */
  aside = element("div", "aside");
  controls = new Row("controls");
  #plates = [new Plate(0), new Plate(1)];

  /**
   * @param {Study} study
   * @param {(() => void) | null} close
   */
  constructor({ artwork, catalogue, words }, close) {
    this.catalogue = catalogue;
    this.words = { ...catalogue.words, ...words };
    this.view = new BoardView(artwork);
    const leave = close ? [element("button", { className: "quiet", onclick: close }, this.words.close)] : [];
    const plates = this.#plates.map(({ node }) => node);
    const panel = element("div", "panel", this.aside, this.text, this.controls.node);
    const parts = [element("header", {}, this.title, ...leave), ...plates, this.view.node, panel];
    this.node = element("div", "study-room", element("div", "study", ...parts));
    for (const plate of this.#plates) plate.showClock(null, false);
    dress(this.node, artwork);
  }

  /**
   * All but the board itself.
   * @param {Slide} slide
   */
  show({ board, players, actor, text }) {
    for (const plate of this.#plates) {
      const { seat } = plate;
      plate.show(players[seat], { near: seat === board.bottom, acting: seat === actor, scoreWord: this.words.score });
    }
    write(this.text, text);
    this.text.scrollTop = 0;
  }

  /**
   * @param {Side[]} sides
   * @param {Player[]} players
   */
  describe(sides, players) {
    for (const plate of this.#plates) plate.showPips(filled(this.words.pips, { pips: pips(sides[plate.seat]) }));
    this.view.surface.setAttribute("aria-label", positionInWords(sides, players, this.view.diagram?.cube, this.words));
  }
}
