// JavaScript rounds a whole number from 2^53 up, so the page keeps such a seed as the text of its digits.

/**
 * A scenario from the JSON of a stored run.
 * @param {string} text
 */
export function scenarioOfRun(text) {
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const keepLongSeed = (key, value, context) => (key === "seed" && Number(value) >= 2 ** 53 ? context?.source : value);
  return JSON.parse(text, keepLongSeed).scenario;
}

/**
 * A result that can be sent back to the server with the seed that it really had.
 * @param {any} result
 * @param {import("./types.js").Scenario} scenario The one that gave the seed.
 */
export function withExactSeed(result, scenario) {
  if (Number.isSafeInteger(result.seed)) return result;
  const digits = String(scenario.seed).match(/[1-9]\d*/)?.[0];
  return { ...result, seed: Reflect.get(JSON, "rawJSON")?.(digits) ?? result.seed };
}
