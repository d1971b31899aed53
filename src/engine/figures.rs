//! How a number is worded, for findings, pages and exports alike.
//!
//! A figure has no more digits than its interval can bear. Nothing is rounded to 0% or 100% unless it is that. What
//! follows a figure says how sure it is, and never how much fights vary.

use std::fmt;

use super::stats::Estimate;
use super::table::{Cell, Unit};

const MOST_DECIMALS: usize = 4;
/// Enough to keep the end of an interval apart from 0% and 100% after a billion fights.
const MOST_DECIMALS_AT_AN_EXTREME: usize = 9;
/// When one arm of an interval is this many times the other, "±" would mislead, and its ends are given.
const LOPSIDED: f64 = 1.5;

/// A figure in words. As text it is both parts: "68.2% ± 0.3".
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Figure {
    pub value: String,
    /// The 95% interval, if there is one, and a unit that comes after it: "± 0.3", "(1–8%)", "± 0.4 points".
    pub interval: String,
}

/// A cell with its interval.
pub fn figure(unit: Unit, cell: &Cell) -> String {
    Figure::of(unit, cell).to_string()
}

/// A cell without its interval.
pub fn value(unit: Unit, cell: &Cell) -> String {
    let value = Figure::of(unit, cell).value;
    if unit == Unit::RateChange && cell.value().is_some() { format!("{value} points") } else { value }
}

pub fn rate(estimate: Estimate) -> String {
    figure(Unit::Rate, &estimate.into())
}

pub fn rate_change(estimate: Estimate) -> String {
    figure(Unit::RateChange, &estimate.into())
}

pub fn number(estimate: Estimate) -> String {
    figure(Unit::Number, &estimate.into())
}

/// A number for a sentence: "4.9".
pub fn rough(number: f64) -> String {
    fixed(number, usize::from(number.abs() < 100.0))
}

/// "10,000".
pub fn count(count: u64) -> String {
    grouped(&count.to_string())
}

/// "10,000 fights".
pub fn fights(fights: u64) -> String {
    format!("{} fight{}", count(fights), if fights == 1 { "" } else { "s" })
}

/// The cells of one column. Whole numbers take decimals where others in the column have them, so that digits align.
pub fn column<'a>(unit: Unit, cells: impl Iterator<Item = &'a Cell> + Clone) -> Vec<Figure> {
    let has_fractions = cells.clone().filter_map(Cell::value).any(|number| number.fract() != 0.0);
    let worded = |cell: &Cell| match cell {
        Cell::Number(number) if unit == Unit::Number && has_fractions => Figure::bare(with_decimals(*number)),
        _ => Figure::of(unit, cell),
    };
    cells.map(worded).collect()
}

impl Figure {
    pub fn of(unit: Unit, cell: &Cell) -> Self {
        match *cell {
            Cell::Text(ref text) => Self::bare(text.clone()),
            Cell::Estimate(estimate) if estimate.high > estimate.low => Self::estimated(unit, estimate),
            Cell::Number(number) | Cell::Estimate(Estimate { value: number, .. }) if number.is_finite() => {
                Self::exact(unit, number)
            }
            _ => Self::bare("–".to_owned()),
        }
    }

    fn bare(value: String) -> Self {
        Self { value, interval: String::new() }
    }

    fn exact(unit: Unit, number: f64) -> Self {
        match unit {
            Unit::Rate => Self::bare(percentage(number, if number < 0.01 { 2 } else { 1 })),
            Unit::NumberChange => Self::bare(signed(number, plain)),
            Unit::RateChange => Self { value: signed(number * 100.0, plain), interval: "points".to_owned() },
            Unit::Text | Unit::Count | Unit::Number => Self::bare(plain(number)),
        }
    }

