//! A space that is too large for one race is many, each among the best so far and newcomers that are like them.

use indexmap::IndexSet;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::{FIRST_SAMPLE, FOR_EXPLORING, MOST_TRIED, Race, all_tried};
use crate::jobs::RunError;
use crate::lab::search::space::Candidate;
use crate::lab::search::trend::{Trend, Tried};

/// Its part of the allowance.
const FOR_A_GENERATION: f64 = 0.05;
const PARENTS: usize = 6;
/// Of those, how many the trend is followed from.
const STARTS: usize = 3;
const MOST_REFUSED_FOR_EACH: usize = 50;

impl Race<'_> {
    pub(super) fn explore(&mut self) -> Result<(), RunError> {
        let mut best = self.ranked((0..self.field.len()).collect()).distinct;
        while self.arena.spent() < FOR_EXPLORING && self.field.len() + self.refused.len() < MOST_TRIED {
            best.truncate(PARENTS);
            let (known, until) = (self.field.len(), self.arena.spent() + FOR_A_GENERATION);
            let count = (FOR_A_GENERATION / 2.0 / self.arena.price(self.heats[0].1, None)) as usize;
            let newcomers = self.newcomers(&best, count.clamp(PARENTS, MOST_TRIED / 20));
            // Candidates that are refused cost no fights, so the allowance alone would not end a search among them.
            if newcomers.is_empty() || self.refused.len() > MOST_REFUSED_FOR_EACH * (known + FIRST_SAMPLE) {
                break;
            }
            self.enter(newcomers, until)?;
            best = self.race(best.into_iter().chain(known..self.field.len()).collect(), PARENTS, until.min(1.0))?;
        }
        Ok(())
    }

    /// Untried candidates: those that the trend points to, the neighbours of the best, their offspring, and a few from
    /// anywhere.
    fn newcomers(&mut self, best: &[usize], count: usize) -> Vec<Candidate> {
        let (space, rng) = (&self.inquiry.space, &mut self.arena.rng);
        let origin = space.origin();
        let best = best.iter().filter_map(|&place| Some(self.field.get_index(place)?.0));
        let parents: Vec<&Candidate> = origin.iter().chain(best).collect();
        let is_new = |it: &Candidate| !self.field.contains_key(it) && !self.refused.contains(it);
        let mut new = IndexSet::new();
        let tried =
            |candidate| self.field.get_key_value::<Candidate>(candidate).map(|(it, record)| (it, &record.scenes[..]));
        let starts: IndexSet<&Candidate> = parents.iter().take(STARTS).copied().collect();
        let starts: Vec<Tried<'_>> = starts.into_iter().filter_map(tried).collect();
        if let Some(&(centre, _)) = starts.get(1).or(starts.first()).filter(|_| self.field.len() > 2 * FIRST_SAMPLE) {
            let trend = Trend::fit(space, &self.inquiry.goal, self.arena.in_full, centre, &all_tried(&self.field));
            for &start in &starts {
                new.extend(
                    trend.leads_from(start, rng).into_iter().filter(is_new).take(count.div_ceil(3 * starts.len())),
                );
            }
        }
        for parent in &parents {
            let mut neighbours = space.neighbours(parent);
            neighbours.shuffle(rng);
            new.extend(neighbours.into_iter().filter(is_new).take((2 * count / 3).saturating_sub(new.len())));
        }
        for attempt in 0..50 * count {
            let pair = parents.choose(rng).zip(parents.choose(rng));
            // Offspring often fall outside the space or are known, so a draw from anywhere has to be rare.
            let child = match pair.filter(|_| attempt < 40 * count && !rng.random_ratio(1, 30)) {
                Some((parent, other)) => space.offspring(parent, other, rng),
                None => Some(space.any(rng)),
            };
            new.extend(child.filter(is_new));
            if new.len() >= count {
                break;
            }
        }
        new.into_iter().collect()
    }
}
