import { api } from "../core/api.js";
import { confirmDialog } from "../core/dialog.js";

/**
 * Asks first, and resolves to whether the analysis was deleted.
 * @param {string} id
 */
export async function deleteAnalysis(id) {
  const message = "Its file in analysis-logs is deleted for good. Suggestions that you applied stay applied.";
  if (!(await confirmDialog({ title: "Delete this analysis?", message, confirm: "Delete", danger: true }))) return false;
  await api.delete(`/api/v1/analyses/${encodeURIComponent(id)}`);
  return true;
}
