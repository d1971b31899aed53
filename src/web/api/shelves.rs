//! Saved parties, saved scenarios and targets, which all have the same five routes.

use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::Expecting;
use crate::app::workspace::Edited;
use crate::app::workspace::shelves::Saved;
use crate::app::{App, AppError};
use crate::web::extract::{Json, Path, Query};
use crate::web::{Access, Routes};
use crate::workspace::{Party, SavedScenario, Target};

pub fn routes() -> Routes {
    parties::routes().merge(scenarios::routes()).merge(targets::routes())
}

/// OpenAPI describes each handler by itself, so they cannot be generic.
macro_rules! shelf_routes {
    ($module:ident, $type:ident, $answer:ident, $tag:tt, $all:tt, $one:tt, [$list:ident, $create:ident, $get:ident, $put:ident, $delete:ident]) => {
        mod $module {
            use super::*;

            #[derive(Serialize, ToSchema)]
            struct $answer {
                key: String,
                /// Send it back with a change, which is then refused if someone else changed this first.
                revision: String,
                #[serde(flatten)]
                thing: $type,
            }

            fn answer(Saved { key, revision, thing }: Saved<$type>) -> $answer {
                $answer { key, revision, thing }
            }

            pub fn routes() -> Routes {
                Routes::new()
                    .api(Access::Owner, utoipa_axum::routes!($list, $create))
                    .api(Access::Owner, utoipa_axum::routes!($get, $put, $delete))
            }

            /// List them all
            #[utoipa::path(get, path = $all, tag = $tag,
                        responses((status = 200, description = "Each with its key and revision.", body = [$answer])))]
            async fn $list(State(app): State<App>) -> Result<Json<Vec<$answer>>, AppError> {
                app.blocking(|app| Ok(Json(Saved::all(&app.workspace()).into_iter().map(answer).collect()))).await
            }

            /// Save a new one
            ///
            /// Its key is made from its name. If another has that name, the answer is 409.
            #[utoipa::path(post, path = $all, tag = $tag, request_body = $type,
                        responses((status = 201, description = "As it was saved.", body = $answer)))]
            async fn $create(
                State(app): State<App>,
                Json(body): Json<Value>,
            ) -> Result<(StatusCode, Json<$answer>), AppError> {
                Ok((StatusCode::CREATED, Json(answer(app.blocking(move |app| app.create_saved(&body)).await?))))
            }

            /// Read one
            #[utoipa::path(get, path = $one, tag = $tag, params(("key" = String, Path)),
                        responses((status = 200, description = "With its revision.", body = $answer)))]
            async fn $get(State(app): State<App>, Path(key): Path<String>) -> Result<Json<$answer>, AppError> {
                Saved::find(&app.workspace(), &key).map(answer).map(Json)
            }

            /// Save one under a key
            ///
            /// With a `revision` in the body, the answer is 409 if it has changed since that was read.
            #[utoipa::path(put, path = $one, tag = $tag, params(("key" = String, Path)), request_body = $type,
                        responses((status = 200, description = "As it was saved.", body = $answer)))]
            async fn $put(
                State(app): State<App>,
                Path(key): Path<String>,
                Json(body): Json<Value>,
            ) -> Result<Json<$answer>, AppError> {
                app.blocking(move |app| app.replace_saved(&key, &body)).await.map(answer).map(Json)
            }

            /// Delete one
            #[utoipa::path(delete, path = $one, tag = $tag, params(("key" = String, Path), Expecting),
                        responses((status = 200, description = "What changed.", body = Edited)))]
            async fn $delete(
                State(app): State<App>,
                Path(key): Path<String>,
                Query(query): Query<Expecting>,
            ) -> Result<Json<Edited>, AppError> {
                app.blocking(move |app| app.delete_saved::<$type>(&key, query.revision)).await.map(Json)
            }
        }
    };
}

shelf_routes! {
    parties, Party, KeyedParty, "Parties", "/api/v1/parties", "/api/v1/parties/{key}",
    [list_parties, create_party, get_party, put_party, delete_party]
}
shelf_routes! {
    scenarios, SavedScenario, KeyedScenario, "Saved scenarios", "/api/v1/scenarios", "/api/v1/scenarios/{key}",
    [list_scenarios, create_scenario, get_scenario, put_scenario, delete_scenario]
}
shelf_routes! {
    targets, Target, KeyedTarget, "Targets", "/api/v1/targets", "/api/v1/targets/{key}",
    [list_targets, create_target, get_target, put_target, delete_target]
}
