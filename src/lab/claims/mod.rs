//! The one place where figures become claims, for every experiment and for a plain run.
//!
//! A claim says only what the figures in the result's own tables bear, and says so when they bear nothing. Apart from
//! who wins, a figure is any [`Estimate`] with a [`Quantity`] that names it, so a new measure needs nothing here.
//!
//! | To say | Use |
//! |---|---|
//! | What a change does, or why it does nothing | [`change`], [`verdict`], [`idle_notes`] |
//! | How a figure moves with a setting, and who leads | [`Series`] |
//! | Which of many is best, or that this cannot be told | [`leader`], [`head_to_head`], [`dominance`] |
//! | Which value meets a target, or that none does | [`Aim`] |
//! | Whether one figure is above another | [`Judge`] |

mod aim;
mod change;
mod judge;
mod leader;
mod run;
mod series;

pub use aim::{Aim, Target};
pub use change::{ABOUT_VERDICTS, Idle, change, endings_table, figures_moved, idle_notes, verdict, weightier};
pub use judge::Judge;
pub use leader::{Rank, Share, dominance, head_to_head, leader};
pub use run::{odds, round_odds, run};
pub use series::{Series, Values};

use crate::engine::figures;
use crate::engine::names::listed_up_to;
use crate::engine::stats::Estimate;
use crate::engine::table::Unit;

const MOST_LISTED: usize = 12;

/// What a figure is of.
pub struct Quantity {
    /// As the subject of a sentence: "the win rate of Kaveh".
    pub phrase: String,
    pub unit: Unit,
}

/// A figure, and the name of the row that has it.
pub struct Reading {
    pub label: String,
    pub figure: Estimate,
}

impl Quantity {
    fn show(&self, figure: Estimate) -> String {
        figures::figure(self.unit, &figure.into())
    }
}

/// "Lead: a, b and c.", unless there are none.
pub fn list_note<T: AsRef<str>>(lead: &str, items: &[T]) -> Option<String> {
    (!items.is_empty()).then(|| format!("{lead}: {}.", some(items)))
}

pub fn capitalized(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn sentences(all: impl IntoIterator<Item = Option<String>>) -> String {
    all.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub fn some<T: AsRef<str>>(items: &[T]) -> String {
    listed_up_to(items, MOST_LISTED)
}

/// A difference without its sign.
fn size(change: Estimate) -> Estimate {
    if change.value < 0.0 { Estimate { value: -change.value, low: -change.high, high: -change.low } } else { change }
}

#[cfg(test)]
fn around(value: f64, margin: f64) -> Estimate {
    Estimate { value, low: value - margin, high: value + margin }
}
