//! Exact odds of play that has too many rolls to try every way in which they can fall together.
//!
//! The play marks *merge points*, where its state is all that matters of the rolls so far. Each different state is
//! carried on to the next point once, by replaying one of the ways that led to it.

use std::hash::{Hash, Hasher};

use indexmap::IndexMap;

use super::EnumeratingDice;

/// Values, kept whole as the bytes that they hash to, so that two different states are never taken for one.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint(Vec<u8>);

/// One way to a merge point, and the chance of all the ways to the same state there.
pub(super) struct Way {
    pub choices: Vec<u32>,
    pub chance: f64,
}

/// The part of a play between two merge points, whose rolls are being enumerated.
#[derive(Default)]
pub(super) struct Stretch {
    /// The merge points still to pass before it begins.
    pub points_before: usize,
    /// The points passed, which say where in the code the play is. Then the state at the stretch's end.
    pub fingerprint: Fingerprint,
    /// Once it has ended, the chance of its rolls. Later rolls only let the play run out.
    pub ended: Option<f64>,
}

impl Fingerprint {
    pub fn add(&mut self, value: impl Hash) {
        value.hash(self);
    }
}

impl Hasher for Fingerprint {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

/// Each result of `play` with its chance, unless finding them takes more than `most_rolls`. `play` must start from
/// the same state each time.
pub fn every_result<T: Hash + Eq>(
    mut play: impl FnMut(&mut EnumeratingDice) -> T,
    most_rolls: usize,
) -> Option<IndexMap<T, f64>> {
    let (mut dice, mut results, mut rolls) = (EnumeratingDice::new(), IndexMap::new(), 0);
    let mut ways = vec![Way { choices: Vec::new(), chance: 1.0 }];
    for points_before in 0.. {
        let mut next: IndexMap<Fingerprint, Way> = IndexMap::new();
        for way in &ways {
            dice.start_after(&way.choices);
            loop {
                dice.stretch = Some(Stretch { points_before, ..Stretch::default() });
                let result = play(&mut dice);
                let Stretch { fingerprint, ended, .. } = dice.stretch.take().unwrap_or_default();
                match ended {
                    None => *results.entry(result).or_default() += way.chance * dice.chance(),
                    Some(chance) => {
                        let first_way = || Way { choices: dice.choices(), chance: 0.0 };
                        next.entry(fingerprint).or_insert_with(first_way).chance += way.chance * chance;
                    }
                }
                rolls += dice.rolled().max(1);
                if rolls > most_rolls {
                    return None;
                }
                if !dice.next_branch() {
                    break;
                }
            }
        }
        if next.is_empty() {
            break;
        }
        ways = next.into_values().collect();
    }
    Some(results)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::dice::Dice;

    /// Adds dice until one shows a 1, up to twenty of them.
    fn sum_until_a_one(dice: &mut EnumeratingDice) -> u32 {
        let mut sum = 0;
        for thrown in 0..20 {
            if let Some(mut state) = dice.merge_point(thrown) {
                state.add(sum);
                dice.merge_as(state);
            }
            match dice.die(6) {
                1 => break,
                face => sum += face,
            }
        }
        sum
    }

    #[test]
    fn twenty_dice_are_counted_without_trying_every_fall() {
        let sums = every_result(sum_until_a_one, 200_000).unwrap();
        let mean: f64 = sums.iter().map(|(&sum, chance)| f64::from(sum) * chance).sum();
        assert!((sums.values().sum::<f64>() - 1.0).abs() < 1e-12);
        assert!((mean - 20.0 * (1.0 - (5.0_f64 / 6.0).powi(20))).abs() < 1e-9, "{mean}");
        assert!((sums[&120] * 6_f64.powi(20) - 1.0).abs() < 1e-9);
    }

    #[test]
    fn it_gives_up_at_its_limit() {
        assert!(every_result(sum_until_a_one, 1000).is_none());
    }
}
