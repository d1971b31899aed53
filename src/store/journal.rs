//! The record of every edit to the workspace, with what it takes to undo each. Only the oldest entries ever go.

use rusqlite::{Connection, OptionalExtension, Row};
use serde::Serialize;
use utoipa::ToSchema;

use super::{StoreError, now};
use crate::workspace::ItemChange;

/// An import of thousands is described by its first lines and a count. Reverting never depends on the lines.
pub const MOST_DIFFERENCES_KEPT: usize = 100;

pub const LIMITS: Limits = Limits { entries: 10_000, bytes: 256 << 20, entries_of_any_size: 100 };

/// Deleting an entry reads all of `journal_items`, so a journal that is far too long shrinks over many edits.
const MOST_PRUNED_AT_ONCE: i64 = 50;

/// Of the reverts of an entry, their own reverts and so on, the latest decides whether it is undone.
const SELECT_ENTRIES: &str = "
    SELECT id, created_at, summary, reverts, difference_count, differences,
        (WITH RECURSIVE chain (id, undoes) AS (
            SELECT later.id, TRUE FROM journal AS later WHERE later.reverts = journal.id
            UNION ALL
            SELECT later.id, NOT undoes FROM chain JOIN journal AS later ON later.reverts = chain.id
        ) SELECT iif(undoes, id, NULL) FROM chain ORDER BY id DESC LIMIT 1)
    FROM journal";

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct JournalEntry {
    pub id: i64,
    pub created_at: String,
    pub summary: String,
    /// The first hundred, in the game's words.
    pub differences: Vec<String>,
    pub difference_count: i64,
    /// The entry that this one undid.
    pub reverts: Option<i64>,
    /// The latest entry that undid this one, unless that has been reverted in turn.
    pub reverted_by: Option<i64>,
}

/// How much of the journal is kept, counted from the newest entry.
#[derive(Clone, Copy)]
pub struct Limits {
    pub entries: i64,
    bytes: i64,
    entries_of_any_size: i64,
}

pub struct NewEntry<'a> {
    pub summary: &'a str,
    pub differences: &'a [String],
    pub changes: Vec<ItemChange>,
    pub reverts: Option<i64>,
}

pub fn add(db: &Connection, entry: NewEntry<'_>) -> Result<i64, StoreError> {
    let changes: Vec<ItemChange> = entry.changes.into_iter().map(ItemChange::trimmed).collect();
    let count = entry.differences.len();
    let kept = serde_json::to_string(&entry.differences[..count.min(MOST_DIFFERENCES_KEPT)])?;
    db.execute(
        "INSERT INTO journal (created_at, summary, reverts, difference_count, differences, changes)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
        (now(), entry.summary, entry.reverts, count as i64, kept, serde_json::to_string(&changes)?),
    )?;
    let id = db.last_insert_rowid();
    let mut mention = db.prepare("INSERT INTO journal_items (item, entry) VALUES (?1, ?2)")?;
    changes.iter().try_for_each(|change| mention.execute((&change.item, id)).map(drop))?;
    Ok(id)
}

pub fn prune(db: &Connection, limits: Limits) -> Result<(), StoreError> {
    let last: Option<i64> = db.query_row(
        "SELECT max(id) FROM (
            SELECT id FROM (
                SELECT id, row_number() OVER newer AS place, sum(octet_length(changes)) OVER newer AS bytes
                FROM journal WINDOW newer AS (ORDER BY id DESC))
            WHERE place > ?1 OR bytes > ?2 AND place > ?3 ORDER BY id LIMIT ?4)",
        (limits.entries, limits.bytes, limits.entries_of_any_size, MOST_PRUNED_AT_ONCE),
        |row| row.get(0),
    )?;
    if let Some(last) = last {
        db.execute("UPDATE journal SET reverts = NULL WHERE reverts <= ?1", [last])?;
        db.execute("DELETE FROM journal_items WHERE entry <= ?1", [last])?;
        db.execute("DELETE FROM journal WHERE id <= ?1", [last])?;
    }
    Ok(())
}

/// Up to `most` entries older than `before`, newest first: all of them, or those that changed one item.
pub fn list(db: &Connection, item: Option<&str>, before: i64, most: u32) -> Result<Vec<JournalEntry>, StoreError> {
    let filter = "id < ?1 AND (?2 IS NULL OR id IN (SELECT entry FROM journal_items WHERE item = ?2))";
    let mut query = db.prepare(&format!("{SELECT_ENTRIES} WHERE {filter} ORDER BY id DESC LIMIT ?3"))?;
    query.query_and_then((before, item, most), entry_of)?.collect()
}

/// An entry's summary, and its changes without the members that they left alone.
pub fn changes(db: &Connection, id: i64) -> Result<Option<(String, Vec<ItemChange>)>, StoreError> {
    let read = |row: &Row<'_>| Ok((row.get::<_, String>(0)?, row.get::<_, String>(1)?));
    let row = db.query_row("SELECT summary, changes FROM journal WHERE id = ?1", [id], read).optional()?;
    row.map(|(summary, changes)| Ok((summary, serde_json::from_str(&changes)?))).transpose()
}

fn entry_of(row: &Row<'_>) -> Result<JournalEntry, StoreError> {
    Ok(JournalEntry {
        id: row.get(0)?,
        created_at: row.get(1)?,
        summary: row.get(2)?,
        reverts: row.get(3)?,
        difference_count: row.get(4)?,
        differences: serde_json::from_str(&row.get::<_, String>(5)?)?,
        reverted_by: row.get(6)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Store;

    /// The ids that are left of six entries of about a thousand bytes, of which each reverts the one before.
    fn left_by(limits: Limits) -> Vec<i64> {
        let dir = tempfile::tempdir().unwrap();
        let kept = Store::open(dir.path()).unwrap().write(|db| {
            let change = ItemChange { item: "prompts.a".into(), before: "".into(), after: "x".repeat(1000).into() };
            (0..6).try_fold(None, |reverts, _| {
                add(db, NewEntry { summary: "", differences: &[], changes: vec![change.clone()], reverts }).map(Some)
            })?;
            prune(db, limits)?;
            list(db, Some("prompts.a"), i64::MAX, 10)
        });
        kept.unwrap().into_iter().map(|entry| entry.id).collect()
    }

    #[test]
    fn the_oldest_entries_go_by_count_or_by_size() {
        assert_eq!(left_by(LIMITS).len(), 6);
        assert_eq!(left_by(Limits { entries: 4, ..LIMITS }), [6, 5, 4, 3]);
        assert_eq!(left_by(Limits { bytes: 3500, entries_of_any_size: 2, ..LIMITS }), [6, 5, 4]);
        assert_eq!(left_by(Limits { bytes: 1, entries_of_any_size: 2, ..LIMITS }), [6, 5]);
    }
}
