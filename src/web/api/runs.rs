//! The history of runs, their exports and their shared links.

use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::app::{App, AppError};
use crate::engine::FightLog;
use crate::report::ReportView;
use crate::store::runs::{RunFilter, RunPage, RunSummary, StoredRun};
use crate::studio::export::{self, Format};
use crate::web::assets;
use crate::web::extract::{Json, Path, Query};
use crate::web::{Access, Download, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .api(Access::Owner, routes!(list))
        .api(Access::Owner, routes!(show, pin, delete))
        .api(Access::Owner, routes!(view))
        .api(Access::Owner, routes!(export_run))
        .api(Access::Owner, routes!(replay))
        .api(Access::Owner, routes!(link, share, revoke))
        .api(Access::Open, routes!(shared))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RunChange {
    /// A pinned run is never pruned.
    pinned: bool,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Wanted {
    /// The default is `json`.
    #[param(inline)]
    format: Option<Format>,
}

#[derive(Serialize, ToSchema)]
struct SharedLink {
    /// The path of the read-only page, or null if the run is not shared.
    path: Option<String>,
    /// Its whole address, if the setting `PUBLIC_URL` is there to make one.
    url: Option<String>,
}

impl SharedLink {
    fn of(app: &App, run: RunSummary) -> Json<Self> {
        let url =
            app.config.public_url.as_ref().zip(run.share_path.as_ref()).map(|(site, path)| format!("{site}{path}"));
        Json(Self { path: run.share_path, url })
    }
}

/// List and search the history
#[utoipa::path(get, path = "/api/v1/runs", tag = "History", params(RunFilter),
    responses((status = 200, description = "One page of runs.", body = RunPage)))]
async fn list(State(app): State<App>, Query(filter): Query<RunFilter>) -> Result<Json<RunPage>, AppError> {
    app.blocking(move |app| app.runs(&filter)).await.map(Json)
}

/// Get a run with its scenario, result and sample logs
#[utoipa::path(get, path = "/api/v1/runs/{id}", tag = "History", params(("id" = String, Path)),
    responses((status = 200, description = "The run.", body = StoredRun)))]
async fn show(State(app): State<App>, Path(id): Path<String>) -> Result<Json<StoredRun>, AppError> {
    app.blocking(move |app| app.stored_run(&id)).await.map(Json)
}

/// Pin or unpin a run
#[utoipa::path(patch, path = "/api/v1/runs/{id}", tag = "History", params(("id" = String, Path)),
    request_body = RunChange, responses((status = 200, description = "The run as it now is.", body = RunSummary)))]
async fn pin(
    State(app): State<App>,
    Path(id): Path<String>,
    Json(change): Json<RunChange>,
) -> Result<Json<RunSummary>, AppError> {
    app.blocking(move |app| app.pin_run(&id, change.pinned)).await.map(Json)
}

/// Delete a run, and its link with it
#[utoipa::path(delete, path = "/api/v1/runs/{id}", tag = "History", params(("id" = String, Path)),
    responses((status = 204, description = "It is gone.")))]
async fn delete(State(app): State<App>, Path(id): Path<String>) -> Result<StatusCode, AppError> {
    app.blocking(move |app| app.delete_run(&id)).await.map(|()| StatusCode::NO_CONTENT)
}

/// Get a run's report with its figures in words
#[utoipa::path(get, path = "/api/v1/runs/{id}/report", tag = "History", params(("id" = String, Path)),
    responses((status = 200, description = "The report as pages show it.", body = ReportView)))]
async fn view(State(app): State<App>, Path(id): Path<String>) -> Result<Json<ReportView>, AppError> {
    app.blocking(move |app| app.stored_report(&id)).await.map(Json)
}

/// Download a run
#[utoipa::path(get, path = "/api/v1/runs/{id}/export", tag = "History", params(("id" = String, Path), Wanted),
    responses((status = 200, description = "The file.", content(
        (Object = "application/json"), (String = "text/csv"), (String = "text/html"), (String = "text/markdown"),
        (String = "text/plain")))))]
async fn export_run(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(wanted): Query<Wanted>,
) -> Result<Download, AppError> {
    app.blocking(move |app| {
        let run = app.stored_run(&id)?;
        Ok(export::download(wanted.format.unwrap_or(Format::Json), &run.report, &run.result, &assets::text))
    })
    .await
}

/// Replay one fight of a stored simulation
///
/// If the log's `engine_version` is not the run's, the fight may differ from the one that was counted.
#[utoipa::path(get, path = "/api/v1/runs/{id}/fights/{trial}", tag = "History",
    params(("id" = String, Path), ("trial" = u64, Path, description = "The fight's number, from 0.")),
    responses((status = 200, description = "The fight's log.", body = FightLog)))]
async fn replay(State(app): State<App>, Path((id, trial)): Path<(String, u64)>) -> Result<Json<FightLog>, AppError> {
    app.blocking(move |app| app.replay_stored(&id, trial)).await.map(Json)
}

/// Get a run's shared link
#[utoipa::path(get, path = "/api/v1/runs/{id}/share", tag = "History", params(("id" = String, Path)),
    responses((status = 200, description = "The link, if there is one.", body = SharedLink)))]
async fn link(State(app): State<App>, Path(id): Path<String>) -> Result<Json<SharedLink>, AppError> {
    app.blocking(move |app| Ok(SharedLink::of(app, app.run_summary(&id)?))).await
}

/// Share a run by a read-only link that needs no login
#[utoipa::path(put, path = "/api/v1/runs/{id}/share", tag = "History", params(("id" = String, Path)),
    responses((status = 200, description = "The new link, or the one that it had.", body = SharedLink)))]
async fn share(State(app): State<App>, Path(id): Path<String>) -> Result<Json<SharedLink>, AppError> {
    app.blocking(move |app| Ok(SharedLink::of(app, app.share_run(&id, true)?))).await
}

/// Revoke a run's shared link
#[utoipa::path(delete, path = "/api/v1/runs/{id}/share", tag = "History", params(("id" = String, Path)),
    responses((status = 204, description = "The link no longer works.")))]
async fn revoke(State(app): State<App>, Path(id): Path<String>) -> Result<StatusCode, AppError> {
    app.blocking(move |app| app.share_run(&id, false)).await.map(|_| StatusCode::NO_CONTENT)
}

/// Read a shared report
#[utoipa::path(get, path = "/api/v1/shared/{token}", tag = "History", params(("token" = String, Path)),
    responses((status = 200, description = "What the shared page shows.", body = ReportView)))]
async fn shared(State(app): State<App>, Path(token): Path<String>) -> Result<Json<ReportView>, AppError> {
    app.blocking(move |app| Ok(app.shared_report(&token)?.view())).await.map(Json)
}
