//! The database handle: one writer and a few readers, which the write-ahead log keeps out of each other's way.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rusqlite::{Connection, TransactionBehavior};

use super::{StoreError, edits, files, migrations, reserve, snapshots, soundness};
use crate::jobs::lock;

pub(super) const DATA_DIR: &str = "data";
pub(super) const DATABASE_FILE: &str = "data/combat-analyzer.db";
pub(super) const LOG_FILE: &str = "data/combat-analyzer.db-wal";
pub(super) const SNAPSHOTS_DIR: &str = "snapshots";
pub(super) const ANALYSIS_LOGS_DIR: &str = "analysis-logs";
pub(super) const PROMPTS_DIR: &str = "prompts";

/// Each connection has a cache of its own, so those opened for a burst of reads are closed after it.
const IDLE_READERS: usize = 2;

/// Clones share the same connections.
#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    app_dir: PathBuf,
    idle_readers: Mutex<Vec<Connection>>,
    writer: Mutex<Connection>,
}

impl Store {
    /// Opens the store in `app_dir`, making whatever is missing and migrating an older database. It reads the whole
    /// database, and refuses one that is damaged.
    pub fn open(app_dir: &Path) -> Result<Self, StoreError> {
        for folder in [SNAPSHOTS_DIR, ANALYSIS_LOGS_DIR] {
            fs::create_dir_all(app_dir.join(folder))?;
        }
        files::create_private_dir(&app_dir.join(DATA_DIR))?;
        match soundness::require_database(app_dir) {
            Err(StoreError::NoDatabase) => create(app_dir)?,
            found => found?,
        }
        let writer = match connect_to_write(app_dir) {
            Err(error) if error.is_of_the_disk() && reserve::release(app_dir) => connect_to_write(app_dir)?,
            writer => writer.inspect(|_| reserve::hold(app_dir))?,
        };
        Ok(Self::of(app_dir, writer))
    }

    /// For commands that maintain a store, where making a new one would hide that the folder is the wrong one.
    pub fn open_existing(app_dir: &Path) -> Result<Self, StoreError> {
        soundness::require_database(app_dir)?;
        Self::open(app_dir)
    }

    /// For commands that promise to change nothing: it makes no folder, migrates nothing, and refuses every write.
    pub fn open_to_read(app_dir: &Path) -> Result<Self, StoreError> {
        soundness::require_database(app_dir)?;
        let connection = connect_to_read(app_dir)?;
        migrations::require_latest(&connection)?;
        Ok(Self::of(app_dir, connection))
    }

    fn of(app_dir: &Path, writer: Connection) -> Self {
        Self(Arc::new(Shared { app_dir: app_dir.into(), idle_readers: Mutex::default(), writer: writer.into() }))
    }

    /// Runs `query` on one unchanging view of the database. It waits for no writer and no other reader.
    pub fn read<T, E: From<StoreError>>(&self, query: impl FnOnce(&Connection) -> Result<T, E>) -> Result<T, E> {
        let idle = lock(&self.0.idle_readers).pop();
        let mut reader = idle.map_or_else(|| connect_to_read(&self.0.app_dir), Ok)?;
        let result = query(&*reader.transaction().map_err(StoreError::from)?);
        let mut idle = lock(&self.0.idle_readers);
        if idle.len() < IDLE_READERS {
            idle.push(reader);
        }
        result
    }

    /// Runs `change` as one transaction, which an error rolls back. Writes take turns, so never nest them.
    pub fn write<T, E: From<StoreError>>(&self, change: impl FnOnce(&Connection) -> Result<T, E>) -> Result<T, E> {
        let mut writer = lock(&self.0.writer);
        let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate).map_err(StoreError::from)?;
        let value = change(&transaction)?;
        transaction.commit().map_err(StoreError::from)?;
        Ok(value)
    }

    /// A small [`write`](Self::write) that has to work on a full disk too, such as deleting something to make room.
    pub fn write_urgently<T>(&self, change: impl Fn(&Connection) -> Result<T, StoreError>) -> Result<T, StoreError> {
        match self.write(&change) {
            Err(error) if error.is_of_the_disk() => {
                reserve::release(&self.0.app_dir);
                // Once the log has been written into the database, its room is used again.
                lock(&self.0.writer).execute_batch("PRAGMA wal_checkpoint(RESTART)").ok();
                self.write(change)
            }
            written => written,
        }
    }

    pub fn snapshots_dir(&self) -> PathBuf {
        self.0.app_dir.join(SNAPSHOTS_DIR)
    }

    pub fn analysis_logs_dir(&self) -> PathBuf {
        self.0.app_dir.join(ANALYSIS_LOGS_DIR)
    }

    pub fn prompts_dir(&self) -> PathBuf {
        self.0.app_dir.join(PROMPTS_DIR)
    }
}

