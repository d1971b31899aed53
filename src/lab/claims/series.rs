//! How a figure moves over the values of a setting, and who leads at each.

use std::cmp::Ordering::{self, Greater, Less};
use std::ops::RangeInclusive;

use super::leader::{leader, leaders};
use super::{Judge, Quantity, Rank, Reading, sentences, some};
use crate::engine::figures;
use crate::engine::stats::Estimate;
use crate::jobs::{Figures, Sums};

pub struct Series<'a> {
    /// The name of the setting, or of several.
    pub setting: &'a str,
    pub quantity: Quantity,
    /// Two or more, each labelled with its value.
    pub readings: Vec<Reading>,
    pub values: Values,
    /// If the figure is the first side's win rate: the rows that the readings are from, and the sides' names.
    pub wins: Option<(&'a [Figures], [&'a str; 2])>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Values {
    /// They grow, so that there can be a trend.
    Numbers,
    Choices,
    /// Of two settings.
    Grid,
}

#[derive(Debug, PartialEq, Eq)]
enum Shape {
    /// No two figures can be told apart.
    Level,
    Steady(Ordering),
    /// It goes this way up to a place, and then back.
    Turn(Ordering, usize),
    UpAndDown,
    /// Some figures differ, and no more can be said.
    Uneven,
}

/// A claim needs the strict judge, and the lenient one is enough to spoil it.
#[derive(Clone, Copy)]
struct Judges {
    strict: Judge,
    lenient: Judge,
}

impl Series<'_> {
    /// `moves` is whether a paired difference shows an effect, which it may although the figures' own intervals meet.
    pub fn told(&self, sums: &Sums, moves: bool) -> String {
        let judges = Judges { strict: Judge::of(sums, self.readings.len()), lenient: Judge::of(sums, 1) };
        let (setting, subject, last) = (self.setting, &self.quantity.phrase, self.readings.len() - 1);
        let at = |place: usize| {
            format!("{} at {}", self.quantity.show(self.readings[place].figure), self.readings[place].label)
        };
        let verb = |way| if way == Greater { "rises" } else { "falls" };
        let grows = format!("As {setting} grows, {subject}");
        let extremes = [self.furthest(Less), self.furthest(Greater)];
        let range = format!("from {} to {}", at(extremes[0]), at(extremes[1]));
        let (sentence, places) = match self.shape(judges) {
            Shape::Level if moves => return format!("Changing {setting} moves {subject} only slightly, {range}."),
            Shape::Level => {
                let fights = figures::fights(sums.fights);
                return format!("Changing {setting} has no effect on {subject} that {fights} can show.");
            }
            Shape::Steady(way) => (format!("{grows} {} from {} to {}.", verb(way), at(0), at(last)), [0, last]),
            Shape::Turn(way, place) => {
                let back = format!("and then {} to {}", verb(way.reverse()), at(last));
                (format!("{grows} {} from {} to {}, {back}.", verb(way), at(0), at(place)), [0, place])
            }
            Shape::UpAndDown => (format!("{grows} shows no steady trend: it goes up and down, {range}."), extremes),
            Shape::Uneven => (format!("By {setting}, {subject} runs {range}."), extremes),
        };
        let cause = self.wins.and_then(|(rows, _)| undecided_cause(judges.lenient, places.map(|place| &rows[place])));
        let is_shared =
            self.values != Values::Numbers && leaders(judges.lenient, Rank::Highest, &self.readings).len() > 1;
        let top =
            is_shared.then(|| leader(judges.lenient, "The highest", Rank::Highest, self.quantity.unit, &self.readings));
        let wins = self.wins.filter(|_| self.values != Values::Grid);
        let lead = wins.map(|(rows, sides)| self.lead(judges.strict, rows, sides));
        sentences([Some(sentence), cause, top, lead])
    }

    fn shape(&self, Judges { strict, lenient }: Judges) -> Shape {
        let last = self.readings.len() - 1;
        let step =
            |judge: Judge, from: usize, to: usize| judge.order(self.readings[to].figure, self.readings[from].figure);
        let ever = |judge, way, places: RangeInclusive<usize>| {
            places.clone().any(|from| (from + 1..=*places.end()).any(|to| step(judge, from, to) == Some(way)))
        };
        let ways = [Greater, Less];
        let goes = ways.map(|way| ever(strict, way, 0..=last));
        let steady = |&way: &Ordering| step(lenient, 0, last) == Some(way) && !ever(lenient, way.reverse(), 0..=last);
        let turns = |&way: &Ordering| {
            let place = self.furthest(way);
            [0, last].iter().all(|&end| step(strict, end, place) == Some(way))
                && !ever(lenient, way.reverse(), 0..=place)
                && !ever(lenient, way, place..=last)
        };
        match goes {
            [false, false] => Shape::Level,
            _ if self.values != Values::Numbers => Shape::Uneven,
            _ => (ways.into_iter().find(steady).map(Shape::Steady))
                .or_else(|| ways.into_iter().find(turns).map(|way| Shape::Turn(way, self.furthest(way))))
                .unwrap_or(if goes == [true, true] { Shape::UpAndDown } else { Shape::Uneven }),
        }
    }

    /// The place of the highest figure or of the lowest, the first among equals.
    fn furthest(&self, way: Ordering) -> usize {
        let value = |place: usize| self.readings[place].figure.value;
        (0..self.readings.len()).fold(0, |best, it| if value(it).total_cmp(&value(best)) == way { it } else { best })
    }

    /// Which side wins more often at each value.
    fn lead(&self, judge: Judge, rows: &[Figures], sides: [&str; 2]) -> String {
        // The table shows win rates and not the balance, so those must be seen to differ too.
        let is_seen = |it: &Figures| Judge::BY_INTERVALS.order(it.win_rate, it.second_win_rate).is_some();
        let ahead: Vec<Option<usize>> = rows.iter().map(|it| judge.ahead(it.balance).filter(|_| is_seen(it))).collect();
        let at = |side: Option<usize>| {
            let wanted = self.readings.iter().zip(&ahead).filter(|it| *it.1 == side);
            some(&wanted.map(|it| it.0.label.as_str()).collect::<Vec<_>>())
        };
        let clear: Vec<_> = ahead.iter().enumerate().filter_map(|(place, side)| Some((place, (*side)?))).collect();
        let crossings: Vec<_> = clear.windows(2).filter(|pair| pair[0].1 != pair[1].1).collect();
        let Some(&(_, side)) = clear.first() else {
            return "This run cannot tell who has the lead at any value.".into();
        };
        let (one, other) = (sides[side], sides[1 - side]);
        match crossings[..] {
            [] if clear.len() == rows.len() => format!("The lead stays with {one} throughout."),
            [] if clear.len() * 2 > rows.len() => {
                format!("The lead stays with {one}, except at {}, where this run cannot tell.", at(None))
            }
            [] => format!("The lead is with {one} at {}; elsewhere this run cannot tell.", at(Some(side))),
            [&[(before, _), (after, _)]] if self.values == Values::Numbers => {
                let [before, after] = [before, after].map(|place| &self.readings[place].label);
                format!("The lead passes from {one} to {other} between {before} and {after}.")
            }
            _ => format!("The lead is with {one} at {}, and with {other} at {}.", at(Some(side)), at(Some(1 - side))),
        }
    }
}

