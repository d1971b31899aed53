//! The workspace in the database: one row for each item that differs from the built-in one.
//!
//! A row holds only the members that the designer changed, so a later release's corrections reach all the others.

use std::sync::Arc;

use rusqlite::Connection;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::items::place;
use super::{ItemChange, PARTIES, PROMPTS, SCENARIOS, Shelf, TARGETS, Workspace, is_in};
use crate::engine::{Problems, Ruleset};
use crate::store::StoreError;

/// The built-ins with the stored edits over them.
pub fn load(db: &Connection) -> Result<Workspace, StoreError> {
    let mut rows: Vec<(String, Value)> = Vec::new();
    let mut query = db.prepare("SELECT item, value FROM workspace_edits ORDER BY id")?;
    for row in query.query_map([], |row| Ok((row.get::<_, String>(0)?, row.get::<_, String>(1)?)))? {
        let (item, value) = row?;
        rows.push((item, serde_json::from_str(&value)?));
    }
    let mut workspace = Workspace::built_in().clone();
    for built_in in Workspace::built_in().rulesets.iter() {
        let system = &built_in.spec().key;
        let edited = layered(built_in, within(&rows, system).collect());
        workspace.set_ruleset(&edited.map_err(|problems| StoreError::UnreadableEdits(problems.under(system)))?);
    }
    fill(&mut workspace.parties, within(&rows, PARTIES))?;
    fill(&mut workspace.scenarios, within(&rows, SCENARIOS))?;
    fill(&mut workspace.targets, within(&rows, TARGETS))?;
    fill(&mut workspace.prompts, within(&rows, PROMPTS))?;
    Ok(workspace)
}

pub fn save(db: &Connection, changes: &[ItemChange]) -> Result<(), StoreError> {
    let mut forget = db.prepare("DELETE FROM workspace_edits WHERE item = ?1")?;
    let mut keep = db.prepare(
        "INSERT INTO workspace_edits (item, value) VALUES (?1, ?2) ON CONFLICT (item) DO UPDATE SET value = ?2",
    )?;
    for change in changes {
        match edit_over_built_in(&change.item, &change.after) {
            Some(edit) => keep.execute((&change.item, edit.to_string()))?,
            None => forget.execute([&change.item])?,
        };
    }
    Ok(())
}

fn edit_over_built_in(item: &str, value: &Value) -> Option<Value> {
    let built_in = Workspace::built_in();
    let shipped = Some(built_in.item(item).unwrap_or_default()).filter(|shipped| shipped != value)?;
    if built_in.locate(item).is_none() {
        return Some(value.clone());
    }
    let mut edit = ItemChange { item: String::new(), before: shipped, after: value.clone() }.trimmed().after;
    // In a layer, parameters alone would turn a rule on.
    if let Some(enabled) = value.get("enabled") {
        edit["enabled"] = enabled.clone();
    }
    Some(edit)
}

/// The rows of a part, by their paths within it.
fn within<'a>(rows: &'a [(String, Value)], part: &'a str) -> impl Iterator<Item = (&'a str, &'a Value)> {
    rows.iter().filter_map(move |(item, value)| Some((item.strip_prefix(part)?.strip_prefix('.')?, value)))
}

fn layered(built_in: &Ruleset, mut edits: Vec<(&str, &Value)>) -> Result<Ruleset, Problems> {
    // Deletions go first, since they make room for the additions.
    edits.sort_by_key(|(_, value)| !value.is_null());
    let mut layer = json!({});
    edits.iter().for_each(|(path, value)| place(&mut layer, path, (*value).clone()));
    built_in.with_layer(&layer).or_else(|problems| {
        // A later release may ship something that needs an entry which the designer had deleted. It comes back.
        let count = edits.len();
        edits.retain(|(path, value)| !value.is_null() || !problems.iter().any(|problem| is_in(&problem.path, path)));
        if edits.len() < count { layered(built_in, edits) } else { Err(problems) }
    })
}

/// These were checked when they were saved. One that a later release cannot run says so then, and stays editable.
fn fill<'a, T: DeserializeOwned>(
    shelf: &mut Shelf<T>,
    rows: impl Iterator<Item = (&'a str, &'a Value)>,
) -> Result<(), StoreError> {
    for (key, value) in rows {
        match value {
            Value::Null => shelf.shift_remove(key),
            value => shelf.insert(key.to_owned(), Arc::new(T::deserialize(value)?)),
        };
    }
    Ok(())
}
