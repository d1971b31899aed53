// The Rules page: one draft of a system's rules, checked as it is typed and saved all at once.

import { api } from "../core/api.js";
import { fill, find, findAll, readData } from "../core/dom.js";
import { followData } from "../core/drawn-page.js";
import { latestOnly } from "../core/latest.js";
import { keepingPlace } from "../core/place.js";
import { toast } from "../core/toast.js";
import { same } from "../fields/index.js";
import { previewRules } from "../library/live.js";
import { SaveBar } from "../library/save-bar.js";
import { houseRulesSection, modesSection, statsSection } from "./collections.js";
import { Finder } from "./finder.js";
import { Formulas } from "./formulas.js";
import { legend, moduleSections } from "./modules.js";

/** @import { Page } from "./types.js" */

/** @type {Page} */
const page = { rules: readData("page-data"), items: [], edited, changes };
const system = page.rules.catalog.spec.key;
const form = find("#rules", HTMLFormElement);
const isReadOnly = form.classList.contains("read-only");

const finder = new Finder();
const bar = new SaveBar(form, save, { onFaults: () => form.querySelector("[hidden] [aria-invalid]") && finder.showAll() });
const checkSoon = latestOnly(check, (error) => {
  bar.showFaults(error);
  formulas.showPreview(null);
});
/** @type {Formulas} */
let formulas;

draw();
finder.followAddress();
followData("page-data", takeIn);

/** @param {string | null} [sample] The fighter to preview. */
function draw(sample) {
  page.items = [];
  formulas = new Formulas(page, sample);
  const [core, ...modules] = moduleSections(page);
  fill(find("#legend", HTMLElement), legend(page));
  for (const section of form.querySelectorAll(".rules-section")) section.remove();
  find("#origins", HTMLElement).before(core, formulas.element, statsSection(page), houseRulesSection(page), ...modesSection(page), ...modules);
  finder.cover(page.items);
  if (isReadOnly) for (const editor of findAll(".editor-record, .rules-formulas, h3 input", HTMLElement, form)) lock(editor);
  edited();
}

/**
 * Shows the rules as an edit from elsewhere has left them, unless that would lose edits made here.
 * @param {Page["rules"]} rules
 */
function takeIn(rules) {
  const isKnown = (/** @type {string} */ item) => (rules.revisions[item] ?? "new") === (page.rules.revisions[item] ?? "new");
  const isSame = Object.keys({ ...rules.revisions, ...page.rules.revisions }).every(isKnown);
  const namesOf = (/** @type {Page["rules"]} */ { catalog }) => Object.values(catalog.library).map((kind) => Object.values(kind).map((it) => it.name));
  checkSoon();
  if (isSame && same(namesOf(rules), namesOf(page.rules))) return true;
  // A button that is at work, or has asked a question, goes on with the card that it belongs to.
  if (unsaved().length > 0 || document.querySelector("dialog[open], #rules button[aria-busy]")) return false;
  page.rules = rules;
  const top = scrollY;
  keepingPlace(form, () => draw(formulas.sample));
  scrollTo({ top, behavior: "instant" });
  return true;
}

function unsaved() {
  return page.items.filter((item) => !same(item.value(), item.saved));
}

function changes() {
  return unsaved().map((item) => ({ path: item.path, value: item.value() }));
}

function edited() {
  bar.showUnsaved(unsaved().map((item) => item.title()));
  finder.countChanges();
  formulas.showVariables();
  if (!isReadOnly) checkSoon();
}

/** @param {HTMLElement} editor */
function lock(editor) {
  for (const control of [editor, ...editor.querySelectorAll("input, select, textarea")]) control.toggleAttribute("disabled", true);
}

/** @param {AbortSignal} signal */
async function check(signal) {
  formulas.showPreview(await previewRules(system, { changes: changes(), base: formulas.sample }, signal));
  bar.showFaults(null);
}

/** @param {boolean} overwrite */
async function save(overwrite) {
  const [items, sent] = [unsaved(), changes()];
  if (sent.length === 0) return;
  const expected = sent.map(({ path }) => [`${system}.${path}`, page.rules.revisions[`${system}.${path}`] ?? "new"]);
  const revisions = overwrite ? {} : Object.fromEntries(expected);
  const saved = await api.post("/api/v1/workspace/changes", { system, changes: sent, revisions });
  const message = `Saved. ${saved.summary}`;
  // The other tab may have changed more than what was in conflict.
  if (overwrite) return bar.leave(message);
  items.forEach((item, index) => (item.saved = sent[index].value));
  Object.assign(page.rules.revisions, saved.revisions);
  edited();
  toast(message);
}
