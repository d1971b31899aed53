//! The experiments through the API and the command line.

use serde_json::{Value, json};

use crate::harness::{Cli, Server};

fn duel() -> Value {
    json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "roshan"}]}], "trials": 100, "seed": 3})
}

fn command(line: &str) -> Cli {
    Cli::new(&line.split(' ').collect::<Vec<_>>()).stdin(duel().to_string())
}

#[test]
fn each_subcommand_gives_the_figures_of_its_route_on_any_number_of_threads() {
    let server = Server::start();
    let roshan = json!({"side": 1, "index": 0});
    let luck = json!([{"changes": [{"path": "rules.luck", "value": true}]}]);
    let axes = json!([{"path": "sides[0].fighters[0].str", "from": 1, "to": 5, "step": 2}, {"path": "sides[0].fighters[0].armor", "values": [null, "plate"]}]);
    for (name, flags, mut request) in [
        ("compare", "--variant rules.luck=on", json!({"variants": luck})),
        ("impact", "--rank-by rolls", json!({"rank_by": "rolls"})),
        (
            "sweep",
            "--vary sides.0.fighters.0.str=1..5:2 --vary sides.0.fighters.0.armor=none,plate",
            json!({"axes": axes}),
        ),
        ("weights", "--fighter Roshan --step -1", json!({"fighter": roshan, "step": -1})),
        (
            "tournament",
            "--vary weapon=axe,spear,dagger",
            json!({"vary": "weapon", "values": ["axe", "spear", "dagger"]}),
        ),
        (
            "balance",
            "--vary sides.1.fighters.0.dex=0..9 --win-rate 25%",
            json!({"path": "sides[1].fighters[0].dex", "from": 0, "to": 9, "win_rate": 0.25}),
        ),
        ("tournament", "--vary actions", json!({"vary": "actions"})),
        (
            "search",
            "--vary sides.0.fighters.0.str=0..3@2 --vary sides.0.fighters.0.end=0..6 --budget 6 --require rounds=..9 --maximize win_rate",
            json!({
                "knobs": [{"path": "sides[0].fighters[0].str", "from": 0, "to": 3, "cost": 2}, {"path": "sides[0].fighters[0].end", "from": 0, "to": 6}],
                "budget": 6, "require": [{"figure": "rounds", "at_most": 9}], "maximize": "win_rate",
            }),
        ),
        ("odds", "--defender kaveh", json!({"attacker": roshan})),
    ] {
        request["scenario"] = duel();
        let served = server.api().post(&format!("/api/v1/lab/{name}"), &request).expect(200).json();
        let printed = command(&format!("{name} - {flags} --threads 3 --format json")).run().expect(0).json();
        assert_eq!([&printed["finding"], &printed["tables"]], [&served["finding"], &served["tables"]], "{name}");

        let stored = format!("/api/v1/runs/{}", served["id"].as_str().unwrap());
        assert_eq!(server.api().get(&stored).expect(200).json()["kind"], name);
        for format in ["json", "csv", "html"] {
            let file = server.api().get(&format!("{stored}/export?format={format}")).expect(200);
            let first_table = served["tables"].as_object().unwrap().keys().next().unwrap();
            assert!(file.text.contains(first_table), "{name} as {format}: {}", file.text);
        }
    }
}

#[test]
fn a_precision_takes_the_place_of_a_count_and_the_report_says_why_it_stopped() {
    let printed = command("compare - --modes standard,simple --precision 4").run().expect(0).stdout;
    assert!(printed.contains("with every win rate within ±4 points."), "{printed}");
}

#[test]
fn faulty_flags_exit_with_2_and_say_how_to_mend_them() {
    for (line, advice) in [
        ("sweep - --vary sides.0.fighters.0.strr", "Did you mean \"sides[0].fighters[0].str\"?"),
        ("sweep - --vary max_rounds=0..3", "Enter a whole number from 1 to 1000"),
        ("compare - --modes standard,simpel", "Did you mean \"simple\"?"),
        ("weights - --fighter Rosham", "Did you mean \"roshan\"?"),
        ("balance - --win-rate 75", "such as 0.75 or 75%"),
        ("impact - --all-saved", "--snapshot"),
    ] {
        let output = command(line).run().expect(2);
        assert!(output.stdout.is_empty() && output.stderr.contains(advice), "{line}: {}", output.stderr);
    }
}

#[test]
fn two_snapshots_can_be_compared_on_the_server_and_from_their_files() {
    let server = Server::start();
    let api = server.api();
    let snapshot =
        |name| api.post("/api/v1/snapshots", &json!({"name": name})).json()["id"].as_str().unwrap().to_owned();
    let before = snapshot("Before");
    let sharpen = json!({"system": "3d6", "changes": [{"path": "library.weapons.sword.damage", "value": 12}]});
    api.post("/api/v1/workspace/changes", &sharpen).expect(200);
    let after = snapshot("After");

    let request = json!({"scenario": duel(), "variants": [{"snapshot": before}, {"snapshot": after}]});
    let finding = api.post("/api/v1/lab/compare", &request).expect(200).json()["finding"].take();
    assert!(finding.as_str().unwrap().starts_with("Against “Before”, “After” raises"), "{finding}");

    let line = format!("compare - --snapshot snapshots/{before}.json --against snapshots/{after}.json --format json");
    assert_eq!(command(&line).in_dir(server.dir()).run().expect(0).json()["finding"], finding);
}

