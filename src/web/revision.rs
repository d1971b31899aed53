//! Tells the owner's pages the workspace's revision: in the page as it was drawn, and in a header of every answer.

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;

use super::Access;
use crate::app::App;

/// The revision before a request's handler read anything.
#[derive(Clone, Copy)]
pub(super) struct RevisionAtStart(pub u64);

pub(super) async fn stamp(State(app): State<App>, mut request: Request, next: Next) -> Response {
    if Access::granted(request.extensions()) != Access::Owner {
        return next.run(request).await;
    }
    request.extensions_mut().insert(RevisionAtStart(app.workspace_revision()));
    let mut response = next.run(request).await;
    response.headers_mut().insert("workspace-revision", app.workspace_revision().into());
    response
}
