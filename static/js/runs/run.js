// The owner's page of one run.

import { api, spellOut } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { find, readData } from "../core/dom.js";
import { download } from "../core/download.js";
import { menu } from "../core/menu.js";
import { toastAfterLoad } from "../core/toast.js";
import { followWorkspace } from "../core/workspace.js";
import { JobProgress } from "../jobs/index.js";
import { foundList } from "../lab/found.js";
import { pointOptions } from "../lab/points.js";
import { changedTargets, underOwnRules } from "../lab/stored.js";
import { mountPlaytester } from "../playtester/panel.js";
import { Age } from "../report/age.js";
import { exportMenu } from "../report/export-menu.js";
import { SHARE_CHANGED, shareDialog } from "../report/share.js";
import { deleteWith, pinWith } from "./actions.js";
import { showPanels } from "./panels.js";

const run = readData("run-data");
const isExperiment = run.view.trials === null;
const progress = new JobProgress(find("#run-progress", HTMLElement));
const [pin, share, remove, sharedNotice] = ["#pin", "#share", "#delete", "#shared-notice"].map((id) => find(id, HTMLElement));

/** @param {{newSeed: boolean}} how */
async function runAgain({ newSeed }) {
  const scenario = isExperiment ? await underOwnRules(run.scenario).catch(spellOut) : { ...run.request };
  if (newSeed) delete scenario.seed;
  const result = await progress.run(run.job, isExperiment ? { ...run.request, scenario } : scenario).catch(spellOut);
  if (!result) return;
  toastAfterLoad(`Ran it again, with ${newSeed ? "a new" : "the same"} seed.`);
  location.assign(`/runs/${result.id}`);
}

async function saveScenario() {
  download("scenario.json", `${JSON.stringify(run.scenario, null, 2)}\n`, "application/json");
}

/** They would be applied to today's workspace, so the page says how that differs from what they were found in. */
function offerAnswers() {
  find("#report .report-summary", HTMLElement).append(foundList(run) ?? "");
  const age = new Age([find("#report > .panel", HTMLElement)], () => run.asked, (signal) => changedTargets(run.request.targets ?? [], signal));
  age.track(run);
  followWorkspace(() => age.update());
}

const again = menu("Run again", [
  { label: "With a new seed", hint: "Does the finding hold?", action: () => runAgain({ newSeed: true }) },
  { label: "With the same seed", hint: run.not_kept ? "The same dice" : "The very same fights", action: () => runAgain({ newSeed: false }) },
]);
// Exact odds roll no dice, so they would only come out the same.
if (run.job !== "odds") pin.before(again);
pin.before(exportMenu({ id: run.id }, [{ label: "Scenario", hint: "With its rules and seed, to run", action: saveScenario }]));
pinWith(pin, run.id);
deleteWith(remove, { id: run.id, title: run.view.title }, () => location.replace("/history"));
share.addEventListener("click", () => whileBusy(share, () => shareDialog(run.id)));
document.addEventListener(SHARE_CHANGED, (event) => {
  const path = event instanceof CustomEvent && event.detail;
  sharedNotice.hidden = !path;
  if (path) find("a", HTMLAnchorElement, sharedNotice).href = path;
});

showPanels(find("#report", HTMLElement), run.view, {
  points: isExperiment ? pointOptions(run, run.view) : undefined,
  replay: (trial) => api.get(`/api/v1/runs/${run.id}/fights/${trial}`),
  engineVersion: run.engine_version,
});
if (run.answers) offerAnswers();
mountPlaytester(find("#playtester", HTMLElement), { run: run.id });
