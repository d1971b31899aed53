// An experiment's page. With `#run` it runs at once, `?start=KEY` chooses its scenario, and `?run=ID` opens a stored result.

import { api } from "../core/api.js";
import { find, readData } from "../core/dom.js";
import { toastError } from "../core/toast.js";
import { Answer } from "./answer.js";
import { compareForm } from "./forms/compare.js";
import { searchForm } from "./forms/search.js";
import { balanceForm, impactForm, oddsForm, weightsForm } from "./forms/simple.js";
import { sweepForm } from "./forms/sweep.js";
import { tournamentForm } from "./forms/tournament.js";
import { Question } from "./question.js";
import { OF_RUN } from "./starts.js";

/** @type {Record<string, import("./types.js").Form>} */
const FORMS = {
  compare: compareForm,
  impact: impactForm,
  sweep: sweepForm,
  weights: weightsForm,
  tournament: tournamentForm,
  balance: balanceForm,
  search: searchForm,
  odds: oddsForm,
};

const experiment = readData("experiment");
const query = new URLSearchParams(location.search);
const answer = new Answer();
// It is not awaited here: until the form has its listener, Run would do nothing.
const question = firstQuestion();

find("#question", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
if (location.hash === "#run") {
  history.replaceState(null, "", location.pathname + location.search);
  run();
}

async function run() {
  const form = await question;
  try {
    const request = await form.request();
    if (request) await answer.run(experiment, request);
  } catch (error) {
    await form.showFault(error);
  }
}

async function firstQuestion() {
  const start = query.has("run") ? OF_RUN + query.get("run") : query.get("start");
  const id = start?.startsWith(OF_RUN) && start.slice(OF_RUN.length);
  const stored = id ? await api.get(`/api/v1/runs/${encodeURIComponent(id)}`).catch(toastError) : null;
  const isShown = query.has("run") && stored?.result.experiment === experiment;
  // A run's own request carries the rules that it had. Its result has the one that was asked, which follows today's.
  const request = stored?.result.request ?? stored?.request;
  const made = new Question({
    form: FORMS[experiment],
    playsFights: experiment !== "odds",
    run: id && stored ? { id, scenario: request.scenario ?? stored.scenario, isShown } : null,
    start,
    // A search may have been asked without its question, and with only the keys of its targets.
    earlier: isShown ? { ...request, question: stored.request.question, targets: stored.request.targets } : null,
    onChange: (asked) => answer.holdAgainst(asked),
  });
  const result = isShown && { ...stored.result, request, scenario: stored.scenario, id };
  if (result) answer.showStored(result, made.asked(), stored.request.targets ?? []).catch(toastError);
  return made;
}
