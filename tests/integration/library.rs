//! Browsing and editing the library, previewing rules, and stat blocks.

use serde_json::{Value, json};

use crate::harness::{Client, Server};

const FIGHTERS: &str = "/api/v1/library/3d6/fighters";
const WEAPONS: &str = "/api/v1/library/3d6/weapons";

fn keys(api: &Client, path: &str) -> Vec<String> {
    let listing = api.get(path).expect(200).json();
    listing["entries"].as_array().unwrap().iter().map(|entry| entry["key"].as_str().unwrap().to_owned()).collect()
}

fn derived<'a>(sheet: &'a Value, key: &str) -> &'a Value {
    sheet["derived"].as_array().unwrap().iter().find(|derived| derived["key"] == key).unwrap()
}

#[test]
fn entries_are_searched_filtered_sorted_and_paged() {
    let server = Server::start();
    let api = server.api();
    let guard = |n: i32| json!({"path": format!("library.fighters.g{n}"), "value": {"name": format!("Night guard {n}"), "str": n - 30}});
    let changes: Vec<Value> = (1..=60).map(guard).collect();
    api.post("/api/v1/workspace/changes", &json!({"system": "3d6", "changes": changes})).expect(200);

    assert_eq!(keys(&api, &format!("{FIGHTERS}?search=GUARD+night+17")), ["g17"]);
    assert!(keys(&api, &format!("{FIGHTERS}?search=round+shield")).contains(&"kaveh".to_owned()));
    let characters = keys(&api, &format!("{FIGHTERS}?filter=role:character,source:built_in"));
    assert!(characters.contains(&"kaveh".to_owned()) && !characters.contains(&"bandit".to_owned()));

    let by_damage = format!("{FIGHTERS}?filter=source:own&sort=-sheet.damage");
    assert_eq!(keys(&api, &by_damage)[..2], ["g60", "g59"]);
    let last = api.get(&format!("{by_damage}&page=99")).expect(200).json();
    assert_eq!([&last["total"], &last["page"], &last["pages"]], [60, 2, 2]);
    assert_eq!(last["entries"][9]["key"], "g1");
    assert_eq!(keys(&api, &format!("{WEAPONS}?sort=damage"))[0], "unarmed");
}

#[test]
fn an_entry_is_copied_changed_and_deleted() {
    let server = Server::start();
    let api = server.api();
    let copy = json!({"copy": "kaveh", "values": {"name": "Kaveh", "str": " +5 "}});
    let created = api.post(FIGHTERS, &copy).expect(201).json();
    assert_eq!([&created["key"], &created["source"]], ["kaveh_2", "own"]);
    assert_eq!(derived(&created["sheet"], "damage")["working"], "str (5) + weapon_damage (5)");

    let address = format!("{FIGHTERS}/kaveh_2");
    let changed =
        api.patch(&address, &json!({"values": {"armor": null}, "revision": created["revision"]})).expect(200).json();
    assert_eq!(derived(&changed["sheet"], "toughness")["value"], 3);

    api.patch(&address, &json!({"values": {"str": 0}, "revision": created["revision"]})).expect(409);
    api.delete(&format!("{address}?revision={}", created["revision"].as_str().unwrap())).expect(409);
    assert_eq!(api.get(&address).json()["values"]["str"], 5);
    api.delete(&address).expect(200);
    api.get(&address).expect(404);
}

#[test]
fn every_faulty_field_is_named_and_nothing_is_saved() {
    let server = Server::start();
    let api = server.api();
    let refusal = api.post(FIGHTERS, &json!({"values": {"str": 2.5, "weapon": "swrod"}})).expect(422);
    assert_eq!(refusal.faulty_paths(), ["str", "weapon", "name"]);
    assert!(keys(&api, &format!("{FIGHTERS}?filter=source:own")).is_empty());
    assert!(api.get("/api/v1/library/3d6/wepons").expect(404).text.contains("weapons"));
}

