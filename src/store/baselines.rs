//! What each target's fight was like when it last held, so that a drift can be traced to what changed since.

use rusqlite::{Connection, OptionalExtension};
use serde_json::Value;

use super::{StoreError, now};
use crate::engine::Scenario;
use crate::workspace::{ItemChange, Quantity, TARGETS, Workspace};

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

/// Starts anew for each target whose fight or figures an edit changes, since it now asks another question.
pub fn follow(db: &Connection, workspace: &Workspace, changes: &[ItemChange]) -> Result<(), StoreError> {
    for change in changes {
        let Some((TARGETS, key)) = change.item.split_once('.') else { continue };
        let mut question = Quantity::ALL.map(Quantity::key).into_iter().chain(["scenario"]);
        if question.all(|member| change.before[member] == change.after[member]) {
            continue;
        }
        match workspace.targets().get(key).and_then(|it| Scenario::read(&it.scenario, workspace.rulesets()).ok()) {
            Some(scenario) => record(db, key, false, &scenario)?,
            None => drop(db.execute("DELETE FROM target_baselines WHERE target = ?1", [key])?),
        }
    }
    Ok(())
}
