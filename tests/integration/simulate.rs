//! The routes behind the simulator page.

use std::io::Write;
use std::net::TcpStream;

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Client, Reply, Server, wait_for};

fn duel(more: &Value) -> Value {
    let mut scenario =
        json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "roshan"}]}], "trials": 500});
    scenario.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    scenario
}

fn simulate(client: &Client, scenario: &Value) -> Value {
    client.post("/api/v1/simulate", scenario).expect(200).json()
}

/// A result without what differs between two runs of the same fights.
fn figures(client: &Client, scenario: &Value) -> Value {
    let mut result = simulate(client, scenario);
    result["id"] = Value::Null;
    result
}

fn change_workspace(client: &Client, path: &str, value: &Value) {
    let changes = json!({"system": "3d6", "changes": [{"path": path, "value": value}]});
    client.post("/api/v1/workspace/changes", &changes).expect(200);
}

fn load(client: &Client, file: impl Into<Vec<u8>>) -> Reply {
    Reply::of(client.request(Method::POST, "/api/v1/simulator/load").body(file.into()))
}

#[test]
fn a_run_is_stored_and_the_seed_that_it_picked_repeats_it() {
    let server = Server::start();
    let api = server.api();
    let mut first = simulate(&api, &duel(&json!({})));
    let seed = first["seed"].as_u64().unwrap();
    assert!(seed < 1 << 53);
    let counts = [&first["sides"][0]["wins"], &first["sides"][1]["wins"], &first["draws"], &first["timeouts"]];
    assert_eq!(counts.iter().map(|count| count.as_u64().unwrap()).sum::<u64>(), 500);

    let stored = api.get(&format!("/api/v1/runs/{}", first["id"].take().as_str().unwrap())).expect(200).json();
    assert_eq!(stored["scenario"]["seed"], seed);
    assert_eq!(figures(&api, &duel(&json!({"seed": seed}))), first);
}

#[test]
fn loading_keeps_a_files_own_modes_and_gear_that_its_fight_does_not_use() {
    let server = Server::start();
    let api = server.api();
    change_workspace(&api, "library.weapons.club.damage", &json!(9));
    for standalone in [false, true] {
        let library = json!({"weapons": {"Falx": {"damage": 6}, "crossbow": {"damage": 11}}});
        let file = duel(&json!({"standalone": standalone, "modes": {"gritty": {}}, "library": library}));
        let loaded = load(&api, file.to_string()).expect(200).json()["scenario"].take();
        let weapons = &loaded["library"]["weapons"];
        assert_eq!((&loaded["modes"]["gritty"]["name"], &weapons["falx"]["damage"]), (&json!("Gritty"), &json!(6)));
        assert_eq!((&weapons["crossbow"], &weapons["club"]), (&json!({"damage": 11}), &Value::Null));
        assert_eq!(load(&api, loaded.to_string()).expect(200).json()["scenario"], loaded);
    }
}

#[test]
fn a_precision_decides_the_number_of_fights() {
    let server = Server::start();
    let result = simulate(&server.api(), &duel(&json!({"trials": null, "precision": 2, "seed": 1})));
    let rate = &result["sides"][0]["win_rate"];
    assert!(rate["high"].as_f64().unwrap() - rate["low"].as_f64().unwrap() <= 0.04, "{rate}");
    assert_eq!(result["stopped"]["reason"], "precision");
}

#[test]
fn every_faulty_field_is_named() {
    let server = Server::start();
    let sides = json!([{"fighters": [{"base": "kavhe"}, {"base": "bandit", "count": 2.5}]}, {"fighters": []}]);
    let faulty = duel(&json!({"sides": sides, "formulas": {"toughness": "end + armour"}}));
    let paths = ["formulas.toughness", "sides[0].fighters[0].base", "sides[0].fighters[1].count", "sides[1].fighters"];
    assert_eq!(server.api().post("/api/v1/simulate", &faulty).expect(422).faulty_paths(), paths);

    let checked = server.api().post("/api/v1/simulator/check", &faulty).expect(200).json();
    assert_eq!(checked["problems"].as_array().unwrap().len(), paths.len());
    assert_eq!((&checked["problems"][0]["position"], &checked["preview"]), (&json!(6), &Value::Null));
}

