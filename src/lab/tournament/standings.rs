//! Ratings, cycles, the best mix and choices that are never best, from the scores of all against all.
//!
//! Meetings share their seeds, so their errors may lean together. Standard errors are therefore added, not added in
//! squares: that holds however they lean, and errs toward "cannot tell".

use std::collections::VecDeque;

use super::equilibrium;
use crate::engine::stats::{Estimate, Z_95};
use crate::jobs::Figures;
use crate::lab::claims::Judge;

const AVERAGE_RATING: f64 = 1500.0;
/// The Elo scale: this many points are odds of ten to one.
const TENFOLD: f64 = 400.0;
const MOST_FITTING_STEPS: usize = 5000;

/// A share of fights won, with draws and timeouts as halves.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    value: f64,
    error: f64,
}

pub struct Standings {
    /// The row's against the column, over both sides.
    scores: Vec<Vec<Score>>,
    fights: f64,
    judge: Judge,
}

impl Score {
    const EVEN: Self = Self { value: 0.5, error: 0.0 };

    /// The first side's.
    pub fn of(figures: &Figures, fights: u64) -> Self {
        let (halves, fights) = (figures.draw_rate.value + figures.timeout_rate.value, fights as f64);
        let value = figures.win_rate.value + halves / 2.0;
        // A clean sweep has no spread, and still is not certain.
        let variance = (figures.win_rate.value + halves / 4.0 - value * value).max(0.0) + 2.0 / fights;
        Self { value, error: (variance / fights).sqrt() }
    }
}

impl Standings {
    /// `as_first(one, other)` is one's score as the first side against the other.
    pub fn new(entrants: usize, as_first: impl Fn(usize, usize) -> Score, fights: u64, judge: Judge) -> Self {
        let both_ways = |one, other| {
            let (home, away) = (as_first(one, other), as_first(other, one));
            Score { value: (home.value + 1.0 - away.value) / 2.0, error: (home.error + away.error) / 2.0 }
        };
        let row =
            |one| (0..entrants).map(|other| if one == other { Score::EVEN } else { both_ways(one, other) }).collect();
        Self { scores: (0..entrants).map(row).collect(), fights: fights as f64, judge }
    }

    pub fn beats(&self, one: usize, other: usize) -> bool {
        self.is_above(self.scores[one][other], Score::EVEN)
    }

    /// Its average score against all the others.
    pub fn overall(&self, entrant: usize) -> Estimate {
        let (row, others) = (&self.scores[entrant], (self.scores.len() - 1) as f64);
        let value = (row.iter().map(|score| score.value).sum::<f64>() - Score::EVEN.value) / others;
        let half = Z_95 * row.iter().map(|score| score.error).sum::<f64>() / others;
        Estimate { value, low: (value - half).max(0.0), high: (value + half).min(1.0) }
    }

    /// Whether, against every opponent, some other choice clearly does better.
    pub fn is_never_best(&self, entrant: usize) -> bool {
        let mut opponents = self.scores[entrant].iter().enumerate();
        opponents.all(|(opponent, &own)| self.scores.iter().any(|rival| self.is_above(rival[opponent], own)))
    }

    /// The shortest cycle of clear wins through each entrant that has one, each once. Each beats the next.
    pub fn cycles(&self) -> Vec<Vec<usize>> {
        let mut cycles: Vec<Vec<usize>> = (0..self.scores.len()).filter_map(|start| self.cycle_from(start)).collect();
        for cycle in &mut cycles {
            let lowest = (0..cycle.len()).min_by_key(|&place| cycle[place]).unwrap_or(0);
            cycle.rotate_left(lowest);
        }
        cycles.sort_by_key(|cycle| (cycle.len(), cycle.clone()));
        cycles.dedup();
        cycles
    }

    /// Whether it clearly beats every other.
    pub fn dominates(&self, entrant: usize) -> bool {
        (0..self.scores.len()).all(|other| other == entrant || self.beats(entrant, other))
    }

    /// Each entrant's share of the equilibrium, or none for one that has no place in it. It takes enough fights to judge.
    pub fn mix(&self) -> Option<Vec<Option<Estimate>>> {
        let (count, margin) = (self.scores.len(), Some(self.judge.margin()).filter(|it| it.is_finite())?);
        if let Some(dominant) = (0..count).find(|&it| self.dominates(it)) {
            return Some(
                (0..count).map(|it| (it == dominant).then_some(Estimate { value: 1.0, low: 1.0, high: 1.0 })).collect(),
            );
        }
        let [measured, at_best, at_the_very_best] = [0.0, Z_95, margin].map(|errors| {
            let lead = |score: &Score| score.value - Score::EVEN.value + errors * score.error;
            self.scores.iter().map(|row| row.iter().map(lead).collect()).collect()
        });
        let shares = equilibrium::mix(&measured, &at_best)?.into_iter().enumerate();
        Some(shares.map(|(it, share)| (!equilibrium::has_no_place(it, &at_the_very_best)).then_some(share)).collect())
    }

