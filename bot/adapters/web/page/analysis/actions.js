// What can be done with a position: play on, roll it out, copy its ID, and ask a group.

import { spanNodes, verbOf } from "../chat-screen.js";
import { element, richTextNodes } from "../dom.js";

/** @import {AnalysisView} from "./analysis.js" */

const PATIENCE_MS = 20_000;

export class Actions {
  /** @type {AbortController | null} */
  #rollout = null;
  #isPressing = false;

  /** @param {AnalysisView} page */
  constructor(page) {
    this.page = page;
    page.signal.addEventListener("abort", () => {
      this.#rollout?.abort();
      // A dialog that stays open out of sight would make the whole page deaf.
      page.layout.dialog.close();
    });
  }

  get isRollingOut() {
    return this.#rollout !== null;
  }

  show() {
    const { words, layout, answer, analysis } = this.page;
    const { id, tokens } = answer ?? {};
    const isFree = tokens && !this.#isPressing && !this.#rollout;
    const presser = (/** @type {"playOn" | "askGroup"} */ name) => {
      const token = isFree && tokens[name];
      return { label: words[name], press: token ? () => this.#press(token, words[name]) : null };
    };
    layout.actions.show([
      { ...presser("playOn"), tone: "main" },
      this.#rollout
        ? { label: words.cancel, tone: "grave", press: () => this.#rollout?.abort() }
        : { label: words.rollOut, press: isFree ? () => this.#rollOut() : null },
      { label: words.copyId, press: id ? () => this.#copy(id) : null },
      ...(analysis.hasGroups ? [presser("askGroup")] : []),
    ]);
  }

  /**
   * Presses one of the chat's buttons. What it asks is shown in a dialog, and a match that it begins is gone to.
   * @param {string} token
   * @param {string} heading
   */
  async #press(token, heading) {
    const { host, layout, words, signal } = this.page;
    layout.dialog.close();
    this.#isPressing = true;
    this.show();
    const answer = await host.app.host.home({ do: "press", name: token }, { signal: AbortSignal.timeout(PATIENCE_MS) });
    this.#isPressing = false;
    if (signal.aborted) return;
    this.show();
    const { board, room, screens = [], notes = [], refusal = [] } = answer ?? { refusal: [words.unreachable] };
    if (board) return host.app.go({ board, room });
    const asking = screens.findLast(({ rows }) => rows.length);
    const told = [...screens.filter(({ rows }) => !rows.length).map(({ text }) => text), ...notes];
    layout.showToast(...richTextNodes(refusal), ...told.flatMap((text) => spanNodes(text)));
    if (!asking) return;
    /** @type {import("../widgets.js").Button[]} */
    const buttons = asking.rows.flat().map(({ label, token: key, tone }) => {
      return { key, label, tone, press: () => this.#press(key, heading) };
    });
    const hasCancel = asking.rows.flat().some((button) => verbOf(button) === "dismiss");
    if (!hasCancel) buttons.push({ label: words.cancel, tone: "quiet", press: () => layout.dialog.close() });
    layout.dialog.open([heading], () => buttons, "choice", [element("p", {}, ...spanNodes(asking.text))]);
  }

  /** Shows a rollout's figures as they come. Those of one that is cancelled stay, and name their number of trials. */
  async #rollOut(consent = 0) {
    const { page } = this;
    const { setup, layout, words } = page;
    const { signal } = (this.#rollout = new AbortController());
    let hasBegun = false;
    const onPart = (/** @type {AnalysisAnswer} */ { progress, verdict }) => {
      hasBegun ||= Boolean(progress);
      if (progress) layout.showProgress(progress.share);
      if (verdict) page.keepVerdict(verdict);
    };
    layout.showProgress(0);
    this.show();
    const last = await page.ask({ do: "roll-out", setup, consent }, { signal, onPart });
    this.#rollout = null;
    layout.showProgress(null);
    this.show();
    if (signal.aborted) return page.signal.aborted ? undefined : layout.showToast(words.rolloutCancelled);
    const offerAgain = (/** @type {RichText} */ text, agreed = 0) =>
      layout.dialog.ask(text, { yes: words.rollOut, no: words.cancel }, () => this.#rollOut(agreed));
    if (last?.question) return offerAgain(last.question.text, last.question.consent);
    // An answer that ends on a report of progress has been cut off.
    const reason = !last || last.progress ? [words.unreachable] : last.refusal;
    if (reason && hasBegun) return offerAgain([`${words.rolloutStopped} `, ...reason]);
    layout.showToast(...richTextNodes(reason ?? []));
  }

  /** @param {string} id */
  async #copy(id) {
    const { layout, words } = this.page;
    try {
      await navigator.clipboard.writeText(id);
      layout.showToast(words.copied, element("bdi", { className: "id", dir: "ltr" }, id));
    } catch {
      if (this.page.signal.aborted) return;
      // A frame may forbid the clipboard. The player can still copy what is selected.
      const field = element("textarea", { value: id, readOnly: true, dir: "ltr", rows: 3, ariaLabel: words.copyId });
      const close = { label: words.close, press: () => layout.dialog.close() };
      layout.dialog.open([words.copyId], () => [close], "choice", [field]);
      field.focus();
      field.select();
    }
  }
}
