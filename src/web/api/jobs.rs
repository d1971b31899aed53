//! Starting, following and cancelling long work.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::response::sse::{Event, Sse};
use futures_util::stream;
use serde_json::value::RawValue;
use utoipa_axum::routes;

use crate::app::jobs::{Job, JobStatus, JobView, NewJob};
use crate::app::{App, AppError, Visitor};
use crate::web::extract::{Json, Path};
use crate::web::{Access, Routes};

/// An event goes out this often even if nothing has changed, so it is also the heartbeat.
const BETWEEN_EVENTS: Duration = Duration::from_millis(250);
const LONGEST_WAIT_TO_CANCEL: Duration = Duration::from_secs(5);

pub fn routes() -> Routes {
    Routes::new()
        .api(Access::Guest, routes!(start))
        .api(Access::Owner, routes!(list))
        .api(Access::Guest, routes!(show))
        .api(Access::Guest, routes!(events))
        .api(Access::Guest, routes!(cancel))
}

/// Start a simulation or an experiment
///
/// Faulty input and too much work are refused at once. A quick job is already done in the answer.
#[utoipa::path(post, path = "/api/v1/jobs", tag = "Jobs", request_body = NewJob,
    responses((status = 202, description = "The job.", body = JobView)))]
async fn start(
    State(app): State<App>,
    visitor: Visitor,
    Json(job): Json<NewJob>,
) -> Result<impl IntoResponse, AppError> {
    let job = app.start_job(visitor, job).await?.view();
    Ok((StatusCode::ACCEPTED, [(header::LOCATION, format!("/api/v1/jobs/{}", job.id))], Json(job)))
}

/// List the running and recent jobs
#[utoipa::path(get, path = "/api/v1/jobs", tag = "Jobs",
    responses((status = 200, description = "Newest first, without their results.", body = Vec<JobView>)))]
async fn list(State(app): State<App>) -> Json<Vec<JobView>> {
    Json(app.jobs.all().iter().map(|job| JobView { partial: None, result: None, ..job.view() }).collect())
}

/// Read a job
#[utoipa::path(get, path = "/api/v1/jobs/{id}", tag = "Jobs", params(("id" = String, Path)),
    responses((status = 200, description = "Its status, its progress, and its result or partial result.", body = JobView)))]
async fn show(State(app): State<App>, visitor: Visitor, Path(id): Path<String>) -> Result<Json<JobView>, AppError> {
    Ok(Json(app.jobs.find(visitor, &id)?.view()))
}

/// Cancel a job
///
/// It waits up to five seconds for the work to stop. On a very busy server the job may then still be `running`.
#[utoipa::path(post, path = "/api/v1/jobs/{id}/cancel", tag = "Jobs", params(("id" = String, Path)),
    responses((status = 200, description = "The job. One that had ended is unchanged.", body = JobView)))]
async fn cancel(State(app): State<App>, visitor: Visitor, Path(id): Path<String>) -> Result<Json<JobView>, AppError> {
    let job = app.jobs.find(visitor, &id)?;
    job.cancel();
    Ok(Json(view_within(&job, LONGEST_WAIT_TO_CANCEL).await))
}

/// Follow a job
///
/// Server-sent events whose data is the job: `progress` four times a second, with `partial` only when it is new, and
/// then `end`.
#[utoipa::path(get, path = "/api/v1/jobs/{id}/events", tag = "Jobs", params(("id" = String, Path)),
    responses((status = 200, description = "The events.", content_type = "text/event-stream")))]
async fn events(
    State(app): State<App>,
    visitor: Visitor,
    Path(id): Path<String>,
) -> Result<impl IntoResponse, AppError> {
    let follower = Follower { job: app.jobs.find(visitor, &id)?, partial_sent: None };
    let events = stream::unfold(Some(follower), |follower| async {
        let mut follower = follower?;
        let view = follower.next_view().await;
        let is_running = view.status == JobStatus::Running;
        let event = Event::default().event(if is_running { "progress" } else { "end" }).json_data(view);
        Some((event, is_running.then_some(follower)))
    });
    // Without this header nginx holds events back until its buffer is full.
    Ok(([("x-accel-buffering", "no")], Sse::new(events)))
}

/// The job as soon as it ends, or else as it is after `longest`.
async fn view_within(job: &Job, longest: Duration) -> JobView {
    tokio::time::timeout(longest, job.ended()).await.ok();
    job.view()
}

struct Follower {
    job: Arc<Job>,
    partial_sent: Option<Arc<RawValue>>,
}

impl Follower {
    async fn next_view(&mut self) -> JobView {
        let mut view = view_within(&self.job, BETWEEN_EVENTS).await;
        let sent = std::mem::replace(&mut self.partial_sent, view.partial.clone());
        view.partial.take_if(|partial| sent.is_some_and(|sent| Arc::ptr_eq(&sent, partial)));
        view
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        if self.job.attached {
            self.job.cancel();
        }
    }
}
