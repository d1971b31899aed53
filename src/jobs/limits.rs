//! How much one request may ask for. Work is counted in fighter-rounds: one fighter in one round of one fight.

use super::Stop;
use crate::engine::figures::{count, fights};
use crate::engine::scenario::Side;
use crate::engine::{Problems, Scenario, Simulation};

/// A run that might pass the limit first plays at most this much, to learn how long its fights are.
const PILOT_WORK: u64 = 1_000_000;
/// That estimate can be a little out, so a run that was accepted may pass the limit by this share of it.
const LEEWAY: f64 = 0.25;
/// And so a count that is advised leaves a little room.
const ADVISED_SHARE: f64 = 0.97;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Fighter-rounds.
    pub work: u64,
    /// Fighters, pairings of kinds of fighter and round limits, added over an experiment's variants. It bounds memory.
    /// It also bounds planning, as the roster lines and library entries that are read to make the variants.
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
            let party = &it.sides[0];
            let against = |foes: &Side| {
                u64::from(party.head_count() + foes.head_count()) + (party.groups.len() * foes.groups.len()) as u64
            };
            it.all_sides().skip(1).map(against).sum::<u64>() + u64::from(it.most_rounds())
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

    pub(super) fn check_reading(self, records: u64) -> Result<(), Problems> {
        if records <= self.size {
            return Ok(());
        }
        let message = format!(
            "Making these variants takes reading more than {} roster lines and library entries. Try fewer variants, or \
             a smaller fight or library.",
            count(self.size)
        );
        Err(Problems::one("", message))
    }

    /// How many fights to play before it is known whether `fights` fit. None if they fit however long they are.
    pub(super) fn pilot(self, most_a_fight: u64, fights: u64, spent: u64) -> Option<u64> {
        let room = self.work.saturating_sub(spent);
        let might_pass = self != Self::NONE && most_a_fight.saturating_mul(fights) > room;
        might_pass.then(|| (PILOT_WORK.min(room) / most_a_fight).max(1))
    }

    pub(super) fn is_overrun(self, spent: u64) -> bool {
        spent as f64 > self.work as f64 * (1.0 + LEEWAY)
    }

    /// Refuses a run of `expected` fights at this cost each, if that and what earlier runs `spent` pass the limit.
    pub(super) fn check_work(self, a_fight: f64, expected: u64, stop: Stop, spent: u64) -> Result<(), Problems> {
        let (work, room) = ((a_fight * expected as f64) as u64, self.work.saturating_sub(spent));
        if work <= room {
            return Ok(());
        }
        let fitting = two_digits((ADVISED_SHARE * room as f64 / a_fight) as u64);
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

    /// For a run that was stopped part way.
    pub(super) fn overrun(self) -> Problems {
        let message = format!(
            "These fights ran longer than the first ones, and passed the limit of {} fighter-rounds (fights × fighters \
             × rounds). Ask for fewer fights or a lower round limit, or use the command line, which has no limit.",
            count(self.work)
        );
        Problems::one("trials", message)
    }
}

/// The work of so many rounds of a simulation. Limits and batches both count by this alone.
pub fn work_of(simulation: &Simulation, rounds: u64) -> u64 {
    rounds.saturating_mul(simulation.scenario().head_count().into()).saturating_mul(simulation.weight())
}

/// Rounded down to two significant digits.
fn two_digits(number: u64) -> u64 {
    let unit = 10_u64.pow(number.checked_ilog10().unwrap_or(0).saturating_sub(1));
    number / unit * unit
}
