// Puts the page together: one room, its messages, and the newest board made live.

import { Board, loadPicture } from "./board.js";
import { setUpComposer } from "./composer.js";
import { byId, element, memory } from "./dom.js";
import { Feed } from "./feed.js";
import { Link } from "./link.js";
import { Veil } from "./veil.js";

const TOAST_MS = 4000;

const room = (new URLSearchParams(location.search).get("room") ?? memory.get("room")) === "pair" ? "pair" : "solo";
const wide = matchMedia("(min-width: 900px), (min-width: 620px) and (orientation: landscape)");

let catalogue = null;
let state = { messages: [], board: null };
let names = memory.get(`names:${room}`) ?? [];
let speaker = 0;
let shownBoard = null;
let renders = 0;
let toastTimer = null;

const link = new Link(room, () => ({ language: navigator.language, names, speaker }));
const veil = new Veil(room);
const feed = new Feed(byId("feed"), { press, say });
const board = new Board((button) => press({ id: shownBoard.message }, button));

function toast(...content) {
  byId("toast").replaceChildren(...content);
  byId("toast").classList.add("shown");
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").classList.remove("shown"), TOAST_MS);
}

/** Shows what came back from an action, and says whether it was taken without remark. */
function answered(answer) {
  if (!answer) toast(catalogue.words.offline);
  else if (answer.notes?.length) toast(...answer.notes.flatMap((note) => feed.text(note)));
  return Boolean(answer) && !answer.notes?.length;
}

async function press(message, button) {
  if (button.reveals) {
    veil.lift(shownBoard);
    await render();
    return false;
  }
  if (button.gesture === "roll" && shownBoard) veil.rolling(shownBoard);
  const answer = await link.act("press", { message: message.id, token: button.token });
  // It may have been the language setting.
  if (!button.gesture) speak();
  return answered(answer);
}

async function say(text) {
  return answered(await link.act("say", { text }));
}

async function speak() {
  catalogue = (await link.words()) ?? catalogue;
  const { words } = catalogue;
  document.documentElement.lang = catalogue.language;
  for (const node of document.querySelectorAll("[data-word]")) node.textContent = words[node.dataset.word];
  for (const node of document.querySelectorAll("[data-label]")) node.ariaLabel = words[node.dataset.label];
  for (const node of document.querySelectorAll("button[data-label]")) node.title = node.ariaLabel;
  byId("line").placeholder = words.type;
  byId("speaker").title = words.speaker;
  setSpeaker(speaker);
}

function setSpeaker(index) {
  speaker = index;
  byId("speaker").textContent = names[speaker] || catalogue.names[speaker];
}

const enabledButtons = (message) => message.rows.flat().filter((button) => button.enabled);

/** Shows the newest state. The board's picture is fetched first, so that it changes together with its buttons. */
async function render() {
  const turn = ++renders;
  const { messages, board: newest } = state;
  let live = newest && messages.find((message) => message.id === newest.message);
  if (live) {
    const veiled = veil.covers(newest, enabledButtons(live));
    const url = veiled ? `${newest.url}?veiled` : newest.url;
    if (veiled) live = veil.over(live, catalogue.words);
    if (url !== shownBoard?.shown) {
      const picture = await loadPicture(url);
      if (turn !== renders) return;
      if (picture) showBoard({ ...newest, shown: url, dice: veiled ? [] : newest.dice }, live, picture, veiled);
    }
    const figure = wide.matches || !shownBoard ? null : board.node;
    live = { ...live, live: true, picture: null, figure, look: `${url} ${Boolean(figure)}` };
  } else {
    shownBoard = null;
  }
  if (turn !== renders) return;

  feed.show(messages.map((message) => (message.id === live?.id ? live : { ...message, look: message.version })));
  byId("idle").hidden = Boolean(shownBoard);
  if (!shownBoard) board.node.remove();
  else if (wide.matches && board.node.parentNode !== byId("stage")) byId("stage").append(board.node);
}

function showBoard(view, message, picture, veiled) {
  picture.alt = veiled ? catalogue.words.tapToRoll : message.picture.alt;
  if (view.actor !== null && view.actor !== shownBoard?.actor) setSpeaker(view.actor);
  board.show({ ...view, picture, buttons: enabledButtons(message), words: catalogue.words }, { tumble: !!shownBoard });
  shownBoard = view;
}

function setUpNames() {
  const dialog = byId("names");
  byId("rename").addEventListener("click", () => {
    const field = (placeholder, index) =>
      element("input", { placeholder, ariaLabel: placeholder, maxLength: 32, value: names[index] ?? "" });
    byId("name-fields").replaceChildren(...catalogue.names.map(field));
    dialog.showModal();
  });
  byId("keep-names").addEventListener("click", () => dialog.close());
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    names = [...byId("name-fields").children].map((field) => field.value.toWellFormed().trim());
    memory.set(`names:${room}`, names);
    setSpeaker(speaker);
    dialog.close();
  });
}

await speak();
memory.set("room", room);
document.querySelector(`[data-room="${room}"]`).ariaCurrent = "page";
byId("speaker").hidden = room !== "pair";
byId("speaker").addEventListener("click", () => setSpeaker(1 - speaker));
byId("new-game").addEventListener("click", () => say("/play"));
setUpNames();
setUpComposer({ say, upload: async (file) => answered(await link.upload(file)), commands: () => catalogue.commands });
wide.addEventListener("change", render);
link.watch(
  (newest) => {
    state = newest;
    render();
  },
  (online) => (byId("offline").hidden = online),
);
