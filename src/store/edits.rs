//! The workspace in the database: one row for each item that differs from the built-in one.

use rusqlite::{Connection, Row};

use super::StoreError;
use crate::workspace::{ItemChange, Workspace};

pub fn load(db: &Connection) -> Result<Workspace, StoreError> {
    let edit = |row: &Row<'_>| Ok((row.get(0)?, serde_json::from_str(&row.get::<_, String>(1)?)?));
    let mut query = db.prepare("SELECT item, value FROM workspace_edits ORDER BY id")?;
    let edits = query.query_and_then([], edit)?.collect::<Result<Vec<_>, StoreError>>()?;
    Workspace::from_edits(&edits).map_err(StoreError::UnreadableEdits)
}

/// Keeps the `changes` that led to `workspace`.
pub fn save(db: &Connection, workspace: &Workspace, changes: &[ItemChange]) -> Result<(), StoreError> {
    let mut forget = db.prepare("DELETE FROM workspace_edits WHERE item = ?1")?;
    let mut keep = db.prepare(
        "INSERT INTO workspace_edits (item, value) VALUES (?1, ?2) ON CONFLICT (item) DO UPDATE SET value = ?2",
    )?;
    for ItemChange { item, .. } in changes {
        match workspace.edit_of(item) {
            Some(edit) => keep.execute((item, edit.to_string()))?,
            None => forget.execute([item])?,
        };
    }
    Ok(())
}
