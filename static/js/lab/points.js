// A click on a point of an experiment's chart opens its fight in the simulator.

import { api } from "../core/api.js";
import { toastError } from "../core/toast.js";
import { openInSimulator } from "../simulator/current.js";

/** @import { Result } from "./types.js" */
/** @typedef {{table: string, row: number, column: string}} Place */

/**
 * The options that make `showReport` open points. A result without points gets none.
 * @param {Partial<Result>} result
 * @param {import("../report/types.js").ReportView} view
 */
export function pointOptions({ points = [], request }, view) {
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
      if (changes) api.post("/api/v1/lab/variant", { scenario: request?.scenario, changes }).then(openInSimulator).catch(toastError);
    },
  };
}
