//! Asking the playtester, following an analysis, and its log.

use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::app::playtester::{AnalysisView, ApplyPlan, Ask, Describe, FollowUp, SentPrompt, Update};
use crate::app::{App, AppError};
use crate::playtester::provider::ProviderStatus;
use crate::playtester::{AnalysisPage, AnalysisQuery};
use crate::web::extract::{Json, Path, Query};
use crate::web::{Access, Download, Routes};

/// Far inside the 90 seconds after which a proxy drops a quiet connection.
const HEARTBEAT: Duration = Duration::from_secs(5);

pub fn routes() -> Routes {
    Routes::new()
        .api(Access::Owner, routes!(providers))
        .api(Access::Owner, routes!(list, start))
        .api(Access::Owner, routes!(search))
        .api(Access::Owner, routes!(preview))
        .api(Access::Owner, routes!(describe))
        .api(Access::Owner, routes!(preview_description))
        .api(Access::Owner, routes!(show, delete))
        .api(Access::Owner, routes!(events))
        .api(Access::Owner, routes!(cancel))
        .api(Access::Owner, routes!(follow_up))
        .api(Access::Owner, routes!(preview_follow_up))
        .api(Access::Owner, routes!(export))
        .api(Access::Owner, routes!(sent_prompt))
        .api(Access::Owner, routes!(plan, apply))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ListQuery {
    /// The id of a run.
    run: Option<String>,
    /// The `next` of the page before.
    before: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ExportQuery {
    #[serde(default)]
    #[param(inline, required = false)]
    format: LogFormat,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum LogFormat {
    #[default]
    Markdown,
    Json,
}

/// List the providers, their models and whether they can be reached
#[utoipa::path(get, path = "/api/v1/providers", tag = "Playtester",
    responses((status = 200, description = "Every provider, set up or not.", body = [ProviderStatus])))]
async fn providers(State(app): State<App>) -> Json<Vec<ProviderStatus>> {
    Json(app.provider_statuses().await)
}

/// List analyses
#[utoipa::path(get, path = "/api/v1/analyses", tag = "Playtester", params(ListQuery),
    responses((status = 200, description = "A page of analyses.", body = AnalysisPage)))]
async fn list(app: State<App>, Query(query): Query<ListQuery>) -> Result<Json<AnalysisPage>, AppError> {
    search(app, Json(AnalysisQuery { text: None, run: query.run, before: query.before })).await
}

/// Search analyses
///
/// The words travel in a body, since proxies refuse some text in a query string.
#[utoipa::path(post, path = "/api/v1/analyses/search", tag = "Playtester", request_body = AnalysisQuery,
    responses((status = 200, description = "A page of the analyses that match.", body = AnalysisPage)))]
async fn search(State(app): State<App>, Json(query): Json<AnalysisQuery>) -> Result<Json<AnalysisPage>, AppError> {
    app.blocking(move |app| Ok(app.playtester.list(&query))).await.map(Json)
}

/// Ask the playtester about a stored run or experiment
#[utoipa::path(post, path = "/api/v1/analyses", tag = "Playtester", request_body = Ask,
    responses((status = 202, description = "The analysis, which goes on by itself.", body = AnalysisView)))]
async fn start(State(app): State<App>, Json(ask): Json<Ask>) -> Result<(StatusCode, Json<AnalysisView>), AppError> {
    Ok((StatusCode::ACCEPTED, Json(app.blocking(move |app| app.ask_playtester(&ask)).await?)))
}

/// Show the prompt that a question would send
#[utoipa::path(post, path = "/api/v1/analyses/preview", tag = "Playtester", request_body = Ask,
    responses((status = 200, description = "The prompt. Nothing is sent to a model.", body = SentPrompt)))]
async fn preview(State(app): State<App>, Json(ask): Json<Ask>) -> Result<Json<SentPrompt>, AppError> {
    app.preview_prompt(ask).await.map(Json)
}

/// Have a model write a rule or a game from plain words
///
/// It is an analysis whose turns each have a `draft`. Nothing is added to the workspace.
#[utoipa::path(post, path = "/api/v1/descriptions", tag = "Playtester", request_body = Describe,
    responses((status = 202, description = "The analysis, which goes on by itself.", body = AnalysisView)))]
async fn describe(
    State(app): State<App>,
    Json(asked): Json<Describe>,
) -> Result<(StatusCode, Json<AnalysisView>), AppError> {
    Ok((StatusCode::ACCEPTED, Json(app.blocking(move |app| app.describe_rule(&asked)).await?)))
}

/// Show the prompt that a description would send
#[utoipa::path(post, path = "/api/v1/descriptions/preview", tag = "Playtester", request_body = Describe,
    responses((status = 200, description = "The prompt. Nothing is sent to a model.", body = SentPrompt)))]
async fn preview_description(
    State(app): State<App>,
    Json(asked): Json<Describe>,
) -> Result<Json<SentPrompt>, AppError> {
    app.preview_description(asked).await.map(Json)
}

/// Get an analysis
#[utoipa::path(get, path = "/api/v1/analyses/{id}", tag = "Playtester", params(("id" = String, Path)),
    responses((status = 200, description = "The analysis so far.", body = AnalysisView)))]
async fn show(State(app): State<App>, Path(id): Path<String>) -> Result<Json<AnalysisView>, AppError> {
    app.blocking(move |app| app.analysis_view(&id)).await.map(Json)
}

