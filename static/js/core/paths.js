// A problem's path, such as `sides[0].fighters[1].count`, is for programs. People get it in words.

/** @typedef {(path: string) => string} LabelOf */

/** @type {Record<string, string>} */
const SPECIAL = { "sides[0]": "first side", "sides[1]": "second side", "axes[0]": "setting", "axes[1]": "second setting", trials: "fights" };

/**
 * The path and each one that it is inside, the longest first.
 * @param {string} path
 */
export function enclosingPaths(path) {
  return [path, ...[...path.matchAll(/(?<=.)[.[]/g)].reverse().map(({ index }) => path.slice(0, index))];
}

/**
 * "First side, fighter 2, count".
 * @param {string} path
 * @param {Map<string, string>} [labels] What some paths are called.
 */
export function pathInWords(path, labels) {
  const known = enclosingPaths(path).find((it) => labels?.has(it)) ?? "";
  const rest = path.slice(known.length).split(".").filter(Boolean);
  const text = [labels?.get(known), ...rest.map(stepInWords)].filter(Boolean).join(", ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * A problem's message. One that passes on another's starts with that one's path.
 * @type {(message: string, labelOf: LabelOf) => string}
 */
export function messageInWords(message, labelOf) {
  return message.replace(/^[a-z][\w.[\]]*(?=: )/, (path) => labelOf(path));
}

/** @type {(problem: import("./api.js").Problem, labelOf?: LabelOf) => string} */
export function problemInWords({ path, message }, labelOf = pathInWords) {
  return [path && labelOf(path), messageInWords(message, labelOf)].filter(Boolean).join(": ");
}

/** @param {string} step */
function stepInWords(step) {
  if (Object.hasOwn(SPECIAL, step)) return SPECIAL[step];
  return step.replace(/s?\[(\d+)\]/g, (_, place, start) => `${start === 0 ? "row" : ""} ${Number(place) + 1}`).replaceAll("_", " ");
}
