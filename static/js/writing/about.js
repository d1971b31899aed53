/**
 * What a source says of itself in its `about` lines.
 * @param {string} source
 */
export function aboutOf(source) {
  return [...source.matchAll(/^about\s+["“]([^"”]*)/gm)].map((match) => match[1]).join(" ");
}
