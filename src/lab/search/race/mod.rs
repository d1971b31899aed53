//! Spends fights on the candidates that are still in the race.
//!
//! A race has heats, each with four times the fights of the one before, and the same dice for everyone. After a heat
//! those who are clearly behind are out, and of the rest as many go on as the allowance bears. A space that is small
//! enough is one race.

mod fitting;
mod generations;

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use rand::Rng;
use rand::seq::SliceRandom;

use super::arena::Arena;
use super::goal::{Merit, Preference};
use super::questions::Inquiry;
use super::space::Candidate;
use super::totals::{Totals, fingerprint};
use super::trend::Tried;
use crate::engine::Problems;
use crate::jobs::RunError;

/// In standard errors: what is taken from and given to two candidates before one is clearly behind the other.
const CLEAR: f64 = 2.0;
/// One that meets the goal by so much is all but sure to meet it on other dice too.
const SAFE: f64 = 3.5;
const HOPEFUL: f64 = -1.0;
/// After so many fights, two candidates that went the same way in all are one.
const FIGHTS_TO_TELL_TWINS: u64 = 500;
/// The parts of the allowance for a first heat of the whole space, and for all races but the last.
const FOR_THE_WHOLE_SPACE: f64 = 0.5;
const FOR_EXPLORING: f64 = 0.8;
/// A whole space is searched on this part of the fights that playing it out would take, finalists included,
const PART_OF_PLAYING_OUT: u64 = 5;
/// unless that leaves the race less than this many candidates in full, or so few fights of a scene that luck decides.
const LEAST_EFFORT: u64 = 8;
const LEAST_FIGHTS: u64 = 12_000;
const FIRST_SAMPLE: usize = 16;
/// It bounds memory, whatever the allowance.
const MOST_TRIED: usize = 200_000;

pub struct Race<'a> {
    pub arena: Arena<'a>,
    inquiry: &'a Inquiry,
    /// The seed of each, and the fights that it adds.
    heats: Vec<(u64, u64)>,
    field: IndexMap<Candidate, Record>,
    /// Those that the game does not allow.
    refused: HashSet<Candidate>,
    pub first_refusal: Option<Problems>,
}

struct Record {
    heats: usize,
    scenes: Vec<Totals>,
    work: f64,
}

/// Places in the field, the most promising first.
struct Ranking {
    distinct: Vec<usize>,
    /// Those that add nothing to one of the others.
    repeats: Vec<usize>,
}

impl<'a> Race<'a> {
    pub fn new(mut arena: Arena<'a>, inquiry: &'a Inquiry) -> Self {
        let quarters = std::iter::successors(Some(arena.in_full), |fights| Some(fights / 4)).enumerate();
        // Telling whether a figure is within bounds takes more fights than telling good from bad.
        let fewest = if inquiry.goal.bounds.is_empty() { 16 } else { 64 };
        let is_heat = |&(place, fights): &(usize, u64)| place == 0 || fights >= if place < 4 { fewest } else { 128 };
        let totals: Vec<u64> = quarters.take_while(is_heat).map(|it| it.1).chain([0]).collect();
        let heats = totals.windows(2).rev().map(|pair| (arena.rng.next_u64(), pair[0] - pair[1])).collect();
        Self { arena, inquiry, heats, field: IndexMap::new(), refused: HashSet::new(), first_refusal: None }
    }

    /// How many were played, and how many were not allowed.
    pub fn counts(&self) -> (usize, usize) {
        (self.field.len(), self.refused.len())
    }

    /// Of one fight in each scene. With no candidate, of things as they are.
    pub fn work_of(&self, candidate: Option<&Candidate>) -> f64 {
        candidate.and_then(|it| self.field.get(it)).map_or(self.arena.work_as_it_is, |record| record.work)
    }

    /// Whether the goal is the smallest change, and seems met with none. The final has the last word.
    pub fn may_need_no_change(&mut self) -> Result<bool, RunError> {
        let is_asked = self.inquiry.goal.preference == Preference::SmallestChange;
        self.enter(self.inquiry.space.origin().into_iter().collect(), 1.0)?;
        if !is_asked || self.field.is_empty() {
            return Ok(false);
        }
        for heat in 1..self.heats.len() {
            self.play(&[0], heat)?;
        }
        Ok(self.merit(0, CLEAR).miss == 0.0)
    }

