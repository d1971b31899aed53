//! The web service: pages in `pages/`, JSON routes in `api/`, and what every request passes through.
//!
//! A route exists only through [`Routes`], which makes it state who may use it. Nothing but a fingerprinted
//! asset may be cached, and every failure is `application/problem+json` under `/api` and a page elsewhere.

mod access;
mod api;
pub mod assets;
mod client;
mod connections;
mod cross_site;
mod crowd;
mod errors;
pub mod extract;
#[cfg(test)]
mod guard_tests;
mod headers;
mod layout;
mod openapi;
mod pages;
mod revision;
mod routes;
mod session;
pub mod site;

use std::time::Duration;

use axum::extract::DefaultBodyLimit;
use axum::middleware::{from_fn, from_fn_with_state, map_request};
use axum::routing::get;
use axum::{Extension, Router};
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::csrf::CsrfLayer;
use tower_http::timeout::{RequestBodyDeadlineLayer, RequestBodyTimeoutLayer};

use crate::app::App;
pub use crate::studio::Download;
pub use access::Access;
pub use connections::Connections;
pub use layout::Layout;
pub use routes::Routes;

/// The largest request body, unless a route sets its own limit.
const BODY_LIMIT_BYTES: usize = 2 * 1024 * 1024;
/// How long a client may keep the server waiting.
const PATIENCE: Duration = Duration::from_secs(20);
const STALLED_UPLOAD: Duration = Duration::from_secs(30);
/// Enough for the owner's largest snapshot on a slow line. A guest's upload has only [`PATIENCE`].
const LONGEST_UPLOAD: Duration = Duration::from_secs(15 * 60);

/// Serve it through [`Connections`]. A request meets the layers from the last to the first.
pub fn router(app: &App) -> Router {
    let routes = all_routes()
        .into_router()
        .fallback(errors::unknown_route)
        .layer(DefaultBodyLimit::max(BODY_LIMIT_BYTES))
        .layer(RequestBodyTimeoutLayer::new(STALLED_UPLOAD))
        .layer(RequestBodyDeadlineLayer::new(LONGEST_UPLOAD))
        .layer(Extension(crowd::Room::new(PATIENCE)))
        .layer(CsrfLayer::new().with_rejection_response(cross_site::refusal))
        .layer(map_request(cross_site::restore_port))
        .layer(CatchPanicLayer::new())
        .layer(from_fn(errors::present))
        .layer(from_fn_with_state(app.clone(), revision::stamp))
        .layer(from_fn_with_state(app.clone(), access::identify));
    session::attach(routes, app)
        // These two are the same for everyone, so they skip the login and never wait for the database.
        .route("/healthz", get(async || "ok\n"))
        .route("/static/{fingerprint}/{*path}", get(assets::serve))
        .layer(from_fn(headers::protect))
        .layer(from_fn_with_state(app.clone(), client::locate))
        .with_state(app.clone())
}

fn all_routes() -> Routes {
    openapi::describe(pages::routes().merge(api::routes()))
}

fn is_api(path: &str) -> bool {
    path == "/api" || path.starts_with("/api/")
}
