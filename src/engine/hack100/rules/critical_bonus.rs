//! Harder criticals.

use super::{Module, OPTIONAL};
use crate::engine::Record;
use crate::engine::hack100::formulas::Stat;
use crate::engine::hack100::profile::{Candidate, Profile};
use crate::engine::rulebook::{Origin, Rule};

pub struct CriticalBonus;

impl Module for CriticalBonus {
    fn rule(&self) -> Rule {
        Rule::new(
            "critical_bonus",
            "Criticals add a Bonus",
            OPTIONAL,
            Origin::Published,
            "A critical attack that hits adds the attacker's Strength Bonus to its damage, or its Ranged Bonus \
             with a missile.",
        )
        .off()
    }

    fn shape(&self, _: &Record, fighter: &Candidate<'_>, profile: &mut Profile) {
        profile.critical_bonus =
            fighter.stats[if profile.shoots { Stat::MissileCritical } else { Stat::MeleeCritical }];
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::Bout;

    #[test]
    fn only_a_critical_adds_the_bonus_that_fits_the_weapon() {
        let bout = Bout::under("critical_bonus").first("strength", 79).first("ranged", 40);
        assert_eq!([bout.strike("33 60"), bout.strike("34 60")], [Some(3 + 7), Some(3)]);
        assert_eq!(bout.first("weapon", "sling").strike("33"), Some(3 + 2 + 4));
    }
}
