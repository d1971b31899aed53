// The scenario being edited: the page's one piece of state. Panels change `scenario` in place and call `edited`.

import { api } from "../core/api.js";
import { toastError } from "../core/toast.js";
import { same } from "../fields/index.js";
import { currentScenario, keepScenario } from "./current.js";
import { Shelf } from "./shelf.js";

/** @import { Catalog, Checked, Scenario, Source } from "./types.js" */
/** @typedef {{scenario: Scenario, catalog: Catalog, inForce: Catalog}} Contents */
/** @typedef {{contents: Promise<Contents>, source: Source | null}} Opening */

const CHECK_DELAY_MS = 120;

const lastSource = new Shelf("localStorage", "scenario-source");
/** Opening another scenario leaves this one alone, so that no edit is lost to a stray click. */
export const lastEdited = new Shelf("localStorage", "scenario-edited");

export class Draft {
  /** @type {Checked | null} The server's word on the scenario as it is now, once it has come. */
  checked = null;
  /** @type {Record<string, (() => void)[]>} */
  #listeners = {};
  #opening = 0;
  #checking = new AbortController();

  /**
   * @param {Contents} contents
   * @param {Source | null} source
   */
  constructor({ scenario, catalog, inForce }, source) {
    this.scenario = scenario;
    /** The system as the workspace has it. */
    this.inForce = inForce;
    /** The same, with the scenario's own library entries, modes and house rules. */
    this.catalog = catalog;
    this.source = source;
  }

  /**
   * The scenario that was open last time, with any faults that it had, or null if there is none that can be shown.
   * @param {string} defaultSystem
   */
  static async resume(defaultSystem) {
    const scenario = currentScenario();
    if (!scenario) return null;
    const last = lastSource.read();
    const source = same(last?.scenario, scenario) ? last.source : null;
    return new Draft(await reopen(scenario, defaultSystem), source);
  }

  get system() {
    return this.catalog.spec.key;
  }

  /**
   * `open`: another scenario has taken its place. `edit`: it has changed. `check`: `checked` has come.
   * @param {"open" | "edit" | "check"} event
   * @param {() => void} listener
   */
  on(event, listener) {
    (this.#listeners[event] ??= []).push(listener);
  }

  /** Tells the listeners of the scenario that it starts with. */
  announce() {
    this.#keep();
    this.#emit("open");
    this.#checkSoon(0);
  }

  /**
   * Puts another scenario in its place, unless a later call overtakes this one.
   * @param {Opening | Promise<Opening>} opening
   */
  async open(opening) {
    const turn = ++this.#opening;
    const { contents, source } = await opening;
    const ready = await contents;
    if (turn !== this.#opening) return;
    Object.assign(this, ready, { source });
    this.announce();
  }

  /** Takes in changes to the workspace, such as those made in another tab. */
  async refresh() {
    const inForce = await fetchCatalog(this.system);
    if (inForce.spec.key !== this.system || same(inForce, this.inForce)) return;
    await this.open({ contents: reopen(this.scenario, this.system), source: this.source });
  }

  edited() {
    if (this.source) this.source = { ...this.source, edited: true };
    lastEdited.write(this.scenario);
    this.#keep();
    this.#emit("edit");
    this.#checkSoon(CHECK_DELAY_MS);
  }

  /**
   * Says that the scenario, as it is, is now a saved one.
   * @param {Source} source
   */
  savedAs(source) {
    this.source = source;
    if (same(this.scenario, lastEdited.read())) lastEdited.write(null);
    this.#keep();
  }

  /** A copy that later edits leave alone, or null if the scenario has faults. */
  async checkedCopy() {
    const scenario = structuredClone(this.scenario);
    const checked = this.checked ?? (await check(scenario));
    if (!this.checked && same(scenario, this.scenario)) this.#accept(checked);
    return checked.preview && scenario;
  }

  #keep() {
    keepScenario(this.scenario);
    lastSource.write({ scenario: this.scenario, source: this.source });
  }

  /** @param {string} event */
  #emit(event) {
    for (const listener of this.#listeners[event] ?? []) listener();
  }

  /** @param {Checked} checked */
  #accept(checked) {
    this.#checking.abort();
    this.checked = checked;
    this.#emit("check");
  }

  /** @param {number} delay */
  #checkSoon(delay) {
    this.checked = null;
    this.#checking.abort();
    const { signal } = (this.#checking = new AbortController());
    const accept = (/** @type {Checked} */ checked) => signal.aborted || this.#accept(checked);
    setTimeout(() => signal.aborted || check(this.scenario, signal).then(accept).catch(toastError), delay);
  }
}

/**
 * @param {unknown} scenario A scenario's JSON, or a file that holds it.
 * @returns {Promise<Contents>}
 */
export async function read(scenario) {
  const loaded = await api.post("/api/v1/simulator/load", scenario);
  const inForce = await fetchCatalog(loaded.scenario.system);
  return { scenario: loaded.scenario, catalog: loaded.catalog ?? inForce, inForce };
}

/**
 * A draft may hold a slip, or name a fighter who has since been deleted. Its editors can still show it.
 * @param {any} scenario
 * @param {string} defaultSystem
 * @returns {Promise<Contents>}
 */
export async function readEvenIfFaulty(scenario, defaultSystem) {
  if (!isEditable(scenario) || (await check(scenario)).preview) return read(scenario);
  const inForce = await fetchCatalog(scenario.system ?? defaultSystem);
  return { scenario, catalog: inForce, inForce };
}

/**
 * Reads a scenario that was open before. Reading tidies it, and `lastEdited` must still be seen to be the same one.
 * @type {(scenario: unknown, defaultSystem: string) => Promise<Contents>}
 */
export async function reopen(scenario, defaultSystem) {
  const contents = await readEvenIfFaulty(scenario, defaultSystem);
  if (same(scenario, lastEdited.read())) lastEdited.write(contents.scenario);
  return contents;
}

/** @type {(system: string) => Promise<Catalog>} */
export function fetchCatalog(system) {
  return api.get(`/api/v1/systems/${encodeURIComponent(system)}`);
}

/**
 * Sets a member of a scenario's object, or removes it if the value says nothing.
 * @type {(object: Record<string, any>, key: string, value: unknown) => void}
 */
export function put(object, key, value) {
  const isEmpty = value === null || value === undefined || value === "" || same(value, {});
  if (isEmpty) delete object[key];
  else object[key] = value;
}

/**
 * Makes `edits` the only values that `object` has for `fields`.
 * @type {(object: Record<string, any>, fields: {key: string}[], edits: Record<string, any>) => void}
 */
export function putEdits(object, fields, edits) {
  for (const { key } of fields) delete object[key];
  Object.assign(object, edits);
}

/** @type {(scenario: unknown, signal?: AbortSignal) => Promise<Checked>} */
function check(scenario, signal) {
  return api.post("/api/v1/simulator/check", scenario, { signal });
}

/** @param {any} scenario */
function isEditable({ standalone, sides }) {
  const isSide = (/** @type {any} */ side) => Array.isArray(side?.fighters) && side.fighters.every(isObject);
  return !standalone && Array.isArray(sides) && sides.length === 2 && sides.every(isSide);
}

/** @param {unknown} value */
function isObject(value) {
  return typeof value === "object" && value !== null;
}
