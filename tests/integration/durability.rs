//! Nothing is lost: not to `kill -9` in the middle of a save or a restore, and not to a full or read-only disk.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::harness::{Client, Server};
use crate::snapshots::{list, restore, save};
use crate::workspace::{SWORD, change, fight, item, set, whole};

const KILLS: u32 = 100;

/// Each write gives these items one mark, so a write that was torn leaves them with two.
const MARKED: [(&str, &str); 3] =
    [("library.weapons.sword", "notes"), ("library.fighters.kaveh", "notes"), ("library.weapons.axe", "notes")];

#[derive(Clone, Debug)]
enum Write {
    Edit { mark: String },
    Snapshot,
    Restore { id: String, mark: String },
}

/// What the server has acknowledged.
#[derive(Default)]
struct Ledger {
    mark: String,
    journal_entry: i64,
    /// Ids, with the mark that each holds.
    snapshots: Vec<(String, String)>,
}

impl Ledger {
    fn plan(&self, kill: u32, step: u32) -> Write {
        let other = self.snapshots.iter().rev().find(|(_, mark)| *mark != self.mark);
        match ((kill + step) % 3, other) {
            (1, _) => Write::Snapshot,
            (2, Some((id, mark))) => Write::Restore { id: id.clone(), mark: mark.clone() },
            _ => Write::Edit { mark: format!("{kill}.{step}") },
        }
    }

    /// Makes one write and enters it, unless the server dies before it answers.
    fn write(&mut self, api: &Client, write: &Write) -> Option<()> {
        let (path, body) = match write {
            Write::Edit { mark } => {
                let changes = MARKED.map(|(entry, field)| json!({"path": format!("{entry}.{field}"), "value": mark}));
                ("workspace/changes".to_owned(), json!({"changes": changes}))
            }
            Write::Snapshot => ("snapshots".to_owned(), json!({"name": "Saved"})),
            Write::Restore { id, .. } => (format!("snapshots/{id}/restore"), json!({})),
        };
        let response = api.request(reqwest::Method::POST, &format!("/api/v1/{path}")).json(&body).send().ok()?;
        assert!(response.status().is_success(), "{write:?}: {:?}", response.text());
        let answer: Value = response.json().ok()?;
        let snapshot = answer["id"].as_str().or(answer["snapshot"].as_str());
        self.snapshots.extend(snapshot.map(|id| (id.to_owned(), self.mark.clone())));
        if let Write::Edit { mark } | Write::Restore { mark, .. } = write {
            (self.mark, self.journal_entry) = (mark.clone(), answer["journal_entry"].as_i64().unwrap());
        }
        Some(())
    }

    /// Writes until the server dies, and gives the write that got no answer. It reports how long the first took.
    fn write_until_killed(&mut self, api: &Client, kill: u32, first_done: &Sender<Duration>) -> Write {
        let start = Instant::now();
        let unanswered = (0..).find_map(|step| {
            let write = self.plan(kill, step);
            let answered = self.write(api, &write);
            first_done.send(start.elapsed()).ok();
            answered.is_none().then_some(write)
        });
        unanswered.unwrap()
    }

    /// The workspace is as it was last acknowledged, or has the whole of the unanswered write and its journal entry.
    fn audit(&mut self, api: &Client, unanswered: &Write) {
        let marks = MARKED.map(|(entry, field)| item(api, &format!("3d6.{entry}"))["value"][field].take());
        assert!(marks.iter().all(|mark| *mark == marks[0]), "{unanswered:?} was torn: {marks:?}");
        if let Write::Edit { mark } | Write::Restore { mark, .. } = unanswered
            && marks[0] == *mark
        {
            (self.mark, self.journal_entry) = (mark.clone(), self.journal_entry + 1);
        }
        assert_eq!(marks[0], self.mark, "after {unanswered:?}");
        assert_eq!(api.get("/api/v1/journal").json()[0]["id"], self.journal_entry, "after {unanswered:?}");
    }
}

