use std::fs;
use std::path::Path;

use serde_json::json;

use crate::harness::{Cli, Client, Server};

fn back_up(server: &Server) -> Vec<u8> {
    Cli::new(&["backup", "backup.tar"]).in_dir(server.dir()).run().expect(0);
    fs::read(server.dir().join("backup.tar")).unwrap()
}

fn restore(dir: &Path, backup: &[u8]) -> Cli {
    Cli::new(&["restore-backup", "-"]).in_dir(dir).stdin(backup)
}

#[test]
fn a_backup_of_a_running_server_restores_into_an_empty_folder() {
    let server = Server::start();
    let owner = server.owner();
    let files = ["snapshots/by hand.json", "analysis-logs/notes.md", "prompts/mine.md"];
    fs::create_dir_all(server.dir().join("prompts")).unwrap();
    for file in files {
        fs::write(server.dir().join(file), file).unwrap();
    }

    let changes = json!({"changes": [{"path": "library.weapons.sword.damage", "value": 9}]});
    let side = json!({"fighters": [{"base": "kaveh"}]});
    owner.post("/api/v1/workspace/changes", &changes).expect(200);
    owner.post("/api/v1/simulate", &json!({"sides": [side, side], "trials": 10})).expect(200);
    owner.post("/api/v1/snapshots", &json!({"name": "Friday"})).expect(201);
    let work = |owner: &Client| {
        let paths = ["workspace/items/3d6.library.weapons.sword", "journal", "runs"];
        paths.map(|path| owner.get(&format!("/api/v1/{path}")).expect(200).json())
    };

    let dir = tempfile::tempdir().unwrap();
    restore(dir.path(), &back_up(&server)).run().expect(0);
    let restored = Server::in_dir(dir, &[]);
    assert_eq!(work(&owner.at(&restored.url)), work(&owner));
    assert!(restored.api().get("/api/v1/snapshots").text.contains("Friday"));
    for file in files {
        assert_eq!(fs::read_to_string(restored.dir().join(file)).unwrap(), file);
    }
}

#[test]
fn a_restore_sets_the_database_aside_and_overwrites_no_file() {
    let mut server = Server::start();
    let file = server.dir().join("snapshots/a.json");
    fs::write(&file, "then").unwrap();
    let backup = back_up(&server);
    let later_login = server.owner();
    fs::write(&file, "now").unwrap();

    assert!(restore(server.dir(), &backup).run().expect(1).stderr.contains("A server is running"));
    server.kill();
    let report = restore(server.dir(), &backup).run().expect(0).stderr;
    assert!(report.contains("snapshots/a.json differs") && report.contains("data/replaced-"), "{report}");
    assert_eq!(fs::read_to_string(file).unwrap(), "now");
    server.restart();
    later_login.at(&server.url).get("/api/v1/openapi.json").expect(401);
}

#[test]
fn a_faulty_backup_is_refused_and_changes_nothing() {
    let mut server = Server::start();
    let backup = back_up(&server);
    let later_login = server.owner();
    server.kill();
    for faulty in [&b""[..], b"not a tar file", &[b'x'; 2048], &backup[..backup.len() / 2], &backup[..512]] {
        assert!(restore(server.dir(), faulty).run().expect(2).stderr.contains("not a whole backup"));
    }
    server.restart();
    later_login.at(&server.url).get("/api/v1/openapi.json").expect(200);
}

#[test]
fn backing_up_the_wrong_folder_is_an_error_and_not_an_empty_backup() {
    let dir = tempfile::tempdir().unwrap();
    assert!(Cli::new(&["backup", "b.tar"]).in_dir(dir.path()).run().expect(1).stderr.contains("APP_DIR"));
    assert_eq!(dir.path().read_dir().unwrap().count(), 0);
}
