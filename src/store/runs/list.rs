//! Searching the history, a page at a time.

use rusqlite::{Connection, params_from_iter};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{RunSummary, SUMMARY};
use crate::store::StoreError;

const PAGE_SIZE: u32 = 25;
const MOST_WORDS: usize = 12;

#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct RunFilter {
    /// Words that must all be in the title, finding, preset, facts or fighters' names, in any letter case.
    pub search: String,
    /// `simulation`, or the key of an experiment.
    pub kind: String,
    /// Only pinned runs.
    pub pinned: bool,
    /// Only shared runs.
    pub shared: bool,
    /// From 1. A page past the end gives the last.
    pub page: u32,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RunPage {
    /// The newest first.
    pub runs: Vec<RunSummary>,
    /// The runs that match, on all pages.
    pub total: u32,
    pub page: u32,
    pub pages: u32,
}

pub fn list(db: &Connection, filter: &RunFilter) -> Result<RunPage, StoreError> {
    let (condition, values) = filter.condition();
    let count = format!("SELECT count(*) FROM runs WHERE {condition}");
    let total: u32 = db.query_row(&count, params_from_iter(&values), |row| row.get(0))?;
    let pages = total.div_ceil(PAGE_SIZE).max(1);
    let page = filter.page.clamp(1, pages);
    let skipped = (page - 1) * PAGE_SIZE;
    let mut query = db.prepare(&format!(
        "SELECT {SUMMARY} FROM runs WHERE {condition} ORDER BY number DESC LIMIT {PAGE_SIZE} OFFSET {skipped}"
    ))?;
    let runs = query.query_map(params_from_iter(&values), RunSummary::from_row)?.collect::<Result<_, _>>()?;
    Ok(RunPage { runs, total, page, pages })
}

/// The kinds of run that the history holds.
pub fn kinds(db: &Connection) -> Result<Vec<String>, StoreError> {
    let mut query = db.prepare("SELECT DISTINCT kind FROM runs ORDER BY kind")?;
    Ok(query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

impl RunFilter {
    /// SQL, and the values of its parameters. `instr` has no wildcards for a user's text to hold.
    fn condition(&self) -> (String, Vec<String>) {
        let mut values: Vec<String> = self.search.split_whitespace().take(MOST_WORDS).map(str::to_lowercase).collect();
        let mut terms = vec!["instr(search, ?)"; values.len()];
        if !self.kind.is_empty() {
            terms.push("kind = ?");
            values.push(self.kind.clone());
        }
        terms.extend(self.pinned.then_some("pinned"));
        terms.extend(self.shared.then_some("share_token IS NOT NULL"));
        (if terms.is_empty() { "TRUE".to_owned() } else { terms.join(" AND ") }, values)
    }
}
