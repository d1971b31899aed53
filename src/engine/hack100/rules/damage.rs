//! What a hit does.

use super::{CORE, Module};
use crate::engine::Record;
use crate::engine::hack100::formulas::Stat;
use crate::engine::hack100::mechanics::{Grade, Mechanics};
use crate::engine::hack100::profile::{Candidate, ExtraDie, Profile};
use crate::engine::rulebook::{Origin, Rule};

pub struct Damage;

impl Module for Damage {
    fn rule(&self) -> Rule {
        Rule::new(
            "damage",
            "Damage",
            CORE,
            Origin::Published,
            "A hit does the tens die of its attack roll, plus the weapon's modifier and those of the target's \
             armor and shield. We assume that a tens die of 0 counts 0, for 00 as well, and that damage is never \
             negative.",
        )
        .always_on()
    }

    fn fold(&self, _: &Record, mechanics: &mut Mechanics) {
        mechanics.tens = std::array::from_fn(|roll| (roll / 10 % 10) as u8);
    }

    fn shape(&self, _: &Record, fighter: &Candidate<'_>, profile: &mut Profile) {
        [profile.damage, profile.armor, profile.shield] =
            [Stat::Damage, Stat::Armor, Stat::Shield].map(|stat| fighter.stats[stat]);
    }
}

/// The die of an attack roll that gives its damage: the tens, unless a house rule lets the units stand in.
#[inline(always)]
pub fn die(mechanics: &Mechanics, roll: u32, extra: ExtraDie) -> i32 {
    let (tens, units) = (i32::from(mechanics.tens[roll as usize]), (roll % 10) as i32);
    match extra {
        ExtraDie { bonus: true, penalty: false } => tens.max(units),
        ExtraDie { bonus: false, penalty: true } => tens.min(units),
        _ => tens,
    }
}

#[inline(always)]
pub fn of_hit(mechanics: &Mechanics, rolled: i32, grade: Grade, attacker: &Profile, defender: &Profile) -> i32 {
    let critical = if grade == Grade::Critical { attacker.critical_bonus - defender.bypassed } else { 0 };
    (rolled + attacker.damage + defender.armor + defender.shield + critical).max(mechanics.least_damage)
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::{Bout, Reading};

    #[test]
    fn each_weapon_adds_its_published_modifier() {
        for (weapon, modifier) in
            [("unarmed", 0), ("improvised", 1), ("dagger", 2), ("one_handed", 4), ("two_handed", 6)]
        {
            assert_eq!(Bout::brawl().first("weapon", weapon).strike("35 60"), Some(3 + modifier));
        }
        for (weapon, modifier) in [("sling", 2), ("bow", 3), ("crossbow", 4)] {
            assert_eq!(Bout::brawl().first("weapon", weapon).strike("35"), Some(3 + modifier));
        }
    }

    #[test]
    fn armor_and_shield_take_theirs_away() {
        for (armor, left) in [("leather", 8), ("chain", 7), ("plate", 6)] {
            let armored = Bout::brawl().second("armor", armor);
            assert_eq!(armored.strike("91 55"), Some(left));
            assert_eq!(armored.second("shield", "shield").strike("91 55"), Some(left - 1));
        }
    }

    #[test]
    fn a_tens_die_of_zero_does_nothing_and_armor_never_heals() {
        assert_eq!(["09 60", "00 99"].map(|rolls| Bout::brawl().strike(rolls)), [Some(0); 2]);
        let log = Bout::brawl().second("armor", "plate").rounds(1).play("d10=2 d10=1 | 10 60 | 60 10");
        assert!(log.says("B takes 0 damage (tens die 1, armor -3, but at least 0) and has 20 of 20 Health left."));
    }
}
