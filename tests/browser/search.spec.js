import { expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";

const DUEL = { sides: [{ fighters: [{ base: "kaveh" }] }, { fighters: [{ base: "roshan" }] }], mode: "standard", trials: 100, seed: 1 };

async function open(page, path, scenario = DUEL) {
  await page.goto("/lab");
  await page.evaluate((json) => localStorage.setItem("combat-analyzer.scenario", json), JSON.stringify(scenario));
  await page.goto(path);
}

const finding = (page) => page.locator("#answer .finding");
const finished = (page) => expect(page.getByRole("link", { name: "Its page" })).toBeVisible({ timeout: 60_000 });
const run = (page) => page.getByRole("button", { name: "Run", exact: true }).click();

for (const question of ["The best build", "An encounter", "Meet my targets"]) {
  test(`${question} is one click, and its first answer opens in the simulator`, async ({ page }) => {
    test.slow();
    await open(page, "/lab");
    await page.getByRole("link", { name: question }).click();
    await finished(page);
    await expect(page.getByRole("radio", { name: question })).toBeChecked();
    await expect(page.locator("#answer canvas").first()).toBeVisible();
    await expectAccessible(page);
    await expectFitsPhone(page);
    await page.getByRole("button", { name: "Open answer 1" }).click();
    await expect(page.locator('[name="sides[0].fighters[0].count"]')).toHaveValue("1");
  });
}

test("a question of one's own is refused beside the faulty knob, reopens as it was asked, and is applied", async ({ page, allowStatus }) => {
  allowStatus(422);
  await open(page, "/lab/search?question=custom");
  await page.getByRole("button", { name: "Add a knob" }).click();
  await page.getByRole("button", { name: "Remove this knob" }).first().click();
  await page.getByLabel("Setting", { exact: true }).selectOption("library.weapons.sword.damage");
  await page.getByLabel("To", { exact: true }).fill("0.5");
  await page.getByLabel("From", { exact: true }).fill("0.5");
  await run(page);
  await expect(page.getByLabel("To", { exact: true })).toHaveAttribute("aria-invalid", "true");

  await page.getByLabel("From", { exact: true }).fill("8");
  await page.getByLabel("To", { exact: true }).fill("12");
  await page.getByLabel("Budget", { exact: true }).fill("2");
  await run(page);
  await finished(page);
  await expect(finding(page)).toHaveText(/^The best answer found is “Sword's Damage/);
  await page.reload();
  await finished(page);
  await expect(page.getByLabel("Budget", { exact: true })).toHaveValue("2");
  await expect(page.getByLabel("From", { exact: true })).toHaveValue("8");

  await page.getByRole("button", { name: "Apply answer 1" }).click();
  await expect(page.getByRole("dialog")).toContainText("A snapshot is taken first.");
  await page.getByRole("dialog").getByRole("button", { name: "Apply" }).click();
  await expect(page.getByText("The answer is applied.")).toBeVisible();
});

test("a tournament takes every split of the mode's actions", async ({ page }) => {
  await open(page, "/lab/tournament");
  await page.getByLabel("With each").selectOption("Split of own actions");
  await run(page);
  await finished(page);
  await expect(finding(page)).toContainText("4 attacks, 0 defenses");
  await page.reload();
  await expect(page.getByLabel("With each")).toHaveValue("actions");
});
