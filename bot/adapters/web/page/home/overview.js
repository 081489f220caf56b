// Builds the home's first screen: New game, the player's matches, who waits, what to watch, and the ways on.

import { BoardView } from "../board/view.js";
import { element, icon } from "../dom.js";
import { placeLink } from "../places.js";
import { installButton } from "./install.js";

/**
 * @typedef {object} Actions
 * @property {(place: Place) => void} go
 * @property {(token: string) => void} press
 */

/**
 * @param {Overview} overview
 * @param {Actions} actions
 */
export function overviewNodes(overview, { go, press }) {
  const { words, matches, starts, communities, destinations } = overview;
  const [newGame, ...others] = destinations;

  /** @type {(key: string, className: string, act: () => void, ...content: (Node | string)[]) => HTMLElement} */
  const button = (key, className, act, ...content) =>
    keyed(key, element("button", { className, onclick: ({ detail }) => detail < 2 && act() }, ...content));
  const opener = (/** @type {typeof newGame} */ { name, label, icon: path }, className = "") =>
    button(name, className, () => go({ screen: name }), icon(path), label);
  const starter = (/** @type {string[]} */ [label, token]) => button(token, "", () => press(token), label);
  const offer = (/** @type {Overview["starts"]["waiting"][0]} */ { label, names, token }) =>
    button(token, "", () => press(token), label, element("small", {}, ...isolated(names, " · ")));
  const cards = (/** @type {MatchCard[]} */ list) =>
    element("div", "match-cards", ...list.map((card) => cardNode(card, overview.artwork[card.variant], go)));

  const start = element(
    "div",
    "start",
    opener(newGame, "main"),
    section(
      words.computer,
      element("div", "levels", ...starts.levels.map(starter)),
      element("p", "terms", starts.terms),
    ),
  );
  const lists = [
    ...(matches.length ? [section(words.matches, cards(matches))] : []),
    ...(starts.waiting.length ? [section(words.waiting, element("div", "offers", ...starts.waiting.map(offer)))] : []),
  ];
  const clubs = communities.map(({ id, name, matches: live }) => {
    const table = button(id, "quiet", () => go({ screen: "leaderboard", community: id }), words.leaderboard);
    const heading = element("header", {}, element("h2", {}, element("bdi", {}, name)), table);
    return element("section", {}, heading, ...(live.length ? [cards(live)] : []));
  });
  const tiles = element("div", "tiles", ...others.map((each) => opener(each)));
  const logo = element("img", { src: new URL("../icon.svg", import.meta.url).href, alt: "" });
  return [
    element("h1", { className: "brand", tabIndex: -1 }, logo, "nardbot"),
    ...(matches.length ? [] : [readyBoard(overview, () => go({ screen: newGame.name }))]),
    start,
    ...lists,
    section(words.more, tiles),
    ...clubs,
    installButton(words.install),
  ];
}

/**
 * The board that stands ready for a player who has no match, where there is room for it.
 * @param {Overview} overview
 * @param {() => void} start
 */
function readyBoard({ artwork, starts }, start) {
  const view = new BoardView(artwork[starts.variant]);
  view.show(starts.diagram);
  view.surface.onclick = start;
  return element("div", { className: "ready-board", ariaHidden: "true" }, view.node);
}

/**
 * Names an element, so that its successor gets the focus when the screen is built again.
 * @param {string} key
 * @param {HTMLElement} node
 */
function keyed(key, node) {
  node.dataset.key = key;
  return node;
}

/** @type {(names: string[], between: string) => (Node | string)[]} */
const isolated = (names, between) => names.flatMap((name, index) => [index ? between : "", element("bdi", {}, name)]);

/** @type {(title: string, ...content: Node[]) => HTMLElement} */
const section = (title, ...content) => element("section", {}, element("h2", {}, title), ...content);

/**
 * @param {MatchCard} card
 * @param {Artwork} artwork
 * @param {Actions["go"]} go
 */
function cardNode({ board, room, names, terms, score, yourTurn, isWaiting, diagram }, artwork, go) {
  const view = new BoardView(artwork);
  view.show(diagram);
  view.node.ariaHidden = "true";
  const who = isolated(names, " – ");
  const standing = [
    ...(score ? [element("b", {}, score.join(" : "))] : []),
    ...(yourTurn ? [element("em", {}, yourTurn)] : []),
  ];
  const about = element("div", "about", element("strong", {}, ...who), terms, element("span", {}, ...standing));
  const place = isWaiting ? { waiting: board } : { board, room };
  const className = yourTurn ? "match-card awaited" : "match-card";
  return keyed(`match ${board}`, placeLink(place, go, { className }, view.node, about));
}
