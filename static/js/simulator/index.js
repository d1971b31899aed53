// The simulator page. Each panel follows the one draft.

import { fill, find, h, readData } from "../core/dom.js";
import { keepingPlace } from "../core/place.js";
import { toastError } from "../core/toast.js";
import { followWorkspace } from "../core/workspace.js";
import { mountPlaytester } from "../playtester/panel.js";
import { mountActions } from "./actions.js";
import { mountCharacters } from "./characters.js";
import { Chooser } from "./chooser.js";
import { Comparison } from "./compare.js";
import { mountNotices } from "./notices.js";
import { Preview } from "./preview.js";
import { Results } from "./results.js";
import { mountRules } from "./rules.js";
import { read } from "./scenario.js";
import { mountSettings } from "./settings.js";
import { firstDraft } from "./start.js";
import { mountWritten } from "./written.js";

/** @import { Draft } from "./draft.js" */

const page = find("#simulator", HTMLElement);
const isOwner = readData("is-owner");
const runsAtOnce = location.hash === "#run";

/** @param {Draft} draft */
function mount(draft) {
  mountCharacters(draft, isOwner);
  mountSettings(draft);
  mountRules(draft);
  mountWritten(draft);
  mountNotices(draft, isOwner);
  const chooser = new Chooser(draft);
  new Comparison(draft);

  /** @param {unknown} scenario */
  async function tryOut(scenario) {
    await draft.open({ contents: read(scenario), source: null });
    page.scrollIntoView();
    await results.run();
  }
  const onTry = (/** @type {unknown} */ scenario) => tryOut(scenario).catch(toastError);
  const playtester = isOwner ? mountPlaytester(find("#playtester", HTMLElement), { run: null, onTry }) : null;
  const results = new Results(draft, isOwner, (run) => playtester?.setRun(run));
  mountActions(draft, results, () => chooser.listSaved());

  find("#run", HTMLButtonElement).addEventListener("click", () => results.run());
  document.addEventListener("keydown", (event) => {
    if (!isRunKey(event)) return;
    event.preventDefault();
    if (!event.repeat) results.run();
  });
  followWorkspace(() => Promise.all([draft.refresh((announce) => keepingPlace(page, announce)), chooser.listSaved()]));

  draft.announce();
  const preview = new Preview(draft, () => results.shown);
  results.onRun = () => preview.clear();
  // A link that is pasted over this page's address changes only the fragment.
  addEventListener("hashchange", () => location.hash.includes("=") && location.reload());
  page.inert = false;
  return Promise.all([results.showLastRun().then(() => (runsAtOnce ? results.run() : undefined)), readData("has-saved") && chooser.listSaved()]);
}

/**
 * Ctrl+Enter runs from anywhere but a dialog or the playtester's question, and Enter does from a box of the scenario.
 * @param {KeyboardEvent} event
 */
function isRunKey({ key, ctrlKey, metaKey, isComposing, target }) {
  if (key !== "Enter" || isComposing || !(target instanceof Element) || target.closest("dialog, #playtester")) return false;
  return ctrlKey || metaKey || target.matches('#setup input:not([type="checkbox"])');
}

try {
  await mount(await firstDraft(find('input[name="system"]', HTMLInputElement).value));
} catch (error) {
  const reason = error instanceof Error ? error.message : String(error);
  const again = h("a", { href: "/" }, "Reload");
  fill(find("#failure", HTMLElement), h("p", { class: "notice danger", role: "alert" }, `The simulator did not load. ${reason} `, again));
  // Controls that never came to life would seem to be loading still.
  page.hidden = page.inert;
}
