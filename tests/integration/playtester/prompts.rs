//! Prompts from files, and edits to them in the workspace.

use std::fs;

use super::*;
use crate::workspace::set;

fn preview(rig: &Rig, prompt: &str) -> crate::harness::Reply {
    rig.api.post("/api/v1/analyses/preview", &rig.request(json!({"prompt": prompt, "question": "Why?"})))
}

#[test]
fn files_are_read_when_they_are_used() {
    let rig = Rig::start();
    let folder = rig.server.dir().join("prompts");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("balance.md"), "# Mine\n\nJudge {{ title }}.").unwrap();
    fs::write(folder.join("broken.md"), "{{ rulez }}").unwrap();
    let sent = preview(&rig, "balance").expect(200).json();
    assert!(text(&sent["text"]).starts_with("Judge Kaveh v Roshan.\n\nThe designer's own question"), "{sent}");
    assert_eq!(preview(&rig, "broken").faulty_paths(), ["prompt"]);
}

#[test]
fn the_briefing_has_the_runs_own_numbers_and_the_workspaces_other_gear() {
    let mut rig = Rig::start();
    let mut scenario = duel();
    scenario["sides"][0]["fighters"][0]["weapon"] = json!("sword");
    rig.simulate(&scenario);
    for (weapon, damage) in [("sword", 9), ("longbow", 11), ("falx", 7)] {
        set(&rig.api, &format!("library.weapons.{weapon}.damage"), damage);
    }
    let sent = preview(&rig, "balance").expect(200).json();
    let line =
        |key: &str| text(&sent["text"]).lines().find(|line| line.starts_with(&format!("- `library.weapons.{key}`")));
    for (weapon, damage) in [("sword", "damage=4"), ("longbow", "damage=11"), ("falx", "damage=7")] {
        assert_has(line(weapon).unwrap_or(weapon), &[damage]);
    }
}

#[test]
fn an_edit_is_checked_guarded_from_other_tabs_and_can_be_reset() {
    let rig = Rig::start();
    let url = "/api/v1/prompts/pacing";
    let default = rig.api.get(url).json();
    let draft = |template| json!({"title": "Pace", "template": template, "revision": default["revision"]});
    assert_eq!(rig.api.put(url, &draft("{% for x in range(10**9) %}")).faulty_paths(), ["template"]);
    assert_eq!(rig.api.put(url, &draft("Too slow? {{ statistics }}")).expect(200).json()["edited"], true);
    assert_has(&rig.api.put(url, &draft("From another tab")).expect(409).text, &["changed somewhere else"]);
    let seen = format!("{url}?revision={}", text(&rig.api.get(url).json()["revision"]));
    assert_has(&preview(&rig, "pacing").text, &["Too slow? Kaveh"]);
    rig.api.delete(url).expect(200);
    assert_eq!(rig.api.get(url).json(), default);
    assert_has(&rig.api.delete(&seen).expect(409).text, &["changed somewhere else"]);
}

#[test]
fn added_prompts_are_in_the_journal_and_in_snapshots() {
    let rig = Rig::start();
    let draft = json!({"title": "Drama <b>", "template": "Tell the story. {{ logs }}"});
    let added = rig.api.post("/api/v1/prompts", &draft).expect(201).json();
    assert_eq!(rig.api.post("/api/v1/prompts", &draft).faulty_paths(), ["title"]);
    let url = format!("/api/v1/prompts/{}", text(&added["key"]));
    let snapshot = rig.api.post("/api/v1/snapshots", &json!({"name": "With drama"})).json();
    let file = fs::read_dir(rig.server.dir().join("snapshots")).unwrap().next().unwrap().unwrap().path();
    assert_has(&fs::read_to_string(file).unwrap(), &["Tell the story.", "Review the balance of this fight."]);

    let deletion = rig.api.delete(&url).expect(200).json();
    rig.api.get(&url).expect(404);
    rig.api.post(&format!("/api/v1/journal/{}/revert", deletion["journal_entry"]), &json!({})).expect(200);
    assert_eq!(rig.api.get(&url).json(), added);

    rig.api.delete(&url).expect(200);
    rig.api.post(&format!("/api/v1/snapshots/{}/restore", text(&snapshot["id"])), &json!({})).expect(200);
    assert_eq!(rig.api.get(&url).json(), added);
    assert_eq!(rig.api.get("/api/v1/prompts/balance").json()["edited"], false);
}
