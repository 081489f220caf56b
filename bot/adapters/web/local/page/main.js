// Puts the page together: one room, its messages, and its board.

import { preload } from "../../page/board/view.js";
import { element, memory, written } from "../../page/dom.js";
import { once } from "../../page/match/buttons.js";
import { inquirer, showStudy } from "../../page/study/study.js";
import { setUpComposer } from "./composer.js";
import { Feed, verbOf } from "./feed.js";
import { keyed, label, part } from "./parts.js";
import { Room } from "./room.js";
import { RoomBoard } from "./stage.js";

const TOAST_MS = 4000;

const name = (new URLSearchParams(location.search).get("room") ?? memory.get("room")) === "pair" ? "pair" : "solo";

/** @type {Labels | null} */
let labels = null;
/** @type {string[]} for a browser that keeps nothing */
let unkeptNames = [];
let speaker = 0;
let toastTimer = 0;
/** @type {{match: number | null, newest?: string} | null} */
let shown = null;
let acting = "";

/** @returns {string[]} */
const names = () => memory.get(`names:${name}`) ?? unkeptNames;
const room = new Room(name, () => ({ language: navigator.language, names: names(), speaker }));
const command = (/** @type {string} */ text) => once(text, () => say(text));
const feed = new Feed(part("feed"), {
  press: (message, button) => once(`${message.id} ${message.version} ${button.token}`, () => press(message, button)),
  say: command,
});
const board = new RoomBoard(part("stage"), room, { hear: followTurn, start: () => command("/play") });

/** @param {(Node | string)[]} content */
function toast(...content) {
  part("toast").replaceChildren(...content);
  part("toast").classList.add("shown");
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => part("toast").classList.remove("shown"), TOAST_MS);
}

/**
 * Shows what came back from an action, and says whether it was taken without remark.
 * @param {Reply | null} reply
 */
function answered(reply) {
  if (!reply) toast(labels?.words.offline ?? "");
  else if (reply.notes?.length) toast(...reply.notes.flatMap((note) => feed.text(note)));
  return Boolean(reply) && !reply?.notes?.length;
}

/**
 * @param {ChatMessage} message
 * @param {ChatButton} button
 */
async function press(message, button) {
  if (verbOf(button) === "study" && button.app) return study(button.app[1]);
  const reply = await room.act("press", { message: message.id, token: button.token });
  if (reply?.forgotten) keepNames(names().map((each) => (name === "solo" || same(each, reply.forgotten) ? "" : each)));
  answered(reply);
  // It may have been a setting.
  await relabel();
}

/** @param {string} subject the name of a review or a puzzle, which opens over the page */
async function study(subject) {
  const dialog = /** @type {HTMLDialogElement} */ (part("study"));
  const inquire = inquirer(keyed(`${room.address}/study`), room.visitor());
  const found = await inquire({ name: subject });
  if (!found?.artwork) return toast(...written(found?.refusal ?? [labels?.words.offline ?? ""]));
  await preload(found.artwork);
  dialog.replaceChildren();
  if (!dialog.open) dialog.showModal();
  await showStudy(dialog, /** @type {Study} */ (found), inquire, () => dialog.close());
}

/** @type {(one: string, other?: string) => boolean} */
const same = (one, other = "") => one.toLowerCase() === other.toLowerCase();

/** @param {string} text */
async function say(text) {
  return answered(await room.act("say", { text }));
}

async function relabel() {
  labels = (await room.labels()) ?? labels;
  if (!labels) return;
  label(labels);
  board.restyle(labels);
  setSpeaker(speaker);
}

/** @param {number} index */
function setSpeaker(index) {
  speaker = index;
  part("speaker").textContent = labels?.players[speaker] ?? "";
}

/**
 * Commands are typed as whoever must move, until the name beside the line is tapped.
 * @param {State} state
 */
async function followTurn({ match, actor, players }) {
  if (acting === `${match} ${actor}`) return;
  if (actor === null || !acting.startsWith(`${match} `)) await relabel();
  acting = `${match} ${actor}`;
  const index = actor === null ? -1 : (labels?.players.indexOf(players[actor].name) ?? -1);
  if (index >= 0) setSpeaker(index);
}

/** @param {boolean} open in a window with no room for the chat beside the board */
function showChat(open) {
  document.body.classList.toggle("chatting", open);
  part("show-chat").setAttribute("aria-expanded", String(open));
  if (open) feed.showNewest();
}

/** @param {RoomState} state */
function show({ messages, board: newest }) {
  // The board tells a match in play, and offers its rematch. Its message would only give the dice away.
  const told = messages.flatMap((message) => {
    if (message.id !== newest?.message) return [message];
    const rows = message.rows.map((row) => row.filter((button) => verbOf(button) !== "rematch"));
    const over = rows.flat().length < message.rows.flat().length;
    return over ? [{ ...message, picture: null, rows }] : [];
  });
  const match = newest?.turn[0] ?? null;
  const spoken = told.findLast((message) => message.author === null && message.id !== newest?.message)?.id;
  feed.show(told);
  board.show(match);
  if (match !== shown?.match) showChat(match === null);
  else if (spoken !== shown.newest && messages.at(-1)?.id === spoken) showChat(true);
  shown = { match, newest: spoken };
}

/** @param {string[]} chosen */
function keepNames(chosen) {
  memory.set(`names:${name}`, (unkeptNames = chosen));
}

function setUpNames() {
  const dialog = /** @type {HTMLDialogElement} */ (part("names"));
  part("rename").addEventListener("click", () => {
    const input = (/** @type {string} */ placeholder, /** @type {number} */ index) =>
      element("input", {
        placeholder,
        ariaLabel: placeholder,
        maxLength: 32,
        dir: "auto",
        value: names()[index] ?? "",
      });
    part("name-fields").replaceChildren(...(labels?.names ?? []).map(input));
    dialog.showModal();
  });
  part("keep-names").addEventListener("click", () => dialog.close());
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = [...part("name-fields").querySelectorAll("input")].map(({ value }) => value);
    // A lone half of an emoji, left by the length limit, is not text that JSON can carry.
    keepNames(
      typed.map((each) =>
        each
          .replace(/\p{Surrogate}/gu, "")
          .replace(/\s+/g, " ")
          .trim(),
      ),
    );
    relabel();
    dialog.close();
  });
}

for (const link of part("top").querySelectorAll("a")) link.href = keyed(link.href);
await relabel();
memory.set("room", name);
document.querySelector(`[data-room="${name}"]`)?.setAttribute("aria-current", "page");
part("speaker").hidden = part("own-record").hidden = name !== "pair";
part("speaker").addEventListener("click", () => setSpeaker(1 - speaker));
part("new-game").addEventListener("click", () => command("/play"));
part("show-chat").addEventListener("click", () => showChat(!document.body.classList.contains("chatting")));
part("stage").addEventListener("pointerdown", () => shown?.match && showChat(false));
setUpNames();
setUpComposer({
  say,
  upload: async (file) => answered(await room.upload(file)),
  commands: () => labels?.commands ?? {},
});
room.watch(show, (online) => {
  part("offline").hidden = online;
  if (online && !labels) relabel();
});
