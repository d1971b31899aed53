//! Checking targets. They are saved and deleted through `shelves`.

use axum::extract::State;

use crate::app::targets::{TargetChoice, TargetReport};
use crate::app::{App, AppError, Visitor};
use crate::web::extract::{Json, OptionalJson};
use crate::web::{Access, Routes};

pub fn routes() -> Routes {
    Routes::new().api(Access::Owner, utoipa_axum::routes!(check_targets))
}

/// Play the targets, and say of each whether it holds
///
/// A job of the kind `targets` does the same, with progress.
#[utoipa::path(post, path = "/api/v1/check", tag = "Targets", request_body = Option<TargetChoice>,
    responses((status = 200, description = "The verdicts, whatever they are.", body = TargetReport)))]
async fn check_targets(
    State(app): State<App>,
    visitor: Visitor,
    OptionalJson(choice): OptionalJson<TargetChoice>,
) -> Result<Json<TargetReport>, AppError> {
    app.with_runner(visitor, move |app, runner| app.check_targets(runner, &choice)).await.map(Json)
}
