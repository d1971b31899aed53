//! One job, and what a visitor sees of it.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::value::RawValue;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use crate::app::{AppError, Visitor};
use crate::jobs::{Progress, Watcher, lock};
use crate::store;

const BETWEEN_PARTIALS: Duration = Duration::from_millis(400);

pub struct Job {
    pub(super) id: String,
    pub(super) visitor: Visitor,
    kind: &'static str,
    created_at: String,
    /// Whether it is cancelled when a stream of its events is closed.
    pub attached: bool,
    cancel: CancellationToken,
    progress: Mutex<Progress>,
    /// The latest, and when it came. Results are kept as text, which takes a tenth of the memory.
    partial: Mutex<Option<(Arc<RawValue>, Instant)>>,
    ending: OnceLock<Ending>,
    has_ended: CancellationToken,
}

struct Ending {
    status: JobStatus,
    message: Option<String>,
    result: Option<Arc<RawValue>>,
    at: Instant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobStatus {
    Running,
    Done,
    Failed,
    Cancelled,
}

#[derive(Serialize, ToSchema)]
pub struct JobView {
    pub id: String,
    pub kind: &'static str,
    pub status: JobStatus,
    /// Why it failed or was cancelled.
    pub message: Option<String>,
    pub created_at: String,
    pub progress: Progress,
    /// The result of the fights so far, while it runs and after it is cancelled.
    #[schema(value_type = Option<Object>)]
    pub partial: Option<Arc<RawValue>>,
    /// Once it is done, what its kind's own route answers.
    #[schema(value_type = Option<Object>)]
    pub result: Option<Arc<RawValue>>,
}

impl Job {
    pub(super) fn new(kind: &'static str, visitor: Visitor, attached: bool, cancel: CancellationToken) -> Self {
        let (id, created_at, has_ended) = (store::random_id(), store::now(), CancellationToken::new());
        let (progress, partial) = Default::default();
        Self { id, visitor, kind, created_at, attached, cancel, progress, partial, ending: OnceLock::new(), has_ended }
    }

    pub fn status(&self) -> JobStatus {
        self.ending.get().map_or(JobStatus::Running, |ending| ending.status)
    }

    pub fn view(&self) -> JobView {
        let ending = self.ending.get();
        let result = ending.and_then(|ending| ending.result.clone());
        JobView {
            id: self.id.clone(),
            kind: self.kind,
            status: ending.map_or(JobStatus::Running, |ending| ending.status),
            message: ending.and_then(|ending| ending.message.clone()),
            created_at: self.created_at.clone(),
            progress: *lock(&self.progress),
            partial: lock(&self.partial).as_ref().filter(|_| result.is_none()).map(|(partial, _)| Arc::clone(partial)),
            result,
        }
    }

    /// Whether it is past all that can refuse it, and has begun its fights.
    pub(super) fn is_under_way(&self) -> bool {
        lock(&self.progress).total > 0
    }

    /// How long ago it ended, if it has.
    pub(super) fn age(&self) -> Option<Duration> {
        self.ending.get().map(|ending| ending.at.elapsed())
    }

    pub(super) fn bytes_held(&self) -> usize {
        let view = self.view();
        view.result.or(view.partial).map_or(0, |json| json.get().len())
    }

    /// It changes nothing in a job that has ended.
    pub fn cancel(&self) {
        self.cancel.cancel();
    }

    pub async fn ended(&self) {
        self.has_ended.cancelled().await;
    }

    pub(super) fn end(&self, outcome: Result<Box<RawValue>, AppError>, service_is_stopping: bool) {
        let at = Instant::now();
        let without_result =
            |status, message: &str| Ending { status, message: Some(message.to_owned()), result: None, at };
        self.ending.get_or_init(|| match outcome {
            Ok(result) => Ending { status: JobStatus::Done, message: None, result: Some(result.into()), at },
            Err(_) if service_is_stopping => {
                without_result(JobStatus::Cancelled, "The server stopped before it ended.")
            }
            Err(_) if self.cancel.is_cancelled() => without_result(JobStatus::Cancelled, "It was cancelled."),
            Err(AppError::Internal(cause)) => {
                tracing::error!(cause, kind = self.kind, "a job failed");
                without_result(JobStatus::Failed, "It met a fault in the program. The server's log has the details.")
            }
            Err(error) => without_result(JobStatus::Failed, &error.to_string()),
        });
        if self.status() == JobStatus::Done {
            *lock(&self.partial) = None;
        }
        self.has_ended.cancel();
    }
}

impl Watcher for Job {
    fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    fn show_progress(&self, progress: Progress) {
        *lock(&self.progress) = progress;
    }

    fn wants_partial(&self) -> bool {
        lock(&self.partial).as_ref().is_none_or(|(_, at)| at.elapsed() >= BETWEEN_PARTIALS)
    }

    fn show_partial(&self, result: Arc<RawValue>) {
        *lock(&self.partial) = Some((result, Instant::now()));
    }
}
