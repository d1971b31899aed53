// The scenario being edited: the page's one piece of state. Panels change `scenario` in place and call `edited`.

import { isAbort, isPassing } from "../core/api.js";
import { pressEnded } from "../core/place.js";
import { same } from "../fields/index.js";
import { draftShelf, editedShelf, keepScenario } from "./current.js";
import { catalogInForce, check, readEvenIfFaulty } from "./scenario.js";
import { releaseRules, rulesTurnedOnByFields } from "./switches.js";

/** @import { Checked, Contents, Kept, Opening, Source } from "./types.js" */

const CHECK_DELAY_MS = 120;
const RETRY_MS = 3000;

export class Draft {
  /** @type {Checked | null} The server's word on the scenario as it is now, once it has come. */
  checked = null;
  /** @type {unknown} Why that word has not come, if asking for it failed. */
  checkFailure = null;
  /** @type {Record<string, (() => void)[]>} */
  #listeners = {};
  #opening = 0;
  #checking = new AbortController();

  /**
   * @param {Contents} contents
   * @param {Omit<Opening, "contents">} history
   */
  constructor({ scenario, catalog, inForce }, { source, turnedOn }) {
    this.scenario = scenario;
    /** The system as the workspace has it. */
    this.inForce = inForce;
    /** The same, with the scenario's own library entries, modes and house rules. */
    this.catalog = catalog;
    this.source = source;
    this.turnedOn = turnedOn ?? rulesTurnedOnByFields(scenario, catalog);
  }

  get system() {
    return this.catalog.spec.key;
  }

  /**
   * `open`: another scenario or catalog has taken its place. `edit`: it has changed. `check`: `checked` or
   * `checkFailure` has come.
   * @param {"open" | "edit" | "check"} event
   * @param {() => void} listener
   */
  on(event, listener) {
    (this.#listeners[event] ??= []).push(listener);
  }

  /** Tells the listeners of the scenario that it starts with. */
  announce() {
    this.#keep();
    this.#checkSoon(0);
    this.#emit("open");
  }

  /**
   * Puts another scenario in its place, unless a later call overtakes this one.
   * @param {Opening | Promise<Opening>} opening
   */
  async open(opening) {
    const turn = ++this.#opening;
    const { contents, source, turnedOn } = await opening;
    const ready = await contents;
    if (turn !== this.#opening) return;
    Object.assign(this, ready, { source, turnedOn: turnedOn ?? rulesTurnedOnByFields(ready.scenario, ready.catalog) });
    this.announce();
  }

  /**
   * Takes in the edits of the workspace. Overrides that it now agrees with are dropped.
   * @param {(announce: () => void) => void} redraw Calls `announce`, which draws the panels again.
   * @returns {Promise<void>}
   */
  async refresh(redraw) {
    const [scenario, typed] = [this.scenario, structuredClone(this.scenario)];
    const isOvertaken = () => scenario !== this.scenario || !same(typed, this.scenario);
    if (same(await catalogInForce(this.scenario), this.inForce) && !isOvertaken()) return;
    const fresh = await readEvenIfFaulty(typed);
    await pressEnded();
    if (isOvertaken()) return this.refresh(redraw);
    // The cards know their fighters by identity.
    Object.assign(this, fresh, { scenario: { ...fresh.scenario, sides: scenario.sides, ...(scenario.then && { then: scenario.then }) } });
    followTidying(typed, this.scenario);
    redraw(() => this.announce());
  }

  edited() {
    releaseRules(this);
    if (this.source) this.source = { ...this.source, edited: true };
    editedShelf(this.system).write({ ...this.#kept, source: null });
    this.#keep();
    this.#checkSoon(CHECK_DELAY_MS);
    this.#emit("edit");
  }

  /**
   * Says that the scenario, as it is, is now a saved one.
   * @param {Source} source
   */
  savedAs(source) {
    this.source = source;
    const edited = editedShelf(this.system);
    if (same(this.scenario, edited.read()?.scenario)) edited.write(null);
    this.#keep();
  }

  /** A copy that later edits leave alone, or null if the scenario has faults. */
  async checkedCopy() {
    const scenario = structuredClone(this.scenario);
    const checked = this.checked ?? (await check(scenario));
    if (!this.checked && same(scenario, this.scenario)) this.#accept(checked);
    return checked.preview && scenario;
  }

  /** @returns {Kept} */
  get #kept() {
    return { scenario: this.scenario, source: this.source, turnedOn: this.turnedOn };
  }

  #keep() {
    keepScenario(this.scenario);
    draftShelf(this.system).write(this.#kept);
  }

  /** @param {string} event */
  #emit(event) {
    for (const listener of this.#listeners[event] ?? []) listener();
  }

  /** @param {Checked} checked */
  #accept(checked) {
    this.#checking.abort();
    [this.checked, this.checkFailure] = [checked, null];
    this.#emit("check");
  }

  /** @param {unknown} error */
  #fail(error) {
    if (isAbort(error)) return;
    this.checkFailure = error;
    if (isPassing(error)) this.#checkSoon(RETRY_MS);
    this.#emit("check");
  }

  /** @param {number} delay */
  #checkSoon(delay) {
    this.checked = null;
    this.#checking.abort();
    const { signal } = (this.#checking = new AbortController());
    const accept = (/** @type {Checked} */ checked) => signal.aborted || this.#accept(checked);
    setTimeout(() => signal.aborted || check(this.scenario, signal).then(accept, (error) => this.#fail(error)), delay);
  }
}

/**
 * Opens again what was open before.
 * @type {(kept: Kept) => Opening}
 */
export function reopening({ scenario, source, turnedOn }) {
  const contents = readEvenIfFaulty(scenario).then((tidied) => {
    followTidying(scenario, tidied.scenario);
    return tidied;
  });
  return { contents, source, turnedOn };
}

/**
 * Reading a scenario tidies it, and the last edited one must still be seen to be the same.
 * @type {(typed: unknown, tidied: Record<string, any>) => void}
 */
function followTidying(typed, tidied) {
  const shelf = editedShelf(tidied.system);
  const edited = shelf.read();
  if (same(typed, edited?.scenario)) shelf.write({ ...edited, scenario: tidied });
}
