//! How the goal's figures move with each dial, as far as the candidates so far show it.
//!
//! Fitting several targets takes moving several dials at once, where no single step is a gain. The trend only says
//! which candidates are worth a first heat. No figure of it is ever reported.

use std::collections::HashSet;

use rand::Rng;

use super::goal::{Goal, Merit};
use super::space::{Candidate, Space};
use super::totals::{Figure, Totals};

const FITTING_SWEEPS: usize = 12;
/// Draws a slope that little speaks for toward 0.
const SHRINKAGE: f64 = 0.1;
const STEPS_AHEAD: usize = 4;
const FOLLOWED: usize = 8;
const OFFSPRING_OF_EACH: usize = 30;
/// In standard errors of a candidate played in full: how far inside the goal it aims.
const AIM: f64 = 3.0;

pub type Tried<'a> = (&'a Candidate, &'a [Totals]);

pub struct Trend<'a> {
    space: &'a Space,
    goal: &'a Goal,
    in_full: u64,
    /// Of each scene and figure that the goal reads: its change for a step of each dial, on the scale of [`unbounded`].
    slopes: Vec<((usize, Figure), Vec<f64>)>,
}

impl<'a> Trend<'a> {
    /// By least squares, in which those near `centre` and those with many fights count most.
    pub fn fit(space: &'a Space, goal: &'a Goal, in_full: u64, centre: &[u8], tried: &[Tried<'_>]) -> Self {
        // The last column is the level that all share.
        let mut columns: Vec<Vec<(usize, f64)>> = vec![Vec::new(); centre.len() + 1];
        let mut weights: Vec<f64> = Vec::new();
        for (row, (candidate, scenes)) in tried.iter().enumerate() {
            let mut remoteness = 1.0;
            for (dial, steps) in steps_between(centre, candidate) {
                remoteness += steps.abs();
                columns[dial].extend(space.dials[dial].is_ordered.then_some((row, steps)));
            }
            columns[centre.len()].push((row, 1.0));
            weights.push((scenes[0].fights as f64).sqrt() / (remoteness * remoteness));
        }
        let slopes_of = |(scene, figure): (usize, Figure)| {
            let mut rests: Vec<f64> = tried.iter().map(|it| unbounded(figure, &it.1[scene])).collect();
            let mut slopes = vec![0.0_f64; columns.len()];
            for _ in 0..FITTING_SWEEPS {
                for (slope, column) in slopes.iter_mut().zip(&columns).rev() {
                    let pull: f64 = column.iter().map(|&(row, steps)| weights[row] * steps * rests[row]).sum();
                    let mass: f64 = column.iter().map(|&(row, steps)| weights[row] * steps * steps).sum();
                    let change = (pull - SHRINKAGE * *slope) / (mass + SHRINKAGE);
                    column.iter().for_each(|&(row, steps)| rests[row] -= change * steps);
                    *slope += change;
                }
            }
            ((scene, figure), slopes)
        };
        let read = goal.bounds.iter().map(|it| (it.scene, it.figure)).chain(goal.preference.figure().map(|it| (0, it)));
        Self { space, goal, in_full, slopes: read.map(slopes_of).collect() }
    }

    /// Candidates within a few steps of `start`, the best by the trend first.
    pub fn leads_from(&self, start: Tried<'_>, rng: &mut impl Rng) -> Vec<Candidate> {
        let (mut seen, mut found) = (HashSet::from([start.0.clone()]), Vec::new());
        let mut followed = vec![start.0.clone()];
        for _ in 0..STEPS_AHEAD {
            let mut next = Vec::new();
            for one in &followed {
                next.extend(self.space.neighbours(one));
                next.extend((0..OFFSPRING_OF_EACH).filter_map(|_| self.space.offspring(one, start.0, rng)));
            }
            next.retain(|it| seen.insert(it.clone()));
            let mut next: Vec<(Merit, Candidate)> = next.into_iter().map(|it| (self.merit(start, &it), it)).collect();
            next.sort_by(|one, other| one.0.order(other.0));
            followed = next.iter().take(FOLLOWED).map(|it| it.1.clone()).collect();
            found.extend(next);
        }
        found.sort_by(|one, other| one.0.order(other.0));
        found.into_iter().map(|it| it.1).collect()
    }

    fn merit(&self, (start, scenes): Tried<'_>, candidate: &[u8]) -> Merit {
        let steps: Vec<(usize, f64)> = steps_between(start, candidate).collect();
        self.goal.merit_by(self.space.distance(candidate), |scene, figure| {
            let (totals, slopes) = (&scenes[scene], self.slopes.iter().find(|it| it.0 == (scene, figure)));
            let change: f64 = slopes.map_or(0.0, |it| steps.iter().map(|&(dial, steps)| it.1[dial] * steps).sum());
            let raised = (unbounded(figure, totals) + change).exp();
            let error = totals.reading(figure).1 * (totals.fights as f64 / self.in_full as f64).sqrt();
            (if figure.is_rate() { 1.0 - 1.0 / (1.0 + raised) } else { raised }, AIM * error)
        })
    }
}

fn steps_between(from: &[u8], to: &[u8]) -> impl Iterator<Item = (usize, f64)> {
    from.iter().zip(to).map(|(&from, &to)| f64::from(to) - f64::from(from)).enumerate().filter(|it| it.1 != 0.0)
}

/// The logarithm of an average, or of a rate's odds. On that scale the effects of changes roughly add.
fn unbounded(figure: Figure, totals: &Totals) -> f64 {
    let (value, slack) = (totals.reading(figure).0, 0.5 / totals.fights.max(1) as f64);
    ((value + slack) / if figure.is_rate() { 1.0 - value + slack } else { 1.0 }).ln()
}
