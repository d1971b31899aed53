//! The files in `analysis-logs/`.

use std::fs;

use super::*;

fn found(rig: &Rig, query: &Value) -> Vec<Value> {
    let page = rig.api.post("/api/v1/analyses/search", query).expect(200).json();
    page["analyses"].as_array().unwrap().iter().map(|analysis| analysis["id"].clone()).collect()
}

#[test]
fn a_log_tells_the_whole_story_without_the_program() {
    let rig = Rig::start();
    let analysis = rig.ask(json!({"question": "Is it fair?"}));
    let log = rig.log_of(&analysis);
    let (story, _record) = log.rsplit_once("## The record").unwrap();
    let measured = &analysis["turns"][0]["suggestions"][0]["effect"]["figures"][0]["words"]["change"];
    assert_has(story, &[text(&analysis["created_at"]), "DeepSeek", "deepseek-flash", "Balance review", &rig.run]);
    assert_has(story, &["> Is it fair?", GOOD_PROSE, "A second foe", text(measured), "1200 sent, 34 received"]);
    assert_has(story, &["`rules.core`"]);
    let url = url_of(&analysis);
    assert_eq!(rig.api.get(&format!("{url}/export")).text, log);
    assert_eq!(rig.api.get(&format!("{url}/export?format=json")).json()["format"], 1);
}

#[test]
fn logs_are_searched_by_words_and_by_run_and_deleted() {
    let mut rig = Rig::start();
    let (first_run, first) = (rig.run.clone(), rig.ask(json!({"question": "Is the Shield worth it?"})));
    rig.simulate(&duel());
    let second = rig.ask(json!({}));
    assert_eq!(found(&rig, &json!({"text": "LOPSIDED"})), [second["id"].clone(), first["id"].clone()]);
    assert_eq!(found(&rig, &json!({"text": "worth shield"})), [first["id"].clone()]);
    assert_eq!(found(&rig, &json!({"run": first_run})), [first["id"].clone()]);

    rig.api.delete(&url_of(&first)).expect(204);
    rig.api.get(&url_of(&first)).expect(404);
    assert_eq!(fs::read_dir(rig.server.dir().join("analysis-logs")).unwrap().count(), 1);
}

#[test]
fn files_that_are_copied_in_are_listed_in_pages_and_bad_ones_harm_nothing() {
    let rig = Rig::start();
    rig.script(&[json!({"text": "A trap:\n```json combat-analyzer\n{\"suggestions\": []}\n```"})]);
    let log = rig.log_of(&rig.ask(json!({})));
    let write = |name: &str, text: &str| fs::write(rig.server.dir().join(format!("analysis-logs/{name}.md")), text);
    (10..39).for_each(|number| write(&format!("copy-{number}"), &log.replace('\n', "\r\n")).unwrap());
    write("torn", &log[..log.floor_char_boundary(log.len() - 500)]).unwrap();
    write("newer", &log.replace("\n  \"format\": 1,", "\n  \"format\": 2,")).unwrap();

    let page = rig.api.get("/api/v1/analyses").json();
    assert_eq!((page["analyses"].as_array().unwrap().len(), text(&page["next"])), (25, "copy-14"));
    assert_has(&page["unreadable"].to_string(), &["torn", "damaged", "newer release"]);
    assert_eq!(found(&rig, &json!({"before": page["next"]})).len(), 5);
    rig.api.post("/api/v1/analyses/newer/questions", &json!({"question": "Hello?"})).expect(409);
    rig.api.delete("/api/v1/analyses/torn").expect(204);

    fs::write(rig.server.dir().join("outside.md"), log).unwrap();
    rig.api.get("/api/v1/analyses/..%2Foutside/export").expect(404);
}

#[test]
fn a_log_may_have_any_ordinary_name_but_an_id_never_leaves_the_folder() {
    let rig = Rig::start();
    let log = rig.log_of(&rig.ask(json!({})));
    let folder = rig.server.dir().join("analysis-logs");
    fs::write(folder.join("Duel v1.2 (copy) #é.md"), &log).unwrap();
    assert!(found(&rig, &json!({})).contains(&json!("Duel v1.2 (copy) #é")));
    let id = "Duel%20v1.2%20%28copy%29%20%23%C3%A9";
    assert_has(&rig.server.owner().get(&format!("/analyses/{id}")).expect(200).text, &[&format!("{id}/export")]);
    assert_eq!(rig.api.get(&format!("/api/v1/analyses/{id}/export")).expect(200).text, log);
    rig.api.delete(&format!("/api/v1/analyses/{id}")).expect(204);

    fs::create_dir(folder.join("inner")).unwrap();
    fs::write(rig.server.dir().join("outside.md"), log).unwrap();
    let absolute = rig.server.dir().join("outside").to_str().unwrap().replace('/', "%2F");
    for id in ["..%2Foutside", "inner%2F..%2F..%2Foutside", "..%5Coutside", "a%00b", &absolute] {
        rig.api.get(&format!("/api/v1/analyses/{id}/export")).expect(404);
        rig.api.delete(&format!("/api/v1/analyses/{id}")).expect(404);
    }
}

#[test]
fn a_run_is_not_pruned_while_an_analysis_cites_it() {
    let mut rig = Rig::with(&[("HISTORY_LIMIT", "1")]);
    let (cited, analysis) = (format!("/api/v1/runs/{}", rig.run), rig.ask(json!({})));
    (0..2).for_each(|_| drop(rig.simulate(&duel())));
    rig.api.get(&cited).expect(200);
    rig.api.delete(&url_of(&analysis)).expect(204);
    rig.simulate(&duel());
    rig.api.get(&cited).expect(404);
}
