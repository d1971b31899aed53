//! A designer's own games: making, editing, breaking, moving and playing them.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Cli, Client, Server};
use crate::snapshots::{restore, save};
use crate::workspace::{item, whole};

const GAME: &str = "/api/v1/games/ash";
const GUARD: &str = "ash.library.fighters.guard";

fn with_ash() -> Server {
    let server = Server::with(&[("PUBLIC_SIMULATOR", "true")]);
    assert_eq!(server.api().post("/api/v1/games", &json!({"name": "Ash"})).expect(201).json()["faults"], json!([]));
    server
}

fn source(api: &Client) -> String {
    api.get(GAME).expect(200).json()["source"].as_str().unwrap().to_owned()
}

fn duel() -> Value {
    let sides = [json!({"base": "guard", "skill": 3}), json!({"base": "raider"})];
    json!({"system": "ash", "sides": sides.map(|it| json!({"fighters": [it]})), "trials": 300, "seed": 2})
}

fn wins(api: &Client, scenario: &Value) -> Value {
    api.post("/api/v1/simulate", scenario).expect(200).json()["sides"].clone()
}

fn revert_the_last_edit(api: &Client) {
    let last = api.get("/api/v1/journal").json()[0]["id"].clone();
    api.post(&format!("/api/v1/journal/{last}/revert"), &json!({})).expect(200);
}

#[test]
fn a_new_game_is_on_every_page_of_the_owners_and_on_none_of_a_guests() {
    let mut server = with_ash();
    let before = wins(&server.api(), &duel());
    server.restart();
    assert_eq!(wins(&server.api(), &duel()), before);
    let owner = server.owner();
    for page in
        ["/", "/games", "/games/ash", "/rules/3d6", "/rules/ash", "/library/ash/fighters", "/library/ash/import"]
    {
        assert!(owner.get(page).expect(200).text.contains("Ash"), "{page}");
    }
    owner.get("/language?system=ash").expect(200);
    assert!(server.api().get("/api/v1/systems").text.contains("\"ash\""));
    assert!(!server.guest().get("/api/v1/systems").expect(200).text.contains("\"ash\""));
}

#[test]
fn a_copy_of_a_game_that_ships_plays_as_that_game_does() {
    let server = Server::start();
    let api = server.api();
    let games = api.get("/api/v1/games").json();
    let files: Vec<&Value> = games.as_array().unwrap().iter().filter(|game| game["source"].is_string()).collect();
    assert!(files.len() >= 4);
    for key in files.iter().map(|game| game["key"].as_str().unwrap()) {
        let copy = api.post("/api/v1/games", &json!({"name": "My \"copy\"", "copy": key})).expect(201).json();
        let mut scenario = api.get(&format!("/api/v1/systems/{key}")).json()["presets"][0]["scenario"].clone();
        [scenario["system"], scenario["seed"], scenario["trials"]] = [json!(key), json!(1), json!(100)];
        let original = wins(&api, &scenario);
        scenario["system"] = copy["key"].clone();
        assert_eq!(wins(&api, &scenario), original, "{key}");
    }
}

#[test]
fn a_stat_is_renamed_with_its_values_and_removed_only_when_asked_twice() {
    let server = with_ash();
    let api = server.api();
    api.post("/api/v1/scenarios", &json!({"name": "Duel", "scenario": duel()})).expect(201);
    let aim = json!({"name": "Aim", "source": "before to_hit\n  add skill"});
    api.post("/api/v1/library/ash/abilities", &json!({"values": aim})).expect(201);
    let (before, fights) = (whole(&api), wins(&api, &duel()));
    let edited = source(&api).replace("skill", "prowess");

    let losses = api.post(&format!("{GAME}/preview"), &json!({"source": edited})).expect(200).json()["losses"].clone();
    assert_eq!(losses[0]["text"], "Skill is gone, and with it what Raider and the saved scenario \"Duel\" had in it.");
    assert_eq!((&losses[0]["of"], &losses[0]["new_keys"]), (&json!("fighters.skill"), &json!(["prowess"])));
    assert!(losses[1]["text"].as_str().unwrap().starts_with("Aim no longer fits the game, and is turned off."));
    api.patch(GAME, &json!({"source": edited})).expect(422);
    assert!(whole(&api) == before);

    api.patch(GAME, &json!({"source": edited, "renamed": {"fighters.skill": "prowess"}, "accept_losses": true}))
        .expect(200);
    assert_eq!(wins(&api, &api.get("/api/v1/scenarios/duel").json()["scenario"]), fights);
    let kept = item(&api, "ash.library.abilities.aim")["value"].clone();
    assert_eq!((&kept["enabled"], &kept["source"]), (&json!(false), &aim["source"]));
    revert_the_last_edit(&api);
    assert!(whole(&api) == before);
}

