//! Intervals for a ratio of two counts, such as hits over attacks.
//!
//! The rolls of one fight lean on each other, so they are not so many independent trials. Fights are. The first fights
//! of a run are therefore tallied in groups too, and how the ratio differs between groups says how sure it is.

use serde::Serialize;

use super::interval::{Estimate, critical_value};

/// The fights before this number are grouped.
const GROUPED_FIGHTS: u64 = 2000;
/// Each group adds a tenth to the fights before it, so that a run of any length has some twenty that weigh much.
const GROWTH: u64 = 10;
/// Fewer events than this among the grouped fights say too little of how they cluster.
const FEW_EVENTS: u64 = 30;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(into = "Option<f64>")]
pub struct Ratio {
    pub part: u64,
    pub whole: u64,
}

/// How a ratio varies between fights.
pub struct Spread {
    /// The variance that a run of one fight would have.
    variance: f64,
    /// The standard errors that make a 95% interval.
    margin: f64,
    events: u64,
}

/// The fights of each group.
pub fn groups() -> impl Iterator<Item = std::ops::Range<u64>> {
    let after = |start: u64| (start < GROUPED_FIGHTS).then(|| start..start + (start / GROWTH).max(1));
    std::iter::successors(after(0), move |group| after(group.end))
}

impl From<Ratio> for Option<f64> {
    fn from(Ratio { part, whole }: Ratio) -> Self {
        (whole > 0).then(|| part as f64 / whole as f64)
    }
}

impl Spread {
    /// From each group's number of fights and its ratio.
    pub fn of(groups: &[(u64, Ratio)]) -> Self {
        let sum = |of: fn(&(u64, Ratio)) -> u64| groups.iter().map(of).sum::<u64>();
        let (fights, events, whole) = (sum(|it| it.0) as f64, sum(|it| it.1.part), sum(|it| it.1.whole) as f64);
        if groups.len() < 2 || whole == 0.0 {
            return Self { variance: 0.0, margin: critical_value(u64::MAX), events: 0 };
        }
        let scatter = groups.iter().map(|&(size, it)| {
            (it.part as f64 - events as f64 / whole * it.whole as f64).powi(2) / (1.0 - size as f64 / fights)
        });
        // Satterthwaite's count of groups, for unequal ones.
        let weighty = (fights * fights / sum(|it| it.0 * it.0) as f64).round().max(2.0) as u64;
        Self { variance: scatter.sum::<f64>() / (whole * whole) * fights, margin: critical_value(weighty), events }
    }

    /// A share, over a run of so many fights: Wilson's interval for as many independent rolls as these are worth.
    pub fn rate(&self, all: Ratio, fights: u64) -> Estimate {
        let value = all.part as f64 / all.whole as f64;
        if value > 1.0 {
            return self.mean(all, fights);
        }
        let worth = value * (1.0 - value) * fights as f64 / self.variance;
        let trials = if worth.is_normal() { worth } else { fights as f64 };
        Estimate::wilson(value, trials.min(all.whole as f64), self.margin)
    }

    /// An average, over a run of so many fights.
    pub fn mean(&self, all: Ratio, fights: u64) -> Estimate {
        let value = all.part as f64 / all.whole as f64;
        let of_rare_events = if self.events < FEW_EVENTS { value / all.whole as f64 } else { 0.0 };
        let half = self.margin * (self.variance / fights as f64).max(of_rare_events).sqrt();
        Estimate { value, low: (value - half).max(0.0), high: value + half }
    }
}
