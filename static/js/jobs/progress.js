// A progress bar with a Cancel button, for one job at a time.

import { fill, h } from "../core/dom.js";
import { workspaceRevision } from "../core/workspace.js";
import { runJob } from "./run.js";

/** A bar that shows for less than this is only a flicker. */
const SHOWN_AFTER_MS = 200;

export class JobProgress {
  /** @type {AbortController | null} */
  #current = null;
  /** @type {{asked: string, result: Promise<any>} | null} */
  #latest = null;
  #turn = 0;
  #bar = h("progress", { class: "grow", "aria-label": "Fights played" });
  #count = h("span", { class: "muted small" });
  #cancel = h("button", { type: "button", class: "button small", onclick: () => this.cancel() }, "Cancel");
  #row = h("div", { class: "row", hidden: true }, this.#bar, this.#count, this.#cancel);

  /** @param {Element} container Its content is replaced. */
  constructor(container) {
    fill(container, this.#row);
  }

  get isRunning() {
    return this.#current !== null;
  }

  cancel() {
    this.#current?.abort();
  }

  /**
   * Runs a job in place of any earlier one. Resolves to its result, or to null if it is cancelled or replaced.
   * Asking for the job that is under way takes that one over, so that it is played and stored once.
   * @param {string} kind
   * @param {unknown} request
   * @param {{onPartial?: (result: any) => void}} [options]
   * @returns {Promise<any>}
   */
  async run(kind, request, { onPartial } = {}) {
    const turn = ++this.#turn;
    const asked = JSON.stringify([kind, request, workspaceRevision()]);
    if (this.#current?.signal.aborted !== false || this.#latest?.asked !== asked) {
      this.#latest = { asked, result: this.#start(kind, request, onPartial) };
    }
    const result = await this.#latest.result;
    return turn === this.#turn ? result : null;
  }

  /** @type {(kind: string, request: unknown, onPartial?: (result: any) => void) => Promise<any>} */
  async #start(kind, request, onPartial) {
    this.cancel();
    const run = new AbortController();
    this.#current = run;
    this.#bar.removeAttribute("value");
    this.#count.textContent = "Starting…";
    const opener = document.activeElement;
    const reveal = setTimeout(() => (this.#row.hidden = false), SHOWN_AFTER_MS);
    /** @type {unknown} */
    let shown = null;
    /** @param {import("./run.js").Job} job */
    const onProgress = ({ progress, partial }) => {
      if (run.signal.aborted) return;
      this.#bar.value = progress.done / Math.max(progress.total, 1);
      this.#count.textContent = `${progress.done.toLocaleString("en")} of ${progress.total.toLocaleString("en")} fights`;
      if (partial && partial !== shown) onPartial?.(partial);
      shown = partial;
    };
    try {
      return await runJob(kind, request, { signal: run.signal, onProgress });
    } catch (error) {
      if (run.signal.aborted) return null;
      throw error;
    } finally {
      clearTimeout(reveal);
      if (this.#current === run) this.#putAway(opener);
    }
  }

  /** @param {Element | null} opener Gets the focus back, which hiding the button would lose. */
  #putAway(opener) {
    if (document.activeElement === this.#cancel && opener instanceof HTMLElement) opener.focus();
    this.#current = null;
    this.#row.hidden = true;
  }
}
