//! The folder `snapshots/`, whose files are the only record of the snapshots.
//!
//! A file is written once and never changed. An id is looked up among the folder's files and is never made into a
//! path, and the name of a new file holds nothing that a user typed.

mod file;
mod index;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Store, StoreError, files, now, random_id};
use crate::workspace::{Workspace, short_hash};
pub use file::{Header, LARGEST_FILE, Snapshot, SnapshotFault};
pub use index::{SnapshotInfo, SnapshotStatus, list, read};

/// Stands for the workspace as it is now, wherever a snapshot's id is read.
pub const CURRENT: &str = "current";
/// Stands for the workspace as it is shipped.
pub const BUILT_IN: &str = "built-in";

pub const MOST_AUTOMATIC: usize = 200;

const LONGEST_ID: usize = 100;
const RANDOM_LETTERS: usize = 8;

/// A file in the folder, which may or may not be a sound snapshot.
pub struct SnapshotFile {
    pub id: String,
    pub path: PathBuf,
    name: String,
    size: u64,
    modified: SystemTime,
}

pub fn find(store: &Store, id: &str) -> Result<Option<SnapshotFile>, StoreError> {
    Ok(scan(store)?.into_iter().find(|file| file.id == id))
}

/// Keeps a snapshot that was taken just now.
pub fn add(store: &Store, snapshot: &Snapshot) -> Result<SnapshotInfo, StoreError> {
    keep(store, &stem_at(&snapshot.header.created_at), &snapshot.header, &snapshot.to_bytes())
}

/// Keeps the bytes of a snapshot that is known to be sound.
pub fn add_uploaded(store: &Store, header: &Header, bytes: &[u8]) -> Result<SnapshotInfo, StoreError> {
    keep(store, &format!("{}-uploaded", stem_at(&now())), header, bytes)
}

/// Deletes all but the newest automatic snapshots. One that was uploaded or renamed is the designer's, and stays.
pub fn prune(store: &Store, most: usize) -> Result<(), StoreError> {
    let is_as_written = |info: &SnapshotInfo| {
        info.id.strip_prefix(&stem_at(&info.created_at)).is_some_and(|rest| rest.len() == 1 + RANDOM_LETTERS)
    };
    let ours =
        list(store)?.into_iter().filter(|it| it.automatic && it.status == SnapshotStatus::Ok && is_as_written(it));
    ours.skip(most).try_for_each(|info| files::remove(&store.snapshots_dir().join(info.file)).map(drop))
}

/// Saves what could still be read of a damaged database. Its name is a hash, so that further starts add no more.
pub(super) fn rescue(folder: &Path, workspace: Workspace) {
    let path = folder.join(format!("rescued-{}.json", short_hash(&workspace.to_whole().to_string())));
    let snapshot = Snapshot { header: Header::new("Rescued from a damaged database", "", false), workspace };
    if let Ok(()) | Err(StoreError::AlreadyExists) = files::write_new(&path, &snapshot.to_bytes()) {
        tracing::warn!("the workspace could still be read, and is now the snapshot {}", path.display());
    }
}

fn keep(store: &Store, stem: &str, header: &Header, bytes: &[u8]) -> Result<SnapshotInfo, StoreError> {
    let path = store.snapshots_dir().join(format!("{stem}-{}.json", &random_id()[..RANDOM_LETTERS]));
    files::write_new(&path, bytes)?;
    let file = SnapshotFile::at(path).ok_or(StoreError::DiskFault)?;
    Ok(index::note(store, &file, Ok(header)))
}

/// How the name of a file starts: with its time, to the second.
fn stem_at(time: &str) -> String {
    time.chars().take_while(|&c| c != '.').filter(|&c| c != ':').collect::<String>().replace('T', "-")
}

fn scan(store: &Store) -> Result<Vec<SnapshotFile>, StoreError> {
    match fs::read_dir(store.snapshots_dir()) {
        Ok(entries) => Ok(entries.filter_map(|entry| SnapshotFile::at(entry.ok()?.path())).collect()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        Err(error) => Err(error.into()),
    }
}

impl SnapshotFile {
    fn at(path: PathBuf) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().into_owned();
        if name.starts_with('.') || !name.to_lowercase().ends_with(".json") {
            return None;
        }
        let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        let modified = metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
        Some(Self { id: id_for(&name), path, name, size: metadata.len(), modified })
    }
}

/// The file's name without `.json`, or a hash of it if that would not do in an address.
fn id_for(file_name: &str) -> String {
    let is_plain = |stem: &&str| {
        let fits = stem.len() <= LONGEST_ID && ![CURRENT, BUILT_IN, "upload", "compare"].contains(stem);
        fits && stem.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    let hashed = || format!("file-{}", short_hash(file_name));
    file_name.strip_suffix(".json").filter(is_plain).map_or_else(hashed, str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_gets_an_id_of_its_own_that_fits_an_address() {
        assert_eq!(id_for("before-playtest_2.json"), "before-playtest_2");
        let odd = ["My rules (1).json", "current.json", "a.b.json", "a.JSON", "قوانین.json"].map(id_for);
        assert!(odd.iter().all(|id| id.starts_with("file-") && id.len() == 21), "{odd:?}");
        assert_eq!(odd.iter().collect::<std::collections::HashSet<_>>().len(), odd.len());
    }

    #[test]
    fn only_the_oldest_automatic_snapshots_are_pruned_and_never_one_that_the_designer_kept() {
        let dir = tempfile::tempdir().unwrap();
        let store = Store::open(dir.path()).unwrap();
        let taken = |name: &str, day: u32, automatic| {
            let mut header = Header::new(name, "", automatic);
            header.created_at = format!("2020-01-0{day}T00:00:00.000Z");
            Snapshot { header, workspace: Workspace::built_in().clone() }
        };
        add(&store, &taken("named", 1, false)).unwrap();
        let uploaded = taken("uploaded", 2, true);
        add_uploaded(&store, &uploaded.header, &uploaded.to_bytes()).unwrap();
        fs::write(store.snapshots_dir().join("mine.json"), taken("renamed", 3, true).to_bytes()).unwrap();
        for (name, day) in [("old", 4), ("new", 5), ("newest", 6)] {
            add(&store, &taken(name, day, true)).unwrap();
        }
        prune(&store, 2).unwrap();
        let names: Vec<String> = list(&store).unwrap().into_iter().map(|info| info.name).collect();
        assert_eq!(names, ["newest", "new", "renamed", "uploaded", "named"]);
    }
}
