//! What each target's fight was like when it last held, so that a drift can be traced to what changed since.

use rusqlite::{Connection, OptionalExtension};
use serde_json::Value;

use super::{StoreError, now};
use crate::engine::Scenario;
use crate::workspace::{ItemChange, TARGETS, Workspace};

pub struct Baseline {
    /// False if the target has not held since it was last saved, which is then the moment recorded.
    pub held: bool,
    pub recorded_at: String,
    /// A standalone scenario.
    pub scenario: Value,
}

pub fn get(db: &Connection, target: &str) -> Result<Option<Baseline>, StoreError> {
    let query = "SELECT held, recorded_at, scenario FROM target_baselines WHERE target = ?1";
    let row =
        db.query_row(query, [target], |row| Ok((row.get(0)?, row.get(1)?, row.get::<_, String>(2)?))).optional()?;
    row.map(|(held, recorded_at, json)| Ok(Baseline { held, recorded_at, scenario: serde_json::from_str(&json)? }))
        .transpose()
}

pub fn record(db: &Connection, target: &str, held: bool, scenario: &Scenario) -> Result<(), StoreError> {
    db.execute(
        "INSERT OR REPLACE INTO target_baselines (target, held, recorded_at, scenario) VALUES (?1, ?2, ?3, ?4)",
        (target, held, now(), scenario.standalone().to_string()),
    )?;
    Ok(())
}

/// Starts anew for each target that an edit makes into another question.
pub fn follow(
    db: &Connection,
    before: &Workspace,
    after: &Workspace,
    changes: &[ItemChange],
) -> Result<(), StoreError> {
    for change in changes {
        let Some((TARGETS, key)) = change.item.split_once('.') else { continue };
        let (old, new) = (before.targets().get(key), after.targets().get(key));
        if old.zip(new).is_some_and(|(old, new)| old.asks_the_same_as(new, after.rulesets())) {
            continue;
        }
        match new.and_then(|it| Scenario::read(&it.scenario, after.rulesets()).ok()) {
            Some(scenario) => record(db, key, false, &scenario)?,
            None => drop(db.execute("DELETE FROM target_baselines WHERE target = ?1", [key])?),
        }
    }
    Ok(())
}
