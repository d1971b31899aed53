// An experiment's page. With `#run` it runs at once, and with `?run=ID` it opens a stored result.

import { api } from "../core/api.js";
import { find, readData } from "../core/dom.js";
import { showProblems } from "../core/problems.js";
import { toastError } from "../core/toast.js";
import { Answer } from "./answer.js";
import { compareForm } from "./forms/compare.js";
import { balanceForm, impactForm, oddsForm, weightsForm } from "./forms/simple.js";
import { sweepForm } from "./forms/sweep.js";
import { tournamentForm } from "./forms/tournament.js";
import { Question } from "./question.js";

/** @type {Record<string, import("./types.js").Form>} */
const FORMS = {
  compare: compareForm,
  impact: impactForm,
  sweep: sweepForm,
  weights: weightsForm,
  tournament: tournamentForm,
  balance: balanceForm,
  odds: oddsForm,
};

const experiment = readData("experiment");
const form = find("#question", HTMLFormElement);
const answer = new Answer();
// It is not awaited here: until the form has its listener, Run would do nothing.
const question = storedResult().then((stored) => {
  if (stored) answer.show(stored).catch(toastError);
  return new Question(FORMS[experiment], experiment !== "odds", stored?.request ?? null);
});

form.addEventListener("input", () => answer.markOutdated());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
if (location.hash === "#run") {
  history.replaceState(null, "", location.pathname);
  run();
}

async function run() {
  try {
    const request = await (await question).request();
    if (request) await answer.run(experiment, request);
  } catch (error) {
    showProblems(form, error);
  }
}

/** @returns {Promise<import("./types.js").Result | null>} */
async function storedResult() {
  const id = new URLSearchParams(location.search).get("run");
  if (!id) return null;
  const run = await api.get(`/api/v1/runs/${encodeURIComponent(id)}`).catch(toastError);
  return run?.result.experiment === experiment ? { ...run.result, request: run.request, scenario: run.scenario, id } : null;
}
