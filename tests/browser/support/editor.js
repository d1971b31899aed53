/** Replaces all the text of the source editor in `scope`, as a user would. */
export async function rewrite(scope, text) {
  const content = scope.locator(".cm-content");
  await content.press("ControlOrMeta+a");
  await content.page().keyboard.insertText(text);
}
