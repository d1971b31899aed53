//! Puts a result that the caller holds into words, or into a file. Nothing is stored.

use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::app::{App, AppError};
use crate::engine::result::Measurable;
use crate::engine::table::Cell;
use crate::engine::{RunResult, Table};
use crate::report::{FinishedRun, Report, ReportView};
use crate::web::export::{self, Format};
use crate::web::extract::{Json, Query};
use crate::web::{Access, Routes};

/// Several times what the largest run comes to.
const MOST_BYTES_WRITTEN: usize = 24 << 20;

pub fn routes() -> Routes {
    Routes::new().api(Access::Guest, routes!(word_result)).api(Access::Owner, routes!(list_measures))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ReportRequest {
    /// What `/api/v1/simulate` answered.
    result: FinishedRun,
    /// An earlier result, to show the change from.
    previous: Option<RunResult>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Wanted {
    /// Answer with a file in this format.
    #[param(inline)]
    format: Option<Format>,
}

/// Put a result into words
#[utoipa::path(post, path = "/api/v1/reports", tag = "History", params(Wanted), request_body = ReportRequest,
    responses((status = 200, description = "The report as pages show it, or the file.", content(
        (ReportView = "application/json"), (String = "text/csv"), (String = "text/html"), (String = "text/markdown"),
        (String = "text/plain")))))]
async fn word_result(
    State(app): State<App>,
    Query(Wanted { format }): Query<Wanted>,
    Json(ReportRequest { result: run, previous }): Json<ReportRequest>,
) -> Result<Response, AppError> {
    refuse_oversized(&run.result.metrics, "result.metrics")?;
    app.blocking(move |_| {
        let report = match &previous {
            Some(previous) => Report::of_run_since(&run.result, previous),
            None => Report::of_run(&run.result),
        };
        let report = report.stopped(run.stopped.as_ref());
        Ok(match format {
            Some(format) => export::download(format, &report, &run)?.into_response(),
            None => Json(report.view()).into_response(),
        })
    })
    .await
}

/// List a result's figures by the keys that a sweep, a balance search or a target takes
#[utoipa::path(post, path = "/api/v1/reports/measures", tag = "History", request_body = RunResult,
    responses((status = 200, description = "Each with its figure in this result.", body = Vec<Measurable>)))]
async fn list_measures(
    State(app): State<App>,
    Json(result): Json<RunResult>,
) -> Result<Json<Vec<Measurable>>, AppError> {
    refuse_oversized(&result.metrics, "metrics")?;
    app.blocking(move |_| Ok(Json(result.measurables()))).await
}

pub(super) fn refuse_oversized(tables: &indexmap::IndexMap<String, Table>, path: &str) -> Result<(), AppError> {
    let sizes = tables.iter().map(|(key, table)| written_size(key, table));
    if sizes.fold(0, usize::saturating_add) > MOST_BYTES_WRITTEN {
        return Err(AppError::invalid(path, "These tables are larger than any run's. Send a result as it came."));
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
