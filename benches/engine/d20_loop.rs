//! The yardstick for the d20 duel: a loop that knows only two equal fighters. A round has no branch but the test for
//! its being the last.

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use serde_json::{Value, json};

const HIT_POINTS: i32 = 44;
/// What the d20 must show.
const NEEDED: i32 = 11;

pub fn fighter() -> Value {
    json!({"hp": HIT_POINTS, "ac": NEEDED + 7, "attack": 7, "damage": "1d8+3"})
}

/// First wins, second wins, draws, and the rounds of all fights together.
pub fn duels(seed: u64, fights: u64) -> [u64; 4] {
    let mut generator = SplitMix64::seed_from_u64(seed);
    let mut die = |sides: u64| ((u128::from(generator.next_u64()) * u128::from(sides)) >> 64) as i32 + 1;
    let mut counts = [0; 4];
    for _ in 0..fights {
        // Between equals, initiative is a coin.
        let earlier = die(2) as usize - 1;
        let mut attack = || {
            let (natural, damage, extra) = (die(20), die(8), die(8));
            i32::from(natural >= NEEDED) * (damage + 3) + i32::from(natural == 20) * extra
        };
        let (mut of_earlier, mut of_later) = (HIT_POINTS, HIT_POINTS);
        while of_earlier.min(of_later) > 0 {
            counts[3] += 1;
            of_later -= attack();
            of_earlier -= attack();
        }
        counts[earlier ^ usize::from(of_later > 0)] += 1;
    }
    counts
}