#[test]
fn a_built_in_is_marked_once_edited_and_can_be_reset_or_brought_back() {
    let server = Server::start();
    let api = server.api();
    let edited = api.patch(&format!("{WEAPONS}/sword"), &json!({"values": {"damage": 5}})).expect(200).json();
    assert_eq!([&edited["source"], &edited["built_in"]["damage"]], [&json!("edited"), &json!(4)]);
    api.delete(&format!("{FIGHTERS}/rabble")).expect(200);
    assert_eq!(api.get(FIGHTERS).json()["deleted"][0]["key"], "rabble");

    // A stat of the designer's own is a field of every fighter, and no edit of any.
    let stat = json!({"system": "3d6", "changes": [{"path": "custom_stats.grit", "value": {"default": 1}}]});
    api.post("/api/v1/workspace/changes", &stat).expect(200);
    api.post("/api/v1/workspace/reset", &json!({"parts": [edited["item"], "3d6.library.fighters.rabble"]})).expect(200);
    for address in [format!("{WEAPONS}/sword"), format!("{FIGHTERS}/rabble"), format!("{FIGHTERS}/kaveh")] {
        assert_eq!(api.get(&address).expect(200).json()["source"], "built_in", "{address}");
    }
}

#[test]
fn deleting_what_is_in_use_names_its_users() {
    let server = Server::start();
    let api = server.api();
    api.post(WEAPONS, &json!({"values": {"name": "Ox mace"}})).expect(201);
    let party = json!({"name": "Night watch", "side": {"fighters": [{"base": "bandit", "weapon": "ox_mace"}]}});
    api.post("/api/v1/parties", &party).expect(201);
    assert!(api.delete(&format!("{WEAPONS}/ox_mace")).expect(422).text.contains("Night watch"));
    assert!(api.delete(&format!("{WEAPONS}/greatsword")).expect(422).text.contains("Vahram"));
    assert_eq!(api.get(&format!("{WEAPONS}/ox_mace")).json()["users"][0]["name"], "Night watch");
}

#[test]
fn every_kind_of_every_system_has_its_pages() {
    let server = Server::start();
    let owner = server.owner();
    for system in owner.get("/api/v1/systems").json()["systems"].as_array().unwrap() {
        let system = system["key"].as_str().unwrap();
        owner.get(&format!("/rules/{system}")).expect(200);
        for kind in
            owner.get(&format!("/api/v1/rules/{system}")).json()["catalog"]["spec"]["library"].as_array().unwrap()
        {
            let list = format!("/library/{system}/{}", kind["key"].as_str().unwrap());
            owner.post(&format!("/api/v1{list}"), &json!({"values": {"name": "<script>é"}})).expect(201);
            for page in [list.clone(), format!("{list}/script_é"), format!("{list}/new-entry?copy=script_é")] {
                let html = owner.get(&page).expect(200).text;
                assert!(html.contains("script") && !html.contains("<script>é"), "{page}");
            }
        }
    }
}

#[test]
fn a_preview_shows_changes_on_a_fighter_and_saves_nothing() {
    let server = Server::start();
    let api = server.api();
    let preview = |formula: &str| {
        let request = json!({"changes": [{"path": "formulas.toughness", "value": formula}], "base": "kaveh"});
        api.post("/api/v1/rules/3d6/preview", &request).expect(200).json()
    };
    let doubled = preview("end * 2 + protection");
    assert_eq!(
        [&derived(&doubled["sheet_before"], "toughness")["value"], &derived(&doubled["sheet"], "toughness")["value"]],
        [6, 9]
    );
    let misspelled = &preview("end + protecton")["problems"][0];
    assert_eq!([&misspelled["path"], &misspelled["position"]], [&json!("formulas.toughness"), &json!(6)]);
    assert!(preview("12 / load")["warnings"][0]["message"].as_str().unwrap().contains("Roshan"));
    assert_eq!(api.get("/api/v1/rules/3d6").json()["catalog"]["formulas"]["toughness"], "end + protection");
}

#[test]
fn stat_blocks_have_empty_boxes_for_each_fighter_and_say_what_rules_differ() {
    let server = Server::start();
    let scenario = json!({
        "rules": {"spillover": false},
        "custom_stats": {"grit": {"default": 1}},
        "sides": [{"fighters": [{"base": "kaveh", "wounds": {"light": 1}}]}, {"fighters": [{"base": "bandit", "count": 2}]}],
    });
    let blocks = server.api().post("/api/v1/stat-blocks", &scenario).expect(200).json();
    assert_eq!(blocks["sides"][0]["blocks"][0]["sheet"]["tracks"][0]["marked"], 0);
    assert_eq!(blocks["sides"][1]["blocks"][0]["members"], json!(["Bandit 1", "Bandit 2"]));
    assert!(blocks["sides"][1]["blocks"][0]["stats"].as_array().unwrap().contains(&json!("Grit 1")));
    assert_eq!(blocks["rule_changes"], json!(["Spillover: on -> off"]));
}
