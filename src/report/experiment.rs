//! An experiment as a report.

use super::Report;
use super::run::game_title;
use crate::engine::figures;
use crate::engine::ruleset::GAME;
use crate::lab::ExperimentResult;
use crate::workspace::GameHeading;

impl Report {
    pub fn of_experiment(result: &ExperimentResult) -> Self {
        let answer = &result.answer;
        let own = result.scenario[GAME].as_str().and_then(GameHeading::of);
        let game = own.map_or_else(|| game_title(&result.system), |heading| heading.title.to_owned());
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
