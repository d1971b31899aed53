//! Dice that fall every possible way in turn, so that the code that plays a rule also gives its exact odds.

use super::{Dice, Edge, Throw};

#[derive(Default)]
pub struct EnumeratingDice {
    /// For each roll on the present branch: the result chosen, and how many there are to choose from.
    branch: Vec<(u32, u32)>,
    rolled: usize,
    chance: f64,
    /// For each edge, every natural result with its chance.
    curves: [Vec<(Throw, f64)>; 3],
}

/// Calls `play` once for every way that its rolls can fall, and gives `note` each result with its chance.
/// `play` must start from the same state each time.
pub fn every_roll<T>(mut play: impl FnMut(&mut EnumeratingDice) -> T, mut note: impl FnMut(T, f64)) {
    let curve = |edge: Edge| (3..=18).map(|sum| (Throw::summing_to(sum, edge), edge.chance_of(sum))).collect();
    let curves = [Edge::Plain, Edge::Highest, Edge::Lowest].map(curve);
    let mut dice = EnumeratingDice { branch: Vec::new(), rolled: 0, chance: 1.0, curves };
    loop {
        let result = play(&mut dice);
        note(result, dice.chance);
        if !dice.next_branch() {
            return;
        }
    }
}

impl EnumeratingDice {
    fn choose(&mut self, among: u32) -> u32 {
        if self.rolled == self.branch.len() {
            self.branch.push((0, among));
        }
        self.rolled += 1;
        self.branch[self.rolled - 1].0
    }

    fn next_branch(&mut self) -> bool {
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
    fn three_d6(&mut self, edge: Edge) -> Throw {
        let chosen = self.choose(16) as usize;
        let (throw, chance) = self.curves[edge as usize][chosen];
        self.chance *= chance;
        throw
    }

    fn die(&mut self, sides: u32) -> u32 {
        self.chance /= f64::from(sides);
        self.choose(sides) + 1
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
        every_roll(
            |dice| dice.three_d6(Edge::Plain).natural >= 11 && dice.die(6) == 6,
            |both, chance| odds[usize::from(both)] += chance,
        );
        assert!((odds[1] - 1.0 / 12.0).abs() < 1e-12);
        assert!((odds[0] + odds[1] - 1.0).abs() < 1e-12);
    }
}