#[test]
fn a_game_with_a_fault_keeps_its_file_and_its_library_and_harms_no_other() {
    let mut server = with_ash();
    let api = server.api();
    api.post("/api/v1/scenarios", &json!({"name": "Duel", "scenario": duel()})).expect(201);
    let on = json!({"system": "ash", "changes": [{"path": "rules.outnumbering.bonus", "value": 4}]});
    api.post("/api/v1/workspace/changes", &on).expect(200);
    let (sound, before, guard) = (source(&api), whole(&api), item(&api, GUARD)["value"].clone());
    let broken = sound.replace("2d6 + skill", "2d6 + skil");
    assert!(api.patch(GAME, &json!({"source": broken})).expect(200).json()["faults"][0]["line"].is_u64());
    assert!(api.post("/api/v1/simulate", &duel()).expect(422).text.contains("has a fault"));
    let snapshot = save(&api, "Broken");
    restore(&api, "built-in").expect(200);
    api.get(GAME).expect(404);
    restore(&api, &snapshot).expect(200);

    server.restart();
    let api = server.api();
    assert_eq!((source(&api), &item(&api, GUARD)["value"]), (broken, &guard));
    wins(&api, &crate::workspace::fight(&json!({"base": "kaveh"}), "bandit"));
    for page in ["/", "/games", "/games/ash", "/lab", "/targets", "/journal", "/snapshots/built-in"] {
        server.owner().get(page).expect(200);
    }
    api.patch(GAME, &json!({"source": sound})).expect(200);
    assert!(whole(&api) == before);
}

#[test]
fn a_game_is_renamed_moved_deleted_and_brought_back() {
    let (server, other) = (with_ash(), Server::start());
    let api = server.api();
    api.post("/api/v1/scenarios", &json!({"name": "Duel", "scenario": duel()})).expect(201);
    assert_eq!(api.patch(GAME, &json!({"name": "Ember"})).expect(200).json()["title"], "Ember");
    let file = json!({"source": api.get(&format!("{GAME}/download")).expect(200).text});
    api.post("/api/v1/games", &file).expect(409);
    assert_eq!(other.api().post("/api/v1/games", &file).expect(201).json()["title"], "Ember");
    api.patch("/api/v1/games/d20", &json!({"name": "Mine"})).expect(422);

    let (before, snapshot) = (whole(&api), save(&api, "With it"));
    api.delete(GAME).expect(200);
    assert!(whole(&api) == whole(&Server::start().api()));
    revert_the_last_edit(&api);
    assert!(whole(&api) == before);
    api.delete(GAME).expect(200);
    api.post(&format!("/api/v1/snapshots/{snapshot}/restore"), &json!({"parts": ["games.ash", "scenarios"]}))
        .expect(200);
    assert!(whole(&api) == before);
}

#[test]
fn a_run_and_an_exported_scenario_outlast_their_game() {
    let server = with_ash();
    let api = server.api();
    let run = api.post("/api/v1/simulate", &duel()).expect(200).json();
    let fight = format!("/api/v1/runs/{}/fights/7", run["id"].as_str().unwrap());
    let (log, file) = (api.get(&fight).expect(200).json(), api.post("/api/v1/simulator/export", &duel()).json());
    api.delete(GAME).expect(200);
    assert_eq!(api.get(&fight).expect(200).json(), log);

    let printed = Cli::new(&["run", "-", "--format", "json"]).stdin(file.to_string()).run().expect(0).json();
    let loaded = api.post("/api/v1/simulator/load", &file).expect(200).json()["scenario"].clone();
    assert_eq!([&printed["sides"], &wins(&api, &loaded)], [&run["sides"]; 2]);
    api.post("/api/v1/workspace/adopt", &json!({"scenario": loaded})).expect(200);
    assert_eq!(wins(&api, &duel()), run["sides"]);
}

#[test]
fn a_command_plays_a_game_file() {
    let (server, dir) = (with_ash(), tempfile::tempdir().unwrap());
    let api = server.api();
    fs::write(dir.path().join("ash.rules"), source(&api)).unwrap();
    fs::write(dir.path().join("odd.rules"), source(&api).replace("2d6 + skill", "2d6 + skil")).unwrap();
    let side = |skill: i32| json!({"fighters": [{"skill": skill, "weapon": "club"}]});
    let library = json!({"weapons": {"club": {}}});
    let mut scenario = json!({"sides": [side(3), side(1)], "library": library, "trials": 200, "seed": 1});
    let command = |args: &[&str], scenario: &Value| Cli::new(args).in_dir(dir.path()).stdin(scenario.to_string()).run();

    let printed = command(&["run", "-", "--game", "ash.rules", "--format", "json"], &scenario).expect(0).json();
    command(&["impact", "-", "--game", "ash.rules"], &scenario).expect(0);
    command(&["replay", "-", "--game", "ash.rules", "--trial", "0"], &scenario).expect(0);
    assert!(command(&["run", "-", "--game", "odd.rules"], &scenario).expect(2).stderr.contains("odd.rules, line "));
    scenario["system"] = json!("ash");
    assert_eq!(printed["sides"], wins(&api, &scenario));
    scenario["system"] = json!("3d6");
    assert!(command(&["run", "-", "--game", "ash.rules"], &scenario).expect(2).stderr.contains("Make them agree"));
}
