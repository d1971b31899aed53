/**
 * Has the browser ask before the user leaves the page with unsaved edits.
 * @param {() => boolean} hasUnsavedEdits
 * @returns {() => void} Lifts the guard, as before a redirect that follows a save.
 */
export function guardUnsaved(hasUnsavedEdits) {
  /** @param {BeforeUnloadEvent} event */
  const ask = (event) => {
    if (hasUnsavedEdits()) event.preventDefault();
  };
  addEventListener("beforeunload", ask);
  return () => removeEventListener("beforeunload", ask);
}
