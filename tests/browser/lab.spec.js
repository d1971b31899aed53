import { expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";
import { finding, finished, run } from "./support/lab.js";

const MOB = {
  sides: [{ fighters: [{ base: "kaveh" }] }, { fighters: [{ base: "bandit", count: 4 }] }],
  trials: 200,
  seed: 1,
};
const BRAWL = { ...MOB, system: "hack100", sides: [{ fighters: [{ base: "brawler" }] }, { fighters: [{ base: "brawler" }] }] };

async function open(page, path, scenario = MOB) {
  await page.goto("/lab");
  await page.evaluate((json) => localStorage.setItem("combat-analyzer.scenario", json), JSON.stringify(scenario));
  await page.goto(path);
}

for (const [system, scenario] of Object.entries({ "3d6": MOB, hack100: BRAWL })) {
  test(`each experiment starts from the simulator's ${system} scenario in one click`, async ({ page }) => {
    test.slow();
    await open(page, "/lab", { ...scenario, trials: 50 });
    await expectAccessible(page);
    for (let place = 0; place < 8; place++) {
      await page.goto("/lab");
      await page.locator(".lab-cards a").nth(place).click();
      await finished(page);
      await expect(finding(page)).toHaveText(/\.$/);
      await expect(page.locator("#answer canvas").first()).toBeVisible();
      // With no provider set up, the prompt about this result can still be shown.
      await expect(page.getByRole("button", { name: "Show the prompt" })).toBeEnabled();
      if (scenario === MOB) await expectAccessible(page);
      await expectFitsPhone(page);
    }
  });
}

test("a point of a sweep opens in the simulator, and Back returns to the result", async ({ page }) => {
  await open(page, "/");
  await page.getByRole("navigation", { name: "Experiments on this scenario" }).getByRole("link", { name: "Sweep" }).click();
  await finished(page);
  const sentence = await finding(page).textContent();
  expect(sentence).toMatch(/^As Bandit count grows, the win rate of Kaveh falls/);

  await page.locator("#answer tbody tr").nth(6).getByRole("button").first().click();
  await expect(page.locator('[name="sides[1].fighters[0].count"]')).toHaveValue("7");
  await page.goBack();
  await expect(finding(page)).toHaveText(sentence);
});

test("a second setting makes a heat map, which is kept in the history", async ({ page }) => {
  await open(page, "/lab/sweep");
  await page.getByLabel("To", { exact: true }).fill("3");
  await page.getByLabel("Second setting").selectOption("sides[0].fighters[0].shield");
  await run(page);
  await finished(page);
  await expect(page.locator('[data-table="heat_map"] canvas')).toBeVisible();
  await page.getByRole("link", { name: "Its page" }).click();
  await page.getByRole("link", { name: "Open in the Lab" }).click();
  await expect(page.getByLabel("Second setting")).toHaveValue("sides[0].fighters[0].shield");
});

test("a variant is built from a setting and its own editor", async ({ page }) => {
  await open(page, "/lab/compare");
  for (let left = 2; left > 0; left--) await page.getByRole("button", { name: "Remove this variant" }).first().click();
  await page.getByLabel("Add a variant").selectOption("Changes of your own");
  await page.getByLabel("Change", { exact: true }).selectOption("sides[1].fighters[0].weapon");
  await page.getByLabel("To", { exact: true }).selectOption("greatsword");
  await run(page);
  await expect(finding(page)).toHaveText(/^Against “As it is”, “Bandit's Weapon: Greatsword” lowers the win rate of Kaveh/);
});

test("a fault is shown at its field, and what was typed stays", async ({ page, allowStatus }) => {
  allowStatus(422);
  await open(page, "/lab/balance");
  await page.getByLabel("To", { exact: true }).fill("9000");
  await run(page);
  await expect(page.getByLabel("To", { exact: true })).toHaveAccessibleDescription("Enter a whole number from 1 to 250.");
  await expect(page.getByLabel("To", { exact: true })).toHaveValue("9000");
});

test("a long experiment shows partial results, and Cancel stops it on the server", async ({ page, server }) => {
  await open(page, "/lab/compare");
  await page.getByLabel("Fights each").fill("50000000");
  await run(page);
  await expect(page.locator("#answer-state")).toHaveText("So far");
  await expect(finding(page)).toHaveText(/^Against/);
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.locator("#answer-state")).toHaveText(/partial/);
  await expect.poll(async () => (await server.api("GET", "/api/v1/jobs"))[0].status).toBe("cancelled");
});

test("after quick clicks only the last question is answered", async ({ page, server }) => {
  await open(page, "/lab/compare");
  await page.getByLabel("Fights each").fill("50000000");
  for (let click = 0; click < 5; click++) await run(page);
  await page.getByLabel("Fights each").fill("123");
  await run(page);
  await finished(page);
  await expect(page.locator("#answer .report-small-print")).toContainText("123");
  const running = async () => (await server.api("GET", "/api/v1/jobs")).filter((job) => job.status === "running");
  await expect.poll(running).toEqual([]);
});

test("Run does not reload a page that is still loading", async ({ page, server }) => {
  const { id } = await server.api("POST", "/api/v1/lab/odds", { scenario: MOB });
  const hold = async (url) => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await page.route(url, (route) => released.then(() => route.continue()));
    return release;
  };
  const [sendScript, sendResult] = [await hold("**/js/lab/index.js"), await hold(`**/api/v1/runs/${id}`)];
  const pages = [];
  page.on("request", (request) => request.isNavigationRequest() && pages.push(request.url()));
  await page.goto(`/lab/odds?run=${id}`, { waitUntil: "commit" });
  await page.getByRole("button", { name: "Run", exact: true }).press("Enter");
  sendScript();
  await page.getByRole("button", { name: "Run", exact: true }).click();
  sendResult();
  await expect.poll(async () => (await server.api("GET", "/api/v1/runs")).total).toBe(2);
  expect(pages).toHaveLength(1);
});

