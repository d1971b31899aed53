//! What a rule that is being written does to a fight: the same fights with it and without it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::SourceKind;
use crate::engine::log::{Line, LoggedFighter};
use crate::engine::rulebook::{ABILITIES, source_in};
use crate::engine::ruleset::{GAME, WrittenRule, name_of};
use crate::engine::scenario::apply_changes;
use crate::engine::table::{Cell, Unit};
use crate::engine::{
    Change, FightLog, Problems, Record, Ruleset, Rulesets, RunResult, Scenario, Simulation, Table, Warning, figures,
};
use crate::jobs::{RunError, Runner, Stop, Study, Sums};
use crate::lab::claims;
use crate::report::TableView;
use crate::studio::Studio;

/// The same dice each time, so that a figure moves only when the rule does.
pub(super) const SEED: u64 = 1;
/// Fights times fighters, which keeps the answer quick for a fight of any size.
const EFFORT: u64 = 20_000;
const FEWEST_FIGHTS: u64 = 100;
const FIGHTERS_REPLAYED: u64 = 300;
const GAME_FIGHTS: u64 = 2000;
const GAME_ROUNDS: usize = 2;
const MOST_EXCERPTS: usize = 3;
const LINES_AROUND: usize = 2;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TrialRequest {
    /// `ability` or `house_rule`. If nobody in the fight has an ability, the first side gets it.
    pub(super) kind: SourceKind,
    #[serde(default)]
    pub(super) key: String,
    /// Its `name`, `source` and `parameters`, or a house rule's form.
    #[schema(value_type = Object, example = json!({"name": "Fury", "source": "before attack\n  add 1"}))]
    pub(super) rule: Record,
    #[schema(value_type = Object, example = json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "roshan"}]}]}))]
    pub(super) scenario: Value,
    /// Edits to the scenario's rules that are not saved yet.
    #[serde(default)]
    pub(super) changes: Vec<Change>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = RuleTrial)]
pub struct Trial {
    /// The fight, who has the rule, and how many fights were played.
    pub setting: String,
    pub finding: String,
    /// The odds without it and with it, and then how often it fired.
    tables: Vec<TableView>,
    pub(super) warnings: Vec<Warning>,
    fighters: Vec<LoggedFighter>,
    /// Moments of those fights where it acted.
    excerpts: Vec<Excerpt>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = LogExcerpt)]
struct Excerpt {
    trial: u64,
    round: u16,
    lines: Vec<Line>,
}

impl Studio {
    /// Blocks until the fights are played.
    pub fn try_rule(&self, runner: &Runner, request: &TrialRequest) -> Result<Trial, RunError> {
        let no_rule = || Problems::one("kind", "Choose ability or house_rule. A game is tried by running a scenario.");
        let rule = request.kind.rule(&request.key).ok_or_else(no_rule)?;
        let (with, is_lent) = with_rule(request, &rule, &self.rulesets)?;
        let off = with.ruleset.with_changes(&[Change::new(rule.path(), false)])?;
        let without = Simulation::new(Scenario { ruleset: off, ..with.clone() })?;
        let simulations = vec![Arc::new(without), Arc::new(Simulation::new(with)?)];
        let (with, scenario) = (Arc::clone(&simulations[1]), simulations[1].scenario().clone());
        runner.limits().check_size([&scenario; 2])?;

        let head_count = u64::from(scenario.head_count());
        let stop = Stop::count((EFFORT / head_count).max(FEWEST_FIGHTS));
        let (sums, _) = runner.run_study(&Study { simulations, pairs: vec![(0, 1)], seed: SEED, stop }, |_| {})?;
        let result = with.result(SEED, &sums.variants[1].tally);
        let (name, sides) = (rule.record_in(&scenario.ruleset).map_or("", name_of), scenario.side_names());
        let fired = result.metrics.get("fired").cloned().map(|mut table| {
            table.rows.retain(|row| row.first() == Some(&Cell::from(name)));
            TableView::of("fired", &table)
        });

        // A modifier goes by its own label, if it has one.
        let source = rule.record_in(&scenario.ruleset).map_or("", source_in);
        let own_labels = source.split(" as \"").skip(1).filter_map(|rest| rest.split('"').next());
        let labels: Vec<&str> = own_labels.chain([name]).collect();
        let (mut fighters, mut excerpts) = (Vec::new(), Vec::new());
        for trial in 0..(FIGHTERS_REPLAYED / head_count).max(1) {
            runner.check_cancelled()?;
            let log = with.replay(SEED, trial);
            excerpts.extend(excerpt(&log, &labels));
            fighters = log.fighters;
            if excerpts.len() == MOST_EXCERPTS {
                break;
            }
        }
        let lent = if is_lent { format!(", with the ability given to {}", sides[0]) } else { String::new() };
        let odds = TableView::of("odds", &odds(&sums, sides));
        Ok(Trial {
            setting: format!("{}{lent}: {} each way.", scenario.title(), figures::fights(sums.fights)),
            finding: sums.effects().iter().map(|it| claims::change(&format!("“{name}”"), it, sides, None)).collect(),
            tables: [odds].into_iter().chain(fired.filter(|table| !table.rows.is_empty())).collect(),
            warnings: result.warnings.into_iter().filter(|it| it.path.starts_with(&rule.path())).collect(),
            fighters,
            excerpts,
        })
    }

