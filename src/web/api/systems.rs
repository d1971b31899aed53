//! The rule systems, as forms and scripts need them described.

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::app::{App, AppError, Visitor};
use crate::studio::catalog::{Catalog, SystemSummary};
use crate::web::extract::{Json, Path};
use crate::web::{Access, Routes};

pub fn routes() -> Routes {
    Routes::new().api(Access::Guest, routes!(list_systems)).api(Access::Guest, routes!(describe_system))
}

#[derive(Serialize, ToSchema)]
struct Systems {
    /// The first is the default.
    systems: Vec<SystemSummary>,
}

/// List the rule systems
///
/// The owner also gets their own games, except any that has a fault.
#[utoipa::path(get, path = "/api/v1/systems", tag = "Simulator",
    responses((status = 200, description = "Every system.", body = Systems)))]
async fn list_systems(State(app): State<App>, visitor: Visitor) -> Json<Systems> {
    Json(Systems { systems: app.studio(visitor).systems() })
}

/// Describe a system
///
/// Its fields and rules, the settings in force, its library and its presets. A guest gets the built-in ones.
#[utoipa::path(get, path = "/api/v1/systems/{system}", tag = "Simulator",
    params(("system" = String, Path, description = "The system's key.", example = "3d6")),
    responses((status = 200, description = "The system.", body = Catalog)))]
async fn describe_system(
    State(app): State<App>,
    visitor: Visitor,
    Path(system): Path<String>,
) -> Result<Json<Catalog>, AppError> {
    app.blocking(move |app| app.studio(visitor).catalog(&system).map_err(AppError::NotFound)).await.map(Json)
}
