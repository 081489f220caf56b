// Shows what a guest link leads to, and takes its seat once the visitor has given a name.

import { BoardView, preloadArtwork } from "./board/view.js";
import { element, plainText, richTextNodes, setPageLanguage, sleep } from "./dom.js";
import { browserStore } from "./storage.js";

const RETRY_MS = 2000;
const REMEMBERED_LINKS = 30;

/** The secret of the guest link that opened this page, if one did. */
export const guestLink = new URLSearchParams(location.hash.slice(1)).get("guest");

/** @returns {[link: string, token: string][]} newest first */
const savedSeats = () => browserStore.get("guest-seats") ?? [];

const savedToken = () => savedSeats().find(([link]) => link === guestLink)?.[1];

function newToken() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
  return `guest-${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * Sends a request until the server answers it.
 * @param {object} details
 * @param {() => void} onFailure
 * @returns {Promise<Destination | GuestPage>}
 */
async function ask(details, onFailure = () => {}) {
  const body = JSON.stringify({ link: guestLink?.slice(0, 200), language: navigator.language, ...details });
  for (;;) {
    try {
      const response = await fetch("guest", { method: "POST", body });
      if (response.ok || response.status === 403) return await response.json();
    } catch {
      // The bot is restarting, or the phone has no signal.
    }
    onFailure();
    await sleep(RETRY_MS);
  }
}

class WelcomeForm {
  #name = element("input", { id: "guest-name", maxLength: 32, dir: "auto", required: true, enterKeyHint: "go" });
  #button = element("button", "main");
  #problem = element("p", { className: "problem", role: "alert" });
  #form = element("form");

  /** @param {GuestPage} page */
  constructor({ artwork, welcome, problem }) {
    const view = new BoardView(artwork);
    view.show(welcome.board);
    view.node.ariaHidden = "true";
    this.#name.value = browserStore.get("guest-name") ?? "";
    this.#name.setAttribute("autocomplete", "nickname");
    this.#button.append(welcome.button);
    this.showProblem(problem ?? []);
    const label = element("label", { htmlFor: this.#name.id }, welcome.nameLabel ?? "");
    this.#form.append(
      element("h1", {}, ...richTextNodes(welcome.headline)),
      element("div", "terms", ...welcome.lines.map((line) => element("p", {}, line))),
      ...(welcome.nameLabel ? [label, this.#name] : []),
      this.#problem,
      this.#button,
      element("p", "small-print", welcome.smallPrint),
    );
    this.#form.onsubmit = (event) => event.preventDefault();
    this.node = element("div", "welcome", view.node, this.#form);
  }

  /** @param {RichText} words */
  showProblem(words) {
    this.#problem.replaceChildren(...richTextNodes(words));
  }

  /** @returns {Promise<string>} the name, once the form is sent */
  async submitted() {
    // On a phone the keyboard would cover the invitation before it has been read.
    if (matchMedia("(pointer: fine)").matches) (this.#name.isConnected ? this.#name : this.#button).focus();
    await new Promise((resolve) => this.#form.addEventListener("submit", resolve));
    this.#button.ariaDisabled = "true";
    // A lone half of an emoji, left by the length limit, is not text that JSON can carry.
    const name = this.#name.value.replace(/\p{Surrogate}/gu, "").trim();
    browserStore.set("guest-name", name || null);
    return name;
  }
}

/**
 * Shows the link's welcome until its seat is taken, or goes straight on if this browser already holds that.
 * @param {HTMLElement} main
 * @returns {Promise<Destination>}
 */
export async function admitGuest(main) {
  let token = savedToken() ?? newToken();
  let answer = await ask({ token });
  while ("welcome" in answer) {
    const { artwork, catalogue, welcome } = answer;
    await preloadArtwork(artwork);
    setPageLanguage(catalogue);
    document.title = plainText(welcome.headline);
    const form = new WelcomeForm(answer);
    main.replaceChildren(form.node);
    const name = await form.submitted();
    token = savedToken() ?? token; // Another tab may have taken the seat meanwhile.
    const others = savedSeats().filter(([link]) => link !== guestLink);
    browserStore.set("guest-seats", [[guestLink, token], ...others].slice(0, REMEMBERED_LINKS));
    answer = await ask({ token, name, terms: welcome.terms }, () => form.showProblem([catalogue.words.unreachable]));
  }
  return answer;
}
