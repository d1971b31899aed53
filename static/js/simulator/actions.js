// What else can be done with the scenario: files, saving, printing, and handing it to the Lab or the targets.

import { ApiError, request } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { find, findAll } from "../core/dom.js";
import { downloadResponse } from "../core/download.js";
import { toast } from "../core/toast.js";
import { printScenario } from "../library/print-link.js";
import { keepScenario } from "./current.js";
import { copyLinkTo } from "./link.js";
import { soundScenario } from "./notices.js";
import { saveScenario, sourceOf } from "./saving.js";
import { read } from "./scenario.js";

/** @import { Draft } from "./draft.js" */
/** @import { Scenario } from "./types.js" */

/** @type {(draft: Draft, results: import("./results.js").Results, onSaved: () => Promise<void>) => void} */
export function mountActions(draft, results, onSaved) {
  /** @type {Record<string, (scenario: Scenario) => unknown>} */
  const actions = {
    async export(scenario) {
      const seed = scenario.seed ?? (await results.seedIfCurrent());
      await downloadResponse(await request("POST", "/api/v1/simulator/export", { ...scenario, seed }));
    },
    link: async (scenario) => copyLinkTo({ ...scenario, seed: scenario.seed ?? (await results.seedIfCurrent()) }),
    print: printScenario,
    async save(scenario) {
      const opened = draft.source?.kind === "saved" ? draft.source : null;
      const saved = await saveScenario(scenario, opened?.title ?? draft.checked?.preview?.title ?? "", opened);
      if (!saved) return;
      draft.savedAs(sourceOf(saved));
      await onSaved();
    },
    pin(scenario) {
      sessionStorage.setItem("target-draft", JSON.stringify(scenario));
      location.assign("/targets/new");
    },
  };
  for (const button of findAll("[data-action]", HTMLButtonElement)) {
    const act = async () => {
      const scenario = await soundScenario(draft);
      if (scenario) await actions[button.dataset.action ?? ""](scenario);
    };
    button.addEventListener("click", () => whileBusy(button, act));
  }
  // A link may be opened in a new tab, which starts from what any tab kept last.
  for (const type of ["click", "pointerdown"]) document.querySelector("#experiments")?.addEventListener(type, () => keepScenario(draft.scenario));
  mountLoading(draft);
}

/** @param {Draft} draft */
function mountLoading(draft) {
  const [button, input] = [find("#load", HTMLButtonElement), find("#load-file", HTMLInputElement)];
  /** @param {File} file */
  async function load(file) {
    await draft.open({ contents: read(file), source: null }).catch((error) => {
      // A fault is mended in the file, where its path finds it.
      const faults = error instanceof ApiError ? error.problems.map(({ path, message }) => (path ? `${path}: ${message}` : message)) : [];
      throw new Error(`${file.name} was not loaded.\n${faults.join("\n") || error.message}`);
    });
    toast(`Loaded ${file.name}.`);
  }
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", async () => {
    const file = input.files?.[0];
    if (file) await whileBusy(button, () => load(file));
    // Otherwise choosing the same file again, once it is mended, would do nothing.
    input.value = "";
  });
}
