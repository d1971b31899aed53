import { expect, expectAccessible, test } from "./support/fixtures.js";
import { DUEL, control, openScenario, run } from "./support/simulator.js";

test("thousands may be grouped in the simulator, the log and the Lab alike", async ({ page, server }) => {
  await openScenario(page, DUEL);
  await control(page, "trials").fill("10,000");
  await control(page, "seed").fill("10 000");
  await run(page);
  await expect(page.locator("#results .report-small-print")).toContainText(/Fights\s*10,000\s*Seed\s*10000/);

  const fight = page.getByLabel("Fight number");
  await fight.fill("10,000");
  await fight.press("Enter");
  await expect(fight).toHaveJSProperty("validationMessage", "Enter a whole number from 0 to 9,999.");
  await fight.fill("9,999");
  await fight.press("Enter");
  await expect(page.getByText(/^Fight 9,?999 ·/)).toBeVisible();

  await control(page, "trials").fill("1,5");
  await expect(control(page, "trials")).toHaveAccessibleDescription(/not "1,5"/);
  await control(page, "trials").fill("100");

  await page.goto("/lab/compare");
  await page.getByLabel("Fights each").fill("1,000");
  await page.getByLabel("Seed").fill("10,000");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  const path = await page.getByRole("link", { name: "Its page" }).getAttribute("href");
  expect((await server.api("GET", `/api/v1${path}`)).result).toMatchObject({ trials: 1000, seed: 10_000 });
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 844 } });

  test("a tap opens a field's help, and a tap elsewhere closes it", async ({ page }) => {
    await openScenario(page, DUEL);
    const help = page.locator(".editor-help:popover-open");
    for (const [label, text] of [["Terrain", "Wet: Rain"], ["Distance", "0 is engaged"]]) {
      await page.getByRole("button", { name: `About ${label}` }).tap();
      await expect(help).toContainText(text);
      await expect(help).toBeInViewport({ ratio: 1 });
      await expectAccessible(page);
      await page.getByRole("heading", { name: "Scenario" }).tap();
      await expect(help).toHaveCount(0);
    }
  });
});
