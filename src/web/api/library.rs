//! The library's entries, and their import and export.

use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::UtoipaMethodRouterExt;
use utoipa_axum::routes;

use super::Expecting;
use crate::app::library::entry::{Address, Entry, NewEntry, Update};
use crate::app::library::listing::{ListQuery, Listing};
use crate::app::library::transfer::{ExportQuery, ImportQuery, ImportReport};
use crate::app::workspace::Edited;
use crate::app::{App, AppError};
use crate::web::extract::{Body, Json, Path, Query};
use crate::web::{Access, Download, Routes};

/// An export of the largest library fits.
const LARGEST_IMPORT_BYTES: usize = 16 * 1024 * 1024;

pub fn routes() -> Routes {
    let roomy = DefaultBodyLimit::max(LARGEST_IMPORT_BYTES);
    Routes::new()
        .api(Access::Owner, routes!(list_entries, create_entry))
        .api(Access::Owner, routes!(read_entry, update_entry, delete_entry))
        .api(Access::Owner, routes!(preview_import).layer(roomy))
        .api(Access::Owner, routes!(import).layer(roomy))
        .api(Access::Owner, routes!(export))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct OfSystem {
    #[param(example = "3d6")]
    pub system: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct OfKind {
    #[param(example = "3d6")]
    system: String,
    /// One of the system's kinds of entry.
    #[param(example = "fighters")]
    kind: String,
}

/// List the entries of a kind
#[utoipa::path(get, path = "/api/v1/library/{system}/{kind}", tag = "Library", params(OfKind, ListQuery),
    responses((status = 200, description = "A page of them, as a table.", body = Listing)))]
async fn list_entries(
    State(app): State<App>,
    Path(at): Path<OfKind>,
    Query(query): Query<ListQuery>,
) -> Result<Json<Listing>, AppError> {
    app.blocking(move |app| app.list_library(&at.system, &at.kind, &query)).await.map(Json)
}

/// Create or copy an entry
#[utoipa::path(post, path = "/api/v1/library/{system}/{kind}", tag = "Library", params(OfKind), request_body = NewEntry,
    responses((status = 201, description = "The new entry.", body = Entry)))]
async fn create_entry(
    State(app): State<App>,
    Path(at): Path<OfKind>,
    Json(new): Json<NewEntry>,
) -> Result<(StatusCode, Json<Entry>), AppError> {
    let entry = app.blocking(move |app| app.create_library_entry(&at.system, &at.kind, &new)).await?;
    Ok((StatusCode::CREATED, Json(entry)))
}

/// Read an entry
#[utoipa::path(get, path = "/api/v1/library/{system}/{kind}/{key}", tag = "Library", params(Address),
    responses((status = 200, description = "The entry, with what uses it.", body = Entry)))]
async fn read_entry(State(app): State<App>, Path(at): Path<Address>) -> Result<Json<Entry>, AppError> {
    app.blocking(move |app| app.library_entry(&at)).await.map(Json)
}

/// Change an entry
///
/// To reset a built-in one, give its `item` to `/api/v1/workspace/reset`.
#[utoipa::path(patch, path = "/api/v1/library/{system}/{kind}/{key}", tag = "Library", params(Address),
    request_body = Update, responses((status = 200, description = "The entry as it is now.", body = Entry)))]
async fn update_entry(
    State(app): State<App>,
    Path(at): Path<Address>,
    Json(update): Json<Update>,
) -> Result<Json<Entry>, AppError> {
    app.blocking(move |app| app.update_library_entry(&at, &update)).await.map(Json)
}

/// Delete an entry
///
/// One that is in use is refused, with the names of its users.
#[utoipa::path(delete, path = "/api/v1/library/{system}/{kind}/{key}", tag = "Library", params(Address, Expecting),
    responses((status = 200, description = "The edit, which the journal can revert.", body = Edited)))]
async fn delete_entry(
    State(app): State<App>,
    Path(at): Path<Address>,
    Query(expecting): Query<Expecting>,
) -> Result<Json<Edited>, AppError> {
    app.blocking(move |app| app.delete_library_entry(&at, expecting.revision.as_deref())).await.map(Json)
}

/// Preview an import
///
/// The body is an .xlsx, .ods, CSV or JSON file of up to 16 MiB. Its faults are part of the answer, and nothing is changed.
#[utoipa::path(post, path = "/api/v1/library/{system}/import/preview", tag = "Library", params(OfSystem, ImportQuery),
    request_body(content = String, content_type = "text/plain"),
    responses((status = 200, description = "What importing it would do.", body = ImportReport)))]
async fn preview_import(
    State(app): State<App>,
    Path(at): Path<OfSystem>,
    Query(query): Query<ImportQuery>,
    Body(file): Body,
) -> Result<Json<ImportReport>, AppError> {
    app.blocking(move |app| app.preview_import(&at.system, &file, &query)).await.map(Json)
}

/// Import a file
///
/// The body is an .xlsx, .ods, CSV or JSON file of up to 16 MiB. If it has any fault, nothing is imported.
#[utoipa::path(post, path = "/api/v1/library/{system}/import", tag = "Library", params(OfSystem, ImportQuery),
    request_body(content = String, content_type = "text/plain"),
    responses((status = 200, description = "What was imported.", body = ImportReport)))]
async fn import(
    State(app): State<App>,
    Path(at): Path<OfSystem>,
    Query(query): Query<ImportQuery>,
    Body(file): Body,
) -> Result<Json<ImportReport>, AppError> {
    app.blocking(move |app| app.import(&at.system, &file, &query)).await.map(Json)
}

/// Export the library, or one kind
#[utoipa::path(get, path = "/api/v1/library/{system}/export", tag = "Library", params(OfSystem, ExportQuery),
    responses((status = 200, description = "A file that imports again.",
        content((Object = "application/json"), (String = "text/csv")))))]
async fn export(
    State(app): State<App>,
    Path(at): Path<OfSystem>,
    Query(query): Query<ExportQuery>,
) -> Result<Download, AppError> {
    let file = app.blocking(move |app| app.export_library(&at.system, &query)).await?;
    Ok(Download::new(&file.name, file.extension, file.contents))
}
