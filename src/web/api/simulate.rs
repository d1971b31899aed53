//! Running, replaying, checking, exporting and loading a scenario.

use axum::extract::State;
use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::app::simulate::simulate;
use crate::app::{App, AppError, Visitor};
use crate::engine::FightLog;
use crate::studio::catalog::Catalog;
use crate::studio::draft::{CheckedScenario, LoadedScenario};
use crate::studio::play::{Replay, Simulated};
use crate::studio::since::{Staleness, ThenAndNow};
use crate::web::extract::{Body, Json};
use crate::web::{Access, Download, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .api(Access::Guest, routes!(run_scenario))
        .api(Access::Guest, routes!(replay_fight))
        .api(Access::Guest, routes!(check_scenario))
        .api(Access::Guest, routes!(catalog_of_scenario))
        .api(Access::Guest, routes!(changes_since))
        .api(Access::Guest, routes!(export_scenario))
        .api(Access::Guest, routes!(load_scenario))
}

/// A scenario. Only `sides` is required. `/api/v1/systems/{system}` describes every field that it can have.
#[derive(Deserialize, ToSchema)]
#[schema(value_type = Object, examples(json!({
    "sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "bandit", "count": 4}]}],
    "trials": 1000,
    "seed": 1
})))]
struct ScenarioFile(Value);

/// Simulate a scenario
///
/// Answers when the run ends. Closing the connection cancels it. To follow a long run, use `/api/v1/jobs`.
#[utoipa::path(post, path = "/api/v1/simulate", tag = "Simulator", request_body = ScenarioFile,
    responses((status = 200, description = "The result, with the id of the stored run.", body = Simulated)))]
async fn run_scenario(
    State(app): State<App>,
    visitor: Visitor,
    Json(ScenarioFile(scenario)): Json<ScenarioFile>,
) -> Result<Json<Simulated>, AppError> {
    app.with_runner(visitor, move |app, runner| simulate(app, visitor, runner, &scenario)).await.map(Json)
}

/// Replay one fight
#[utoipa::path(post, path = "/api/v1/replay", tag = "Simulator", request_body = Replay,
    responses((status = 200, description = "The fight's log.", body = FightLog)))]
async fn replay_fight(
    State(app): State<App>,
    visitor: Visitor,
    Json(replay): Json<Replay>,
) -> Result<Json<FightLog>, AppError> {
    app.in_studio(visitor, move |studio| studio.replay(&replay)).await.map(Json)
}

/// Check a scenario without running it
///
/// A faulty scenario also gets 200, with its `problems`.
#[utoipa::path(post, path = "/api/v1/simulator/check", tag = "Simulator", request_body = ScenarioFile,
    responses((status = 200, description = "Its faults, or its sheets, warnings and overrides.", body = CheckedScenario)))]
async fn check_scenario(
    State(app): State<App>,
    visitor: Visitor,
    Json(ScenarioFile(scenario)): Json<ScenarioFile>,
) -> Result<Json<CheckedScenario>, AppError> {
    app.blocking(move |app| Ok(app.studio(visitor).check_scenario(&scenario))).await.map(Json)
}

/// Describe a scenario's system
///
/// As `/api/v1/systems/{system}`, with whatever is sound in the scenario's own rules and library. It may have faults.
#[utoipa::path(post, path = "/api/v1/simulator/catalog", tag = "Simulator", request_body = ScenarioFile,
    responses((status = 200, description = "The system.", body = Catalog)))]
async fn catalog_of_scenario(
    State(app): State<App>,
    visitor: Visitor,
    Json(ScenarioFile(scenario)): Json<ScenarioFile>,
) -> Result<Json<Catalog>, AppError> {
    app.in_studio(visitor, move |studio| studio.catalog_of_scenario(&scenario)).await.map(Json)
}

/// Tell whether a result is out of date
#[utoipa::path(post, path = "/api/v1/simulator/since", tag = "Simulator", request_body = ThenAndNow,
    responses((status = 200, description = "What has changed since the result was made.", body = Staleness)))]
async fn changes_since(
    State(app): State<App>,
    visitor: Visitor,
    Json(asked): Json<ThenAndNow>,
) -> Result<Json<Staleness>, AppError> {
    app.in_studio(visitor, move |studio| studio.changes_since(&asked)).await.map(Json)
}

/// Export a scenario
///
/// The file carries every rule and library entry that the scenario uses, so it runs the same anywhere.
#[utoipa::path(post, path = "/api/v1/simulator/export", tag = "Simulator", request_body = ScenarioFile,
    responses((status = 200, description = "The scenario file.", body = ScenarioFile)))]
async fn export_scenario(
    State(app): State<App>,
    visitor: Visitor,
    Json(ScenarioFile(scenario)): Json<ScenarioFile>,
) -> Result<Download, AppError> {
    app.in_studio(visitor, move |studio| studio.export_scenario(&scenario)).await
}

/// Load a scenario file for editing
///
/// The body is the file as it is, which may be hand-edited JSON in any common encoding.
#[utoipa::path(post, path = "/api/v1/simulator/load", tag = "Simulator", request_body = ScenarioFile,
    responses((status = 200, description = "The scenario, relative to the rules in force.", body = LoadedScenario)))]
async fn load_scenario(
    State(app): State<App>,
    visitor: Visitor,
    Body(file): Body,
) -> Result<Json<LoadedScenario>, AppError> {
    app.in_studio(visitor, move |studio| studio.load_scenario(&file)).await.map(Json)
}
