//! The rules as they are edited, and a scenario as it is printed. Edits are saved by `/api/v1/workspace/changes`.

use axum::extract::State;
use serde_json::Value;
use utoipa_axum::routes;

use super::library::OfSystem;
use crate::app::library::preview::{Preview, Request};
use crate::app::library::rules::EditableRules;
use crate::app::{App, AppError, Visitor};
use crate::studio::stat_blocks::StatBlocks;
use crate::web::extract::{Json, Path};
use crate::web::{Access, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .api(Access::Owner, routes!(read_rules))
        .api(Access::Owner, routes!(preview_rules))
        .api(Access::Guest, routes!(stat_blocks))
}

/// Read a system's rules
///
/// Those in force, beside the built-in ones.
#[utoipa::path(get, path = "/api/v1/rules/{system}", tag = "Library", params(OfSystem),
    responses((status = 200, description = "The rules, with their revisions.", body = EditableRules)))]
async fn read_rules(State(app): State<App>, Path(at): Path<OfSystem>) -> Result<Json<EditableRules>, AppError> {
    app.blocking(move |app| app.editable_rules(&at.system)).await.map(Json)
}

/// Preview changes on a fighter
///
/// Checks changes to the rules or the library and works out a fighter's sheet under them. Nothing is saved.
#[utoipa::path(post, path = "/api/v1/rules/{system}/preview", tag = "Library", params(OfSystem), request_body = Request,
    responses((status = 200, description = "The sheet, or the problems.", body = Preview)))]
async fn preview_rules(
    State(app): State<App>,
    Path(at): Path<OfSystem>,
    Json(request): Json<Request>,
) -> Result<Json<Preview>, AppError> {
    app.blocking(move |app| app.preview_rules(&at.system, &request)).await.map(Json)
}

/// Lay out a scenario as stat blocks
#[utoipa::path(post, path = "/api/v1/stat-blocks", tag = "Library",
    request_body(content = Object, description = "A scenario."),
    responses((status = 200, description = "A block for each kind of fighter in it.", body = StatBlocks)))]
async fn stat_blocks(
    State(app): State<App>,
    visitor: Visitor,
    Json(scenario): Json<Value>,
) -> Result<Json<StatBlocks>, AppError> {
    app.in_studio(visitor, move |studio| studio.stat_blocks(&scenario)).await.map(Json)
}
