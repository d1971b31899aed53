//! The dice of a game's checks: so many of one kind, added up.

use serde::Deserialize;
use serde_json::Value;

use super::{DiceSum, Edge, Throw};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "Value")]
pub struct Pool {
    pub count: u32,
    pub sides: u32,
}

impl From<Value> for Pool {
    fn from(value: Value) -> Self {
        Self::of(DiceSum::of(&value)).unwrap_or(Self::THREE_D6)
    }
}

impl Pool {
    pub const THREE_D6: Self = Self { count: 3, sides: 6 };
    pub const MOST_DICE: u32 = 10;
    pub const HIGHEST_RESULT: u32 = 100;

    /// None unless it is plain dice within the limits.
    pub fn of(sum: DiceSum) -> Option<Self> {
        let (count, sides) = sum.terms[0];
        let is_plain = sum.terms[1].0 == 0 && sum.flat == 0 && (1..=Self::MOST_DICE).contains(&count) && sides > 1;
        (is_plain && count * sides <= Self::HIGHEST_RESULT).then_some(Self { count, sides })
    }

    pub fn as_sum(self) -> DiceSum {
        DiceSum { terms: [(self.count, self.sides), (0, 0)], flat: 0 }
    }

    pub fn results(self) -> std::ops::RangeInclusive<u8> {
        self.count as u8..=(self.count * self.sides) as u8
    }

    /// A result and its opposite, which is as likely, add up to this.
    pub fn mirror(self) -> i32 {
        (self.count * (self.sides + 1)) as i32
    }

    pub(super) fn dice(self, edge: Edge) -> u32 {
        self.count + u32::from(edge != Edge::Plain)
    }

    /// The fall whose faces are the digits of `code`.
    pub(super) fn fall(self, code: u64, edge: Edge) -> Throw {
        let faces = || self.digits(code, edge);
        let spare = match edge {
            Edge::Plain => None,
            Edge::Highest => faces().min(),
            Edge::Lowest => faces().max(),
        };
        Throw { natural: (faces().sum::<u32>() - spare.unwrap_or(0)) as u8, edge, code }
    }

    /// Some fall with this natural result, for dice that choose results rather than faces.
    pub(super) fn summing_to(self, natural: u8, edge: Edge) -> Throw {
        let (sides, mut left) = (u64::from(self.sides), u64::from(natural) - u64::from(self.count));
        let code = (0..self.count).fold(if edge == Edge::Lowest { sides - 1 } else { 0 }, |code, _| {
            let digit = left.min(sides - 1);
            left -= digit;
            code * sides + digit
        });
        Throw { natural, edge, code }
    }

    fn digits(self, mut code: u64, edge: Edge) -> impl Iterator<Item = u32> {
        (0..self.dice(edge)).map(move |_| {
            let digit = code % u64::from(self.sides);
            code /= u64::from(self.sides);
            digit as u32 + 1
        })
    }

    /// Each face, and whether it was the one dropped.
    pub fn faces(self, throw: Throw) -> impl Iterator<Item = (u32, bool)> {
        let faces = move || self.digits(throw.code, throw.edge).filter(move |_| throw.natural > 0);
        let spare = faces().sum::<u32>() - u32::from(throw.natural);
        let dropped = faces().position(|face| face == spare);
        faces().enumerate().map(move |(die, face)| (face, Some(die) == dropped))
    }

    /// Each natural result with its chance.
    pub fn curve(self, edge: Edge) -> Vec<(u8, f64)> {
        let (dice, sides) = (self.dice(edge), self.sides as usize);
        // The number of falls by their sum, with no face below `least`.
        let falls_from = |least: usize| {
            (0..dice).fold(vec![1_u64], |falls, _| {
                let ways = |sum: usize| (least..=sides).filter_map(|face| falls.get(sum.checked_sub(face)?)).sum();
                (0..falls.len() + sides).map(ways).collect()
            })
        };
        let tables: Vec<Vec<u64>> = (1..=if edge == Edge::Plain { 1 } else { sides + 1 }).map(falls_from).collect();
        let best =
            |sum: usize| (1..=sides).map(|least| tables[least - 1][sum + least] - tables[least][sum + least]).sum();
        let falls = |natural: u8| match edge {
            Edge::Plain => tables[0][usize::from(natural)],
            Edge::Highest => best(natural.into()),
            Edge::Lowest => best(self.mirror() as usize - usize::from(natural)),
        };
        self.results()
            .map(|natural| (natural, falls(natural) as f64 / u64::from(self.sides).pow(dice) as f64))
            .collect()
    }
}

impl std::fmt::Display for Pool {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}d{}", self.count, self.sides)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_counts_every_fall_and_each_result_has_a_fall_whose_kept_faces_add_up_to_it() {
        for (count, sides) in [(1, 20), (2, 10), (3, 6), (4, 6)] {
            for edge in [Edge::Plain, Edge::Highest, Edge::Lowest] {
                let pool = Pool { count, sides };
                let falls = u64::from(sides).pow(pool.dice(edge));
                let naturals: Vec<u8> = (0..falls).map(|code| pool.fall(code, edge).natural).collect();
                for (natural, chance) in pool.curve(edge) {
                    assert_eq!(chance, naturals.iter().filter(|&&it| it == natural).count() as f64 / falls as f64);
                    let throw = pool.summing_to(natural, edge);
                    let kept: Vec<u32> = pool.faces(throw).filter(|face| !face.1).map(|face| face.0).collect();
                    assert_eq!((pool.fall(throw.code, edge), kept.len() as u32), (throw, count));
                    assert_eq!(kept.iter().sum::<u32>(), u32::from(natural));
                }
            }
        }
    }
}
