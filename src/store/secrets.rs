//! Secrets that the program makes once and keeps.

use rusqlite::{Connection, OptionalExtension};

use super::{StoreError, random_id};

pub fn get(db: &Connection, name: &str) -> Result<Option<String>, StoreError> {
    Ok(db.query_row("SELECT value FROM secrets WHERE name = ?1", [name], |row| row.get(0)).optional()?)
}

pub fn set(db: &Connection, name: &str, value: &str) -> Result<(), StoreError> {
    db.execute("INSERT OR REPLACE INTO secrets (name, value) VALUES (?1, ?2)", [name, value])?;
    Ok(())
}

/// The random secret of that name, made now if this is its first use.
pub fn get_or_make(db: &Connection, name: &str) -> Result<String, StoreError> {
    if let Some(secret) = get(db, name)? {
        return Ok(secret);
    }
    let secret = random_id() + &random_id();
    set(db, name, &secret)?;
    Ok(secret)
}
