/**
 * The server words a change as "1 -> 2", which any terminal can show.
 * @param {string} text
 */
export function withArrows(text) {
  return text.replaceAll(" -> ", " → ");
}
