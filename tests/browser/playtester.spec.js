import { readFileSync } from "node:fs";

import { answerWith } from "../mock-provider/mock.js";
import { expect, expectAccessible, expectFitsPhone, test as base } from "./support/fixtures.js";
import { button, card, suggestion, test } from "./support/playtester.js";

const COUNT = "sides[1].fighters[0].count";
const DUEL = { sides: [{ fighters: [{ base: "kaveh" }] }, { fighters: [{ base: "roshan" }] }], trials: 2000, seed: 7 };

async function openRun(page, server) {
  const { id } = await server.api("POST", "/api/v1/simulate", DUEL);
  await page.goto(`/runs/${id}`);
}

test("a designer asks after a run, reloads, tries a card, applies one and follows up", async ({ page, mock }) => {
  const faulty = suggestion("Typo", "rules.gangup", true);
  const suggestions = [suggestion("Two foes", COUNT, 2), suggestion("Crowds", "rules.gang_up", true), faulty];
  mock.script({ text: answerWith(suggestions), hold: true }, { text: JSON.stringify({ suggestions: [faulty] }) });
  await page.goto("/");
  await page.locator("#run").click();
  await page.getByLabel("Your question").fill("Is it fair?");
  await page.getByRole("combobox", { name: "Model" }).selectOption("ollama/mock:latest");
  await button(page, "Ask Playtester").click();
  await expect(page.locator(".answer strong")).toHaveText("lopsided");
  expect(mock.requests()[0].path).toBe("/api/chat");

  await page.reload();
  await expect(page.locator(".answer")).toHaveText(/کاوه ⚔ wins too often\.\s*$/);
  mock.release();
  await expect(
    card(page, "Two foes")
      .getByRole("row", { name: /^Wins for/ })
      .first(),
  ).toContainText(/−[\d.]+ ±\s[\d.]+ points/);
  await expect(card(page, "Typo")).toContainText('Did you mean "gang_up"?');
  await expect(card(page, "Typo").getByRole("button")).toHaveCount(0);
  await expectAccessible(page);

  const measured = await card(page, "Two foes")
    .getByRole("row", { name: /^Wins for/ })
    .last()
    .getByRole("cell")
    .nth(1)
    .innerText();
  await button(card(page, "Two foes"), "Try in the simulator").click();
  await expect(page.locator(".finding").first()).toContainText(measured);

  await button(card(page, "Crowds"), "Apply…").click();
  await expect(page.getByRole("dialog")).toContainText("Gang up: off → on");
  await button(page.getByRole("dialog"), "Apply").click();
  await expect(card(page, "Crowds")).toContainText("Applied");

  mock.script({ text: "Because of luck." });
  await page.getByLabel("Follow-up question").fill("Why?");
  await page.keyboard.press("Enter");
  await expect(page.locator(".answer").last()).toHaveText("Because of luck.");
  await expectFitsPhone(page);
});

test("a goal is tried for, and the analysis is found, downloaded and deleted", async ({ page, server, mock }) => {
  mock.script({}, { text: answerWith([], "Number 1 meets it.") });
  await openRun(page, server);
  await page.getByLabel("A goal").fill("An even fight");
  await button(page, "Ask Playtester").click();
  await expect(page.locator(".turn h3")).toHaveText(["Try 1", "Verdict"]);

  await page.goto("/playtester");
  await expect(page.getByRole("region", { name: "Providers" })).toContainText("deepseek-v4-pro");
  await expectAccessible(page);
  await page.getByRole("searchbox").fill("dragons");
  await expect(page.getByText("No analysis has all of those words.")).toBeVisible();
  await page.getByRole("searchbox").fill("meets");
  await page.getByRole("link", { name: "Kaveh v Roshan" }).click();
  await expect(card(page, "A second foe")).toContainText("saves this fight as a new scenario");
  await expectAccessible(page);

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download", exact: true }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain("Number 1 meets it.");
  await button(page, "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page.getByText("Nothing has been asked yet")).toBeVisible();
});

test("a hostile answer loads nothing, and one that breaks or is cancelled is marked", async ({ page, server, mock }) => {
  const trap = `${mock.url}/trap`;
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  mock.script({ text: `![chart](${trap}) <img src="${trap}"> <script>alert(1)</script> Half`, ending: "break" });
  await openRun(page, server);
  await button(page, "Ask Playtester").click();
  await expect(page.getByRole("alert")).toContainText("broke in the middle of the answer");
  await expect(page.locator(".answer")).toContainText("<script>alert(1)</script> Half");
  await expect(page.getByText("partial answer")).toBeVisible();
  expect(requested).not.toContain(trap);

  mock.script({ text: "Thinking aloud", hold: true });
  await button(page, "Ask Playtester").click();
  await expect(page.locator(".answer")).toHaveText("Thinking aloud");
  await button(page.locator(".conversation"), "Cancel").click();
  await expect(page.getByRole("alert")).toHaveText("You cancelled this. The answer above is incomplete.");
});

base("with no provider, a prompt is edited, shown and copied", async ({ page, context, server, allowStatus }) => {
  allowStatus(422);
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("/playtester");
  await page.getByRole("link", { name: "New prompt" }).click();
  await page.getByRole("textbox", { name: "Title" }).fill("Drama");
  await page.getByRole("textbox", { name: "Template" }).fill("Tell the story of {{ titel }}.");
  await button(page, "Save").click();
  await expect(page.getByText('Did you mean "title"?')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("textbox", { name: "Template" }).fill("Tell the story of {{ title }}.");
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { name: "Drama" })).toBeVisible();
  await expectFitsPhone(page);

  await openRun(page, server);
  await expect(page.getByRole("region", { name: "Playtester" })).toContainText(/DEEPSEEK_API_KEY.*OLLAMA_HOST/);
  await expect(button(page, "Ask Playtester")).toBeDisabled();
  await page.locator("select[name=prompt]").selectOption("Drama");
  await button(page, "Show the prompt").click();
  await button(page.getByRole("dialog"), "Copy").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/^Tell the story of Kaveh v Roshan\./);
  await expectAccessible(page);
});

base("with no provider, a reply is pasted back, measured, and mended in the same chat", async ({ page, server, allowStatus }) => {
  allowStatus(422);
  const dialog = page.getByRole("dialog");
  const paste = async (text) => {
    await dialog.getByLabel("The model's reply").fill(text);
    await button(dialog, "Measure its suggestions").click();
  };
  await openRun(page, server);
  await button(page, "Show the prompt").click();
  await paste(await dialog.locator("pre").innerText());
  await expect(dialog).toContainText("This is the prompt.");
  await expectAccessible(page);
  await paste(answerWith([suggestion("Two foes", COUNT, 2), suggestion("Typo", "rules.gangup", true)]));
  await expect(card(page, "Two foes")).toContainText(/−[\d.]+ ±\s[\d.]+ points/);

  await button(page, "Show the next message").click();
  await expect(dialog.locator("pre")).toContainText('Did you mean "gang_up"?');
  await expectFitsPhone(page);
  await paste(answerWith([suggestion("Crowds", "rules.gang_up", true)], "Mended."));
  await expect(button(card(page, "Crowds"), "Apply…")).toBeVisible();
});
