//! The candidates: every way to set some dials within a budget. They are counted and drawn without being listed.

use std::ops::RangeInclusive;

use rand::{Rng, RngExt};

/// A set of dials fits the bits of a `u128`.
pub const MOST_DIALS: usize = 100;
pub const MOST_POSITIONS: usize = 101;
pub const LARGEST_BUDGET: u32 = 1000;

/// The position of each dial.
pub type Candidate = Vec<u8>;

#[derive(Clone, Debug)]
pub struct Dial {
    pub positions: Vec<Position>,
    /// Whether neighbouring positions are alike, as numbers are and weapons are not.
    pub is_ordered: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub cost: u32,
    /// In steps from where the dial stands now.
    pub distance: f64,
}

pub struct Space {
    pub dials: Vec<Dial>,
    /// What a candidate may cost.
    budget: Option<RangeInclusive<u32>>,
    most_moved: Option<usize>,
    /// For each dial and each [`Used`] before it, the ways to set it and all later ones.
    ways: Vec<Vec<f64>>,
}

/// What some dials have used up. A part that has no limit stays 0.
#[derive(Clone, Copy, Default)]
struct Used {
    cost: u32,
    moved: usize,
}

impl Space {
    pub fn new(dials: Vec<Dial>, budget: Option<RangeInclusive<u32>>, most_moved: Option<usize>) -> Self {
        let mut space = Self { ways: vec![Vec::new(); dials.len() + 1], dials, budget, most_moved };
        let costs = 0..=space.budget.as_ref().map_or(0, |budget| *budget.end());
        let all: Vec<Used> =
            costs.flat_map(|cost| (0..=most_moved.unwrap_or(0)).map(move |moved| Used { cost, moved })).collect();
        let is_enough = |used: &Used| space.budget.as_ref().is_none_or(|budget| budget.contains(&used.cost));
        space.ways[space.dials.len()] = all.iter().map(|used| f64::from(is_enough(used))).collect();
        for dial in (0..space.dials.len()).rev() {
            space.ways[dial] = all.iter().map(|&used| space.options(dial, used).map(|it| it.2).sum()).collect();
        }
        space
    }

    pub fn size(&self) -> f64 {
        self.ways[0][0]
    }

    pub fn has_budget(&self) -> bool {
        self.budget.is_some()
    }

    pub fn all(&self) -> Vec<Candidate> {
        let mut starts = vec![(Candidate::new(), Used::default())];
        for dial in 0..self.dials.len() {
            let longer = starts.iter().flat_map(|(start, used)| {
                self.options(dial, *used).map(move |(position, used, _)| ([&start[..], &[position]].concat(), used))
            });
            starts = longer.collect();
        }
        starts.into_iter().map(|(candidate, _)| candidate).collect()
    }

    /// Each is as likely as any other.
    pub fn any(&self, rng: &mut impl Rng) -> Candidate {
        let mut used = Used::default();
        let set = |dial: usize| {
            let (mut lot, mut chosen) = (rng.random::<f64>() * self.ways[dial][self.place_of(used)], (0, used));
            for (position, after, ways) in self.options(dial, used) {
                (chosen, lot) = ((position, after), lot - ways);
                if lot < 0.0 {
                    break;
                }
            }
            used = chosen.1;
            chosen.0
        };
        (0..self.dials.len()).map(set).collect()
    }

    /// The candidate that moves no dial, if there is one.
    pub fn origin(&self) -> Option<Candidate> {
        self.dials.iter().map(Dial::origin).collect::<Option<Candidate>>().filter(|it| self.contains(it))
    }

    pub fn contains(&self, candidate: &[u8]) -> bool {
        self.budget.as_ref().is_none_or(|budget| budget.contains(&self.cost(candidate)))
            && self.most_moved.is_none_or(|most| self.moved(candidate).count_ones() as usize <= most)
    }

    pub fn cost(&self, candidate: &[u8]) -> u32 {
        self.positions(candidate).fold(0, |cost, position| cost.saturating_add(position.cost))
    }

    pub fn distance(&self, candidate: &[u8]) -> f64 {
        self.positions(candidate).map(|position| position.distance).sum()
    }

    /// A bit for each dial that it moves.
    pub fn moved(&self, candidate: &[u8]) -> u128 {
        self.positions(candidate).fold(0, |bits, position| bits << 1 | u128::from(position.distance > 0.0))
    }

    /// Those that differ from it by one step of one dial.
    pub fn neighbours(&self, candidate: &[u8]) -> Vec<Candidate> {
        let of_dial = |(place, dial): (usize, &Dial)| -> Vec<Candidate> {
            let set = |position| [&candidate[..place], &[position], &candidate[place + 1..]].concat();
            dial.next_to(candidate[place]).map(set).collect()
        };
        self.dials.iter().enumerate().flat_map(of_dial).filter(|it| self.contains(it)).collect()
    }

