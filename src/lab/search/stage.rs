//! Where a candidate is played: in one scenario, or in the fight of each target. Each of those is a scene.

use std::sync::Arc;

use crate::engine::scenario::Original;
use crate::engine::{Change, Problems, Ruleset, Rulesets, Simulation};
use crate::jobs::Runner;
use crate::lab::setup::{count_reading, plan};
use crate::workspace::Target;

pub type Scenes = Vec<Arc<Simulation>>;

pub enum Stage {
    Scenario(Arc<Original>),
    /// Changes go to `ruleset` as they would to the workspace, so what a target itself overrides stays.
    Targets {
        targets: Vec<Arc<Target>>,
        ruleset: Box<Ruleset>,
        rulesets: Rulesets,
    },
}

impl Stage {
    pub fn targets(&self) -> &[Arc<Target>] {
        match self {
            Self::Scenario(_) => &[],
            Self::Targets { targets, .. } => targets,
        }
    }

    pub fn plan(&self, runner: &Runner, changes: &[Change]) -> Result<Scenes, Problems> {
        match self {
            Self::Scenario(original) => Ok(vec![plan(runner, original, changes)?]),
            Self::Targets { targets, ruleset, rulesets } => {
                let changed = rulesets.with(&ruleset.with_changes(changes)?);
                let read = |target: &Arc<Target>| {
                    let simulation = Simulation::read(&target.scenario, &changed)?;
                    count_reading(runner, simulation.scenario().groups().count())?;
                    Ok(Arc::new(simulation))
                };
                targets.iter().map(read).collect()
            }
        }
    }
}
