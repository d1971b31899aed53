// A house rule in words.

import { describe } from "../fields/values.js";
import { aboutOf } from "../writing/about.js";

/** @import { Field, Values } from "../fields/values.js" */

/**
 * "From round 2, when the fighter is wounded: +1 to the attack roll."
 * @param {Field[]} fields A system's `house_rule_fields`.
 * @param {Values} rule
 */
export function houseRuleSentence(fields, rule) {
  if (rule.source) return aboutOf(rule.source);
  const { from_round: first, until_round: last, ...others } = rule.when ?? {};
  const conditions = fields.find((field) => field.key === "when")?.fields ?? [];
  const clauses = conditions.flatMap((field) => ((others[field.key] ?? null) === null ? [] : clause(field, others[field.key])));
  const when = clauses.length > 0 && `when ${new Intl.ListFormat("en-GB").format(clauses)}`;
  const opening = [rounds(first, last), when].filter(Boolean).join(", ") || "always";
  const roll = fields.find((field) => field.key === "roll");
  const name = `${roll ? describe(roll, rule.roll).toLowerCase() : rule.roll} rolls`;
  const effect = rule.effect === "modifier" ? `${rule.amount > 0 ? "+" : ""}${rule.amount} to ${name}` : `${rule.effect} on ${name}`;
  return `${opening[0].toUpperCase()}${opening.slice(1)}: ${effect}.`;
}

/** @type {(first: unknown, last: unknown) => string} */
function rounds(first, last) {
  if (first && last) return first === last ? `in round ${first}` : `in rounds ${first} to ${last}`;
  if (last) return last === 1 ? "in round 1" : `up to round ${last}`;
  return first ? `from round ${first}` : "";
}

/** @type {(field: Field, value: unknown) => string} */
function clause(field, value) {
  const said = field.label.toLowerCase().replace(/^(?=fighter|foe|weapon|terrain)/, "the ");
  if (value === "") return `${said} …`;
  if (field.type !== "bool") return `${said} “${describe(field, value).toLowerCase()}”`;
  if (value) return said;
  const negated = said.replace(/ (is|has) /, " $1 not ");
  if (negated !== said) return negated;
  return said.startsWith("the ") ? `it is not so that ${said}` : `not ${said}`;
}
