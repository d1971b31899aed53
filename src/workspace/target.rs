//! A target: what the designer expects of a scenario.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::encounter::member;
use super::saved::{Heading, read_scenario};
use crate::engine::rulebook::{Checker, entries};
use crate::engine::stats::Estimate;
use crate::engine::system::BuiltInTarget;
use crate::engine::{Field, Problems, Rulesets, Scenario, names};

const DEFAULT_FIGHTS: u64 = 100_000;
/// With fewer, fights that happen to be alike would give an average an interval of no width.
const FEWEST_FIGHTS: u64 = 100;
const DEFAULT_SEED: u64 = 1;
const MOST_METRICS: usize = 20;
const LONGEST_METRIC_KEY: usize = 200;
const LARGEST_FIGURE: f64 = 1e7;
/// Far less than any interval, and more than the error in adding two decimals.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Target {
    pub name: String,
    #[serde(default)]
    pub notes: String,
    /// Taken from the scenario.
    #[serde(default)]
    pub system: String,
    /// Whether the game's numbers were fitted to it, so that its holding proves nothing about them.
    #[serde(default)]
    pub calibration: bool,
    /// The first side's win rate, from 0 to 1.
    pub win_rate: Option<Expectation>,
    /// The average length of a fight.
    pub rounds: Option<Expectation>,
    /// The average of a result's `total` rolls.
    pub rolls: Option<Expectation>,
    /// Other figures by their keys, such as `anyone_falls`. A scenario's options in the Lab list them.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    #[schema(value_type = std::collections::HashMap<String, Expectation>)]
    pub metrics: IndexMap<String, Expectation>,
    /// A mode whose figures are shown beside the target's own.
    pub beside_mode: Option<String>,
    /// It follows the workspace's rules. Its `trials` (100,000 unless given) and `seed` (1) make every check the same.
    pub scenario: Value,
}

/// The figure should be within `tolerance` of `value`, either way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Expectation {
    pub value: f64,
    pub tolerance: f64,
}

/// Whether a figure is within what is asked of it, from best to worst. Its whole 95% interval decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holding {
    Holds,
    TooClose,
    Fails,
}

impl Holding {
    pub fn of(measured: Estimate, asked: &RangeInclusive<f64>) -> Self {
        let (least, most) = (asked.start() - ROUNDING, asked.end() + ROUNDING);
        if least <= measured.low && measured.high <= most {
            Self::Holds
        } else if measured.high < least || most < measured.low {
            Self::Fails
        } else {
            Self::TooClose
        }
    }
}

/// A figure that a target can pin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Quantity {
    WinRate,
    Rounds,
    Rolls,
    /// One of its `metrics`.
    Metric,
}

impl Quantity {
    pub const ALL: [Self; 3] = [Self::WinRate, Self::Rounds, Self::Rolls];

    pub fn key(self) -> &'static str {
        match self {
            Self::WinRate => "win_rate",
            Self::Rounds => "rounds",
            Self::Rolls => "rolls",
            Self::Metric => "metrics",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::WinRate => "Win rate",
            Self::Rounds => "Rounds",
            Self::Rolls => "Main rolls",
            Self::Metric => "Metric",
        }
    }

    /// An expectation as a range, since "±" means an interval everywhere else: "66–70%".
    pub fn show(self, expectation: Expectation) -> String {
        let (scale, unit) = if self == Self::WinRate { (100.0, "%") } else { (1.0, "") };
        let tidy = |number: f64| (number * scale * 1e6).round() / 1e6;
        let Expectation { value, tolerance } = expectation;
        format!("{}–{}{unit}", tidy((value - tolerance).max(0.0)), tidy((value + tolerance).min(self.most())))
    }

    fn most(self) -> f64 {
        if self == Self::WinRate { 1.0 } else { LARGEST_FIGURE }
    }

    fn read(self, given: &Value, path: &str, checker: &mut Checker<'_>) -> Option<Expectation> {
        let given = Some(given).filter(|given| !given.is_null())?;
        let fields = ["value", "tolerance"].map(|key| Field::decimal(key, key, 0.0..=self.most(), 0.0).optional());
        let record = checker.record(&fields, None, given, path);
        let mut number = |key: &str, is_usable: fn(f64) -> bool, advice: &str| {
            let (path, number) = (format!("{path}.{key}"), record[key].as_f64().filter(|&it| is_usable(it)));
            if number.is_none() && !checker.problems.iter().any(|problem| problem.path == path) {
                checker.problems.add(path, advice);
            }
            number.unwrap_or_default()
        };
        Some(Expectation {
            value: number("value", |_| true, "Enter the figure that you expect."),
            tolerance: number("tolerance", |it| it > 0.0, "Enter how far off it may be, as a number above 0."),
        })
    }
}

