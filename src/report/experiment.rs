//! An experiment as a report.

use super::Report;
use crate::engine::{Rulesets, figures};
use crate::lab::ExperimentResult;

impl Report {
    pub fn of_experiment(result: &ExperimentResult) -> Self {
        let answer = &result.answer;
        let game = Rulesets::shipped(&result.system).map_or(&result.system, |ruleset| &ruleset.spec().title);
        let mut report = Self {
            notes: answer.notes.clone(),
            tables: answer.tables.clone(),
            warnings: answer.warnings.clone(),
            ..Self::new(&result.title, &answer.finding).fact("System", game)
        };
        if let Some(mode) = &result.mode {
            report = report.fact("Scenario's mode", mode);
        }
        report = report.targeting("Scenario's targeting", result.targeting.each_ref().map(String::as_str));
        if let Some(seed) = result.seed {
            report = report
                .fact("Fights of each variant", figures::count(answer.trials))
                .fact("In all", figures::count(answer.fights))
                .fact("Seed", seed);
        }
        report.stopped(answer.stopped.as_ref())
    }
}
