//! How a melee attack is decided.

use super::{CORE, Module};
use crate::engine::Record;
use crate::engine::hack100::formulas::Stat;
use crate::engine::hack100::mechanics::{Mechanics, Score};
use crate::engine::hack100::profile::{Candidate, Profile};
use crate::engine::rulebook::{Origin, Rule};

pub struct OpposedRoll;

impl Module for OpposedRoll {
    fn rule(&self) -> Rule {
        Rule::new(
            "opposed_roll",
            "Opposed roll",
            CORE,
            Origin::Published,
            "A fighter attacks once a round. In melee its Hand-to-hand roll is opposed by a parry (Hand-to-hand) \
             or a dodge (Agility). A critical beats a success, which beats a failure, which beats a fumble. \
             Within a grade the higher roll wins, even between failures. We assume that the defender uses its \
             higher Ability and wins equal rolls, and that 00 ranks as 100.",
        )
        .always_on()
    }

    fn shape(&self, _: &Record, fighter: &Candidate<'_>, profile: &mut Profile) {
        profile.parries = fighter.stats[Stat::Parry] >= fighter.stats[Stat::Dodge];
    }
}

/// Whether an attack wins. One that nobody opposes only has to succeed.
#[inline(always)]
pub fn hits(mechanics: &Mechanics, attack: Score, defense: Option<Score>) -> bool {
    match defense {
        Some(defense) => {
            attack.beats(defense, mechanics.attacker_wins_ties) & (attack >= mechanics.least_hitting_score)
        }
        None => attack >= Score::LEAST_SUCCESS,
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::{Bout, Reading};

    #[test]
    fn the_better_grade_wins_whatever_the_rolls() {
        assert_eq!(["11 49", "12 95", "51 99"].map(|rolls| Bout::brawl().strike(rolls)), [Some(1), Some(1), Some(5)]);
        assert_eq!(["49 11", "95 12", "99 51"].map(|rolls| Bout::brawl().strike(rolls)), [None; 3]);
    }

    #[test]
    fn within_a_grade_the_higher_roll_wins() {
        for (higher, lower) in [(44, 33), (35, 34), (91, 90), (66, 55)] {
            assert_eq!(Bout::brawl().strike(&format!("{higher} {lower}")), Some(higher / 10));
            assert_eq!(Bout::brawl().strike(&format!("{lower} {higher}")), None);
        }
    }

    #[test]
    fn the_defender_wins_equal_rolls() {
        let log = Bout::brawl().rounds(1).play("d10=2 d10=1 | 40 40 | 70 70");
        assert!(log.health() == [20, 20] && log.says("B wins the opposed roll: equal rolls go to the defender."));
    }

    #[test]
    fn the_defender_dodges_if_that_is_its_higher_ability() {
        let log = Bout::brawl().second("agility", 70).rounds(1).play("d10=9 d10=1 | 40 65 | 60 10");
        assert!(log.health() == [20, 20] && log.says("B dodges with 65 (tens 6, units 5), a success."));
    }
}
