//! The list of snapshots. What a file holds is remembered for as long as its size and time stay the same.

use std::collections::HashMap;
use std::time::SystemTime;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;
use utoipa::ToSchema;

use super::file::{PROGRAM_VERSION, bytes_of};
use super::{Header, Snapshot, SnapshotFault, SnapshotFile, scan};
use crate::store::stamps::stamp_of;
use crate::store::{Store, StoreError};

/// When more files than this turn up at once, each is only skimmed, and is checked in full when it is opened.
const MOST_CHECKED_IN_FULL: usize = 20;
const LONGEST_NAME_LISTED: usize = 200;
const LONGEST_NOTE_LISTED: usize = 2000;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct SnapshotInfo {
    pub id: String,
    /// The file's name stands in for a missing one.
    pub name: String,
    pub note: String,
    pub created_at: String,
    pub program_version: String,
    /// Whether the program took it by itself, ahead of a change.
    pub automatic: bool,
    pub status: SnapshotStatus,
    /// Why it cannot be used, unless its status is `ok`.
    pub fault: Option<String>,
    /// Its name in `snapshots/`.
    pub file: String,
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SnapshotStatus {
    Ok,
    Damaged,
    /// Written by a later release.
    Newer,
}

/// Every snapshot in the folder, newest first.
pub fn list(store: &Store) -> Result<Vec<SnapshotInfo>, StoreError> {
    let mut known = store.read(remembered)?;
    let (mut listed, mut unseen) = (Vec::new(), Vec::new());
    for file in scan(store)? {
        let recalled = known.remove(&file.id).and_then(|(stamp, info)| {
            serde_json::from_str(&info).ok().filter(|info: &SnapshotInfo| stamp == file.stamp(info.status))
        });
        match recalled {
            Some(info) => listed.push(info),
            None => unseen.push(file),
        }
    }
    let in_full = unseen.len() <= MOST_CHECKED_IN_FULL;
    let mut learned = Vec::new();
    for file in &unseen {
        let header = bytes_of(&file.path).and_then(|bytes| match (!in_full).then(|| Header::skim(&bytes)).flatten() {
            Some(header) => Ok(header),
            None => Snapshot::read(&bytes).map(|snapshot| snapshot.header),
        });
        let info = file.info(header.as_ref());
        learned.extend(is_lasting(header.as_ref()).then(|| (file, info.clone())));
        listed.push(info);
    }
    remember(store, &learned, &known.into_keys().collect::<Vec<_>>());
    listed.sort_by(|a, b| (&b.created_at, &b.id).cmp(&(&a.created_at, &a.id)));
    Ok(listed)
}

/// Reads and checks a file in full, and brings the list up to date with what was found.
pub fn read(store: &Store, file: &SnapshotFile) -> (SnapshotInfo, Result<Snapshot, SnapshotFault>) {
    let snapshot = Snapshot::read_file(&file.path);
    let header = snapshot.as_ref().map(|snapshot| &snapshot.header);
    (if header.is_ok() { file.info(header) } else { note(store, file, header) }, snapshot)
}

pub(super) fn note(store: &Store, file: &SnapshotFile, header: Result<&Header, &SnapshotFault>) -> SnapshotInfo {
    let info = file.info(header);
    if is_lasting(header) {
        remember(store, &[(file, info.clone())], &[]);
    }
    info
}

/// A file's permissions can be mended without changing its size or time.
fn is_lasting(header: Result<&Header, &SnapshotFault>) -> bool {
    !matches!(header, Err(SnapshotFault::Unreadable(_)))
}

fn remembered(db: &Connection) -> Result<HashMap<String, (String, String)>, StoreError> {
    let mut query = db.prepare("SELECT id, stamp, info FROM snapshot_index")?;
    Ok(query.query_map([], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?.collect::<Result<_, _>>()?)
}

/// The list has to work on a full disk too, so a failure here costs only time.
fn remember(store: &Store, learned: &[(&SnapshotFile, SnapshotInfo)], gone: &[String]) {
    if learned.is_empty() && gone.is_empty() {
        return;
    }
    let written = store.write(|db| -> Result<(), StoreError> {
        for (file, info) in learned {
            let row = (&file.id, file.stamp(info.status), serde_json::to_string(info)?);
            db.execute("INSERT OR REPLACE INTO snapshot_index (id, stamp, info) VALUES (?1, ?2, ?3)", row)?;
        }
        Ok(gone.iter().try_for_each(|id| db.execute("DELETE FROM snapshot_index WHERE id = ?1", [id]).map(drop))?)
    });
    if let Err(error) = written {
        tracing::warn!(%error, "cannot update the index of snapshots");
    }
}

impl SnapshotFile {
    /// Another release may be able to read what this one cannot, so a fault is remembered with the version.
    fn stamp(&self, status: SnapshotStatus) -> String {
        let modified = self.modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos();
        format!("{} {modified} {}", self.size, if status == SnapshotStatus::Ok { "" } else { PROGRAM_VERSION })
    }

    fn info(&self, found: Result<&Header, &SnapshotFault>) -> SnapshotInfo {
        let (status, header) = match found {
            Ok(header) => (SnapshotStatus::Ok, header),
            Err(SnapshotFault::Newer(header)) => (SnapshotStatus::Newer, &**header),
            Err(_) => (SnapshotStatus::Damaged, &Header::default()),
        };
        let cut = |text: &str, longest: usize| text.trim().chars().take(longest).collect::<String>();
        let stated = OffsetDateTime::parse(&header.created_at, &Rfc3339).ok();
        let created = stated.and_then(|time| time.checked_to_offset(time::UtcOffset::UTC));
        SnapshotInfo {
            id: self.id.clone(),
            name: cut(if header.name.trim().is_empty() { &self.name } else { &header.name }, LONGEST_NAME_LISTED),
            note: cut(&header.note, LONGEST_NOTE_LISTED),
            created_at: stamp_of(created.unwrap_or_else(|| self.modified.into())),
            program_version: cut(&header.program_version, LONGEST_NAME_LISTED),
            automatic: header.automatic,
            status,
            fault: found.err().map(ToString::to_string),
            file: self.name.clone(),
            bytes: self.size,
        }
    }
}
