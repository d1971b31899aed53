//! A fighter's numbers with one weapon in hand, with every constant modifier folded in.

use super::Draft;
use crate::engine::Problems;
use crate::engine::three_d6::fight::Manner;
use crate::engine::three_d6::fighter::Kit;
use crate::engine::three_d6::formulas::{Inputs, Stat};
use crate::engine::three_d6::gear::{DEEPEST_PENETRATION, Payload, Trait, Weapon};

use crate::engine::three_d6::spec::Split;

pub struct Profile {
    pub attack: Sum,
    pub strike: Strike,
    pub defense: i32,
    /// What it expects the ground to take off its attack checks.
    pub hampered: i32,
    /// By the attack's penetration.
    pub toughness: [i32; DEEPEST_PENETRATION + 1],

    pub actions: Split,
    /// The modifier to its save, by the number of attack actions aimed at it. The last entry holds from there on.
    pub superiority: Box<[i32]>,
    /// The attack on its sheet, which `strongest` targeting goes by.
    pub sheet_attack: i32,
    pub initiative: i32,
    pub maneuver: i32,
    pub mounted_maneuver: i32,
    pub skill: i32,
    pub is_laden: bool,
    pub has_shield: bool,
    pub weapon: Weapon,
}

/// What an attack does when it hits, whether a weapon or a spell makes it.
pub struct Strike {
    pub manner: Manner,
    /// None if it only inflicts its condition.
    pub damage: Option<Sum>,
    pub payload: Payload,
    /// Whether it ignores cover and smoke.
    pub is_indirect: bool,
}

/// A number from the sheet, less any penalty for a bow that is too heavy.
#[derive(Clone, Debug)]
pub struct Sum {
    pub total: i32,
    pub name: &'static str,
    pub base: i32,
}

impl Sum {
    pub fn of(name: &'static str, base: i32, overdrawn: i32) -> Self {
        Self { total: base - overdrawn, name, base }
    }
}

impl Profile {
    pub fn reach(&self) -> i32 {
        if self.weapon.is_ranged() { 0 } else { self.weapon.reach }
    }

    pub(super) fn new(
        draft: &Draft<'_>,
        kit: &Kit<'_>,
        weapon: &Weapon,
        penetrations: &[u8],
    ) -> Result<Self, Problems> {
        let rules = &draft.rules;
        let inputs = Inputs::new(&draft.scenario.ruleset, rules, kit, weapon);
        let value = |stat| draft.formulas.value(stat, &inputs);
        let cramped = rules.constricted.as_ref().and_then(|rule| rule.penalty_for(weapon, &draft.ground));
        let overdrawn = rules.draw_penalty(kit, weapon);

        let mut toughness = [value(Stat::Toughness)?; DEEPEST_PENETRATION + 1];
        for &penetration in penetrations.iter().filter(|&&it| it > 0 && rules.penetration.is_some()) {
            let stopped = rules.body_armor.as_ref().map_or(0, |rule| rule.stops(kit));
            let inputs = inputs.penetrated_by((i32::from(penetration) - stopped).max(0));
            toughness[usize::from(penetration)] = draft.formulas.value(Stat::Toughness, &inputs)?;
        }
        let actions = draft.split_of(kit);

        let sheet_attack = value(Stat::Attack)?;
        Ok(Self {
            attack: Sum::of("attack", sheet_attack, overdrawn),
            strike: Strike {
                manner: if weapon.is_ranged() { Manner::Ranged } else { Manner::Melee },
                damage: Some(Sum::of("damage", value(Stat::damage_of(weapon))?, overdrawn)),
                payload: weapon.payload,
                is_indirect: weapon.has(Trait::Indirect),
            },
            defense: value(Stat::Defense)?,
            hampered: cramped.unwrap_or(0),
            toughness,

            actions,
            superiority: draft.superiority_with(actions.defenses),
            sheet_attack,
            initiative: value(Stat::Initiative)?,
            maneuver: value(Stat::Maneuver)?,
            mounted_maneuver: if kit.mount.is_some() { value(Stat::MountedManeuver)? } else { 0 },
            skill: kit.skill_with(weapon),
            is_laden: kit.load_with(weapon) > 0,
            has_shield: kit.shield_with(weapon).is_some(),
            weapon: weapon.clone(),
        })
    }
}