    /// A candidate near `parent`, perhaps with a part of `other`. None if the draw falls outside the space.
    pub fn offspring(&self, parent: &[u8], other: &[u8], rng: &mut impl Rng) -> Option<Candidate> {
        let mut child = parent.to_vec();
        let moved: Vec<usize> =
            (0..).zip(self.positions(parent)).filter(|it| it.1.distance > 0.0).map(|it| it.0).collect();
        let [any, another] = [(); 2].map(|()| rng.random_range(0..child.len()));
        // Where few of many dials are moved, those few matter most.
        let one = moved.get(rng.random_range(0..=moved.len())).copied().unwrap_or(another);
        let mut step = |dial: usize, rng: &mut _| child[dial] = self.dials[dial].step_from(child[dial], rng);
        match rng.random_range(0..6) {
            0 | 1 => [one, any].into_iter().for_each(|dial| step(dial, rng)),
            2 => [one, any, another, if rng.random() { one } else { any }].into_iter().for_each(|dial| step(dial, rng)),
            3 => {
                step(any, rng);
                child[one] = self.dials[one].origin()?;
            }
            4 if self.dials[one].positions.len() == self.dials[any].positions.len() => child.swap(one, any),
            4 => child[any] = rng.random_range(0..self.dials[any].positions.len()) as u8,
            _ => child.iter_mut().zip(other).filter(|_| rng.random()).for_each(|(own, other)| *own = *other),
        }
        self.contains(&child).then_some(child)
    }

    fn positions(&self, candidate: &[u8]) -> impl Iterator<Item = Position> {
        self.dials.iter().zip(candidate).map(|(dial, &position)| dial.positions[usize::from(position)])
    }

    /// The positions of a dial that lead to a candidate, each with what is used then and how many it leads to.
    fn options(&self, dial: usize, before: Used) -> impl Iterator<Item = (u8, Used, f64)> {
        self.dials[dial].positions.iter().zip(0..).filter_map(move |(position, number)| {
            let cost = if self.has_budget() { before.cost.saturating_add(position.cost) } else { 0 };
            let moved = before.moved + usize::from(self.most_moved.is_some() && position.distance > 0.0);
            let used = Some(Used { cost, moved }).filter(|_| moved <= self.most_moved.unwrap_or(0))?;
            let ways = *self.ways[dial + 1].get(self.place_of(used))?;
            (ways > 0.0).then_some((number, used, ways))
        })
    }

    fn place_of(&self, used: Used) -> usize {
        (used.cost as usize).saturating_mul(self.most_moved.unwrap_or(0) + 1).saturating_add(used.moved)
    }
}

impl Dial {
    fn origin(&self) -> Option<u8> {
        self.positions.iter().position(|position| position.distance == 0.0).map(|position| position as u8)
    }

    fn next_to(&self, from: u8) -> impl Iterator<Item = u8> {
        (0..self.positions.len() as u8).filter(move |&it| it != from && (!self.is_ordered || it.abs_diff(from) == 1))
    }

    fn step_from(&self, from: u8, rng: &mut impl Rng) -> u8 {
        let choices = self.next_to(from).count();
        self.next_to(from).nth(rng.random_range(0..choices.max(1))).unwrap_or(from)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn dials(count: usize, top: u32) -> Vec<Dial> {
        let positions = (0..=top).map(|cost| Position { cost, distance: cost.into() }).collect();
        vec![Dial { positions, is_ordered: true }; count]
    }

    #[test]
    fn a_space_counts_what_it_lists() {
        let cases = [(Some(10..=10), None, 1001), (Some(0..=10), None, 3003), (Some(1..=10), Some(2), 50 + 10 * 45)];
        for (budget, most_moved, size) in cases {
            let space = Space::new(dials(5, 10), budget, most_moved);
            assert_eq!((space.size(), space.all().len()), (size as f64, size));
            assert!(space.all().iter().all(|candidate| space.contains(candidate)));
        }
        assert_eq!(Space::new(dials(20, 9), None, None).size(), 1e20);
        assert_eq!(Space::new(dials(2, 3), Some(7..=7), None).size(), 0.0);
    }

    #[test]
    fn every_candidate_is_drawn_about_as_often() {
        let (space, mut rng) = (Space::new(dials(3, 3), Some(3..=3), None), Xoshiro256PlusPlus::seed_from_u64(1));
        let mut draws: HashMap<Candidate, u32> = HashMap::new();
        (0..10_000).for_each(|_| *draws.entry(space.any(&mut rng)).or_default() += 1);
        assert!(draws.len() == 10 && draws.values().all(|count| (880..1120).contains(count)), "{draws:?}");
    }
}
