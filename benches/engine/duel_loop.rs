//! The yardstick for the 3d6 duel: a loop that knows only Kaveh against Roshan in Standard mode.
//!
//! It uses the engine's generator, one draw for each 3d6, and counts only endings, rounds and rolls. A round has no
//! branch but the test for its being the last: it makes every roll that might be needed, and masks those that were not.

use std::hint::select_unpredictable;

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

/// Attack, defense, damage and toughness.
const KAVEH: [i32; 4] = [7, 4, 8, 6];
const ROSHAN: [i32; 4] = [6, 3, 8, 5];

/// The boxes are bits: two light, two serious, one critical, and out.
const OUT: u8 = 1 << 5;

struct Tables {
    three_d6: [u8; 256],
    /// The boxes that a wound may mark, by its shortfall plus 32.
    landing: [u8; 64],
    penalty: [u8; 256],
}

/// First wins, second wins, draws, and the rounds and the rolls of all fights together.
pub fn duels(seed: u64, fights: u64) -> [u64; 5] {
    let tables = Tables {
        three_d6: std::array::from_fn(|code| (code % 6 + code / 6 % 6 + code / 36 + 3) as u8),
        landing: std::array::from_fn(|index| match index as i32 - 32 {
            ..=0 => 0,
            1..=3 => 0b11_1111,
            4..=6 => 0b11_1100,
            7..=9 => 0b11_0000,
            _ => OUT,
        }),
        penalty: std::array::from_fn(|boxes| {
            ((boxes & 0b1100).count_ones() + 2 * (boxes & 0b1_0000).count_ones()) as u8
        }),
    };
    let mut generator = SplitMix64::seed_from_u64(seed);
    let mut roll = || i32::from(tables.three_d6[((u128::from(generator.next_u64()) * 216) >> 64) as usize]);
    let (mut counts, mut rounds, mut rolls) = ([0; 3], 0, 0);
    for _ in 0..fights {
        let (mut kaveh, mut roshan) = (0, 0);
        while (kaveh | roshan) & OUT == 0 {
            rounds += 1;
            (roshan, kaveh) = (
                attack(&tables, &mut roll, (KAVEH, kaveh), (ROSHAN, roshan), &mut rolls),
                attack(&tables, &mut roll, (ROSHAN, roshan), (KAVEH, kaveh), &mut rolls),
            );
        }
        counts[usize::from(kaveh & OUT != 0) + usize::from(kaveh & roshan & OUT != 0)] += 1;
    }
    [counts[0], counts[1], counts[2], rounds, rolls]
}

/// Two attacks and their exchange. It gives the defender's new boxes.
#[inline(always)]
fn attack(
    tables: &Tables,
    roll: &mut impl FnMut() -> i32,
    (attacker, attacker_boxes): ([i32; 4], u8),
    (defender, mut boxes): ([i32; 4], u8),
    rolls: &mut u64,
) -> u8 {
    let [own_penalty, penalty] = [attacker_boxes, boxes].map(|boxes| i32::from(tables.penalty[usize::from(boxes)]));
    let totals = [roll() + attacker[0] - own_penalty, roll() + attacker[0] - own_penalty];
    let best = totals[0].max(totals[1]);
    let gets_through = roll() + defender[1] - penalty < best;
    *rolls += 2 + u64::from(best >= 10);
    for total in totals {
        let hits = gets_through & (total >= 10);
        let shortfall = roll() + attacker[2] - (roll() + defender[3] - penalty);
        let free = select_unpredictable(hits, tables.landing[(shortfall + 32) as usize & 63], 0) & !boxes;
        boxes |= free & free.wrapping_neg();
        *rolls += 2 * u64::from(hits);
    }
    boxes
}