/// Says so if most of the change in the first side's win rate between two rows comes from draws or timeouts.
fn undecided_cause(judge: Judge, [from, to]: [&Figures; 2]) -> Option<String> {
    let gained = to.win_rate.value - from.win_rate.value;
    let share = from.balance.or(to.balance)?.value;
    let explains = |(_, before, after): &(&str, Estimate, Estimate)| {
        judge.order(*before, *after).is_some() && share * (before.value - after.value) / gained > 0.5
    };
    let causes = [("timeouts", from.timeout_rate, to.timeout_rate), ("draws", from.draw_rate, to.draw_rate)];
    let (name, before, after) = causes.into_iter().find(explains)?;
    Some(format!(
        "Most of that comes from {name}, which go from {} to {}.",
        figures::rate(before),
        figures::rate(after)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::table::Unit;
    use crate::lab::claims::around;

    fn shape(values: &[f64]) -> Shape {
        let readings = values.iter().map(|&it| Reading { label: String::new(), figure: around(it, 1.0) }).collect();
        let quantity = Quantity { phrase: String::new(), unit: Unit::Number };
        let judges = Judges { strict: Judge::BY_INTERVALS, lenient: Judge::BY_INTERVALS };
        Series { setting: "", quantity, readings, values: Values::Numbers, wins: None }.shape(judges)
    }

    #[test]
    fn a_trend_needs_a_clear_change_and_no_clear_step_back() {
        assert_eq!(shape(&[10.0, 11.5, 10.0]), Shape::Level);
        assert_eq!(shape(&[10.0, 20.0, 19.0, 30.0]), Shape::Steady(Greater));
        assert_eq!(shape(&[30.0, 30.0, 10.0]), Shape::Steady(Less));
        assert_eq!(shape(&[10.0, 30.0, 20.0, 15.0]), Shape::Turn(Greater, 1));
        assert_eq!(shape(&[39.0, 92.0, 39.0, 92.0]), Shape::UpAndDown);
        assert_eq!(shape(&[11.0, 10.0, 12.5, 11.0]), Shape::Uneven);
    }
}
