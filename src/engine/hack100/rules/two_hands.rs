//! The alternative to allowing a shield beside any weapon.

use super::{ALTERNATIVES, Module};
use crate::engine::hack100::profile::{Gear, name_or_fighter};
use crate::engine::rulebook::{Origin, Rule};
use crate::engine::{Record, Warning};

pub struct TwoHands;

impl Module for TwoHands {
    fn rule(&self) -> Rule {
        Rule::new(
            "two_hands",
            "No shield with two hands",
            ALTERNATIVES,
            Origin::Assumed,
            "We assume that a shield beside a two-handed weapon still counts, and only warn of it. With this on, \
             that shield is not used.",
        )
        .off()
    }

    fn equip(&self, gear: &mut Gear<'_>) {
        if gear.weapon_is("two_handed") {
            gear.shield = None;
        }
    }

    fn warning(&self, is_on: bool, fighter: &Record, carried: &Gear<'_>) -> Option<Warning> {
        let outcome = if is_on { "The shield is not used" } else { "Both count all the same" };
        let message =
            format!("{} has a shield and a weapon that takes both hands. {outcome}.", name_or_fighter(fighter));
        let applies = carried.shield.is_some() && carried.weapon_is("two_handed");
        applies.then(|| Warning::new("shield_with_two_hands", "shield", message))
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::Bout;

    #[test]
    fn the_shield_counts_only_without_the_rule_and_both_ways_warn() {
        for (bout, damage) in [(Bout::brawl(), 3), (Bout::under("two_hands"), 4)] {
            let bout = bout.second("weapon", "two_handed").second("shield", "shield");
            assert_eq!(bout.strike("40 60"), Some(damage));
            assert_eq!(bout.warnings(), ["shield_with_two_hands"]);
        }
    }
}