#[test]
fn input_past_a_limit_is_refused() {
    let server = Server::start();
    let armies =
        |count: u32| json!([{"fighters": [{"base": "bandit", "count": count}]}, {"fighters": [{"base": "bandit"}]}]);
    let nested = format!("{}1{}", "(".repeat(40), ")".repeat(40));
    for (more, path) in [
        (json!({"trials": 1_000_000_001}), "trials"),
        (json!({"trials": 1_000_000_000, "sides": armies(250)}), "trials"),
        (json!({"max_rounds": 1001}), "max_rounds"),
        (json!({"sides": armies(251)}), "sides[0].fighters[0].count"),
        (json!({"formulas": {"attack": "1 + ".repeat(100) + "1"}}), "formulas.attack"),
        (json!({"formulas": {"attack": nested}}), "formulas.attack"),
    ] {
        assert_eq!(server.api().post("/api/v1/simulate", &duel(&more)).expect(422).faulty_paths(), [path]);
    }
}

#[test]
fn runs_end_when_their_clients_disconnect() {
    let server = Server::start();
    let endless = duel(&json!({"trials": 500_000_000})).to_string();
    let start_run = || {
        let mut connection = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        let head = "POST /api/v1/simulate HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer test-token";
        write!(connection, "{head}\r\nContent-Length: {}\r\n\r\n{endless}", endless.len()).unwrap();
        connection
    };
    let has_room = || server.api().post("/api/v1/simulate", &duel(&json!({"trials": 1}))).status == 200;
    let mut connections = Vec::new();
    wait_for("the server to be full", || {
        connections.push(start_run());
        (!has_room()).then_some(())
    });
    drop(connections);
    wait_for("the runs to end", || has_room().then_some(()));
}

#[test]
fn a_small_runs_figures_follow_from_its_replays() {
    let server = Server::start();
    let api = server.api();
    let scenario = duel(&json!({"trials": 20, "rules": {"luck": true}}));
    let result = simulate(&api, &scenario);
    let replay = |trial| json!({"scenario": scenario, "seed": result["seed"], "trial": trial});
    let logs: Vec<Value> = (0..20).map(|trial| api.post("/api/v1/replay", &replay(trial)).expect(200).json()).collect();
    assert_eq!(result["sides"][0]["wins"], logs.iter().filter(|log| log["ending"] == "first").count());
    let rounds: usize = logs.iter().map(|log| log["rounds"].as_array().unwrap().len()).sum();
    assert!((result["rounds"]["mean"].as_f64().unwrap() - rounds as f64 / 20.0).abs() < 1e-9);

    let seedless = api.post("/api/v1/replay", &json!({"scenario": scenario, "trial": 0}));
    assert_eq!(seedless.expect(422).faulty_paths(), ["seed"]);
}

#[test]
fn a_check_gives_sheets_and_overrides_and_stores_nothing() {
    let server = Server::start();
    let mut scenario = duel(&json!({"rules": {"spillover": false}}));
    scenario["sides"][0]["fighters"][0]["armor"] = json!("plate");
    let runs = server.api().get("/api/v1/runs").expect(200).json();
    let preview = &server.api().post("/api/v1/simulator/check", &scenario).expect(200).json()["preview"];
    let derived = preview["sides"][0]["sheets"][0]["derived"].as_array().unwrap();
    let value = |key: &str| &derived.iter().find(|it| it["key"] == key).unwrap()["value"];
    assert_eq!([value("attack"), value("defense"), value("damage"), value("toughness")], [7, 3, 8, 8]);
    assert_eq!(preview["overrides"][0]["text"], "Spillover: on -> off");
    assert_eq!(server.api().get("/api/v1/runs").json(), runs);
}

