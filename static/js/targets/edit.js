// The form that pins or edits a target. It plays the chosen fight, so that the designer starts from today's figures.

import { api, ApiError } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { confirmDialog } from "../core/dialog.js";
import { fill, find, findAll, h, readData } from "../core/dom.js";
import { clearProblems, showProblems } from "../core/problems.js";
import { toastAfterLoad } from "../core/toast.js";
import { guardUnsaved } from "../core/unsaved.js";
import { followWorkspace } from "../core/workspace.js";
import { numberOrText } from "../fields/values.js";
import { JobProgress } from "../jobs/index.js";
import { currentScenario, openInSimulator } from "../simulator/current.js";
import { ExpectationRow } from "./expectation.js";
import { MetricRows } from "./metrics.js";

/** @typedef {Record<string, any>} Json */

/** Enough for a first look, and quick even for a large battle. */
const PREVIEW_FIGHTS = 10_000;

/** @type {{target: Json | null, modes: Record<string, Record<string, string>>}} */
const { target, modes } = readData("target-form");
const form = find("#target", HTMLFormElement);
const source = find('[name="scenario"]', HTMLSelectElement, form);
const beside = find('[name="beside_mode"]', HTMLSelectElement, form);
const name = find('[name="name"]', HTMLInputElement, form);
const notes = find('[name="notes"]', HTMLTextAreaElement, form);
const trials = find('[name="scenario.trials"]', HTMLInputElement, form);
const calibration = find('[name="calibration"]', HTMLInputElement, form);
const fight = find("#fight", HTMLElement);
const open = find("#open", HTMLButtonElement);
const rows = findAll(".expectation", HTMLElement).map((element) => new ExpectationRow(element));
const metrics = new MetricRows(target?.metrics ?? {});
const progress = new JobProgress(find("#progress", HTMLElement));

/** The scenarios that the browser has, by their option's value. Saved ones are fetched. @type {Record<string, Json>} */
const atHand = {};
let suggestedName = "";
let isEdited = false;
const liftGuard = guardUnsaved(() => isEdited);

offerSources();
if (target) showTarget(target);
else rows[0]?.pin();
void measure();
followWorkspace(measure);

form.addEventListener("input", () => (isEdited = true));
source.addEventListener("change", measure);
open.addEventListener("click", () => whileBusy(open, async () => openInSimulator(await chosenScenario())));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  void whileBusy(find("#save", HTMLButtonElement), () => save().catch((error) => showProblems(form, error)));
});
for (const button of findAll("#delete", HTMLButtonElement)) {
  button.addEventListener("click", () => whileBusy(button, remove));
}

function offerSources() {
  const draft = target ? null : JSON.parse(sessionStorage.getItem("target-draft") ?? "null");
  sessionStorage.removeItem("target-draft");
  const offers = [
    { value: "own", label: "This target's own", scenario: target?.scenario },
    { value: "current", label: "The one in the simulator", scenario: draft ?? currentScenario() },
  ].filter(({ scenario }) => scenario);
  for (const { value, scenario } of offers) atHand[value] = scenario;
  source.prepend(...offers.map(({ value, label }) => h("option", { value }, label)));
  source.value = `saved:${new URLSearchParams(location.search).get("scenario")}`;
  if (source.selectedIndex < 0) source.selectedIndex = 0;
  source.closest(".row")?.toggleAttribute("hidden", source.length === 0);
}

/** @param {Json} saved */
function showTarget(saved) {
  [name.value, notes.value, trials.value] = [saved.name, saved.notes, saved.scenario.trials];
  calibration.checked = saved.calibration;
  offerModes(saved.system, saved.beside_mode);
  for (const row of rows) if (saved[row.quantity]) row.set(saved[row.quantity]);
}

/** @type {(system: string, chosen: string | null) => void} */
function offerModes(system, chosen) {
  const options = Object.entries(modes[system] ?? {}).map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  fill(beside, h("option", { value: "" }, "No other mode"), options);
  beside.closest("label")?.toggleAttribute("hidden", options.length === 0);
}

/** @returns {Promise<Json>} */
async function chosenScenario() {
  if (!source.value.startsWith("saved:")) return atHand[source.value] ?? {};
  return (await api.get(`/api/v1/scenarios/${encodeURIComponent(source.value.slice("saved:".length))}`)).scenario;
}

async function measure() {
  const chosen = source.value;
  if (!chosen) return fill(fight, "There is no fight to pin yet. Set one up in the ", h("a", { href: "/" }, "simulator"), " first.");
  clearProblems(form);
  fill(fight, "Playing it…");
  for (const row of rows) row.showMeasured(null);
  try {
    const scenario = await chosenScenario();
    if (source.value !== chosen) return;
    const result = await progress.run("preview", { ...scenario, trials: PREVIEW_FIGHTS, precision: null });
    const measures = result ? await api.post("/api/v1/reports/measures", result) : [];
    if (source.value !== chosen) return;
    showResult(scenario, result);
    if (result) metrics.offer(measures);
  } catch (error) {
    fill(fight);
    showProblems(form, error, { focus: false });
  }
}

/** @type {(scenario: Json, result: Json | null) => void} */
function showResult(scenario, result) {
  if (!result) return fill(fight);
  const [first, second] = result.sides;
  const mode = modes[result.system]?.[result.mode];
  fill(fight, `${first.name} against ${second.name}${mode ? `, in ${mode}` : ""}. It follows your rules and library, except where it overrides them.`);
  offerModes(result.system, beside.value);
  if (name.value === suggestedName) name.value = suggestedName = scenario.name || `${first.name} v ${second.name}`;
  /** @param {{mean: number, low: number, high: number}} mean */
  const estimate = ({ mean, low, high }) => ({ value: mean, low, high });
  /** @type {Json} */
  const measured = { win_rate: first.win_rate, rounds: estimate(result.rounds), rolls: estimate(result.rolls.total) };
  for (const row of rows) row.showMeasured(measured[row.quantity], row.quantity === "win_rate" ? `${first.name} wins` : undefined);
}

async function save() {
  const problems = [...rows, metrics].flatMap((row) => row.problems());
  if (!source.value) problems.push({ path: "", message: "Set up a fight in the simulator first." });
  if (problems.length > 0) throw new ApiError(422, "", problems);
  const body = {
    name: name.value,
    notes: notes.value,
    calibration: calibration.checked,
    beside_mode: beside.value || null,
    ...Object.fromEntries(rows.map((row) => [row.quantity, row.get()])),
    metrics: metrics.get(),
    scenario: { ...(await chosenScenario()), trials: numberOrText(trials.value), precision: null },
  };
  const saved = await (target ? api.put(urlOf(target), { ...body, revision: target.revision }) : api.post("/api/v1/targets", body));
  leave(`Saved "${saved.name}".`);
}

async function remove() {
  const message = "You can bring it back from the journal.";
  if (!target || !(await confirmDialog({ title: `Delete "${target.name}"?`, message, confirm: "Delete", danger: true }))) return;
  await api.delete(`${urlOf(target)}?revision=${target.revision}`);
  leave(`Deleted "${target.name}".`);
}

/** @param {Json} saved */
function urlOf(saved) {
  return `/api/v1/targets/${encodeURIComponent(saved.key)}`;
}

/** @param {string} message */
function leave(message) {
  liftGuard();
  toastAfterLoad(message);
  location.assign("/targets");
}
