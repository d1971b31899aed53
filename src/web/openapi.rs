//! The OpenAPI document: what each route says of itself, and what is true of them all.

use axum::Extension;
use axum::body::Bytes;
use axum::http::header;
use axum::response::IntoResponse;
use serde_json::{Value, json};
use utoipa::PartialSchema;
use utoipa_axum::router::UtoipaMethodRouterExt;
use utoipa_axum::routes;

use super::errors::{PROBLEM_JSON, Problem};
use super::{Access, Routes};

#[derive(Clone)]
struct Document(Bytes);

/// Adds the route that describes `routes` and itself.
pub(super) fn describe(routes: Routes) -> Routes {
    let own_route = || routes!(openapi_json);
    let mut document = document(&routes);
    document["paths"]["/api/v1/openapi.json"] =
        self::document(&Routes::new().api(Access::Guest, own_route()))["paths"]["/api/v1/openapi.json"].take();
    routes.api(Access::Guest, own_route().layer(Extension(Document(document.to_string().into()))))
}

/// Describe every JSON route
#[utoipa::path(
    get,
    path = "/api/v1/openapi.json",
    tag = "Service",
    responses((status = 200, description = "This document.", body = Object))
)]
async fn openapi_json(Extension(document): Extension<Document>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], document.0)
}

fn document(routes: &Routes) -> Value {
    let mut document = json!(routes.openapi());
    document["info"] = json!({
        "title": "Combat Analyzer",
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": env!("CARGO_PKG_VERSION"),
        "license": {"name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE")},
    });
    document["components"]["schemas"]["ProblemDetails"] = json!(Problem::schema());
    document["components"]["securitySchemes"] =
        json!({"token": {"type": "http", "scheme": "bearer", "description": "The API_TOKEN setting."}});

    for entry in routes.entries() {
        let Some(method) = entry.method else { continue };
        let operation = &mut document["paths"][&entry.path][method];
        operation["operationId"] = operation_id(method, &entry.path).into();
        operation["responses"]["default"] = json!({
            "description": "The request failed. 429 and 503 come with Retry-After.",
            "content": {PROBLEM_JSON: {"schema": {"$ref": "#/components/schemas/ProblemDetails"}}},
        });
        operation["security"] = if entry.access == Access::Open { json!([]) } else { json!([{"token": []}]) };
        operation["x-access"] = format!("{:?}", entry.access).to_lowercase().into();
    }
    document
}

/// Handlers' own names repeat from feature to feature, and may change.
fn operation_id(method: &str, path: &str) -> String {
    let words = path.trim_start_matches("/api/v1").split(|letter: char| !letter.is_alphanumeric());
    std::iter::once(method).chain(words.filter(|word| !word.is_empty())).collect::<Vec<_>>().join("_")
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashMap};

    use super::*;
    use crate::web::all_routes;

    #[test]
    fn no_two_types_share_a_schemas_name() {
        let schemas = all_routes().schemas;
        let last: HashMap<_, _> = schemas.iter().cloned().collect();
        let shared: BTreeSet<_> =
            schemas.iter().filter(|(name, schema)| last[name] != *schema).map(|(name, _)| name).collect();
        assert!(shared.is_empty(), "rename one of each with #[schema(as = …)]: {shared:?}");
    }

    #[test]
    fn every_reference_leads_to_a_schema() {
        let document = document(&all_routes());
        let text = document.to_string();
        let references = text.split('"').filter_map(|word| word.strip_prefix("#/components/schemas/"));
        let dangling: BTreeSet<_> =
            references.filter(|name| document["components"]["schemas"][name].is_null()).collect();
        assert!(dangling.is_empty(), "{dangling:?}");
    }
}
