//! The experiments. Each route answers when its experiment ends; `/api/v1/jobs` follows a long one.

use axum::extract::State;
use serde_json::Value;
use utoipa_axum::routes;

use super::reports::Wanted;
use crate::app::answers::AppliedAnswer;
use crate::app::playtester::ApplyPlan;
use crate::app::{App, AppError, Visitor};
use crate::lab::{self, Experiment, ExperimentResult, Offer, TargetOffer};
use crate::report::ReportView;
use crate::studio::play::{ChangedScenario, Experimented};
use crate::studio::reports::Worded;
use crate::web::extract::{Json, Path, Query};
use crate::web::{Access, Routes, assets};

pub fn routes() -> Routes {
    Routes::new()
        .api(Access::Guest, routes!(compare))
        .api(Access::Guest, routes!(impact))
        .api(Access::Guest, routes!(sweep))
        .api(Access::Guest, routes!(weights))
        .api(Access::Guest, routes!(tournament))
        .api(Access::Guest, routes!(balance))
        .api(Access::Guest, routes!(search))
        .api(Access::Guest, routes!(odds))
        .api(Access::Guest, routes!(report))
        .api(Access::Owner, routes!(options))
        .api(Access::Owner, routes!(target_options))
        .api(Access::Owner, routes!(variant))
        .api(Access::Owner, routes!(plan_answer, apply_answer))
}

/// The routes differ only in what the OpenAPI document says of them.
macro_rules! experiment_route {
    ($name:ident, $experiment:ident, $path:literal, $summary:literal) => {
        #[utoipa::path(post, path = $path, tag = "Lab", summary = $summary, request_body = lab::$name::Request,
            responses((status = 200, description = "The result, with its id in the history.", body = Experimented)))]
        async fn $name(
            State(app): State<App>,
            visitor: Visitor,
            Json(request): Json<Value>,
        ) -> Result<Json<Experimented>, AppError> {
            let work = move |app: &App, runner: &_| app.experiment(visitor, runner, Experiment::$experiment, &request);
            app.with_runner(visitor, work).await.map(Json)
        }
    };
}

experiment_route!(compare, Compare, "/api/v1/lab/compare", "Compare variants on the same seeds");
experiment_route!(impact, Impact, "/api/v1/lab/impact", "Flip each rule in turn and rank the effects");
experiment_route!(sweep, Sweep, "/api/v1/lab/sweep", "Sweep one or two settings");
experiment_route!(weights, Weights, "/api/v1/lab/weights", "Weigh a fighter's stats and gear");
experiment_route!(tournament, Tournament, "/api/v1/lab/tournament", "Play all against all");
experiment_route!(balance, Balance, "/api/v1/lab/balance", "Search a setting for a win rate or a length");
experiment_route!(
    search,
    Search,
    "/api/v1/lab/search",
    "Search for a build, an encounter, or rules that meet the targets"
);
experiment_route!(odds, Odds, "/api/v1/lab/odds", "Work out the exact odds of one attack");

/// Put an experiment's result into words
///
/// It is for a partial result or a guest's. A stored one's is at `/api/v1/runs/{id}/report`.
#[utoipa::path(post, path = "/api/v1/lab/report", tag = "Lab", params(Wanted), request_body = ExperimentResult,
    responses((status = 200, description = "The report, or with `format` a file.", content(
        (ReportView = "application/json"), (String = "text/csv"), (String = "text/html"), (String = "text/markdown"),
        (String = "text/plain")))))]
async fn report(
    State(app): State<App>,
    Query(Wanted { format }): Query<Wanted>,
    Json(result): Json<ExperimentResult>,
) -> Result<Worded, AppError> {
    app.blocking(move |_| Ok(Worded::experiment(&result, format, &assets::text)?)).await
}

/// List what experiments can vary in a scenario
#[utoipa::path(post, path = "/api/v1/lab/options", tag = "Lab", request_body(content = Object, description = "A scenario."),
    responses((status = 200, description = "Its fighters and settings, with their paths.", body = Offer)))]
async fn options(
    State(app): State<App>,
    visitor: Visitor,
    Json(scenario): Json<Value>,
) -> Result<Json<Offer>, AppError> {
    app.in_studio(visitor, move |studio| studio.experiment_options(&scenario)).await.map(Json)
}

/// List a game's pinned targets, and what a search may change to meet them
#[utoipa::path(get, path = "/api/v1/lab/targets/{system}", tag = "Lab", params(("system" = String, Path)),
    responses((status = 200, description = "The targets, and settings with their paths.", body = TargetOffer)))]
async fn target_options(State(app): State<App>, Path(system): Path<String>) -> Result<Json<TargetOffer>, AppError> {
    app.blocking(move |app| app.target_options(&system)).await.map(Json)
}

/// Show what applying a search's answer would change
#[utoipa::path(get, path = "/api/v1/runs/{id}/answers/{number}/apply", tag = "Lab",
    params(("id" = String, Path), ("number" = usize, Path, description = "Counted from 1.")),
    responses((status = 200, description = "The changes. None is made.", body = ApplyPlan)))]
async fn plan_answer(
    State(app): State<App>,
    Path((id, number)): Path<(String, usize)>,
) -> Result<Json<ApplyPlan>, AppError> {
    app.blocking(move |app| app.plan_answer(&id, number)).await.map(Json)
}

/// Apply a search's answer, after taking a snapshot
#[utoipa::path(post, path = "/api/v1/runs/{id}/answers/{number}/apply", tag = "Lab",
    params(("id" = String, Path), ("number" = usize, Path, description = "Counted from 1.")),
    responses((status = 200, description = "What changed.", body = AppliedAnswer)))]
async fn apply_answer(
    State(app): State<App>,
    Path((id, number)): Path<(String, usize)>,
) -> Result<Json<AppliedAnswer>, AppError> {
    app.blocking(move |app| app.apply_answer(&id, number)).await.map(Json)
}

/// Write changes into a scenario
#[utoipa::path(post, path = "/api/v1/lab/variant", tag = "Lab", request_body = ChangedScenario,
    responses((status = 200, description = "The changed scenario.", body = Object)))]
async fn variant(
    State(app): State<App>,
    visitor: Visitor,
    Json(asked): Json<ChangedScenario>,
) -> Result<Json<Value>, AppError> {
    app.in_studio(visitor, move |studio| studio.changed_scenario(&asked)).await.map(Json)
}
