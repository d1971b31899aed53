import { rewrite } from "./support/editor.js";
import { expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const source = (scope) => scope.locator(".cm-content");
const trial = (scope) => scope.getByRole("group", { name: "In the present fight" });
const KEEN = 'about "It aims well."\nnumber by "Bonus" = 4 from 0 to 9\nbefore to_hit\n  add by';

test("an ability is written with completion, faults in place and a trial, and is saved", async ({ page, server }) => {
  await page.goto("/library/d20/abilities/new-entry");
  await page.getByLabel("Name").fill("Keen");
  await source(page).click();
  await page.keyboard.type("before to_h");
  await expect(page.getByRole("option", { name: "to_hit" })).toBeVisible();
  await expect(async () => {
    await page.keyboard.press("Tab");
    await expect(source(page)).toHaveText("before to_hit", { timeout: 300 });
  }).toPass();
  await page.keyboard.type("\nadd luk");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("luk");
  await expect(page.locator(".source-faults")).toContainText("Line 2");

  await rewrite(page, KEEN);
  await expect(trial(page)).toContainText("“Keen” raises the win rate");
  await expect(trial(page).locator(".log-line").filter({ hasText: "+4 Keen" }).first()).toBeVisible();
  await page.getByLabel("Bonus", { exact: true }).fill("7");
  await expect(trial(page)).toContainText("+7 Keen");
  await expectAccessible(page);
  await button(page, "Save").click();
  await expect(page).toHaveURL(/abilities\/keen$/);
  const saved = await server.api("GET", "/api/v1/library/d20/abilities/keen");
  expect(saved.values).toMatchObject({ source: KEEN, parameters: { by: 7 } });
  await expect(trial(page)).toContainText("+7 Keen");
  await expect(page.getByText("No unsaved changes")).toBeVisible();
  await expectFitsPhone(page);
});

test("without CodeMirror, a rule starts from the gallery in a plain box", async ({ page }) => {
  await page.route("**/new-entry", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace(/<meta name="has-editor"[^>]*>/, "") });
  });
  await page.goto("/library/d20/abilities/new-entry");
  await button(page, "Start from an example").click();
  await page.getByRole("radio", { name: /Pack tactics/ }).check();
  await button(page, "Start from this").click();
  const box = page.locator(".source-frame textarea");
  await expect(box).toHaveValue(/before to_hit if any\(allies\)/);
  await box.fill("before to_hit\n  add luk");
  await button(page, "Line 2").click();
  expect(await box.evaluate((it) => it.value.slice(it.selectionStart, it.selectionEnd))).toBe("luk");
});

test("a house rule's form is tried as it is edited, and turns into source, which is saved", async ({ page, server }) => {
  const rule = { when: { from_round: 2 }, roll: "to_hit", amount: 2 };
  await server.api("POST", "/api/v1/workspace/changes", { system: "d20", changes: [{ path: "house_rules.fury", value: rule }] });
  await page.goto("/rules/d20#all");
  const card = page.locator("#house_rule-fury");
  await card.getByLabel("Amount").click();
  await expect(trial(card)).toContainText("+2 Fury");
  await card.getByLabel("Amount").fill("lots");
  await expect(trial(card)).toContainText("once the faults are mended");
  await card.getByLabel("Amount").fill("3");
  await expect(trial(card)).toContainText("+3 Fury");
  await button(card, "Write it as source").click();
  await expect(source(card)).toContainText("before to_hit");
  await expect(trial(card)).toContainText("+3 Fury");
  await button(page, "Save").click();
  await expect(page.getByText("No unsaved changes")).toBeVisible();
  expect((await server.api("GET", "/api/v1/rules/d20")).catalog.house_rules.fury.source).toContain("round >= 2");
});

test.describe("a guest", () => {
  test.use({ loggedIn: false, settings: { PUBLIC_SIMULATOR: "true" } });

  test("writes an ability for one fight, and can turn it off there", async ({ page }) => {
    await page.goto("/?system=d20");
    await button(page, "Write an ability").click();
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("Name").fill("Keen");
    await rewrite(dialog, KEEN);
    await expect(trial(dialog)).toContainText("“Keen” raises the win rate");
    await button(dialog, "Use it in this fight").click();
    await expect(page.locator("#written")).toContainText("It aims well.");
    await page.getByRole("switch", { name: "Second wind" }).uncheck();
    await expect(page.locator("#overrides")).toContainText("Second wind: on -> off");
    await expect(page.locator("#overrides")).toContainText("Keen: ability added");
  });
});
