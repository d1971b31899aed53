// Decides which scenario the page starts with: the one that its address names, else the last one, else a plain duel.

import { api, request, spellOut } from "../core/api.js";
import { toastError } from "../core/toast.js";
import { same } from "../fields/index.js";
import { currentScenario, draftShelf } from "./current.js";
import { Draft, reopening } from "./draft.js";
import { scenarioIn } from "./link.js";
import { sourceOf } from "./saving.js";
import { fetchCatalog, plainScenario, read, readEvenIfFaulty } from "./scenario.js";
import { scenarioOfRun } from "./seed.js";

/** @import { Kept, Opening, Preset, Source } from "./types.js" */

/** @param {string} defaultSystem */
export async function firstDraft(defaultSystem) {
  const [query, fragment] = [new URLSearchParams(location.search), location.hash];
  // A reload must show the scenario as it has been edited since.
  history.replaceState(null, "", location.pathname);
  const ways = [async () => carried(fragment), () => linked(query, defaultSystem), async () => resumed()];
  for (const way of ways) {
    const draft = await way().then((it) => it && draftOf(it)).catch(spellOut).catch(toastError);
    if (draft) return draft;
  }
  return draftOf(await plainOpening(defaultSystem));
}

/** @type {(system: string, preset: Preset) => Opening} */
export function presetOpening(system, { key, title, question, scenario }) {
  const source = /** @type {Source} */ ({ kind: "preset", key, title, note: question, edited: false });
  // A preset's name would be wrong as soon as its fighters were changed.
  return { contents: readEvenIfFaulty({ system, ...scenario, name: undefined }), source };
}

/** @type {(key: string) => Promise<Opening>} */
export async function savedOpening(key) {
  const saved = await api.get(`/api/v1/scenarios/${encodeURIComponent(key)}`);
  return { contents: readEvenIfFaulty({ system: saved.system, ...saved.scenario }), source: sourceOf(saved) };
}

/**
 * What a game had open when it was left, or else a plain fight.
 * @type {(system: string) => Opening | Promise<Opening>}
 */
export function gameOpening(system) {
  const kept = keptDraft(system);
  return kept ? reopening(kept) : plainOpening(system);
}

/** @type {(system: string) => Kept | null} */
function keptDraft(system) {
  const [kept, current] = [draftShelf(system).read(), currentScenario()];
  // Another page may have handed over a scenario since.
  return current && current.system === system && !same(current, kept?.scenario) ? { scenario: current, source: null } : kept;
}

/** @type {(fragment: string) => Opening | null} */
function carried(fragment) {
  const scenario = scenarioIn(fragment);
  return scenario ? { contents: read(scenario), source: null } : null;
}

function resumed() {
  const scenario = currentScenario();
  return scenario && reopening(keptDraft(scenario.system) ?? { scenario, source: null });
}

/**
 * The fighters of a system's first preset, with everything else at its default.
 * @type {(system: string) => Promise<Opening>}
 */
async function plainOpening(system) {
  return { contents: readEvenIfFaulty(await plainScenario(system)), source: null };
}

/** @param {Opening} opening */
async function draftOf(opening) {
  return new Draft(await opening.contents, opening);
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
  return system ? gameOpening(system) : null;
}

/** @type {(system: string, side: object) => Promise<Opening>} */
async function withFirstSide(system, side) {
  const kept = keptDraft(system);
  const rest = kept?.scenario ?? (await plainScenario(system));
  const targeting = rest.sides[0].targeting === "shuffled" && { targeting: "shuffled" };
  const scenario = { ...rest, name: undefined, sides: [{ ...targeting, ...side }, rest.sides[1]] };
  return { contents: readEvenIfFaulty(scenario), source: null, turnedOn: kept?.turnedOn };
}
