//! Reading and editing the workspace's items, and the journal of those edits.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::app::workspace::{Edit, Edited};
use crate::app::{App, AppError};
use crate::engine::Change;
use crate::store::journal::JournalEntry;
use crate::web::extract::{Json, OptionalJson, Path, Query};
use crate::web::{Access, Routes};
use crate::workspace::{Revisions, User, Workspace};

const ENTRIES_AT_ONCE: u32 = 100;

pub fn routes() -> Routes {
    Routes::new()
        .api(Access::Owner, routes!(get_workspace))
        .api(Access::Owner, routes!(get_revision))
        .api(Access::Owner, routes!(get_item))
        .api(Access::Owner, routes!(apply_changes))
        .api(Access::Owner, routes!(reset_parts))
        .api(Access::Owner, routes!(adopt_overrides))
        .api(Access::Owner, routes!(list_journal))
        .api(Access::Owner, routes!(revert_entry))
}

/// Read the whole workspace, laid out as in a snapshot
#[utoipa::path(get, path = "/api/v1/workspace", tag = "Workspace",
    responses((status = 200, description = "Rules, library, parties, scenarios, targets and edited prompts.", body = Object)))]
async fn get_workspace(State(app): State<App>) -> Result<Json<Value>, AppError> {
    app.blocking(|app| Ok(Json(app.workspace().to_whole()))).await
}

#[derive(Serialize, ToSchema)]
struct WorkspaceRevision {
    revision: u64,
}

/// Read the workspace's revision
///
/// It rises with every edit and every start of the server. Each answer to the owner has it in the header
/// `Workspace-Revision`.
#[utoipa::path(get, path = "/api/v1/workspace/revision", tag = "Workspace",
    responses((status = 200, description = "The revision.", body = WorkspaceRevision)))]
async fn get_revision(State(app): State<App>) -> Json<WorkspaceRevision> {
    Json(WorkspaceRevision { revision: app.workspace_revision() })
}

#[derive(Serialize, ToSchema)]
struct WorkspaceItem {
    item: String,
    /// Null if there is no such item.
    value: Value,
    /// Null if none is shipped.
    built_in: Value,
    /// `new` if there is no such item.
    revision: String,
    /// What names it, and so keeps it from being deleted.
    users: Vec<User>,
}

/// Read one item, with its revision and what uses it
#[utoipa::path(get, path = "/api/v1/workspace/items/{item}", tag = "Workspace",
    params(("item" = String, Path, description = "Such as `3d6.library.weapons.sword` or `targets.my_duel`.")),
    responses((status = 200, description = "The item.", body = WorkspaceItem)))]
async fn get_item(State(app): State<App>, Path(item): Path<String>) -> Json<WorkspaceItem> {
    let workspace = app.workspace();
    Json(WorkspaceItem {
        value: workspace.item(&item).unwrap_or_default(),
        built_in: Workspace::built_in().item(&item).unwrap_or_default(),
        revision: workspace.revision(&item),
        users: workspace.users_of(&item),
        item,
    })
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct WorkspaceChanges {
    /// The first system, unless given.
    system: Option<String>,
    /// A null for a whole entry deletes it.
    changes: Vec<Change>,
    /// The revision that each item had when it was read. If one has changed since, the answer is 409.
    #[serde(default)]
    #[schema(value_type = std::collections::BTreeMap<String, String>)]
    revisions: Revisions,
    /// What the journal calls this edit.
    #[serde(default)]
    title: String,
}

/// Change one system's rules or library, all or nothing
#[utoipa::path(post, path = "/api/v1/workspace/changes", tag = "Workspace", request_body = WorkspaceChanges,
    responses((status = 200, description = "What changed.", body = Edited)))]
async fn apply_changes(State(app): State<App>, Json(body): Json<WorkspaceChanges>) -> Result<Json<Edited>, AppError> {
    let edit = Edit::new().titled(body.title).expecting(body.revisions);
    let system = body.system.unwrap_or_else(|| app.workspace().rulesets().first().spec().key.to_owned());
    app.blocking(move |app| app.edit(edit, |draft| Ok(draft.apply(&system, &body.changes)?))).await.map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct WorkspaceReset {
    /// Items, or the starts of their names, such as `3d6.rules`.
    parts: Vec<String>,
    #[serde(default)]
    #[schema(value_type = std::collections::BTreeMap<String, String>)]
    revisions: Revisions,
}

/// Put parts of the workspace back as they were shipped
///
/// Whatever was added to those parts is deleted.
#[utoipa::path(post, path = "/api/v1/workspace/reset", tag = "Workspace", request_body = WorkspaceReset,
    responses((status = 200, description = "What changed.", body = Edited)))]
async fn reset_parts(State(app): State<App>, Json(body): Json<WorkspaceReset>) -> Result<Json<Edited>, AppError> {
    let edit = Edit::new().expecting(body.revisions);
    let reset = move |draft: &mut Workspace| Ok(draft.take_from(Workspace::built_in(), &body.parts)?);
    app.blocking(move |app| app.edit(edit, reset)).await.map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Adoption {
    scenario: Value,
}

/// Make a scenario's overrides of the rules and library the workspace's own
#[utoipa::path(post, path = "/api/v1/workspace/adopt", tag = "Workspace", request_body = Adoption,
    responses((status = 200, description = "What changed.", body = Edited)))]
async fn adopt_overrides(State(app): State<App>, Json(body): Json<Adoption>) -> Result<Json<Edited>, AppError> {
    app.blocking(move |app| app.adopt_overrides(&body.scenario)).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct JournalQuery {
    /// Only the entries that changed this item.
    item: Option<String>,
    /// Only the entries older than the one with this id.
    before: Option<i64>,
}

/// List the journal, newest first and a hundred at a time
#[utoipa::path(get, path = "/api/v1/journal", tag = "Workspace", params(JournalQuery),
    responses((status = 200, description = "The entries.", body = Vec<JournalEntry>)))]
async fn list_journal(
    State(app): State<App>,
    Query(query): Query<JournalQuery>,
) -> Result<Json<Vec<JournalEntry>>, AppError> {
    app.blocking(move |app| app.journal(query.item.as_deref(), query.before, ENTRIES_AT_ONCE)).await.map(Json)
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
struct Reversion {
    /// Revert even the values that were changed again later. Without it, those give 409.
    overwrite: bool,
}

/// Undo one entry of the journal
#[utoipa::path(post, path = "/api/v1/journal/{id}/revert", tag = "Workspace", params(("id" = i64, Path)),
    request_body = Option<Reversion>, responses((status = 200, description = "What changed.", body = Edited)))]
async fn revert_entry(
    State(app): State<App>,
    Path(id): Path<i64>,
    OptionalJson(body): OptionalJson<Reversion>,
) -> Result<Json<Edited>, AppError> {
    app.blocking(move |app| app.revert(id, body.overwrite)).await.map(Json)
}
