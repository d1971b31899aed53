//! The folder `snapshots/`, whose files are the only record of the snapshots.
//!
//! A file is written once and never changed. An id is looked up among the folder's files and is never made into a
//! path, and the name of a new file holds nothing that a user typed.

mod file;
mod index;

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::SystemTime;

use super::{Store, StoreError, files, now, random_id};
use crate::workspace::short_hash;
pub use file::{Header, LARGEST_FILE, Snapshot, SnapshotFault};
pub use index::{SnapshotInfo, SnapshotStatus, list, read};

/// Stands for the workspace as it is now, wherever a snapshot's id is read.
pub const CURRENT: &str = "current";
/// Stands for the workspace as it is shipped.
pub const BUILT_IN: &str = "built-in";

const LONGEST_ID: usize = 100;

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

/// Keeps the bytes of a snapshot that is known to be sound.
pub fn add(store: &Store, header: &Header, bytes: &[u8]) -> Result<SnapshotInfo, StoreError> {
    let second: String = now().chars().take_while(|&c| c != '.').filter(|&c| c != ':').collect();
    let path = store.snapshots_dir().join(format!("{}-{}.json", second.replace('T', "-"), &random_id()[..8]));
    files::write_new(&path, bytes)?;
    let file = SnapshotFile::at(path).ok_or(StoreError::DiskFault)?;
    Ok(index::note(store, &file, Ok(header)))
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
}
