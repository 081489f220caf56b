// The few calls that the board makes to a Telegram client, in the Mini Apps' own protocol.
// Telegram's script would do the same, but it loads from another site.

import { styled } from "./dom.js";

const WEB_CLIENT = "https://web.telegram.org";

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
  else if (inside && parent !== window) parent.postMessage(JSON.stringify({ eventType, eventData }), WEB_CLIENT);
  else return false;
  return true;
}

/**
 * @param {string} event
 * @param {Record<string, number | boolean>} data
 */
function receiveEvent(event, data) {
  const root = document.documentElement;
  if (event === "viewport_changed" && data.is_state_stable) styled(root, { "page-height": Number(data.height) });
  if (event === "safe_area_changed") {
    for (const edge of ["left", "right", "bottom"]) styled(root, { [`safe-${edge}`]: Number(data[edge] ?? 0) });
  }
}

export function enterTelegram() {
  inside = true;
  Object.assign(window, { Telegram: { WebView: { receiveEvent } }, TelegramGameProxy: { receiveEvent } });
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== parent || origin !== WEB_CLIENT || typeof data !== "string") return;
    const { eventType, eventData } = JSON.parse(data);
    receiveEvent(eventType, eventData);
  });
  tell("web_app_ready");
  tell("web_app_expand");
  // Or dragging a checker downward would close the board.
  tell("web_app_setup_swipe_behavior", { allow_vertical_swipe: false });
  tell("web_app_request_viewport");
  tell("web_app_request_safe_area");
}

/** @param {string} color */
export function tintTelegram(color) {
  for (const part of ["header", "background", "bottom_bar"]) tell(`web_app_set_${part}_color`, { color });
}
