//! Balance: the head count or stat that gives a wanted win rate or length.
//!
//! The search picks values by their luck as well as their merit, so the answer's figures come from fresh seeds.

mod search;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::measure::{Measure, figure_row, with_figure_columns};
use super::setup::{blame, side_names};
use super::wording::capitalized;
use super::{Answer, Setup, settings};
use crate::engine::rulebook::Kind;
use crate::engine::scenario::{GroupId, Setting};
use crate::engine::table::{ChartKind, Table, Unit};
use crate::engine::{Change, Problems, Simulation, figures};
use crate::jobs::{Figures, RunError, Stop, Study};
use search::Search;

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
    /// The wanted win rate of the first side, between 0 and 1. It is 0.5 unless `rounds` is given.
    pub win_rate: Option<f64>,
    /// The wanted average length.
    pub rounds: Option<f64>,
    /// With `to`, the range to search: by default, all that the setting allows.
    pub from: Option<i64>,
    pub to: Option<i64>,
}

struct Goal {
    setting: Setting,
    measure: Measure,
    target: f64,
}

/// The figures of some values, and the seed and count that gave them.
struct Tried {
    figures: BTreeMap<i64, Figures>,
    seed: u64,
    fights: u64,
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
        let simulation = match goal.variant(setup, value) {
            Ok(simulation) => simulation,
            Err(_) if search.rule_out(value) => continue,
            Err(problems) => return Err(blame("path", problems).collect::<Problems>().into()),
        };
        let study = Study {
            simulations: vec![Arc::clone(&simulation)],
            pairs: Vec::new(),
            seed: setup.seed,
            stop: Stop::count(searched.fights),
        };
        let figures = runner.run_study(&study, |_| {})?.0.figures(0);
        search.record(value, goal.miss(&figures));
        searched.figures.insert(value, figures);
        played.push(simulation);
        let so_far = Answer::new(format!("Searching: {} comes nearest so far.", search.nearest()));
        setup.share(goal.with_table(so_far, "search", &searched, &side_names(&played)));
    }

    let around = search.crossing().unwrap_or((search.nearest(), search.nearest()));
    let values = (around.0 - 1..=around.1 + 1).filter(|value| search.range().contains(value));
    let (values, simulations): (Vec<i64>, Vec<_>) =
        values.filter_map(|it| Some((it, goal.variant(setup, it).ok()?))).unzip();
    let sides = side_names(&[&played[..], &simulations].concat());
    // Neighbouring seeds share no fights.
    let study = Study { simulations, pairs: Vec::new(), seed: setup.seed ^ 1, stop: setup.stop };
    setup.play(&study, |sums| {
        let figures = values.iter().enumerate().map(|(place, &value)| (value, sums.figures(place))).collect();
        let confirmed = Tried { figures, seed: study.seed, fights: sums.fights };
        let answer = Answer::new(goal.finding(&search, &confirmed, &sides[0]));
        goal.with_table(goal.with_table(answer, "confirmed", &confirmed, &sides), "search", &searched, &sides)
    })
}

fn too_much() -> Problems {
    let message = "The search and its confirmation would pass the limit on work here. Ask for fewer fights or a wider \
                   precision, or use the command line, which has no limit.";
    Problems::one("scenario.trials", message)
}

impl Goal {
    fn of(setup: &Setup<'_>, request: &Request) -> Result<(Self, Search), Problems> {
        let mut problems = Problems::default();
        let (measure, target) =
            request.rounds.map_or((Measure::WinRate, request.win_rate.unwrap_or(0.5)), |it| (Measure::Rounds, it));
        match measure {
            Measure::Rounds if request.win_rate.is_some() => {
                problems.add("rounds", "Ask for a win rate or a length, not both.")
            }
            Measure::Rounds if target < 1.0 => problems.add("rounds", "Enter a length of 1 round or more."),
            Measure::WinRate if target <= 0.0 || target >= 1.0 => {
                problems.add("win_rate", "Enter a share above 0 and below 1 (100%).")
            }
            _ => {}
        }
        let path = request.path.clone().unwrap_or_else(|| format!("{}.count", GroupId { side: 1, index: 0 }.path()));
        let setting = settings::find(setup.settings(), &path).and_then(|setting| match setting.field.kind {
            Kind::Int { min, max } => Ok((setting, min, max)),
            _ => Err("This setting is not a whole number. Sweep it instead.".to_owned()),
        });
        let (setting, min, max) = setting.map_err(|message| {
            problems.add("path", message);
            problems.clone()
        })?;
        let (from, to) = (request.from.unwrap_or(min), request.to.unwrap_or(max));
        for (path, end) in [("from", from), ("to", to)] {
            if !(min..=max).contains(&end) {
                problems.add(path, format!("Enter a whole number from {min} to {max}."));
            }
        }
        let search = Search::new(setting.value.as_i64().unwrap_or(from), from.min(to)..=from.max(to));
        problems.or((Self { setting, measure, target }, search))
    }

    fn changes(&self, value: i64) -> Vec<Change> {
        settings::changes(&self.setting, &json!(value))
    }

    fn variant(&self, setup: &Setup<'_>, value: i64) -> Result<Arc<Simulation>, Problems> {
        setup.variant(&self.changes(value))
    }

    fn miss(&self, figures: &Figures) -> f64 {
        self.measure.of(figures).value - self.target
    }

    fn finding(&self, search: &Search, confirmed: &Tried, side: &str) -> String {
        let mut fresh = Search::new(search.nearest(), search.range().clone());
        confirmed.figures.iter().for_each(|(&value, figures)| fresh.record(value, self.miss(figures)));
        let (name, subject, nearest) = (settings::label(&self.setting), self.measure.phrase(side), fresh.nearest());
        let target = figures::value(self.measure.unit(), &self.target.into()).replace(".0%", "%");
        let at = |value: i64| format!("{} at {value}", self.measure.show(&confirmed.figures[&value]));
        let (from, to) = (search.range().start(), search.range().end());
        match (fresh.crossing(), search.crossing()) {
            (Some((low, high)), _) => format!(
                "{name} {nearest} comes nearest. {} passes {target} between {low} and {high}: on fresh seeds it is {} and {}.",
                capitalized(&subject),
                at(low),
                at(high),
            ),
            (None, Some(_)) => format!(
                "{name} {nearest} comes nearest, but fresh seeds did not confirm that {subject} passes {target} there: it \
                 is {}. Ask for more fights.",
                at(nearest),
            ),
            (None, None) => format!(
                "From {from} to {to}, {name} does not bring {subject} to {target}. The nearest, on fresh seeds, is {}.",
                at(nearest),
            ),
        }
    }

    fn with_table(&self, answer: Answer, key: &str, tried: &Tried, sides: &[String; 2]) -> Answer {
        let (title, chart) = if key == "search" {
            ("The search", ChartKind::Lines)
        } else {
            ("Confirmed on fresh seeds", ChartKind::Bars)
        };
        let series: &[&str] = if self.measure == Measure::WinRate { &["first", "second"] } else { &["rounds"] };
        let table =
            Table::new(title, format!("{} of each value, on seed {}.", figures::fights(tried.fights), tried.seed))
                .column("value", settings::label(&self.setting), Unit::Number);
        let rows = tried.figures.iter().map(|(&value, figures)| figure_row([(value as f64).into()], figures));
        let on_its_seed = |&value: &i64| Some([self.changes(value), vec![Change::new("seed", tried.seed)]].concat());
        answer
            .table(key, with_figure_columns(table, sides).chart(chart, series).rows(rows))
            .row_points(key, tried.figures.keys().map(on_its_seed))
    }
}