/// Delete an analysis and its log
#[utoipa::path(delete, path = "/api/v1/analyses/{id}", tag = "Playtester", params(("id" = String, Path)),
    responses((status = 204, description = "It is deleted.")))]
async fn delete(State(app): State<App>, Path(id): Path<String>) -> Result<StatusCode, AppError> {
    app.blocking(move |app| app.delete_analysis(&id)).await.map(|()| StatusCode::NO_CONTENT)
}

/// Follow an analysis as it is written
///
/// An `analysis` event holds all of it, and a `writing` event its latest `answer_html` and `activity`. The stream has
/// a heartbeat, and ends with the first `analysis` that is not running. Closing it does not cancel anything.
#[utoipa::path(get, path = "/api/v1/analyses/{id}/events", tag = "Playtester", params(("id" = String, Path)),
    responses((status = 200, description = "Server-sent events.", content_type = "text/event-stream")))]
async fn events(State(app): State<App>, Path(id): Path<String>) -> Result<Response, AppError> {
    let events = app.blocking(move |app| app.watch_analysis(&id)).await?.map(|update| {
        let name = if matches!(update, Update::Whole(_)) { "analysis" } else { "writing" };
        Event::default().event(name).json_data(update)
    });
    let stream = Sse::new(events).keep_alive(KeepAlive::new().interval(HEARTBEAT));
    Ok(([("x-accel-buffering", "no")], stream).into_response())
}

/// Cancel an analysis
#[utoipa::path(post, path = "/api/v1/analyses/{id}/cancel", tag = "Playtester", params(("id" = String, Path)),
    responses((status = 200, description = "The analysis, with as much as was answered.", body = AnalysisView)))]
async fn cancel(app: State<App>, id: Path<String>) -> Result<Json<AnalysisView>, AppError> {
    app.playtester.cancel(&id.0).await;
    show(app, id).await
}

/// Ask a follow-up question
#[utoipa::path(post, path = "/api/v1/analyses/{id}/questions", tag = "Playtester", params(("id" = String, Path)),
    request_body = FollowUp,
    responses((status = 202, description = "The analysis, which is running again.", body = AnalysisView)))]
async fn follow_up(
    State(app): State<App>,
    Path(id): Path<String>,
    Json(question): Json<FollowUp>,
) -> Result<(StatusCode, Json<AnalysisView>), AppError> {
    Ok((StatusCode::ACCEPTED, Json(app.blocking(move |app| app.follow_up(&id, &question)).await?)))
}

/// Show the next message for a chat model whose replies are pasted
#[utoipa::path(post, path = "/api/v1/analyses/{id}/questions/preview", tag = "Playtester",
    params(("id" = String, Path)), request_body = FollowUp,
    responses((status = 200, description = "The message alone, for the same chat.", body = SentPrompt)))]
async fn preview_follow_up(
    State(app): State<App>,
    Path(id): Path<String>,
    Json(question): Json<FollowUp>,
) -> Result<Json<SentPrompt>, AppError> {
    app.blocking(move |app| app.preview_follow_up(&id, &question)).await.map(Json)
}

/// Download an analysis
#[utoipa::path(get, path = "/api/v1/analyses/{id}/export", tag = "Playtester",
    params(("id" = String, Path), ExportQuery),
    responses((status = 200, description = "Its log, or its record.", content(("text/markdown"), ("application/json")))))]
async fn export(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(query): Query<ExportQuery>,
) -> Result<Download, AppError> {
    app.blocking(move |app| {
        Ok(match query.format {
            LogFormat::Markdown => Download::new(&id, "md", app.playtester.file(&id)?),
            LogFormat::Json => {
                let json = serde_json::to_vec_pretty(&app.playtester.analysis(&id)?).map_err(AppError::internal)?;
                Download::new(&id, "json", json)
            }
        })
    })
    .await
}

/// Show what the model was sent in one turn
#[utoipa::path(get, path = "/api/v1/analyses/{id}/turns/{turn}/prompt", tag = "Playtester",
    params(("id" = String, Path), ("turn" = usize, Path, description = "Counted from 1.")),
    responses((status = 200, description = "The prompt.", body = SentPrompt)))]
async fn sent_prompt(
    State(app): State<App>,
    Path((id, turn)): Path<(String, usize)>,
) -> Result<Json<SentPrompt>, AppError> {
    app.blocking(move |app| app.sent_prompt(&id, turn)).await.map(Json)
}

/// Show what applying a suggestion would change
#[utoipa::path(get, path = "/api/v1/analyses/{id}/suggestions/{number}/apply", tag = "Playtester",
    params(("id" = String, Path), ("number" = usize, Path)),
    responses((status = 200, description = "The changes. None is made.", body = ApplyPlan)))]
async fn plan(State(app): State<App>, Path((id, number)): Path<(String, usize)>) -> Result<Json<ApplyPlan>, AppError> {
    app.blocking(move |app| app.plan_suggestion(&id, number)).await.map(Json)
}

/// Apply a suggestion, after taking a snapshot
#[utoipa::path(post, path = "/api/v1/analyses/{id}/suggestions/{number}/apply", tag = "Playtester",
    params(("id" = String, Path), ("number" = usize, Path)),
    responses((status = 200, description = "The analysis, with the suggestion marked.", body = AnalysisView)))]
async fn apply(
    State(app): State<App>,
    Path((id, number)): Path<(String, usize)>,
) -> Result<Json<AnalysisView>, AppError> {
    app.blocking(move |app| app.apply_suggestion(&id, number)).await.map(Json)
}
