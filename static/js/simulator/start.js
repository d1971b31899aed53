// Decides which scenario the page starts with: the one that its address names, else the last one, else a plain duel.

import { api, request, spellOut } from "../core/api.js";
import { toastError } from "../core/toast.js";
import { currentScenario } from "./current.js";
import { Draft, fetchCatalog, read, readEvenIfFaulty } from "./draft.js";
import { sourceOf } from "./saving.js";
import { scenarioOfRun } from "./seed.js";

/** @import { Preset, Source } from "./types.js" */
/** @import { Opening } from "./draft.js" */

/** @param {string} defaultSystem */
export async function firstDraft(defaultSystem) {
  const query = new URLSearchParams(location.search);
  // A reload must show the scenario as it has been edited since.
  history.replaceState(null, "", location.pathname);
  const ways = [() => linked(query, defaultSystem).then((it) => it && draftOf(it)), () => Draft.resume(defaultSystem)];
  for (const way of ways) {
    const draft = await way().catch(spellOut).catch(toastError);
    if (draft) return draft;
  }
  return draftOf(await plainOpening(defaultSystem));
}

/** @type {(system: string, preset: Preset) => Opening} */
export function presetOpening(system, { key, title, question, scenario }) {
  const source = /** @type {Source} */ ({ kind: "preset", key, title, note: question, edited: false });
  // A preset's name would be wrong as soon as its fighters were changed.
  return { contents: readEvenIfFaulty({ system, ...scenario, name: undefined }, system), source };
}

/** @type {(key: string) => Promise<Opening>} */
export async function savedOpening(key) {
  const saved = await api.get(`/api/v1/scenarios/${encodeURIComponent(key)}`);
  return { contents: readEvenIfFaulty(saved.scenario, saved.system), source: sourceOf(saved) };
}

/**
 * The fighters of a system's first preset, with everything else at its default.
 * @type {(system: string) => Promise<Opening>}
 */
export async function plainOpening(system) {
  return { contents: readEvenIfFaulty(await plainScenario(system), system), source: null };
}

/** @param {string} system */
async function plainScenario(system) {
  return { system, sides: (await fetchCatalog(system)).presets[0].scenario.sides };
}

/** @param {Opening} opening */
async function draftOf({ contents, source }) {
  return new Draft(await contents, source);
}

/** @type {(query: URLSearchParams, defaultSystem: string) => Promise<Opening | null>} */
async function linked(query, defaultSystem) {
  const { run, scenario, party, fighter, preset, system } = Object.fromEntries(query);
  if (run) {
    const stored = await request("GET", `/api/v1/runs/${encodeURIComponent(run)}`);
    return { contents: read(scenarioOfRun(await stored.text())), source: null };
  }
  if (scenario) return savedOpening(scenario);
  if (party) {
    const saved = await api.get(`/api/v1/parties/${encodeURIComponent(party)}`);
    return withFirstSide(saved.system, { name: saved.name, ...saved.side });
  }
  const wanted = system ?? defaultSystem;
  if (fighter) return withFirstSide(wanted, { fighters: [{ base: fighter }] });
  if (preset) {
    const found = (await fetchCatalog(wanted)).presets.find((it) => it.key === preset);
    if (!found) throw new Error(`There is no preset “${preset}”.`);
    return presetOpening(wanted, found);
  }
  return system && system !== currentScenario()?.system ? plainOpening(system) : null;
}

/** @type {(system: string, side: object) => Promise<Opening>} */
async function withFirstSide(system, side) {
  const current = currentScenario();
  const rest = current?.system === system ? current : await plainScenario(system);
  const scenario = { ...rest, name: undefined, sides: [side, rest.sides[1]] };
  return { contents: readEvenIfFaulty(scenario, system), source: null };
}
