//! A checked copy of the database as of one moment, which needs neither room nor the right to write in `data/`.

use std::io::Read;
use std::path::Path;

use rusqlite::backup::{Backup, StepResult};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, MAIN_DB, OpenFlags};
use tempfile::NamedTempFile;

use crate::store::database::{DATA_DIR, DATABASE_FILE, LOG_FILE, connect_to_read};
use crate::store::{FolderLock, StoreError, soundness};

/// Hands `take` the copy's size and its bytes.
pub(super) fn with_copy(
    app_dir: &Path,
    take: impl FnOnce(u64, &mut dyn Read) -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    soundness::require_database(app_dir)?;
    let (mut source, _lock) = match connect_to_read(app_dir).and_then(verified) {
        Err(error) if error.is_of_the_disk() => {
            let lock = FolderLock::share(app_dir).map_err(|_| error)?;
            (verified(connect_alone(app_dir)?)?, lock)
        }
        source => (source?, None),
    };
    for folder in [app_dir.join(DATA_DIR), std::env::temp_dir()] {
        match copy_into(&source, &folder) {
            Ok(mut copy) => {
                // A slow reader of the backup must not keep the server's log from being emptied.
                drop(source);
                return take(copy.as_file().metadata()?.len(), &mut copy);
            }
            Err(error) if error.is_of_the_disk() || matches!(error, StoreError::File(_)) => {}
            Err(error) => return Err(error),
        }
    }
    // No disk has room, so memory has to.
    let bytes = source.serialize(MAIN_DB)?;
    take(bytes.len() as u64, &mut &*bytes)
}

/// It leaves a transaction open, so that what is copied is what was checked.
fn verified(db: Connection) -> Result<Connection, StoreError> {
    db.execute_batch("BEGIN")?;
    soundness::verify(&db).map(|()| db)
}

/// Readers normally meet writers in a file beside the database. This connection needs none, so nothing may be writing.
fn connect_alone(app_dir: &Path) -> Result<Connection, StoreError> {
    let has_log = app_dir.join(LOG_FILE).metadata().is_ok_and(|log| log.len() > 0);
    let path: String =
        form_urlencoded::byte_serialize(app_dir.join(DATABASE_FILE).as_os_str().as_encoded_bytes()).collect();
    let address =
        format!("file:{}?{}", path.replace('+', "%20"), if has_log { "vfs=unix-none" } else { "immutable=1" });
    let db = Connection::open_with_flags(address, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    db.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    Ok(db)
}

fn copy_into(source: &Connection, folder: &Path) -> Result<NamedTempFile, StoreError> {
    let file = NamedTempFile::new_in(folder)?;
    let mut copy = Connection::open(file.path())?;
    copy.pragma_update(None, "journal_mode", "OFF")?;
    // A file without a name goes when the process does, however that ends. Windows may refuse, and deletes it later.
    std::fs::remove_file(file.path()).ok();
    match Backup::new(source, &mut copy)?.step(-1)? {
        StepResult::Done => Ok(file),
        _ => Err(StoreError::Locked),
    }
}
