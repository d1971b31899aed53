//! Puts a result that the caller holds into words, or into a file. Nothing is stored.

use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::app::{App, AppError};
use crate::engine::RunResult;
use crate::engine::result::Measurable;
use crate::report::ReportView;
use crate::studio::export::Format;
use crate::studio::reports::{ReportRequest, Worded, refuse_oversized};
use crate::web::extract::{Json, Query};
use crate::web::{Access, Routes, assets};

pub fn routes() -> Routes {
    Routes::new().api(Access::Guest, routes!(word_result)).api(Access::Owner, routes!(list_measures))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Wanted {
    /// Answer with a file in this format.
    #[param(inline)]
    pub format: Option<Format>,
}

/// Put a result into words
#[utoipa::path(post, path = "/api/v1/reports", tag = "History", params(Wanted), request_body = ReportRequest,
    responses((status = 200, description = "The report as pages show it, or the file.", content(
        (ReportView = "application/json"), (String = "text/csv"), (String = "text/html"), (String = "text/markdown"),
        (String = "text/plain")))))]
async fn word_result(
    State(app): State<App>,
    Query(Wanted { format }): Query<Wanted>,
    Json(asked): Json<ReportRequest>,
) -> Result<Worded, AppError> {
    app.blocking(move |_| Ok(Worded::run(&asked, format, &assets::text)?)).await
}

impl IntoResponse for Worded {
    fn into_response(self) -> Response {
        match self {
            Self::View(view) => Json(view).into_response(),
            Self::File(file) => file.into_response(),
        }
    }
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
