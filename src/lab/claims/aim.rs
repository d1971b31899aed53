//! Which whole number meets a target. There is no answer when fights do not end, or are too few to tell.

use std::collections::BTreeMap;

use super::{Judge, Quantity, size, some};
use crate::engine::figures;
use crate::engine::stats::Estimate;
use crate::engine::table::Unit;
use crate::jobs::{FEWEST_TO_JUDGE, Figures};

/// With more timeouts than this, the round limit decides the figures and the fighters do not.
const MOST_TIMEOUTS: f64 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// Both sides win equally often, which with draws is less than half the time.
    Even,
    WinRate(f64),
    Rounds(f64),
    /// Of the one more figure that was measured.
    Measured(f64),
}

/// A search for a target, and the fresh figures of the values that it ended on.
pub struct Aim<'a> {
    pub target: Target,
    pub setting: &'a str,
    /// The first side's name.
    pub side: &'a str,
    /// What a measured target is of.
    pub quantity: Quantity,
    /// The name of the other side's only kind of fighter, if the question is how many make an even fight.
    pub rivals: Option<&'a str>,
    pub range: [i64; 2],
    /// How many values of the range were tried.
    pub tried: usize,
    /// Whether the search found figures on both sides of the target.
    pub was_crossed: bool,
    /// Of neighbouring values, at least one.
    pub confirmed: &'a BTreeMap<i64, Figures>,
    pub fights: u64,
}

impl Target {
    /// How far above the target these figures are. None for a balance of too few wins.
    pub fn miss(self, figures: &Figures) -> Option<Estimate> {
        let (figure, wanted) = match self {
            Self::Even => (figures.balance?, 0.5),
            Self::WinRate(share) => (figures.win_rate, share),
            Self::Rounds(rounds) => (figures.rounds, rounds),
            Self::Measured(value) => (figures.measured?, value),
        };
        Some(Estimate { value: figure.value - wanted, low: figure.low - wanted, high: figure.high - wanted })
    }

    fn phrase(self, measured: &Quantity) -> String {
        match self {
            Self::Even => "an even fight".to_owned(),
            Self::WinRate(share) => format!("a win rate of {}%", (share * 1e8).round() / 1e6),
            Self::Rounds(rounds) => format!("an average length of {rounds}"),
            Self::Measured(share) if measured.unit == Unit::Rate => {
                format!("{}% for {}", (share * 1e8).round() / 1e6, measured.phrase)
            }
            Self::Measured(value) => format!("{value} for {}", measured.phrase),
        }
    }
}

impl Aim<'_> {
    pub fn told(&self) -> String {
        let (lead, values) = self.answer();
        let lead = values.iter().find_map(|&value| self.why_no_answer(value)).unwrap_or(lead);
        format!("{lead} On fresh seeds {}.", self.evidence(&values))
    }

    /// The sentence, and the values that it rests on.
    fn answer(&self) -> (String, Vec<i64>) {
        let (name, goal, judge) = (self.setting, self.target.phrase(&self.quantity), Judge::BY_INTERVALS);
        let miss = |(&value, figures): (&i64, _)| Some((value, self.target.miss(figures)?));
        let misses: Vec<(i64, Estimate)> = self.confirmed.iter().filter_map(miss).collect();
        let side_of = |miss: Estimate| judge.side_of(miss, 0.0);
        let is_nearer = |one: Estimate, other: Estimate| judge.is_above(size(other), size(one));
        let mut by_nearness = misses.clone();
        by_nearness.sort_by(|one, other| one.1.value.abs().total_cmp(&other.1.value.abs()));
        let on_target: Vec<i64> = by_nearness.iter().filter(|it| side_of(it.1).is_none()).map(|it| it.0).collect();

        if let [value, others @ ..] = &on_target[..] {
            let others: Vec<String> = others.iter().map(i64::to_string).collect();
            let also = if others.is_empty() { String::new() } else { format!(" So may {}.", some(&others)) };
            return (format!("{name} at {value} gives {goal}, as far as this run can tell.{also}"), vec![*value]);
        }
        if let Some(&[(low, below), (high, above)]) = misses.windows(2).find(|it| side_of(it[0].1) != side_of(it[1].1))
        {
            let nearer = is_nearer(below, above).then_some(low).or(is_nearer(above, below).then_some(high));
            let nearer = nearer.map(|value| format!(", nearer {value}")).unwrap_or_default();
            let sentence = match self.rivals {
                Some(rivals) => format!("{} is worth between {low} and {high} of “{rivals}”{nearer}.", self.side),
                None => format!("For {goal}, {name} lies between {low} and {high}{nearer}."),
            };
            return (sentence, vec![low, high]);
        }
        let Some((&(nearest, least), others)) = by_nearness.split_first() else {
            return (String::new(), self.confirmed.keys().copied().take(1).collect());
        };
        let [from, to] = self.range;
        let closest = if others.iter().all(|it| is_nearer(least, it.1)) {
            format!("{nearest} comes nearest")
        } else {
            format!("none comes clearly nearer than {nearest}")
        };
        let sentence = if self.was_crossed {
            format!("The search found {goal} near {name} {nearest}, but it was not confirmed. Ask for more fights.")
        } else if self.tried as i64 > to - from {
            format!("From {from} to {to}, {name} does not reach {goal}; {closest}.")
        } else {
            format!(
                "From {from} to {to}, {name} does not reach {goal} at any of the {} values tried; {closest}.",
                self.tried
            )
        };
        (sentence, vec![nearest])
    }

    fn why_no_answer(&self, value: i64) -> Option<String> {
        let (there, name) = (&self.confirmed[&value], self.setting);
        let counted =
            if self.target == Target::Even { there.win_rate.value + there.second_win_rate.value } else { 1.0 };
        let reason = if there.timeout_rate.value > MOST_TIMEOUTS {
            let timeouts = figures::rate(there.timeout_rate);
            format!("with {name} at {value}, {timeouts} of fights time out. Raise the round limit, or narrow the range")
        } else if ((counted * self.fights as f64).round() as u64) < FEWEST_TO_JUDGE {
            format!("with {name} at {value}, too few fights are decided to tell. Ask for more fights")
        } else {
            return None;
        };
        Some(format!("There is no answer: {reason}."))
    }

    /// "Kaveh wins 61% ± 1 at 5, and 37% ± 1 at 6"
    fn evidence(&self, values: &[i64]) -> String {
        let reading = |value: &i64| {
            let it = &self.confirmed[value];
            let shown = match self.target {
                Target::Even => format!("{} against {}", figures::rate(it.win_rate), figures::rate(it.second_win_rate)),
                Target::WinRate(_) => figures::rate(it.win_rate),
                Target::Rounds(_) => format!("{} rounds", figures::number(it.rounds)),
                Target::Measured(_) => it.measured.map_or_else(|| "unknown".to_owned(), |it| self.quantity.show(it)),
            };
            format!("{shown} at {value}")
        };
        let subject = match self.target {
            Target::Rounds(_) => "the fight lasts".to_owned(),
            Target::Measured(_) => "it is".to_owned(),
            Target::Even | Target::WinRate(_) => format!("{} wins", self.side),
        };
        format!("{subject} {}", values.iter().map(reading).collect::<Vec<_>>().join(", and "))
    }
}
