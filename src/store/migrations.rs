//! The database's schema. A released migration never changes: add another to the list.

use rusqlite::Connection;
use rusqlite_migration::{Error, M, MigrationDefinitionError, Migrations};

use super::StoreError;

#[rustfmt::skip]
const FORMAT_1: &str = concat!(
    include_str!("schema/login.sql"),
    include_str!("schema/runs.sql"),
    include_str!("schema/workspace.sql"),
);

pub(super) fn apply(connection: &mut Connection) -> Result<(), StoreError> {
    Migrations::new(vec![M::up(FORMAT_1)]).to_latest(connection).map_err(|error| match error {
        Error::MigrationDefinition(MigrationDefinitionError::DatabaseTooFarAhead) => StoreError::NewerDatabase,
        Error::RusqliteError { err, .. } => err.into(),
        _ => StoreError::Damaged,
    })
}
