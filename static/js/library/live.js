// Asks the server what edits would do, before they are saved.

import { ApiError, api } from "../core/api.js";

/** @import { Sheet } from "../simulator/types.js" */
/** @typedef {{sheet: Sheet | null, sheet_before: Sheet | null, warnings: {message: string}[]}} Preview */

/**
 * A fighter's sheet under some changes. Their faults are thrown, as a save would throw them.
 * @type {(system: string, request: object, signal?: AbortSignal) => Promise<Preview>}
 */
export async function previewRules(system, request, signal) {
  const preview = await api.post(`/api/v1/rules/${system}/preview`, request, { signal });
  if (preview.problems.length > 0) throw new ApiError(422, "Some values need mending.", preview.problems);
  return preview;
}
