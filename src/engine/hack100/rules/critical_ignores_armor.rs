//! Criticals find the gap.

use super::{Module, OPTIONAL};
use crate::engine::hack100::profile::{Candidate, Profile};
use crate::engine::rulebook::{Origin, Rule};
use crate::engine::{Field, Record};

pub struct CriticalIgnoresArmor;

impl Module for CriticalIgnoresArmor {
    fn rule(&self) -> Rule {
        Rule::new(
            "critical_ignores_armor",
            "Criticals ignore armor",
            OPTIONAL,
            Origin::Published,
            "A critical attack that hits ignores the target's armor. We assume that it ignores the shield too.",
        )
        .off()
        .param(Field::bool("shield_too", "The shield too", true))
    }

    fn shape(&self, params: &Record, _: &Candidate<'_>, profile: &mut Profile) {
        profile.bypassed = profile.armor + if params["shield_too"] == true { profile.shield } else { 0 };
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::Bout;

    #[test]
    fn only_a_critical_gets_past_armor() {
        let bout = Bout::under("critical_ignores_armor").second("armor", "chain").second("shield", "shield");
        assert_eq!([bout.strike("44 60"), bout.strike("45 60")], [Some(4), Some(1)]);
        assert_eq!(bout.set("rules.critical_ignores_armor.shield_too", false).strike("44 60"), Some(3));
    }
}
