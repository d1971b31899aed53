// What the simulator's form calls the fields of a scenario, for a fault that is shown away from its field.

import { pathInWords } from "../core/paths.js";
import { allSides, fighterName, isEditable, sidePath } from "./scenario.js";

/** @import { Field } from "../fields/values.js" */
/** @import { Catalog } from "./types.js" */

/** @type {(scenario: Record<string, any>, catalog: Catalog) => import("../core/paths.js").LabelOf} */
export function scenarioLabels(scenario, catalog) {
  const { spec } = catalog;
  /** @type {Map<string, string>} */
  const labels = new Map(catalog.run_fields.map(({ key, label }) => [key, label]));
  /** @type {(path: string, subject: string, fields: Field[]) => void} */
  function add(path, subject, fields) {
    labels.set(path, subject);
    for (const field of fields) add(`${path}.${field.key}`, `${subject}, ${field.label}`, field.fields ?? []);
  }

  add("field", "Ground", spec.ground_fields);
  add("formulas", "Formulas", spec.formulas);
  for (const { key, title, params } of spec.rules) add(`rules.${key}`, title, params);
  for (const [key, { name }] of Object.entries(catalog.house_rules)) add(`house_rules.${key}`, name, spec.house_rule_fields);
  for (const kind of spec.library) {
    const own = Object.keys(scenario.library?.[kind.key] ?? {});
    for (const key of own) add(`library.${kind.key}.${key}`, catalog.library[kind.key][key]?.name ?? key, kind.fields);
  }
  for (const [index, { fighters }] of isEditable(scenario) ? allSides(scenario).entries() : []) {
    const side = sidePath(index);
    const title = index < 2 ? pathInWords(side) : `Encounter ${index}`;
    add(side, title, spec.side_fields);
    if (index >= 2) add(`then[${index - 2}].field`, `${title}, ground`, spec.ground_fields);
    for (const [place, group] of fighters.entries()) {
      const subject = `${title}, ${fighterName(group, catalog)}`;
      add(`${side}.fighters[${place}]`, subject, [...spec.library[0].fields, ...spec.placement_fields]);
      labels.set(`${side}.fighters[${place}].base`, subject).set(`${side}.fighters[${place}].count`, `${subject}, Count`);
    }
  }
  // An experiment's request has its scenario under this key.
  return (path) => pathInWords(path.replace(/^scenario\./, ""), labels);
}
