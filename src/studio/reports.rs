//! Puts a result that the caller holds into words, or into a file.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Download;
use super::export::{self, Assets, Format};
use crate::engine::table::Cell;
use crate::engine::{Problems, RunResult, Table};
use crate::lab::ExperimentResult;
use crate::report::{FinishedRun, Report, ReportView};

/// Several times what the largest run comes to.
const MOST_BYTES_WRITTEN: usize = 24 << 20;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReportRequest {
    /// What `/api/v1/simulate` answered.
    result: FinishedRun,
    /// An earlier result, to show the change from.
    previous: Option<RunResult>,
}

pub enum Worded {
    View(Box<ReportView>),
    File(Download),
}

impl Worded {
    pub fn run(asked: &ReportRequest, format: Option<Format>, assets: Assets<'_>) -> Result<Self, Problems> {
        let run = &asked.result;
        refuse_oversized(&run.result.metrics, "result.metrics")?;
        let report = match &asked.previous {
            Some(previous) => Report::of_run_since(&run.result, previous),
            None => Report::of_run(&run.result),
        };
        Ok(Self::new(&report.stopped(run.stopped.as_ref()), run, format, assets))
    }

    pub fn experiment(result: &ExperimentResult, format: Option<Format>, assets: Assets<'_>) -> Result<Self, Problems> {
        // Short rows would be padded, which lets a small request ask for a huge answer.
        if result.answer.tables.values().any(|table| table.rows.iter().any(|row| row.len() != table.columns.len())) {
            return Err(Problems::one("tables", "Each row needs a cell for every column. Send a result as it came."));
        }
        refuse_oversized(&result.answer.tables, "tables")?;
        Ok(Self::new(&Report::of_experiment(result), result, format, assets))
    }

    fn new(report: &Report, result: &impl Serialize, format: Option<Format>, assets: Assets<'_>) -> Self {
        match format {
            Some(format) => Self::File(export::download(format, report, result, assets)),
            None => Self::View(Box::new(report.view())),
        }
    }
}

pub fn refuse_oversized(tables: &indexmap::IndexMap<String, Table>, path: &str) -> Result<(), Problems> {
    let sizes = tables.iter().map(|(key, table)| written_size(key, table));
    if sizes.fold(0, usize::saturating_add) > MOST_BYTES_WRITTEN {
        return Err(Problems::one(path, "These tables are larger than any run's. Send a result as it came."));
    }
    Ok(())
}

/// About the most that a table comes to in any format. Some pad each cell to its column's width, and some repeat the
/// names of its row and column.
fn written_size(key: &str, table: &Table) -> usize {
    let cell = |cell: &Cell| match cell {
        Cell::Text(text) => text.len(),
        _ => cell.value().map_or(0, |number| number.to_string().len()),
    };
    let widest_cell = table.rows.iter().flatten().map(cell).max().unwrap_or_default();
    let widest_heading = table.columns.iter().map(|it| it.key.len() + it.label.len()).max().unwrap_or_default();
    let cells = table.rows.len().saturating_mul(table.columns.len());
    cells.saturating_mul(key.len() + widest_cell + widest_heading + 100)
}
