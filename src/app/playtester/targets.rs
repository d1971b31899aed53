//! What applying a suggestion would do to the designer's pinned targets.

use super::apply::rules_with;
use crate::app::App;
use crate::app::targets::{TargetEffect, TargetVerdict, measure_effect};
use crate::engine::names::{counted, listed};
use crate::jobs::{RunError, Runner};
use crate::playtester::{MeasuredFigure, Suggestion, TargetMove};
use crate::workspace::Quantity;

impl App {
    /// The targets that it moves, and a sentence about them all.
    pub(super) fn effect_on_targets(
        &self,
        runner: &Runner,
        suggestion: &Suggestion,
        system: &str,
    ) -> Result<(Vec<TargetMove>, String), RunError> {
        let workspace = self.workspace();
        let none = |summary: &str| Ok((Vec::new(), summary.to_owned()));
        if suggestion.game_changes.is_empty() {
            return none("It changes only this fight, so no pinned target moves.");
        }
        if !workspace.targets().values().any(|target| target.system == system) {
            return none("No targets are pinned for this game.");
        }
        let after = rules_with(suggestion, system, workspace.rulesets()).map_err(RunError::Invalid);
        let mut effects = match after.and_then(|after| measure_effect(runner, &workspace, &after)) {
            Err(RunError::Invalid(problems)) => return none(&format!("The targets were not measured. {problems}")),
            effects => effects?,
        };
        effects.retain(|target| target.effect.is_none_or(|effect| !effect.is_identical()));
        Ok((effects.iter().map(target_move).collect(), summary(&effects)))
    }
}

fn summary(moved: &[TargetEffect]) -> String {
    if moved.is_empty() {
        return "No pinned target moves.".to_owned();
    }
    let outcomes = [
        (TargetVerdict::Drifted, "would be out of tolerance"),
        (TargetVerdict::CannotRun, "could not run"),
        (TargetVerdict::TooClose, "would be too close to call"),
        (TargetVerdict::Holds, "would hold"),
    ];
    let clause = |(verdict, words)| {
        let count = moved.iter().filter(|target| target.after.verdict == verdict).count();
        (count > 0).then(|| format!("{count} {words}"))
    };
    let clauses: Vec<String> = outcomes.into_iter().filter_map(clause).collect();
    format!("It touches {}: {}.", counted(moved.len() as i64, "pinned target"), listed(&clauses))
}

fn target_move(target: &TargetEffect) -> TargetMove {
    let pinned = target.before.figures.iter().zip(&target.after.figures).filter_map(|(before, after)| {
        let label = format!("{} (expected {})", before.label, before.expected_text.as_ref()?);
        let (key, both, effect) = (before.quantity.key(), [before.measured, after.measured], target.effect?);
        Some(match before.quantity {
            Quantity::WinRate => MeasuredFigure::rate(key, &label, both, effect.win_rate),
            Quantity::Rounds => MeasuredFigure::mean(key, &label, both, effect.rounds),
            Quantity::Rolls => MeasuredFigure::mean(key, &label, both, effect.rolls),
            // It counts in the verdict, but has no paired difference to show.
            Quantity::Metric => return None,
        })
    });
    let name = |verdict: TargetVerdict| serde_json::json!(verdict).as_str().unwrap_or_default().to_owned();
    TargetMove {
        key: target.key.clone(),
        name: target.name.clone(),
        before: name(target.before.verdict),
        after: name(target.after.verdict),
        figures: pinned.collect(),
    }
}
