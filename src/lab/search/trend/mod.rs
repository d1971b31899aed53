//! How the goal's figures move with each dial, as far as the candidates so far show it.
//!
//! Fitting several targets takes moving several dials at once, where no single step is a gain. The trend only says
//! which candidates are worth a first heat. No figure of it is ever reported.

mod leads;

use indexmap::{IndexMap, IndexSet};
pub use leads::price;

use super::goal::Goal;
use super::space::{Candidate, Space};
use super::totals::{Aspect, Totals};

const FITTING_SWEEPS: usize = 12;
/// Draws a slope that little speaks for toward 0.
const SHRINKAGE: f64 = 0.1;

pub type Tried<'a> = (&'a Candidate, &'a [Totals]);

/// A dial and a way to move it from the centre: up or down, or to another choice. Each has a slope of its own, as
/// many a number matters on one side only.
type Way = (usize, u8);

pub struct Trend<'a> {
    space: &'a Space,
    goal: &'a Goal,
    in_full: u64,
    centre: &'a [u8],
    ways: IndexSet<Way>,
    /// Of each scene and figure that the goal reads: its change for a step each way, on the scale of [`unbounded`].
    slopes: IndexMap<(usize, Aspect), Vec<f64>>,
}

impl<'a> Trend<'a> {
    /// By least squares, in which those near `centre` and those with many fights count most.
    pub fn fit(space: &'a Space, goal: &'a Goal, in_full: u64, centre: &'a [u8], tried: &[Tried<'_>]) -> Self {
        let mut columns: IndexMap<Way, Vec<(usize, f64)>> = IndexMap::new();
        let mut weights: Vec<f64> = Vec::new();
        for (row, (candidate, scenes)) in tried.iter().enumerate() {
            let mut remoteness = 1.0;
            for (way, steps) in steps_from(space, centre, candidate) {
                remoteness += steps;
                columns.entry(way).or_default().push((row, steps));
            }
            weights.push((scenes[0].fights as f64).sqrt() / (remoteness * remoteness));
        }
        let level: Vec<(usize, f64)> = (0..tried.len()).map(|row| (row, 1.0)).collect();
        let slopes_of = |(scene, aspect): (usize, Aspect)| {
            let mut rests: Vec<f64> = tried.iter().map(|it| unbounded(aspect, &it.1[scene])).collect();
            // The last is the level that all share.
            let mut slopes = vec![0.0_f64; columns.len() + 1];
            for _ in 0..FITTING_SWEEPS {
                for (slope, column) in slopes.iter_mut().rev().zip(columns.values().chain([&level]).rev()) {
                    let pull: f64 = column.iter().map(|&(row, steps)| weights[row] * steps * rests[row]).sum();
                    let mass: f64 = column.iter().map(|&(row, steps)| weights[row] * steps * steps).sum();
                    let change = (pull - SHRINKAGE * *slope) / (mass + SHRINKAGE);
                    column.iter().for_each(|&(row, steps)| rests[row] -= change * steps);
                    *slope += change;
                }
            }
            ((scene, aspect), slopes)
        };
        let preferred = goal.preference.figure().map(|it| (0, it.into()));
        let slopes = goal.bounds.iter().map(|it| (it.scene, it.aspect)).chain(preferred).map(slopes_of).collect();
        Self { space, goal, in_full, centre, ways: columns.into_keys().collect(), slopes }
    }

    /// By the place of each way. One that nobody has gone is left out.
    fn steps_to(&self, candidate: &[u8]) -> Vec<(usize, f64)> {
        let steps = steps_from(self.space, self.centre, candidate);
        steps.filter_map(|(way, steps)| Some((self.ways.get_index_of(&way)?, steps))).collect()
    }
}

fn steps_from(space: &Space, centre: &[u8], to: &[u8]) -> impl Iterator<Item = (Way, f64)> {
    let moved = centre.iter().zip(to).enumerate().filter(|(_, (from, to))| from != to);
    moved.map(|(dial, (&from, &to))| match space.dials[dial].is_ordered {
        true => ((dial, u8::from(to > from)), f64::from(to.abs_diff(from))),
        false => ((dial, to), 1.0),
    })
}

fn change(slopes: &[f64], steps: &[(usize, f64)]) -> f64 {
    steps.iter().map(|&(way, steps)| slopes[way] * steps).sum()
}

/// The logarithm of an average, or of a rate's odds. On that scale the effects of changes roughly add.
fn unbounded(aspect: Aspect, totals: &Totals) -> f64 {
    let (value, slack) = (totals.reading(aspect).0.max(0.0), 0.5 / totals.fights.max(1) as f64);
    ((value + slack) / if aspect.is_rate() { (1.0 - value).max(0.0) + slack } else { 1.0 }).ln()
}
