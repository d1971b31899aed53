// The engine's field descriptors, and what can be worked out from them without a page.

import { aboutOf } from "../writing/about.js";

/** @typedef {{key: string, label: string, help?: string, era?: string}} Choice */

/**
 * One value that a designer can set. Which of the last members it has depends on its `type`.
 * @typedef {object} Field
 * @property {string} key
 * @property {string} label
 * @property {"int" | "decimal" | "bool" | "text" | "choice" | "choices" | "ref" | "refs" | "tag" | "tags" | "ints"
 *   | "formula" | "dice" | "source" | "parameters" | "group" | "table"} type
 * @property {any} default
 * @property {string} [help]
 * @property {boolean} [optional] Whether null is a value, meaning "none".
 * @property {boolean} [descriptive]
 * @property {string | null} [section]
 * @property {string | null} [era]
 * @property {string | null} [turns_on]
 * @property {number} [min]
 * @property {number} [max]
 * @property {number} [max_length]
 * @property {Choice[]} [options]
 * @property {string} [library]
 * @property {Field[]} [fields]
 * @property {Field[]} [columns]
 * @property {number} [min_rows]
 * @property {number} [max_rows]
 */

/** @typedef {Record<string, any>} Values */
/** @typedef {Record<string, Record<string, Values>>} Library Entries by kind and key. Each has a `name`. */

/** @type {(parent: string, key: string) => string} */
export function joinPath(parent, key) {
  return parent && key ? `${parent}.${key}` : parent + key;
}

/**
 * `layer` over `base` over the defaults, as the engine merges them.
 * @param {Field[]} fields
 * @param {Values | null} [layer]
 * @param {Values | null} [base]
 * @returns {Values}
 */
export function resolve(fields, layer, base) {
  return Object.fromEntries(fields.map((field) => [field.key, resolveOne(field, layer?.[field.key], base?.[field.key])]));
}

/** @type {(field: Field, value: any, inherited?: any) => any} */
export function resolveOne(field, value, inherited) {
  if (field.type === "group") return resolve(field.fields ?? [], value, inherited);
  const given = value === undefined ? inherited : value;
  return given === undefined || (given === null && !field.optional) ? field.default : given;
}

/**
 * The members of `values` that are not what `base` or the defaults give.
 * @param {Field[]} fields
 * @param {Values} values
 * @param {Values | null} [base]
 * @returns {Values}
 */
export function edits(fields, values, base) {
  const differing = fields.filter((field) => differs(field, values[field.key], base?.[field.key]));
  return Object.fromEntries(
    differing.map(({ key, type, fields: inner = [] }) => [
      key,
      type === "group" ? edits(inner, values[key], base?.[key]) : values[key],
    ]),
  );
}

/** @type {(field: Field, value: any, inherited?: any) => boolean} */
export function differs(field, value, inherited) {
  const [mine, theirs] = [resolveOne(field, value, inherited), resolveOne(field, inherited)];
  const isSet = field.type === "choices" && Array.isArray(mine) && Array.isArray(theirs);
  return isSet ? !same([...mine].sort(), [...theirs].sort()) : !same(mine, theirs);
}

/**
 * Whether two JSON values are equal, whatever the order of their keys.
 * @type {(left: any, right: any) => boolean}
 */
export function same(left, right) {
  if (typeof left !== "object" || typeof right !== "object" || !left || !right) return left === right;
  const keys = Object.keys(left);
  return keys.length === Object.keys(right).length && keys.every((key) => same(left[key], right[key]));
}

/**
 * What a choice or a reference can be.
 * @param {Field} field
 * @param {Library} [library]
 * @returns {Choice[]}
 */
export function optionsOf(field, library) {
  return field.library ? entryOptions(library?.[field.library] ?? {}) : (field.options ?? []);
}

/**
 * Library entries or modes as a menu offers them: by name, with the key too where several have one name.
 * @param {Record<string, Values>} entries
 * @returns {Choice[]}
 */
export function entryOptions(entries) {
  const namesakes = Map.groupBy(Object.values(entries), (entry) => entry.name);
  return Object.entries(entries).map(([key, { name, era, source }]) => {
    const isShared = name && namesakes.get(name)?.length !== 1;
    return { key, label: isShared ? `${name} (${key})` : name || key, era, help: source ? aboutOf(source) : undefined };
  });
}

/**
 * A value in words.
 * @param {Field} field
 * @param {any} value
 * @param {Library} [library]
 * @returns {string}
 */
export function describe(field, value, library) {
  if (value === null || value === undefined || value === "" || value.length === 0) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (field.type === "source") return `${value.split("\n").length} lines`;
  if (field.type === "parameters") {
    const set = Object.entries(value).filter(([, it]) => it !== null);
    return set.map(([key, it]) => `${key} ${it}`).join(", ") || "as in the source";
  }
  if (field.type === "table") return `${value.length} ${value.length === 1 ? "row" : "rows"}`;
  if (Array.isArray(value)) return value.map((item) => describe(field, item, library)).join(", ");
  if (field.type === "group") {
    const shown = (field.fields ?? []).map((it) => `${it.label.toLowerCase()} ${describe(it, value[it.key], library)}`);
    return shown.join(", ");
  }
  if (field.library) return library?.[field.library]?.[value]?.name ?? String(value);
  return field.options?.find((option) => option.key === value)?.label ?? String(value);
}

/** Thousands, as in "10,000" or "10 000". The comma of "1,5" or "0,125" is not one. */
const GROUPED = /^[+-]?[1-9]\d{0,2}([,\s])\d{3}(\1\d{3})*(\.\d*)?$/;

/**
 * Typed text as a number. Anything else stays as it was typed, for the server to say what is wrong with it.
 * @param {string} text
 * @returns {number | string}
 */
export function numberOrText(text) {
  const typed = text.trim().replace("\u2212", "-");
  const plain = GROUPED.test(typed) ? typed.replace(/[,\s]/g, "") : typed;
  return /^[+-]?(\d{1,15}\.?\d*|\.\d+)$/.test(plain) && Math.abs(Number(plain)) < 1e15 ? Number(plain) : text;
}
