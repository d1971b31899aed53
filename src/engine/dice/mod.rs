//! The source of chance. Its unit is a whole roll, so that a test can script totals and one draw can give a 3d6.

mod enumerating;
mod merging;
mod pool;
#[cfg(test)]
mod scripted;
mod seeded;
mod sum;

pub use enumerating::{EnumeratingDice, chance_that, every_roll_up_to};
pub use merging::{Fingerprint, every_result};
pub use pool::Pool;
#[cfg(test)]
pub use scripted::ScriptedDice;
pub use seeded::SeededDice;
pub use sum::DiceSum;

pub trait Dice {
    /// Whether they heed [merge points](merging).
    const MERGES: bool = false;

    fn pool(&mut self, pool: Pool, edge: Edge) -> Throw;

    /// From 1 to `sides`.
    fn die(&mut self, sides: u32) -> u32;

    /// A place in a list, as a die with a side for each would choose it.
    fn index_below(&mut self, length: usize) -> usize {
        self.die(length as u32) as usize - 1
    }

    /// Passes a [merge point](merging), with the caller's local values. If it gives a fingerprint, the caller adds its
    /// whole state to that, and hands it to [`merge_as`](Self::merge_as).
    #[inline(always)]
    fn merge_point(&mut self, _place: impl std::hash::Hash) -> Option<Fingerprint> {
        None
    }

    fn merge_as(&mut self, _state: Fingerprint) {}
}

/// Whether a roll adds one more die, and which dice it then keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edge {
    #[default]
    Plain,
    Highest,
    Lowest,
}

/// One fall of a [`Pool`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Throw {
    /// The sum of the dice kept.
    pub natural: u8,
    pub edge: Edge,
    /// The faces, as the digits of a number whose base is their sides.
    code: u64,
}

const PLAIN_SUMS: [u8; 216] = sums(Edge::Plain);
const HIGHEST_SUMS: [u8; 1296] = sums(Edge::Highest);
const LOWEST_SUMS: [u8; 1296] = sums(Edge::Lowest);

const fn sums<const FALLS: usize>(edge: Edge) -> [u8; FALLS] {
    let mut table = [0; FALLS];
    let mut code = 0;
    while code < FALLS {
        let (mut rest, mut sum, mut lowest, mut highest, mut die) = (code, 0, 6, 1, 0);
        while die < edge.dice() {
            let face = (rest % 6) as u8 + 1;
            sum += face;
            lowest = if face < lowest { face } else { lowest };
            highest = if face > highest { face } else { highest };
            rest /= 6;
            die += 1;
        }
        table[code] = match edge {
            Edge::Plain => sum,
            Edge::Highest => sum - lowest,
            Edge::Lowest => sum - highest,
        };
        code += 1;
    }
    table
}

impl Edge {
    const fn dice(self) -> u32 {
        if matches!(self, Self::Plain) { 3 } else { 4 }
    }

    /// The natural result of each equally likely fall of 3d6.
    #[inline(always)]
    fn sums(self) -> &'static [u8] {
        match self {
            Self::Plain => &PLAIN_SUMS,
            Self::Highest => &HIGHEST_SUMS,
            Self::Lowest => &LOWEST_SUMS,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean(edge: Edge) -> f64 {
        Pool::THREE_D6.curve(edge).iter().map(|&(natural, chance)| f64::from(natural) * chance).sum()
    }

    #[test]
    fn the_three_curves_have_their_known_means() {
        assert!((mean(Edge::Plain) - 10.5).abs() < 1e-12);
        assert!((mean(Edge::Highest) - 15869.0 / 1296.0).abs() < 1e-12);
        assert!((mean(Edge::Lowest) - (21.0 - 15869.0 / 1296.0)).abs() < 1e-12);
    }

    #[test]
    fn the_faces_kept_add_up_to_the_natural_result() {
        let mut dice = SeededDice::for_fight(1, 0);
        for edge in [Edge::Plain, Edge::Highest, Edge::Lowest].repeat(200) {
            let throw = dice.pool(Pool::THREE_D6, edge);
            let kept: Vec<u32> = Pool::THREE_D6.faces(throw).filter(|face| !face.1).map(|face| face.0).collect();
            assert_eq!((kept.len(), kept.iter().sum::<u32>()), (3, throw.natural.into()));
        }
    }
}
