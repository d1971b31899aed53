//! Stored runs, their links and their exports.

use miniz_oxide::{deflate, inflate};
use serde_json::{Value, json};

use crate::harness::{Cli, Server};

fn duel(name: &str) -> Value {
    json!({"name": name, "sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "roshan"}]}], "trials": 200})
}

/// Simulates, and gives the stored run's address in the API.
fn keep(server: &Server, scenario: &Value) -> String {
    let answer = server.api().post("/api/v1/simulate", scenario).expect(200).json();
    format!("/api/v1/runs/{}", answer["id"].as_str().unwrap())
}

fn keep_tournament(server: &Server, weapons: &[&str]) -> String {
    let request = json!({"scenario": duel("Arms"), "vary": "weapon", "values": weapons});
    let answer = server.api().post("/api/v1/lab/tournament", &request).expect(200).json();
    format!("/api/v1/runs/{}", answer["id"].as_str().unwrap())
}

fn edit_the_only_run(server: &Server, edit: impl FnOnce(&mut Value)) {
    let db = rusqlite::Connection::open(server.dir().join("data/combat-analyzer.db")).unwrap();
    let packed: Vec<u8> = db.query_row("SELECT contents FROM run_contents", [], |row| row.get(0)).unwrap();
    let mut contents: Value = serde_json::from_slice(&inflate::decompress_to_vec_zlib(&packed).unwrap()).unwrap();
    edit(&mut contents);
    let packed = deflate::compress_to_vec_zlib(contents.to_string().as_bytes(), 1);
    db.execute("UPDATE run_contents SET contents = ?", [packed]).unwrap();
}

fn share(server: &Server, run: &str) -> String {
    server.api().put(&format!("{run}/share"), &Value::Null).expect(200).json()["path"].as_str().unwrap().to_owned()
}

fn page_of(run: &str) -> &str {
    run.trim_start_matches("/api/v1")
}

fn titles(server: &Server, query: &str) -> Vec<String> {
    let found = server.api().get(&format!("/api/v1/runs?{query}")).expect(200).json();
    found["runs"].as_array().unwrap().iter().map(|run| run["title"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_run_is_the_same_after_the_rules_change_and_the_server_is_killed() {
    let mut server = Server::start();
    let set_tn = |server: &Server, tn: u32| {
        let change = json!({"system": "3d6", "changes": [{"path": "rules.core.attack_tn", "value": tn}]});
        server.api().post("/api/v1/workspace/changes", &change).expect(200);
    };
    set_tn(&server, 13);
    let run = keep(&server, &duel("Dawn"));
    let kept = server.api().get(&run).expect(200).json();
    set_tn(&server, 7);
    server.kill();
    server.restart();

    assert_eq!(server.api().get(&run).expect(200).json(), kept);
    let typical = &kept["report"]["logs"][0]["log"];
    assert_eq!(&server.api().get(&format!("{run}/fights/{}", typical["trial"])).expect(200).json(), typical);
    let again = server.api().post("/api/v1/simulate", &kept["request"]).expect(200).json();
    assert_eq!(again["metrics"], kept["result"]["metrics"]);
    let printed =
        Cli::new(&["run", "-", "--format", "json"]).stdin(kept["scenario"].to_string()).run().expect(0).json();
    assert_eq!(printed, kept["result"]);
}

#[test]
fn a_seed_too_large_for_javascript_is_kept_whole() {
    let server = Server::start();
    let mut scenario = duel("Large seed");
    scenario["seed"] = json!(u64::MAX);
    let kept = server.api().get(&keep(&server, &scenario)).json();
    assert_eq!(kept["request"]["seed"], u64::MAX.to_string());
    assert_eq!(server.api().post("/api/v1/simulate", &kept["request"]).expect(200).json()["seed"], u64::MAX);
}

#[test]
fn old_runs_are_pruned_unless_pinned_or_shared() {
    let server = Server::with(&[("HISTORY_LIMIT", "2")]);
    server.api().patch(&keep(&server, &duel("Pinned")), &json!({"pinned": true})).expect(200);
    share(&server, &keep(&server, &duel("Shared")));
    let [old, ..] = ["Old", "Newer", "Newest"].map(|name| keep(&server, &duel(name)));

    assert_eq!(titles(&server, ""), ["Newest", "Newer", "Shared", "Pinned"]);
    assert_eq!([titles(&server, "pinned=true"), titles(&server, "shared=true")], [["Pinned"], ["Shared"]]);
    assert_eq!(titles(&server, "search=NEW+roshan&kind=simulation"), ["Newest", "Newer"]);
    assert!(server.api().get(&old).expect(404).text.contains("pruned"));
    assert!(server.api().get("/history").expect(200).text.contains("The newest 2 are kept"));
}

#[test]
fn a_link_shows_one_report_to_anyone_until_it_is_revoked() {
    let server = Server::start();
    let run = keep(&server, &duel("Dawn"));
    let id = run.rsplit('/').next().unwrap();
    server.guest().get(&format!("/shared/{id}")).expect(404);

    let link = share(&server, &run);
    assert_eq!(share(&server, &run), link);
    let page = server.guest().get(&link).expect(200).text;
    assert!(page.contains("of fights") && !page.contains(id));
    let view = server.guest().get(&format!("/api/v1{link}")).expect(200).json();
    assert_eq!(view, server.api().get(&format!("{run}/report")).json());
    server.guest().get(&run).expect(401);

    server.api().delete(&format!("{run}/share")).expect(204);
    let second = share(&server, &run);
    server.guest().get(&link).expect(404);
    server.guest().get(&second).expect(200);
    server.api().delete(&run).expect(204);
    server.guest().get(&second).expect(404);
    server.api().delete(&run).expect(404);
}

#[test]
fn a_guests_run_is_worded_and_exported_but_not_kept() {
    let server = Server::with(&[("PUBLIC_SIMULATOR", "true")]);
    let [previous, result] = [0, 1].map(|_| server.guest().post("/api/v1/simulate", &duel("Guest")).expect(200).json());
    let view =
        server.guest().post("/api/v1/reports", &json!({"result": result, "previous": previous})).expect(200).json();
    let wins = |run: &Value| run["sides"][0]["win_rate"]["value"].as_f64().unwrap();
    assert_eq!(view["highlights"][0]["change"]["value"], wins(&result) - wins(&previous));
    let csv = server.guest().post("/api/v1/reports?format=csv", &json!({"result": result})).expect(200);
    assert_eq!(csv.header("content-type"), "text/csv; charset=utf-8");
    assert!(csv.text.starts_with("\u{feff}table,row,"));
    assert!(titles(&server, "").is_empty());
}

#[test]
fn bad_requests_name_their_field() {
    let server = Server::start();
    let (api, run) = (server.api(), keep(&server, &duel("Dawn")));
    assert_eq!(api.get(&format!("{run}/fights/200")).faulty_paths(), ["trial"]);
    assert_eq!(api.get(&format!("{run}/export?format=pdf")).faulty_paths(), ["format"]);
    assert_eq!(api.patch(&run, &json!({"pinned": "very"})).faulty_paths(), ["pinned"]);
    assert_eq!(api.get("/api/v1/runs?page=-1").faulty_paths(), ["page"]);

    let mut result = api.get(&run).json()["result"].take();
    let table = &mut result["metrics"]["outcomes"];
    table["columns"] = json!(vec![table["columns"][0].clone(); 2_000]);
    table["rows"] = json!(vec![json!([]); 50_000]);
    assert_eq!(api.post("/api/v1/reports", &json!({"result": result})).faulty_paths(), ["result.metrics"]);
}

#[test]
fn a_name_stays_text_in_every_page_and_export() {
    let server = Server::start();
    let name = "=1+1<script>alert(1)</script>";
    let mut scenario = duel(name);
    scenario["sides"][0]["fighters"][0]["name"] = json!(name);
    let run = keep(&server, &scenario);
    let export = |format: &str| format!("{run}/export?format={format}");

    let search = "/history?search=%3Cscript%3Ealert(1)".to_owned();
    for path in [search, page_of(&run).to_owned(), share(&server, &run), export("html"), export("markdown")] {
        let text = server.api().get(&path).expect(200).text;
        assert!(text.contains("=1+1") && !text.contains("<script>alert"), "{path}");
    }
    let csv = server.api().get(&export("csv")).expect(200);
    assert_eq!(csv.header("content-disposition"), "attachment; filename=\"1-1-script-alert-1-script.csv\"");
    let records: Vec<_> = csv::Reader::from_reader(csv.text.as_bytes()).into_records().map(Result::unwrap).collect();
    assert!(records.iter().flatten().any(|field| field == format!("'{name}")));
    assert!(records.iter().flatten().all(|field| !field.starts_with('=')));
}

#[test]
fn a_battles_sample_logs_are_cut_but_its_fights_replay_in_full() {
    let server = Server::start();
    let host = json!({"fighters": [{"base": "bandit", "count": 250}]});
    let run = keep(&server, &json!({"mode": "standard", "sides": [host, host], "trials": 2, "seed": 1}));
    let lines = |log: &Value| {
        let kept =
            log["rounds"].as_array().unwrap().iter().map(|round| round["lines"].as_array().unwrap().len() as u64);
        (kept.sum::<u64>(), log["lines_left_out"].as_u64().unwrap())
    };
    let sample = server.api().get(&run).json()["report"]["logs"][0]["log"].take();
    let (kept, left_out) = lines(&sample);
    assert!(kept <= 1_500 && left_out > 0, "{kept} and {left_out}");
    assert_eq!(lines(&server.api().get(&format!("{run}/fights/{}", sample["trial"])).json()), (kept + left_out, 0));
}

#[test]
fn a_run_from_another_engine_version_says_so() {
    let server = Server::start();
    let run = keep(&server, &duel("Dawn"));
    assert!(!server.api().get(page_of(&run)).text.contains("made this run"));

    edit_the_only_run(&server, |contents| contents["engine_version"] = json!(0));
    assert!(server.api().get(page_of(&run)).expect(200).text.contains("Engine version 0 made this run"));
}

#[test]
fn an_experiment_runs_again_to_the_same_figures_after_its_gear_is_edited_and_deleted() {
    let server = Server::start();
    let api = server.api();
    let change = |path: &str, value: Value| {
        let changes = json!({"system": "3d6", "changes": [{"path": path, "value": value}]});
        api.post("/api/v1/workspace/changes", &changes).expect(200);
    };
    change("library.weapons.flail", json!({"damage": 7}));
    let kept = api.get(&keep_tournament(&server, &["sword", "flail", "greatsword"])).json();
    change("library.weapons.greatsword.damage", json!(1));
    change("library.weapons.flail", Value::Null);

    assert!(kept["not_kept"].is_null());
    let again = api.post("/api/v1/lab/tournament", &kept["request"]).expect(200).json();
    assert_eq!(again["tables"], kept["result"]["tables"]);
    let in_the_editor = api.post("/api/v1/simulator/load", &kept["scenario"]).expect(200).json()["scenario"].take();
    for point in kept["result"]["points"].as_array().unwrap() {
        let asked = json!({"scenario": in_the_editor, "changes": point["changes"]});
        let fight = api.post("/api/v1/lab/variant", &asked).expect(200).json();
        let alone = api.post("/api/v1/simulate", &fight).expect(200).json();
        let matrix = &again["tables"]["matrix"];
        let column = matrix["columns"].as_array().unwrap().iter().position(|it| it["key"] == point["column"]).unwrap();
        assert_eq!(alone["sides"][0]["win_rate"], matrix["rows"][point["row"].as_u64().unwrap() as usize][column]);
    }
}

#[test]
fn an_older_experiment_that_lacks_its_gear_says_so() {
    let server = Server::start();
    let run = keep_tournament(&server, &["sword", "greatsword"]);
    edit_the_only_run(&server, |contents| {
        contents.as_object_mut().unwrap().remove("is_whole");
        contents["result"]["scenario"]["library"]["weapons"].as_object_mut().unwrap().remove("greatsword");
    });
    let said = server.api().get(&run).json()["not_kept"].as_str().unwrap().to_owned();
    assert!(said.contains("may give other figures"));
    assert_eq!(server.api().get(&format!("{run}/report")).json()["warnings"][0]["message"], said);
    assert!(server.api().get(page_of(&run)).text.contains(&format!("<p class=\"notice warning\">{said}</p>")));
}

#[test]
fn a_run_is_found_by_its_preset_and_its_row_gives_the_head_count_and_ground() {
    let server = Server::start();
    let presets = server.api().get("/api/v1/systems/3d6").json()["presets"].take();
    let is_narrow = |preset: &&Value| preset["scenario"]["field"]["terrain"] == json!(["narrow"]);
    let preset = presets.as_array().unwrap().iter().find(is_narrow).unwrap();
    let mut scenario = preset["scenario"].clone();
    scenario["trials"] = json!(20);
    keep(&server, &scenario);
    keep(&server, &duel("Dawn"));

    let title = preset["title"].as_str().unwrap();
    let found = server.api().get(&format!("/api/v1/runs?search={}", title.replace(' ', "+"))).json();
    let about = found["runs"][0]["about"].as_str().unwrap();
    assert_eq!(found["total"], 1);
    assert!([title, "Fighters: 1 v 6", "narrow"].iter().all(|part| about.contains(part)), "{about}");
}

#[test]
fn a_share_link_carries_the_public_address_if_there_is_one() {
    let mut server = Server::start();
    let run = keep(&server, &duel("Shared"));
    let path = share(&server, &run);
    let url = |server: &Server| server.api().get(&format!("{run}/share")).json()["url"].take();
    assert_eq!(url(&server), Value::Null);
    server.restart_with(&[("PUBLIC_URL", "https://lab.test/")]);
    assert_eq!(url(&server), format!("https://lab.test{path}"));
    assert!(server.api().get(page_of(&run)).text.contains(&format!("https://lab.test{path}")));
}
