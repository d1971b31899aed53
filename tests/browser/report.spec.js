import { expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";

async function openRun(page, server, first, second, settings = {}) {
  const scenario = { sides: [{ fighters: [first] }, { fighters: [second] }], trials: 200, seed: 3, ...settings };
  const result = await server.api("POST", "/api/v1/simulate", scenario);
  await page.goto(`/runs/${result.id}`);
  return { result, fight: (trial) => server.api("GET", `/api/v1/runs/${result.id}/fights/${trial}`) };
}

const openDuel = (page, server) => openRun(page, server, { base: "kaveh" }, { base: "roshan" });

/** Draws a table of three rows and two series in place of the page's report. Clicks are noted in `window.points`. */
function drawChart(page, kind) {
  const cell = (value) => ({ text: `${value * 100}%`, interval: "± 5", value, low: value - 0.05, high: value + 0.05 });
  const table = {
    key: "sample",
    title: "Sample",
    note: "",
    columns: [{ key: "row", label: "Row", unit: "number" }, ...["a", "b"].map((key) => ({ key, label: key, unit: "rate" }))],
    rows: [1, 2, 4].map((number) => [{ text: String(number), value: number }, cell(number / 8), cell(1 - number / 16)]),
    chart: { kind, series: ["a", "b"] },
  };
  return page.evaluate(async (table) => {
    const { tableBlock } = await import(new URL("../report/index.js", document.querySelector("script[src$='run.js']").src));
    window.points = [];
    document.querySelector("#report").replaceChildren(tableBlock(table, { onPoint: (point) => window.points.push(point) }));
  }, table);
}

for (const kind of ["bars", "stacked_bars", "horizontal_bars", "lines", "heat_map"]) {
  test(`a click in a chart of ${kind}, or a key in its table, names the cell`, async ({ page, server }) => {
    await openDuel(page, server);
    await drawChart(page, kind);
    expect(await page.evaluate(() => Object.keys(window.Chart.instances).length), "old charts are freed").toBe(1);

    const canvas = page.getByRole("img", { name: "Chart: Sample" });
    const [dataset, index] = kind === "heat_map" ? [0, 5] : [1, 2];
    const centre = (element, [dataset, index]) => window.Chart.getChart(element).getDatasetMeta(dataset).data[index].getCenterPoint();
    const { x, y } = await canvas.evaluate(centre, [dataset, index]);
    await canvas.click({ position: { x: x - 1, y } });
    await expect.poll(() => page.evaluate(() => window.points)).toEqual([{ table: "sample", row: 2, column: "b" }]);

    await page.getByText("Numbers").click();
    await page.getByRole("button", { name: "25% ± 5" }).press("Enter");
    expect(await page.evaluate(() => window.points.at(-1))).toEqual({ table: "sample", row: 1, column: "a" });
  });
}

test("the log shows every die and modifier of the chosen fight", async ({ page, server }) => {
  const { result, fight } = await openDuel(page, server);
  await expect(page.getByText(`Fight ${result.notable.typical} ·`)).toBeVisible();
  await page.getByRole("button", { name: "Upset" }).click();
  await expect(page.getByText(`Fight ${result.notable.upset} ·`)).toBeVisible();

  await page.getByLabel("Fight number").fill("199");
  await page.getByLabel("Fight number").press("Enter");
  const log = await fight(199);
  const rolls = log.rounds.flatMap((round) => round.lines).flatMap((line) => line.roll ?? []);
  await expect(page.getByText("Fight 199 ·")).toBeVisible();
  await expect(page.getByRole("heading", { name: log.verdict })).toBeVisible();
  await expect(page.locator(".die")).toHaveText(rolls.flatMap((roll) => roll.dice).map((die) => String(die.face)));
  await expect(page.locator(".modifier")).toContainText(rolls.flatMap((roll) => roll.modifiers).map((it) => it.name));

  const marked = page.locator(".log-roster .marked");
  await expect(marked).toHaveCount(0);
  await page.getByRole("slider", { name: "Round" }).press("End");
  const final = new Map(log.rounds.flatMap((round) => round.changes).map((state) => [state.fighter, state]));
  await expect(marked).toHaveCount([...final.values()].flatMap((state) => state.tracks).reduce((sum, it) => sum + it.marked, 0));
  await expect(page.locator(".log-story h4")).toHaveText([`Round ${log.rounds.length}`]);
});

test("a replay under another engine version says so", async ({ page, server }) => {
  const { fight } = await openDuel(page, server);
  await page.route("**/fights/*", async (route) => route.fulfill({ json: { ...(await fight(0)), engine_version: 999 } }));
  await page.getByRole("button", { name: "Show", exact: true }).click();
  await expect(page.getByText("version 999 replayed this fight")).toBeVisible();
});

test("the strip shows who stands where, round by round", async ({ page, server }) => {
  const ground = { field: { distance: 6 }, rules: { zones: true } };
  const { result, fight } = await openRun(page, server, { base: "kaveh" }, { base: "roshan" }, ground);
  const log = await fight(result.notable.typical);
  const token = (state) => page.locator(`[data-position="${state.position}"]`).getByRole("img", { name: log.fighters[state.fighter].name });
  for (const state of log.start) await expect(token(state)).toBeVisible();

  await page.getByRole("button", { name: "Next round" }).click();
  const moved = log.rounds[0].changes.filter((state) => state.position !== log.start[state.fighter].position);
  expect(moved).not.toEqual([]);
  for (const state of moved) await expect(token(state)).toBeVisible();
  await expectAccessible(page);
  await expectFitsPhone(page);
});

test("a battle of 500 is folded, paged and can follow one fighter", async ({ page, server }) => {
  const host = { base: "bandit", count: 250 };
  await openRun(page, server, host, host, { mode: "standard", trials: 2 });
  const [rows, lines] = [page.locator("[data-table=fighters] tbody tr"), page.locator(".log-line")];
  await expect(rows).toHaveCount(10);
  await page.locator("[data-table=fighters]").getByRole("button", { name: "Show all 500 rows" }).click();
  await expect(rows).toHaveCount(500);

  await expect(page.locator(".log-crowd > i")).toHaveCount(500);
  await page.getByRole("button", { name: "Replay the fight" }).click();
  await expect(page.getByText("too long to keep whole")).toBeHidden();
  const drawn = await lines.count();
  expect(drawn).toBeLessThanOrEqual(250);
  await page.getByRole("button", { name: "Read on" }).click();
  expect(await lines.count()).toBeGreaterThan(drawn);

  await page.getByRole("combobox", { name: "Follow" }).selectOption({ label: "Bandit 377" });
  await expect(lines.filter({ hasText: "Bandit 377" }).first()).toBeVisible();
  expect(await lines.count()).toBeLessThan(drawn);
  await expectFitsPhone(page);
});
