//! The playtester's prompt templates.

use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::routes;

use super::Expecting;
use crate::app::playtester::{PromptDraft, PromptView};
use crate::app::workspace::Edited;
use crate::app::{App, AppError};
use crate::web::extract::{Json, Path, Query};
use crate::web::{Access, Routes};

pub fn routes() -> Routes {
    Routes::new().api(Access::Owner, routes!(list, add)).api(Access::Owner, routes!(show, change, reset))
}

/// List the prompts
#[utoipa::path(get, path = "/api/v1/prompts", tag = "Playtester",
    responses((status = 200, description = "The prompts in force.", body = [PromptView])))]
async fn list(State(app): State<App>) -> Result<Json<Vec<PromptView>>, AppError> {
    app.blocking(|app| Ok(app.prompts())).await.map(Json)
}

/// Add a prompt
#[utoipa::path(post, path = "/api/v1/prompts", tag = "Playtester", request_body = PromptDraft,
    responses((status = 201, description = "The prompt, with a key made from its title.", body = PromptView)))]
async fn add(
    State(app): State<App>,
    Json(draft): Json<PromptDraft>,
) -> Result<(StatusCode, Json<PromptView>), AppError> {
    Ok((StatusCode::CREATED, Json(app.blocking(move |app| app.add_prompt(&draft)).await?)))
}

/// Get a prompt
#[utoipa::path(get, path = "/api/v1/prompts/{key}", tag = "Playtester", params(("key" = String, Path)),
    responses((status = 200, description = "The prompt.", body = PromptView)))]
async fn show(State(app): State<App>, Path(key): Path<String>) -> Result<Json<PromptView>, AppError> {
    app.blocking(move |app| app.prompt(&key)).await.map(Json)
}

/// Change a prompt
#[utoipa::path(put, path = "/api/v1/prompts/{key}", tag = "Playtester", params(("key" = String, Path)),
    request_body = PromptDraft, responses((status = 200, description = "The prompt as saved.", body = PromptView)))]
async fn change(
    State(app): State<App>,
    Path(key): Path<String>,
    Json(draft): Json<PromptDraft>,
) -> Result<Json<PromptView>, AppError> {
    app.blocking(move |app| app.change_prompt(&key, &draft)).await.map(Json)
}

/// Delete a prompt, or return it to its default
#[utoipa::path(delete, path = "/api/v1/prompts/{key}", tag = "Playtester", params(("key" = String, Path), Expecting),
    responses((status = 200, description = "The edit, which the journal can revert.", body = Edited)))]
async fn reset(
    State(app): State<App>,
    Path(key): Path<String>,
    Query(query): Query<Expecting>,
) -> Result<Json<Edited>, AppError> {
    app.blocking(move |app| app.reset_prompt(&key, query.revision)).await.map(Json)
}
