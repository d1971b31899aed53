//! The odds of a whole round between two fighters, in any game.

use indexmap::IndexMap;

use super::dice::{EnumeratingDice, SeededDice, chance_that, every_result};
use super::stats::{Estimate, Ratio, Spread};
use super::table::{Cell, Table, Unit};

/// Counting cannot be cancelled, so it must be short.
const MOST_ROLLS: usize = 4_000_000;
/// A round with more ways to fall than that is played so many times instead.
const SAMPLED_ROUNDS: u64 = 100_000;

/// What one fighter did to the other in a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Exchange {
    pub attacks: u64,
    pub hits: u64,
    pub wounds: bool,
    pub puts_out: bool,
}

pub struct RoundOdds {
    /// The attacker's name, with its weapon and distance.
    pub attacker: String,
    pub defender: String,
    exchanges: IndexMap<Exchange, f64>,
    /// If it is false, each exchange has its count among the sampled rounds in place of its chance.
    is_exact: bool,
}

impl RoundOdds {
    /// The two closures play the same round.
    pub fn find(
        [attacker, defender]: [String; 2],
        enumerated: impl FnMut(&mut EnumeratingDice) -> Exchange,
        mut sampled: impl FnMut(SeededDice) -> Exchange,
    ) -> Self {
        if let Some(exchanges) = every_result(enumerated, MOST_ROLLS) {
            return Self { attacker, defender, exchanges, is_exact: true };
        }
        let mut exchanges = IndexMap::new();
        for round in 0..SAMPLED_ROUNDS {
            *exchanges.entry(sampled(SeededDice::for_fight(1, round))).or_default() += 1.0;
        }
        Self { attacker, defender, exchanges, is_exact: false }
    }

    /// The fewest attacks that it makes, and the most.
    pub fn attacks(&self) -> [u64; 2] {
        let attacks = || self.exchanges.keys().map(|exchange| exchange.attacks);
        [attacks().min(), attacks().max()].map(Option::unwrap_or_default)
    }

    pub fn hits_per_attack(&self) -> Cell {
        let sum = |of: fn(&Exchange) -> u64| self.exchanges.iter().map(|(it, weight)| of(it) as f64 * weight).sum();
        let (hits, attacks): (f64, f64) = (sum(|it| it.hits), sum(|it| it.attacks));
        if attacks == 0.0 {
            return Cell::Empty;
        }
        if self.is_exact {
            return Cell::Number(hits / attacks);
        }
        let round = |(it, &count): (&Exchange, &f64)| {
            std::iter::repeat_n((1, Ratio { part: it.hits, whole: it.attacks }), count as usize)
        };
        let all = Ratio { part: hits as u64, whole: attacks as u64 };
        Spread::of(&self.exchanges.iter().flat_map(round).collect::<Vec<_>>()).rate(all, SAMPLED_ROUNDS).into()
    }

    pub fn chance(&self, test: impl Fn(&Exchange) -> bool) -> Cell {
        let chance = chance_that(self.exchanges.iter().map(|(exchange, &weight)| (test(exchange), weight)));
        if self.is_exact {
            Cell::Number(chance)
        } else {
            Estimate::rate((chance * SAMPLED_ROUNDS as f64).round() as u64, SAMPLED_ROUNDS).into()
        }
    }

    pub fn table(&self) -> Table {
        let how = if self.is_exact {
            "Exact.".to_owned()
        } else {
            let rounds = super::figures::count(SAMPLED_ROUNDS);
            format!("Not exact: this round can fall in too many ways to count, so it was played {rounds} times.")
        };
        let note = format!(
            "{how} It is the whole of round 1 between these two, with nobody else near: every action of both, under \
             the scenario's own rules."
        );
        let rows = [
            ("Hits per attack", self.hits_per_attack()),
            ("Hits at least once", self.chance(|it| it.hits > 0)),
            ("Wounds", self.chance(|it| it.wounds)),
            ("Puts out", self.chance(|it| it.puts_out)),
        ];
        Table::new(format!("One round of {} against {}", self.attacker, self.defender), note)
            .column("result", "Result", Unit::Text)
            .column("chance", "Chance", Unit::Rate)
            .rows(rows.map(|(label, cell)| vec![label.into(), cell]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::dice::Dice;

    /// Twelve attacks that each hit on a 6, with nothing to merge.
    fn flurry(dice: &mut impl Dice) -> Exchange {
        let hits = (0..12).filter(|_| dice.die(6) == 6).count() as u64;
        Exchange { attacks: 12, hits, wounds: hits > 0, puts_out: false }
    }

    #[test]
    fn a_round_with_too_many_ways_to_fall_is_sampled_and_says_so() {
        let table = RoundOdds::find(Default::default(), flurry, |mut dice| flurry(&mut dice)).table();
        let Cell::Estimate(hits) = table.rows[0][1] else { panic!("{table:?}") };
        assert!(
            table.note.starts_with("Not exact") && (hits.value - 1.0 / 6.0).abs() < 2.0 * hits.half_width(),
            "{hits:?}"
        );
    }
}
