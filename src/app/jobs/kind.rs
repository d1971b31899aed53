//! What can be started as a job.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::Job;
use crate::app::simulate::simulate;
use crate::app::{App, AppError, Visitor};
use crate::engine::{Problems, names};
use crate::lab::Experiment;

const SIMULATE: &str = "simulate";
const PREVIEW: &str = "preview";
const TARGETS: &str = "targets";

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewJob {
    /// `simulate`, `preview` (the same, kept out of the history), `targets` (as in `/api/v1/check`), or an experiment:
    /// `compare`, `impact`, `sweep`, `weights`, `tournament`, `balance`, `search` or `odds`.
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
        } else if names::normalize(&kind) == PREVIEW {
            self.launch(visitor, PREVIEW, attached, move |app, runner| {
                Ok(app.studio(visitor).play(runner, &request)?.1)
            })
            .await
        } else if names::normalize(&kind) == TARGETS {
            if !visitor.is_owner() {
                return Err(AppError::Forbidden("Log in to check the targets.".to_owned()));
            }
            let choice = Problems::deserialize(&request)?;
            self.launch(visitor, TARGETS, attached, move |app, runner| app.check_targets(runner, &choice)).await
        } else {
            let known = [SIMULATE, PREVIEW, TARGETS].into_iter().chain(Experiment::ALL.map(Experiment::key));
            Err(AppError::invalid("kind", names::unknown("kind of job", &kind, known)))
        }
    }
}
