//! Whether the database can be trusted.

use std::fs;
use std::path::Path;

use rusqlite::Connection;

use super::StoreError;
use super::database::{DATABASE_FILE, LOG_FILE, connect_to_read};

/// Call it before connecting: SQLite takes an empty file for a new database, and deletes the log beside it.
pub(super) fn require_database(app_dir: &Path) -> Result<(), StoreError> {
    let size = |file| match fs::metadata(app_dir.join(file)) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        found => found.map(|it| Some(it.len())),
    };
    match (size(DATABASE_FILE)?, size(LOG_FILE)?) {
        (Some(1..), _) => Ok(()),
        (None, None | Some(0)) => Err(StoreError::NoDatabase),
        _ => Err(StoreError::Emptied),
    }
}

/// Reads the whole database.
pub(super) fn verify(db: &Connection) -> Result<(), StoreError> {
    let verdict: String = db.pragma_query_value(None, "integrity_check", |row| row.get(0))?;
    let version: i64 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
    match (verdict.as_str(), version) {
        ("ok", 0) => Err(StoreError::Emptied),
        ("ok", _) => Ok(()),
        _ => Err(StoreError::Damaged),
    }
}

/// Reads the first row of each table, which takes no longer in a large database.
pub fn glance(app_dir: &Path) -> Result<(), StoreError> {
    require_database(app_dir)?;
    let db = connect_to_read(app_dir)?;
    let mut tables = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")?;
    for table in tables.query_map([], |row| row.get::<_, String>(0))? {
        db.prepare(&format!("SELECT 1 FROM \"{}\" NOT INDEXED LIMIT 1", table?))?.exists([])?;
    }
    Ok(())
}
