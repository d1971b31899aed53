//! The history: every simulation and experiment, with all that it needs to be read or run again by itself.
//!
//! A run's contents never change. Only its pin, its link and the analyses that cite it do, and any of those keeps it
//! from being pruned.

mod contents;
mod list;
#[cfg(test)]
mod tests;

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

pub use contents::{Contents, Packed};
pub use list::{RunFilter, RunPage, kinds, list};

use super::{StoreError, now, random_id};
use crate::report::Report;

/// The columns that [`RunSummary::from_row`] reads.
const SUMMARY: &str = "id, kind, system, title, finding, about, created_at, pinned, share_token, \
                       EXISTS (SELECT 1 FROM run_citations WHERE run = number) AS cited";

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct RunSummary {
    pub id: String,
    /// `simulation`, or the key of an experiment.
    pub kind: String,
    pub system: String,
    pub title: String,
    pub finding: String,
    /// How it was run, in a line.
    pub about: String,
    pub created_at: String,
    pub pinned: bool,
    /// The path of its read-only page, while it is shared.
    pub share_path: Option<String>,
    /// Whether an analysis is about it.
    pub cited: bool,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct StoredRun {
    #[serde(flatten)]
    pub summary: RunSummary,
    pub engine_version: u32,
    /// Standalone, with the seed and all that any variant used. A seed of 2^53 or more is a string.
    #[schema(value_type = Object)]
    pub scenario: Value,
    /// The `request` of a job that gives the same figures, whatever has been edited or deleted since.
    #[schema(value_type = Object)]
    pub request: Value,
    #[schema(value_type = Object)]
    pub result: Value,
    pub report: Report,
    /// Why running it again may give other figures, if it may.
    #[schema(value_type = Option<String>)]
    pub not_kept: Option<&'static str>,
    #[serde(skip)]
    pub is_whole: bool,
}

/// Returns the new run's id.
pub fn insert(db: &Connection, kind: &str, system: &str, run: &Packed) -> Result<String, StoreError> {
    let id = random_id();
    let search = [kind, system, &run.title, &run.finding, &run.about, &run.names].join("\n").to_lowercase();
    db.execute(
        "INSERT INTO runs (id, kind, system, title, finding, about, search, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        params![id, kind, system, run.title, run.finding, run.about, search, now()],
    )?;
    db.execute(
        "INSERT INTO run_contents (run, format, contents) VALUES (?, ?, ?)",
        params![db.last_insert_rowid(), contents::FORMAT, run.bytes],
    )?;
    Ok(id)
}

/// Deletes all but the newest `keep` of the runs that nothing holds on to.
pub fn prune(db: &Connection, keep: u32) -> Result<(), StoreError> {
    db.execute(
        "DELETE FROM runs WHERE number IN (
             SELECT number FROM runs
             WHERE NOT pinned AND +share_token IS NULL AND number NOT IN (SELECT run FROM run_citations)
             ORDER BY number DESC LIMIT -1 OFFSET ?)",
        [keep],
    )?;
    Ok(())
}

pub fn summary(db: &Connection, id: &str) -> Result<Option<RunSummary>, StoreError> {
    Ok(db.query_row(&format!("SELECT {SUMMARY} FROM runs WHERE id = ?"), [id], RunSummary::from_row).optional()?)
}

pub fn get(db: &Connection, id: &str) -> Result<Option<StoredRun>, StoreError> {
    load(db, "id", id)
}

pub fn get_shared(db: &Connection, token: &str) -> Result<Option<StoredRun>, StoreError> {
    load(db, "share_token", token)
}

/// Returns whether there was such a run.
pub fn delete(db: &Connection, id: &str) -> Result<bool, StoreError> {
    Ok(db.execute("DELETE FROM runs WHERE id = ?", [id])? > 0)
}

pub fn set_pinned(db: &Connection, id: &str, pinned: bool) -> Result<(), StoreError> {
    db.execute("UPDATE runs SET pinned = ? WHERE id = ?", params![pinned, id])?;
    Ok(())
}

/// A run that is shared already keeps its link. A revoked link never comes back.
pub fn set_shared(db: &Connection, id: &str, shared: bool) -> Result<(), StoreError> {
    db.execute(
        "UPDATE runs SET share_token = CASE WHEN ? THEN coalesce(share_token, ?) END WHERE id = ?",
        params![shared, random_id(), id],
    )?;
    Ok(())
}

pub fn cite(db: &Connection, id: &str, analysis: &str) -> Result<(), StoreError> {
    db.execute("INSERT OR IGNORE INTO run_citations SELECT number, ? FROM runs WHERE id = ?", [analysis, id])?;
    Ok(())
}

pub fn uncite(db: &Connection, analysis: &str) -> Result<(), StoreError> {
    db.execute("DELETE FROM run_citations WHERE analysis = ?", [analysis])?;
    Ok(())
}

fn load(db: &Connection, key: &'static str, value: &str) -> Result<Option<StoredRun>, StoreError> {
    let query =
        format!("SELECT {SUMMARY}, format, contents FROM runs JOIN run_contents ON run = number WHERE {key} = ?");
    let read = |row: &Row<'_>| Ok((RunSummary::from_row(row)?, row.get("format")?, row.get::<_, Vec<u8>>("contents")?));
    let Some((summary, format, bytes)) = db.query_row(&query, [value], read).optional()? else { return Ok(None) };
    let Contents { engine_version, scenario, request, result, report, is_whole } = Contents::unpack(format, &bytes)?;
    Ok(Some(StoredRun { summary, engine_version, scenario, request, result, report, not_kept: None, is_whole }))
}

impl RunSummary {
    fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            kind: row.get("kind")?,
            system: row.get("system")?,
            title: row.get("title")?,
            finding: row.get("finding")?,
            about: row.get("about")?,
            created_at: row.get("created_at")?,
            pinned: row.get("pinned")?,
            share_path: row.get::<_, Option<String>>("share_token")?.map(|token| format!("/shared/{token}")),
            cited: row.get("cited")?,
        })
    }
}
