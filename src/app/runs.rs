//! Keeping simulations and experiments, and what the owner can do with a kept one. Every call blocks.

use rusqlite::Connection;
use serde_json::{Value, json};

use super::{App, AppError};
use crate::engine::{ENGINE_VERSION, FightLog, Rulesets, RunResult, Scenario, Simulation, figures};
use crate::jobs::{JAVASCRIPT_INTEGERS, Runner, Stopped};
use crate::report::{FinishedRun, Report};
use crate::store::StoreError;
use crate::store::runs::{self, Contents, RunFilter, RunPage, RunSummary, StoredRun};

/// The kind of a plain run. Any other kind is an experiment's key.
pub const SIMULATION: &str = "simulation";

pub struct NewRun<'a> {
    pub kind: &'a str,
    /// What it started from. The result's `seed` is kept as its seed.
    pub scenario: &'a Scenario,
    /// The `request` of a job that does it again.
    pub request: Value,
    pub result: Value,
    pub report: Report,
}

impl App {
    /// Returns the stored run's id. Its sample logs take time too, so it can still be cancelled.
    pub fn keep_simulation(
        &self,
        runner: &Runner,
        simulation: &Simulation,
        result: &RunResult,
        stopped: &Stopped,
    ) -> Result<String, AppError> {
        let report = Report::of_simulation(simulation, result, || runner.check_cancelled().is_ok());
        runner.check_cancelled()?;
        let scenario = simulation.scenario();
        self.keep(NewRun {
            kind: SIMULATION,
            scenario,
            request: seeded(scenario.standalone(), Some(result.seed)),
            result: json!(FinishedRun { result: result.clone(), stopped: Some(stopped.clone()) }),
            report: report.stopped(Some(stopped)),
        })
    }

    /// Returns the stored run's id.
    pub fn keep_experiment(&self, mut run: NewRun<'_>) -> Result<String, AppError> {
        if let Some(scenario) = run.request.get_mut("scenario").filter(|scenario| scenario.is_object()) {
            *scenario = seeded(scenario.take(), run.result["seed"].as_u64());
        }
        if let Ok(simulation) = Simulation::new(run.scenario.clone()) {
            run.report = run.report.with_setup(&simulation);
        }
        self.keep(run)
    }

    pub fn runs(&self, filter: &RunFilter) -> Result<RunPage, AppError> {
        Ok(self.store.read(|db| runs::list(db, filter))?)
    }

    pub fn kinds_of_run(&self) -> Result<Vec<String>, AppError> {
        Ok(self.store.read(runs::kinds)?)
    }

    pub fn run_summary(&self, id: &str) -> Result<RunSummary, AppError> {
        self.store.read(|db| runs::summary(db, id))?.ok_or_else(no_such_run)
    }

    pub fn stored_run(&self, id: &str) -> Result<StoredRun, AppError> {
        self.store.read(|db| runs::get(db, id))?.ok_or_else(no_such_run)
    }

    /// All that a shared link gives away.
    pub fn shared_report(&self, token: &str) -> Result<Report, AppError> {
        let gone = || AppError::NotFound("This link is wrong, or its owner has stopped sharing it.".to_owned());
        Ok(self.store.read(|db| runs::get_shared(db, token))?.ok_or_else(gone)?.report)
    }

    /// Plays a fight of a stored simulation again, with today's engine. The log has that engine's version.
    pub fn replay_stored(&self, id: &str, trial: u64) -> Result<FightLog, AppError> {
        let run = self.stored_run(id)?;
        let (Some(trials), Some(seed)) = (run.report.trials, run.result["seed"].as_u64()) else {
            return Err(AppError::NotFound(
                "An experiment has no fights to replay. Load it into the simulator.".into(),
            ));
        };
        if trial >= trials {
            let last = figures::count(trials - 1);
            return Err(AppError::invalid("trial", format!("This run's fights are numbered from 0 to {last}.")));
        }
        let simulation = Simulation::read(&run.scenario, &Rulesets::built_in())
            .map_err(|problems| AppError::Conflict(format!("This release cannot replay the run. {problems}")))?;
        Ok(simulation.replay(seed, trial))
    }

    pub fn pin_run(&self, id: &str, pinned: bool) -> Result<RunSummary, AppError> {
        self.change_run(id, |db| runs::set_pinned(db, id, pinned))
    }

    pub fn share_run(&self, id: &str, shared: bool) -> Result<RunSummary, AppError> {
        self.change_run(id, |db| runs::set_shared(db, id, shared))
    }

    /// Keeps a run from being pruned for as long as the analysis cites it.
    pub fn cite_run(&self, id: &str, analysis: &str) -> Result<(), AppError> {
        self.change_run(id, |db| runs::cite(db, id, analysis)).map(drop)
    }

    pub fn uncite_run(&self, analysis: &str) -> Result<(), AppError> {
        Ok(self.store.write(|db| runs::uncite(db, analysis))?)
    }

    pub fn delete_run(&self, id: &str) -> Result<(), AppError> {
        self.store.write(|db| runs::delete(db, id))?.then_some(()).ok_or_else(no_such_run)
    }

    fn keep(&self, NewRun { kind, scenario, request, result, report }: NewRun<'_>) -> Result<String, AppError> {
        let standalone = seeded(scenario.standalone(), result["seed"].as_u64().or(scenario.seed));
        let names: Vec<&str> = scenario.groups().map(|(_, group)| group.name()).collect();
        let contents = Contents { engine_version: ENGINE_VERSION, scenario: standalone, request, result, report };
        let packed = contents.pack(&names.join(" "))?;
        self.store.write(|db| {
            let id = runs::insert(db, kind, &scenario.ruleset.spec().key, &packed)?;
            runs::prune(db, self.config.history_limit)?;
            Ok(id)
        })
    }

    fn change_run(
        &self,
        id: &str,
        change: impl FnOnce(&Connection) -> Result<(), StoreError>,
    ) -> Result<RunSummary, AppError> {
        self.store.write(|db| change(db).and_then(|()| runs::summary(db, id)))?.ok_or_else(no_such_run)
    }
}

pub(super) fn seeded(mut scenario: Value, seed: Option<u64>) -> Value {
    if let Some(seed) = seed {
        scenario["seed"] = if seed >= JAVASCRIPT_INTEGERS { json!(seed.to_string()) } else { json!(seed) };
    }
    scenario
}

fn no_such_run() -> AppError {
    AppError::NotFound("There is no such run. It may have been deleted, or pruned from the history.".to_owned())
}
