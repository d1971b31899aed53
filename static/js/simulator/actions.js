// What else can be done with the scenario: files, saving, printing, and handing it to the Lab or the targets.

import { request, spellOut } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { find, findAll } from "../core/dom.js";
import { downloadResponse } from "../core/download.js";
import { toast } from "../core/toast.js";
import { printScenario } from "../library/print-link.js";
import { keepScenario } from "./current.js";
import { read } from "./draft.js";
import { soundScenario } from "./notices.js";
import { saveScenario, sourceOf } from "./saving.js";

/** @import { Draft } from "./draft.js" */
/** @import { Scenario } from "./types.js" */

/** @type {(draft: Draft, onSaved: () => Promise<void>) => void} */
export function mountActions(draft, onSaved) {
  /** @type {Record<string, (scenario: Scenario) => unknown>} */
  const actions = {
    export: async (scenario) => downloadResponse(await request("POST", "/api/v1/simulator/export", scenario)),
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
  // Another tab may have kept its own scenario since.
  for (const link of findAll("#experiments a", HTMLElement)) link.addEventListener("click", () => keepScenario(draft.scenario));
  mountLoading(draft);
}

/** @param {Draft} draft */
function mountLoading(draft) {
  const [button, input] = [find("#load", HTMLButtonElement), find("#load-file", HTMLInputElement)];
  /** @param {File} file */
  async function load(file) {
    await draft
      .open({ contents: read(file), source: null })
      .catch(spellOut)
      .catch((error) => Promise.reject(new Error(`${file.name} was not loaded.\n${error.message}`)));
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
