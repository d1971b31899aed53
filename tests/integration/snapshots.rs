//! Snapshots: the files, their list, their differences and restoring them.

use std::fs;

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Client, Reply, Server};
use crate::workspace::{SWORD, fight, item, set, whole};

pub fn save(api: &Client, name: &str) -> String {
    api.post("/api/v1/snapshots", &json!({"name": name})).expect(201).json()["id"].as_str().unwrap().to_owned()
}

pub fn restore(api: &Client, id: &str) -> Reply {
    Reply::of(api.request(Method::POST, &format!("/api/v1/snapshots/{id}/restore")))
}

pub fn list(api: &Client) -> Vec<Value> {
    api.get("/api/v1/snapshots").expect(200).json().as_array().unwrap().clone()
}

fn download(api: &Client, id: &str) -> Reply {
    api.get(&format!("/api/v1/snapshots/{id}/download")).expect(200)
}

fn upload(api: &Client, text: String) -> Reply {
    Reply::of(api.request(Method::POST, "/api/v1/snapshots/upload").body(text))
}

fn differences(api: &Client, from: &str, to: &str) -> Vec<String> {
    let found = api.get(&format!("/api/v1/snapshots/{to}/differences?from={from}")).expect(200).json();
    found.as_array().unwrap().iter().map(|difference| difference["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_snapshot_moved_to_another_server_gives_the_same_results() {
    let (home, away) = (Server::start(), Server::start());
    let api = home.api();
    set(&api, "custom_stats.grit", json!({"default": 1}));
    set(&api, "formulas.toughness", "end + protection + grit");
    set(&api, "house_rules.fury", json!({"amount": 2}));
    set(&api, "library.fighters.ogre", json!({"str": 4, "weapon": "sword"}));
    let duel = fight(&json!({"base": "ogre"}), "kaveh");
    api.post("/api/v1/scenarios", &json!({"name": "Bridge", "scenario": duel})).expect(201);
    let file = download(&api, &save(&api, "Friday"));
    assert_eq!(file.header("content-disposition"), "attachment; filename=\"Friday.json\"");

    let uploaded = upload(&away.api(), file.text).expect(201).json();
    assert_eq!(item(&away.api(), "3d6.library.fighters.ogre")["value"], Value::Null);
    restore(&away.api(), uploaded["id"].as_str().unwrap()).expect(200);
    assert!(whole(&away.api()) == whole(&api));
    let figures = |api: Client| {
        let result = api.post("/api/v1/simulate", &duel).expect(200).json();
        ["sides", "rounds", "rolls"].map(|key| result[key].clone())
    };
    assert_eq!(figures(away.api()), figures(api));
}

#[test]
fn a_restore_shows_its_difference_first_and_can_be_undone() {
    let server = Server::start();
    let api = server.api();
    set(&api, "library.weapons.sword.damage", 5);
    let sharp = save(&api, "Sharp");
    restore(&api, "built-in").expect(200);
    set(&api, "library.fighters.ogre", json!({}));
    let before = whole(&api);
    assert_eq!(differences(&api, "current", &sharp), ["Ogre: fighter removed", "Sword: damage 4 -> 5"]);

    let restored = restore(&api, &sharp).expect(200).json();
    assert!(differences(&api, "current", &sharp).is_empty());
    let safety = restored["snapshot"].as_str().unwrap();
    assert_eq!((&list(&api)[0]["id"], &list(&api)[0]["automatic"]), (&json!(safety), &json!(true)));
    assert_eq!(differences(&api, &sharp, safety), ["Ogre: fighter added", "Sword: damage 5 -> 4"]);
    restore(&api, safety).expect(200);
    assert!(whole(&api) == before);
}

#[test]
fn one_fighter_is_restored_alone_with_what_it_needs() {
    let server = Server::start();
    let api = server.api();
    set(&api, "library.weapons.sword.damage", 5);
    set(&api, "library.weapons.flail", json!({}));
    set(&api, "custom_stats.grit", json!({}));
    set(&api, "library.fighters.ogre", json!({"weapon": "flail", "custom": {"grit": 3}}));
    let id = save(&api, "With an ogre");
    restore(&api, "built-in").expect(200);
    let only = |part: &str| api.post(&format!("/api/v1/snapshots/{id}/restore"), &json!({"parts": [part]}));
    only("3d6.library.fighters.ogre").expect(200);
    assert_eq!(differences(&api, "current", &id), ["Sword: damage 4 -> 5"]);
    assert_eq!(only("3d6.library.fighters.orge").faulty_paths(), ["parts"]);
}

#[test]
fn a_partial_restore_that_would_break_something_changes_nothing() {
    let server = Server::start();
    let api = server.api();
    set(&api, "library.weapons.sword.damage", 5);
    set(&api, "library.weapons.flail", json!({}));
    set(&api, "library.fighters.ogre", json!({"weapon": "flail"}));
    let before = whole(&api);
    let refusal =
        api.post("/api/v1/snapshots/built-in/restore", &json!({"parts": ["3d6.library.weapons"]})).expect(422);
    assert!(refusal.text.contains("Flail is used by Ogre"), "{}", refusal.text);
    assert!(whole(&api) == before && list(&api).is_empty());
}

#[test]
fn damaged_and_newer_files_are_listed_as_such_and_left_alone() {
    let server = Server::start();
    let api = server.api();
    let sound = download(&api, &save(&api, "Sound"));
    let edited = |edit: fn(&mut Value)| {
        let mut json = sound.json();
        edit(&mut json);
        json.to_string()
    };
    let files = [
        ("empty", String::new(), "damaged", "empty"),
        ("cut", sound.text[..sound.text.len() / 2].to_owned(), "damaged", "Line"),
        ("other", "[1, 2]".to_owned(), "damaged", "not a snapshot"),
        ("gutted", edited(|json| json["targets"] = Value::Null), "damaged", "targets"),
        ("typo", edited(|json| json["systems"]["3d6"]["formulas"]["toughness"] = json!("edn")), "damaged", "toughness"),
        ("future", edited(|json| json["format"] = json!(2)), "newer", "Update"),
        (
            "later",
            edited(|json| (json["program_version"], json["systems"]["d20"]) = (json!("99.0.0"), json!({}))),
            "newer",
            "Update",
        ),
    ];
    let path = |id: &str| server.dir().join(format!("snapshots/{id}.json"));
    files.iter().for_each(|(id, text, ..)| fs::write(path(id), text).unwrap());
    let (listed, before) = (list(&api), whole(&api));
    for (id, text, status, fault) in &files {
        let info = listed.iter().find(|info| info["id"] == *id).unwrap();
        assert!(info["status"] == *status && info["fault"].as_str().unwrap().contains(fault), "{info}");
        restore(&api, id).expect(422);
        upload(&api, text.clone()).expect(422);
        assert!(server.api().get(&format!("/snapshots/{id}")).expect(200).text.contains("cannot be restored"));
        save(&api, id);
        assert_eq!(download(&api, id).text, *text);
    }
    assert!(whole(&api) == before);

    fs::write(path("cut"), &sound.text).unwrap();
    assert_eq!(api.get("/api/v1/snapshots/cut").json()["status"], "ok");
}

#[test]
fn a_file_copied_in_appears_whatever_its_name_and_encoding() {
    let server = Server::start();
    let api = server.api();
    let id = save(&api, "Original");
    let mut json = download(&api, &id).json();
    json["systems"]["3d6"]["library"]["weapons"]["sword"]["damage"] = json!("+6");
    let utf16: Vec<u8> = format!("\u{feff}// Mine\r\n{json:#}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(server.dir().join("snapshots/My rules (1) #2.JSON"), utf16).unwrap();
    fs::write(server.dir().join("snapshots/notes.txt"), "Not a snapshot").unwrap();
    api.delete(&format!("/api/v1/snapshots/{id}")).expect(204);
    let listed = list(&api);
    assert_eq!(listed.len(), 1);
    restore(&api, listed[0]["id"].as_str().unwrap()).expect(200);
    assert_eq!(item(&api, SWORD)["value"]["damage"], 6);
}

#[test]
fn whole_numbers_may_be_written_with_a_decimal_point() {
    fn with_points(value: &Value) -> Value {
        match value {
            Value::Number(number) => json!(number.as_f64()),
            Value::Array(items) => items.iter().map(with_points).collect(),
            Value::Object(members) => members.iter().map(|(key, it)| (key.clone(), with_points(it))).collect(),
            other => other.clone(),
        }
    }
    let server = Server::start();
    let api = server.api();
    let id = save(&api, "Original");
    let uploaded = upload(&api, with_points(&download(&api, &id).json()).to_string()).expect(201).json();
    assert_eq!(differences(&api, &id, uploaded["id"].as_str().unwrap()), [""; 0]);
}

#[test]
fn among_many_files_copied_at_once_a_faulty_value_is_found_on_opening() {
    let server = Server::start();
    let api = server.api();
    let sound = download(&api, &save(&api, "Sound")).text;
    let write = |id: &str, text: &str| fs::write(server.dir().join(format!("snapshots/{id}.json")), text).unwrap();
    (0..25).for_each(|number| write(&format!("copy-{number}"), &sound));
    write("cut", &sound[..sound.len() - 5]);
    write("typo", &sound.replace("\"attack_tn\"", "\"atack_tn\""));
    let damaged = || list(&api).iter().filter(|info| info["status"] == "damaged").count();
    assert_eq!(damaged(), 1);
    restore(&api, "typo").expect(422);
    assert_eq!(damaged(), 2);
}

#[test]
fn a_name_never_becomes_a_path_and_never_replaces_a_snapshot() {
    let server = Server::start();
    let api = server.api();
    let names = ["../data/combat-analyzer.db", "/etc/x", "CON", "<script>alert(1)</script>", "Twice", "Twice"];
    let ids = names.map(|name| save(&api, name));
    let files = fs::read_dir(server.dir().join("snapshots")).unwrap();
    assert_eq!((files.count(), list(&api).len()), (names.len(), names.len()));
    assert!(ids.iter().all(|id| id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')), "{ids:?}");
    assert!(!api.get("/snapshots").expect(200).text.contains("<script>alert"));

    fs::copy(server.dir().join(format!("snapshots/{}.json", ids[0])), server.dir().join("outside.json")).unwrap();
    restore(&api, "..%2Foutside").expect(404);
    api.delete("/api/v1/snapshots/..%2Foutside").expect(404);
    assert_eq!(api.post("/api/v1/snapshots", &json!({"name": " "})).faulty_paths(), ["name"]);
}

#[test]
fn a_snapshot_larger_than_other_requests_can_be_uploaded() {
    let server = Server::start();
    let api = server.api();
    let padded = download(&api, &save(&api, "Large")).text + &" ".repeat(3 << 20);
    upload(&api, padded).expect(201);
}

#[test]
fn a_restore_brings_back_the_values_of_a_deleted_stat() {
    let server = Server::start();
    let api = server.api();
    set(&api, "custom_stats.grit", json!({}));
    set(&api, "library.fighters.kaveh.custom.grit", 5);
    let id = save(&api, "Gritty");
    set(&api, "custom_stats.grit", Value::Null);
    set(&api, "library.fighters.ogre", json!({}));
    let listed = api.get(&format!("/api/v1/snapshots/{id}/differences")).json();
    let mut parts: Vec<&Value> = listed.as_array().unwrap().iter().map(|it| &it["item"]).collect();
    parts.retain(|part| *part != "3d6.library.fighters.ogre");
    api.post(&format!("/api/v1/snapshots/{id}/restore"), &json!({"parts": parts})).expect(200);
    assert_eq!(item(&api, "3d6.library.fighters.kaveh")["value"]["custom"]["grit"], 5);
    assert_eq!(differences(&api, "current", &id), ["Ogre: fighter removed"]);
}

#[test]
fn a_restore_conflicts_if_its_list_is_no_longer_the_one_that_was_shown() {
    let mut server = Server::start();
    let id = save(&server.api(), "Before");
    set(&server.api(), "library.weapons.sword.damage", 5);
    let preview = |api: &Client| api.get(&format!("/api/v1/snapshots/{id}/preview")).expect(200).json();
    let restore = |api: &Client, shown: &Value| {
        api.post(&format!("/api/v1/snapshots/{id}/restore"), &json!({"expected": shown["fingerprint"]}))
    };
    let stale = preview(&server.api());
    set(&server.api(), "library.fighters.ogre", json!({}));
    restore(&server.api(), &stale).expect(409);
    assert_eq!((differences(&server.api(), "current", &id).len(), list(&server.api()).len()), (2, 1));
    let shown = preview(&server.api());
    server.restart();
    assert_eq!(restore(&server.api(), &shown).expect(200).json()["differences"].as_array().unwrap().len(), 2);
}
