//! Editing the workspace: conflicts, deletions, saved parties and scenarios, and the journal.

use serde_json::{Value, json};

use crate::harness::{Client, Reply, Server};

pub const SWORD: &str = "3d6.library.weapons.sword";

pub fn change(api: &Client, path: &str, value: &Value) -> Reply {
    api.post("/api/v1/workspace/changes", &json!({"system": "3d6", "changes": [{"path": path, "value": value}]}))
}

pub fn set(api: &Client, path: &str, value: impl Into<Value>) -> Value {
    change(api, path, &value.into()).expect(200).json()
}

pub fn item(api: &Client, item: &str) -> Value {
    api.get(&format!("/api/v1/workspace/items/{item}")).expect(200).json()
}

pub fn whole(api: &Client) -> Value {
    api.get("/api/v1/workspace").expect(200).json()
}

pub fn fight(first: &Value, second: &str) -> Value {
    json!({"sides": [{"fighters": [first]}, {"fighters": [{"base": second}]}], "trials": 500, "seed": 3})
}

fn revert(api: &Client, edited: &Value, body: &Value) -> Reply {
    api.post(&format!("/api/v1/journal/{}/revert", edited["journal_entry"]), body)
}

#[test]
fn an_edit_is_worded_changes_fights_and_outlasts_a_restart() {
    let mut server = Server::start();
    let duel = fight(&json!({"base": "kaveh", "weapon": "sword"}), "roshan");
    let wins = |api: &Client| api.post("/api/v1/simulate", &duel).expect(200).json()["sides"][0]["wins"].as_u64();
    let before = wins(&server.api());
    assert_eq!(set(&server.api(), "library.weapons.sword.damage", 9)["summary"], "Sword: damage 4 -> 9");
    let after = wins(&server.api());
    assert!(after > before);
    server.restart();
    assert_eq!(wins(&server.api()), after);
}

#[test]
fn one_faulty_change_keeps_out_all_the_others() {
    let server = Server::start();
    let (api, path) = (server.api(), "library.weapons.sword.damage");
    let changes = json!([{"path": "library.weapons.axe.damage", "value": 9}, {"path": path, "value": 2.5}]);
    let before = whole(&api);
    assert_eq!(api.post("/api/v1/workspace/changes", &json!({"changes": changes})).faulty_paths(), [path]);
    assert_eq!(whole(&api), before);
    assert_eq!(api.get("/api/v1/journal").json(), json!([]));
}

#[test]
fn two_tabs_conflict_over_one_item_and_not_over_two() {
    let server = Server::start();
    let api = server.api();
    let opened = |name: &str| json!({name: item(&api, name)["revision"]});
    let (sword, axe) = (opened(SWORD), opened("3d6.library.weapons.axe"));
    let save = |key: &str, damage: i64, revisions: &Value| {
        let changes = [json!({"path": format!("library.weapons.{key}.damage"), "value": damage})];
        api.post("/api/v1/workspace/changes", &json!({"changes": changes, "revisions": revisions}))
    };
    let saved = save("sword", 7, &sword).expect(200).json();
    save("axe", 8, &axe).expect(200);
    assert!(save("sword", 9, &sword).expect(409).text.contains("Sword changed somewhere else"));
    assert_eq!(item(&api, SWORD)["value"]["damage"], 7);
    save("sword", 9, &saved["revisions"]).expect(200);
    assert!(save("sword", 1, &json!({SWORD: "new"})).expect(409).text.contains("exists already"));
}

#[test]
fn of_many_saves_at_once_from_one_revision_exactly_one_wins() {
    let server = Server::start();
    let api = server.api();
    let revisions = json!({SWORD: item(&api, SWORD)["revision"]});
    let save = |damage: i64| {
        let changes = [json!({"path": "library.weapons.sword.damage", "value": damage})];
        api.post("/api/v1/workspace/changes", &json!({"changes": changes, "revisions": revisions})).status
    };
    let mut statuses = std::thread::scope(|scope| {
        [5, 6, 7, 8, 9, 10].map(|damage| scope.spawn(move || save(damage))).map(|thread| thread.join().unwrap())
    });
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 409, 409, 409, 409, 409]);
}

