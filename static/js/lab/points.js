// A click on a point of an experiment's chart opens its fight in the simulator.

import { api, spellOut } from "../core/api.js";
import { toastError } from "../core/toast.js";
import { openInSimulator } from "../simulator/current.js";
import { underOwnRules } from "./stored.js";

/** @import { Change, Result, Scenario } from "./types.js" */
/** @typedef {{table: string, row: number, column: string}} Place */

/**
 * The options that make `showReport` open points. A result without points gets none.
 * @param {Pick<Result, "points" | "scenario">} result
 * @param {import("../report/types.js").ReportView} view
 */
export function pointOptions({ points, scenario }, view) {
  if (points.length === 0) return {};
  const byPlace = new Map(points.map((point) => [`${point.table} ${point.row} ${point.column}`, point]));
  /** @param {Place} place */
  const pointAt = ({ table, row, column }) => {
    const isCharted = view.tables.find(({ key }) => key === table)?.chart?.series.includes(column);
    return isCharted ? (byPlace.get(`${table} ${row} ${column}`) ?? byPlace.get(`${table} ${row} null`)) : undefined;
  };
  return {
    hasPoint: (/** @type {Place} */ place) => pointAt(place) !== undefined,
    onPoint(/** @type {Place} */ place) {
      const changes = pointAt(place)?.changes;
      if (changes) openVariant(scenario, changes).catch(spellOut).catch(toastError);
    },
  };
}

/** @type {(stored: Scenario, changes: Change[]) => Promise<void>} */
async function openVariant(stored, changes) {
  openInSimulator(await api.post("/api/v1/lab/variant", { scenario: await underOwnRules(stored), changes }));
}
