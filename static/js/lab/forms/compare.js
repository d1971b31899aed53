// The comparison's form: a list of variants, each a snapshot and some changes.

import { api } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { fieldEditor } from "../../fields/index.js";
import { findSetting, labelled, settingControl } from "../controls.js";

/** @import { Change, Control, Form, Offer, Variant } from "../types.js" */
/** @typedef {{id: string, name: string, status: string}} Snapshot */

/** @type {Form} */
export async function compareForm(offer, earlier) {
  /** @type {Snapshot[]} */
  const snapshots = (await api.get("/api/v1/snapshots")).filter((/** @type {Snapshot} */ it) => it.status === "ok");
  const list = h("ol", { class: "plain-list stack tight lab-variants" });
  /** @type {Set<Control<Variant>>} */
  const variants = new Set();
  const renumber = () => [...variants].forEach(({ element }, place) => element.setAttribute("name", `variants[${place}].changes`));
  /** @param {Variant} variant */
  const add = (variant) => {
    const control = variantControl(offer, snapshots, variant, () => {
      variants.delete(control);
      control.element.remove();
      renumber();
      adder.focus();
    });
    variants.add(control);
    list.append(control.element);
    renumber();
    return control;
  };

  /** @type {Variant[]} */
  const ready = [{ title: "" }, ...offer.comparisons];
  const choices = ready.map(({ title }) => h("option", null, title || "Changes of your own"));
  const adder = h("select", { "aria-label": "Add a variant" }, h("option", null, "Add a variant…"), choices);
  adder.addEventListener("change", () => {
    add(ready[adder.selectedIndex - 1]).element.querySelector("input")?.focus();
    adder.selectedIndex = 0;
  });
  (earlier.variants?.length > 0 ? earlier.variants : offer.comparisons.filter((variant) => variant.ticked)).forEach(add);
  const hint = h("p", { class: "hint" }, "The first is the baseline. A single variant is compared with the scenario as it is.");
  return {
    element: h("div", { class: "stack tight" }, list, adder, hint),
    value: () => ({ variants: [...variants].map((variant) => variant.value()) }),
  };
}

/** @type {(offer: Offer, snapshots: Snapshot[], variant: Variant, onRemove: () => void) => Control<Variant>} */
function variantControl(offer, snapshots, variant, onRemove) {
  const title = h("input", { class: "grow", value: variant.title ?? "", placeholder: "Title (optional)", "aria-label": "Title" });
  const options = snapshots.map(({ id, name }) => h("option", { value: id }, name));
  if (variant.snapshot && !snapshots.some(({ id }) => id === variant.snapshot)) options.push(h("option", { value: variant.snapshot }, "A snapshot that is gone"));
  const snapshot = h("select", { value: variant.snapshot ?? "" }, h("option", { value: "" }, "The rules in force"), options);
  const rows = h("div", { class: "stack tight" });
  /** @type {Set<Control<Change | undefined>>} */
  const changes = new Set();
  /** @param {Partial<Change>} change */
  const add = (change) => {
    const control = changeControl(offer, change, () => {
      changes.delete(control);
      control.element.remove();
      adder.focus();
    });
    changes.add(control);
    rows.append(control.element);
    return control;
  };
  const onclick = () => add({}).element.querySelector("select")?.focus();
  const adder = h("button", { type: "button", class: "button quiet small", onclick }, "Add a change");
  (variant.changes ?? (variant.snapshot ? [] : [{}])).forEach(add);
  const body = h("div", { class: "stack tight" }, options.length > 0 && labelled("Under", snapshot), rows, h("div", null, adder));
  const head = h("div", { class: "lab-removable" }, title, removeButton("Remove this variant", onRemove));
  return {
    element: h("li", { class: "card stack tight" }, head, h("details", { open: !variant.title }, h("summary", null, "Changes"), body)),
    value: () => ({
      title: title.value,
      snapshot: snapshot.value || undefined,
      changes: [...changes].flatMap((change) => change.value() ?? []),
    }),
  };
}

/** @type {(offer: Offer, change: Partial<Change>, onRemove: () => void) => Control<Change | undefined>} */
function changeControl({ settings, library }, { path, value }, onRemove) {
  const row = h("div", { class: "lab-removable" });
  const remove = removeButton("Remove this change", onRemove);
  if (path !== undefined && !findSetting(settings, path)) {
    fill(row, h("code", null, `${path} = ${JSON.stringify(value)}`), remove);
    return { element: row, value: () => ({ path, value }) };
  }
  const holder = h("div");
  /** @param {unknown} [given] */
  const edit = (given) => {
    const chosen = setting.value();
    const label = chosen?.field.type === "bool" ? "On" : "To";
    const made = chosen && fieldEditor({ ...chosen.field, label }, { value: given === undefined ? chosen.value : given, library, compact: true });
    fill(holder, made?.element);
    return made;
  };
  const setting = settingControl("Change", settings, { name: "change", chosen: path, blank: "Choose…", onChange: () => (editor = edit()) });
  let editor = edit(value);
  fill(row, h("div", { class: "lab-line lab-change" }, setting.element, holder), remove);
  return { element: row, value: () => editor && { path: setting.value()?.path ?? "", value: editor.value() } };
}

/** @type {(label: string, onclick: () => void) => HTMLElement} */
function removeButton(label, onclick) {
  return h("button", { type: "button", class: "button quiet small icon", "aria-label": label, onclick }, "×");
}