    /// The ends of an interval are the ratings that it would have with all of its scores at those ends of theirs.
    pub fn ratings(&self) -> Vec<Estimate> {
        let shifted = |entrant: usize, errors: f64| {
            let mut scores = self.scores.clone();
            for other in (0..scores.len()).filter(|&it| it != entrant) {
                let Score { value, error } = scores[entrant][other];
                let value = (value + errors * error).clamp(0.0, 1.0);
                (scores[entrant][other].value, scores[other][entrant].value) = (value, 1.0 - value);
            }
            Self { scores, ..*self }.fitted_ratings()[entrant]
        };
        let rating = |(entrant, value)| Estimate { value, low: shifted(entrant, -Z_95), high: shifted(entrant, Z_95) };
        self.fitted_ratings().into_iter().enumerate().map(rating).collect()
    }

    /// Bradley–Terry strengths, fitted by Zermelo's iteration.
    fn fitted_ratings(&self) -> Vec<f64> {
        let count = self.scores.len();
        // One drawn fight added to each meeting keeps the rating of an unbeaten entrant finite.
        let tempered = |score: &Score| (score.value * self.fights + 0.5) / (self.fights + 1.0);
        let mut strengths = vec![1.0_f64; count];
        for _ in 0..MOST_FITTING_STEPS {
            let mut largest_step = 0.0_f64;
            for one in 0..count {
                // Newman's form of the update, which settles in far fewer steps when the field is uneven.
                let (mut won, mut lost) = (0.0, 0.0);
                for (other, score) in self.scores[one].iter().enumerate().filter(|(other, _)| *other != one) {
                    let together = strengths[one] + strengths[other];
                    won += tempered(score) * strengths[other] / together;
                    lost += (1.0 - tempered(score)) / together;
                }
                largest_step = largest_step.max((won / lost / strengths[one]).ln().abs());
                strengths[one] = won / lost;
            }
            if largest_step < 1e-7 {
                break;
            }
        }
        let average = strengths.iter().map(|strength| strength.log10()).sum::<f64>() / count as f64;
        strengths.iter().map(|strength| AVERAGE_RATING + TENFOLD * (strength.log10() - average)).collect()
    }

    fn is_above(&self, one: Score, other: Score) -> bool {
        let [one, other] = [one, other].map(|Score { value, error }| Estimate {
            value,
            low: value - Z_95 * error,
            high: value + Z_95 * error,
        });
        self.judge.is_above(one, other)
    }

    fn cycle_from(&self, start: usize) -> Option<Vec<usize>> {
        let mut reached = vec![false; self.scores.len()];
        let mut paths = VecDeque::from([vec![start]]);
        while let Some(path) = paths.pop_front() {
            let last = *path.last()?;
            if self.beats(last, start) {
                return Some(path);
            }
            for (next, seen) in reached.iter_mut().enumerate().filter(|(next, _)| self.beats(last, *next)) {
                if !std::mem::replace(seen, true) {
                    paths.push_back([&path[..], &[next]].concat());
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standings<const N: usize>(values: [[f64; N]; N]) -> Standings {
        Standings::new(
            N,
            |one, other| Score { value: values[one][other], error: 0.008 },
            1_000_000,
            Judge::BY_INTERVALS,
        )
    }

    #[test]
    fn rock_paper_and_scissors_are_one_cycle_and_a_twig_is_never_best() {
        let game = standings([[0.5, 0.2, 0.8, 0.9], [0.8, 0.5, 0.2, 0.7], [0.2, 0.8, 0.5, 0.7], [0.1, 0.3, 0.3, 0.5]]);
        assert_eq!(game.cycles(), [[0, 2, 1]]);
        assert_eq!([0, 1, 2, 3].map(|entrant| game.is_never_best(entrant)), [false, false, false, true]);
    }

    #[test]
    fn leads_within_the_noise_make_no_cycle() {
        let game = standings([[0.5, 0.49, 0.51], [0.51, 0.5, 0.49], [0.49, 0.51, 0.5]]);
        assert!(game.cycles().is_empty() && !game.is_never_best(0));
    }

    #[test]
    fn odds_of_ten_to_one_are_four_hundred_points() {
        let (near, far) = (10.0 / 11.0, 100.0 / 101.0);
        let ratings = standings([[0.5, near, far], [1.0 - near, 0.5, near], [1.0 - far, 1.0 - near, 0.5]]).ratings();
        assert_eq!(ratings.iter().map(|rating| rating.value.round()).collect::<Vec<_>>(), [1900.0, 1500.0, 1100.0]);
    }

    #[test]
    fn the_interval_of_a_rating_is_that_of_its_score_on_the_elo_scale() {
        let Estimate { low, high, .. } = standings([[0.5, 0.75], [0.25, 0.5]]).ratings()[0];
        let rating = |score: f64| 1500.0 + 200.0 * (score / (1.0 - score)).log10();
        assert!((low - rating(0.75 - Z_95 * 0.008)).abs() < 0.01 && (high - rating(0.75 + Z_95 * 0.008)).abs() < 0.01);
    }

    #[test]
    fn an_advantage_of_the_first_side_cancels() {
        assert!(!standings([[0.5, 0.9], [0.9, 0.5]]).beats(0, 1));
    }
}
