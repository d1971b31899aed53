//! Finds two neighbouring whole numbers with a figure on each side of a target.
//!
//! It steps outward from the present value in doubling strides, since a figure such as a fight's length can rise and
//! fall again, and then halves the gap. Without a crossing it closes in on the value that comes nearest.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub struct Search {
    start: i64,
    range: RangeInclusive<i64>,
    /// Each value's figure less the target.
    misses: BTreeMap<i64, f64>,
}

impl Search {
    pub fn new(present: i64, range: RangeInclusive<i64>) -> Self {
        Self { start: present.clamp(*range.start(), *range.end()), range, misses: BTreeMap::new() }
    }

    pub fn range(&self) -> &RangeInclusive<i64> {
        &self.range
    }

    pub fn record(&mut self, value: i64, miss: f64) {
        self.misses.insert(value, miss);
    }

    /// Ends the range short of a value that cannot be played. False if it lies among those that could.
    pub fn rule_out(&mut self, value: i64) -> bool {
        match (self.misses.keys().next(), self.misses.keys().next_back()) {
            (Some(&lowest), _) if value < lowest => self.range = value + 1..=*self.range.end(),
            (_, Some(&highest)) if value > highest => self.range = *self.range.start()..=value - 1,
            _ => return false,
        }
        true
    }

    pub fn next_value(&self) -> Option<i64> {
        let middle = |(low, high): (i64, i64)| (high - low > 1).then(|| low.midpoint(high));
        if self.misses.is_empty() {
            return Some(self.start);
        }
        if let Some(crossing) = self.crossing() {
            return middle(crossing);
        }
        let nearest = self.nearest();
        self.outward().or_else(|| self.gaps().filter(|gap| gap.0 == nearest || gap.1 == nearest).find_map(middle))
    }

    /// Two values, with none tried between them, on either side of the target: those closest to the start.
    pub fn crossing(&self) -> Option<(i64, i64)> {
        let crosses = |(low, high): &(i64, i64)| (self.misses[low] < 0.0) != (self.misses[high] < 0.0);
        self.gaps().filter(crosses).min_by_key(|(low, high)| (low + high - 2 * self.start).abs())
    }

    pub fn nearest(&self) -> i64 {
        let closeness = |(value, miss): (&i64, &f64)| (miss.abs().to_bits(), value.abs_diff(self.start));
        self.misses.iter().min_by_key(|&entry| closeness(entry)).map_or(self.start, |(&value, _)| value)
    }

    fn gaps(&self) -> impl Iterator<Item = (i64, i64)> {
        self.misses.keys().copied().zip(self.misses.keys().copied().skip(1))
    }

    fn outward(&self) -> Option<i64> {
        let (&lowest, &highest) = (self.misses.keys().next()?, self.misses.keys().next_back()?);
        let up = (highest + (highest - self.start).max(1)).min(*self.range.end());
        let down = (lowest - (self.start - lowest).max(1)).max(*self.range.start());
        [up, down].into_iter().filter(|it| !self.misses.contains_key(it)).min_by_key(|it| it.abs_diff(self.start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finished(present: i64, miss: impl Fn(f64) -> f64) -> Search {
        let mut search = Search::new(present, 1..=250);
        while let Some(value) = search.next_value() {
            search.record(value, miss(value as f64));
        }
        assert!(search.misses.len() < 32, "{} steps", search.misses.len());
        search
    }

    #[test]
    fn a_crossing_is_found_anywhere_in_the_range() {
        for present in [1, 40, 250] {
            for low in 1..250 {
                assert_eq!(finished(present, |value| low as f64 + 0.5 - value).crossing(), Some((low, low + 1)));
            }
        }
    }

    #[test]
    fn a_peak_between_two_strides_is_not_missed() {
        assert_eq!(finished(1, |value| 1.5 - (value - 50.0).abs()).crossing(), Some((48, 49)));
    }

    #[test]
    fn a_target_out_of_reach_gives_the_nearest_value() {
        let search = finished(1, |value| -1.0 - (value - 77.0).abs());
        assert_eq!((search.crossing(), search.nearest()), (None, 77));
    }
}