    /// At most `wanted` distinct candidates, the most promising first.
    pub fn finalists(&mut self, wanted: usize) -> Result<Vec<Candidate>, RunError> {
        let space = &self.inquiry.space;
        let sample = (0..FIRST_SAMPLE).map(|_| space.any(&mut self.arena.rng)).collect();
        self.arena.expect_its_fights();
        self.enter(sample, 1.0)?;
        let room = FOR_THE_WHOLE_SPACE * (1.0 - self.arena.spent());
        if space.size() <= MOST_TRIED as f64 && space.size() * self.arena.price(self.heats[0].1, None) <= room {
            self.enter_all(wanted)?;
        } else {
            self.fit()?;
            self.explore()?;
        }
        let last = self.race((0..self.field.len()).collect(), wanted, 1.0)?;
        let candidate = |place| self.field.get_index(place).map(|(candidate, _)| candidate.clone());
        Ok(last.into_iter().take(wanted).filter_map(candidate).collect())
    }

    fn enter_all(&mut self, wanted: usize) -> Result<(), RunError> {
        let mut all = self.inquiry.space.all();
        all.shuffle(&mut self.arena.rng);
        let (count, scenes) = (all.len() as u64, self.arena.as_it_is.len() as u64);
        self.enter(all, FOR_EXPLORING)?;
        let effort = (count / PART_OF_PLAYING_OUT).saturating_sub(wanted as u64 + 1).max(LEAST_EFFORT);
        if self.field.len() + self.refused.len() == count as usize {
            self.arena.most_fights =
                self.arena.most_fights.min((effort * self.arena.in_full).max(LEAST_FIGHTS) * scenes);
            self.arena.expect_its_fights();
        }
        Ok(())
    }

    /// Plays the first heat of those that are new.
    fn enter(&mut self, candidates: Vec<Candidate>, until: f64) -> Result<(), RunError> {
        let is_new = |it: &Candidate| !self.field.contains_key(it) && !self.refused.contains(it);
        let new: IndexSet<Candidate> = candidates.into_iter().filter(is_new).collect();
        let played = self.arena.play(new.iter().map(|it| self.inquiry.knobs.changes(it)), self.heats[0], until)?;
        for (candidate, played) in new.into_iter().zip(played) {
            match played {
                Ok(it) => drop(self.field.insert(candidate, Record { heats: 1, scenes: it.scenes, work: it.work })),
                Err(problems) => {
                    self.first_refusal.get_or_insert(problems);
                    self.refused.insert(candidate);
                }
            }
        }
        Ok(())
    }

    /// Runs the later heats until few are left or `until` of the allowance is spent, and ranks those left.
    fn race(&mut self, mut running: Vec<usize>, wanted: usize, until: f64) -> Result<Vec<usize>, RunError> {
        for heat in 1..self.heats.len() {
            let contenders = self.contenders(running.clone(), wanted);
            let left = until - self.arena.spent();
            let (room, mut cost, mut chosen) = (left / (self.heats.len() - heat) as f64, 0.0, Vec::new());
            for &place in &contenders {
                let Record { heats, work, .. } = self.field[place];
                let price = if heats > heat { 0.0 } else { self.arena.price(self.heats[heat].1, Some(work)) };
                if price == 0.0 || cost + price <= if chosen.len() < 2 * wanted { left } else { room } {
                    chosen.push(place);
                    cost += price;
                }
            }
            if chosen.len() <= wanted {
                return Ok(self.ranked(contenders).distinct);
            }
            self.play(&chosen, heat)?;
            running = chosen;
        }
        Ok(self.ranked(running).distinct)
    }

