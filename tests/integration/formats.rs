//! What a release once stored still opens whole. `scripts/make-fixtures.js` made each set with the program of its day.
//!
//! A failure here is mended by a migration, and never by changing a fixture.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::harness::{Cli, Server};
use crate::snapshots::{list, restore};
use crate::workspace::{item, whole};

const SETS: [&str; 2] = ["format-1", "format-1-written-rules"];

fn folder(set: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(set)
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// A server on copies of some of the set's folders.
fn serve(set: &str, folders: &[&str]) -> Server {
    let dir = tempfile::tempdir().unwrap();
    for name in folders {
        let copy = dir.path().join(name);
        fs::create_dir(&copy).unwrap();
        for file in files_in(&folder(set).join(name)) {
            fs::copy(&file, copy.join(file.file_name().unwrap())).unwrap();
        }
    }
    Server::in_dir(dir, &[])
}

/// Everything in `then` is in `now`, which may have gained members. Revisions and markup are made afresh.
#[track_caller]
fn assert_kept(then: &Value, now: &Value, path: &str) {
    match (then, now) {
        (Value::Object(members), Value::Object(_)) => {
            let is_stored = |key: &str| key != "revision" && !key.ends_with("html");
            for (key, member) in members.iter().filter(|(key, _)| is_stored(key)) {
                assert_kept(member, &now[key], &format!("{path}.{key}"));
            }
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            items.iter().zip(others).for_each(|(item, other)| assert_kept(item, other, &format!("{path}[]")));
        }
        // JavaScript wrote the expected answers, and it writes 10.0 as 10.
        (Value::Number(_), Value::Number(_)) => assert_eq!(then.as_f64(), now.as_f64(), "at {path}"),
        _ => assert_eq!(then, now, "at {path}"),
    }
}

/// The same engine gives the same fights. A later one may roll other dice, and must give the same odds.
#[track_caller]
fn assert_same_fights(expected: &Value, result: &Value) {
    let wins = |result: &Value| result["sides"][0]["win_rate"]["value"].as_f64().unwrap();
    assert!((wins(result) - wins(&expected["result"])).abs() < 0.09, "{}", result["sides"]);
    if result["engine_version"] == expected["engine_version"] {
        assert_kept(&expected["result"], result, "result");
    }
}

#[test]
fn a_database_and_its_analysis_logs_give_the_answers_that_they_gave() {
    for set in SETS {
        let expected = read(&folder(set).join("expected.json"));
        let server = serve(set, &["data", "snapshots", "analysis-logs"]);
        let api = server.api();
        for (route, answer) in expected["answers"].as_object().unwrap() {
            assert_kept(answer, &api.get(&format!("/api/v1/{route}")).expect(200).json(), route);
            if route.starts_with("analyses/") || route.starts_with("runs/") && !route.ends_with("/share") {
                api.get(&format!("/{route}")).expect(200);
            }
        }
        for (name, value) in expected["items"].as_object().unwrap() {
            assert_kept(value, &item(&api, name)["value"], name);
        }
        let checked = api.post("/api/v1/check", &json!({"targets": ["anything_goes"]})).expect(200).json();
        assert_eq!(checked["verdict"], "holds");
    }
}

#[test]
fn a_database_from_before_own_games_takes_one_and_keeps_what_it_had() {
    for set in SETS {
        let mut server = serve(set, &["data"]);
        let before = whole(&server.api());
        server.api().post("/api/v1/games", &json!({"name": "Ash", "copy": "d20"})).expect(201);
        server.restart();
        let after = whole(&server.api());
        assert_kept(&before, &after, "");
        assert_eq!(after["systems"]["ash"], after["systems"]["d20"]);
    }
}

#[test]
fn a_journal_can_still_be_reverted_to_its_start() {
    for set in SETS {
        let (server, fresh) = (serve(set, &["data"]), Server::start());
        let api = server.api();
        for entry in api.get("/api/v1/journal").json().as_array().unwrap() {
            api.post(&format!("/api/v1/journal/{}/revert", entry["id"]), &json!({"overwrite": true})).expect(200);
        }
        assert!(whole(&api) == whole(&fresh.api()));
    }
}

#[test]
fn a_snapshot_restores_whole_and_gives_the_same_fights() {
    for set in SETS {
        let expected = read(&folder(set).join("expected.json"));
        let file = read(&files_in(&folder(set).join("snapshots")).next().unwrap());
        let server = serve(set, &["snapshots"]);
        let api = server.api();
        restore(&api, list(&api)[0]["id"].as_str().unwrap()).expect(200);
        let id = crate::snapshots::save(&api, "Again");
        let again = api.get(&format!("/api/v1/snapshots/{id}/download")).json();
        for section in ["systems", "parties", "scenarios", "targets", "prompts"] {
            assert_kept(&file[section], &again[section], section);
        }
        assert_same_fights(&expected, &api.post("/api/v1/simulate", &expected["duel"]).expect(200).json());
    }
}

#[test]
fn a_scenario_file_gives_the_same_fights() {
    for set in SETS {
        let result =
            Cli::new(&["run", "scenario.json", "--format", "json"]).in_dir(&folder(set)).run().expect(0).json();
        assert_same_fights(&read(&folder(set).join("expected.json")), &result);
    }
}