    fn estimated(unit: Unit, estimate: Estimate) -> Self {
        let scale = if matches!(unit, Unit::Rate | Unit::RateChange) { 100.0 } else { 1.0 };
        let margin = estimate.half_width() * scale;
        let decimals = decimals_for(margin);
        let digits = |number| fixed(number, decimals);
        let interval = format!("± {}", digits(margin.max(10_f64.powi(-(decimals as i32)))));
        match unit {
            Unit::Rate => Self {
                value: percentage(estimate.value, decimals),
                interval: if is_lopsided(estimate) { ends(estimate, decimals_for(2.0 * margin)) } else { interval },
            },
            Unit::NumberChange => Self { value: signed(estimate.value, digits), interval },
            Unit::RateChange => Self { value: signed(estimate.value * scale, digits), interval: interval + " points" },
            Unit::Text | Unit::Count | Unit::Number => {
                let ends = || format!("({}–{})", digits(estimate.low), digits(estimate.high));
                Self {
                    value: digits(estimate.value),
                    interval: if has_unequal_arms(estimate) { ends() } else { interval },
                }
            }
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.interval.is_empty() {
            out.write_str(&self.value)
        } else {
            write!(out, "{} {}", self.value, self.interval)
        }
    }
}

/// Whether a rate is so near to none or all that its interval is given by its ends.
pub fn is_lopsided(rate: Estimate) -> bool {
    !(0.001..=0.999).contains(&rate.value) || has_unequal_arms(rate)
}

fn has_unequal_arms(estimate: Estimate) -> bool {
    let (below, above) = (estimate.value - estimate.low, estimate.high - estimate.value);
    below.max(above) > LOPSIDED * below.min(above)
}

/// Enough to give a margin one digit, or two if the first is a 1.
fn decimals_for(margin: f64) -> usize {
    (-(margin / 2.0).log10().floor()).clamp(0.0, MOST_DECIMALS as f64) as usize
}

fn percentage(rate: f64, decimals: usize) -> String {
    if rate > 0.0 && rate < 0.001 {
        "<0.1%".to_owned()
    } else if rate > 0.999 && rate < 1.0 {
        ">99.9%".to_owned()
    } else {
        format!("{}%", percent_digits(rate, decimals))
    }
}

fn ends(rate: Estimate, decimals: usize) -> String {
    let [low, high] = [rate.low, rate.high].map(|end| percent_digits(end, decimals));
    if rate.value <= 0.0 {
        format!("(up to {high}%)")
    } else if rate.value >= 1.0 {
        format!("(at least {low}%)")
    } else {
        format!("({low}–{high}%)")
    }
}

/// Takes more decimals than asked where that is the only way not to read as 0 or 100.
fn percent_digits(rate: f64, decimals: usize) -> String {
    let percent = rate * 100.0;
    if rate <= 0.0 || rate >= 1.0 {
        return fixed(percent, 0);
    }
    let gap = percent.min(100.0 - percent);
    let shows_the_gap = |decimals: &usize| gap * 10_f64.powi(*decimals as i32) > 0.51;
    fixed(percent, (decimals..MOST_DECIMALS_AT_AN_EXTREME).find(shows_the_gap).unwrap_or(MOST_DECIMALS_AT_AN_EXTREME))
}

/// A number with no interval to decide its digits.
fn plain(number: f64) -> String {
    if number.fract() == 0.0 { fixed(number, 0) } else { with_decimals(number) }
}

fn with_decimals(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        ..0.005 if number > 0.0 => "<0.01".to_owned(),
        ..100.0 => fixed(number, 2),
        ..1000.0 => fixed(number, 1),
        _ => fixed(number, 0),
    }
}

/// A change that rounds to nothing takes no sign.
fn signed(change: f64, digits: impl Fn(f64) -> String) -> String {
    match digits(change.abs()) {
        size if size.starts_with('<') => "0.00".to_owned(),
        size if is_zero(&size) => size,
        size if change < 0.0 => format!("−{size}"),
        size => format!("+{size}"),
    }
}

fn fixed(number: f64, decimals: usize) -> String {
    let size = grouped(&format!("{:.decimals$}", number.abs()));
    if number < 0.0 && !is_zero(&size) { format!("−{size}") } else { size }
}

