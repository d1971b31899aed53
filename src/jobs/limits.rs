//! How much one request may ask for. Work is counted in fighter-rounds: one fighter in one round of one fight.

use std::sync::Arc;

use super::Stop;
use crate::engine::figures::{count, fights};
use crate::engine::{Problems, Scenario, Simulation};

/// A few fights of a few variants tell how long fights are. Their seed is fixed, so that a refusal repeats.
const PILOT_SEED: u64 = 0;
const PILOT_FIGHTERS: u32 = 32;
const PILOT_VARIANTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Fighter-rounds.
    pub work: u64,
    /// Fighters, pairings of kinds of fighter and round limits, added over an experiment's variants. It bounds memory.
    pub size: u64,
}

impl Limits {
    pub const GUEST: Self = Self { work: 50_000_000, size: 20_000 };
    pub const OWNER: Self = Self { work: 10_000_000_000, size: 250_000 };
    /// For the command line, where the user has only themselves to keep waiting.
    pub const NONE: Self = Self { work: u64::MAX, size: u64::MAX };

    /// Refuses a set of variants that is too large to hold. Call it as the set grows.
    pub fn check_size<'a>(self, variants: impl IntoIterator<Item = &'a Scenario>) -> Result<(), Problems> {
        let size = |it: &Scenario| {
            let pairings = it.sides[0].groups.len() * it.sides[1].groups.len();
            u64::from(it.head_count()) + pairings as u64 + u64::from(it.max_rounds)
        };
        if variants.into_iter().map(size).sum::<u64>() <= self.size {
            return Ok(());
        }
        let message = format!(
            "The fighters, pairings of fighters and round limits of these variants add up to more than {}. Try fewer \
             variants, a smaller fight or a lower round limit.",
            count(self.size)
        );
        Err(Problems::one("", message))
    }

    /// The estimated work of playing each simulation until `stop`, or advice if that and `spent` pass the limit.
    pub(super) fn check_work(
        self,
        simulations: &[Arc<Simulation>],
        stop: Stop,
        paired: bool,
        spent: u64,
    ) -> Result<u64, Problems> {
        if self == Self::NONE {
            return Ok(0);
        }
        let per_fight = fighter_rounds(simulations);
        let work = (per_fight * stop.expected_fights(paired) as f64) as u64;
        let room = self.work.saturating_sub(spent);
        if work <= room {
            return Ok(work);
        }
        let fitting = two_digits((room as f64 / per_fight) as u64);
        let (path, advice) = match stop.precision {
            _ if fitting == 0 => ("trials", "Use fewer fighters or a lower round limit".to_owned()),
            Some(_) => ("precision", format!("Accept a wider precision or allow at most {}", fights(fitting))),
            None => ("trials", format!("Ask for at most {}", fights(fitting))),
        };
        let message = format!(
            "This asks for about {} fighter-rounds (fights × fighters × rounds), and the limit here is {}. {advice}, or \
             use the command line, which has no limit.",
            count(two_digits(work.saturating_add(spent)).max(self.work + 1)),
            count(self.work),
        );
        Err(Problems::one(path, message))
    }
}

/// Of one fight of each simulation.
fn fighter_rounds(simulations: &[Arc<Simulation>]) -> f64 {
    let heads = |simulation: &Arc<Simulation>| simulation.scenario().head_count();
    let (mut pilot_work, mut pilot_heads) = (0.0, 0.0);
    for simulation in simulations.iter().step_by(simulations.len().div_ceil(PILOT_VARIANTS).max(1)) {
        let mut tally = simulation.new_tally();
        simulation.run(PILOT_SEED, 0..PILOT_FIGHTERS.div_ceil(heads(simulation)).into(), &mut tally, None);
        pilot_work += f64::from(heads(simulation)) * tally.round_moments().mean(tally.fights).mean;
        pilot_heads += f64::from(heads(simulation));
    }
    pilot_work / pilot_heads * f64::from(simulations.iter().map(heads).sum::<u32>())
}

/// Rounded down to two significant digits.
fn two_digits(number: u64) -> u64 {
    let unit = 10_u64.pow(number.checked_ilog10().unwrap_or(0).saturating_sub(1));
    number / unit * unit
}
