//! 95% intervals. They say how sure a figure is; how much fights vary is the standard deviation.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};
use utoipa::ToSchema;

pub const Z_95: f64 = 1.959_963_984_540_054;

/// From this many fights on, Student's t is within 0.02% of the normal value.
pub const LARGE_SAMPLE: u64 = 10_000;

/// A figure and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// An average per fight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Mean {
    pub mean: f64,
    /// With `high`, the 95% interval of the mean. A single fight has none, and both equal the mean.
    pub low: f64,
    pub high: f64,
    /// The standard deviation: how much single fights vary.
    pub sd: f64,
}

/// Sums of a whole number that each fight gives. They are exact, so the order of merging cannot change them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Moments {
    pub sum: u64,
    pub squares: u128,
}

impl Estimate {
    /// The Wilson interval, which also holds when none or all succeed.
    pub fn rate(successes: u64, trials: u64) -> Self {
        if trials == 0 {
            return Self { value: 0.0, low: 0.0, high: 1.0 };
        }
        Self::wilson(successes as f64 / trials as f64, trials as f64, Z_95)
    }

    /// For a share of `n` trials, and `z` standard errors.
    pub(super) fn wilson(value: f64, n: f64, z: f64) -> Self {
        let z2 = z * z;
        let centre = (value + z2 / (2.0 * n)) / (1.0 + z2 / n);
        let half = z * (value * (1.0 - value) / n + z2 / (4.0 * n * n)).sqrt() / (1.0 + z2 / n);
        let low = if value == 0.0 { 0.0 } else { centre - half };
        let high = if value == 1.0 { 1.0 } else { centre + half };
        Self { value, low, high }
    }

    pub fn half_width(self) -> f64 {
        (self.high - self.low) / 2.0
    }
}

impl From<Mean> for Estimate {
    fn from(mean: Mean) -> Self {
        Self { value: mean.mean, low: mean.low, high: mean.high }
    }
}

impl Moments {
    #[inline(always)]
    pub fn add(&mut self, value: u32) {
        self.sum += u64::from(value);
        self.squares += u128::from(u64::from(value) * u64::from(value));
    }

    pub fn merge(&mut self, other: Self) {
        self.sum += other.sum;
        self.squares += other.squares;
    }

    pub fn mean(self, fights: u64) -> Mean {
        let n = fights.max(1) as f64;
        let mean = self.sum as f64 / n;
        if fights < 2 {
            return Mean { mean, low: mean, high: mean, sd: 0.0 };
        }
        let spread = (self.squares * u128::from(fights)).saturating_sub(u128::from(self.sum).pow(2));
        let sd = (spread as f64 / (n * (n - 1.0))).sqrt();
        let half = critical_value(fights) * sd / n.sqrt();
        Mean { mean, low: (mean - half).max(0.0), high: mean + half, sd }
    }
}

pub(super) fn critical_value(fights: u64) -> f64 {
    if fights >= LARGE_SAMPLE {
        return Z_95;
    }
    StudentsT::new(0.0, 1.0, (fights - 1) as f64).map_or(Z_95, |student| student.inverse_cdf(0.975))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_matches_a_worked_example() {
        let rate = Estimate::rate(6153, 10_000);
        assert!((rate.low - 0.6057).abs() < 5e-5 && (rate.high - 0.6248).abs() < 5e-5, "{rate:?}");
    }

    #[test]
    fn intervals_keep_a_width_at_none_and_at_all() {
        let (none, all) = (Estimate::rate(0, 100), Estimate::rate(100, 100));
        assert_eq!((none.low, all.high), (0.0, 1.0));
        assert!((none.high - 0.037).abs() < 1e-3 && (all.low - 0.963).abs() < 1e-3);
    }

    #[test]
    fn a_small_sample_gets_students_wider_interval() {
        let mut moments = Moments::default();
        [8, 9, 10, 11, 12].into_iter().for_each(|rounds| moments.add(rounds));
        let mean = moments.mean(5);
        assert!((mean.sd - 2.5_f64.sqrt()).abs() < 1e-12);
        assert!((mean.high - 10.0 - 2.776 * 0.5_f64.sqrt()).abs() < 1e-3);
    }
}
