//! How a study's fights are cut up. A pass is the same fights of every variant, and a batch is some of those fights
//! of one variant.
//!
//! Both are sized by counted work and never by a clock. So a huge battle yields its core as often as a duel does, and
//! neither many variants nor a busy machine can shrink a batch until setting it up costs more than playing it.

use std::ops::Range;

use super::limits::work_of;
use super::{Study, Sums};

/// In fighter-rounds: a few milliseconds, and a hundred times what it takes to set a batch up.
const BATCH: f64 = 150_000.0;
/// Cores wait for each other only at the end of a pass.
const BATCHES_A_CORE: usize = 16;
const FEWEST_FIGHTS_A_CORE: usize = 4;
/// However many variants there are, a pass is long enough for each to fill this share of a batch.
const LEAST_SHARE: f64 = 1.0 / 8.0;
/// Variants that are compared keep each fight's outcome until the pass ends.
const MOST_OUTCOMES_A_CORE: usize = 500_000;

pub(super) struct Batch {
    pub variant: usize,
    pub fights: Range<u64>,
}

/// How many fights the next pass should have, after those in `sums`.
pub(super) fn pass_length(study: &Study, sums: &Sums, cores: usize) -> u64 {
    let variants = study.simulations.len().max(1);
    let batches = ((BATCHES_A_CORE * cores) as f64).max(LEAST_SHARE * variants as f64);
    let length = (batches * BATCH / work_a_fight(study, sums).sum::<f64>()) as u64;
    let most = if study.pairs.is_empty() { usize::MAX } else { MOST_OUTCOMES_A_CORE * cores / variants };
    length.min(most as u64).max((FEWEST_FIGHTS_A_CORE * cores).div_ceil(variants) as u64)
}

/// The batches of the next `length` fights, each variant's in order.
pub(super) fn cut(study: &Study, sums: &Sums, length: u64) -> Vec<Batch> {
    let of_variant = |(variant, work): (usize, f64)| {
        let parts = ((length as f64 * work / BATCH).ceil() as u64).min(length);
        let edge = move |part: u64| sums.fights + length * part / parts;
        (0..parts).map(move |part| Batch { variant, fights: edge(part)..edge(part + 1) })
    };
    work_a_fight(study, sums).enumerate().flat_map(of_variant).collect()
}

/// Of each variant. One more fight that reaches the round limit is assumed, since a few short ones prove little.
fn work_a_fight(study: &Study, sums: &Sums) -> impl Iterator<Item = f64> {
    study.simulations.iter().zip(&sums.variants).map(|(simulation, sample)| {
        let rounds = sample.tally.round_moments().sum + u64::from(simulation.scenario().most_rounds());
        work_of(simulation, rounds) as f64 / (sums.fights + 1) as f64
    })
}
