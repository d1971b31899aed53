//! What a balance search varies, what it aims at, and its answer in words.

use std::collections::BTreeMap;

use serde_json::json;

use super::Request;
use super::search::Search;
use crate::engine::rulebook::Kind;
use crate::engine::scenario::{GroupId, Setting};
use crate::engine::stats::{Estimate, Z_95};
use crate::engine::{Change, Problems, figures};
use crate::jobs::Figures;
use crate::lab::{Setup, settings};

pub struct Goal {
    pub setting: Setting,
    pub target: Target,
    /// The name of the second side's only kind of fighter, if the question is how many of them make an even fight.
    rivals: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// Both sides win equally often, which with draws is less than half the time.
    Even,
    WinRate(f64),
    Rounds(f64),
}

/// The figures of some values, and the seed and count that gave them.
pub struct Tried {
    pub figures: BTreeMap<i64, Figures>,
    pub seed: u64,
    pub fights: u64,
}

impl Target {
    fn of(request: &Request) -> Result<Self, Problems> {
        match (request.win_rate, request.rounds) {
            (None, None) => Ok(Self::Even),
            (Some(share), None) if share > 0.0 && share < 1.0 => Ok(Self::WinRate(share)),
            (Some(_), None) => Err(Problems::one("win_rate", "Enter a share above 0 and below 1 (100%).")),
            (None, Some(rounds @ 1.0..)) => Ok(Self::Rounds(rounds)),
            (None, Some(_)) => Err(Problems::one("rounds", "Enter a length of 1 round or more.")),
            (Some(_), Some(_)) => Err(Problems::one("rounds", "Ask for a win rate or a length, not both.")),
        }
    }

    /// How far above the target these figures are.
    pub fn miss(self, figures: &Figures, fights: u64) -> Estimate {
        let less = |it: Estimate, target: f64| Estimate {
            value: it.value - target,
            low: it.low - target,
            high: it.high - target,
        };
        match self {
            Self::Even => {
                let (first, second) = (figures.win_rate.value, figures.second_win_rate.value);
                let (value, decided) = (first - second, first + second);
                let half = Z_95 * ((decided - value * value).max(0.0) / fights as f64).sqrt();
                Estimate { value, low: value - half, high: value + half }
            }
            Self::WinRate(share) => less(figures.win_rate, share),
            Self::Rounds(rounds) => less(figures.rounds, rounds),
        }
    }

    fn phrase(self) -> String {
        match self {
            Self::Even => "an even fight".to_owned(),
            Self::WinRate(share) => format!("a win rate of {}%", (share * 1e8).round() / 1e6),
            Self::Rounds(rounds) => format!("an average length of {rounds}"),
        }
    }

    /// "Kaveh wins 61% ± 1 at 5 and 37% ± 1 at 6"
    fn evidence(self, side: &str, tried: &Tried, values: &[i64]) -> String {
        let reading = |value: &i64| {
            let it = &tried.figures[value];
            let shown = match self {
                Self::Even => format!("{} against {}", figures::rate(it.win_rate), figures::rate(it.second_win_rate)),
                Self::WinRate(_) => figures::rate(it.win_rate),
                Self::Rounds(_) => format!("{} rounds", figures::number(it.rounds)),
            };
            format!("{shown} at {value}")
        };
        let subject = if let Self::Rounds(_) = self { "the fight lasts".to_owned() } else { format!("{side} wins") };
        format!("{subject} {}", values.iter().map(reading).collect::<Vec<_>>().join(", and "))
    }
}

impl Goal {
    pub fn of(setup: &Setup<'_>, request: &Request) -> Result<(Self, Search), Problems> {
        let head_count = format!("{}.count", GroupId { side: 1, index: 0 }.path());
        let ((setting, search), target) = match (searched(setup, request, &head_count), Target::of(request)) {
            (Ok(searched), Ok(target)) => (searched, target),
            (searched, target) => return Err(target.err().into_iter().chain(searched.err()).flatten().collect()),
        };
        let rivals = match &setup.scenario().sides[1].groups[..] {
            [rivals] if setting.path == head_count && target == Target::Even => Some(rivals.name().to_owned()),
            _ => None,
        };
        Ok((Self { setting, target, rivals }, search))
    }

    pub fn changes(&self, value: i64) -> Vec<Change> {
        settings::changes(&self.setting, &json!(value))
    }

    pub fn finding(&self, search: &Search, confirmed: &Tried, side: &str) -> String {
        let miss = |value: i64| self.target.miss(&confirmed.figures[&value], confirmed.fights);
        let mut fresh = Search::new(search.nearest(), search.range().clone());
        confirmed.figures.keys().for_each(|&value| fresh.record(value, miss(value).value));
        let (name, goal, nearest) = (settings::label(&self.setting), self.target.phrase(), fresh.nearest());
        let there = &confirmed.figures[&nearest];
        if matches!(self.target, Target::Even) && there.win_rate.value + there.second_win_rate.value == 0.0 {
            return format!("With {name} at {nearest} nobody wins, so no even fight was found.");
        }
        let is_on_target = (miss(nearest).low..=miss(nearest).high).contains(&0.0);
        let lead = match (fresh.crossing(), &self.rivals) {
            _ if is_on_target => format!("{name} at {nearest} gives {goal}, as far as this run can tell."),
            (Some((low, high)), Some(rivals)) => {
                format!("{side} is worth between {low} and {high} of “{rivals}”, nearer {nearest}.")
            }
            (Some((low, high)), None) => format!("For {goal}, {name} lies between {low} and {high}, nearer {nearest}."),
            (None, _) if search.crossing().is_some() => {
                format!("The search found {goal} near {name} {nearest}, but it was not confirmed. Ask for more fights.")
            }
            (None, _) => {
                let (from, to) = (search.range().start(), search.range().end());
                format!("From {from} to {to}, {name} does not reach {goal}; {nearest} comes nearest.")
            }
        };
        let told = fresh.crossing().map_or_else(|| vec![nearest], |(low, high)| vec![low, high]);
        format!("{lead} On fresh seeds {}.", self.target.evidence(side, confirmed, &told))
    }
}

fn searched(setup: &Setup<'_>, request: &Request, default_path: &str) -> Result<(Setting, Search), Problems> {
    let setting = settings::find(setup.settings(), request.path.as_deref().unwrap_or(default_path));
    let setting = setting.map_err(|message| Problems::one("path", message))?;
    let Kind::Int { min, max } = setting.field.kind else {
        return Err(Problems::one("path", "This setting is not a whole number. Sweep it instead."));
    };
    let (from, to) = (request.from.unwrap_or(min), request.to.unwrap_or(max));
    let mut problems = Problems::default();
    for (path, end) in [("from", from), ("to", to)] {
        if !(min..=max).contains(&end) {
            problems.add(path, format!("Enter a whole number from {min} to {max}."));
        }
    }
    let search = Search::new(setting.value.as_i64().unwrap_or(0), from.min(to)..=from.max(to));
    problems.or((setting, search))
}
