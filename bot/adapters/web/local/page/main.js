// Puts the page together: one room, its messages, and its board.

import { element, memory } from "../../page/dom.js";
import { once } from "../../page/match/buttons.js";
import { StudyDialog } from "../../page/study/dialog.js";
import { inquirer } from "../../page/study/study.js";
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
/** The id of the player who types. */
let speaker = "";
let toastTimer = 0;
/** @type {{match: number | null, newest?: string, board?: string, turn?: number} | null} */
let shown = null;
let acting = "";
let relabelled = Promise.resolve();

/** @returns {string[]} */
const names = () => memory.get(`names:${name}`) ?? unkeptNames;
const room = new Room(name, () => ({ language: navigator.language, names: names(), speaker }));
const command = (/** @type {string} */ text) => once(text, () => say(text));
const feed = new Feed(part("feed"), {
  press: (message, button) => once(`${message.id} ${message.version} ${button.token}`, () => press(message, button)),
  say: command,
});
const studies = new StudyDialog((opener) => inquirer(keyed(`${room.address}/study`), { ...room.visitor(), ...opener }));
const board = new RoomBoard(part("stage"), room, {
  hear: followTurn,
  start: () => command("/play"),
  study: (subject) => studies.open(subject, { speaker }),
});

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
  else if (reply.notes?.length) {
    const whose = name === "pair" && reply.player ? [element("bdi", {}, reply.player), ": "] : [];
    toast(...whose, ...reply.notes.flatMap((note) => feed.text(note)));
  }
  return Boolean(reply) && !reply?.notes?.length;
}

/**
 * @param {ChatMessage} message
 * @param {ChatButton} button
 */
async function press(message, button) {
  if (verbOf(button) === "study" && button.app) return studies.open(button.app[1], { button: button.token });
  const reply = await room.act("press", { message: message.id, token: button.token });
  if (reply?.forgotten) keepNames(names().map((each) => (name === "solo" || same(each, reply.forgotten) ? "" : each)));
  answered(reply);
  // It may have been a setting.
  await relabel();
}

/** @type {(one: string, other?: string) => boolean} */
const same = (one, other = "") => one.toLowerCase() === other.toLowerCase();

/** @param {string} text */
async function say(text) {
  return answered(await room.act("say", { text }));
}

async function relabel() {
  const place = labels?.ids.indexOf(speaker) ?? 0;
  labels = (await room.labels()) ?? labels;
  if (!labels) return;
  label(labels);
  board.restyle(labels);
  // A new name is a new player, who takes over the typing from the old.
  setSpeaker(labels.ids.includes(speaker) ? speaker : labels.ids[Math.max(place, 0)]);
}

/** @param {string} id */
function setSpeaker(id) {
  speaker = id;
  part("speaker").textContent = labels?.players[labels.ids.indexOf(id)] ?? "";
}

/**
 * Commands are typed as whoever must move, until the name beside the line is tapped.
 * @param {State} state
 */
async function followTurn({ match, actor }) {
  const [before, now] = [acting, `${match} ${actor}`];
  if (before === now) return;
  acting = now;
  if (actor === null || !before.startsWith(`${match} `)) relabelled = relabel();
  await relabelled;
  const player = actor !== null && acting === now && labels?.seats[actor];
  if (player && labels?.ids.includes(player)) setSpeaker(player);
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
    const rows = message.rows.map((row) => row.filter((button) => verbOf(button) !== "rematch"));
    // An older result's Rematch would call a player who may have left the device.
    if (message.id !== newest?.message) return [name === "pair" ? { ...message, rows } : message];
    const over = rows.flat().length < message.rows.flat().length;
    return over ? [{ ...message, picture: null, rows }] : [];
  });
  const match = newest?.turn[0] ?? null;
  const spoken = told.findLast((message) => message.author === null && message.id !== newest?.message)?.id;
  feed.show(told);
  board.show(match);
  const [last, turn] = [messages.at(-1), newest?.turn[1]];
  const boardAskedFor = newest?.message !== shown?.board && last?.id === newest?.message;
  const playTyped = turn !== shown?.turn && Boolean(last?.author);
  if (match !== shown?.match) showChat(match === null);
  else if (boardAskedFor || playTyped) showChat(false);
  else if (spoken !== shown.newest && last?.id === spoken) showChat(true);
  shown = { match, newest: spoken, board: newest?.message, turn };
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
    // The second time tells the bot who types now, for a rematch.
    relabel().then(relabel);
    dialog.close();
  });
}

for (const link of part("top").querySelectorAll("a")) link.href = keyed(link.href);
await relabel();
memory.set("room", name);
document.querySelector(`[data-room="${name}"]`)?.setAttribute("aria-current", "page");
part("speaker").hidden = part("own-record").hidden = name !== "pair";
part("speaker").addEventListener("click", () => setSpeaker(labels?.ids.find((id) => id !== speaker) ?? speaker));
part("new-game").addEventListener("click", () => command("/play"));
part("show-chat").addEventListener("click", () => showChat(!document.body.classList.contains("chatting")));
part("stage").addEventListener("pointerdown", () => shown?.match && showChat(false));
studies.restore();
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
