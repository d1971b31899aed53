//! Keeping simulations and experiments, and what the owner can do with a kept one. Every call blocks.

use rusqlite::Connection;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{App, AppError};
use crate::engine::{ENGINE_VERSION, FightLog, Rulesets, RunResult, Scenario, Simulation, Warning, figures};
use crate::jobs::{Runner, Stop, Stopped};
use crate::lab::{self, ExperimentResult};
use crate::report::{FinishedRun, Report, ReportView};
use crate::store::StoreError;
use crate::store::runs::{self, Contents, RunFilter, RunPage, RunSummary, StoredRun};
use crate::studio::seeded;

/// The kind of a plain run. Any other kind is an experiment's key.
pub const SIMULATION: &str = "simulation";

pub struct NewRun<'a> {
    pub kind: &'a str,
    /// What it started from.
    pub scenario: &'a Scenario,
    /// That as a file, with its seed and all that the run used.
    pub standalone: Value,
    /// The `request` of a job that gives the same figures in any workspace.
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
        let standalone = seeded(scenario.standalone(), Some(result.seed));
        self.keep_run(NewRun {
            kind: SIMULATION,
            scenario,
            request: standalone.clone(),
            standalone,
            result: json!(FinishedRun { result: result.clone(), stopped: Some(stopped.clone()) }),
            report: report.stopped(Some(stopped)),
        })
    }

    /// Returns the stored run's id.
    pub fn keep_run(&self, run: NewRun<'_>) -> Result<String, AppError> {
        let NewRun { kind, scenario, standalone, request, result, report } = run;
        let preset = preset_of(scenario, self.workspace().rulesets());
        let names: Vec<&str> = scenario.all_groups().map(|(_, group)| group.name()).collect();
        let contents =
            Contents { engine_version: ENGINE_VERSION, scenario: standalone, request, result, report, is_whole: true };
        let packed = contents.pack(preset, &names.join(" "))?;
        self.store.write(|db| {
            let id = runs::insert(db, kind, &scenario.ruleset.spec().key, &packed)?;
            runs::prune(db, self.config.history_limit)?;
            Ok(id)
        })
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
        let run = self.store.read(|db| runs::get(db, id))?.ok_or_else(no_such_run)?;
        let older_experiment = (!run.is_whole).then(|| ExperimentResult::deserialize(&run.result).ok()).flatten();
        Ok(StoredRun { not_kept: older_experiment.as_ref().and_then(lab::not_kept), ..run })
    }

    /// For a page that opens a run's fights, and so must say if they may differ.
    pub fn stored_report(&self, id: &str) -> Result<ReportView, AppError> {
        let StoredRun { mut report, not_kept, .. } = self.stored_run(id)?;
        report.warnings.splice(..0, not_kept.map(|message| Warning::new("not_kept", "", message)));
        Ok(report.view())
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
        self.store.write_urgently(|db| runs::delete(db, id))?.then_some(()).ok_or_else(no_such_run)
    }

    fn change_run(
        &self,
        id: &str,
        change: impl FnOnce(&Connection) -> Result<(), StoreError>,
    ) -> Result<RunSummary, AppError> {
        self.store.write(|db| change(db).and_then(|()| runs::summary(db, id)))?.ok_or_else(no_such_run)
    }
}

/// The title of the preset that is this very fight. Of several, it is one that plays as many fights.
fn preset_of<'a>(scenario: &'a Scenario, rulesets: &Rulesets) -> Option<&'a str> {
    let presets = scenario.ruleset.system().presets().iter();
    let read = presets.filter_map(|preset| Some((preset, Scenario::read(&preset.scenario, rulesets).ok()?)));
    let same = read.filter(|(_, it)| it.is_same_fight(scenario));
    same.min_by_key(|(_, it)| Stop::of(it) != Stop::of(scenario)).map(|(preset, _)| preset.title.as_str())
}

fn no_such_run() -> AppError {
    AppError::NotFound("There is no such run. It may have been deleted, or pruned from the history.".to_owned())
}
