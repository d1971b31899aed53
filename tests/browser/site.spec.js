import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";

import { rewrite } from "./support/editor.js";
import { expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";
import { DUEL, control, finding, run } from "./support/simulator.js";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const link = (page, name) => page.getByRole("link", { name, exact: true });

/** Publishes the workspace as the owner would, and gives the file. */
async function publish(page, server) {
  await server.api("POST", "/api/v1/snapshots", { name: "Secret name" });
  await page.goto("/snapshots");
  await link(page, "Publish Secret name").click();
  await expect(page.getByRole("heading", { name: "What will be public" })).toBeVisible();
  const listed = await page.locator("main").textContent();
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Download index.html").click()]);
  const file = join(server.dir, "index.html");
  await download.saveAs(file);
  await page.goto("about:blank");
  return { file, listed };
}

function requestsOf(context) {
  const addresses = new Set();
  context.on("request", (request) => /^(blob|data):/.test(request.url()) || addresses.add(request.url().split("#")[0]));
  return addresses;
}

async function exported(page, format) {
  await page.locator("#result-actions, #answer-actions").getByRole("button", { name: "Export" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: new RegExp(`^${format}`) }).click()]);
  return readFileSync(await download.path(), "utf8");
}

test("a published snapshot plays from disk as on the server, and holds nothing private", async ({ page, context, server }) => {
  await server.change("house_rules.fury", { name: "Fury", source: "before attack if wounded\n  add 2" });
  await server.api("POST", "/api/v1/games", { name: "Mine" });
  await server.api("POST", "/api/v1/parties", { name: "Secret party", side: DUEL.sides[0] });
  const { presets } = await server.api("GET", "/api/v1/systems/3d6");
  const battle = { ...presets.find(({ key }) => key === "heroes_v_div").scenario, trials: 500, seed: 5 };
  await server.api("POST", "/api/v1/scenarios", { name: "Finale", scenario: battle });
  const onServer = await server.api("POST", "/api/v1/simulate", battle);
  const { file, listed } = await publish(page, server);
  for (const name of ["Fury", "Mine", "Finale"]) expect(listed).toContain(name);
  expect(listed).not.toMatch(/Secret party|game added/);
  expect(statSync(file).size).toBeLessThan(4e6);
  const contents = inflateSync(Buffer.from(/id="site-contents">([^<]*)/.exec(readFileSync(file, "utf8"))[1], "base64")).toString();
  expect(contents).toContain("Finale");
  expect(contents).not.toContain("Secret");

  const requests = requestsOf(context);
  await page.goto(pathToFileURL(file).href);
  await page.locator("#preset").selectOption("saved:finale");
  await expect(control(page, "seed")).toHaveValue("5");
  await run(page);
  expect(JSON.parse(await exported(page, "JSON")).sides).toEqual(onServer.sides);
  expect(await exported(page, "Web page")).toContain(await finding(page).textContent());
  await expect(page.locator("#log .log-line").first()).toBeVisible();
  await expect(page.locator("#results canvas").first()).toBeVisible();
  await button(page, "Compare Modes").click();
  await expect(page.locator("#comparison .finding")).toBeVisible();
  await expectAccessible(page);

  await button(page, "Write a house rule").click();
  await rewrite(page.getByRole("dialog"), "before attack\n  add 1");
  await expect(page.getByRole("dialog")).toContainText("+1 My rule");
  await button(page, "Use it in this fight").click();
  await expect(page.locator("#written")).toContainText("My rule");
  await page.reload();
  await expect(page.locator("#written")).toContainText("My rule");

  await link(page, "Rules").click();
  await expect(page.getByRole("article")).toHaveText([/Fury/]);
  await expect(button(page, "Save")).toBeHidden();
  await link(page, "Mine").click();
  await link(page, "Read the game’s file.").click();
  await expect(page.locator(".cm-content")).toContainText('game mine "Mine"');
  expect([...requests]).toEqual([pathToFileURL(file).href]);
});

test("under a path on a host, a link carries a scenario, the Lab works, and long work is cancelled", async ({ page, context, server }) => {
  const { file } = await publish(page, server);
  const host = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(readFileSync(file)));
  await once(host.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${host.address().port}/my/game/`;
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const requests = requestsOf(context);

  await page.goto(address);
  await control(page, "sides[1].fighters[0].count").fill("3");
  await expect(page.getByRole("group", { name: "Preview" })).toContainText("%");
  await button(page, "Copy link").click();
  await expect(page.getByText("Copied a link")).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  await control(page, "sides[1].fighters[0].count").fill("1");
  await page.goto(copied);
  await expect(control(page, "sides[1].fighters[0].count")).toHaveValue("3");

  await control(page, "trials").fill("100000000");
  await button(page, "Run").click();
  await expect(page.locator("#run-progress")).toContainText(/[1-9][\d,]* of 100,000,000 fights/);
  await button(page.locator("#run-progress"), "Cancel").click();
  await control(page, "trials").fill("1000");
  await run(page);
  await expect(finding(page)).toContainText("Roshan");

  await page.getByRole("navigation", { name: "Experiments on this scenario" }).getByRole("link", { name: "Sweep" }).click();
  await expect(page.locator("#answer .finding")).toBeVisible();
  expect(await exported(page, "CSV")).toContain("figures,2,first,Kaveh wins,");
  for (const experiment of ["Compare", "Rule impact", "Stat weights", "Tournament", "Balance", "Search", "Exact odds"]) {
    await link(page, experiment).click();
    await expect(link(page, experiment)).toHaveAttribute("aria-current", "page");
    await expect(page.locator("#start-note")).toContainText("Kaveh");
    await button(page, "Run").click();
    await expect(page.locator("#answer-actions")).toContainText("Export");
  }
  await page.goBack();
  await expect(link(page, "Search")).toHaveAttribute("aria-current", "page");
  await expectFitsPhone(page);
  expect([...requests]).toEqual([address]);
  host.close();
});
