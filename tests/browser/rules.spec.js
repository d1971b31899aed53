import { expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";
import { DUEL, control, finding, openScenario, run } from "./support/simulator.js";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const preview = (page) => page.getByRole("group", { name: "Preview" });
const inForce = async (server) => (await server.api("GET", "/api/v1/rules/3d6")).catalog;

async function save(page) {
  await button(page, "Save").click();
  await expect(page.getByText("No unsaved changes")).toBeVisible();
}

async function add(page, noun, name) {
  await button(page, `Add a ${noun}`).click();
  await page.getByRole("dialog").getByLabel("Name").fill(name);
  await button(page.getByRole("dialog"), "Add").click();
}

test("every module is listed with its origin, and can be found, changed and reset", async ({ page, server }) => {
  await page.goto("/rules#all");
  const { spec } = await inForce(server);
  await expect(page.locator('[id^="rule-"] [class*="origin-"]')).toHaveCount(spec.rules.length);
  await expect(page.locator("#origins")).toContainText("gi7b");
  await expect(page.locator("#changed-count")).toBeHidden();
  await expectAccessible(page);

  const card = page.locator("#rule-gang_up");
  await page.getByRole("searchbox").fill("gang-up");
  await expect(page.locator("#rule-spillover")).toBeHidden();
  await card.getByRole("switch").check();
  await control(page, "rules.gang_up.most").fill("2");
  await save(page);
  expect((await inForce(server)).rules.gang_up).toMatchObject({ enabled: true, most: 2 });

  await page.reload();
  await page.getByRole("searchbox").fill("");
  await page.getByRole("link", { name: "What is changed" }).click();
  await expect(page.getByRole("article")).toHaveText([/Turned on/]);
  await button(card, "Reset Gang up").click();
  await save(page);
  expect((await inForce(server)).rules.gang_up).toMatchObject({ enabled: false, most: 3 });
  await page.getByRole("link", { name: "All sections" }).click();
  await expectFitsPhone(page);
});

test("the page opens on what is changed and how to add a rule, with the rest a section at a time", async ({ page, server }) => {
  await page.goto("/rules/3d6");
  await expect(page.getByText("Nothing yet: every rule is as its game gives it.")).toBeVisible();
  await expect(page.getByRole("article")).toHaveCount(0);
  await expectAccessible(page);
  await page.getByRole("navigation", { name: "Contents" }).getByRole("link", { name: "Magic" }).click();
  await expect(page.getByRole("article")).toHaveText([/Casting/, /Toll of Magic/, /Lasting conditions/]);

  await server.change("rules.morale", true);
  await page.goto("/rules");
  await expect(page.getByRole("article")).toHaveText([/Morale.*Turned on/]);
  await page.getByRole("link", { name: "Add a house rule" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill("Fury");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("article")).toHaveText([/Fury/]);
});

test("a roll-under game with flat damage and four wound levels is entered and simulated", async ({ page, server }) => {
  await page.goto("/rules/3d6#all");
  const field = (path) => control(page, `rules.${path}`);
  await field("chain.attack.direction").selectOption("under");
  await expect(field("chain.defense.tn")).toHaveAccessibleDescription(/goes the other way/);
  for (const roll of ["defense", "toughness"]) await field(`chain.${roll}.direction`).selectOption("under");
  await field("chain.attack.always_fails").fill("17, 18");
  await field("chain.defense.tn").selectOption("margin");
  await field("chain.damage.amount").selectOption("flat");
  await field("core.attack_tn").fill("6");
  await button(page.locator("#rule-core"), "Add a row").click();
  const levels = ["grazed", "hurt", "maimed", "dying"].map((name, at) => ({ name, short_by: 1 + 2 * at, boxes: 1, penalty: at }));
  for (const [row, level] of levels.entries()) {
    for (const [column, value] of Object.entries(level)) await field(`core.levels[${row}].${column}`).fill(String(value));
  }
  await save(page);

  await openScenario(page, DUEL);
  await expect(page.getByRole("img", { name: "Dying: 0 of 1 marked" }).first()).toBeVisible();
  await run(page);
  await expect(finding(page)).toContainText("Kaveh wins");
  await expect(page.locator("#metrics")).toContainText(/maimed/i);
  await expect(page.locator("#log")).toContainText(/needing -?\d+ or under/);

  const chain = {
    attack: { direction: "under", always_fails: [17, 18] },
    defense: { direction: "under", tn: "margin" },
    damage: { amount: "flat" },
    toughness: { direction: "under" },
  };
  const entered = await server.api("POST", "/api/v1/simulate", DUEL);
  const written = await server.api("POST", "/api/v1/simulate", { ...DUEL, standalone: true, rules: { chain, core: { attack_tn: 6, levels } } });
  expect(entered.sides).toEqual(written.sides);
  expect(entered.rolls.damage.mean).toBe(0);
  expect(entered.rolls.toughness.mean).toBeGreaterThan(0);
});

test("a formula's fault is pointed at, and a new stat works in it at once", async ({ page, server, allowStatus }) => {
  allowStatus(422);
  await page.goto("/rules/3d6#all");
  const formula = control(page, "formulas.toughness");
  await page.getByLabel("Preview on").selectOption("kaveh");
  await formula.fill("end + true_grit + protection");
  await expect(page.locator(".formula-pointer mark")).toHaveText("true_grit");
  await button(page, "Save").click();
  await expect(formula).toBeFocused();

  await add(page, "stat", "True grit");
  await control(page, "custom_stats.true_grit.default").fill("2");
  await expect(preview(page)).toContainText("6 → 8end (3) + true_grit (2) + protection (3)");
  await expect(page.locator(".rules-variables")).toContainText("true_grit");
  await save(page);

  await page.goto("/library/3d6/fighters/kaveh");
  await page.getByLabel("True grit").fill("4");
  await expect(page.locator("#sheet")).toContainText("true_grit (4)");
  await save(page);
  await expect.poll(async () => (await inForce(server)).library.fighters.kaveh.custom).toEqual({ true_grit: 4 });
});

test("a house rule is made in a form, reads as a sentence, and is named in logs", async ({ page, server }) => {
  await page.goto("/rules/3d6#all");
  await add(page, "house rule", "Giant slayer");
  const card = page.locator("#house_rule-giant_slayer");
  await expect(card).toContainText("Always: +1 to attack rolls.");
  for (const condition of ["until_round", "foe_tag", "wounded"]) {
    await card.getByLabel("Condition to add").selectOption(condition);
    await button(card, "Add the condition").click();
  }
  await control(page, "house_rules.giant_slayer.when.until_round").fill("3");
  await control(page, "house_rules.giant_slayer.when.foe_tag").fill("Giant");
  await control(page, "house_rules.giant_slayer.when.wounded").selectOption("No");
  await card.getByLabel("Amount").fill("2");
  const sentence = "Up to round 3, when the foe or its gear has the tag “giant” and the fighter is not wounded: +2 to attack rolls.";
  await expect(card).toContainText(sentence);
  await expect(card.locator(".trial-body:not([aria-busy])")).toContainText("Giant slayer never");
  await expectAccessible(page);
  await save(page);
  await page.reload();
  await expect(card).toContainText(sentence);

  await openScenario(page, { ...DUEL, sides: [DUEL.sides[0], { fighters: [{ base: "roshan", tags: ["giant"] }] }] });
  await run(page);
  await expect(page.locator("#log")).toContainText("Giant slayer");

  await page.goto("/rules/3d6#all");
  await button(card, "Delete Giant slayer").click();
  await save(page);
  expect((await inForce(server)).house_rules).toEqual({});
});

test("a mode is added with its own split, and the simulator offers it", async ({ page, server }) => {
  await page.goto("/rules/3d6#all");
  await add(page, "mode", "All out");
  await control(page, "modes.all_out.zones_off.attacks").fill("3");
  await control(page, "modes.all_out.zones_off.defenses").fill("0");
  await save(page);
  expect((await server.api("POST", "/api/v1/simulate", { ...DUEL, mode: "all_out" })).rolls.defense.mean).toBe(0);
  await openScenario(page, DUEL);
  await page.getByLabel("Mode", { exact: true }).selectOption({ label: "All out" });
});

test("two tabs conflict only over the same rule, and what was typed stays", async ({ page, server, allowStatus }) => {
  allowStatus(409);
  const elsewhere = (path, value) => server.api("POST", "/api/v1/workspace/changes", { system: "3d6", changes: [{ path, value }] });
  const tn = control(page, "rules.core.attack_tn");
  await page.goto("/rules/3d6#all");
  await elsewhere("rules.flanking", true);
  await tn.fill("11");
  await save(page);

  await tn.fill("12");
  await elsewhere("rules.core.attack_tn", 9);
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("changed somewhere else");
  await expect(tn).toHaveValue("12");
  expect((await inForce(server)).rules.core.attack_tn).toBe(9);

  await button(page, "Save mine anyway").click();
  await expect(page.getByText("No unsaved changes")).toBeVisible();
  await expect(page.locator("#rule-flanking").getByRole("switch")).toBeChecked();
  expect((await inForce(server)).rules.core.attack_tn).toBe(12);
});

test("leaving unsaved rules asks first", async ({ page }) => {
  await page.goto("/rules/hack100#all");
  await expectAccessible(page);
  await page.getByRole("switch").first().click();
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss().then(() => dialog.type()));
  await page.getByRole("link", { name: "Library", exact: true }).click({ noWaitAfter: true });
  expect(await asked).toBe("beforeunload");
  await button(page, "Discard").click();
  await button(page.getByRole("dialog"), "Discard").click();
  await expect(page.getByText("No unsaved changes")).toBeVisible();
});

test("a faulty amount does not block Save once it is hidden", async ({ page, server }) => {
  await page.goto("/rules/3d6#all");
  await add(page, "house rule", "Bold");
  const card = page.locator("#house_rule-bold");
  await card.getByLabel("Amount").fill("lots");
  await control(page, "house_rules.bold.effect").selectOption("advantage");
  await expect(card.getByLabel("Amount")).toBeHidden();
  await save(page);
  expect((await inForce(server)).house_rules.bold.effect).toBe("advantage");
});

test("a stat whose name means something in formulas gets a word of its own", async ({ page, server }) => {
  await page.goto("/rules/3d6#all");
  await add(page, "stat", "Luck");
  await expect(page.locator("#custom-stats")).toContainText("In formulas and written rules, write luck_2.");
  await save(page);
  expect((await inForce(server)).custom_stats.luck_2.name).toBe("Luck");
});

test("deleting a stat says whose values go with it", async ({ page, server }) => {
  const changes = [{ path: "custom_stats.grit", value: {} }, { path: "library.fighters.kaveh.custom.grit", value: 5 }];
  for (const change of changes) await server.api("POST", "/api/v1/workspace/changes", { changes: [change] });
  await page.goto("/rules/3d6#all");
  const warning = page.getByText("Saving also deletes what Kaveh had in this stat.");
  await expect(warning).toBeHidden();
  await button(page, "Delete Grit").click();
  await expect(warning).toBeVisible();
  await expectAccessible(page);
  await button(page, "Bring back Grit").click();
  await expect(warning).toBeHidden();
});

test("a house rule whose tag is blank is not saved as one for everyone", async ({ page, server, allowStatus }) => {
  allowStatus(422);
  await page.goto("/rules/3d6#all");
  await add(page, "house rule", "Slayer");
  const card = page.locator("#house_rule-slayer");
  await card.getByLabel("Condition to add").selectOption("foe_tag");
  await button(card, "Add the condition").click();
  await button(page, "Save").click();
  await expect(card).toContainText("Enter a tag, or remove this.");
  await expect(card).not.toContainText("Always");
  expect((await inForce(server)).house_rules).toEqual({});
});

test("menus tell two entries of one name apart", async ({ page, server }) => {
  const changes = [{ path: "library.weapons.axe_2", value: { name: "Axe" } }, { path: "library.fighters.twin", value: { name: "Kaveh" } }];
  await server.api("POST", "/api/v1/workspace/changes", { changes });
  await page.goto("/rules/3d6#all");
  await expect(page.getByLabel("Preview on").locator("option", { hasText: "Kaveh" })).toHaveText(["Kaveh (kaveh)", "Kaveh (twin)"]);
  await page.goto("/library/3d6/fighters/kaveh");
  await expect(page.getByLabel("Weapon", { exact: true }).locator("option", { hasText: /^Axe/ })).toHaveText(["Axe (axe)", "Axe (axe_2)"]);
});
