//! Differences in words. Only one that the run can tell from none is ever called a rise or a fall.

use crate::engine::figures;
use crate::engine::names::{listed, listed_up_to};
use crate::engine::stats::Estimate;
use crate::jobs::{Difference, Effect, Verdict};

/// For the note of a table of differences.
pub const ABOUT_VERDICTS: &str = "Intervals are on the fight-by-fight difference. Verdicts allow for how many \
    differences were looked at, so they are stricter than the intervals.";
const MOST_LISTED: usize = 12;

/// What follows a variant's name in a sentence. `rolls` is the count of rolls that the reader sees.
pub fn effect(effect: &Effect, rolls: Difference, side: &str) -> String {
    if effect.is_identical() {
        return "changes nothing: every fight ends the same way, in as many rounds and rolls".to_owned();
    }
    let (mut clear, mut unclear) = (Vec::new(), Vec::new());
    let mut add = |name: &'static str, change: Difference, up: String, down: String| match change.verdict {
        Verdict::Higher => clear.push(up),
        Verdict::Lower => clear.push(down),
        Verdict::Unclear => unclear.push(name),
        Verdict::Identical => {}
    };
    let points = format!("the win rate of {side} by {}", size_in_points(effect.win_rate));
    add("the win rate", effect.win_rate, format!("raises {points}"), format!("lowers {points}"));
    if effect.second_win_rate.is_clear() && !effect.win_rate.is_clear() {
        let points = format!("the other side's win rate by {}", size_in_points(effect.second_win_rate));
        add("", effect.second_win_rate, format!("raises {points}"), format!("lowers {points}"));
    }
    let rounds = format!("the fight by {} rounds", figures::number(size(effect.rounds)));
    add("the length", effect.rounds, format!("lengthens {rounds}"), format!("shortens {rounds}"));
    let count = format!("{} rolls", figures::number(size(rolls)));
    add("the rolls", rolls, format!("adds {count}"), format!("saves {count}"));
    match (clear.is_empty(), unclear.is_empty()) {
        (true, true) => "leaves the win rate, the length and the rolls as they are".to_owned(),
        (true, false) => format!("has no effect on {} that this run can tell from none", listed(&unclear)),
        (false, true) => listed(&clear),
        (false, false) => format!("{}; its effect on {} cannot be told from none", listed(&clear), listed(&unclear)),
    }
}

/// A cell that says which of a row's differences are real.
pub fn verdicts(differences: &[(&str, Difference)]) -> String {
    let named =
        |verdict| -> Vec<&str> { differences.iter().filter(|it| it.1.verdict == verdict).map(|it| it.0).collect() };
    let clear: Vec<&str> = differences.iter().filter(|it| it.1.is_clear()).map(|it| it.0).collect();
    match (clear.is_empty(), named(Verdict::Unclear).is_empty()) {
        (true, true) => "No change in any fight".to_owned(),
        (true, false) => "Cannot be told from none".to_owned(),
        (false, _) => format!("Changes {}", listed(&clear)),
    }
}

pub fn some<T: AsRef<str>>(items: &[T]) -> String {
    listed_up_to(items, MOST_LISTED)
}

/// "Lead: a, b and c.", unless there are none.
pub fn list_note<T: AsRef<str>>(lead: &str, items: &[T]) -> Option<String> {
    (!items.is_empty()).then(|| format!("{lead}: {}.", some(items)))
}

pub fn capitalized(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// For sorting, largest first: any real difference comes before any that may be chance.
pub fn weightier(one: Difference, other: Difference) -> std::cmp::Ordering {
    other.is_clear().cmp(&one.is_clear()).then(other.value.abs().total_cmp(&one.value.abs()))
}

fn size_in_points(change: Difference) -> String {
    figures::rate_change(size(change)).replace('+', "")
}

fn size(change: Difference) -> Estimate {
    if change.value < 0.0 {
        Estimate { value: -change.value, low: -change.high, high: -change.low }
    } else {
        change.into()
    }
}
