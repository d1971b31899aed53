//! What damage wears down.

use super::{CORE, Module};
use crate::engine::Record;
use crate::engine::hack100::formulas::Stat;
use crate::engine::hack100::profile::{Candidate, Profile};
use crate::engine::rulebook::{Origin, Rule};

pub struct Health;

impl Module for Health {
    fn rule(&self) -> Rule {
        Rule::new(
            "health",
            "Health",
            CORE,
            Origin::Published,
            "Health is twice the sum of the Toughness and Willpower Bonuses. A fighter at 0 or less is out of the \
             fight.",
        )
        .always_on()
    }

    fn shape(&self, _: &Record, fighter: &Candidate<'_>, profile: &mut Profile) {
        profile.health = fighter.stats[Stat::Health];
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::Ending;
    use crate::engine::hack100::testing::{Bout, Reading};

    #[test]
    fn health_comes_from_the_tens_digits() {
        let bout = Bout::brawl().first("toughness", 69).first("willpower", 30).rounds(1);
        assert_eq!(bout.play("d10=2 d10=1 | 60 10 | 60 10").health(), [18, 20]);
    }

    #[test]
    fn a_fighter_at_exactly_zero_is_out_and_does_not_strike_back() {
        let log = Bout::brawl().second("starting_damage", 16).play("d10=2 d10=1 | 40 60");
        assert_eq!((log.ending, log.health()), (Ending::First, vec![20, 0]));
    }

    #[test]
    fn a_fighter_without_health_is_refused() {
        let problems = Bout::brawl().first("toughness", 9).first("willpower", 9).problems();
        assert!(problems.to_string().starts_with("sides[0].fighters[0]: A has Health 0"), "{problems}");
    }
}
