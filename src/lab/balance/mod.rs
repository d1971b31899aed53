//! Balance: the head count or stat that gives an even fight, or a wanted win rate or length.
//!
//! The search picks values by their luck as well as their merit, so the answer's figures come from fresh seeds.

mod goal;
mod search;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::claims::{Idle, Target};
use super::kept::{just_so_many, seed_json};
use super::setup::{blame, side_names};
use super::{Answer, Setup, settings};
use crate::engine::table::{ChartKind, Table, Unit};
use crate::engine::{Change, Problems, figures};
use crate::jobs::{RunError, Stop, Study};
use goal::{Goal, Tried};

const MOST_SEARCH_FIGHTS: u64 = 10_000;
/// For the estimate of the work, made before the first step.
const USUAL_STEPS: u64 = 8;
const MOST_CONFIRMED: u64 = 4;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = BalanceRequest)]
pub struct Request {
    #[schema(value_type = Object)]
    pub scenario: Value,
    /// A setting that is a whole number. By default, the head count of the second side's first fighter.
    pub path: Option<String>,
    /// The wanted win rate of the first side, between 0 and 1. Without it or `rounds`, an even fight is wanted.
    pub win_rate: Option<f64>,
    /// The wanted average length.
    pub rounds: Option<f64>,
    /// Another figure to aim at, such as `anyone_falls`. A scenario's options list them.
    pub measure: Option<String>,
    /// What that should come to. A rate is between 0 and 1.
    pub value: Option<f64>,
    /// With `to`, the range to search: by default, all that the setting allows.
    pub from: Option<i64>,
    pub to: Option<i64>,
}

pub(super) fn run(setup: &Setup<'_>, request: &Request) -> Result<Answer, RunError> {
    let (goal, mut search) = Goal::of(setup, request)?;
    let (runner, planned) = (setup.lab.runner, setup.stop.expected_fights(false));
    let mut searched = Tried { figures: BTreeMap::new(), seed: setup.seed, fights: planned.min(MOST_SEARCH_FIGHTS) };
    let expected = Stop::count(USUAL_STEPS * searched.fights + MOST_CONFIRMED * planned);
    runner.announce(std::slice::from_ref(&setup.base), expected).map_err(|_| too_much())?;

    let mut played = vec![Arc::clone(&setup.base)];
    while let Some(value) = search.next_value() {
        runner.check_cancelled()?;
        let simulation = match setup.variant(&goal.changes(value)) {
            Ok(simulation) => simulation,
            Err(_) if search.rule_out(value) => continue,
            Err(problems) => return Err(blame("path", problems, setup.settings()).into()),
        };
        let study = Study {
            simulations: vec![Arc::clone(&simulation)],
            pairs: Vec::new(),
            seed: setup.seed,
            stop: Stop::count(searched.fights),
        };
        let figures = goal.gauge.figures(&setup.study_runner().run_study(&study, |_| {})?.0, 0, &simulation);
        if goal.gauge.reading(&figures).is_none() {
            if search.rule_out(value) {
                continue;
            }
            let message = format!("At {value}, these fights have nothing to measure for it. Search another range.");
            return Err(Problems::one("measure", message).into());
        }
        search.record(value, goal.miss(&figures));
        searched.figures.insert(value, figures);
        played.push(simulation);
        let so_far = Answer::new(format!("Searching: {} comes nearest so far.", search.nearest()));
        setup.share(with_table(so_far, "search", &goal, &searched, &side_names(&played), setup.stop));
    }

    let around = search.crossing().unwrap_or((search.nearest(), search.nearest()));
    let values = (around.0 - 1..=around.1 + 1).filter(|value| search.range().contains(value));
    let (values, simulations): (Vec<i64>, Vec<_>) =
        values.filter_map(|it| Some((it, setup.variant(&goal.changes(it)).ok()?))).unzip();
    let sides = side_names(&[&played[..], &simulations].concat());
    // Neighbouring seeds share no fights.
    let study = Study { simulations, pairs: Vec::new(), seed: setup.seed ^ 1, stop: setup.stop };
    let title = |place: usize| Some(format!("{} {}", settings::label(&goal.setting), values[place]));
    setup.play(&study, title, |played| {
        let figures =
            study.simulations.iter().enumerate().map(|(place, it)| goal.gauge.figures(played.sums, place, it));
        let figures = values.iter().copied().zip(figures).collect();
        let confirmed = Tried { figures, seed: study.seed, fights: played.sums.fights };
        let answer = Answer::new(if searched.are_all_alike() && confirmed.are_all_alike() {
            Idle::of_setting(&settings::label(&goal.setting), played.why_idle(&[(0, values.len() - 1)])[0].as_ref())
        } else {
            goal.finding(&search, [&searched, &confirmed], &sides[0])
        });
        let answer = with_table(answer, "confirmed", &goal, &confirmed, &sides, setup.stop);
        with_table(answer, "search", &goal, &searched, &sides, setup.stop)
    })
}

fn too_much() -> Problems {
    let message = "The search and its confirmation would pass the limit on work here. Ask for fewer fights or a wider \
                   precision, or use the command line, which has no limit.";
    Problems::one("scenario.trials", message)
}

fn with_table(answer: Answer, key: &str, goal: &Goal, tried: &Tried, sides: &[String; 2], stop: Stop) -> Answer {
    let (title, chart) =
        if key == "search" { ("The search", ChartKind::Lines) } else { ("Confirmed on fresh seeds", ChartKind::Bars) };
    let series: &[&str] = match goal.target {
        Target::Rounds(_) => &["rounds"],
        Target::Measured(_) => &[goal.gauge.column()],
        Target::Even | Target::WinRate(_) => &["first", "second"],
    };
    let note = format!("{} of each value, on seed {}.", figures::fights(tried.fights), tried.seed);
    let table = Table::new(title, note).column("value", settings::label(&goal.setting), Unit::Number);
    let rows = tried.figures.iter().map(|(&value, figures)| goal.gauge.row([(value as f64).into()], figures));
    let the_same_fights = [vec![Change::new("seed", seed_json(tried.seed))], just_so_many(tried.fights, stop)].concat();
    answer.table(key, goal.gauge.with_columns(table, sides).chart(chart, series).rows(rows)).row_points(
        key,
        tried.figures.keys().map(|&value| Some([goal.changes(value), the_same_fights.clone()].concat())),
    )
}