impl Target {
    pub fn expectation(&self, quantity: Quantity) -> Option<Expectation> {
        match quantity {
            Quantity::WinRate => self.win_rate,
            Quantity::Rounds => self.rounds,
            Quantity::Rolls => self.rolls,
            Quantity::Metric => None,
        }
    }

    /// Whether it has the same fight and still expects one of the same figures. More fights, another seed or another
    /// tolerance only look more closely.
    pub fn asks_the_same_as(&self, other: &Self, rulesets: &Rulesets) -> bool {
        let fight = |target: &Self| {
            let scenario = Scenario::read(&target.scenario, rulesets).ok()?;
            Some(
                Scenario { name: String::new(), notes: String::new(), trials: None, seed: None, ..scenario }
                    .standalone(),
            )
        };
        // A form turns a share into a percentage and back.
        let is_kept =
            |it| self.expectation(it).zip(other.expectation(it)).is_some_and(|(a, b)| (a.value - b.value).abs() < 1e-9);
        let is_still_pinned = |(key, old): (&String, &Expectation)| {
            other.metrics.get(key).is_some_and(|new| (old.value - new.value).abs() < 1e-9)
        };
        (Quantity::ALL.into_iter().any(is_kept) || self.metrics.iter().any(is_still_pinned))
            && fight(self) == fight(other)
    }

    pub fn read(json: &Value, rulesets: &Rulesets) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let fields = [Field::bool("calibration", "Calibration", false), Field::text("beside_mode", "Mode", 80)];
        let others = [Quantity::ALL.map(Quantity::key).as_slice(), &["metrics", "scenario"]].concat();
        let Heading { name, notes, more } = Heading::read(json, &fields, &others, rulesets, &mut problems);
        let mut checker = Checker { ruleset: rulesets.first(), problems: &mut problems };
        let [win_rate, rounds, rolls] =
            Quantity::ALL.map(|quantity| quantity.read(member(json, quantity.key()), quantity.key(), &mut checker));
        let metrics = read_metrics(member(json, "metrics"), &mut checker);
        if win_rate.or(rounds).or(rolls).is_none() && metrics.is_empty() {
            problems.add("", "Pin at least one figure: the win rate, the rounds, the rolls or another.");
        }
        let (checked, mut scenario) = read_scenario(json, rulesets, &problems)?;
        fix_sample(&mut scenario, &checked, &mut problems);
        let typed_mode = more["beside_mode"].as_str().filter(|mode| !mode.is_empty());
        let beside_mode = typed_mode.and_then(|mode| checked.ruleset.find_mode(mode)).map(str::to_owned);
        if let (Some(mode), None) = (typed_mode, &beside_mode) {
            problems
                .add("beside_mode", names::unknown("mode", mode, checked.ruleset.modes().keys().map(String::as_str)));
        }
        let (system, calibration) = (checked.ruleset.spec().key.to_owned(), more["calibration"] == true);
        problems.or(Self { name, notes, system, calibration, win_rate, rounds, rolls, metrics, beside_mode, scenario })
    }

    pub(super) fn json_of(shipped: &BuiltInTarget) -> Value {
        json!({
            "name": shipped.title,
            "notes": shipped.note,
            "calibration": shipped.calibration,
            "win_rate": shipped.win_rate,
            "rounds": shipped.rounds,
            "beside_mode": shipped.beside_mode,
            "scenario": shipped.scenario,
        })
    }
}

/// Which keys there are depends on the rules in force, so a check finds out whether each is one.
fn read_metrics(given: &Value, checker: &mut Checker<'_>) -> IndexMap<String, Expectation> {
    let given = entries(given, "metrics", checker.problems);
    if given.len() > MOST_METRICS || given.keys().any(|key| key.len() > LONGEST_METRIC_KEY) {
        checker.problems.add("metrics", format!("Pin at most {MOST_METRICS} figures, each by its key."));
        return IndexMap::new();
    }
    let read = |(key, value): (String, &Value)| {
        Some((key.clone(), Quantity::Metric.read(value, &format!("metrics.{key}"), checker)?))
    };
    given.into_iter().filter_map(read).collect()
}

/// Gives the scenario a count and a seed, so that a verdict changes only when the game does.
fn fix_sample(scenario: &mut Value, checked: &Scenario, problems: &mut Problems) {
    let trials = checked.trials.filter(|_| checked.precision.is_none()).unwrap_or(DEFAULT_FIGHTS);
    if trials < FEWEST_FIGHTS {
        problems.add("scenario.trials", format!("A target needs at least {FEWEST_FIGHTS} fights."));
    }
    if let Some(members) = scenario.as_object_mut() {
        members.shift_remove("precision");
    }
    scenario["trials"] = json!(trials);
    scenario["seed"] = json!(checked.seed.unwrap_or(DEFAULT_SEED));
}
