//! Follows a trend to the candidates that are worth playing.

use std::collections::HashSet;

use indexmap::IndexSet;
use rand::Rng;

use super::{Trend, Tried, change, unbounded};
use crate::lab::search::goal::Merit;
use crate::lab::search::space::Candidate;
use crate::lab::search::totals::Aspect;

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

impl Trend<'_> {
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
        let foresee = |(place, (key, slopes)): (usize, (&(usize, Aspect), &Vec<f64>))| {
            let (level, error) = self.at_centre[place];
            let raised = (level + change(slopes, &steps)).exp();
            (if key.1.is_rate() { 1.0 - 1.0 / (1.0 + raised) } else { raised }) / error
        };
        let figures: Vec<f64> = slopes.iter().enumerate().map(foresee).collect();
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
