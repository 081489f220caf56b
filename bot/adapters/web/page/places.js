// Keeps what the page shows in its address and the browser's history, so that Back and reload work.

import { element } from "./dom.js";

const PARAMETERS = /** @type {const} */ (["board", "screen", "community", "waiting"]);

/** @returns {Place} */
export function currentPlace() {
  const query = new URLSearchParams(location.search);
  return Object.fromEntries(PARAMETERS.flatMap((name) => (query.get(name) ? [[name, query.get(name)]] : [])));
}

/**
 * Returns a place's address. It keeps the parameters that are not about places, such as the local page's key.
 * @param {Place} place
 */
function addressOf(place) {
  const query = new URLSearchParams(location.search);
  for (const name of PARAMETERS) query.delete(name);
  for (const [name, value] of Object.entries(place)) if (value) query.set(name, value);
  return String(query) ? `?${query}` : location.pathname;
}

/** Whether Back leads to another place of this page. */
export const canGoBack = () => Boolean(history.state?.hasEarlier);

/**
 * Puts a place in the history. The sign-in stays, and what was open at the last place does not.
 * @param {Place} place
 * @param {boolean} replace
 */
export function enter(place, replace) {
  const state = { ...history.state, study: null, screens: null, kept: null, hasEarlier: !replace || canGoBack() };
  history[replace ? "replaceState" : "pushState"](state, "", addressOf(place));
}

/**
 * Keeps where a study stands in the history's current entry, for a reload or for coming Back.
 * @param {string} name
 * @param {unknown} value
 */
export function keep(name, value) {
  history.replaceState({ ...history.state, kept: { ...history.state?.kept, [name]: value } }, "");
}

/** @param {string} name */
export const kept = (name) => history.state?.kept?.[name];

/**
 * Creates a link to a place. A plain click stays in the page, and any other does what it does on any link.
 * @param {Place} place
 * @param {(place: Place) => void} go
 * @param {Partial<HTMLAnchorElement>} properties
 * @param {(Node | string)[]} children
 */
export function placeLink(place, go, properties, ...children) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (event.detail < 2) go(place);
  };
  return element("a", { ...properties, href: addressOf(place), onclick }, ...children);
}
