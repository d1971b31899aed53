//! Whether one figure is above another. It is only if their intervals do not meet, which holds however the errors of
//! variants that share their dice lean together, and which a reader can check in the table.

use std::cmp::Ordering;

use crate::engine::stats::{Estimate, Z_95};
use crate::jobs::Sums;

#[derive(Clone, Copy)]
pub struct Judge {
    /// How many times wider than its 95% interval a figure is taken to be.
    stretch: f64,
}

impl Judge {
    pub const BY_INTERVALS: Self = Self { stretch: 1.0 };

    /// For so many figures that must all hold together. One does for a comparison that was settled beforehand, and
    /// for the best of many against the next best.
    pub fn of(sums: &Sums, figures: usize) -> Self {
        Self { stretch: sums.verdict_margin(figures) / Z_95 }
    }

    /// How many standard errors it takes a figure to be out by.
    pub fn margin(self) -> f64 {
        self.stretch * Z_95
    }

    pub fn is_above(self, one: Estimate, other: Estimate) -> bool {
        one.value - other.value > self.stretch * (one.value - one.low + other.high - other.value)
    }

    /// None if the run cannot tell.
    pub fn order(self, one: Estimate, other: Estimate) -> Option<Ordering> {
        let is_less = self.is_above(other, one).then_some(Ordering::Less);
        self.is_above(one, other).then_some(Ordering::Greater).or(is_less)
    }

    pub fn side_of(self, figure: Estimate, mark: f64) -> Option<Ordering> {
        self.order(figure, Estimate { value: mark, low: mark, high: mark })
    }

    /// The side that wins more often, from the first side's share of the decided fights.
    pub fn ahead(self, balance: Option<Estimate>) -> Option<usize> {
        self.side_of(balance?, 0.5).map(|order| usize::from(order.is_lt()))
    }
}