#[test]
fn an_exported_scenario_loads_into_another_workspace_and_runs_the_same() {
    let (home, away) = (Server::start(), Server::start());
    change_workspace(&home.api(), "library.weapons.shamshir", &json!({"damage": 7}));
    change_workspace(&away.api(), "rules.core.attack_tn", &json!(15));
    let mut scenario = duel(&json!({"seed": u64::MAX}));
    scenario["sides"][0]["fighters"][0]["weapon"] = json!("shamshir");

    let file = home.api().post("/api/v1/simulator/export", &scenario).expect(200);
    assert_eq!(file.header("content-disposition"), "attachment; filename=\"Kaveh-v-Roshan-scenario.json\"");
    let loaded = load(&away.api(), file.text).expect(200).json();
    assert_eq!(loaded["scenario"]["seed"], u64::MAX.to_string());
    assert_eq!(loaded["catalog"]["library"]["weapons"]["shamshir"]["damage"], 7);
    assert_eq!(figures(&away.api(), &loaded["scenario"]), figures(&home.api(), &scenario));
}

#[test]
fn a_hand_edited_file_loads_as_the_clean_one_or_names_its_line() {
    let server = Server::start();
    let clean = load(&server.api(), duel(&json!({})).to_string()).expect(200).json();
    let edited = "\u{feff}{\r\n// A duel\r\n\"Sides\": [{\"fighters\": [{\"base\": \"KAVEH\"},]},\r\n\
                  {\"fighters\": [{\"base\": \"Roshan\", \"count\": \" +1 \"}]}], \"trials\": 500,}";
    assert_eq!(load(&server.api(), edited).expect(200).json(), clean);
    assert!(load(&server.api(), "{\n\"seed\": 1\n\"trials\": 2}").expect(422).text.contains("Line 2"));
}

#[test]
fn every_preset_of_every_system_runs() {
    let server = Server::start();
    let api = server.api();
    let systems = api.get("/api/v1/systems").expect(200).json();
    assert_eq!(systems["systems"].as_array().unwrap().len(), 6);
    for system in systems["systems"].as_array().unwrap() {
        let catalog = api.get(&format!("/api/v1/systems/{}", system["key"].as_str().unwrap())).expect(200).json();
        let is_a_starter = !["3d6", "hack100"].contains(&system["key"].as_str().unwrap());
        assert!(catalog["presets"].as_array().unwrap().len() >= if is_a_starter { 2 } else { 4 });
        for preset in catalog["presets"].as_array().unwrap() {
            let mut scenario = load(&api, preset["scenario"].to_string()).expect(200).json()["scenario"].take();
            scenario["trials"] = json!(3);
            assert_eq!(simulate(&api, &scenario)["system"], system["key"], "{}", preset["key"]);
        }
    }
    assert!(api.get("/api/v1/systems/hack10").expect(404).text.contains("hack100"));
}

#[test]
fn a_guest_gets_the_built_in_game_and_leaves_nothing() {
    let server = Server::with(&[("PUBLIC_SIMULATOR", "true")]);
    let (owner, guest) = (server.api(), server.guest());
    let seeded = duel(&json!({"seed": 1}));
    let built_in = (owner.get("/api/v1/systems/3d6").expect(200).json(), figures(&owner, &seeded));
    change_workspace(&owner, "library.fighters.secret_villain", &json!({"str": 9}));
    change_workspace(&owner, "rules.core.attack_tn", &json!(15));
    assert_ne!(figures(&owner, &seeded), built_in.1);
    assert_eq!(owner.get("/api/v1/systems/3d6").json()["library"]["fighters"]["secret_villain"]["str"], 9);

    let runs = owner.get("/api/v1/runs").expect(200).json();
    assert_eq!((guest.get("/api/v1/systems/3d6").expect(200).json(), simulate(&guest, &seeded)), built_in);
    let guess = duel(&json!({"sides": [{"fighters": [{"base": "secret_villan"}]}, {"fighters": [{}]}]}));
    for route in ["simulate", "simulator/check", "simulator/export", "simulator/load"] {
        let answer = guest.post(&format!("/api/v1/{route}"), &guess).text;
        assert!(answer.contains("secret_villan") && !answer.contains("secret_villain"), "{answer}");
    }
    assert_eq!(owner.get("/api/v1/runs").json(), runs);
}
