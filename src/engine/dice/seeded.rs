//! The dice of a real run. A fight's rolls depend on the run's seed and the fight's index alone.

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::{Dice, Edge, Pool, Throw};

/// SplitMix64 is a named generator, so results survive upgrades, and its one word of state is free to seed per fight.
pub struct SeededDice {
    generator: SplitMix64,
    /// Drawn ahead, so that a branch on a roll need not wait for the generator.
    next: u64,
}

impl SeededDice {
    #[inline]
    pub fn for_fight(seed: u64, fight: u64) -> Self {
        // The seed is hashed before the index joins it, or neighbouring seeds would share their fights.
        let starting_at = |state: u64| SplitMix64::from_seed(state.to_le_bytes());
        let hash = |value: u64| starting_at(value).next_u64();
        let mut generator = starting_at(hash(hash(seed).wrapping_add(fight)));
        Self { next: generator.next_u64(), generator }
    }

    #[inline(always)]
    fn draw(&mut self) -> u64 {
        std::mem::replace(&mut self.next, self.generator.next_u64())
    }

    /// Uniform below `bound`, by Lemire's multiply-and-reject method.
    #[inline(always)]
    fn below(&mut self, bound: u64) -> u64 {
        let mut product = u128::from(self.draw()) * u128::from(bound);
        if (product as u64) < bound {
            // Under one draw in 10^15 comes here.
            std::hint::cold_path();
            while (product as u64) < bound.wrapping_neg() % bound {
                product = u128::from(self.draw()) * u128::from(bound);
            }
        }
        (product >> 64) as u64
    }
}

impl Dice for SeededDice {
    #[inline(always)]
    fn pool(&mut self, pool: Pool, edge: Edge) -> Throw {
        if pool != Pool::THREE_D6 {
            return pool.fall(self.below(u64::from(pool.sides).pow(pool.dice(edge))), edge);
        }
        let sums = edge.sums();
        let code = self.below(sums.len() as u64) as usize;
        Throw { natural: sums[code], edge, code: code as u64 }
    }

    #[inline(always)]
    fn die(&mut self, sides: u32) -> u32 {
        self.below(u64::from(sides)) as u32 + 1
    }

    #[inline(always)]
    fn index_below(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_rolls_of_many_fights_follow_the_3d6_curve() {
        let fights = 216_000;
        let mut seen = [0.0; 19];
        for fight in 0..fights {
            seen[usize::from(SeededDice::for_fight(7, fight).pool(Pool::THREE_D6, Edge::Plain).natural)] += 1.0;
        }
        let chi_squared: f64 = Pool::THREE_D6
            .curve(Edge::Plain)
            .into_iter()
            .map(|(natural, chance)| (seen[usize::from(natural)], chance * fights as f64))
            .map(|(seen, expected)| (seen - expected).powi(2) / expected)
            .sum();
        assert!(chi_squared < 37.7, "beyond the 99.9th percentile for 15 degrees of freedom: {chi_squared}");
    }

    #[test]
    fn neighbouring_seeds_share_no_fights() {
        let opening = |seed, fight| SeededDice::for_fight(seed, fight).draw();
        let first: std::collections::HashSet<u64> = (0..1000).map(|fight| opening(1, fight)).collect();
        assert!((0..1000).all(|fight| !first.contains(&opening(2, fight))));
    }
}
