//! Attacks that nobody defends against.

use super::{CORE, Module};
use crate::engine::Record;
use crate::engine::hack100::profile::{Candidate, Profile};
use crate::engine::rulebook::{Origin, Rule};

pub struct Missiles;

impl Module for Missiles {
    fn rule(&self) -> Rule {
        Rule::new(
            "missiles",
            "Missiles",
            CORE,
            Origin::Published,
            "An attack with a missile weapon is a Ranged roll that nobody opposes: it hits if it succeeds. We \
             model neither distance nor ammunition, so a fighter with such a weapon shoots every round.",
        )
        .always_on()
    }

    fn shape(&self, _: &Record, fighter: &Candidate<'_>, profile: &mut Profile) {
        profile.shoots = fighter.gear.weapon_is("missile");
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::Bout;

    #[test]
    fn a_shot_is_one_ranged_roll() {
        let archer = Bout::brawl().first("weapon", "bow").first("ranged", 70);
        assert_eq!([archer.strike("70"), archer.strike("71")], [Some(10), None]);
        assert_eq!(archer.rounds(1).play("d10=2 d10=1 | 70 | 60 10").rolls["defense"], 1);
    }
}
