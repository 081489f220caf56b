// Keeps values in the browser between visits and reloads.

/** Values in the browser's storage. Where that is switched off or full, they last as long as the page. */
class JsonStore {
  /** @type {Map<string, string>} */
  #unsaved = new Map();

  /** @param {"localStorage" | "sessionStorage"} storage */
  constructor(storage) {
    this.storage = storage;
  }

  /** @param {string} key */
  get(key) {
    try {
      return JSON.parse(this.#unsaved.get(key) ?? window[this.storage].getItem(key) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * @param {string} key
   * @param {unknown} value null to forget it
   */
  set(key, value) {
    try {
      if (value === null) window[this.storage].removeItem(key);
      else window[this.storage].setItem(key, JSON.stringify(value));
      this.#unsaved.delete(key);
    } catch {
      this.#unsaved.set(key, JSON.stringify(value));
    }
  }
}

/** What the browser keeps between visits. */
export const browserStore = new JsonStore("localStorage");
/** What this tab keeps through a reload. Another tab may be another player's. */
export const tabStore = new JsonStore("sessionStorage");
