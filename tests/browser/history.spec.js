import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";
import { DUEL, firstSide, sheetNumber } from "./support/simulator.js";

const HOSTILE = "=1+1<script>alert(1)</script><img src=x>";

function simulate(server, name, fighter = {}) {
  const sides = [{ fighters: [{ base: "kaveh", ...fighter }] }, { fighters: [{ base: "roshan" }] }];
  return server.api("POST", "/api/v1/simulate", { name, sides, trials: 400, seed: 3 });
}

async function choose(page, menu, item) {
  await page.getByRole("button", { name: menu, exact: true }).click();
  await page.getByRole("button", { name: item }).click();
}

async function exported(page, item, file) {
  const [download] = await Promise.all([page.waitForEvent("download"), choose(page, "Export", item)]);
  await download.saveAs(file);
  return file;
}

test("the history is searched, paged, pinned and deleted from", async ({ page, server }) => {
  await page.goto("/history");
  await expect(page.getByRole("heading", { name: "No runs yet" })).toBeVisible();
  await simulate(server, "Dawn");
  for (let number = 1; number <= 26; number += 1) await simulate(server, `R&D ${number}`);
  await page.reload();

  const runs = page.locator("[data-run]");
  await page.getByRole("searchbox").fill("r&d");
  await page.getByRole("button", { name: "Search" }).click();
  await expect(page.getByText("26 runs, page 1 of 2")).toBeVisible();
  await page.getByRole("link", { name: "Older" }).click();
  await expect(runs.getByRole("heading")).toHaveText(["R&D 1"]);

  await runs.getByRole("button", { name: "Pin" }).click();
  await expect(runs.getByRole("button", { name: "Pin", pressed: true })).toBeVisible();
  await page.getByLabel("Pinned").click();
  await expect(page.getByText("1 run", { exact: true })).toBeVisible();
  await expectAccessible(page);
  await expectFitsPhone(page);

  await runs.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("heading", { name: "No run matches" })).toBeVisible();
  expect((await server.api("GET", "/api/v1/runs")).total).toBe(26);
});

test("a run's page shows it whole, runs it again and loads it into the simulator", async ({ page, server }) => {
  const { id } = await simulate(server, "Dawn", { name: "Sir Test" });
  const { finding } = await server.api("GET", `/api/v1/runs/${id}`);
  await page.goto(`/runs/${id}`);
  await expect(page.locator(".finding")).toHaveText(finding);
  await page.getByRole("heading", { name: "Scenario and rules" }).click();
  await expect(page.locator("[data-table=roster]")).toContainText("Sir Test");
  await expect(page.locator("[data-table=rules]")).toContainText("Published");
  await expectAccessible(page);

  const shownRun = () => server.api("GET", `/api/v1${new URL(page.url()).pathname}`);
  await choose(page, "Run again", "With the same seed");
  await expect(page.getByText("Ran it again, with the same seed.")).toBeVisible();
  expect(await shownRun()).toMatchObject({ finding, id: expect.not.stringMatching(id) });
  await choose(page, "Run again", "With a new seed");
  await expect(page.getByText("Ran it again, with a new seed.")).toBeVisible();
  expect((await shownRun()).result.seed).not.toBe(3);
  await expectFitsPhone(page);

  await page.getByRole("link", { name: "Load into the simulator" }).click();
  await expect(page.getByText("Sir Test").first()).toBeVisible();
});

test("a shared link needs no login, and stops working when it is revoked", async ({ page, server, browser }) => {
  const { id } = await simulate(server, "Dawn");
  await page.goto(`/runs/${id}`);
  await page.getByRole("button", { name: "Share", exact: true }).click();
  await page.getByRole("button", { name: "Create link" }).click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await expect(page.getByRole("dialog")).toContainText("PUBLIC_URL");
  await expectAccessible(page);

  const stranger = await browser.newContext();
  const reader = await stranger.newPage();
  await reader.goto(link);
  await expect(reader.getByRole("img", { name: "Chart: Outcomes" })).toBeVisible();
  await reader.getByRole("button", { name: "Longest" }).click();
  await expect(reader.getByRole("heading", { name: "Round 2", exact: true })).toBeVisible();
  await expect(reader.getByRole("button", { name: /^(Delete|Pin|Show)$/ })).toHaveCount(0);
  await expectAccessible(reader);

  await page.getByRole("button", { name: "Revoke link" }).click();
  await expect(page.getByRole("button", { name: "Create link" })).toBeVisible();
  expect((await reader.reload()).status()).toBe(404);
  await stranger.close();
});

