// What the check of the scenario has to say: its faults, its warnings, and where it overrides the workspace.

import { ApiError, api, spellOut } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { fill, find, findAll, h } from "../core/dom.js";
import { clearProblems } from "../core/problems.js";
import { toast } from "../core/toast.js";
import { showEras, showFieldProblems } from "../fields/index.js";
import { scenarioLabels } from "./labels.js";
import { countRules } from "./rules.js";
import { readEvenIfFaulty } from "./scenario.js";

/** @import { Draft } from "./draft.js" */
/** @import { Preview } from "./types.js" */

/**
 * Mount it after the panels, so that they have made the editors that its problems land on.
 * @type {(draft: Draft, isOwner: boolean) => void}
 */
export function mountNotices(draft, isOwner) {
  const form = find("#setup", HTMLElement);
  /** @type {string[]} */
  let eras = [];
  function showWhatIsUsed() {
    showEras(form, eras);
    countRules();
  }
  draft.on("open", showWhatIsUsed);
  draft.on("check", () => {
    const { preview, problems } = draft.checked ?? {};
    const fault = problems ? new ApiError(422, "", problems) : draft.checkFailure;
    if (preview) clearProblems(form);
    else showFieldProblems(form, fault, { focus: false, labelOf: scenarioLabels(draft.scenario, draft.catalog) });
    const warnings = preview?.warnings ?? [];
    fill(find("#warnings", HTMLElement), warnings.map(({ message }) => h("p", { class: "notice warning" }, message)));
    if (preview) fill(find("#overrides", HTMLElement), overrides(draft, preview, isOwner));
    eras = preview?.eras ?? eras;
    showWhatIsUsed();
  });
}

/**
 * A copy of the scenario to run or send somewhere. If it has faults, this takes the user to the first and gives null.
 * @param {Draft} draft
 */
export async function soundScenario(draft) {
  const scenario = await draft.checkedCopy();
  if (!scenario) {
    const [control] = findAll('#setup [aria-invalid="true"]', HTMLElement);
    (control ?? find("#setup [data-problems]", HTMLElement)).scrollIntoView({ block: "center" });
    control?.focus();
  }
  return scenario;
}

/** @type {(draft: Draft, preview: Preview, isOwner: boolean) => HTMLElement | false} */
function overrides(draft, { overrides: differences }, isOwner) {
  /** @type {(label: string, action: () => Promise<unknown>) => HTMLElement} */
  function button(label, action) {
    const element = h("button", { type: "button", class: "button small", onclick: () => whileBusy(element, action) }, label);
    return element;
  }
  async function adopt() {
    const edited = await api.post("/api/v1/workspace/adopt", { scenario: draft.scenario }).catch(spellOut);
    toast(`${edited.summary}\nThe journal can revert this.`);
  }
  /** @param {object} members */
  async function reopenWith(members) {
    await draft.open({ contents: readEvenIfFaulty({ ...draft.scenario, ...members }), source: draft.source });
    draft.edited();
  }
  function drop() {
    const switches = Object.entries(draft.scenario.house_rules ?? {}).filter(([key]) => !(key in draft.inForce.house_rules));
    return reopenWith({ rules: undefined, formulas: undefined, house_rules: Object.fromEntries(switches) });
  }
  const dropGame = () => reopenWith({ game: undefined });
  // The workspace's file may have changed since, if only by a new name, and the scenario's cannot then be added beside it.
  const hasOtherFile = differences.some(({ path }) => path === "game") && findAll('input[name="system"]', HTMLInputElement).some(({ value }) => value === draft.system);
  const first = hasOtherFile ? button("Use the game as it is now", dropGame) : isOwner && button("Make them the workspace’s own", adopt);
  const canDrop = differences.some(({ path }) => /^(rules|formulas)\./.test(path));
  return (
    differences.length > 0 &&
    h(
      "div",
      { class: "notice info stack tight" },
      h("p", null, `This scenario overrides the ${isOwner ? "workspace’s" : "built-in"} rules:`),
      h("ul", { class: "override-list", tabindex: 0 }, differences.map(({ text }) => h("li", null, text))),
      h("div", { class: "row" }, first, canDrop && button("Reset the rules", drop)),
    )
  );
}
