//! Importing into the library and exporting from it.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Client, Reply, Server};

const LIBRARY: &str = "/api/v1/library/3d6";

fn upload(api: &Client, route: &str, file: impl Into<Vec<u8>>) -> Reply {
    Reply::of(api.request(Method::POST, &format!("{LIBRARY}/{route}")).body(file.into()))
}

fn whole_library(api: &Client) -> Value {
    api.get(&format!("{LIBRARY}/export")).expect(200).json()
}

#[test]
fn a_preview_changes_nothing_and_its_import_can_be_reverted() {
    let server = Server::start();
    let api = server.api();
    let (before, file) = (whole_library(&api), "Name;Dmg;Reach\nSword;+5;1\nGlaive;5;2\nAxe;5;1\n");
    let query = r#"kind=weapons&mapping={"Dmg":"damage"}"#;
    let preview = upload(&api, &format!("import/preview?{query}"), file).expect(200).json();
    assert_eq!([&preview["added"], &preview["changed"], &preview["unchanged"]], [1, 1, 1]);
    assert_eq!(preview["entries"][0]["details"], json!(["damage 4 -> 5"]));
    assert_eq!(whole_library(&api), before);

    let route = format!("import?{query}&expected={}", preview["fingerprint"].as_str().unwrap());
    let imported = upload(&api, &route, file).expect(200).json();
    assert_eq!(whole_library(&api)["library"]["weapons"]["glaive"]["reach"], 2);
    api.post(&format!("/api/v1/journal/{}/revert", imported["journal_entry"]), &json!({})).expect(200);
    assert_eq!(whole_library(&api), before);
}

#[test]
fn one_faulty_row_stops_the_whole_file() {
    let server = Server::start();
    let api = server.api();
    let before = whole_library(&api);
    let refusal = upload(&api, "import", "name,str,weapon\nRostam,5,mace\n\nSohrab,strong,swrod\n").expect(422);
    assert_eq!(refusal.faulty_paths(), ["Row 4 (sohrab), str", "Row 4 (sohrab), weapon"]);
    assert_eq!(whole_library(&api), before);
}

#[test]
fn an_import_is_refused_if_it_would_no_longer_do_what_its_preview_showed() {
    let server = Server::start();
    let api = server.api();
    let file = "name,damage,reach\nSword,5,1\n";
    let preview = upload(&api, "import/preview", file).expect(200).json();
    api.patch(&format!("{LIBRARY}/weapons/sword"), &json!({"values": {"reach": 2}})).expect(200);
    upload(&api, &format!("import?expected={}", preview["fingerprint"].as_str().unwrap()), file).expect(409);
    assert_eq!(whole_library(&api)["library"]["weapons"]["sword"]["damage"], 4);
}

#[test]
fn an_export_imports_again_after_a_spreadsheet_saved_it_with_semicolons() {
    let (home, away) = (Server::start(), Server::start());
    let fighter = json!({"name": "=Émir; \"the <b>\"", "str": -2, "tags": ["a", "b"], "notes": "+1\nto all"});
    home.api().post(&format!("{LIBRARY}/fighters"), &json!({"values": fighter})).expect(201);
    let export = home.api().get(&format!("{LIBRARY}/export?kind=fighters&format=csv")).expect(200);
    assert_eq!(export.header("content-disposition"), "attachment; filename=\"3d6-fighters.csv\"");
    assert!(export.text.contains("\"'=Émir;"));

    let mut saved = csv::WriterBuilder::new()
        .delimiter(b';')
        .terminator(csv::Terminator::CRLF)
        .from_writer("\u{FEFF}".as_bytes().to_vec());
    for row in csv::ReaderBuilder::new().has_headers(false).from_reader(export.text.as_bytes()).records() {
        saved.write_record(&row.unwrap()).unwrap();
    }
    let imported = upload(&away.api(), "import", saved.into_inner().unwrap()).expect(200).json();
    assert_eq!([&imported["added"], &imported["changed"]], [1, 0]);
    assert_eq!(whole_library(&away.api()), whole_library(&home.api()));
}

#[test]
fn a_file_may_be_larger_than_other_requests() {
    let server = Server::start();
    let file = format!("[{{\"name\": \"Rostam\", \"str\": 5}}]{}", " ".repeat(3 * 1024 * 1024));
    assert_eq!(upload(&server.api(), "import", file).expect(200).json()["added"], 1);
}