    /// A new game's trial: two fighters who have all its defaults.
    pub(super) fn try_game(&self, runner: &Runner, source: &str) -> Result<(Trial, RunResult), RunError> {
        Ruleset::of_game(source, "source")?;
        let side = |name| json!({"fighters": [{"name": name}]});
        let duel = json!({GAME: source, "sides": [side("First"), side("Second")]});
        let simulation = Arc::new(Simulation::read(&duel, &self.rulesets)?);
        let result = simulation.result(SEED, &runner.run_with(&simulation, SEED, Stop::count(GAME_FIGHTS))?.tally);
        let FightLog { fighters, rounds, .. } = simulation.replay(SEED, 0);
        let opening =
            rounds.into_iter().take(GAME_ROUNDS).map(|it| Excerpt { trial: 0, round: it.number, lines: it.lines });
        let trial = Trial {
            setting: format!("Two fighters with the game's default stats: {}.", figures::fights(GAME_FIGHTS)),
            finding: claims::run(&result),
            tables: Vec::new(),
            warnings: result.warnings.clone(),
            fighters,
            excerpts: opening.collect(),
        };
        Ok((trial, result))
    }
}

/// The fight with the rule on, and whether the first side had to be given it.
pub(super) fn with_rule(
    request: &TrialRequest,
    rule: &WrittenRule,
    rulesets: &Rulesets,
) -> Result<(Scenario, bool), Problems> {
    let mut record = request.rule.clone();
    record.insert("enabled".to_owned(), json!(true));
    let changes: Vec<Change> = request.changes.iter().cloned().chain([Change::new(rule.path(), record)]).collect();
    let mut scenario = Scenario::read(&apply_changes(&request.scenario, &changes, rulesets)?, rulesets)?;
    let WrittenRule::Ability(key) = rule else { return Ok((scenario, false)) };
    let is_lent = !scenario.abilities_carried().contains(key);
    for group in scenario.sides[0].groups.iter_mut().filter(|_| is_lent) {
        Arc::make_mut(&mut group.values)[ABILITIES].as_array_mut().into_iter().for_each(|it| it.push(json!(key)));
    }
    Ok((scenario, is_lent))
}

fn odds(sums: &Sums, sides: [&str; 2]) -> Table {
    let row = |(variant, label): (usize, &str)| {
        let it = sums.figures(variant);
        vec![label.into(), it.win_rate.into(), it.second_win_rate.into(), it.rounds.into()]
    };
    let table = Table::new("Who wins", "").column("rule", "Rule", Unit::Text).side_columns(sides, Unit::Rate);
    table.column("rounds", "Rounds", Unit::Number).rows([(0, "Off"), (1, "On")].map(row))
}

/// The first line that names the rule, with those around it.
fn excerpt(log: &FightLog, labels: &[&str]) -> Option<Excerpt> {
    let names_it = |line: &Line| {
        let of_roll =
            line.roll.iter().flat_map(|it| it.modifiers.iter().chain(&it.target).map(|it| &it.name).chain(&it.notes));
        let name = labels.last().copied().unwrap_or_default();
        line.text.contains(name)
            || of_roll.into_iter().any(|text| text.contains(name) || labels.contains(&text.as_str()))
    };
    log.rounds.iter().find_map(|round| {
        let at = round.lines.iter().position(names_it)?;
        let first = at.saturating_sub(LINES_AROUND.min(round.lines[at].depth.into()));
        let following = round.lines[at + 1..].iter().take(LINES_AROUND).take_while(|line| line.depth > 0);
        let lines = round.lines[first..=at].iter().chain(following).cloned().collect();
        Some(Excerpt { trial: log.trial, round: round.number, lines })
    })
}
