//! Experiments on the rules in force. A guest's use the built-in rules and are not stored.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::runs::NewRun;
use super::{App, AppError, Visitor};
use crate::engine::scenario::apply_changes;
use crate::engine::{Change, Rulesets, Simulation};
use crate::jobs::Runner;
use crate::lab::TargetOffer;
use crate::lab::{Archive, Conducted, Experiment, ExperimentResult, Lab, NoArchive, Offer};
use crate::report::Report;
use crate::workspace::{Shelf, Target};

const MOST_CHANGES: usize = 200;

/// A finished experiment.
#[derive(Serialize, ToSchema)]
pub struct Experimented {
    /// Its entry in the history. A guest's has none.
    pub id: Option<String>,
    #[serde(flatten)]
    pub result: ExperimentResult,
}

/// A scenario and some changes to it, such as those of a point in an experiment's result.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ChangedScenario {
    #[schema(value_type = Object)]
    scenario: Value,
    changes: Vec<Change>,
}

impl App {
    /// Blocks until the experiment ends or `runner` is cancelled.
    pub fn experiment(
        &self,
        visitor: Visitor,
        runner: &Runner,
        experiment: Experiment,
        request: &Value,
    ) -> Result<Experimented, AppError> {
        let of_guests = NoArchive("Log in to use snapshots and saved scenarios.");
        let archive: &dyn Archive = if visitor.is_owner() { self } else { &of_guests };
        let Conducted { scenario, result, repeat } =
            Lab { runner, rulesets: &self.rulesets_for(visitor), archive }.run(experiment, request)?;
        runner.check_cancelled()?;
        let keep = || {
            let report = Report::of_experiment(&result).with_setup(&Simulation::new(scenario.clone())?);
            self.keep_run(NewRun {
                kind: experiment.key(),
                scenario: &scenario,
                standalone: result.scenario.clone(),
                request: repeat,
                result: json!(result),
                report,
            })
        };
        Ok(Experimented { id: visitor.is_owner().then(keep).transpose()?, result })
    }

    pub fn experiment_options(&self, visitor: Visitor, scenario: &Value) -> Result<Offer, AppError> {
        Ok(Offer::of(&Simulation::read(scenario, &self.rulesets_for(visitor))?))
    }

    pub fn target_options(&self, system: &str) -> Result<TargetOffer, AppError> {
        let workspace = self.workspace();
        Ok(TargetOffer::of(&workspace, workspace.rulesets().get(system).map_err(AppError::NotFound)?))
    }

    /// The scenario with the changes written in, checked.
    pub fn changed_scenario(&self, visitor: Visitor, asked: &ChangedScenario) -> Result<Value, AppError> {
        if asked.changes.len() > MOST_CHANGES {
            return Err(AppError::invalid("changes", format!("Make at most {MOST_CHANGES} changes.")));
        }
        let rulesets = self.rulesets_for(visitor);
        let changed = apply_changes(&asked.scenario, &asked.changes, &rulesets)?;
        Simulation::read(&changed, &rulesets)?;
        Ok(changed)
    }
}

impl Archive for App {
    fn targets(&self) -> Result<Shelf<Target>, String> {
        Ok(self.workspace().targets().clone())
    }

    fn saved_scenarios(&self) -> Result<Vec<(String, Value)>, String> {
        Ok(self.workspace().scenarios().values().map(|saved| (saved.name.clone(), saved.scenario.clone())).collect())
    }

    fn snapshot(&self, id: &str) -> Result<(String, Rulesets), String> {
        let snapshot = self.open_snapshot(id).map_err(|error| error.to_string())?;
        Ok((snapshot.name, snapshot.workspace.rulesets().clone()))
    }
}