fn is_zero(digits: &str) -> bool {
    digits.chars().all(|digit| matches!(digit, '0' | '.'))
}

fn grouped(digits: &str) -> String {
    let whole = digits.find('.').unwrap_or(digits.len());
    let mut text = digits.to_owned();
    for place in (1..whole).rev().filter(|place| (whole - place).is_multiple_of(3)) {
        text.insert(place, ',');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn around(value: f64, margin: f64) -> Estimate {
        Estimate { value, low: value - margin, high: value + margin }
    }

    #[test]
    fn precision_decides_the_digits() {
        assert_eq!(rate(Estimate::rate(47, 100)), "47% ± 10");
        assert_eq!(rate(Estimate::rate(3_411, 5_000)), "68.2% ± 1.3");
        assert_eq!(rate(Estimate::rate(68_213, 100_000)), "68.2% ± 0.3");
        assert_eq!(rate(Estimate::rate(68_213_400, 100_000_000)), "68.213% ± 0.009");
        assert_eq!(number(around(4.9137, 0.021)), "4.91 ± 0.02");
        assert_eq!(number(around(12_345.6, 31.0)), "12,346 ± 31");
    }

    #[test]
    fn nothing_is_none_or_all_unless_it_is() {
        assert_eq!(rate(Estimate::rate(99_976, 100_000)), ">99.9% (99.964–99.984%)");
        assert_eq!(rate(Estimate::rate(1, 10_000)), "<0.1% (0.002–0.06%)");
        assert_eq!(rate(Estimate::rate(10_000, 10_000)), "100% (at least 99.96%)");
        assert_eq!(rate(Estimate::rate(0, 100)), "0% (up to 4%)");
        assert_eq!(figure(Unit::Rate, &0.99976.into()), ">99.9%");
        assert_eq!(figure(Unit::Number, &0.0004.into()), "<0.01");
    }

    #[test]
    fn one_fight_in_any_number_is_never_rounded_away() {
        for trials in [2, 30, 199, 200, 201, 999, 1_000, 1_001, 2_000, 1_000_000_000] {
            for successes in [1, trials - 1] {
                let text = rate(Estimate::rate(successes, trials));
                let mut numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.').flat_map(str::parse::<f64>);
                assert!(numbers.all(|number| number > 0.0 && number < 100.0), "{successes} of {trials}: {text}");
            }
        }
    }

    #[test]
    fn a_lopsided_interval_is_given_by_its_ends() {
        assert_eq!(rate(Estimate::rate(3, 100)), "3% (1–8%)");
        assert_eq!(number(Estimate { value: 6.0, low: 0.0, high: 44.0 }), "6 (0–44)");
    }

    #[test]
    fn a_change_has_a_sign_unless_it_rounds_to_nothing() {
        assert_eq!(rate_change(around(0.0142, 0.004)), "+1.4 ± 0.4 points");
        assert_eq!(rate_change(around(-0.0001, 0.004)), "0.0 ± 0.4 points");
        assert_eq!(rate_change(around(0.0, 0.0)), "0 points");
        assert_eq!(figure(Unit::NumberChange, &around(-2.345, 0.06).into()), "−2.35 ± 0.06");
        assert_eq!(value(Unit::RateChange, &around(-0.25, 0.004).into()), "−25.0 points");
    }

    #[test]
    fn counts_are_grouped_and_columns_align() {
        assert_eq!([fights(1), fights(1_234_567)], ["1 fight", "1,234,567 fights"]);
        let worded =
            |cells: &[Cell]| column(Unit::Number, cells.iter()).into_iter().map(|it| it.value).collect::<Vec<_>>();
        assert_eq!(worded(&[1.0.into(), 0.974.into(), Cell::Empty]), ["1.00", "0.97", "–"]);
        assert_eq!(worded(&[1.0.into(), (-2.0).into()]), ["1", "−2"]);
    }
}
