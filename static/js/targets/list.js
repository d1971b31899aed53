// The page of targets, which checks them all as it opens.

import { api } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { find, findAll, readData } from "../core/dom.js";
import { followWorkspace } from "../core/workspace.js";
import { JobProgress } from "../jobs/index.js";
import { showCheck } from "./card.js";

for (const button of findAll("#check", HTMLButtonElement)) {
  const progress = new JobProgress(find("#progress", HTMLElement));
  const run = () => whileBusy(button, () => checkAll(progress));
  /** @type {Promise<unknown>} */
  let underWay = run();
  button.addEventListener("click", () => (underWay = Promise.all([underWay, run()])));
  // A check that is under way began before the edit.
  followWorkspace(() => underWay.then(run));
}

for (const button of findAll("#bring-back", HTMLButtonElement)) {
  const bringBack = async () => {
    await api.post("/api/v1/workspace/reset", { parts: readData("missing-targets") });
    location.reload();
  };
  button.addEventListener("click", () => whileBusy(button, bringBack));
}

/** @param {JobProgress} progress */
async function checkAll(progress) {
  const finding = find("#finding", HTMLElement);
  finding.textContent = "Checking…";
  /** @type {{finding: string, targets: import("./card.js").Check[]} | null} */
  let report = null;
  try {
    report = await progress.run("targets", {});
  } finally {
    finding.textContent = report?.finding ?? "The check did not finish.";
  }
  for (const card of findAll(".target", HTMLElement)) {
    const check = report?.targets.find(({ key }) => key === card.dataset.key);
    if (check) showCheck(card, check);
  }
}
