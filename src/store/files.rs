//! Whole-file writes that a crash cannot tear: the file is the old one or the new one.
//!
//! The bytes go to a hidden `.….tmp` file beside the target, are flushed, and then take its name.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::StoreError;

/// Writes `path`, replacing any file that is there.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    stage(path, bytes)?.persist(path).map_err(|failure| failure.error)?;
    sync_folder_of(path)
}

/// Writes `path`, or fails with [`StoreError::AlreadyExists`].
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    stage(path, bytes)?.persist_noclobber(path).map_err(|failure| failure.error)?;
    sync_folder_of(path)
}

/// Deletes `path`, and says whether it was there.
pub fn remove(path: &Path) -> Result<bool, StoreError> {
    match fs::remove_file(path) {
        Ok(()) => sync_folder_of(path).map(|()| true),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error.into()),
    }
}

pub(super) fn rename(from: &Path, to: &Path) -> Result<(), StoreError> {
    fs::rename(from, to)?;
    sync_folder_of(to)
}

/// Deletes what writes that were cut short left in a folder. Call it only while nothing else writes there.
pub fn remove_leftovers(folder: &Path) {
    let is_staged = |name: &str| name.len() == ".XXXXXX.tmp".len() && name.starts_with('.') && name.ends_with(".tmp");
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_staged) {
            // One that stays only takes up room.
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// Deletes the temporary folders that a restore, or an earlier release's backup, left when it was cut short.
pub(super) fn remove_leftover_folders(folder: &Path) {
    let is_staged = |name: &str| name.len() == ".tmpXXXXXX".len() && name.starts_with(".tmp");
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_staged) {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

/// Makes a folder, if it is missing, that other users of the machine cannot look into.
pub(super) fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

fn stage(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    // A temporary file is private by default, and these are for the host's users to read.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644));
    let mut file = builder.prefix(".").suffix(".tmp").tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A new name outlasts a power cut only once its folder is flushed too. Windows cannot open a folder for that.
fn sync_folder_of(path: &Path) -> Result<(), StoreError> {
    if cfg!(unix) {
        File::open(folder_of(path))?.sync_all()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_write_atomic_replaces_a_file_and_neither_leaves_another_behind() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("a.json");
        write_new(&path, b"first").unwrap();
        assert!(matches!(write_new(&path, b"second"), Err(StoreError::AlreadyExists)));
        assert_eq!(fs::read(&path).unwrap(), b"first");
        write_atomic(&path, b"third").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"third");
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
        assert!(remove(&path).unwrap());
        assert!(!remove(&path).unwrap());
    }
}