#[test]
fn an_answer_that_meets_the_targets_is_applied_after_a_snapshot_and_they_hold_again() {
    let server = Server::start();
    let api = server.api();
    let mut scenario = duel();
    (scenario["trials"], scenario["mode"]) = (json!(2000), json!("classic"));
    let target = json!({"name": "Mine", "scenario": scenario, "win_rate": {"value": 0.69, "tolerance": 0.05}});
    api.post("/api/v1/targets", &target).expect(201);
    let toughen = json!({"changes": [{"path": "library.fighters.roshan.end", "value": 5}]});
    api.post("/api/v1/workspace/changes", &toughen).expect(200);
    let verdict = || api.post("/api/v1/check", &json!({"targets": ["mine"]})).expect(200).json()["verdict"].take();
    assert_eq!(verdict(), "drifted");

    let request =
        json!({"scenario": scenario, "targets": ["mine"], "knobs": [{"path": "library.fighters.roshan.end"}]});
    let result = api.post("/api/v1/lab/search", &request).expect(200).json();
    assert_eq!(result["answers"][0]["title"], "Roshan's Endurance 5 → 3");
    let apply = format!("/api/v1/runs/{}/answers/1/apply", result["id"].as_str().unwrap());
    assert_eq!(api.get(&apply).expect(200).json()["differences"].as_array().unwrap().len(), 1);
    assert_eq!(verdict(), "drifted");
    let applied = api.post(&apply, &json!({})).expect(200).json();
    assert!(applied["snapshot"].is_string() && applied["scenario"].is_null(), "{applied}");
    assert_eq!(verdict(), "holds");
    api.post(&apply, &json!({})).expect(409);
    api.post(&apply.replace("/1/apply", "/0/apply"), &json!({})).expect(404);
}

#[test]
fn an_applied_build_is_saved_as_a_scenario_and_leaves_the_library_alone() {
    let server = Server::start();
    let api = server.api();
    let request = json!({"scenario": duel(), "stats": ["str", "end"], "budget": 3});
    let result = api.post("/api/v1/lab/search", &request).expect(200).json();
    let apply = format!("/api/v1/runs/{}/answers/1/apply", result["id"].as_str().unwrap());
    let plan = api.get(&apply).expect(200).json();
    assert_eq!(plan, json!({"differences": [], "scenario": result["answers"][0]["title"]}));
    assert_eq!(api.post(&apply, &json!({})).expect(200).json()["scenario"], plan["scenario"]);
    assert!(api.get("/api/v1/scenarios").expect(200).text.contains(plan["scenario"].as_str().unwrap()));
}

#[test]
fn an_answer_whose_game_is_gone_cannot_be_applied_and_says_why() {
    let server = Server::start();
    let api = server.api();
    api.post("/api/v1/games", &json!({"name": "Oak"})).expect(201);
    let sides = ["guard", "raider"].map(|base| json!({"fighters": [{"base": base}]}));
    let scenario = json!({"system": "oak", "sides": sides, "trials": 20});
    let request = json!({"scenario": scenario, "knobs": [{"path": "sides[0].fighters[0].skill", "values": [8, 9]}]});
    let result = api.post("/api/v1/lab/search", &request).expect(200).json();
    assert!((200..300).contains(&api.delete("/api/v1/games/oak").status));
    let apply = format!("/api/v1/runs/{}/answers/1/apply", result["id"].as_str().unwrap());
    assert!(api.get(&apply).expect(409).text.contains("oak"));
}

#[test]
fn a_guest_can_compare_but_stores_nothing_and_cannot_reach_what_the_owner_saved() {
    let server = Server::with(&[("PUBLIC_SIMULATOR", "true")]);
    let guest = server.guest();
    let result = guest.post("/api/v1/lab/compare", &json!({"scenario": duel()})).expect(200).json();
    assert!(result["id"].is_null());
    assert_eq!(guest.post("/api/v1/lab/report", &result).expect(200).json()["finding"], result["finding"]);

    let of_snapshot = json!({"scenario": duel(), "variants": [{"snapshot": "current"}]});
    assert_eq!(guest.post("/api/v1/lab/compare", &of_snapshot).faulty_paths(), ["variants[0].snapshot"]);
    let of_saved = json!({"scenario": duel(), "all_saved": true});
    assert_eq!(guest.post("/api/v1/lab/impact", &of_saved).faulty_paths(), ["all_saved"]);
}