#[test]
fn deleting_what_is_in_use_names_every_user() {
    let server = Server::start();
    let api = server.api();
    set(&api, "library.weapons.flail", json!({"damage": 5}));
    set(&api, "library.fighters.ogre", json!({"name": "Ogre"}));
    set(&api, "custom_stats.grit", json!({}));
    let ogre = json!({"base": "Ogre", "weapon": "Flail", "custom": {"grit": 2}});
    api.post("/api/v1/parties", &json!({"name": "Brutes", "side": {"fighters": [ogre]}})).expect(201);
    api.post("/api/v1/scenarios", &json!({"name": "Bridge", "scenario": fight(&ogre, "kaveh")})).expect(201);
    let rounds = json!({"value": 5, "tolerance": 1});
    api.post("/api/v1/targets", &json!({"name": "Even", "rounds": rounds, "scenario": fight(&ogre, "kaveh")}))
        .expect(201);

    for path in ["library.fighters.ogre", "library.weapons.flail", "custom_stats.grit"] {
        let refusal = change(&api, path, &Value::Null);
        assert_eq!(refusal.faulty_paths(), [path]);
        let message = refusal.json()["errors"][0]["message"].as_str().unwrap().to_owned();
        assert!(
            message.contains(r#"the party "Brutes", the saved scenario "Bridge" and the target "Even""#),
            "{message}"
        );
    }
    assert_eq!(item(&api, "3d6.library.fighters.ogre")["users"].as_array().unwrap().len(), 3);
    for path in ["parties/brutes", "scenarios/bridge", "targets/even"] {
        api.delete(&format!("/api/v1/{path}")).expect(200);
    }
    assert_eq!(set(&api, "library.fighters.ogre", Value::Null)["summary"], "Ogre: fighter removed");
}

#[test]
fn a_saved_scenario_follows_the_library_except_where_it_was_set_by_hand() {
    let server = Server::start();
    let api = server.api();
    let kaveh = item(&api, "3d6.library.fighters.kaveh")["value"].clone();
    let mut scenario = fight(&json!({"base": "kaveh", "str": kaveh["str"]}), "roshan");
    scenario["rules"] = json!({"gang_up": item(&api, "3d6.rules.gang_up")["value"]["enabled"]});
    let saved = api.post("/api/v1/scenarios", &json!({"name": "Duel", "scenario": scenario})).expect(201).json();
    assert_eq!(saved["scenario"]["sides"][0]["fighters"], scenario["sides"][0]["fighters"]);
    assert_eq!(saved["scenario"]["rules"], scenario["rules"]);
    assert_eq!(api.put("/api/v1/scenarios/duel", &saved).expect(200).json(), saved);
}

#[test]
fn saved_things_have_distinct_names_revisions_and_named_faults() {
    let server = Server::start();
    let api = server.api();
    let party = |name: &str, count: Value| json!({"name": name, "system": "hack100", "side": {"fighters": [{"base": "brawler", "count": count}]}});
    let mut first = api.post("/api/v1/parties", &party("../Mob", json!(2))).expect(201).json();
    assert_eq!(first["key"], "mob");
    api.post("/api/v1/parties", &party("../MOB", json!(2))).expect(409);
    assert_eq!(api.post("/api/v1/parties", &party("Mob!", json!(2))).expect(201).json()["key"], "mob_2");
    assert_eq!(api.post("/api/v1/parties", &party(" ", json!(0))).faulty_paths(), ["name", "side.fighters[0].count"]);

    first["side"]["fighters"][0]["count"] = json!(3);
    api.put("/api/v1/parties/mob", &first).expect(200);
    assert_eq!(api.get("/api/v1/journal").json()[0]["summary"], "../Mob (party): Brawler: count 2 -> 3");
    api.put("/api/v1/parties/mob", &first).expect(409);
    api.delete(&format!("/api/v1/parties/mob?revision={}", first["revision"].as_str().unwrap())).expect(409);
    api.delete("/api/v1/parties/mob").expect(200);
    api.delete("/api/v1/parties/mob").expect(404);
}

#[test]
fn a_scenarios_overrides_become_the_workspaces_own() {
    let server = Server::start();
    let api = server.api();
    let mut scenario = fight(&json!({"base": "kaveh", "weapon": "sword"}), "roshan");
    scenario["library"] = json!({"weapons": {"sword": {"damage": 5}}});
    scenario["rules"] = json!({"core": {"attack_tn": 14}});
    let adopted = api.post("/api/v1/workspace/adopt", &json!({"scenario": scenario})).expect(200).json();
    assert_eq!(adopted["differences"].as_array().unwrap().len(), 2, "{adopted}");
    assert_eq!(item(&api, "3d6.rules.core")["value"]["attack_tn"], 14);
    api.post("/api/v1/workspace/reset", &json!({"parts": ["3d6.rules"]})).expect(200);
    let core = item(&api, "3d6.rules.core");
    assert_eq!((&core["value"], &item(&api, SWORD)["value"]["damage"]), (&core["built_in"], &json!(5)));
    assert_eq!(api.post("/api/v1/workspace/reset", &json!({"parts": ["3d6.rule"]})).faulty_paths(), ["parts"]);
}

#[test]
fn reverting_keeps_later_edits_and_asks_before_overwriting_one() {
    let server = Server::start();
    let api = server.api();
    let first = set(&api, "library.weapons.sword.damage", 5);
    set(&api, "library.weapons.sword.name", "Shamshir");
    set(&api, "library.weapons.axe.damage", 9);
    set(&api, "library.weapons.sword.damage", 6);
    assert!(revert(&api, &first, &json!({})).expect(409).text.contains("Shamshir changed again"));
    revert(&api, &first, &json!({"overwrite": true})).expect(200);
    let sword = item(&api, SWORD)["value"].clone();
    assert_eq!((&sword["damage"], &sword["name"]), (&json!(4), &json!("Shamshir")));

    let history = api.get(&format!("/api/v1/journal?item={SWORD}")).json();
    assert_eq!(history.as_array().unwrap().len(), 4);
    assert_eq!(history[3]["reverted_by"], history[0]["id"]);
    assert_eq!(revert(&api, &first, &json!({})).expect(200).json()["journal_entry"], Value::Null);
    api.post("/api/v1/journal/99/revert", &json!({})).expect(404);
}

#[test]
fn a_revert_that_overwriting_would_not_help_is_no_conflict() {
    let server = Server::start();
    let api = server.api();
    let added = set(&api, "library.weapons.falx", json!({"damage": 6}));
    let sharpened = set(&api, "library.weapons.falx.damage", 7);
    let party = json!({"name": "Dacians", "side": {"fighters": [{"base": "bandit", "weapon": "falx"}]}});
    api.post("/api/v1/parties", &party).expect(201);
    assert!(revert(&api, &added, &json!({})).expect(422).text.contains("is used by"));
    api.delete("/api/v1/parties/dacians").expect(200);

    let [_, disarmed, _] = ["falx", "sword", "club"].map(|it| set(&api, "library.fighters.kaveh.weapon", it));
    set(&api, "library.weapons.falx", Value::Null);
    assert!(revert(&api, &sharpened, &json!({})).expect(422).text.contains("Revert the deletion first"));
    assert!(revert(&api, &disarmed, &json!({})).expect(422).text.contains("not a known weapon"));
}

#[test]
fn reverting_every_entry_in_turn_passes_through_every_earlier_state() {
    let server = Server::start();
    let api = server.api();
    let edits = [
        ("custom_stats.grit", json!({"default": 1})),
        ("library.fighters.kaveh.custom.grit", json!(3)),
        ("library.fighters.ogre", json!({"custom": {"grit": 5}})),
        ("rules.gang_up", json!({"enabled": false, "bonus": 2})),
        ("formulas.toughness", json!("end + 1")),
        ("house_rules.fury", json!({"amount": 2})),
        ("custom_stats.grit", Value::Null),
        ("library.fighters.ogre", Value::Null),
    ];
    let steps = edits.map(|(path, value)| (whole(&api), set(&api, path, value)));
    for (before, edited) in steps.iter().rev() {
        revert(&api, edited, &json!({})).expect(200);
        assert!(whole(&api) == *before, "after reverting {}", edited["summary"]);
    }
}

#[test]
fn an_address_that_a_proxy_would_cache_tells_nothing_of_the_workspace() {
    let server = Server::start();
    set(&server.api(), "library.fighters.villain.str", 5);
    let path = "/api/v1/library/3d6/fighters/vil";
    assert!(server.owner().get(path).expect(404).text.contains("villain"));
    assert!(!server.owner().get(&format!("{path}.css")).text.contains("villain"));
}

#[test]
fn a_changed_default_reaches_those_who_had_it_and_marks_nobody_as_edited() {
    let mut server = Server::start();
    set(&server.api(), "custom_stats.grit", json!({"default": 1}));
    set(&server.api(), "library.fighters.kaveh.custom.grit", 5);
    set(&server.api(), "custom_stats.grit.default", 3);
    server.restart();
    for (key, grit, source) in [("kaveh", 5, "edited"), ("bandit", 3, "built_in")] {
        let entry = server.api().get(&format!("/api/v1/library/3d6/fighters/{key}")).expect(200).json();
        assert_eq!((&entry["values"]["custom"]["grit"], &entry["source"]), (&json!(grit), &json!(source)));
    }
}

#[test]
fn reverting_a_new_stat_asks_before_it_takes_a_later_fighters_value() {
    let server = Server::start();
    let api = server.api();
    let added = set(&api, "custom_stats.grit", json!({}));
    set(&api, "library.fighters.ogre", json!({"custom": {"grit": 7}}));
    assert!(revert(&api, &added, &json!({})).expect(409).text.contains("Ogre"));
    revert(&api, &added, &json!({"overwrite": true})).expect(200);
}

#[test]
fn a_preset_still_runs_when_its_fighter_has_been_deleted() {
    let server = Server::start();
    let api = server.api();
    set(&api, "library.fighters.caravan_guard", Value::Null);
    let presets = api.get("/api/v1/systems/3d6").json()["presets"].take();
    let preset =
        presets.as_array().unwrap().iter().find(|it| it["scenario"]["sides"].to_string().contains("caravan_guard"));
    let mut scenario = preset.unwrap()["scenario"].clone();
    scenario["trials"] = json!(10);
    api.post("/api/v1/simulate", &scenario).expect(200);
}
