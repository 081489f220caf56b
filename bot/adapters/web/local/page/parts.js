// The fixed parts of the page.

/**
 * An address on this server, with the key that the page was opened by.
 * @param {string} path
 */
export function keyed(path) {
  const address = new URL(path, location.href);
  address.searchParams.set("key", new URLSearchParams(location.search).get("key") ?? "");
  return address.href;
}

/** @type {(id: string) => HTMLElement} */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => HTMLInputElement} */
export const field = (id) => /** @type {HTMLInputElement} */ (part(id));

/** @param {Labels} labels */
export function label({ language, direction, words }) {
  Object.assign(document.documentElement, { lang: language, dir: direction });
  for (const node of document.querySelectorAll("[data-word]"))
    node.textContent = words[node.getAttribute("data-word") ?? ""];
  for (const node of document.querySelectorAll("[data-label]")) {
    const word = words[node.getAttribute("data-label") ?? ""];
    node.setAttribute("aria-label", word);
    if (node instanceof HTMLButtonElement) node.title = word;
  }
  field("line").placeholder = words.type;
  part("speaker").title = words.speaker;
}
