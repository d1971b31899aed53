//! A target's figures beside what it expects, and the verdict on them.
//!
//! A figure holds when its whole 95% interval is within the tolerance, and has drifted when the whole interval is
//! outside it. Anything else is too close to call, so chance alone seldom raises an alarm or hides one.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use crate::engine::stats::Estimate;
use crate::engine::table::Unit;
use crate::engine::{Problems, Simulation, figures};
use crate::jobs::{Figures, RunError, Runner};
use crate::workspace::{Expectation, Holding, Quantity, Target};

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
    /// The win rate, the rounds and the rolls, whether pinned or not, then the pinned metrics. None if it cannot run.
    pub figures: Vec<TargetFigure>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct TargetFigure {
    pub quantity: Quantity,
    /// The key of one of the target's `metrics`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metric: Option<String>,
    pub label: String,
    pub measured: Estimate,
    /// The same in words: "68.2% ± 0.3".
    pub measured_text: String,
    pub expected: Option<Expectation>,
    /// The same as a range: "66–70%".
    pub expected_text: Option<String>,
    pub verdict: Option<TargetVerdict>,
}

impl TargetVerdict {
    pub fn of(measured: Estimate, Expectation { value, tolerance }: Expectation) -> Self {
        match Holding::of(measured, &(value - tolerance..=value + tolerance)) {
            Holding::Holds => Self::Holds,
            Holding::TooClose => Self::TooClose,
            Holding::Fails => Self::Drifted,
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

    pub(super) fn of(target: &Target, played: &Figures, metrics: Vec<TargetFigure>) -> Self {
        let mut figures = TargetFigure::all(played, |quantity| target.expectation(quantity));
        figures.extend(metrics);
        Self { verdict: figures.iter().filter_map(|it| it.verdict).max().unwrap_or(TargetVerdict::Holds), figures }
    }
}

impl TargetFigure {
    pub(super) fn all(played: &Figures, expectation: impl Fn(Quantity) -> Option<Expectation>) -> Vec<Self> {
        let figure = |(quantity, measured): (Quantity, Estimate)| {
            let measured_text =
                if quantity == Quantity::WinRate { figures::rate(measured) } else { figures::number(measured) };
            let expected = expectation(quantity);
            Self {
                quantity,
                metric: None,
                label: quantity.label().to_owned(),
                measured,
                measured_text,
                expected,
                expected_text: expected.map(|expected| quantity.show(expected)),
                verdict: expected.map(|expected| TargetVerdict::of(measured, expected)),
            }
        };
        Quantity::ALL.into_iter().zip([played.win_rate, played.rounds, played.rolls]).map(figure).collect()
    }

    /// The target's pinned metrics. They take a run of their own, since their intervals need a whole result.
    pub(super) fn of_metrics(
        runner: &Runner,
        target: &Target,
        simulation: &Arc<Simulation>,
    ) -> Result<Vec<Self>, RunError> {
        if target.metrics.is_empty() {
            return Ok(Vec::new());
        }
        let run = runner.run(simulation)?;
        let result = simulation.result(run.seed, &run.tally);
        let figure = |(key, &expected): (&String, &Expectation)| -> Result<Self, RunError> {
            let fault = |message: String| Problems::one(format!("metrics.{key}"), message);
            let metric = simulation.measurable(key, &[]).map_err(fault)?;
            let measured =
                result.measure(&metric.key).ok_or_else(|| fault("No fight had anything to measure for it.".into()))?;
            let shown_like = if metric.unit == Unit::Rate { Quantity::WinRate } else { Quantity::Metric };
            Ok(Self {
                quantity: Quantity::Metric,
                metric: Some(key.clone()),
                label: if key.contains('.') { format!("{} ({})", metric.label, metric.group) } else { metric.label },
                measured,
                measured_text: figures::figure(metric.unit, &measured.into()),
                expected: Some(expected),
                expected_text: Some(shown_like.show(expected)),
                verdict: Some(TargetVerdict::of(measured, expected)),
            })
        };
        target.metrics.iter().map(figure).collect()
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
