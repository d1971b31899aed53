//! The yardstick for the Hack100 brawl: a loop that knows only two brawlers under the default rules.
//!
//! It makes every roll that the rules call for, one draw for each initiative die and one for each opposed roll, and
//! looks the damage up in a table of all 10,000 pairs. A round has no branch but the test for its being the last.

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

const ABILITY: usize = 50;
const HEALTH: i32 = 20;

/// First wins, second wins, draws, and the rounds of all fights together.
pub fn brawls(seed: u64, fights: u64) -> [u64; 4] {
    let damage: [u8; 10_000] = std::array::from_fn(|pair| damage(pair / 100 + 1, pair % 100 + 1));
    let mut generator = SplitMix64::seed_from_u64(seed);
    let mut below = |bound: u64| ((u128::from(generator.next_u64()) * u128::from(bound)) >> 64) as usize;
    let mut counts = [0; 4];
    for _ in 0..fights {
        let (mut first, mut second) = (HEALTH, HEALTH);
        let initiative = loop {
            counts[3] += 1;
            let initiative = below(10).cmp(&below(10));
            second -= i32::from(damage[below(10_000)]);
            first -= i32::from(damage[below(10_000)]);
            if first.min(second) <= 0 {
                break initiative;
            }
        };
        // If both blows would fell, only the earlier one is struck.
        let both = [1, 2, 0][(initiative as isize + 1) as usize];
        counts[if first.max(second) <= 0 { both } else { usize::from(first <= 0) }] += 1;
    }
    counts
}

fn damage(attack: usize, defense: usize) -> u8 {
    let score = |roll: usize| match (roll <= ABILITY, roll.is_multiple_of(11) || roll == 100) {
        (false, true) => roll,
        (false, false) => 100 + roll,
        (true, false) => 200 + roll,
        (true, true) => 300 + roll,
    };
    if score(attack) > score(defense) { (attack / 10 % 10) as u8 } else { 0 }
}
