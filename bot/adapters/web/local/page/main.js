// The local page: the web app, with one room's chat beside it.

import { App, applySettings } from "../../page/app.js";
import { verbOf } from "../../page/chat-screen.js";
import { jsonClient } from "../../page/connection.js";
import { byId, element, setPageLanguage } from "../../page/dom.js";
import { browserStore } from "../../page/storage.js";
import { runOnce } from "../../page/widgets.js";
import { setUpComposer } from "./composer.js";
import { Feed } from "./feed.js";
import { Room, withKey } from "./room.js";

const TOAST_MS = 4000;
const STUDY_VERBS = ["study", "board-at"];

const roomInAddress = () => (new URLSearchParams(location.search).get("room") === "pair" ? "pair" : "solo");
const name = roomInAddress();

/** @type {Labels | null} */
let labels = null;
/** The id of the player who types. */
let speaker = "";
let toastTimer = 0;
/** @type {{match: number | null, newest?: string, board?: string, turn?: number} | null} */
let shown = null;
let turnKey = "";
/** The match whose game was in play in the latest state, or 0. */
let matchInPlay = 0;
let labelsRefreshed = Promise.resolve();

/** Whether the chat has been used since the app last moved. Only then may it cover the home, or lead to a board. */
let usesChat = false;

/** @returns {string[]} */
const names = (of = name) => browserStore.get(`names:${of}`) ?? [];
const room = new Room(name, () => ({ language: navigator.language, names: names(), speaker }));
const command = (/** @type {string} */ text) => runOnce(text, () => say(text));
const feed = new Feed(byId("feed"), {
  press: (message, button) => runOnce(`${message.id} ${message.version} ${button.token}`, () => press(message, button)),
  say: command,
});
/**
 * Asks as the solo player, whose the home is.
 * @param {string} path
 * @returns {StudyClient}
 */
const homeClient = (path) => (body, options) =>
  jsonClient(withKey(path), { language: navigator.language, names: names("solo"), pair: names("pair") })(body, options);
const app = new App(byId("board-area"), {
  home: homeClient("/home"),
  studyFor: (opener) =>
    "fromHome" in opener
      ? homeClient("/rooms/solo/study")
      : jsonClient(withKey(`${room.address}/study`), { ...room.visitor(), ...opener }),
  socket: () => ({ address: new URL(withKey(`${room.address}/board`)), credentials: { language: navigator.language } }),
  needsReload: (place) => (place.room ?? name) !== name,
  onPlace() {
    usesChat = false;
    showChat(false);
  },
  beforePress,
  onPress: refreshLabels,
  onMessage({ state, closeReason }) {
    if (closeReason) app.go({}, { replace: true });
    if (!state) return;
    uncoverResult(state);
    followTurn(state);
  },
});

/** @param {(Node | string)[]} content */
function toast(...content) {
  byId("toast").replaceChildren(...content);
  byId("toast").classList.add("shown");
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").classList.remove("shown"), TOAST_MS);
}

/**
 * Shows an action's notes as a toast. Returns whether the bot answered with none.
 * @param {Reply | null} reply
 */
function showReply(reply) {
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
  if (STUDY_VERBS.includes(verbOf(button)) && button.app)
    return app.studies.open(button.app[1], { button: button.token });
  if (!(await beforePress(button.token))) return;
  usesChat = true;
  const reply = await room.act("press", { message: message.id, token: button.token });
  if (reply?.forgotten) {
    saveNames(names().map((each) => (name === "solo" || sameName(each, reply.forgotten) ? "" : each)));
    app.go({}, { replace: true });
  }
  showReply(reply);
  // It may have been a setting.
  await refreshLabels();
}

/** @type {(one: string, other?: string) => boolean} */
const sameName = (one, other = "") => one.toLowerCase() === other.toLowerCase();

/** @param {string} text */
async function say(text) {
  usesChat = true;
  return showReply(await room.act("say", { text }));
}

/**
 * Fills in the words of the page's fixed elements.
 * @param {Labels} labels
 */
function translatePage({ words, ...locale }) {
  setPageLanguage(locale);
  for (const node of document.querySelectorAll("[data-word]"))
    node.textContent = words[node.getAttribute("data-word") ?? ""];
  for (const node of document.querySelectorAll("[data-label]")) {
    const word = words[node.getAttribute("data-label") ?? ""];
    node.setAttribute("aria-label", word);
    if (node instanceof HTMLButtonElement) node.title = word;
  }
  byId("line").setAttribute("placeholder", words.type);
  byId("speaker").title = words.speaker;
}

/** Fetches the words, players and theme again, and shows them. */
async function refreshLabels() {
  const place = labels?.ids.indexOf(speaker) ?? 0;
  labels = (await room.labels()) ?? labels;
  if (!labels) return;
  translatePage(labels);
  applySettings({ artwork: labels.artwork });
  app.live?.refresh();
  // A new name is a new player, who takes over the typing from the old.
  setSpeaker(labels.ids.includes(speaker) ? speaker : labels.ids[Math.max(place, 0)]);
}

/** @param {string} id */
function setSpeaker(id) {
  speaker = id;
  byId("speaker").textContent = labels?.players[labels.ids.indexOf(id)] ?? "";
}

/**
 * Makes the player to move the one who types commands, until the name beside the text box is tapped.
 * @param {State} state
 */
