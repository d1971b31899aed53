use std::fs;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::harness::{Cli, Client, Server, wait_for};
use crate::workspace::{SWORD, item, set};

const DATABASE: &str = "data/combat-analyzer.db";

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

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        folder.read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A shell in `dir`, with the executable as `$0`.
fn shell(dir: &Path, script: &str) -> Command {
    let mut command = Command::new("sh");
    command.env_clear().current_dir(dir).args(["-ec", script, env!("CARGO_BIN_EXE_combat-analyzer")]);
    command
}

fn zero_the_root_page(dir: &Path, table: &str) {
    let db = rusqlite::Connection::open(dir.join(DATABASE)).unwrap();
    db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    let page: u32 =
        db.query_row("SELECT rootpage FROM sqlite_schema WHERE name = ?", [table], |row| row.get(0)).unwrap();
    drop(db);
    let file = fs::File::options().write(true).open(dir.join(DATABASE)).unwrap();
    file.write_all_at(&[0; 4096], u64::from(page - 1) * 4096).unwrap();
}

fn refusal_to_start(dir: &Path) -> String {
    Cli::new(&["serve"]).in_dir(dir).env("BIND_ADDR", "127.0.0.1:0").run().expect(1).stderr
}

#[test]
fn damage_replaces_no_good_backup_and_is_reported_with_both_ways_to_recover() {
    let mut server = Server::start();
    let good = back_up(&server);
    assert_eq!(fs::metadata(server.dir().join("backup.tar")).unwrap().permissions().mode() & 0o777, 0o600);
    set(&server.api(), "library.weapons.sword.damage", 9);
    let address = server.url.replace("http://", "");
    let health = |dir| Cli::new(&["health"]).in_dir(dir).env("BIND_ADDR", &address).run();
    let dir = server.dir().to_owned();
    health(&dir).expect(0);

    zero_the_root_page(&dir, "runs");
    assert!(health(&dir).expect(1).stderr.contains("damaged"));
    assert!(Cli::new(&["backup", "backup.tar"]).in_dir(&dir).run().expect(1).stderr.contains("damaged"));
    assert!(fs::read(dir.join("backup.tar")).unwrap() == good);
    server.kill();
    for _ in 0..2 {
        let refusal = refusal_to_start(&dir);
        assert!(refusal.contains("restore-backup") && refusal.contains("snapshots/rescued-"), "{refusal}");
    }

    restore(&dir, &good).run().expect(0);
    server.restart();
    let [rescued] = &crate::snapshots::list(&server.api())[..] else { panic!("one snapshot") };
    crate::snapshots::restore(&server.api(), rescued["id"].as_str().unwrap()).expect(200);
    assert_eq!(item(&server.api(), SWORD)["value"]["damage"], 9);
}

#[test]
fn an_emptied_database_is_refused_and_its_log_is_left_alone() {
    let mut server = Server::start();
    set(&server.api(), "library.weapons.sword.damage", 9);
    server.kill();
    fs::write(server.dir().join(DATABASE), "").unwrap();
    let before = names_in(&server.dir().join("data"));
    assert!(refusal_to_start(server.dir()).contains("has been emptied"));
    assert!(Cli::new(&["backup", "b.tar"]).in_dir(server.dir()).run().expect(1).stderr.contains("has been emptied"));
    assert_eq!(names_in(&server.dir().join("data")), before);
}

#[test]
fn a_backup_needs_neither_room_nor_the_right_to_write() {
    let no_room = r#"trap '' XFSZ; ulimit -f 0; exec "$0" backup -"#;
    // Permissions do not bind root, unless it gives up that right.
    let no_right = r#"trap 'chmod -R u+w data' EXIT; chmod -R a-w data
        [ "$(id -u)" != 0 ] || set -- setpriv --bounding-set=-dac_override; "$@" "$0" backup -"#;
    let ends: [fn(&mut Server); 3] = [|_| {}, Server::kill, |server| assert!(server.stop().success())];
    for (end, script) in ends.into_iter().flat_map(|end| [(end, no_room), (end, no_right)]) {
        let mut server = Server::start();
        set(&server.api(), "library.weapons.sword.damage", 9);
        end(&mut server);
        let output = shell(server.dir(), script).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        let dir = tempfile::tempdir().unwrap();
        restore(dir.path(), &output.stdout).run().expect(0);
        assert_eq!(item(&Server::in_dir(dir, &[]).api(), SWORD)["value"]["damage"], 9, "{script}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_backup_that_is_killed_leaves_nothing_behind() {
    let server = Server::start();
    let (data, elsewhere) = (server.dir().join("data"), tempfile::tempdir().unwrap());
    // It is sparse, and long enough to be caught in.
    fs::File::create(server.dir().join("snapshots/large")).unwrap().set_len(1 << 32).unwrap();
    let before = names_in(&data);
    let script = format!("exec \"$0\" backup {}/b.tar", elsewhere.path().display());
    let mut backup = shell(server.dir(), &script).stderr(Stdio::null()).spawn().unwrap();
    wait_for("the backup to be half written", || {
        let open = fs::read_dir(format!("/proc/{}/fd", backup.id())).ok()?;
        open.flatten().find(|file| fs::read_link(file.path()).is_ok_and(|path| path.ends_with("snapshots/large")))
    });
    backup.kill().unwrap();
    backup.wait().unwrap();
    assert_eq!((names_in(&data), names_in(elsewhere.path())), (before, vec![]));
}

#[test]
fn what_an_interrupted_restore_left_goes_at_the_next_start() {
    let mut server = Server::start();
    let left = server.dir().join("data/.tmpAb12Cd");
    fs::create_dir_all(left.join("data")).unwrap();
    server.restart();
    assert!(!left.exists());
}
