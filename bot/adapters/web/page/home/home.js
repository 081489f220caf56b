// The home: its overview, and any of the chat's screens with working buttons. It keeps both current.

import { applySettings, FROM_HOME, showMessage } from "../app.js";
import { chatButton, spanNodes } from "../chat-screen.js";
import { element, icon, richTextNodes } from "../dom.js";
import { postToTelegram } from "../telegram.js";
import { runOnce } from "../widgets.js";
import { overviewNodes } from "./overview.js";

/** @import {App} from "../app.js" */

const LOOK_MS = 3000;
const TOAST_MS = 6000;
/** The place of a question that a button of the overview, or of a waiting match, has raised. */
const ANSWER = "answer";

export class Home {
  #content = element("div", "home-content");
  #node = element("div", "home", this.#content);
  // In the body, so that it outlasts a move to a board.
  #toast = document.body.appendChild(element("p", { className: "home-toast", role: "alert" }));
  #toastTimer = 0;
  /** @type {Overview | null} */
  #overview = null;
  #digest = "";
  /** @type {Place} */
  #place = {};
  #signal = new AbortController().signal;
  /** What is on the screen, as JSON. */
  #drawn = "";
  #isPressing = false;
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /**
   * Shows a place, until the signal says that the page has left it.
   * @param {Place} place
   * @param {AbortSignal} signal
   */
  async show(place, signal) {
    [this.#place, this.#signal, this.#drawn] = [place, signal, ""];
    /** @type {ChatScreen[] | null} */
    const kept = history.state?.screens;
    if (place.screen === ANSWER && !kept) return this.#app.go({}, { replace: true });
    let isLooking = false;
    const look = async () => {
      if (isLooking || (this.#drawn && (document.hidden || (place.screen && !place.waiting)))) return;
      isLooking = true;
      await this.#load(place, kept, signal).finally(() => (isLooking = false));
    };
    const timer = setInterval(look, LOOK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    document.addEventListener("visibilitychange", look, { signal });
    await look();
  }

  /**
   * @param {Place} place
   * @param {ChatScreen[] | null} kept what this entry of the history last showed
   * @param {AbortSignal} signal
   */
  async #load({ screen, community, waiting }, kept, signal) {
    const { home } = this.#app.host;
    if (!this.#overview || !(screen || waiting)) {
      const refusal = await this.#fetchOverview();
      if (signal.aborted) return;
      if (refusal) return this.#refuse(refusal);
    }
    if (!this.#overview) return;
    if (!screen && !waiting) return this.#drawOverview(this.#overview);
    if (kept && !this.#drawn) this.#drawScreens(kept);
    if (kept && !waiting) return;
    const answer = await home(waiting ? { do: "waiting", match: waiting } : { do: "open", name: screen, community });
    if (signal.aborted) return;
    if (!answer) return this.#drawn ? undefined : this.#showToast([this.#overview.words.unreachable]);
    if (answer.study) this.#app.go({ board: answer.study }, { replace: true });
    else if (answer.board) this.#app.go({ board: answer.board }, { replace: true });
    else if (kept)
      return; // A guest link, say, stays in sight until its match begins.
    else if (answer.screens?.length) this.#drawScreens(answer.screens, answer.link ?? undefined);
    else this.#drawScreens([textScreen(answer)]);
  }

  /** Fetches the overview if it has changed. Returns the server's refusal, if that is its answer. */
  async #fetchOverview() {
    const answer = await this.#app.host.home({ do: "look", seen: this.#digest });
    if (answer?.overview) [this.#overview, this.#digest] = [answer.overview, answer.digest ?? ""];
    const artwork = this.#overview?.artwork[this.#overview.starts.variant];
    if (answer) applySettings({ catalogue: answer.catalogue ?? this.#overview?.catalogue, artwork });
    return answer?.refusal;
  }

  /** @param {RichText} refusal */
  #refuse(refusal) {
    if (this.#drawn !== (this.#drawn = JSON.stringify(refusal))) showMessage(this.#app.node, refusal);
  }

  /**
   * Presses one of the chat's buttons, and goes where its answer leads.
   * @param {string} token
   */
  async #press(token) {
    if (this.#isPressing) return;
    const [app, signal, { screen, waiting, community }] = [this.#app, this.#signal, this.#place];
    this.#isPressing = true;
    if (!(await app.host.beforePress(token))) return void (this.#isPressing = false);
    this.#content.ariaBusy = "true";
    const answer = await app.host.home({ do: "press", name: token, community });
    // It may have changed the language or the theme.
    if (answer?.screens && !answer.waiting) await this.#fetchOverview();
    this.#isPressing = false;
    this.#content.ariaBusy = "false";
    if (signal.aborted) return;
    if (!answer) return this.#showToast([this.#overview?.words.unreachable ?? ""]);
    app.host.onPress?.();
    const { board, room, study, screens = [], notes = [], refusal = [] } = answer;
    // A link must stay until it has been copied.
    const lasting = notes.filter((note) => note.some(([, style]) => style === "link"));
    const shown = [...screens.filter(({ file }) => !file), ...lasting.map((text) => textScreen({ notes: [text] }))];
    const fleeting = notes.filter((note) => !lasting.includes(note));
    this.#showToast([...richTextNodes(refusal), ...fleeting.flatMap((note) => [...spanNodes(note), " "])]);
    for (const { file } of screens) if (file) element("a", { href: file.url, download: file.name }).click();

    const replace = Boolean(screen || waiting);
    if (board) app.go({ board, room }, { replace });
    else if (study) app.studies.open(study, FROM_HOME);
    else if (answer.waiting && waiting && !screen) this.#drawScreens(screens, answer.link);
    else if (answer.waiting) app.go({ waiting: String(answer.waiting) }, { replace });
    else if (shown.length && screen) this.#drawScreens(shown, undefined, true);
    else if (shown.length) app.go({ screen: ANSWER, waiting }, { screens: shown });
    else if (waiting && !screen) await this.#load(this.#place, null, signal);
  }

  /** @param {Overview} overview */
  #drawOverview(overview) {
    const go = (/** @type {Place} */ place) => this.#app.go(place);
    const press = (/** @type {string} */ token) => runOnce(token, () => this.#press(token));
    this.#draw(this.#digest, overview.words.home, () => overviewNodes(overview, { go, press }));
  }

  /**
   * @param {ChatScreen[]} screens
   * @param {string | null} [link] what the Share button passes on
   * @param {boolean} [keep] whether a reload is to come back to these
   */
  #drawScreens(screens, link = onlyLink(screens), keep = false) {
    const { words, destinations } = /** @type {Overview} */ (this.#overview);
    if (keep) history.replaceState({ ...history.state, screens }, "");
    const title = (destinations.find(({ name }) => name === this.#place.screen) ?? destinations[0]).label;
    this.#draw(JSON.stringify([screens, title]), title, () => {
      const back = element("button", { className: "quiet", ariaLabel: words.back }, icon("M15 5l-7 7 7 7"));
      back.onclick = ({ detail }) => detail < 2 && this.#app.back();
      const onclick = () => this.#share(link ?? "");
      return [
        element("header", "screen-header", back, element("h1", { tabIndex: -1 }, title)),
        ...(link ? [element("button", { className: "main share", onclick }, words.share)] : []),
        ...screens.map((screen) => this.#screenNode(screen)),
      ];
    });
  }

  /** @param {ChatScreen} screen */
  #screenNode({ text, rows, picture }) {
    const opener = (/** @type {string} */ command) => {
      const screen = this.#overview?.destinations.find(({ name }) => `/${name}` === command)?.name;
      return screen ? () => this.#app.go({ screen }) : null;
    };
    const buttonNode = (/** @type {ChatButton} */ button) =>
      chatButton(button, () =>
        button.app ? this.#app.go({ board: button.app[1] }) : runOnce(button.token, () => this.#press(button.token)),
      );
    return element(
      "article",
      picture ? "chat-screen pictured" : "chat-screen",
      ...(picture ? [element("img", { src: picture.url, alt: picture.alt })] : []),
      element("p", {}, ...spanNodes(text, opener)),
      element(
        "div",
        "keys",
        ...rows.map((row) => element("div", {}, ...row.filter(({ share }) => !share).map(buttonNode))),
      ),
    );
  }

  /**
   * Builds the screen unless it is already shown, and keeps the focus in its place.
   * @param {string} key
   * @param {string} title
   * @param {() => Node[]} build
   */
  #draw(key, title, build) {
    if (key === this.#drawn) return;
    const controls = () => /** @type {HTMLElement[]} */ ([...this.#content.querySelectorAll("a, button")]);
    const [isNew, active] = [!this.#drawn, /** @type {HTMLElement} */ (document.activeElement)];
    const index = controls().indexOf(active);
    [this.#drawn, document.title] = [key, `${title} · nardbot`];
    this.#content.replaceChildren(...build());
    if (!this.#node.isConnected) this.#app.node.replaceChildren(this.#node);
    const same = controls().find(({ dataset }) => dataset.key && dataset.key === active.dataset.key);
    if (index >= 0) (same ?? controls()[index] ?? controls().at(-1))?.focus({ preventScroll: true });
    else if (isNew && active === document.body) this.#content.querySelector("h1")?.focus({ preventScroll: true });
  }

  /** @param {string} url */
  async #share(url) {
    if (postToTelegram("web_app_open_tg_link", { path_full: `/share/url?${new URLSearchParams({ url })}` })) return;
    try {
      if ("share" in navigator && matchMedia("(pointer: coarse)").matches) return await navigator.share({ text: url });
      await navigator.clipboard.writeText(url);
      this.#showToast([this.#overview?.words.copied ?? ""]);
    } catch {
      // The player has closed the sheet, or forbids the clipboard. The link is also in the text.
    }
  }

  /** @param {(Node | string)[]} content */
  #showToast(content) {
    clearTimeout(this.#toastTimer);
    this.#toast.replaceChildren(...content);
    this.#toastTimer = setTimeout(() => this.#toast.replaceChildren(), TOAST_MS);
  }
}

/**
 * Returns the link that some screens give, such as a guest link, unless they give none or several.
 * @param {ChatScreen[]} screens
 */
function onlyLink(screens) {
  const links = screens.flatMap(({ text }) => text).filter(([, style]) => style === "link");
  return links.length === 1 ? links[0][0] : null;
}

/**
 * Makes a screen of an answer that has only notes, or a refusal.
 * @param {HomeAnswer} answer
 * @returns {ChatScreen}
 */
function textScreen({ notes = [], refusal = [] }) {
  /** @type {Spans} */
  const refused = refusal.map((run) => (typeof run === "string" ? [run, "plain"] : run));
  return { text: [...notes.flat(), ...refused], rows: [], picture: null, file: null };
}
