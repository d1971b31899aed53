//! Runs a scenario, and plays one of its fights again. A guest's runs use the built-in rules and are not stored.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::runs::seeded;
use super::{App, AppError, Visitor};
use crate::engine::{FightLog, Rulesets, RunResult, Simulation};
use crate::jobs::{Runner, Stopped};

/// A finished run.
#[derive(Serialize, ToSchema)]
pub struct Simulated {
    /// The stored run. A guest's run and a preview have none.
    pub id: Option<String>,
    #[serde(flatten)]
    pub result: RunResult,
    pub stopped: Stopped,
    /// The scenario that was run, with its seed and every rule that it used.
    #[schema(value_type = Object)]
    pub scenario: Value,
}

/// One fight of a run.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Replay {
    #[schema(value_type = Object)]
    pub scenario: Value,
    /// The run's seed. It may be left out if the scenario has one.
    pub seed: Option<u64>,
    /// The fight's number, from 0.
    pub trial: u32,
}

impl App {
    /// The rules and libraries that a visitor's scenarios start from.
    pub fn rulesets_for(&self, visitor: Visitor) -> Rulesets {
        if visitor.is_owner() { self.workspace().rulesets().clone() } else { Rulesets::built_in() }
    }

    pub fn replay(&self, visitor: Visitor, replay: &Replay) -> Result<FightLog, AppError> {
        let simulation = Simulation::read(&replay.scenario, &self.rulesets_for(visitor))
            .map_err(|problems| problems.under("scenario"))?;
        let seed = replay.seed.or(simulation.scenario().seed);
        let seed = seed.ok_or_else(|| AppError::invalid("seed", "Give the seed of the run that the fight is from."))?;
        Ok(simulation.replay(seed, replay.trial.into()))
    }
}

/// Blocks until the run ends or `runner` is cancelled.
pub fn simulate(app: &App, visitor: Visitor, runner: &Runner, scenario: &Value) -> Result<Simulated, AppError> {
    let (simulation, run) = play(app, visitor, runner, scenario)?;
    let id =
        visitor.is_owner().then(|| app.keep_simulation(runner, &simulation, &run.result, &run.stopped)).transpose()?;
    Ok(Simulated { id, ..run })
}

/// The same run, kept out of the history.
pub fn preview(app: &App, visitor: Visitor, runner: &Runner, scenario: &Value) -> Result<Simulated, AppError> {
    play(app, visitor, runner, scenario).map(|(_, run)| run)
}

fn play(
    app: &App,
    visitor: Visitor,
    runner: &Runner,
    scenario: &Value,
) -> Result<(Arc<Simulation>, Simulated), AppError> {
    let simulation = Arc::new(Simulation::read(scenario, &app.rulesets_for(visitor))?);
    let run = runner.run(&simulation)?;
    let result = simulation.result(run.seed, &run.tally);
    let scenario = seeded(simulation.scenario().standalone(), Some(run.seed));
    Ok((simulation, Simulated { id: None, result, stopped: run.stopped, scenario }))
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;
    use std::sync::atomic::{AtomicBool, Ordering};

    use serde_json::json;

    use super::*;
    use crate::config::{Config, Source};
    use crate::jobs::{Limits, Pool, Watcher};

    impl Watcher for AtomicBool {
        fn is_cancelled(&self) -> bool {
            self.load(Ordering::Relaxed)
        }
    }

    #[test]
    fn a_run_that_is_cancelled_after_its_last_fight_is_not_kept() {
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let _inside = runtime.enter();
        let dir = tempfile::tempdir().unwrap();
        let settings = Source::from_dotenv(&format!("APP_DIR='{}'", dir.path().display())).unwrap();
        let app = App::open(Config::read(&settings).unwrap()).unwrap();
        let cancel = Arc::new(AtomicBool::new(false));
        let runner = Pool::new(NonZeroUsize::new(1)).unwrap().runner(Limits::OWNER, Arc::clone(&cancel) as _);
        let side = json!({"fighters": [{"base": "kaveh"}]});
        let (simulation, run) =
            play(&app, Visitor::Owner, &runner, &json!({"sides": [side, side], "trials": 1})).unwrap();
        let keep = || app.keep_simulation(&runner, &simulation, &run.result, &run.stopped);
        assert!(keep().is_ok());
        cancel.store(true, Ordering::Relaxed);
        assert!(matches!(keep(), Err(AppError::Busy { .. })));
    }
}
