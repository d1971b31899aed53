// A scenario as stat blocks with empty boxes, to take to the table.

import { api, spellOut } from "../core/api.js";
import { fill, find, h } from "../core/dom.js";
import { houseRuleSentence } from "../rules/sentence.js";
import { currentScenario } from "../simulator/current.js";

/** @import { Field, Values } from "../fields/values.js" */
/** @import { Sheet } from "../simulator/types.js" */
/** @typedef {{sheet: Sheet, stats: string[], notes: string, members: string[]}} Block */

/**
 * @typedef {object} StatBlocks
 * @property {string} title
 * @property {string} notes
 * @property {string[]} setting
 * @property {{name: string, blocks: Block[]}[]} sides
 * @property {string[]} rule_changes
 * @property {Values[]} house_rules
 * @property {Field[]} house_rule_fields
 */

/** A longer track gets a space to write in. */
const MOST_BOXES = 60;

const output = find("#blocks", HTMLElement);
const button = find("#print", HTMLElement);
button.addEventListener("click", () => print());

try {
  show(await api.post("/api/v1/stat-blocks", await wantedScenario()).catch(spellOut));
} catch (error) {
  const message = error instanceof Error ? error.message : String(error);
  const way = h("a", { class: "button", href: "/" }, "Go to the simulator");
  fill(output, h("div", { class: "empty" }, h("h2", null, "There is nothing to print"), h("p", null, message), way));
}

/** The saved one that the address names, the one that it holds, or else the simulator's. */
async function wantedScenario() {
  const key = new URLSearchParams(location.search).get("scenario");
  if (key) {
    const saved = await api.get(`/api/v1/scenarios/${encodeURIComponent(key)}`);
    return { ...saved.scenario, name: saved.name, notes: saved.notes || saved.scenario.notes };
  }
  const scenario = location.hash ? fromAddress() : currentScenario();
  if (!scenario) throw new Error("Set up a fight in the simulator, and print it from there.");
  return scenario;
}

function fromAddress() {
  try {
    return JSON.parse(decodeURIComponent(location.hash.slice(1)));
  } catch {
    throw new Error("This address has been cut short. Print the scenario from the simulator again.");
  }
}

/** @param {StatBlocks} blocks */
function show({ title, notes, setting, sides, rule_changes, house_rules, house_rule_fields }) {
  document.title = title;
  find("h1", HTMLElement).textContent = title;
  find("#setting", HTMLElement).textContent = setting.join(" · ");
  button.hidden = false;
  const houseRules = house_rules.map((rule) => `${rule.name}: ${houseRuleSentence(house_rule_fields, rule)}`);
  fill(
    output,
    notes && h("p", { class: "block-notes" }, notes),
    sides.map(({ name, blocks }, index) =>
      h("section", { class: "stack tight" }, h("h2", { class: index === 0 ? "side-a" : "side-b" }, name), h("div", { class: "blocks" }, blocks.map(block))),
    ),
    listOf("House rules", houseRules),
    listOf("Changes to the built-in rules", rule_changes),
  );
}

/** @type {(title: string, lines: string[]) => HTMLElement | false} */
function listOf(title, lines) {
  return lines.length > 0 && h("section", { class: "stack tight" }, h("h2", null, title), h("ul", null, lines.map((line) => h("li", null, line))));
}

/** @param {Block} block */
function block({ sheet, stats, notes, members }) {
  const main = sheet.derived.filter((it) => it.main).map((it) => h("div", null, h("dt", null, it.label), h("dd", null, it.value)));
  const others = sheet.derived.filter((it) => !it.main).map((it) => `${it.label} ${it.value}`);
  const lines = [sheet.gear, stats, others].filter((line) => line.length > 0).map((line) => h("p", null, line.join(" · ")));
  const rows = members.map((name) => h("div", { class: "block-member" }, members.length > 1 && h("b", null, name), sheet.tracks.map(boxes)));
  return h(
    "article",
    { class: "block" },
    h("h3", null, sheet.name),
    h("dl", { class: "block-numbers" }, main),
    lines,
    [...sheet.notes, notes].filter(Boolean).map((note) => h("p", { class: "block-notes" }, note)),
    rows,
  );
}

/** @param {{name: string, size: number}} track */
function boxes({ name, size }) {
  const drawn = size <= MOST_BOXES ? Array.from({ length: size }, () => h("i")) : [h("i", { class: "blank" }), `of ${size}`];
  return size > 0 && h("span", { class: "block-track", role: "img", "aria-label": `${name}: ${size} empty` }, h("span", null, name), drawn);
}
