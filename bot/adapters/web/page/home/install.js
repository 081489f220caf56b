// Offers to put the page on a phone's home screen, where Telegram or the browser can do that.

import { element } from "../dom.js";
import { canAddToHomeScreen, postToTelegram } from "../telegram.js";

/** @type {(Event & {prompt?: () => void}) | null} */
let offer = null;
const button = element("button", { className: "quiet install", hidden: true });

addEventListener("beforeinstallprompt", (event) => {
  offer = event;
  button.hidden = false;
});

button.onclick = () => {
  if (offer) offer.prompt?.();
  else postToTelegram("web_app_add_to_home_screen");
  [offer, button.hidden] = [null, true];
};

/** @param {string} label */
export const installButton = (label) =>
  Object.assign(button, { textContent: label, hidden: !offer && !canAddToHomeScreen() });
