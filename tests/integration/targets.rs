//! Targets, on the server and through `check`.

use serde_json::{Value, json};

use crate::harness::{Cli, Client, Server};
use crate::snapshots::save;
use crate::workspace::{fight, set};

/// A target around what a fight with a sword gives today.
fn pin(api: &Client, name: &str, tolerance: f64) {
    let mut scenario = fight(&json!({"base": "kaveh", "weapon": "sword"}), "roshan");
    scenario["trials"] = json!(2000);
    let now = api.post("/api/v1/simulate", &scenario).expect(200).json()["sides"][0]["win_rate"]["value"].clone();
    let target = json!({"name": name, "win_rate": {"value": now, "tolerance": tolerance}, "scenario": scenario});
    api.post("/api/v1/targets", &target).expect(201);
}

fn check(api: &Client, key: &str) -> Value {
    api.post("/api/v1/check", &json!({"targets": [key]})).expect(200).json()["targets"][0].take()
}

#[test]
fn the_built_in_targets_hold_and_check_writes_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let report = Cli::new(&["check", "--strict", "--format", "json"]).in_dir(dir.path()).run().expect(0).json();
    let targets = report["targets"].as_array().unwrap();
    let is_recorded_duel =
        |it: &&Value| it["mode"] == "Classic" && it["calibration"] == true && it["beside"]["mode"] == "Standard";
    assert_eq!(targets.iter().filter(is_recorded_duel).count(), 4, "{report}");
    assert!(targets.iter().any(|target| target["mode"].is_null()), "Hack100 has a target too");
    assert_eq!(std::fs::read_dir(dir.path()).unwrap().count(), 0);
}

#[test]
fn check_leaves_a_folder_and_its_database_as_they_are() {
    let mut server = Server::start();
    pin(&server.api(), "Duel", 0.05);
    server.stop();
    let (dir, database) = (tempfile::tempdir().unwrap(), "data/combat-analyzer.db");
    let (data, copy) = (dir.path().join("data"), dir.path().join(database));
    std::fs::create_dir(&data).unwrap();
    let current = rusqlite::Connection::open(server.dir().join(database)).unwrap();
    current.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();

    for (bytes, code, words) in [
        (std::fs::read(server.dir().join(database)).unwrap(), 0, "Checking the workspace"),
        (Vec::new(), 1, "has been emptied"),
    ] {
        std::fs::write(&copy, &bytes).unwrap();
        assert!(Cli::new(&["check", "duel"]).in_dir(dir.path()).run().expect(code).stderr.contains(words));
        assert!(std::fs::read(&copy).unwrap() == bytes);
        assert_eq!([dir.path(), &data].map(|folder| std::fs::read_dir(folder).unwrap().count()), [1, 1]);
    }
}

#[test]
fn a_drift_comes_with_what_changed_in_that_fight_since_it_last_held() {
    let server = Server::start();
    let api = server.api();
    pin(&api, "Duel", 0.05);
    set(&api, "library.weapons.sword.notes", "Sharpened");
    assert_eq!(check(&api, "duel")["verdict"], "holds");

    set(&api, "library.weapons.greatsword.damage", 12);
    set(&api, "library.weapons.sword.damage", 0);
    let mut renamed = api.get("/api/v1/targets/duel").json();
    renamed["name"] = json!("The duel");
    api.put("/api/v1/targets/duel", &renamed).expect(200);
    let drifted = check(&api, "duel");
    assert_eq!((&drifted["verdict"], &drifted["since"]["moment"]), (&json!("drifted"), &json!("held")));
    assert_eq!(drifted["since"]["differences"], json!(["Sword: damage 4 -> 0"]));
    set(&api, "library.weapons.sword.damage", 4);
    assert_eq!(check(&api, "duel")["since"], Value::Null);
}

