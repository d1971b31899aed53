//! Bounds how many guests' requests are read and worked on at once.
//!
//! Even checking a scenario takes memory and a blocking thread, and the owner's requests need those too.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use tokio::sync::Semaphore;

use super::is_api;
use crate::app::{AppError, Visitor};
use crate::lab::Experiment;

const GUEST_REQUESTS_AT_ONCE: usize = 16;

#[derive(Clone)]
pub(super) struct Room(Arc<Semaphore>);

impl Room {
    pub fn new() -> Self {
        Self(Arc::new(Semaphore::new(GUEST_REQUESTS_AT_ONCE)))
    }
}

pub(super) async fn limit(
    State(room): State<Room>,
    visitor: Visitor,
    request: Request,
    next: Next,
) -> Result<Response, AppError> {
    let path = request.uri().path();
    let is_counted = !visitor.is_owner() && (is_api(path) || path.starts_with("/shared/"));
    let stops_with_its_client =
        path == "/api/v1/simulate" || path.strip_prefix("/api/v1/lab/").and_then(Experiment::named).is_some();
    let place = is_counted.then(|| room.0.try_acquire_owned()).transpose().map_err(|_| AppError::TooMany {
        message: "Too many guests are asking at once. Try again in a moment.".into(),
        retry_after: Duration::from_secs(2),
    })?;
    if place.is_none() || stops_with_its_client {
        return Ok(next.run(request).await);
    }
    // Other blocking work goes on when its client hangs up, so it keeps its place until it is done.
    let work = async move { (next.run(request).await, place).0 };
    tokio::spawn(work).await.map_err(AppError::internal)
}