#[test]
fn a_hundred_kills_lose_nothing_that_was_acknowledged() {
    let mut server = Server::start();
    let mut ledger = Ledger::default();
    ledger.write(&server.api(), &Write::Edit { mark: "start".to_owned() }).unwrap();
    let mut interrupted = [0; 3];
    for kill in 0..KILLS {
        let (api, (first_done, took)) = (server.api(), mpsc::channel());
        let unanswered = std::thread::scope(|scope| {
            let ledger = &mut ledger;
            let writer = scope.spawn(move || ledger.write_until_killed(&api, kill, &first_done));
            // The kills spread over the next writes, however fast or busy the machine is.
            std::thread::sleep(took.recv().unwrap_or_default() * (kill * 7 % 20) / 10);
            server.kill();
            writer.join().unwrap()
        });
        interrupted[match unanswered {
            Write::Edit { .. } => 0,
            Write::Snapshot => 1,
            Write::Restore { .. } => 2,
        }] += 1;
        server.restart();
        ledger.audit(&server.api(), &unanswered);
    }
    assert!(interrupted.iter().all(|&count| count > 0), "edits, snapshots and restores interrupted: {interrupted:?}");

    let listed = list(&server.api());
    assert!(listed.iter().all(|info| info["status"] == "ok"));
    assert_eq!(fs::read_dir(server.dir().join("snapshots")).unwrap().count(), listed.len(), "leftover files");
    for (id, mark) in &ledger.snapshots {
        let file: Value =
            serde_json::from_slice(&fs::read(server.dir().join(format!("snapshots/{id}.json"))).unwrap()).unwrap();
        assert_eq!(file["systems"]["3d6"]["library"]["weapons"]["sword"]["notes"], *mark);
    }
}

#[test]
fn a_full_disk_gives_a_clear_error_and_changes_nothing() {
    let mut server = Server::start();
    let wordy =
        |count: u32| (0..count).map(|it| (format!("f{it}"), json!({"notes": "x".repeat(2000)}))).collect::<Value>();
    set(&server.api(), "library.fighters", wordy(60));
    let id = save(&server.api(), "Before");
    set(&server.api(), "library.weapons.sword.damage", 5);
    let before = whole(&server.api());
    server.stop();

    // A limit on the size of files fails writes as a full disk does, and needs no privileges.
    server.restart_through("trap '' XFSZ; ulimit -f 128; exec");
    let api = server.api();
    let snapshot = api.post("/api/v1/snapshots", &json!({"name": "No room"}));
    for refusal in [change(&api, "library.fighters", &wordy(200)), snapshot, restore(&api, &id)] {
        assert!(refusal.status >= 500 && refusal.text.contains("full"), "{refusal:?}");
        assert!(refusal.text.contains("nothing was saved"), "{refusal:?}");
    }
    assert!(whole(&api) == before);
    assert_eq!((list(&api).len(), fs::read_dir(server.dir().join("snapshots")).unwrap().count()), (1, 1));

    server.restart();
    assert!(whole(&server.api()) == before);
    restore(&server.api(), &id).expect(200);
}

#[test]
fn a_read_only_folder_gives_a_clear_error_and_stops_a_restore() {
    let mut server = Server::start();
    let id = save(&server.api(), "Before");
    set(&server.api(), "library.weapons.sword.damage", 5);
    // Permissions do not bind root, unless it gives up that right.
    server.restart_through(r#"[ "$(id -u)" = 0 ] && set -- setpriv --bounding-set=-dac_override "$@"; exec"#);
    let (api, folder) = (server.api(), server.dir().join("snapshots"));
    fs::set_permissions(&folder, Permissions::from_mode(0o555)).unwrap();
    let refusals = [restore(&api, &id), api.post("/api/v1/snapshots", &json!({"name": "Refused"}))];
    fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();
    assert!(refusals.iter().all(|it| it.status >= 500 && it.text.contains("read-only")), "{refusals:?}");
    assert_eq!((&item(&api, SWORD)["value"]["damage"], list(&api).len()), (&json!(5), 1));
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_full_disk_the_owner_can_log_in_and_delete_runs() {
    if !std::process::Command::new("unshare").args(["-rm", "true"]).status().is_ok_and(|it| it.success()) {
        return eprintln!("SKIPPED: this system lets no user mount a small disk of their own.");
    }
    let mut server = Server::start();
    server.restart_through(r#"exec unshare -rm sh -ec 'mount -t tmpfs -o size=4m disk data; exec "$@"' sh"#);
    let api = server.api();
    for _ in 0..3 {
        api.post("/api/v1/simulate", &fight(&json!({"base": "kaveh"}), "roshan")).expect(200);
    }
    for size in [2000, 1] {
        let is_saved = |mark: &u32| {
            change(&api, "library.weapons.sword.notes", &json!((mark % 10).to_string().repeat(size))).status == 200
        };
        assert!((0..5000).take_while(is_saved).count() < 5000, "the disk did not fill");
    }
    // The first logins may still fit.
    (0..9).for_each(|_| drop(server.owner()));
    let owner = server.owner();
    assert!(server.log().contains("a login will last only until"));
    for run in owner.get("/api/v1/runs").expect(200).json()["runs"].as_array().unwrap() {
        owner.delete(&format!("/api/v1/runs/{}", run["id"].as_str().unwrap())).expect(204);
    }
    set(&api, "library.weapons.sword.damage", 5);
}
