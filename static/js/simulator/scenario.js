// A scenario's JSON: setting its members, and having the server read and check it.

import { api } from "../core/api.js";
import { same } from "../fields/index.js";

/** @import { Catalog, Checked, Contents, Side } from "./types.js" */

/**
 * @param {unknown} scenario A scenario's JSON, or a file that holds it.
 * @returns {Promise<Contents>}
 */
export async function read(scenario) {
  const loaded = await api.post("/api/v1/simulator/load", scenario);
  const inForce = await catalogInForce(loaded.scenario);
  return { scenario: loaded.scenario, catalog: loaded.catalog ?? inForce, inForce };
}

/**
 * A draft may hold a slip, or name a fighter who has since been deleted. Its editors can still show it.
 * @param {any} scenario
 * @returns {Promise<Contents>}
 */
export async function readEvenIfFaulty(scenario) {
  if (!isEditable(scenario) || (await check(scenario)).preview) return read(scenario);
  const catalog = await catalogOf(scenario);
  return { scenario: { ...scenario, system: catalog.spec.key }, catalog, inForce: await catalogInForce({ ...scenario, system: catalog.spec.key }) };
}

/** @type {(system: string) => Promise<Catalog>} */
export function fetchCatalog(system) {
  return api.get(`/api/v1/systems/${encodeURIComponent(system)}`);
}

/**
 * What a scenario starts from: the workspace's system, or else the bare game that it carries.
 * @type {(scenario: Record<string, any>) => Promise<Catalog>}
 */
export function catalogInForce({ system, game }) {
  return game ? catalogOf({ system, game }) : fetchCatalog(system);
}

/**
 * The fighters of a system's first preset, or else the first two of its library.
 * @param {string} system
 */
export async function plainScenario(system) {
  const { presets, library } = await fetchCatalog(system);
  const [first, second = first] = Object.keys(library.fighters);
  const sides = presets[0]?.scenario.sides ?? [first, second].map((base) => ({ fighters: [{ base }] }));
  // Under the file format's default, the order of a list would decide unseen.
  return { system, sides: sides.map((/** @type {object} */ side) => ({ targeting: "shuffled", ...side })) };
}

/**
 * The system with the scenario's own entries in it, whatever faults it has.
 * @type {(scenario: unknown) => Promise<Catalog>}
 */
export function catalogOf(scenario) {
  return api.post("/api/v1/simulator/catalog", scenario);
}

/** @type {(scenario: unknown, signal?: AbortSignal) => Promise<Checked>} */
export function check(scenario, signal) {
  return api.post("/api/v1/simulator/check", scenario, { signal });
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

/**
 * What a line of a roster is called.
 * @type {(group: Record<string, any>, catalog: Catalog) => string}
 */
export function fighterName(group, { spec, library }) {
  return group.name || library[spec.library[0].key][group.base]?.name || "Fighter";
}

/** @param {any} scenario */
export function isEditable({ standalone, sides, then = [] }) {
  const isSide = (/** @type {any} */ side) => Array.isArray(side?.fighters) && side.fighters.every(isObject);
  return !standalone && Array.isArray(sides) && sides.length === 2 && sides.every(isSide) && Array.isArray(then) && then.every((it) => isSide(it?.foes));
}

/**
 * The two sides, then the foes of a day's later encounters.
 * @type {(scenario: Record<string, any>) => Side[]}
 */
export function allSides({ sides, then = [] }) {
  return [...sides, ...then.map((/** @type {{foes: Side}} */ { foes }) => foes)];
}

/** @param {number} index Among `allSides`. */
export function sidePath(index) {
  return index < 2 ? `sides[${index}]` : `then[${index - 2}].foes`;
}

/** @param {unknown} value */
function isObject(value) {
  return typeof value === "object" && value !== null;
}
