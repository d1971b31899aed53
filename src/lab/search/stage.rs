//! Where a candidate is played: in one scenario, or in the fight of each target. Each of those is a scene.

use std::sync::Arc;

use crate::engine::result::Measurable;
use crate::engine::scenario::Original;
use crate::engine::stats::Estimate;
use crate::engine::{Change, Problems, Ruleset, Rulesets, Simulation, Tally};
use crate::jobs::Runner;
use crate::lab::setup::{count_reading, plan};
use crate::workspace::Target;

pub type Scenes = Vec<Arc<Simulation>>;

pub enum Stage {
    Scenario(Arc<Original>),
    /// Changes go to `ruleset` as they would to the workspace, so what a target itself overrides stays.
    Targets {
        targets: Vec<Arc<Target>>,
        /// By target, what its `metrics` name.
        metrics: Vec<Vec<Measurable>>,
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

    pub fn metrics(&self, scene: usize) -> &[Measurable] {
        match self {
            Self::Scenario(_) => &[],
            Self::Targets { metrics, .. } => &metrics[scene],
        }
    }

    /// Whether some metric has an interval only from a tally that keeps groups.
    pub fn needs_groups(&self) -> bool {
        (0..self.targets().len()).flat_map(|scene| self.metrics(scene)).any(Measurable::needs_groups)
    }

    pub fn measure(&self, scene: usize, simulation: &Simulation, tally: &Tally) -> Vec<Option<Estimate>> {
        let wanted = self.metrics(scene);
        let all = if wanted.is_empty() { Vec::new() } else { simulation.result(0, tally).measurables() };
        wanted.iter().map(|metric| all.iter().find(|it| it.key == metric.key)?.figure).collect()
    }

    pub fn plan(&self, runner: &Runner, changes: &[Change]) -> Result<Scenes, Problems> {
        match self {
            Self::Scenario(original) => Ok(vec![plan(runner, original, changes)?]),
            Self::Targets { targets, ruleset, rulesets, .. } => {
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