test("the exported page opens from disk, offline, and a hostile name is text everywhere", async ({ page, server, context }, info) => {
  const expectOnlyText = async () => {
    await expect(page.getByRole("heading", { name: HOSTILE }).first()).toBeVisible();
    await expect(page.locator("main img, main script:not([type='application/json'])")).toHaveCount(0);
  };
  const expectWholeReport = async () => {
    await expectOnlyText();
    await expect(page.locator(".log-line").filter({ hasText: HOSTILE }).first()).toBeVisible();
    const chart = page.getByRole("img", { name: "Chart: Outcomes" });
    expect(await chart.evaluate((canvas) => globalThis.Chart.getChart(canvas).data.labels[0])).toBe(HOSTILE);
  };
  await simulate(server, HOSTILE, { name: HOSTILE });
  await page.goto("/history");
  await expectOnlyText();
  await page.getByRole("link", { name: HOSTILE }).click();
  await expectWholeReport();

  const file = await exported(page, "Web page", info.outputPath("report.html"));
  await context.setOffline(true);
  await page.goto(pathToFileURL(file).href);
  await expectWholeReport();
  await expectAccessible(page);
  await expectFitsPhone(page);
});

test("a run leaves as JSON, CSV, its scenario, Markdown and a picture", async ({ page, server, context }, info) => {
  const { id, scenario, ...result } = await simulate(server, "Dawn");
  await page.goto(`/runs/${id}`);
  const read = async (item) => readFileSync(await exported(page, item, info.outputPath("export")), "utf8");
  expect(JSON.parse(await read(/^JSON/))).toEqual(result);
  expect(JSON.parse(await read(/^Scenario With/))).toMatchObject({ sides: scenario.sides, seed: scenario.seed });
  expect(await read(/^CSV/)).toContain(`outcomes,Kaveh,fights,Fights,${result.sides[0].wins},,`);
  expect((await server.api("POST", "/api/v1/simulate", JSON.parse(await read(/^Scenario With/)))).metrics).toEqual(result.metrics);

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await choose(page, "Export", "Copy as Markdown");
  await expect(page.getByText("Copied as Markdown.")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(await read(/^Markdown/));

  const [picture] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Save Outcomes as PNG" }).click()]);
  expect(readFileSync(await picture.path()).toString("latin1", 1, 4)).toBe("PNG");
});

test("an experiment is kept, shared and run again like a simulation", async ({ page, server }) => {
  const sides = [{ fighters: [{ base: "kaveh" }] }, { fighters: [{ base: "bandit" }] }];
  const axes = [{ path: "sides[1].fighters[0].count", from: 1, to: 3 }];
  const { id, finding } = await server.api("POST", "/api/v1/lab/sweep", { scenario: { sides, trials: 100, seed: 3 }, axes });
  await page.goto((await server.api("PUT", `/api/v1/runs/${id}/share`)).path);
  await expect(page.locator(".finding")).toHaveText(finding);
  await expect(page.getByRole("img", { name: "Chart:" }).first()).toBeVisible();

  await page.goto("/history?kind=sweep");
  await page.locator("[data-run]").getByRole("link").click();
  await choose(page, "Run again", "With a new seed");
  await expect(page.getByText("Ran it again, with a new seed.")).toBeVisible();
  const again = await server.api("GET", `/api/v1${new URL(page.url()).pathname}`);
  expect(again.kind).toBe("sweep");
  expect(again.result.seed).not.toBe(3);
});

test("a stored experiment runs again, and opens its points, under the rules that it had", async ({ page, server }) => {
  const sides = [{ fighters: [{ base: "kaveh" }] }, { fighters: [{ base: "bandit", count: 4 }] }];
  const axes = [{ path: "sides[0].fighters[0].weapon", values: ["sword", "greatsword"] }];
  const { id, tables } = await server.api("POST", "/api/v1/lab/sweep", { scenario: { sides, trials: 100, seed: 3 }, axes });
  await server.api("POST", "/api/v1/workspace/changes", { system: "3d6", changes: [{ path: "formulas.toughness", value: "0" }] });
  await server.api("POST", "/api/v1/workspace/changes", { system: "3d6", changes: [{ path: "library.weapons.greatsword.damage", value: 1 }] });

  await page.goto(`/runs/${id}`);
  await choose(page, "Run again", "With the same seed");
  await expect(page.getByText("Ran it again, with the same seed.")).toBeVisible();
  expect((await server.api("GET", `/api/v1${new URL(page.url()).pathname}`)).result.tables).toEqual(tables);

  for (const path of [`/runs/${id}`, `/lab/sweep?run=${id}`]) {
    await page.goto(path);
    await page.getByRole("row", { name: "Greatsword", includeHidden: true }).locator(".point").first().dispatchEvent("click");
    await expect(firstSide(page).locator(".sheet-gear")).toContainText("Greatsword");
    await expect(sheetNumber(firstSide(page), "Toughness")).toHaveText("6");
  }
});

test("stored exact odds have no seed to run again with", async ({ page, server }) => {
  const { id } = await server.api("POST", "/api/v1/lab/odds", { scenario: DUEL });
  await page.goto(`/runs/${id}`);
  await expect(page.getByRole("button", { name: "Export", exact: true })).toBeVisible();
  await expect(page.getByRole("button", { name: "Run again" })).toHaveCount(0);
});
