//! Work that plays fights: who may start it, and the jobs that a visitor follows and cancels by id.
//!
//! Jobs live in memory. Each ends as done, failed or cancelled, also when the service stops.

mod admission;
mod job;
mod kind;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde::Serialize;
use serde_json::value::to_raw_value;
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use admission::Admission;
pub(super) use admission::held;
pub use admission::holding;
pub use job::{Job, JobStatus, JobView};
pub use kind::NewJob;

use super::{App, AppError, Visitor};
use crate::jobs::{Limits, Pool, RunError, Runner, Watcher, lock};

/// A job that takes less than this is answered by the request that starts it.
const QUICK: Duration = Duration::from_millis(200);
const KEPT_FOR: Duration = Duration::from_secs(600);
/// For the owner, and again for all guests together.
const MOST_ENDED_KEPT: usize = 30;
const MOST_BYTES_KEPT: usize = 32 << 20;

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
        self.clone().admitted(visitor, Arc::new(cancel), work).await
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
        let job = Arc::new(Job::new(kind, visitor, attached, cancel));
        let to_json = |app: &App, runner: &Runner| to_raw_value(&work(app, runner)?).map_err(AppError::internal);
        let mut outcome = Box::pin(self.clone().admitted(visitor, Arc::clone(&job) as _, to_json));
        let mut quick_result = None;
        while quick_result.is_none() && !job.is_under_way() {
            quick_result = tokio::time::timeout(QUICK, &mut outcome).await.ok().transpose()?;
        }
        cancel_if_abandoned.disarm();

        if let Some(result) = quick_result {
            job.end(Ok(result), false);
        } else {
            let (shutdown, job) = (self.shutdown.clone(), Arc::clone(&job));
            tokio::spawn(async move { job.end(outcome.await, shutdown.is_cancelled()) });
        }
        self.jobs.known().push(Arc::clone(&job));
        Ok(job)
    }

    async fn admitted<T: Send + 'static>(
        self,
        visitor: Visitor,
        watcher: Arc<dyn Watcher>,
        work: impl FnOnce(&App, &Runner) -> Result<T, AppError> + Send + 'static,
    ) -> Result<T, AppError> {
        let seat = self.jobs.admission.admit(visitor)?;
        let runner = self.jobs.pool.runner(if visitor.is_owner() { Limits::OWNER } else { Limits::GUEST }, watcher);
        self.blocking(move |app| {
            let _held_until_the_work_stops = seat;
            runner.check_cancelled()?;
            // Work that is cut short can fail in other words.
            work(app, &runner).map_err(|error| runner.check_cancelled().err().map_or(error, AppError::from))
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

    /// The jobs, without those that ended too long ago or are too many or too large to keep.
    fn known(&self) -> MutexGuard<'_, Vec<Arc<Job>>> {
        let mut known = lock(&self.known);
        for visitor in [Visitor::Owner, Visitor::Guest] {
            let own = known.iter().filter(|job| job.visitor == visitor);
            let mut ended: Vec<_> = own.filter_map(|job| Some((job.age()?, Arc::clone(job)))).collect();
            ended.sort_by_key(|(age, _)| *age);
            let mut bytes_of_later_ones = 0;
            for (place, (age, job)) in ended.iter().enumerate() {
                if *age > KEPT_FOR || place >= MOST_ENDED_KEPT || bytes_of_later_ones > MOST_BYTES_KEPT {
                    known.retain(|other| !Arc::ptr_eq(other, job));
                }
                bytes_of_later_ones += job.bytes_held();
            }
        }
        known
    }
}

/// The watcher of work whose asker only waits for its end.
impl Watcher for CancellationToken {
    fn is_cancelled(&self) -> bool {
        Self::is_cancelled(self)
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
