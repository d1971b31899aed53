//! Games as files: those that ship, and the designer's own.

use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Expecting;
use crate::app::games::{GameDraft, GamePreview, GameUpdate, GameView, NewGame};
use crate::app::workspace::Edited;
use crate::app::{App, AppError};
use crate::web::extract::{Json, Path, Query};
use crate::web::{Access, Download, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .api(Access::Owner, routes!(list_games, create_game))
        .api(Access::Owner, routes!(read_game, update_game, delete_game))
        .api(Access::Owner, routes!(download_game))
        .api(Access::Owner, routes!(preview_game))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct OfGame {
    #[param(example = "d20")]
    key: String,
}

/// List the games
///
/// Unlike `/api/v1/systems`, this has their files, and those that have faults.
#[utoipa::path(get, path = "/api/v1/games", tag = "Games",
    responses((status = 200, description = "Those that ship, and then your own.", body = [GameView])))]
async fn list_games(State(app): State<App>) -> Result<Json<Vec<GameView>>, AppError> {
    app.blocking(|app| Ok(Json(app.games()))).await
}

/// Make a game of your own
#[utoipa::path(post, path = "/api/v1/games", tag = "Games", request_body = NewGame,
    responses((status = 201, description = "As it was saved.", body = GameView)))]
async fn create_game(
    State(app): State<App>,
    Json(new): Json<NewGame>,
) -> Result<(StatusCode, Json<GameView>), AppError> {
    Ok((StatusCode::CREATED, Json(app.blocking(move |app| app.create_game(&new)).await?)))
}

/// Read a game
#[utoipa::path(get, path = "/api/v1/games/{key}", tag = "Games", params(OfGame),
    responses((status = 200, description = "With its file and its revision.", body = GameView)))]
async fn read_game(State(app): State<App>, Path(at): Path<OfGame>) -> Result<Json<GameView>, AppError> {
    app.game(&at.key).map(Json)
}

/// Change a game's file or its name
#[utoipa::path(patch, path = "/api/v1/games/{key}", tag = "Games", params(OfGame), request_body = GameUpdate,
    responses((status = 200, description = "As it was saved.", body = GameView)))]
async fn update_game(
    State(app): State<App>,
    Path(at): Path<OfGame>,
    Json(update): Json<GameUpdate>,
) -> Result<Json<GameView>, AppError> {
    app.blocking(move |app| app.update_game(&at.key, &update)).await.map(Json)
}

/// Delete a game
///
/// Its library, parties, saved scenarios and targets go with it. The journal can bring them all back.
#[utoipa::path(delete, path = "/api/v1/games/{key}", tag = "Games", params(OfGame, Expecting),
    responses((status = 200, description = "What changed.", body = Edited)))]
async fn delete_game(
    State(app): State<App>,
    Path(at): Path<OfGame>,
    Query(query): Query<Expecting>,
) -> Result<Json<Edited>, AppError> {
    app.blocking(move |app| app.delete_game(&at.key, query.revision.as_deref())).await.map(Json)
}

/// Download a game's file
#[utoipa::path(get, path = "/api/v1/games/{key}/download", tag = "Games", params(OfGame),
    responses((status = 200, description = "The file.", body = String, content_type = "text/plain")))]
async fn download_game(State(app): State<App>, Path(at): Path<OfGame>) -> Result<Download, AppError> {
    let game = app.game(&at.key)?;
    let source = game.source.ok_or_else(|| AppError::NotFound(format!("{} is not a game file.", game.title)))?;
    Ok(Download::new(&game.key, "rules", source))
}

/// Preview an edit of a game's file
///
/// A faulty file also gets 200, with its `problems`. Nothing is saved.
#[utoipa::path(post, path = "/api/v1/games/{key}/preview", tag = "Games", params(OfGame), request_body = GameDraft,
    responses((status = 200, description = "Its faults, what saving would lose, and a trial fight.", body = GamePreview)))]
async fn preview_game(
    State(app): State<App>,
    Path(at): Path<OfGame>,
    Json(draft): Json<GameDraft>,
) -> Result<Json<GamePreview>, AppError> {
    app.blocking(move |app| app.preview_game(&at.key, &draft)).await.map(Json)
}
