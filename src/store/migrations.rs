//! The database's schema. A released migration never changes: add another to the list.

use std::cmp::Ordering;

use rusqlite::Connection;
use rusqlite_migration::{Error, M, MigrationDefinitionError, Migrations};

use super::StoreError;

#[rustfmt::skip]
const FORMAT_1: &str = concat!(
    include_str!("schema/login.sql"),
    include_str!("schema/runs.sql"),
    include_str!("schema/workspace.sql"),
);

const ALL: [&str; 1] = [FORMAT_1];

pub(super) fn apply(connection: &mut Connection) -> Result<(), StoreError> {
    Migrations::new(ALL.map(M::up).into()).to_latest(connection).map_err(|error| match error {
        Error::MigrationDefinition(MigrationDefinitionError::DatabaseTooFarAhead) => StoreError::NewerDatabase,
        Error::RusqliteError { err, .. } => err.into(),
        _ => StoreError::Damaged,
    })
}

pub(super) fn require_latest(connection: &Connection) -> Result<(), StoreError> {
    let applied: i64 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    match applied.cmp(&(ALL.len() as i64)) {
        Ordering::Less => Err(StoreError::OlderDatabase),
        Ordering::Equal => Ok(()),
        Ordering::Greater => Err(StoreError::NewerDatabase),
    }
}
