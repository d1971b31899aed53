//! What the engine found when it played a suggestion against the original, on the same seeds.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::figures;
use crate::engine::stats::Estimate;
use crate::engine::table::Unit;
use crate::jobs::{Difference, Verdict};
use crate::lab::Comparison;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MeasuredEffect {
    pub seed: u64,
    pub trials: u64,
    pub figures: Vec<MeasuredFigure>,
    /// What the changed fight warns of and the original does not.
    pub warnings: Vec<String>,
    /// The pinned targets whose figures it moves.
    pub targets: Vec<TargetMove>,
    /// The effect on all pinned targets, in a sentence.
    pub targets_summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MeasuredFigure {
    /// `win_rate`, `second_win_rate`, `rounds`, `rolls` or `rolls_per_round`.
    pub key: String,
    pub label: String,
    pub before: Estimate,
    pub after: Estimate,
    pub change: Difference,
    pub words: FigureWords,
}

/// The same figures as they are shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct FigureWords {
    pub before: String,
    pub after: String,
    pub change: String,
    /// Why the change is not to be believed, if it is not.
    pub doubt: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TargetMove {
    pub key: String,
    pub name: String,
    /// `holds`, `too_close`, `drifted` or `cannot_run`.
    pub before: String,
    pub after: String,
    /// Those that the target has expectations of.
    pub figures: Vec<MeasuredFigure>,
}

impl MeasuredEffect {
    /// Of one of a comparison's variants. Its effect on targets is added later.
    pub fn new(comparison: &Comparison, variant: usize, sides: [&str; 2], warnings: Vec<String>) -> Self {
        Self {
            seed: comparison.seed,
            trials: comparison.trials,
            figures: MeasuredFigure::all(comparison, variant, sides),
            warnings,
            targets: Vec::new(),
            targets_summary: String::new(),
        }
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("Measured over {} of seed {}:", figures::fights(self.trials), self.seed)];
        lines.extend(self.figures.iter().map(|figure| format!("- {}", figure.text())));
        lines.extend(self.warnings.iter().map(|warning| format!("- Warning: {warning}")));
        lines.push(format!("- {}", self.targets_summary));
        lines.extend(self.targets.iter().map(|target| {
            let figures: Vec<String> = target.figures.iter().map(MeasuredFigure::text).collect();
            let verdicts = format!("{} -> {}", target.before, target.after).replace('_', " ");
            format!("- Target \"{}\": {verdicts}. {}", target.name, figures.join("; "))
        }));
        lines
    }
}

impl MeasuredFigure {
    fn all(comparison: &Comparison, variant: usize, sides: [&str; 2]) -> Vec<Self> {
        let (old, new) = (&comparison.baseline, &comparison.variants[variant].figures);
        let effect = &comparison.variants[variant].effect;
        let wins = sides.map(|side| format!("Wins for {side}"));
        let (rate, mean) = (Self::rate, Self::mean);
        vec![
            rate("win_rate", &wins[0], [old.win_rate, new.win_rate], effect.win_rate),
            rate("second_win_rate", &wins[1], [old.second_win_rate, new.second_win_rate], effect.second_win_rate),
            mean("rounds", "Rounds", [old.rounds, new.rounds], effect.rounds),
            mean("rolls", "Rolls per fight", [old.all_rolls, new.all_rolls], effect.all_rolls),
            mean(
                "rolls_per_round",
                "Rolls per round",
                [old.rolls_per_round, new.rolls_per_round],
                effect.rolls_per_round,
            ),
        ]
    }

    pub fn rate(key: &str, label: &str, before_and_after: [Estimate; 2], change: Difference) -> Self {
        Self::new(key, label, [Unit::Rate, Unit::RateChange], before_and_after, change)
    }

    pub fn mean(key: &str, label: &str, before_and_after: [Estimate; 2], change: Difference) -> Self {
        Self::new(key, label, [Unit::Number, Unit::NumberChange], before_and_after, change)
    }

    fn new(key: &str, label: &str, units: [Unit; 2], [before, after]: [Estimate; 2], change: Difference) -> Self {
        let words = FigureWords {
            before: figures::figure(units[0], &before.into()),
            after: figures::figure(units[0], &after.into()),
            change: match change.verdict {
                Verdict::Identical => "none".to_owned(),
                _ => figures::figure(units[1], &Estimate::from(change).into()),
            },
            doubt: (change.verdict == Verdict::Unclear).then(|| "cannot be told from none".to_owned()),
        };
        Self { key: key.to_owned(), label: label.to_owned(), before, after, change, words }
    }

    fn text(&self) -> String {
        let FigureWords { before, after, change, doubt } = &self.words;
        let doubt = doubt.as_ref().map(|doubt| format!(", which {doubt}")).unwrap_or_default();
        format!("{}: {before} -> {after} (change: {change}{doubt})", self.label)
    }
}
