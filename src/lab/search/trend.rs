//! How the goal's figures move with each dial, as far as the candidates so far show it.
//!
//! Fitting several targets takes moving several dials at once, where no single step is a gain. The trend only says
//! which candidates are worth a first heat. No figure of it is ever reported.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use rand::Rng;

use super::goal::{Goal, Merit};
use super::space::{Candidate, Space};
use super::totals::{Aspect, Totals};

const FITTING_SWEEPS: usize = 12;
/// Draws a slope that little speaks for toward 0.
const SHRINKAGE: f64 = 0.1;
const STEPS_AHEAD: usize = 4;
const FOLLOWED: usize = 8;
const OFFSPRING_OF_EACH: usize = 30;
/// In standard errors of a candidate played in full: how far inside the goal it aims.
const AIM: f64 = 3.0;
/// And how near the figures of two leads are if one is enough.
const ALIKE: f64 = 1.0;
const MOST_STEPS: usize = 12;
const KEPT_OF_A_STEP: usize = 400;
/// The sums that each further step may take, which decides how many are followed.
const FORESIGHT: usize = 100_000;
/// A step more must bring the figures nearer by so much of a tolerance.
const PRICE_OF_A_STEP: f64 = 0.15;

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

    /// Candidates within a few steps of `start`, the best by the trend first.
    pub fn leads_from(&self, start: Tried<'_>, rng: &mut impl Rng) -> Vec<Candidate> {
        let mut found = self.outlook(start).follow((STEPS_AHEAD, FOLLOWED), |one| {
            let offspring = (0..OFFSPRING_OF_EACH).filter_map(|_| self.space.offspring(one, start.0, rng));
            self.space.neighbours(one).into_iter().chain(offspring).collect()
        });
        found.sort_by(|one, other| one.merit.order(other.merit));
        found.into_iter().map(|it| it.candidate).collect()
    }

    /// Those that should meet the goal in the fewest steps, and in at most `most`, going out from `start`. None should
    /// play as another of them does, or as one of `known`, unless it is smaller.
    pub fn smallest_leads<'k>(
        &self,
        start: Tried<'_>,
        (most, count): (f64, usize),
        known: impl Iterator<Item = &'k Candidate>,
    ) -> Vec<Candidate> {
        let sums_for_one = self.ways.len() * (self.slopes.len() + self.space.dials.len() / 4);
        let (outlook, width) = (self.outlook(start), (FORESIGHT / sums_for_one.max(1)).clamp(FOLLOWED, KEPT_OF_A_STEP));
        let mut found = outlook.follow((MOST_STEPS, width), |one| {
            self.space.neighbours(one).into_iter().filter(|it| self.space.distance(it) <= most).collect()
        });
        found.sort_by(|one, other| price(one.merit).total_cmp(&price(other.merit)));
        let mut taken: Vec<Lead> = known.map(|it| outlook.lead(it.clone())).collect();
        let known = taken.len();
        for lead in found {
            if taken.len() < known + count && !taken.iter().any(|it| lead.adds_nothing_to(it)) {
                taken.push(lead);
            }
        }
        taken.into_iter().skip(known).map(|it| it.candidate).collect()
    }

    fn outlook<'t>(&'t self, (start, scenes): Tried<'t>) -> Outlook<'t> {
        let steps = self.steps_to(start);
        let level_and_error = |(&(scene, aspect), slopes): (&(usize, Aspect), &Vec<f64>)| {
            let totals = &scenes[scene];
            let error = totals.reading(aspect).1 * (totals.fights as f64 / self.in_full as f64).sqrt();
            (unbounded(aspect, totals) - change(slopes, &steps), error)
        };
        Outlook { trend: self, start, at_centre: self.slopes.iter().map(level_and_error).collect() }
    }

    /// By the place of each way. One that nobody has gone is left out.
    fn steps_to(&self, candidate: &[u8]) -> Vec<(usize, f64)> {
        let steps = steps_from(self.space, self.centre, candidate);
        steps.filter_map(|(way, steps)| Some((self.ways.get_index_of(&way)?, steps))).collect()
    }
}

/// The trend, laid through the figures of one candidate.
struct Outlook<'t> {
    trend: &'t Trend<'t>,
    start: &'t Candidate,
    /// Of each figure: its level, and the standard error of a candidate played in full.
    at_centre: Vec<(f64, f64)>,
}

struct Lead {
    candidate: Candidate,
    distance: f64,
    merit: Merit,
    /// Those foreseen for it, in standard errors.
    figures: Vec<f64>,
}

impl Outlook<'_> {
    /// Takes so many steps, each from so many of the best that the last one reached.
    fn follow(
        &self,
        (steps, width): (usize, usize),
        mut next_to: impl FnMut(&Candidate) -> Vec<Candidate>,
    ) -> Vec<Lead> {
        let (mut seen, mut found) = (HashSet::from([self.start.clone()]), Vec::new());
        let mut followed = vec![self.lead(self.start.clone())];
        for _ in 0..steps {
            let next = followed.iter().flat_map(|it| next_to(&it.candidate)).filter(|it| !seen.contains(it));
            let mut next: Vec<Lead> = next.collect::<IndexSet<_>>().into_iter().map(|it| self.lead(it)).collect();
            next.sort_by(|one, other| one.merit.order(other.merit));
            next.truncate(KEPT_OF_A_STEP);
            seen.extend(next.iter().map(|it| it.candidate.clone()));
            // Many dials do the same as another, or next to nothing, and would fill the view with copies of one lead.
            let last = std::mem::take(&mut followed);
            for lead in next {
                let is_new = followed.len() < width && !last.iter().chain(&followed).any(|it| lead.adds_nothing_to(it));
                if is_new { followed.push(lead) } else { found.push(lead) }
            }
            found.extend(last.into_iter().filter(|it| it.candidate != *self.start));
        }
        found.into_iter().chain(followed).collect()
    }

    fn lead(&self, candidate: Candidate) -> Lead {
        let Trend { space, goal, slopes, .. } = self.trend;
        let (steps, distance) = (self.trend.steps_to(&candidate), space.distance(&candidate));
        let foresee = |((key, slopes), &(level, error)): ((&(usize, Aspect), &Vec<f64>), &(f64, f64))| {
            let raised = (level + change(slopes, &steps)).exp();
            (if key.1.is_rate() { 1.0 - 1.0 / (1.0 + raised) } else { raised }) / error
        };
        let figures: Vec<f64> = slopes.iter().zip(&self.at_centre).map(foresee).collect();
        let merit = goal.merit_by(distance, |scene, aspect| {
            let place = slopes.get_index_of(&(scene, aspect));
            place.map_or((0.0, 0.0), |place| (figures[place] * self.at_centre[place].1, AIM * self.at_centre[place].1))
        });
        Lead { candidate, distance, merit, figures }
    }
}

impl Lead {
    fn adds_nothing_to(&self, other: &Self) -> bool {
        other.distance <= self.distance
            && self.figures.iter().zip(&other.figures).all(|(one, other)| (one - other).abs() < ALIKE)
    }
}

/// Of a candidate whose loss is its size: that and its miss, as one number.
pub fn price(merit: Merit) -> f64 {
    merit.miss + PRICE_OF_A_STEP * merit.loss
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
