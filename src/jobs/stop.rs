//! When a run ends. A precision is checked only at counts that follow from the results so far, never from the clock,
//! so that a seed stops at the same fight on every machine.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Sums;
use crate::engine::Scenario;
use crate::engine::figures::fights;
use crate::engine::scenario::{DEFAULT_TRIALS, MOST_TRIALS};
use crate::engine::stats::Z_95;

/// JavaScript reads a whole number exactly only below this.
pub const JAVASCRIPT_INTEGERS: u64 = 1 << 53;

/// A precision is checked at multiples of this.
const STEP: u64 = 1000;
/// An early guess at the fights needed is rough, so the count grows at most this much between checks.
const FASTEST_GROWTH: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// The number of fights, or with a precision the most to run.
    pub most: u64,
    /// Percentage points either way.
    pub precision: Option<f64>,
}

/// Why a run ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Stopped {
    pub reason: StopReason,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    /// It ran the number of fights asked for.
    Count,
    /// It reached the precision asked for.
    Precision,
    /// It ran the most fights allowed, short of the precision.
    Limit,
}

pub(super) enum Next {
    /// Check again after `check_at` fights; about `expected` will be needed in all.
    Play {
        check_at: u64,
        expected: u64,
    },
    Stop(Stopped),
}

impl Stop {
    pub fn count(fights: u64) -> Self {
        Self { most: fights, precision: None }
    }

    pub fn of(scenario: &Scenario) -> Self {
        let default = if scenario.precision.is_some() { MOST_TRIALS } else { DEFAULT_TRIALS };
        Self { most: scenario.trials.unwrap_or(default), precision: scenario.precision }
    }

    /// The fights that it takes at worst: an even fight, or the difference of two that share nothing.
    pub fn expected_fights(self, paired: bool) -> u64 {
        let variance = if paired { 0.5 } else { 0.25 };
        let needed = |points: f64| whole_steps(variance * (100.0 * Z_95 / points).powi(2));
        self.precision.map_or(self.most, |points| needed(points).min(self.most))
    }

    pub(super) fn next(self, sums: &Sums) -> Next {
        let (played, so_many) = (sums.fights, fights(sums.fights));
        let stop = |reason, message| Next::Stop(Stopped { reason, message });
        let Some(wanted) = self.precision else {
            return if played < self.most {
                Next::Play { check_at: self.most, expected: self.most }
            } else {
                stop(StopReason::Count, format!("Ran the {so_many} asked for."))
            };
        };
        if played == 0 {
            return Next::Play {
                check_at: STEP.min(self.most),
                expected: self.expected_fights(!sums.pairs.is_empty()),
            };
        }
        let reached = sums.widest_interval();
        if reached <= wanted {
            stop(
                StopReason::Precision,
                format!("Stopped after {so_many}, with every win rate within ±{wanted} points."),
            )
        } else if played >= self.most {
            let shortfall = format!("at ±{reached:.2} points, short of ±{wanted}. Allow more fights to reach it.");
            stop(StopReason::Limit, format!("Stopped at the limit of {so_many}, {shortfall}"))
        } else {
            let expected = whole_steps(played as f64 * (reached / wanted).powi(2)).max(played + STEP).min(self.most);
            Next::Play { check_at: expected.min(played * FASTEST_GROWTH), expected }
        }
    }
}

fn whole_steps(fights: f64) -> u64 {
    ((fights / STEP as f64).ceil() as u64).saturating_mul(STEP)
}
