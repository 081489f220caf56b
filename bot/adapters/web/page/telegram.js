// Runs the page as a Telegram Mini App. It speaks the protocol itself, as Telegram's script loads from another site.

import { jsonClient } from "./connection.js";
import { element, richTextNodes, setCssVariables } from "./dom.js";
import { tabStore } from "./storage.js";

/** Desktop and Web K, which tell windows apart by a link's start parameter, but not by a button's address. */
const ONE_WINDOW_CLIENTS = ["tdesktop", "web", "webk"];
/** A client may close its question with no answer. */
const WRITE_ACCESS_MS = 30_000;
const EDGES = ["top", "right", "bottom", "left"];

/** @type {Window & {TelegramWebviewProxy?: {postEvent: (name: string, json: string) => void}}} */
const client = window;
let inTelegram = false;
/** @type {(() => void) | null} */
let onBack = null;
/** @type {(() => void) | null} */
let onWriteAccess = null;

/** @typedef {{platform: string, version: string, asksToWrite: boolean}} Launch */

/**
 * Returns what Telegram said at the launch. It is kept for a reload, since the address loses its fragment.
 * @returns {Launch | null}
 */
function readLaunch() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  if (fragment.has("tgWebAppData")) {
    const user = new URLSearchParams(fragment.get("tgWebAppData") ?? "").get("user") ?? "";
    tabStore.set("telegram", {
      platform: fragment.get("tgWebAppPlatform") ?? "",
      version: fragment.get("tgWebAppVersion") ?? "",
      asksToWrite: !/"allows_write_to_pm":\s*true/.test(user),
    });
  }
  return tabStore.get("telegram");
}

const launch = readLaunch();

/** @type {(major: number, minor: number) => boolean} */
const hasVersion = (major, minor) => {
  const [first, second = 0] = (launch?.version ?? "").split(".").map(Number);
  return first > major || (first === major && second >= minor);
};

/**
 * Posts an event to the Telegram client. Returns whether there is one.
 * @param {string} eventType
 * @param {object} eventData
 */
export function postToTelegram(eventType, eventData = {}) {
  if (client.TelegramWebviewProxy) client.TelegramWebviewProxy.postEvent(eventType, JSON.stringify(eventData));
  // The content policy lets only Telegram's web clients be the parent.
  else if (inTelegram && parent !== window) parent.postMessage(JSON.stringify({ eventType, eventData }), "*");
  else return false;
  return true;
}

/**
 * Whether Telegram opened the page, and if so whether other boards' buttons will only raise this window.
 * @returns {"one-window" | "app" | null}
 */
export function telegramLaunch() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const initData = fragment.get("tgWebAppData");
  if (initData === null) {
    const kept = new URLSearchParams(location.search).get("telegram");
    return kept === null || kept === "one-window" ? kept : "app";
  }
  const byLink = new URLSearchParams(initData).has("start_param");
  return !byLink && ONE_WINDOW_CLIENTS.includes(fragment.get("tgWebAppPlatform") ?? "") ? "one-window" : "app";
}

/**
 * @param {string} event
 * @param {Record<string, number | boolean> | null} [data]
 */
function receiveEvent(event, data) {
  const root = document.documentElement;
  if (event === "viewport_changed") {
    // macOS sends no figures, and its window has the right height by itself.
    if (!data?.height) root.style.removeProperty("--page-height");
    else if (data.is_state_stable) setCssVariables(root, { "page-height": Number(data.height) });
  } else if (event === "safe_area_changed" || event === "content_safe_area_changed") {
    const area = event === "safe_area_changed" ? "device" : "client";
    for (const edge of EDGES) setCssVariables(root, { [`${area}-${edge}`]: Number(data?.[edge] ?? 0) });
  } else if (event === "back_button_pressed") {
    onBack?.();
  } else if (event === "write_access_requested") {
    onWriteAccess?.();
  } else if (event === "reload_iframe") {
    postToTelegram("iframe_will_reload");
    location.reload();
  }
}

export function initTelegram() {
  inTelegram = true;
  Object.assign(window, { Telegram: { WebView: { receiveEvent } }, TelegramGameProxy: { receiveEvent } });
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || parent === window || typeof data !== "string") return;
    const { eventType, eventData } = JSON.parse(data);
    receiveEvent(eventType, eventData);
  });
  // Without this, a web client's Reload goes back to the address that it first opened.
  if (parent !== window) postToTelegram("iframe_ready", { reload_supported: true });
  postToTelegram("web_app_ready");
  postToTelegram("web_app_expand");
  // Without this, dragging a checker downward closes the board.
  postToTelegram("web_app_setup_swipe_behavior", { allow_vertical_swipe: false });
  postToTelegram("web_app_request_viewport");
  postToTelegram("web_app_request_safe_area");
  postToTelegram("web_app_request_content_safe_area");
}

/** @param {string} color */
export function setTelegramColour(color) {
  for (const part of ["header", "background", "bottom_bar"]) postToTelegram(`web_app_set_${part}_color`, { color });
}

/**
 * Shows Telegram's own Back button, without which a phone's Back would close the app.
 * @param {(() => void) | null} action null to hide it
 */
export function setTelegramBackButton(action) {
  onBack = action;
  postToTelegram("web_app_setup_back_button", { is_visible: Boolean(action) });
}

/** Whether this is a phone's Telegram that can put a Mini App on the home screen. */
export const canAddToHomeScreen = () =>
  inTelegram && ["android", "ios"].includes(launch?.platform ?? "") && hasVersion(8, 0);

/** Has Telegram ask whether the bot may write to a player who has not allowed it, once a launch. Resolves either way. */
export async function requestWriteAccess() {
  if (!inTelegram || !launch?.asksToWrite || !hasVersion(6, 9)) return;
  launch.asksToWrite = false;
  tabStore.set("telegram", launch);
  await new Promise((resolve) => {
    onWriteAccess = () => resolve(null);
    if (postToTelegram("web_app_request_write_access")) setTimeout(resolve, WRITE_ACCESS_MS);
    else resolve(null);
  });
}

/** The list is polled, because a window that already has the focus gets no event when Telegram raises it. */
const REFRESH_MS = 5000;

/**
 * Shows a row of the player's other boards, for Telegram clients that raise this window instead of opening them.
 * @param {HTMLElement} main which the row goes above
 * @param {string} token
 * @param {(board: string) => void} open
 */
export function showBoardSwitcher(main, token, open) {
  const row = element("nav", { className: "switcher", hidden: true });
  const request = jsonClient("study", { token, name: "", language: navigator.language });
  let shown = "";
  main.before(row);

  async function refresh() {
    const boards = document.hidden ? null : (await request({ do: "boards" }))?.boards;
    const others = boards?.filter(([board]) => board !== new URLSearchParams(location.search).get("board"));
    if (!others || shown === JSON.stringify(others)) return;
    shown = JSON.stringify(others);
    row.replaceChildren(
      ...others.map(([board, label]) =>
        element("button", { onclick: () => (open(board), refresh()) }, ...richTextNodes(label)),
      ),
    );
    row.hidden = !others.length;
  }

  addEventListener("focus", refresh);
  document.addEventListener("visibilitychange", refresh);
  setInterval(refresh, REFRESH_MS);
  refresh();
}