async function followTurn({ match, actor }) {
  const [before, now] = [turnKey, `${match} ${actor}`];
  if (before === now) return;
  turnKey = now;
  if (actor === null || !before.startsWith(`${match} `)) labelsRefreshed = refreshLabels();
  await labelsRefreshed;
  const player = actor !== null && turnKey === now && labels?.seats[actor];
  if (player && labels?.ids.includes(player)) setSpeaker(player);
}

/**
 * Lowers the chat when a game ends, since its result and the buttons that follow are on the board.
 * @param {State} state
 */
function uncoverResult({ match, result }) {
  if (result && match === matchInPlay) showChat(false);
  matchInPlay = result ? 0 : match;
}

/** @param {boolean} open in a window with no room for the chat beside the board */
function showChat(open) {
  document.body.classList.toggle("chat-open", open);
  byId("show-chat").setAttribute("aria-expanded", String(open));
  if (open) feed.showNewest();
}

/** @param {number} match */
function showBoard(match) {
  showChat(false);
  if (app.live?.match !== match) app.go({ board: String(match) }, { replace: Boolean(app.live) });
}

/** @param {RoomState} state */
function show({ messages, board: newest }) {
  // The board shows the match in play and offers its rematch. Its chat message would only reveal the dice early.
  const visible = messages.flatMap((message) => {
    const rows = message.rows.map((row) => row.filter((button) => verbOf(button) !== "rematch"));
    // An older result's Rematch would call a player who may have left the device.
    if (message.id !== newest?.message) return [name === "pair" ? { ...message, rows } : message];
    const over = rows.flat().length < message.rows.flat().length;
    return over ? [{ ...message, picture: null, rows }] : [];
  });
  const match = newest?.turn[0] ?? null;
  const newestFromBot = visible.findLast((message) => message.author === null && message.id !== newest?.message)?.id;
  feed.show(visible);
  const [last, turn] = [messages.at(-1), newest?.turn[1]];
  const boardAskedFor = newest?.message !== shown?.board && last?.id === newest?.message;
  const playTyped = turn !== shown?.turn && Boolean(last?.author);
  const isNew = shown && match !== shown.match;
  // A rematch is asked for on the board, and may be between other players than the last.
  const leadsOn = usesChat ? isNew || boardAskedFor || playTyped : isNew && app.live?.view?.state.result;
  if (match !== null && leadsOn) showBoard(match);
  else if (shown && (usesChat || app.live) && newestFromBot !== shown.newest && last?.id === newestFromBot)
    showChat(true);
  shown = { match, newest: newestFromBot, board: newest?.message, turn };
}

/** @param {string[]} chosen */
function saveNames(chosen, of = name) {
  browserStore.set(`names:${of}`, chosen);
}

const namesDialog = /** @type {HTMLDialogElement} */ (byId("names"));

/**
 * Asks for a room's names. Resolves to whether they were saved.
 * @param {string} of
 * @param {string[]} placeholders
 * @param {string} title
 * @returns {Promise<boolean>}
 */
function askNames(of, placeholders, title) {
  const input = (/** @type {string} */ placeholder, /** @type {number} */ index) =>
    element("input", {
      placeholder,
      ariaLabel: placeholder,
      maxLength: 32,
      dir: "auto",
      value: names(of)[index] ?? "",
    });
  byId("name-fields").replaceChildren(...placeholders.map(input));
  byId("names-title").textContent = title;
  byId("own-record").hidden = of !== "pair";
  [namesDialog.dataset.room, namesDialog.returnValue] = [of, ""];
  namesDialog.showModal();
  return new Promise((resolve) => (namesDialog.onclose = () => resolve(namesDialog.returnValue === "saved")));
}

/**
 * Asks a host who has no name for one before a guest link, whose page shows it. Resolves to whether to go on.
 * @param {string} token
 */
async function beforePress(token) {
  if (token.split(":")[1] !== "guest" || names("solo")[0] || !labels) return true;
  return askNames("solo", [labels.words.yourName], labels.words.yourName);
}

function setUpNames() {
  byId("rename").addEventListener("click", () => labels && askNames(name, labels.names, labels.words.names));
  byId("cancel-names").addEventListener("click", () => namesDialog.close());
  namesDialog.addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = [...byId("name-fields").querySelectorAll("input")].map(({ value }) => value);
    // A lone half of an emoji, left by the length limit, is not text that JSON can carry.
    saveNames(
      typed.map((each) =>
        each
          .replace(/\p{Surrogate}/gu, "")
          .replace(/\s+/g, " ")
          .trim(),
      ),
      namesDialog.dataset.room,
    );
    // The second time tells the bot who types now, for a rematch.
    refreshLabels().then(refreshLabels);
    namesDialog.close("saved");
  });
}

for (const link of byId("top").querySelectorAll("a")) link.href = withKey(link.href);
await refreshLabels();
document.querySelector(`[data-room="${name}"]`)?.setAttribute("aria-current", "page");
byId("speaker").hidden = name !== "pair";
byId("speaker").addEventListener("click", () => setSpeaker(labels?.ids.find((id) => id !== speaker) ?? speaker));
byId("show-chat").addEventListener("click", () => showChat(!document.body.classList.contains("chat-open")));
byId("board-area").addEventListener("pointerdown", () => showChat(false));
addEventListener("popstate", () => roomInAddress() === name || location.reload());
app.start();
setUpNames();
setUpComposer({
  say,
  async upload(file) {
    usesChat = true;
    showReply(await room.upload(file));
  },
  commands: () => labels?.commands ?? {},
});
room.watch(show, (online) => {
  byId("offline").hidden = online;
  if (online && !labels) refreshLabels();
});
