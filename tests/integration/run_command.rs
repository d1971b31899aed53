//! `run` and `replay`.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::harness::{Cli, Server};

fn skirmish() -> Value {
    json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "bandit", "count": 3}]}], "trials": 300, "seed": 5})
}

fn piped(command: &str, scenario: &Value, flags: &[&str]) -> Cli {
    Cli::new(&[&[command, "-"], flags].concat()).stdin(scenario.to_string())
}

fn result(scenario: &Value, flags: &[&str]) -> Value {
    piped("run", scenario, &[&["--format", "json"], flags].concat()).run().expect(0).json()
}

#[test]
fn a_file_gives_a_sentence_and_tables_and_nothing_is_written() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("fight.json"), format!("\u{feff}// By hand\n{}", skirmish())).unwrap();
    let output = Cli::new(&["run", "fight.json"]).in_dir(dir.path()).run().expect(0);
    for part in ["of fights", "Fights: 300", "Seed: 5", "Outcomes", "How much fights vary", "Fights to replay"] {
        assert!(output.stdout.contains(part), "{part} in {}", output.stdout);
    }
    assert_eq!((output.stderr.as_str(), fs::read_dir(dir.path()).unwrap().count()), ("", 1));
}

#[test]
fn any_number_of_threads_gives_the_same_result() {
    let on = |threads| result(&skirmish(), &["--trials", "20000", "--threads", threads]);
    let alone = on("1");
    assert_eq!((&alone, &alone), (&on("2"), &on("7")));
}

#[test]
fn the_command_line_and_the_server_agree_in_every_format() {
    let server = Server::start();
    let id = server.api().post("/api/v1/simulate", &skirmish()).expect(200).json()["id"].clone();
    let run = format!("/api/v1/runs/{}", id.as_str().unwrap());
    for format in ["table", "json", "csv", "html", "markdown"] {
        let served = server.api().get(&format!("{run}/export?format={format}")).expect(200).text;
        let printed = piped("run", &skirmish(), &["--format", format]).run().expect(0).stdout;
        assert!(served.trim_start_matches('\u{feff}') == printed, "{format} differs");
    }
    let printed = piped("replay", &skirmish(), &["--trial", "17", "--format", "json"]).run().expect(0).json();
    assert_eq!(server.api().get(&format!("{run}/fights/17")).expect(200).json(), printed);
}

#[test]
fn flags_override_the_file() {
    let file = json!({"sides": skirmish()["sides"], "Trials": 50, "Seed": 1, "precision": 50});
    let counted = result(&file, &["--trials", "5000", "--seed", "18446744073709551615"]);
    assert_eq!((&counted["trials"], &counted["seed"]), (&json!(5000), &json!(u64::MAX)));

    let precise = result(&file, &["--precision", "1"]);
    let rate = &precise["sides"][0]["win_rate"];
    assert!(rate["high"].as_f64().unwrap() - rate["low"].as_f64().unwrap() <= 0.02);
    assert_eq!(precise["stopped"]["reason"], "precision");
    let text = piped("run", &file, &["--precision", "1"]).run().expect(0).stdout.replace('\n', " ");
    assert!(text.contains(precise["stopped"]["message"].as_str().unwrap()), "{text}");
}

#[test]
fn a_seed_that_the_program_picks_repeats_the_run() {
    let unseeded = json!({"sides": skirmish()["sides"], "trials": 100});
    let first = result(&unseeded, &[]);
    assert!(first["seed"].as_u64().unwrap() < 1 << 53);
    assert_eq!(result(&unseeded, &["--seed", &first["seed"].to_string()]), first);
}

#[test]
fn the_figures_of_a_small_run_can_be_recomputed_from_its_logs() {
    let run = result(&skirmish(), &["--trials", "8"]);
    let replay = |trial: u32| piped("replay", &skirmish(), &["--trial", &trial.to_string(), "--format", "json"]).run();
    let logs: Vec<Value> = (0..8).map(|trial| replay(trial).expect(0).json()).collect();
    let mean = |of: fn(&Value) -> u64| logs.iter().map(of).sum::<u64>() as f64 / 8.0;
    assert_eq!(run["sides"][0]["win_rate"]["value"], mean(|log| (log["ending"] == "first").into()));
    assert_eq!(run["rounds"]["mean"], mean(|log| log["rounds"].as_array().unwrap().len() as u64));
    assert_eq!(run["rolls"]["all"]["mean"], mean(|log| log["rolls"]["all"].as_u64().unwrap()));

    let text = piped("replay", &skirmish(), &["--seed", "5", "--trial", "3"]).run().expect(0).stdout;
    assert!(text.contains("Round 1\n") && text.contains(logs[3]["verdict"].as_str().unwrap()), "{text}");
}

#[test]
fn csv_has_every_fighter_of_a_battle() {
    let host = json!({"fighters": [{"base": "bandit", "count": 250}]});
    let csv = piped("run", &json!({"sides": [host, host], "trials": 2}), &["--format", "csv"]).run().expect(0).stdout;
    let records = csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap);
    assert_eq!(records.filter(|record| &record[0] == "fighters" && &record[2] == "falls").count(), 500);
}

#[test]
fn bad_input_exits_with_2_and_says_what_is_wrong() {
    let unknown = json!({"sides": [{"fighters": [{"base": "kavhe"}]}, {"fighters": [{"base": "roshan", "count": 0}]}]});
    let cases = [
        (Cli::new(&["run", "missing.json"]), "missing.json"),
        (Cli::new(&["run", "."]), ".: "),
        (Cli::new(&["run", "-"]), "standard input"),
        (Cli::new(&["run", "-"]).stdin("{\n\"sides\": [}"), "Line 2"),
        (piped("run", &json!([1]), &["--seed", "1"]), "JSON object"),
        (piped("run", &unknown, &[]), "Did you mean \"kaveh\"?"),
        (piped("run", &unknown, &[]), "sides[1].fighters[0].count"),
        (piped("run", &skirmish(), &["--trials", "0"]), "--trials"),
        (piped("run", &skirmish(), &["--threads", "-1"]), "--threads"),
        (piped("run", &skirmish(), &["--precision", "NaN"]), "--precision"),
        (piped("run", &skirmish(), &["--precision", "0"]), "precision"),
        (piped("run", &skirmish(), &["--snapshot", "none.json"]), "none.json"),
        (piped("replay", &json!({"sides": skirmish()["sides"]}), &["--trial", "0"]), "--seed"),
    ];
    for (command, message) in cases {
        let output = command.run().expect(2);
        assert!(output.stdout.is_empty() && output.stderr.contains(message), "{message} in {output:?}");
    }
}

#[test]
fn a_snapshot_supplies_the_rules() {
    let server = Server::start();
    let change = json!({"system": "3d6", "changes": [{"path": "rules.core.attack_tn", "value": 15}]});
    server.api().post("/api/v1/workspace/changes", &change).expect(200);
    server.api().post("/api/v1/snapshots", &json!({"name": "Hard to hit"}));
    let snapshot = fs::read_dir(server.dir().join("snapshots")).unwrap().next().unwrap().unwrap().path();

    let served = server.api().post("/api/v1/simulate", &skirmish()).expect(200).json();
    assert_eq!(result(&skirmish(), &["--snapshot", snapshot.to_str().unwrap()])["metrics"], served["metrics"]);
    assert_ne!(result(&skirmish(), &[])["metrics"], served["metrics"]);
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_combat-analyzer"));
    command.args(["run", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(skirmish().to_string().as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()), (Some(0), ""));
}
