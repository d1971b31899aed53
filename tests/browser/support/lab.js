// The steps that most tests of an experiment's page take.

import { expect } from "@playwright/test";

export const finding = (page) => page.locator("#answer .finding");
export const finished = (page) => expect(page.getByRole("link", { name: "Its page" })).toBeVisible({ timeout: 60_000 });

/** Run moves down when the form is drawn, and a click at that moment would miss it. */
export async function runButton(page) {
  const button = page.locator("#question #run");
  await expect(button).toBeVisible();
  await expect(page.getByText("Reading the scenario")).toHaveCount(0);
  return button;
}

export const run = async (page) => (await runButton(page)).click();
