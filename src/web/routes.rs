//! The one way to add a route, which cannot be used without saying who may reach it.

use axum::Router;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::MethodRouter;
use utoipa::openapi::OpenApi;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

use super::access::{self, Access};
use super::crowd;
use crate::app::App;

#[derive(Default)]
pub struct Routes {
    router: OpenApiRouter<App>,
    entries: Vec<Entry>,
    /// Every schema as its route gave it. The document keeps only the last of each name.
    #[cfg(test)]
    pub(super) schemas: Vec<(String, serde_json::Value)>,
}

/// A registered route and who may use it.
pub(super) struct Entry {
    pub path: String,
    /// In lower case, as OpenAPI has it. A page's route has none: its entry is for every method.
    pub method: Option<&'static str>,
    pub access: Access,
}

impl Routes {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn page(mut self, access: Access, path: &str, handlers: MethodRouter<App>) -> Self {
        self.entries.push(Entry { path: path.to_owned(), method: None, access });
        self.router = self.router.route(path, guarded(access, handlers));
        self
    }

    /// Adds the handlers of one path, as `utoipa_axum::routes!` lists them.
    pub fn api(mut self, access: Access, (schemas, paths, handlers): UtoipaMethodRouter<App>) -> Self {
        for (path, item) in &paths.paths {
            let operations = [
                ("get", &item.get),
                ("post", &item.post),
                ("put", &item.put),
                ("patch", &item.patch),
                ("delete", &item.delete),
            ];
            for (method, _) in operations.into_iter().filter(|(_, operation)| operation.is_some()) {
                self.entries.push(Entry { path: path.clone(), method: Some(method), access });
            }
        }
        #[cfg(test)]
        self.schemas.extend(schemas.iter().map(|(name, schema)| (name.clone(), serde_json::json!(schema))));
        self.router = self.router.routes((schemas, paths, guarded(access, handlers)));
        self
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.entries.extend(other.entries);
        #[cfg(test)]
        self.schemas.extend(other.schemas);
        self.router = self.router.merge(other.router);
        self
    }

    pub(super) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub(super) fn openapi(&self) -> &OpenApi {
        self.router.get_openapi()
    }

    pub(super) fn into_router(self) -> Router<App> {
        self.router.split_for_parts().0
    }
}

fn guarded(access: Access, handlers: MethodRouter<App>) -> MethodRouter<App> {
    handlers.route_layer(from_fn(crowd::admit)).route_layer(from_fn_with_state(access, access::guard))
}
