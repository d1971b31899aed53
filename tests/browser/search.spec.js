import { expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";
import { finding, finished, run } from "./support/lab.js";

const DUEL = { sides: [{ fighters: [{ base: "kaveh" }] }, { fighters: [{ base: "roshan" }] }], mode: "standard", trials: 100, seed: 1 };

async function open(page, path, scenario = DUEL) {
  await page.goto("/lab");
  await page.evaluate((json) => localStorage.setItem("combat-analyzer.scenario", json), JSON.stringify(scenario));
  await page.goto(path);
}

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

test("a search for targets says when one of them has been edited or deleted since", async ({ page, server }) => {
  const scenario = { sides: [{ fighters: [{ base: "kaveh" }] }, { fighters: [{ base: "roshan" }] }], trials: 500 };
  const target = await server.api("POST", "/api/v1/targets", { name: "Fair", scenario, win_rate: { value: 0.5, tolerance: 0.4 } });
  const { id } = await server.api("POST", "/api/v1/lab/search", { scenario, targets: [target.key], knobs: [{ path: "library.fighters.kaveh.str" }] });
  const compared = page.waitForResponse("**/api/v1/targets");
  await open(page, `/lab/search?run=${id}`);
  await compared;
  await expect(finding(page)).toContainText("No change is needed");
  await expect(page.getByRole("radio", { name: "Meet my targets" })).toBeChecked();
  await expect(page.getByText("Changed since these figures")).toHaveCount(0);

  await server.api("PUT", `/api/v1/targets/${target.key}`, { name: "Fair", scenario, win_rate: { value: 0.1, tolerance: 0.05 } });
  await page.reload();
  await expect(page.getByText("the target “Fair” was edited")).toBeVisible();
  await expect(page.getByRole("checkbox", { name: "Fair", exact: true })).toBeChecked();

  await server.api("DELETE", `/api/v1/targets/${target.key}`);
  await page.reload();
  await expect(page.getByText("No longer pinned under that name: “Fair”")).toBeVisible();

  await page.goto(`/runs/${id}`);
  await expect(page.getByText("Changed since these figures: the target “Fair” was edited or is not pinned.")).toBeVisible();
  await server.change("library.weapons.sword.damage", 9);
  await expect(page.getByText("Changed since these figures")).toContainText("Sword: damage 4 → 9");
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
