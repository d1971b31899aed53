//! A fighter's numbers with one weapon in hand, with every constant modifier folded in.

use super::Draft;
use crate::engine::Problems;
use crate::engine::three_d6::fight::Manner;
use crate::engine::three_d6::fighter::Kit;
use crate::engine::three_d6::formulas::{Inputs, Stat};
use crate::engine::three_d6::gear::{DEEPEST_PENETRATION, Payload, Trait, Weapon};
use crate::engine::three_d6::rules::house_rules::Concerns;
use crate::engine::three_d6::spec::Split;

pub struct Profile {
    pub attack: Sum,
    pub strike: Strike,
    pub defense: i32,
    /// Added to Defense Saves against melee.
    pub staff_bonus: i32,
    /// By the attack's penetration.
    pub toughness: [i32; DEEPEST_PENETRATION + 1],
    pub reach: i32,
    /// What it gains against a shorter weapon.
    pub reach_bonus: i32,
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
    pub house_rules: Concerns,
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

/// A bonus that remembers its parts, for the log.
#[derive(Clone, Debug)]
pub struct Sum {
    pub total: i32,
    pub parts: Vec<(&'static str, i32)>,
}

impl Sum {
    pub fn of(name: &'static str, value: i32) -> Self {
        Self { total: value, parts: vec![(name, value)] }
    }

    fn and(mut self, name: &'static str, value: i32) -> Self {
        self.total += value;
        self.parts.push((name, value));
        self
    }
}

impl Profile {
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
        let superiority = rules.superiority.as_ref().filter(|_| draft.is_aggregated());
        let sheet_attack = value(Stat::Attack)?;
        Ok(Self {
            attack: Sum::of("attack", sheet_attack)
                .and("constricted", -cramped.unwrap_or(0))
                .and("heavy draw", -overdrawn),
            strike: Strike {
                manner: if weapon.is_ranged() { Manner::Ranged } else { Manner::Melee },
                damage: Some(Sum::of("damage", value(Stat::damage_of(weapon))?).and("heavy draw", -overdrawn)),
                payload: weapon.payload,
                is_indirect: weapon.has(Trait::Indirect),
            },
            defense: value(Stat::Defense)?,
            staff_bonus: rules.staff_defense.as_ref().map_or(0, |rule| rule.bonus_for(weapon)),
            toughness,
            reach: if weapon.is_ranged() { 0 } else { weapon.reach },
            reach_bonus: rules.reach.as_ref().filter(|_| cramped.is_none()).map_or(0, |rule| rule.bonus),
            actions,
            superiority: superiority.map_or_else(|| [0].into(), |rule| rule.table(actions.defenses)),
            sheet_attack,
            initiative: value(Stat::Initiative)?,
            maneuver: value(Stat::Maneuver)?,
            mounted_maneuver: if kit.mount.is_some() { value(Stat::MountedManeuver)? } else { 0 },
            skill: kit.skill_with(weapon),
            is_laden: kit.load_with(weapon) > 0,
            has_shield: kit.shield_with(weapon).is_some(),
            weapon: weapon.clone(),
            house_rules: draft.house_rules.concerning(&kit.bearer_of(weapon)),
        })
    }
}
