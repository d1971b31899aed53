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
