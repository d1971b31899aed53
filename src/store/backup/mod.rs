//! A backup: one tar file that holds the database and the folders, laid out as they are in `APP_DIR`.
//!
//! Restoring destroys nothing. The database that it replaces is set aside, and no file is overwritten.

mod copy;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::database::{ANALYSIS_LOGS_DIR, DATA_DIR, DATABASE_FILE, PROMPTS_DIR, SNAPSHOTS_DIR, connect};
use super::{FolderLock, StoreError, files, migrations, now, soundness};

const FOLDERS: [&str; 3] = [SNAPSHOTS_DIR, ANALYSIS_LOGS_DIR, PROMPTS_DIR];

/// What a restore did beyond putting the backup in place.
#[derive(Default)]
pub struct Restored {
    /// The folder that now holds the database that was replaced.
    pub set_aside: Option<PathBuf>,
    /// Files that were there already with other contents, and were left as they are.
    pub kept: Vec<PathBuf>,
}

/// Writes a backup of `app_dir`, where a server may be running. Of a damaged database it writes nothing.
pub fn write(app_dir: &Path, output: impl Write) -> Result<(), StoreError> {
    copy::with_copy(app_dir, |size, database| archive(app_dir, size, database, output).map_err(StoreError::NoBackup))
}

fn archive(app_dir: &Path, size: u64, database: &mut dyn Read, output: impl Write) -> io::Result<()> {
    let mut archive = tar::Builder::new(output);
    // A restore takes plain files only, and would pass over a sparse one.
    archive.sparse(false);
    for path in plain_files(app_dir)? {
        match File::open(app_dir.join(&path)) {
            Ok(mut file) => archive.append_file(&path, &mut file)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(io::Error::other(format!("{}: {error}", path.display()))),
        }
    }
    let mut header = tar::Header::new_gnu();
    header.set_metadata(&fs::metadata(app_dir.join(DATABASE_FILE))?);
    header.set_mode(0o600);
    header.set_size(size);
    // Last, so that a backup cut short anywhere lacks a whole database and is refused.
    archive.append_data(&mut header, DATABASE_FILE, database)?;
    archive.into_inner()?.flush()
}

/// Restores a backup into `app_dir`, where no server may be running. A faulty backup changes nothing.
pub fn restore(app_dir: &Path, input: impl Read) -> Result<Restored, StoreError> {
    let _lock = FolderLock::take(app_dir)?;
    let staging = tempfile::tempdir_in(app_dir.join(DATA_DIR))?;
    unpack(input, staging.path())?;
    check_database(staging.path())?;

    let mut restored = Restored::default();
    for path in plain_files(staging.path())? {
        let contents = fs::read(staging.path().join(&path))?;
        match fs::read(app_dir.join(&path)) {
            Ok(present) if present == contents => {}
            Ok(_) => restored.kept.push(path),
            Err(_) => files::write_new(&app_dir.join(&path), &contents)?,
        }
    }
    restored.set_aside = set_database_aside(app_dir)?;
    files::rename(&staging.path().join(DATABASE_FILE), &app_dir.join(DATABASE_FILE))?;
    Ok(restored)
}

/// The files directly in the folders, relative to `root`. Hidden ones are half-written or not ours.
fn plain_files(root: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for folder in FOLDERS.into_iter().filter(|folder| root.join(folder).is_dir()) {
        for entry in fs::read_dir(root.join(folder))? {
            let entry = entry?;
            if entry.path().is_file() && !entry.file_name().as_encoded_bytes().starts_with(b".") {
                paths.push(Path::new(folder).join(entry.file_name()));
            }
        }
    }
    paths.sort();
    Ok(paths)
}

fn unpack(input: impl Read, staging: &Path) -> Result<(), StoreError> {
    let faulty = |error: io::Error| match StoreError::from(error) {
        StoreError::File(_) => StoreError::NotABackup,
        disk_fault => disk_fault,
    };
    for entry in tar::Archive::new(input).entries().map_err(faulty)? {
        let mut entry = entry.map_err(faulty)?;
        // A link could lead out of the folder. `unpack_in` sees to paths that do.
        if entry.header().entry_type().is_file() {
            entry.unpack_in(staging).map_err(faulty)?;
        }
    }
    Ok(())
}

fn check_database(staging: &Path) -> Result<(), StoreError> {
    let check = || {
        soundness::require_database(staging)?;
        let mut database = connect(staging)?;
        soundness::verify(&database).and_then(|()| migrations::apply(&mut database))
    };
    check().map_err(|error| match error {
        StoreError::Damaged | StoreError::Emptied | StoreError::NoDatabase => StoreError::NotABackup,
        other => other,
    })?;
    Ok(File::options().write(true).open(staging.join(DATABASE_FILE))?.sync_all()?)
}

fn set_database_aside(app_dir: &Path) -> Result<Option<PathBuf>, StoreError> {
    let folder = app_dir.join(DATA_DIR).join(format!("replaced-{}", now().replace(':', "-")));
    // The write-ahead log goes too: it is part of the old database, and would corrupt the new one.
    for path in ["", "-wal", "-shm"].map(|suffix| app_dir.join(format!("{DATABASE_FILE}{suffix}"))) {
        if let (true, Some(name)) = (path.try_exists()?, path.file_name()) {
            fs::create_dir_all(&folder)?;
            files::rename(&path, &folder.join(name))?;
        }
    }
    Ok(folder.exists().then_some(folder))
}
