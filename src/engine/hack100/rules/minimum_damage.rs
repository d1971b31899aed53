//! The alternative to a floor of 0.

use super::{ALTERNATIVES, Module};
use crate::engine::hack100::mechanics::Mechanics;
use crate::engine::hack100::whole;
use crate::engine::rulebook::{Origin, Rule};
use crate::engine::{Field, Record};

pub struct MinimumDamage;

impl Module for MinimumDamage {
    fn rule(&self) -> Rule {
        Rule::new(
            "minimum_damage",
            "Every hit hurts",
            ALTERNATIVES,
            Origin::Assumed,
            "We assume that armor can bring damage down to 0. With this on, a hit does at least 1.",
        )
        .off()
        .param(Field::int("damage", "Least damage", 1..=99, 1))
    }

    fn fold(&self, params: &Record, mechanics: &mut Mechanics) {
        mechanics.least_damage = whole(params, "damage");
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::Bout;

    #[test]
    fn a_hit_does_at_least_the_minimum_and_a_miss_nothing() {
        let bout = Bout::under("minimum_damage").second("armor", "plate");
        assert_eq!(["10 60", "50 60", "60 10"].map(|rolls| bout.strike(rolls)), [Some(1), Some(2), None]);
    }
}
