// The simulator page's parts, and the steps that most of its tests take.

import { expect } from "@playwright/test";

export const DUEL = { sides: [{ fighters: [{ base: "kaveh" }] }, { fighters: [{ base: "roshan" }] }], trials: 2000, seed: 1 };

export const firstSide = (page) => page.getByRole("group", { name: "First side" });
export const secondSide = (page) => page.getByRole("group", { name: "Second side" });
export const finding = (page) => page.locator("#results .finding");

/** The input for a path of the scenario. */
export const control = (page, path) => page.locator(`[name="${path}"]`);

export function sheetNumber(side, label) {
  const named = side.page().getByText(label, { exact: true });
  return side.locator(".sheet-numbers > div").filter({ has: named }).locator("dd").first();
}

/** Opens a scenario in the way that the other pages do. A reload keeps the edits made since. */
export async function openScenario(page, scenario) {
  const keepOnce = (json) => origin !== "null" && (localStorage["combat-analyzer.scenario"] ??= json);
  await page.addInitScript(keepOnce, JSON.stringify(scenario));
  await page.goto("/");
  await expect(page.locator(".sheet-numbers").first()).toBeVisible();
}

export async function run(page) {
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.locator("#results-panel")).not.toHaveAttribute("aria-busy");
}