#[test]
fn more_fights_or_another_tolerance_keep_the_cause_of_a_drift_and_another_figure_starts_anew() {
    let server = Server::start();
    let api = server.api();
    pin(&api, "Duel", 0.05);
    assert_eq!(check(&api, "duel")["verdict"], "holds");
    set(&api, "library.weapons.sword.damage", 0);
    let since = |pointer: &str, value: Value| {
        let mut target = api.get("/api/v1/targets/duel").json();
        *target.pointer_mut(pointer).unwrap() = value;
        api.put("/api/v1/targets/duel", &target).expect(200);
        check(&api, "duel")["since"]["differences"].take()
    };
    let cause = json!(["Sword: damage 4 -> 0", "fights 2000 -> 4000"]);
    assert_eq!(since("/scenario/trials", json!(4000)), cause);
    assert_eq!(since("/win_rate/tolerance", json!(0.06)), cause);
    assert_eq!(since("/win_rate/value", json!(1)), json!([]));
}

#[test]
fn check_exits_with_1_on_drift_in_the_workspace_or_a_snapshot() {
    let server = Server::start();
    let api = server.api();
    pin(&api, "Duel", 0.05);
    pin(&api, "Narrow", 0.001);
    let run = |args: &[&str]| Cli::new(&[&["check"], args].concat()).in_dir(server.dir()).run();
    assert!(run(&["duel", "narrow"]).expect(0).stdout.contains("1 target is too close to call and 1 holds."));
    run(&["narrow", "--strict"]).expect(1);

    let sound = format!("snapshots/{}.json", save(&api, "Sound"));
    set(&api, "library.weapons.sword.damage", 0);
    let drifted = run(&["duel"]).expect(1).stdout;
    assert!(drifted.contains("DRIFTED: Duel") && drifted.contains("Sword: damage 4 -> 0"), "{drifted}");
    run(&["duel", "--snapshot", &sound]).expect(0);
    run(&["duel", "--snapshot", &format!("snapshots/{}.json", save(&api, "Blunt"))]).expect(1);
    assert!(run(&["dual"]).expect(2).stderr.contains("Did you mean \"duel\"?"));
    run(&["--snapshot", "missing.json"]).expect(2);
}

#[test]
fn a_target_pinned_from_an_export_still_follows_the_workspace() {
    let server = Server::start();
    let api = server.api();
    let duel = fight(&json!({"base": "kaveh", "weapon": "sword"}), "roshan");
    let id = api.post("/api/v1/simulate", &duel).expect(200).json()["id"].as_str().unwrap().to_owned();
    let standalone = api.get(&format!("/api/v1/runs/{id}")).expect(200).json()["scenario"].take();
    assert_eq!(standalone["standalone"], true);
    let target = json!({"name": "Duel", "rounds": {"value": 5, "tolerance": 4}, "scenario": standalone});
    api.post("/api/v1/targets", &target).expect(201);
    let before = check(&api, "duel");
    set(&api, "library.weapons.sword.damage", 0);
    assert_ne!(check(&api, "duel")["figures"], before["figures"]);
}

#[test]
fn a_faulty_target_has_each_fault_named() {
    let server = Server::start();
    let scenario = fight(&json!({"base": "kaveh"}), "roshan");
    let faulty = json!({
        "name": "Odd", "win_rate": {"value": 68, "tolerance": 0}, "rounds": {"tolerance": 1},
        "beside_mode": "standrd", "scenario": scenario,
    });
    let paths = server.api().post("/api/v1/targets", &faulty).faulty_paths();
    assert_eq!(paths, ["win_rate.value", "win_rate.tolerance", "rounds.value", "beside_mode"]);
    assert!(
        server
            .api()
            .post("/api/v1/targets", &json!({"name": "None", "scenario": scenario}))
            .text
            .contains("Pin at least")
    );
}

#[test]
fn a_guest_cannot_check_targets_through_a_job() {
    let server = Server::with(&[("PUBLIC_SIMULATOR", "true")]);
    server.guest().post("/api/v1/jobs", &json!({"kind": "targets", "request": {}})).expect(403);
}
