//! Work that plays fights: who may start it, and the jobs that a visitor follows and cancels by id.
//!
//! Jobs live in memory. Each ends as done, failed or cancelled, also when the service stops.

mod admission;
mod job;
mod kind;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use admission::Admission;
pub use job::{Job, JobStatus, JobView};
pub use kind::NewJob;

use super::{App, AppError, Visitor};
use crate::jobs::{Limits, Pool, RunError, Runner, lock};

/// A job that takes less than this is answered by the request that starts it.
const QUICK: Duration = Duration::from_millis(200);
const KEPT_FOR: Duration = Duration::from_secs(600);
/// For the owner, and again for all guests together.
const MOST_ENDED_KEPT: usize = 30;

pub struct Jobs {
    pool: Pool,
    admission: Admission,
    /// Oldest first.
    known: Mutex<Vec<Arc<Job>>>,
}

impl App {
    /// Runs `work` within the visitor's limits, if there is room for it. Dropping the future cancels it.
    pub async fn with_runner<T: Send + 'static>(
        &self,
        visitor: Visitor,
        work: impl FnOnce(&App, &Runner) -> Result<T, AppError> + Send + 'static,
    ) -> Result<T, AppError> {
        let cancel = self.shutdown.child_token();
        let _cancel_on_drop = cancel.clone().drop_guard();
        self.clone().admitted(visitor, self.jobs.runner(visitor, cancel), work).await
    }

    /// Starts `work` as a job. Whatever stops it before its first fight, such as faulty input, is returned at once.
    async fn launch<T: Serialize>(
        &self,
        visitor: Visitor,
        kind: &'static str,
        attached: bool,
        work: impl FnOnce(&App, &Runner) -> Result<T, AppError> + Send + 'static,
    ) -> Result<Arc<Job>, AppError> {
        let cancel = self.shutdown.child_token();
        let cancel_if_abandoned = cancel.clone().drop_guard();
        let runner = self.jobs.runner(visitor, cancel.clone()).with_partials();
        let job = Arc::new(Job::new(kind, visitor, attached, runner.clone(), cancel));
        let to_json = |app: &App, runner: &Runner| serde_json::to_value(work(app, runner)?).map_err(AppError::internal);
        let mut outcome = Box::pin(self.clone().admitted(visitor, runner.clone(), to_json));
        let mut quick_result: Option<Value> = None;
        while quick_result.is_none() && runner.progress().total == 0 {
            quick_result = tokio::time::timeout(QUICK, &mut outcome).await.ok().transpose()?;
        }
        cancel_if_abandoned.disarm();

        let is_running = quick_result.map(|result| job.end(Ok(result), false)).is_none();
        self.jobs.remember(&job);
        let (app, watched) = (self.clone(), Arc::clone(&job));
        tokio::spawn(async move {
            if is_running {
                watched.end(outcome.await, app.shutdown.is_cancelled());
            }
            let id = watched.id.clone();
            drop(watched);
            tokio::time::sleep(KEPT_FOR).await;
            app.jobs.known().retain(|job| job.id != id);
        });
        Ok(job)
    }

    async fn admitted<T: Send + 'static>(
        self,
        visitor: Visitor,
        runner: Runner,
        work: impl FnOnce(&App, &Runner) -> Result<T, AppError> + Send + 'static,
    ) -> Result<T, AppError> {
        let seat = self.jobs.admission.admit(visitor)?;
        self.blocking(move |app| {
            let _held_until_the_work_stops = seat;
            work(app, &runner)
        })
        .await
    }
}

impl Jobs {
    /// Call it inside the async runtime.
    pub fn open() -> Self {
        Self { pool: Pool::on(Handle::current()), admission: Admission::new(), known: Mutex::default() }
    }

    /// A guest reaches only guests' jobs, and only by the unguessable id that starting one gave.
    pub fn find(&self, visitor: Visitor, id: &str) -> Result<Arc<Job>, AppError> {
        let found =
            self.known().iter().find(|job| job.id == id && (visitor.is_owner() || job.visitor == visitor)).cloned();
        found.ok_or_else(|| {
            AppError::NotFound("There is no such job. One that has ended is kept for a few minutes at most.".to_owned())
        })
    }

    /// Newest first.
    pub fn all(&self) -> Vec<Arc<Job>> {
        self.known().iter().rev().cloned().collect()
    }

    /// Waits until every job has a final status. The service's shutdown has cancelled them.
    pub async fn close(&self) {
        for job in self.all() {
            job.ended().await;
        }
    }

    fn runner(&self, visitor: Visitor, cancel: CancellationToken) -> Runner {
        Runner::new(self.pool.clone(), if visitor.is_owner() { Limits::OWNER } else { Limits::GUEST }, cancel)
    }

    fn remember(&self, job: &Arc<Job>) {
        let mut known = self.known();
        let is_spare = |other: &Arc<Job>| other.visitor == job.visitor && other.status() != JobStatus::Running;
        let mut excess = known.iter().filter(|other| is_spare(other)).count().saturating_sub(MOST_ENDED_KEPT);
        known.retain(|other| {
            let forget = excess > 0 && is_spare(other);
            excess -= usize::from(forget);
            !forget
        });
        known.push(Arc::clone(job));
    }

    fn known(&self) -> MutexGuard<'_, Vec<Arc<Job>>> {
        lock(&self.known)
    }
}

impl From<RunError> for AppError {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Invalid(problems) => Self::Invalid(problems),
            // A visitor who cancels has stopped listening, so whoever reads this was cut off by a shutdown.
            RunError::Cancelled => Self::Busy {
                message: "The server is stopping, so the run was cancelled. Try again in a moment.".to_owned(),
                retry_after: admission::RETRY_AFTER,
            },
            RunError::Failed => Self::internal(error),
        }
    }
}
