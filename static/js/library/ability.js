// The form of an ability: its plain fields around a workbench.

import { h } from "../core/dom.js";
import { recordEditor } from "../fields/index.js";
import { presentFight } from "../writing/trial.js";
import { workbench } from "../writing/workbench.js";

/** @import { Field, Values } from "../fields/values.js" */
/** @import { Editor, Options } from "../fields/editor.js" */

/** @type {(fields: Field[], options: Options, place: {system: string, key: string}) => Editor} */
export function abilityEditor(fields, options, { system, key }) {
  /** @param {Field} field */
  const changed = (field) => options.onChange?.(value(), field);
  /** @param {Field[]} some */
  const plain = (some) => recordEditor(some, { ...options, onChange: (_, field) => changed(field) });
  const [heading, notes] = [["name", "enabled"], ["notes"]].map((keys) => plain(fields.filter((field) => keys.includes(field.key))));
  const bench = workbench({
    kind: "ability",
    key,
    path: "",
    value: options.value,
    game: { system },
    fight: () => presentFight(system),
    name: () => heading.value().name,
    onNamed: (name) => heading.value().name || heading.set({ ...heading.value(), name }),
    onChange: () => changed(fields.filter((field) => field.type === "source")[0]),
  });
  heading.element.addEventListener("change", bench.retry);
  const value = () => ({ ...heading.value(), ...bench.value(), ...notes.value() });
  const set = (/** @type {Values} */ values) => [heading, bench, notes].forEach((part) => part.set(values));
  return { element: h("div", { class: "stack" }, heading.element, bench.element, notes.element), value, set };
}
