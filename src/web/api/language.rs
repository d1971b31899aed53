//! Checking and trying what is written in the rule language, before it is saved.

use axum::extract::State;
use serde_json::Value;
use utoipa_axum::routes;

use crate::app::{App, AppError, Visitor};
use crate::studio::writing::{CheckedSource, FormAsSource, HouseRuleForm, Primer, SourceDraft, Trial, TrialRequest};
use crate::web::extract::Json;
use crate::web::{Access, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .api(Access::Guest, routes!(check_source))
        .api(Access::Guest, routes!(read_primer))
        .api(Access::Guest, routes!(form_as_source))
        .api(Access::Guest, routes!(try_a_rule))
}

/// Check an ability, a house rule or a game's file
///
/// A faulty source also gets 200, with its `problems`.
#[utoipa::path(post, path = "/api/v1/language/check", tag = "Language", request_body = SourceDraft,
    responses((status = 200, description = "Its faults, its parameters and any completions.", body = CheckedSource)))]
async fn check_source(
    State(app): State<App>,
    visitor: Visitor,
    Json(draft): Json<SourceDraft>,
) -> Result<Json<CheckedSource>, AppError> {
    app.in_studio(visitor, move |studio| studio.check_source(&draft)).await.map(Json)
}

/// Read what a game's rules can say
#[utoipa::path(post, path = "/api/v1/language/primer", tag = "Language",
    request_body(content = Object, description = "A scenario, or as little of one as its `system`."),
    responses((status = 200, description = "The reference, and examples.", body = Primer)))]
async fn read_primer(
    State(app): State<App>,
    visitor: Visitor,
    Json(scenario): Json<Value>,
) -> Result<Json<Primer>, AppError> {
    app.in_studio(visitor, move |studio| studio.primer(&scenario)).await.map(Json)
}

/// Write a house rule's form as source
#[utoipa::path(post, path = "/api/v1/language/form", tag = "Language", request_body = HouseRuleForm,
    responses((status = 200, description = "The same rule in the language.", body = FormAsSource)))]
async fn form_as_source(
    State(app): State<App>,
    visitor: Visitor,
    Json(form): Json<HouseRuleForm>,
) -> Result<Json<FormAsSource>, AppError> {
    app.in_studio(visitor, move |studio| studio.form_as_source(&form)).await.map(Json)
}

/// Try a rule in a fight
///
/// Plays the same fights with it and without it. Nothing is stored.
#[utoipa::path(post, path = "/api/v1/language/trial", tag = "Language", request_body = TrialRequest,
    responses((status = 200, description = "Its effect, how often it fired, and where.", body = Trial)))]
async fn try_a_rule(
    State(app): State<App>,
    visitor: Visitor,
    Json(request): Json<TrialRequest>,
) -> Result<Json<Trial>, AppError> {
    app.with_runner(visitor, move |app, runner| Ok(app.studio(visitor).try_rule(runner, &request)?)).await.map(Json)
}
