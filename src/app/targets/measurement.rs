//! A target's figures beside what it expects, and the verdict on them.
//!
//! A figure holds when its whole 95% interval is within the tolerance, and has drifted when the whole interval is
//! outside it. Anything else is too close to call, so chance alone seldom raises an alarm or hides one.

use serde::Serialize;
use utoipa::ToSchema;

use crate::engine::figures;
use crate::engine::stats::Estimate;
use crate::jobs::Figures;
use crate::workspace::{Expectation, Quantity, Target};

/// Far less than any interval, and more than the error in adding two decimals.
const ROUNDING: f64 = 1e-12;

/// From best to worst. A target's verdict is the worst of its figures'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TargetVerdict {
    Holds,
    TooClose,
    Drifted,
    /// Its scenario cannot be played under the present rules.
    CannotRun,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = TargetMeasurement)]
pub struct Measurement {
    pub verdict: TargetVerdict,
    /// The win rate, the rounds and the rolls, whether pinned or not. None if it cannot run.
    pub figures: Vec<TargetFigure>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct TargetFigure {
    pub quantity: Quantity,
    pub label: &'static str,
    pub measured: Estimate,
    /// The same in words: "68.2% ± 0.3".
    pub measured_text: String,
    pub expected: Option<Expectation>,
    /// The same as a range: "66–70%".
    pub expected_text: Option<String>,
    pub verdict: Option<TargetVerdict>,
}

impl TargetVerdict {
    pub fn of(measured: Estimate, expected: Expectation) -> Self {
        let reach = expected.tolerance + ROUNDING;
        let (least, most) = (expected.value - reach, expected.value + reach);
        if least <= measured.low && measured.high <= most {
            Self::Holds
        } else if measured.high < least || most < measured.low {
            Self::Drifted
        } else {
            Self::TooClose
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::TooClose => "too close to call",
            Self::Drifted => "drifted",
            Self::CannotRun => "cannot run",
        }
    }
}

impl Measurement {
    pub(super) const CANNOT_RUN: Self = Self { verdict: TargetVerdict::CannotRun, figures: Vec::new() };

    pub(super) fn of(target: &Target, played: &Figures) -> Self {
        let figures = TargetFigure::all(played, |quantity| target.expectation(quantity));
        Self { verdict: figures.iter().filter_map(|it| it.verdict).max().unwrap_or(TargetVerdict::Holds), figures }
    }
}

impl TargetFigure {
    pub(super) fn all(played: &Figures, expectation: impl Fn(Quantity) -> Option<Expectation>) -> Vec<Self> {
        let figure = |quantity| {
            let (measured, measured_text) = match quantity {
                Quantity::WinRate => (played.win_rate, figures::rate(played.win_rate)),
                Quantity::Rounds => (played.rounds, figures::number(played.rounds)),
                Quantity::Rolls => (played.rolls, figures::number(played.rolls)),
            };
            let expected = expectation(quantity);
            Self {
                quantity,
                label: quantity.label(),
                measured,
                measured_text,
                expected,
                expected_text: expected.map(|expected| quantity.show(expected)),
                verdict: expected.map(|expected| TargetVerdict::of(measured, expected)),
            }
        };
        Quantity::ALL.map(figure).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_interval_decides_the_verdict() {
        let verdict = |low: f64, high: f64| {
            let measured = Estimate { value: low.midpoint(high), low, high };
            TargetVerdict::of(measured, Expectation { value: 0.7, tolerance: 0.1 })
        };
        assert_eq!([verdict(0.69, 0.71), verdict(0.6, 0.8)], [TargetVerdict::Holds; 2]);
        assert_eq!([verdict(0.59, 0.63), verdict(0.79, 0.83), verdict(0.5, 0.9)], [TargetVerdict::TooClose; 3]);
        assert_eq!([verdict(0.55, 0.59), verdict(0.81, 0.85)], [TargetVerdict::Drifted; 2]);
    }
}
