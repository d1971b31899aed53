//! Saving, listing, moving, comparing and restoring snapshots.

use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::app::snapshots::RestorePreview;
use crate::app::workspace::Edited;
use crate::app::{App, AppError};
use crate::store::snapshots::{CURRENT, LARGEST_FILE, SnapshotInfo};
use crate::web::extract::{Body, Json, OptionalJson, Path, Query};
use crate::web::{Access, Download, Routes, site};
use crate::workspace::ItemDifference;

pub fn routes() -> Routes {
    let (schemas, paths, upload) = routes!(upload_snapshot);
    Routes::new()
        .api(Access::Owner, routes!(list_snapshots, save_snapshot))
        .api(Access::Owner, (schemas, paths, upload.layer(DefaultBodyLimit::max(LARGEST_FILE))))
        .api(Access::Owner, routes!(get_snapshot, delete_snapshot))
        .api(Access::Owner, routes!(download_snapshot))
        .api(Access::Owner, routes!(publish_snapshot))
        .api(Access::Owner, routes!(snapshot_differences))
        .api(Access::Owner, routes!(preview_restore))
        .api(Access::Owner, routes!(restore_snapshot))
}

/// List the snapshots, newest first
///
/// Files that are damaged, or that a newer release wrote, are listed with that status.
#[utoipa::path(get, path = "/api/v1/snapshots", tag = "Snapshots",
    responses((status = 200, description = "Every file in `snapshots/`.", body = Vec<SnapshotInfo>)))]
async fn list_snapshots(State(app): State<App>) -> Result<Json<Vec<SnapshotInfo>>, AppError> {
    app.blocking(App::snapshots).await.map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewSnapshot {
    name: String,
    note: Option<String>,
}

/// Save the whole workspace as a snapshot
#[utoipa::path(post, path = "/api/v1/snapshots", tag = "Snapshots", request_body = NewSnapshot,
    responses((status = 201, description = "The new snapshot.", body = SnapshotInfo)))]
async fn save_snapshot(
    State(app): State<App>,
    Json(body): Json<NewSnapshot>,
) -> Result<(StatusCode, Json<SnapshotInfo>), AppError> {
    let info = app.blocking(move |app| app.take_snapshot(&body.name, &body.note.unwrap_or_default())).await?;
    Ok((StatusCode::CREATED, Json(info)))
}

/// Add a snapshot file of up to 64 MiB to the list, without restoring it
#[utoipa::path(post, path = "/api/v1/snapshots/upload", tag = "Snapshots",
    request_body(content = Object, description = "The file as it is."),
    responses((status = 201, description = "The new snapshot.", body = SnapshotInfo)))]
async fn upload_snapshot(
    State(app): State<App>,
    Body(bytes): Body,
) -> Result<(StatusCode, Json<SnapshotInfo>), AppError> {
    Ok((StatusCode::CREATED, Json(app.blocking(move |app| app.upload_snapshot(&bytes)).await?)))
}

/// Read one snapshot's name, note, time and status
#[utoipa::path(get, path = "/api/v1/snapshots/{id}", tag = "Snapshots", params(("id" = String, Path)),
    responses((status = 200, description = "The snapshot.", body = SnapshotInfo)))]
async fn get_snapshot(State(app): State<App>, Path(id): Path<String>) -> Result<Json<SnapshotInfo>, AppError> {
    app.blocking(move |app| app.snapshot_info(&id)).await.map(Json)
}

/// Delete a snapshot's file
#[utoipa::path(delete, path = "/api/v1/snapshots/{id}", tag = "Snapshots", params(("id" = String, Path)),
    responses((status = 204, description = "It is gone.")))]
async fn delete_snapshot(State(app): State<App>, Path(id): Path<String>) -> Result<StatusCode, AppError> {
    app.blocking(move |app| app.delete_snapshot(&id)).await.map(|()| StatusCode::NO_CONTENT)
}

/// Download a snapshot's file
#[utoipa::path(get, path = "/api/v1/snapshots/{id}/download", tag = "Snapshots", params(("id" = String, Path)),
    responses((status = 200, description = "The file as it is.", body = Object)))]
async fn download_snapshot(State(app): State<App>, Path(id): Path<String>) -> Result<Download, AppError> {
    app.blocking(move |app| Ok(Download::new(&app.snapshot_info(&id)?.name, "json", app.snapshot_bytes(&id)?))).await
}

/// Download a snapshot as a static site
///
/// The file holds its rules, games, library and saved scenarios. A build with no WebAssembly engine answers 409.
#[utoipa::path(get, path = "/api/v1/snapshots/{id}/site", tag = "Snapshots", params(("id" = String, Path)),
    responses((status = 200, description = "One index.html.", body = String, content_type = "text/html")))]
async fn publish_snapshot(State(app): State<App>, Path(id): Path<String>) -> Result<Download, AppError> {
    app.blocking(move |app| {
        let workspace = app.snapshot_workspace(&id)?;
        let engine = site::find_engine().map_err(|obstacle| AppError::Conflict(obstacle.to_owned()))?;
        Ok(Download::new("index", "html", site::render(&workspace, &engine)?))
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Starting {
    /// The snapshot to start from. The default is `current`, which shows what restoring would change.
    from: Option<String>,
}

/// List what changes in going to a snapshot
///
/// Either id may also be `current`, for the workspace as it is, or `built-in`.
#[utoipa::path(get, path = "/api/v1/snapshots/{id}/differences", tag = "Snapshots",
    params(("id" = String, Path), Starting),
    responses((status = 200, description = "In the game's words.", body = Vec<ItemDifference>)))]
async fn snapshot_differences(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(query): Query<Starting>,
) -> Result<Json<Vec<ItemDifference>>, AppError> {
    let compare = move |app: &App| {
        let from = app.snapshot_workspace(query.from.as_deref().unwrap_or(CURRENT))?;
        Ok(from.differences(&*app.snapshot_workspace(&id)?))
    };
    app.blocking(compare).await.map(Json)
}

/// List what restoring a snapshot would change, with a fingerprint of that list
#[utoipa::path(get, path = "/api/v1/snapshots/{id}/preview", tag = "Snapshots", params(("id" = String, Path)),
    responses((status = 200, description = "In the game's words.", body = RestorePreview)))]
async fn preview_restore(State(app): State<App>, Path(id): Path<String>) -> Result<Json<RestorePreview>, AppError> {
    app.blocking(move |app| Ok(Json(RestorePreview::of(&app.workspace(), &*app.snapshot_workspace(&id)?)))).await
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
struct Restoration {
    /// Restore only these: items such as `3d6.library.fighters.kaveh`, or the starts of their names, such as
    /// `3d6.rules`. Whatever they need that the workspace lacks comes with them.
    parts: Option<Vec<String>>,
    /// A preview's `fingerprint`. If its list would now be any different, the answer is 409.
    expected: Option<String>,
}

/// Restore a snapshot, all or nothing
///
/// The present state is saved as a snapshot first. The id `built-in` resets the workspace.
#[utoipa::path(post, path = "/api/v1/snapshots/{id}/restore", tag = "Snapshots", params(("id" = String, Path)),
    request_body = Option<Restoration>, responses((status = 200, description = "What changed.", body = Edited)))]
async fn restore_snapshot(
    State(app): State<App>,
    Path(id): Path<String>,
    OptionalJson(body): OptionalJson<Restoration>,
) -> Result<Json<Edited>, AppError> {
    app.blocking(move |app| app.restore_snapshot(&id, body.parts.as_deref(), body.expected.as_deref())).await.map(Json)
}