    /// Brings those up to this heat who have played only the ones before it.
    fn play(&mut self, places: &[usize], heat: usize) -> Result<(), RunError> {
        let due: Vec<usize> = places.iter().copied().filter(|&place| self.field[place].heats == heat).collect();
        let changes = due.iter().filter_map(|&place| Some(self.inquiry.knobs.changes(self.field.get_index(place)?.0)));
        let played = self.arena.play(changes, self.heats[heat], 1.0)?;
        for (place, played) in due.into_iter().zip(played) {
            let (record, played) = (&mut self.field[place], played?);
            record.scenes.iter_mut().zip(&played.scenes).for_each(|(totals, more)| totals.merge(more));
            (record.heats, record.work) = (heat + 1, played.work);
        }
        Ok(())
    }

    /// Ranked, without those that are clearly behind `wanted` others.
    fn contenders(&self, running: Vec<usize>, wanted: usize) -> Vec<usize> {
        let Ranking { distinct, repeats } = self.ranked(running);
        let mut at_worst: Vec<Merit> = distinct.iter().map(|&place| self.merit(place, CLEAR)).collect();
        at_worst.sort_by(|one, other| one.order(*other));
        let has_hope = |&place: &usize| at_worst.get(wanted - 1).is_none_or(|bar| self.merit(place, -CLEAR) <= *bar);
        let may_differ = |&place: &usize| self.field[place].scenes[0].fights < FIGHTS_TO_TELL_TWINS;
        distinct.into_iter().chain(repeats.into_iter().filter(may_differ)).filter(has_hope).collect()
    }

    /// By turns the safest, the likeliest and the most hopeful, so that near misses which would be better do not crowd
    /// out all that are sure to meet the goal, nor the other way round.
    fn ranked(&self, places: Vec<usize>) -> Ranking {
        let space = &self.inquiry.space;
        let described = places.into_iter().filter_map(|place| Some((place, self.field.get_index(place)?.0)));
        let mut described: Vec<_> = described.map(|(place, it)| (place, space.distance(it), space.moved(it))).collect();
        let tiebreak = |place: usize| self.inquiry.goal.tiebreak(&self.field[place].scenes);
        described.sort_by(|one, other| tiebreak(one.0).total_cmp(&tiebreak(other.0)).then(one.1.total_cmp(&other.1)));
        let [safe, likely, hopeful] = [SAFE, CLEAR, HOPEFUL].map(|doubt| {
            let mut order: Vec<_> = described.iter().map(|it| (self.merit(it.0, doubt), it)).collect();
            order.sort_by(|one, other| one.0.order(other.0));
            order.into_iter().map(|it| it.1)
        });
        let is_about_size = self.inquiry.goal.preference == Preference::SmallestChange;
        let mut ranking = Ranking { distinct: Vec::new(), repeats: Vec::new() };
        let (mut seen, mut outcomes, mut sufficient) = (HashSet::new(), HashSet::new(), Vec::<(u128, f64)>::new());
        let by_turns = safe.zip(likely).zip(hopeful).flat_map(|((safe, likely), hopeful)| [safe, likely, hopeful]);
        for &(place, distance, moved) in by_turns.filter(|it| seen.insert(it.0)) {
            let adds_nothing = sufficient
                .iter()
                .any(|&(enough, as_far)| enough & !moved == 0 && (as_far <= distance || !is_about_size));
            if !adds_nothing && self.inquiry.wants_other_knobs && self.merit(place, SAFE).miss == 0.0 {
                sufficient.push((moved, distance));
            }
            let is_distinct = !adds_nothing && outcomes.insert(fingerprint(&self.field[place].scenes));
            if is_distinct { ranking.distinct.push(place) } else { ranking.repeats.push(place) }
        }
        ranking
    }

    fn merit(&self, place: usize, doubt: f64) -> Merit {
        let distance = self.field.get_index(place).map_or(0.0, |(it, _)| self.inquiry.space.distance(it));
        self.inquiry.goal.merit(&self.field[place].scenes, distance, doubt)
    }
}

fn all_tried(field: &IndexMap<Candidate, Record>) -> Vec<Tried<'_>> {
    field.iter().map(|(candidate, record)| (candidate, &record.scenes[..])).collect()
}
