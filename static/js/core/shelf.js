/** One JSON object in the browser's storage. The page must work without it, since storage can be full or forbidden. */
export class Shelf {
  /**
   * @param {"localStorage" | "sessionStorage"} storage
   * @param {string} name
   */
  constructor(storage, name) {
    this.storage = storage;
    this.key = `combat-analyzer.${name}`;
  }

  /** @returns {any} Null if there is nothing readable. */
  read() {
    try {
      const value = JSON.parse(window[this.storage].getItem(this.key) ?? "null");
      return typeof value === "object" ? value : null;
    } catch {
      return null;
    }
  }

  /**
   * @param {unknown} value
   * @returns {boolean} Whether it was stored.
   */
  write(value) {
    try {
      window[this.storage].setItem(this.key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }
}

/** Each tab has its own. A tab that has put nothing there yet reads what any tab put there last. */
export class TabShelf {
  #own;
  #shared;

  /** @param {string} name */
  constructor(name) {
    this.#own = new Shelf("sessionStorage", `tab.${name}`);
    this.#shared = new Shelf("localStorage", name);
  }

  /** @returns {any} */
  read() {
    const own = this.#own.read();
    return own ? own.value : this.#shared.read();
  }

  /**
   * @param {unknown} value
   * @returns {boolean} Whether it was stored.
   */
  write(value) {
    this.#shared.write(value);
    return this.#own.write({ value });
  }
}
