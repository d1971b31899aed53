//! The alternative to defending with the higher Ability.

use super::{ALTERNATIVES, Module};
use crate::engine::hack100::profile::{Candidate, Profile};
use crate::engine::hack100::word;
use crate::engine::rulebook::{Origin, Rule};
use crate::engine::{Field, Record};

pub struct FixedDefense;

impl Module for FixedDefense {
    fn rule(&self) -> Rule {
        Rule::new(
            "fixed_defense",
            "One defense for everyone",
            ALTERNATIVES,
            Origin::Assumed,
            "We assume that a defender uses the higher of its parry and its dodge. With this on, everyone uses \
             the same one.",
        )
        .off()
        .param(Field::choice(
            "defense",
            "Defense",
            &[("parry", "Dodge only when unable to parry."), ("dodge", "Never parry.")],
        ))
    }

    fn shape(&self, params: &Record, _: &Candidate<'_>, profile: &mut Profile) {
        profile.parries = word(params, "defense") == "parry";
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::Bout;

    #[test]
    fn the_stated_defense_is_used_even_if_it_is_lower() {
        assert_eq!(Bout::under("fixed_defense").second("agility", 70).strike("40 65"), Some(4));
        let dodging = Bout::brawl().set("rules.fixed_defense.defense", "dodge");
        assert_eq!(dodging.second("hand_to_hand", 70).strike("40 65"), Some(4));
    }
}
