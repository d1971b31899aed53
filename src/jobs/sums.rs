//! What a study's fights add up to: a tally for each variant, and the fight-by-fight differences of each pair.

use std::ops::Range;

use super::Study;
use crate::engine::{Outcome, Simulation, Tally};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sums {
    /// Of each variant.
    pub fights: u64,
    pub variants: Vec<Sample>,
    pub(super) pairs: Vec<PairSums>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub tally: Tally,
    /// The sum of each fight's rolls times its rounds, which the interval of rolls per round needs.
    pub(super) rolls_by_rounds: u128,
}

/// Every difference is the variant's figure less the baseline's, in the same fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct PairSums {
    pub baseline: usize,
    pub variant: usize,
    /// The fights whose outcomes differ in any way.
    pub differing: u64,
    /// The fights by their ending in the baseline, and then in the variant.
    pub endings: [[u64; 4]; 4],
    pub squared_rounds: u128,
    pub squared_rolls: u128,
    pub squared_all_rolls: u128,
    /// The sums of one's rolls times the other's rounds: the baseline's rolls first.
    pub crossed: [u128; 2],
}

impl Sums {
    pub(super) fn new(study: &Study) -> Self {
        let variants = study.simulations.iter().map(|it| Sample { tally: it.new_tally(), rolls_by_rounds: 0 });
        let pairs = study.pairs.iter().map(|&(baseline, variant)| PairSums { baseline, variant, ..Default::default() });
        Self { fights: 0, variants: variants.collect(), pairs: pairs.collect() }
    }

    /// For each of the study's pairs.
    pub fn fights_that_differ(&self) -> impl Iterator<Item = u64> {
        self.pairs.iter().map(|pair| pair.differing)
    }
}

impl Sample {
    /// Plays some fights. The outcomes, and what only they can give, are left out unless `keeps_outcomes`.
    pub(super) fn play(
        simulation: &Simulation,
        seed: u64,
        fights: Range<u64>,
        keeps_outcomes: bool,
        keeps_groups: bool,
    ) -> (Self, Vec<Outcome>) {
        let room = if keeps_outcomes { fights.end - fights.start } else { 0 };
        let mut outcomes = Vec::with_capacity(room as usize);
        let mut tally = if keeps_groups { simulation.new_tally().keeping_groups() } else { simulation.new_tally() };
        simulation.run(seed, fights, &mut tally, keeps_outcomes.then_some(&mut outcomes));
        let rolls_by_rounds = outcomes.iter().map(|fight| rolls_by_rounds(fight, fight)).sum();
        (Self { tally, rolls_by_rounds }, outcomes)
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.tally.merge(&other.tally);
        self.rolls_by_rounds += other.rolls_by_rounds;
    }
}

impl PairSums {
    /// With more fights added. `outcomes` has the same ones for each variant, in order, a batch at a time.
    pub(super) fn with(mut self, outcomes: &[Vec<Vec<Outcome>>]) -> Self {
        let [before, after] = [self.baseline, self.variant].map(|variant| outcomes[variant].iter().flatten());
        before.zip(after).for_each(|(before, after)| self.add(before, after));
        self
    }

    #[inline]
    fn add(&mut self, before: &Outcome, after: &Outcome) {
        let squared = |before: u32, after: u32| u128::from(u64::from(before.abs_diff(after)).pow(2));
        self.differing += u64::from(before != after);
        self.endings[before.ending as usize][after.ending as usize] += 1;
        self.squared_rounds += squared(before.rounds.into(), after.rounds.into());
        self.squared_rolls += squared(before.total_rolls, after.total_rolls);
        self.squared_all_rolls += squared(before.all_rolls, after.all_rolls);
        self.crossed[0] += rolls_by_rounds(before, after);
        self.crossed[1] += rolls_by_rounds(after, before);
    }

    #[cfg(test)]
    pub(super) fn merge(&mut self, other: &Self) {
        self.differing += other.differing;
        let endings = self.endings.iter_mut().flatten().zip(other.endings.iter().flatten());
        endings.for_each(|(mine, theirs)| *mine += theirs);
        self.crossed = [0, 1].map(|side| self.crossed[side] + other.crossed[side]);
        self.squared_rounds += other.squared_rounds;
        self.squared_rolls += other.squared_rolls;
        self.squared_all_rolls += other.squared_all_rolls;
    }
}

#[inline]
fn rolls_by_rounds(rolls_of: &Outcome, rounds_of: &Outcome) -> u128 {
    u128::from(u64::from(rolls_of.all_rolls) * u64::from(rounds_of.rounds))
}
