//! No parry with bare hands.

use super::{Module, OPTIONAL};
use crate::engine::Record;
use crate::engine::hack100::profile::{Candidate, Profile};
use crate::engine::rulebook::{Origin, Rule};

pub struct ArmedParry;

impl Module for ArmedParry {
    fn rule(&self) -> Rule {
        Rule::new(
            "armed_parry",
            "Parrying needs a weapon or shield",
            OPTIONAL,
            Origin::Published,
            "A fighter with neither a weapon nor a shield cannot parry, and has to dodge.",
        )
        .off()
    }

    fn shape(&self, _: &Record, fighter: &Candidate<'_>, profile: &mut Profile) {
        profile.parries &= fighter.gear.shield.is_some() || !fighter.gear.weapon_is("unarmed");
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::Bout;

    #[test]
    fn bare_hands_have_to_dodge() {
        let bout = Bout::under("armed_parry").second("agility", 20);
        assert_eq!(bout.strike("30 45"), Some(3));
        assert_eq!(bout.clone().second("weapon", "dagger").strike("30 45"), None);
        assert_eq!(bout.second("shield", "shield").strike("30 45"), None);
    }
}
