//! Experiments on the rules in force. A guest's use the built-in rules and are not stored.

use serde_json::{Value, json};

use super::runs::NewRun;
use super::{App, AppError, Visitor};
use crate::engine::{Rulesets, Simulation};
use crate::jobs::Runner;
use crate::lab::TargetOffer;
use crate::lab::{Archive, Conducted, Experiment, Lab, NoArchive};
use crate::report::Report;
use crate::studio::play::Experimented;
use crate::workspace::{Shelf, Target};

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
            Lab { runner, rulesets: &self.studio(visitor).rulesets, archive }.run(experiment, request)?;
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

    pub fn target_options(&self, system: &str) -> Result<TargetOffer, AppError> {
        let workspace = self.workspace();
        Ok(TargetOffer::of(&workspace, workspace.rulesets().get(system).map_err(AppError::NotFound)?))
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
