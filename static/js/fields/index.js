// Editors for the engine's field descriptors. A page that uses them also links css/fields.css.

export { optionElements } from "./controls.js";
export { fieldEditor, recordEditor, showEras } from "./editor.js";
export { showFieldProblems } from "./problems.js";
export { describe, differs, edits, entryOptions, joinPath, optionsOf, resolve, same } from "./values.js";
