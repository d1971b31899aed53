//! What can be started as a job.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::Job;
use crate::app::simulate::simulate;
use crate::app::{App, AppError, Visitor};
use crate::engine::names;
use crate::lab::Experiment;

const SIMULATE: &str = "simulate";

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewJob {
    /// `simulate`, or an experiment: `compare`, `impact`, `sweep`, `weights`, `tournament`, `balance` or `odds`.
    #[schema(examples("simulate"))]
    kind: String,
    /// What that kind's own route takes. The paths of its faults start from here.
    #[schema(value_type = Object)]
    request: Value,
    /// Cancel the job when a stream of its events is closed.
    #[serde(default)]
    attached: bool,
}

impl App {
    pub async fn start_job(&self, visitor: Visitor, job: NewJob) -> Result<Arc<Job>, AppError> {
        let NewJob { kind, request, attached } = job;
        if let Some(it) = Experiment::named(&kind) {
            self.launch(visitor, it.key(), attached, move |app, runner| app.experiment(visitor, runner, it, &request))
                .await
        } else if names::normalize(&kind) == SIMULATE {
            self.launch(visitor, SIMULATE, attached, move |app, runner| simulate(app, visitor, runner, &request)).await
        } else {
            let known = [SIMULATE].into_iter().chain(Experiment::ALL.map(Experiment::key));
            Err(AppError::invalid("kind", names::unknown("kind of job", &kind, known)))
        }
    }
}
