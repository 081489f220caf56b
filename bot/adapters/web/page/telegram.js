// The few calls that the board makes to a Telegram client, in the Mini Apps' own protocol.
// Telegram's script would do the same, but it loads from another site.

import { styled } from "./dom.js";

/** Desktop and Web K, which tell windows apart by a link's start parameter, but not by a button's address. */
const ONE_WINDOW_CLIENTS = ["tdesktop", "web", "webk"];
const EDGES = ["top", "right", "bottom", "left"];

/** @type {Window & {TelegramWebviewProxy?: {postEvent: (name: string, json: string) => void}}} */
const client = window;
let inside = false;

/**
 * Says whether there was a client to tell.
 * @param {string} eventType
 * @param {object} eventData
 */
export function tell(eventType, eventData = {}) {
  if (client.TelegramWebviewProxy) client.TelegramWebviewProxy.postEvent(eventType, JSON.stringify(eventData));
  // The content policy lets only Telegram's web clients be the parent.
  else if (inside && parent !== window) parent.postMessage(JSON.stringify({ eventType, eventData }), "*");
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
    else if (data.is_state_stable) styled(root, { "page-height": Number(data.height) });
  } else if (event === "safe_area_changed" || event === "content_safe_area_changed") {
    const area = event === "safe_area_changed" ? "device" : "client";
    for (const edge of EDGES) styled(root, { [`${area}-${edge}`]: Number(data?.[edge] ?? 0) });
  } else if (event === "reload_iframe") {
    tell("iframe_will_reload");
    location.reload();
  }
}

export function enterTelegram() {
  inside = true;
  Object.assign(window, { Telegram: { WebView: { receiveEvent } }, TelegramGameProxy: { receiveEvent } });
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || parent === window || typeof data !== "string") return;
    const { eventType, eventData } = JSON.parse(data);
    receiveEvent(eventType, eventData);
  });
  // Or a web client's Reload would go back to the address that it first opened.
  if (parent !== window) tell("iframe_ready", { reload_supported: true });
  tell("web_app_ready");
  tell("web_app_expand");
  // Or dragging a checker downward would close the board.
  tell("web_app_setup_swipe_behavior", { allow_vertical_swipe: false });
  tell("web_app_request_viewport");
  tell("web_app_request_safe_area");
  tell("web_app_request_content_safe_area");
}

/** @param {string} color */
export function tintTelegram(color) {
  for (const part of ["header", "background", "bottom_bar"]) tell(`web_app_set_${part}_color`, { color });
}
