//! One job, and what a visitor sees of it.

use std::sync::{Arc, OnceLock};

use serde::Serialize;
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use crate::app::{AppError, Visitor};
use crate::jobs::{Progress, Runner};
use crate::store;

pub struct Job {
    pub(super) id: String,
    pub(super) visitor: Visitor,
    kind: &'static str,
    created_at: String,
    /// Whether it is cancelled when a stream of its events is closed.
    pub attached: bool,
    runner: Runner,
    cancel: CancellationToken,
    ending: OnceLock<Ending>,
    has_ended: CancellationToken,
}

struct Ending {
    status: JobStatus,
    message: Option<String>,
    result: Option<Arc<Value>>,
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
    pub partial: Option<Arc<Value>>,
    /// Once it is done, what its kind's own route answers.
    #[schema(value_type = Option<Object>)]
    pub result: Option<Arc<Value>>,
}

impl Job {
    pub(super) fn new(
        kind: &'static str,
        visitor: Visitor,
        attached: bool,
        runner: Runner,
        cancel: CancellationToken,
    ) -> Self {
        let (id, created_at, has_ended) = (store::random_id(), store::now(), CancellationToken::new());
        Self { id, visitor, kind, created_at, attached, runner, cancel, ending: OnceLock::new(), has_ended }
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
            progress: self.runner.progress(),
            partial: self.runner.partial().filter(|_| result.is_none()),
            result,
        }
    }

    /// It changes nothing in a job that has ended.
    pub fn cancel(&self) {
        self.cancel.cancel();
    }

    pub async fn ended(&self) {
        self.has_ended.cancelled().await;
    }

    pub(super) fn end(&self, outcome: Result<Value, AppError>, service_is_stopping: bool) {
        let without_result = |status, message: &str| Ending { status, message: Some(message.to_owned()), result: None };
        self.ending.get_or_init(|| match outcome {
            Ok(result) => Ending { status: JobStatus::Done, message: None, result: Some(Arc::new(result)) },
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
        self.has_ended.cancel();
    }
}
