//! Variants against a baseline as plain figures, for callers that word their own answer.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::Simulation;
use crate::jobs::{Effect, Figures, RunError, Runner, Stop, Stopped, Study};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Comparison {
    pub seed: u64,
    pub trials: u64,
    pub stopped: Stopped,
    pub baseline: Figures,
    pub variants: Vec<Compared>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Compared {
    pub figures: Figures,
    pub effect: Effect,
}

/// Plays the same fights of each simulation. The first, which there must be, is the baseline.
pub fn measure(
    runner: &Runner,
    simulations: &[Arc<Simulation>],
    seed: u64,
    stop: Stop,
) -> Result<Comparison, RunError> {
    let study = Study { simulations: simulations.to_vec(), pairs: against_first(simulations.len()), seed, stop };
    let (sums, stopped) = runner.run_study(&study, |_| {})?;
    let variants = (1..).zip(sums.effects()).map(|(place, effect)| Compared { figures: sums.figures(place), effect });
    Ok(Comparison { seed, trials: sums.fights, stopped, baseline: sums.figures(0), variants: variants.collect() })
}

pub(super) fn against_first(variants: usize) -> Vec<(usize, usize)> {
    (1..variants).map(|variant| (0, variant)).collect()
}
