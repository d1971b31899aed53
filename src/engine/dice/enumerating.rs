//! Dice that fall every possible way in turn, so that the code that plays a rule also gives its exact odds.

use super::merging::Stretch;
use super::{Dice, Edge, Fingerprint, Pool, Throw};

type Curve = Vec<(Throw, f64)>;

#[derive(Default)]
pub struct EnumeratingDice {
    /// For each roll on the present branch: the result chosen, and how many there are to choose from.
    branch: Vec<(u32, u32)>,
    rolled: usize,
    chance: f64,
    /// For each kind of roll so far, every natural result with its chance.
    curves: Vec<((Pool, Edge), Curve)>,
    pub(super) stretch: Option<Stretch>,
}

/// Calls `play` once for every way that its rolls can fall, and gives `note` each result with its chance.
/// `play` must start from the same state each time.
/// It gives up after so many ways. It tells whether it came to the end.
pub fn every_roll_up_to<T>(
    most_ways: u64,
    mut play: impl FnMut(&mut EnumeratingDice) -> T,
    mut note: impl FnMut(T, f64),
) -> bool {
    let mut dice = EnumeratingDice::new();
    for _ in 0..most_ways {
        let result = play(&mut dice);
        note(result, dice.chance);
        if !dice.next_branch() {
            return true;
        }
    }
    false
}

impl EnumeratingDice {
    pub(super) fn new() -> Self {
        Self { chance: 1.0, ..Self::default() }
    }

    /// Makes the first rolls of every branch fall this one way.
    pub(super) fn start_after(&mut self, choices: &[u32]) {
        self.branch = choices.iter().map(|&chosen| (chosen, 0)).collect();
    }

    pub(super) fn choices(&self) -> Vec<u32> {
        self.branch.iter().map(|&(chosen, _)| chosen).collect()
    }

    pub(super) fn chance(&self) -> f64 {
        self.chance
    }

    pub(super) fn rolled(&self) -> usize {
        self.rolled
    }

    fn choose(&mut self, among: u32) -> u32 {
        if self.stretch.as_ref().is_some_and(|stretch| stretch.ended.is_some()) {
            self.rolled += 1;
            return 0;
        }
        if self.rolled == self.branch.len() {
            self.branch.push((0, among));
        }
        self.rolled += 1;
        self.branch[self.rolled - 1].0
    }

    pub(super) fn next_branch(&mut self) -> bool {
        (self.rolled, self.chance) = (0, 1.0);
        while let Some((chosen, among)) = self.branch.pop() {
            if chosen + 1 < among {
                self.branch.push((chosen + 1, among));
                return true;
            }
        }
        false
    }
}

impl Dice for EnumeratingDice {
    const MERGES: bool = true;

    fn pool(&mut self, pool: Pool, edge: Edge) -> Throw {
        let known = self.curves.iter().position(|curve| curve.0 == (pool, edge)).unwrap_or_else(|| {
            let falls = pool.curve(edge).into_iter().map(|(sum, chance)| (pool.summing_to(sum, edge), chance));
            self.curves.push(((pool, edge), falls.collect()));
            self.curves.len() - 1
        });
        let chosen = self.choose(self.curves[known].1.len() as u32) as usize;
        let (throw, chance) = self.curves[known].1[chosen];
        self.chance *= chance;
        throw
    }

    fn die(&mut self, sides: u32) -> u32 {
        self.chance /= f64::from(sides);
        self.choose(sides) + 1
    }

    fn merge_point(&mut self, place: impl std::hash::Hash) -> Option<Fingerprint> {
        let stretch = self.stretch.as_mut().filter(|stretch| stretch.ended.is_none())?;
        stretch.fingerprint.add(place);
        if stretch.points_before == 0 {
            stretch.ended = Some(self.chance);
            return Some(std::mem::take(&mut stretch.fingerprint));
        }
        stretch.points_before -= 1;
        // The way here has its own chance.
        self.chance = 1.0;
        None
    }

    fn merge_as(&mut self, state: Fingerprint) {
        if let Some(stretch) = &mut self.stretch {
            stretch.fingerprint = state;
        }
    }
}

/// The chance of the marked ones among all cases. As a share of their sum it is exactly 1 for what is certain, which
/// a sum of rounded chances may not be.
pub fn chance_that(cases: impl Iterator<Item = (bool, f64)>) -> f64 {
    let add = |(marked, all), (is_marked, chance)| (if is_marked { marked + chance } else { marked }, all + chance);
    let (marked, all): (f64, f64) = cases.fold((0.0, 0.0), add);
    if all > 0.0 { marked / all } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_roll_that_depends_on_an_earlier_one_gets_its_exact_chance() {
        let mut odds = [0.0; 2];
        every_roll_up_to(
            u64::MAX,
            |dice| dice.pool(Pool::THREE_D6, Edge::Plain).natural >= 11 && dice.die(6) == 6,
            |both, chance| odds[usize::from(both)] += chance,
        );
        assert!((odds[1] - 1.0 / 12.0).abs() < 1e-12);
        assert!((odds[0] + odds[1] - 1.0).abs() < 1e-12);
    }
}