test("Run tries again when the scenario could not be read", async ({ page, allowStatus }) => {
  allowStatus("ERR_FAILED");
  await page.route("**/api/v1/lab/options", (route) => route.abort(), { times: 1 });
  await open(page, "/lab/odds");
  await expect(page.getByRole("alert")).toContainText("The server cannot be reached");
  await run(page);
  await finished(page);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a long list of warnings is folded above the chart", async ({ page, server }) => {
  const axes = [{ path: "sides[0].fighters[0].weapon", values: ["selfbow", "crossbow", "sling", "musket"] }];
  const { id, warnings } = await server.api("POST", "/api/v1/lab/sweep", { scenario: MOB, axes });
  await page.goto(`/lab/sweep?run=${id}`);
  const shown = page.locator("#answer .notice.warning:visible");
  await expect(shown).toHaveCount(1);
  await page.getByText(`${warnings.length - 1} more warnings`).click();
  await expect(shown).toHaveText(warnings.map((warning) => warning.message));
});

test("the tabs and a reload keep the chosen scenario", async ({ page }) => {
  const chosen = page.getByLabel("Scenario", { exact: true }).locator("option:checked");
  await open(page, "/lab/sweep");
  await page.getByLabel("Scenario", { exact: true }).selectOption({ label: "Vahram v Kaveh" });
  await page.reload();
  await page.getByRole("link", { name: "Exact odds" }).click();
  await expect(chosen).toHaveText("Vahram v Kaveh");
  await run(page);
  await finished(page);
  await page.reload();
  await expect(chosen).toHaveText("The one of this result");
  await page.getByRole("link", { name: "Balance" }).click();
  await expect(page.locator("#start-note")).toContainText("Vahram v Kaveh");
});

test("a stored question reopens as it was asked, and runs to the same finding", async ({ page, server }) => {
  const scenario = { ...MOB, trials: 40 };
  const questions = [
    ["sweep", { axes: [{ path: "sides.1.fighters.0.count", values: [2, 20, 40] }] }],
    ["sweep", { axes: [{ path: "sides[0].fighters[0].weapon", values: ["Short sword", "axe"] }] }],
    ["tournament", { fighters: ["roshan", { base: "kaveh", name: "Old Kaveh", str: 1 }] }],
  ];
  for (const [place, [experiment, question]] of questions.entries()) {
    const stored = await server.api("POST", `/api/v1/lab/${experiment}`, { scenario, ...question });
    await page.goto(`/lab/${experiment}?run=${stored.id}`);
    if (place === 0) await expect(page.getByLabel("Values")).toHaveValue("2, 20, 40");
    await finished(page);
    await run(page);
    await expect(page).not.toHaveURL(new RegExp(stored.id));
    await expect(finding(page)).toHaveText(stored.finding);
  }
});

test("a fault is told by the forms' labels", async ({ page, allowStatus }) => {
  allowStatus(422);
  await open(page, "/lab/sweep");
  await page.getByLabel("From").fill("abc");
  await run(page);
  await expect(page.getByLabel("From")).toHaveAccessibleDescription('Enter a number, not "abc".');
  await page.getByLabel("From").fill("1");
  await page.getByLabel("Step").fill("0.5");
  await run(page);
  await expect(page.locator(".field-error").first()).toContainText("whole number");
  await expect(page.locator("#question")).not.toContainText(/sides\[|axes\[/);

  await open(page, "/lab/odds", { ...MOB, sides: [{ fighters: [{ base: "kaveh", str: "x" }] }, MOB.sides[1]] });
  await expect(page.getByRole("alert")).toContainText("First side, Kaveh, Strength: Enter a whole number");
});

test.describe("a heat map of 10 by 10 on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test("has a figure in each square, opens a fight only when asked, and names both axes in its picture", async ({ page, server }) => {
    await page.addInitScript(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.fillText = function (text, x, y, ...rest) {
        (window.painted ??= new Map()).set(`${this.canvas.ariaLabel} ${x} ${y}`, text);
        fillText.call(this, text, x, y, ...rest);
      };
    });
    const axes = ["sides[0].fighters[0].melee", "sides[1].fighters[0].count"].map((path) => ({ path, from: 1, to: 10 }));
    const { id } = await server.api("POST", "/api/v1/lab/sweep", { scenario: { ...MOB, trials: 20 }, axes });
    await page.goto(`/lab/sweep?run=${id}`);
    const map = page.locator('[data-table="heat_map"]');
    const painted = () => page.evaluate(() => [...(window.painted?.values() ?? [])]);
    await expect.poll(async () => (await painted()).filter((text) => /^[<>]?\d+%?$/.test(text)).length).toBeGreaterThanOrEqual(100);

    await Promise.all([page.waitForEvent("download"), map.getByRole("button", { name: /PNG/ }).click()]);
    expect((await painted()).join(" ")).toContain("Across: Kaveh's Melee");

    await map.locator("canvas").tap();
    await expect(map.locator(".chart-tapped")).toContainText(/\d+ · \d+: .*%/);
    await expectAccessible(page);
    await map.getByRole("button", { name: "Open this fight" }).tap();
    await expect(page.locator(".fighter-changes").first()).toBeAttached();
  });
});
