//! Abilities and written house rules: saving, trying and measuring them.

use serde_json::{Value, json};

use crate::harness::{Client, Server};
use crate::snapshots::{restore, save};
use crate::workspace::{item, whole};

const KEEN: &str = "about \"It aims well.\"\nnumber by \"Bonus\" = 4 from 0 to 9\nbefore to_hit\n  add by";
const ABILITIES: &str = "/api/v1/library/d20/abilities";

fn mirror(abilities: &[&str]) -> Value {
    let sides = [json!({"base": "veteran", "abilities": abilities}), json!({"base": "veteran"})];
    json!({"system": "d20", "sides": sides.map(|it| json!({"fighters": [it]})), "trials": 500, "seed": 1})
}

fn add_keen(api: &Client) {
    api.post(ABILITIES, &json!({"values": {"name": "Keen", "source": KEEN}})).expect(201);
}

#[test]
fn an_ability_is_checked_kept_restored_and_reverted_like_any_entry() {
    let mut server = Server::start();
    let api = server.api();
    let refused = api.post(ABILITIES, &json!({"values": {"name": "Odd", "source": "before to_hit\n  add luk"}}));
    let fault = refused.expect(422).json()["errors"][0].clone();
    assert_eq!(
        ["path", "line", "column", "position", "end"].map(|key| fault[key].clone()),
        [json!("source"), json!(2), json!(7), json!(20), json!(23)]
    );

    add_keen(&api);
    let (plain, snapshot) = (whole(&api), save(&api, "Plain"));
    api.patch(&format!("{ABILITIES}/keen"), &json!({"values": {"parameters": {"by": 6}}})).expect(200);
    api.patch(&format!("{ABILITIES}/second_wind"), &json!({"values": {"parameters": {"regained": "2d4"}}})).expect(200);
    let edited = whole(&api);
    server.restart();
    let api = server.api();
    assert!(whole(&api) == edited);

    let restored = restore(&api, &snapshot).expect(200).json();
    assert!(whole(&api) == plain);
    api.post(&format!("/api/v1/journal/{}/revert", restored["journal_entry"]), &json!({})).expect(200);
    assert_eq!(item(&api, "d20.library.abilities.keen")["value"]["parameters"], json!({"by": 6}));
}

#[test]
fn the_lab_flips_an_ability_and_sweeps_its_parameter() {
    let server = Server::start();
    let api = server.api();
    add_keen(&api);
    let impact = api.post("/api/v1/lab/impact", &json!({"scenario": mirror(&["keen"])})).expect(200).json();
    let top = &impact["tables"]["ranking"]["rows"][0];
    assert_eq!([&top[0], &top[1]], ["Keen", "Your ability"]);

    let axis = json!({"path": "library.abilities.keen.parameters.by", "values": [0, 9]});
    let sweep =
        api.post("/api/v1/lab/sweep", &json!({"scenario": mirror(&["keen"]), "axes": [axis]})).expect(200).json();
    assert!(sweep["finding"].as_str().unwrap().contains("Keen's Bonus"), "{}", sweep["finding"]);
}

#[test]
fn a_guest_can_check_and_try_a_rule_and_nothing_is_stored() {
    let server = Server::with(&[("PUBLIC_SIMULATOR", "true")]);
    let (guest, before) = (server.guest().header("x-requested-with", "fetch"), whole(&server.api()));
    let draft = json!({"kind": "ability", "source": KEEN, "scenario": {"system": "d20"}, "line": 4});
    let checked = guest.post("/api/v1/language/check", &draft).expect(200).json();
    assert_eq!((&checked["problems"], &checked["parameters"][0]["key"]), (&json!([]), &json!("by")));
    assert!(checked["completions"]["here"].as_array().unwrap().iter().any(|it| it["text"] == "by"));

    let asked = json!({"kind": "ability", "rule": {"name": "Keen", "source": KEEN}, "scenario": mirror(&[])});
    let trial = guest.post("/api/v1/language/trial", &asked).expect(200).json();
    assert!(trial["finding"].as_str().unwrap().starts_with("“Keen” raises the win rate of Veteran (1)"), "{trial}");
    assert!(trial["setting"].as_str().unwrap().contains("given to Veteran (1)"));
    let fired = &trial["tables"][1]["rows"][0];
    assert!(fired[1]["value"].as_f64().unwrap() > 2.0 && fired[2]["value"] == 0.0, "{fired}");
    assert!(trial["excerpts"][0]["lines"].to_string().contains("Keen"));
    assert!(whole(&server.api()) == before);
}
