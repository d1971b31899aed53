//! Dice that fall each way in turn. Where a way becomes too unlikely to split further, its dice are rolled instead,
//! which keeps the odds unbiased and the work bounded.

use std::collections::HashMap;
use std::rc::Rc;

use super::fight::Thrower;
use crate::engine::dice::{self, Dice, Edge, SeededDice};
use crate::engine::language::{Faces, Program, Throw};

/// The dice that each result of a throw may show, the likeliest first, with the chance of it or any later one.
type Results = Rc<[(Vec<i16>, f64)]>;

/// Further kinds of throw fall die by die.
const MOST_LISTED: usize = 32;

pub struct Branching {
    /// Faces that no rule tells apart lie between two of these. None if rules may tell all apart.
    cuts: Option<Vec<i32>>,
    results: HashMap<Throw, Option<Results>>,
    least_chance: f64,
    /// For each choice on the present way: the option taken, and how many there are.
    way: Vec<(usize, usize)>,
    taken: usize,
    chance: f64,
    is_sampled: bool,
    /// The sum of the squared chances of the ways that were sampled.
    squares: f64,
    sampler: SeededDice,
    /// Until it starts, every die shows a middle face.
    has_started: bool,
}

impl Branching {
    pub fn new(program: &Program, least_chance: f64) -> Self {
        let (cuts, results, way, sampler) =
            (program.face_cuts(), HashMap::new(), Vec::new(), SeededDice::for_fight(0, 0));
        Self {
            cuts,
            results,
            least_chance,
            way,
            taken: 0,
            chance: 1.0,
            is_sampled: false,
            squares: 0.0,
            sampler,
            has_started: false,
        }
    }

    pub fn start(&mut self) {
        (self.has_started, self.taken) = (true, 0);
    }

    pub fn chance(&self) -> f64 {
        self.chance
    }

    /// Half the width of a 95% interval, at worst.
    pub fn precision(&self) -> f64 {
        0.98 * self.squares.sqrt()
    }

    pub fn next_way(&mut self) -> bool {
        self.squares += if self.is_sampled { self.chance * self.chance } else { 0.0 };
        (self.taken, self.chance, self.is_sampled) = (0, 1.0, false);
        while let Some((option, among)) = self.way.pop() {
            if option + 1 < among {
                self.way.push((option + 1, among));
                return true;
            }
        }
        false
    }

    fn choose(&mut self, among: usize) -> usize {
        if self.taken == self.way.len() {
            self.way.push((0, among));
        }
        self.taken += 1;
        self.way[self.taken - 1].0
    }

    /// One of some options whose chances fall. Those too unlikely for a way of their own share one. `from` is the
    /// chance of an option or any later one.
    fn weighted(&mut self, count: usize, from: impl Fn(usize) -> f64) -> usize {
        let chance_of = |option: usize| from(option) - from(option + 1);
        let is_own = |option| !self.is_sampled && self.chance * chance_of(option) >= self.least_chance;
        let own = match leading(count, is_own) {
            own if own + 1 == count && !self.is_sampled => count,
            own => own,
        };
        let option = if own == 0 { 0 } else { self.choose(own + usize::from(own < count)) };
        if option < own {
            self.chance *= chance_of(option);
            return option;
        }
        (self.chance, self.is_sampled) = (self.chance * from(own), true);
        let draw = from(own) * f64::from(self.sampler.die(u32::MAX)) / f64::from(u32::MAX);
        leading(count, |option| from(option + 1) >= draw).clamp(own, count - 1)
    }
}

/// How many of the first numbers pass a test that no later one passes once it has failed.
fn leading(count: usize, passes: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if passes(middle) { (middle + 1, high) } else { (low, middle) };
    }
    low
}

/// The same results, each with the chance of it or any later one.
fn summed(mut results: Vec<(Vec<i16>, f64)>) -> Results {
    let mut sum = 0.0;
    for (_, chance) in results.iter_mut().rev() {
        sum += *chance;
        *chance = sum;
    }
    results.into()
}

impl Dice for Branching {
    fn pool(&mut self, pool: dice::Pool, edge: Edge) -> dice::Throw {
        self.sampler.pool(pool, edge)
    }

    fn die(&mut self, sides: u32) -> u32 {
        if !self.has_started {
            self.taken += 1;
            return (sides + self.taken as u32 % 2).div_ceil(2);
        }
        self.weighted(sides as usize, |face| 1.0 - face as f64 / f64::from(sides)) as u32 + 1
    }
}

impl Thrower for Branching {
    fn throw(&mut self, throw: Throw, faces: &mut Faces) -> i32 {
        let cuts = self
            .cuts
            .as_deref()
            .filter(|_| self.has_started && (self.results.len() < MOST_LISTED || self.results.contains_key(&throw)));
        let results =
            cuts.and_then(|cuts| self.results.entry(throw).or_insert_with(|| throw.results(cuts).map(summed)).clone());
        match results {
            Some(results) => throw.show(
                &results[self.weighted(results.len(), |option| results.get(option).map_or(0.0, |it| it.1))].0,
                faces,
            ),
            None => throw.roll(faces, |sides| self.die(sides)),
        }
    }
}