/// It takes its name only once it is whole, so that a database that is empty is known to have been emptied.
fn create(app_dir: &Path) -> Result<(), StoreError> {
    if fs::read_dir(app_dir.join(SNAPSHOTS_DIR))?
        .flatten()
        .any(|it| it.path().extension().is_some_and(|it| it == "json"))
    {
        tracing::warn!(
            "starting a new database beside older snapshots; if yours is lost, restore a backup or one of them"
        );
    }
    let staging = tempfile::tempdir_in(app_dir.join(DATA_DIR))?;
    let file = staging.path().join("database");
    migrations::apply(&mut Connection::open(&file)?)?;
    files::rename(&file, &app_dir.join(DATABASE_FILE))
}

fn connect_to_write(app_dir: &Path) -> Result<Connection, StoreError> {
    let mut writer = connect(app_dir)?;
    if let Err(error) = soundness::verify(&writer) {
        if let (StoreError::Damaged, Ok(workspace)) = (&error, edits::load(&writer)) {
            snapshots::rescue(&app_dir.join(SNAPSHOTS_DIR), workspace);
        }
        return Err(error);
    }
    migrations::apply(&mut writer)?;
    writer.pragma_update(None, "journal_mode", "WAL")?;
    writer.pragma_update(None, "wal_autocheckpoint", reserve::LONGEST_LOG)?;
    Ok(writer)
}

/// Not SQLite's read-only mode, which would leave the write-ahead log's files behind.
pub(super) fn connect_to_read(app_dir: &Path) -> Result<Connection, StoreError> {
    let reader = connect(app_dir)?;
    reader.pragma_update(None, "query_only", true)?;
    Ok(reader)
}

pub(super) fn connect(app_dir: &Path) -> Result<Connection, StoreError> {
    let connection = Connection::open(app_dir.join(DATABASE_FILE))?;
    connection.busy_timeout(Duration::from_secs(10))?;
    connection.pragma_update(None, "synchronous", "FULL")?;
    connection.pragma_update(None, "foreign_keys", true)?;
    Ok(connection)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::secrets;

    fn open() -> (tempfile::TempDir, Store) {
        let dir = tempfile::tempdir().unwrap();
        let store = Store::open(dir.path()).unwrap();
        (dir, store)
    }

    fn kept(store: &Store) -> Option<String> {
        store.read(|db| secrets::get(db, "key")).unwrap()
    }

    #[test]
    fn a_failed_write_changes_nothing() {
        let (_dir, store) = open();
        let result = store.write(|db| secrets::set(db, "key", "new").and(Err::<(), _>(StoreError::DiskFault)));
        assert!(result.is_err());
        assert_eq!(kept(&store), None);
    }

    #[test]
    fn reads_go_on_during_a_write_and_see_the_old_state() {
        let (_dir, store) = open();
        let seen = store.write(|db| secrets::set(db, "key", "new").map(|()| kept(&store))).unwrap();
        assert_eq!((seen, kept(&store)), (None, Some("new".into())));
    }

    #[test]
    fn a_full_database_says_that_the_disk_is_full() {
        let (_dir, store) = open();
        lock(&store.0.writer).pragma_update(None, "max_page_count", 1).unwrap();
        let error = store.write(|db| secrets::set(db, "key", &"x".repeat(100_000))).unwrap_err();
        assert!(matches!(error, StoreError::DiskFull), "{error}");
    }

    #[test]
    fn a_newer_database_is_refused() {
        let (dir, store) = open();
        lock(&store.0.writer).pragma_update(None, "user_version", 999).unwrap();
        assert!(matches!(Store::open(dir.path()), Err(StoreError::NewerDatabase)));
        assert!(matches!(Store::open_to_read(dir.path()), Err(StoreError::NewerDatabase)));
    }

    #[test]
    fn a_damaged_database_is_refused_and_left_alone() {
        let (dir, store) = open();
        drop(store);
        let (path, junk) = (dir.path().join(DATABASE_FILE), "not a database ".repeat(500));
        fs::write(&path, &junk).unwrap();
        assert!(matches!(Store::open(dir.path()), Err(StoreError::Damaged)));
        assert_eq!(fs::read_to_string(path).unwrap(), junk);
    }
}
