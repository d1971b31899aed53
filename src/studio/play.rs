//! Playing a scenario, one of its fights, or a variant of it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::Studio;
use crate::engine::scenario::apply_changes;
use crate::engine::{Change, FightLog, Problems, RunResult, Simulation};
use crate::jobs::{RunError, Runner, Stopped};
use crate::lab::{ExperimentResult, Offer, seed_json};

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

impl Studio {
    /// Blocks until the run ends or `runner` is cancelled.
    pub fn play(&self, runner: &Runner, scenario: &Value) -> Result<(Arc<Simulation>, Simulated), RunError> {
        let simulation = Arc::new(Simulation::read(scenario, &self.rulesets)?);
        let run = runner.run(&simulation)?;
        let result = simulation.result(run.seed, &run.tally);
        let scenario = seeded(simulation.scenario().standalone(), Some(run.seed));
        Ok((simulation, Simulated { id: None, result, stopped: run.stopped, scenario }))
    }

    pub fn replay(&self, replay: &Replay) -> Result<FightLog, Problems> {
        let simulation = Simulation::read(&replay.scenario, &self.rulesets).map_err(|it| it.under("scenario"))?;
        let seed = replay.seed.or(simulation.scenario().seed);
        let seed = seed.ok_or_else(|| Problems::one("seed", "Give the seed of the run that the fight is from."))?;
        Ok(simulation.replay(seed, replay.trial.into()))
    }

    pub fn experiment_options(&self, scenario: &Value) -> Result<Offer, Problems> {
        Ok(Offer::of(&Simulation::read(scenario, &self.rulesets)?))
    }

    /// The scenario with the changes written in, checked.
    pub fn changed_scenario(&self, asked: &ChangedScenario) -> Result<Value, Problems> {
        if asked.changes.len() > MOST_CHANGES {
            return Err(Problems::one("changes", format!("Make at most {MOST_CHANGES} changes.")));
        }
        let changed = apply_changes(&asked.scenario, &asked.changes, &self.rulesets)?;
        Simulation::read(&changed, &self.rulesets)?;
        Ok(changed)
    }
}

pub fn seeded(mut scenario: Value, seed: Option<u64>) -> Value {
    if let Some(seed) = seed {
        scenario["seed"] = seed_json(seed);
    }
    scenario
}
