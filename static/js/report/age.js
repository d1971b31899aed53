// Marks a result that no longer holds. The server compares what the result used with what its scenario would use now,
// so an edit of anything that it used counts, from anywhere, and no other edit does.

import { api, isAbort, isPassing } from "../core/api.js";
import { withArrows } from "../core/arrows.js";
import { fill, find, h } from "../core/dom.js";
import { workspaceRevision } from "../core/workspace.js";

/**
 * @typedef {object} Result
 * @property {unknown} scenario With all that it used, as the server gave it.
 * @property {number} [revision] The workspace's, when it was asked for.
 */
/** @typedef {{is_faulty: boolean, encounter_changed: boolean, rule_changes: string[]}} Changes */

const MOST_LISTED = 5;
const RETRY_MS = 3000;

export class Age {
  /** Whether the result is known to hold. */
  isCurrent = false;
  /** @type {Result | null} */
  #result = null;
  #asking = new AbortController();
  #badges;
  #reasons = h("div", { class: "outdated-reasons" });
  #present;
  #otherChanges;

  /**
   * @param {HTMLElement[]} panels Each gets a badge that says when the result is out of date. The first also says why.
   * @param {() => unknown} present The scenario that the result is to be held against.
   * @param {(signal: AbortSignal) => Promise<string[]>} [otherChanges] Of what the result used besides its scenario.
   */
  constructor(panels, present, otherChanges = async () => []) {
    this.#badges = panels.map((panel) => {
      const badge = h("span", { class: "badge warning outdated", hidden: true });
      find("h2", HTMLElement, panel).after(badge);
      return badge;
    });
    find("header", HTMLElement, panels[0]).after(this.#reasons);
    this.#present = present;
    this.#otherChanges = otherChanges;
  }

  /** @param {Result | null} result The one that is on show from now on. */
  track(result) {
    if (result?.scenario !== this.#result?.scenario) this.#mark("");
    this.#result = result;
    return this.update();
  }

  /** Call it when the scenario or the workspace has changed. */
  async update() {
    this.#asking.abort();
    const { signal } = (this.#asking = new AbortController());
    const result = this.#result;
    this.isCurrent = false;
    if (!result) return;
    try {
      /** @type {Changes} */
      const changes = await api.post("/api/v1/simulator/since", { used: result.scenario, scenario: this.#present() }, { signal });
      const others = await this.#otherChanges(signal);
      const label = labelFor(changes, result) || (others.length > 0 ? "Out of date" : "");
      this.isCurrent = label === "";
      this.#mark(label, [...others, ...changes.rule_changes]);
    } catch (error) {
      if (isAbort(error)) return;
      this.#mark("May be out of date");
      if (isPassing(error)) setTimeout(() => signal.aborted || this.update(), RETRY_MS);
    }
  }

  /** @type {(label: string, changes?: string[]) => void} */
  #mark(label, changes = []) {
    const lines = changes.slice(0, MOST_LISTED).map(withArrows);
    if (changes.length > MOST_LISTED) lines.push(`and ${changes.length - MOST_LISTED} more`);
    fill(this.#reasons, lines.length > 0 && h("p", { class: "notice warning" }, `Changed since these figures: ${lines.join("; ")}.`));
    for (const badge of this.#badges) Object.assign(badge, { textContent: label, hidden: !label });
  }
}

/** @type {(changes: Changes, result: Result) => string} */
function labelFor({ is_faulty: isFaulty, encounter_changed: encounterChanged, rule_changes: ruleChanges }, result) {
  if (!isFaulty && !encounterChanged && ruleChanges.length === 0) return "";
  const isSameWorkspace = result.revision === workspaceRevision();
  if (encounterChanged || isSameWorkspace) return "Scenario changed since";
  return isFaulty ? "Scenario or library changed since" : "Rules or library changed since";
}
