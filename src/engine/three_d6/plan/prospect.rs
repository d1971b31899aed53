//! The harm that a weapon or a spell can be expected to do, which is the one measure of a fighter's choices.
//!
//! It knows the built-in rules. A designer's own rules act in the fight, but fighters do not foresee them.

use super::forecast::{Attempt, Chances};
use super::{FightPlan, KnownSpell, Profile, Strike, Troop};
use crate::engine::three_d6::fight::Manner;
use crate::engine::three_d6::gear::Trait;
use crate::engine::three_d6::ground::Terrain;

/// One side of an attack.
#[derive(Clone, Copy)]
pub struct Party<'p> {
    pub troop: &'p Troop,
    pub profile: &'p Profile,
    pub penalty: i32,
    pub is_mounted: bool,
    /// What its save gains against shots and spells.
    pub shelter: i32,
    pub ward: i32,
}

#[derive(Clone, Copy, Default)]
pub struct Setting<'p> {
    pub distance: i32,
    pub aim: i32,
    /// The attack actions of allies on the same foe.
    pub other_attacks: u32,
    /// The foes in the target's place, besides the target.
    pub bystanders: usize,
    /// An ally whom a stray shot could strike, and what harm to it counts for.
    pub in_the_way: Option<(&'p Profile, f64)>,
}

impl<'p> Party<'p> {
    /// As it starts the fight.
    pub fn fresh(troop: &'p Troop, profile: &'p Profile) -> Self {
        Self { troop, profile, penalty: 0, is_mounted: troop.mount.is_some(), shelter: 0, ward: 0 }
    }

    pub fn toughness_against(self, strike: &Strike) -> i32 {
        self.profile.toughness[usize::from(strike.payload.penetration)] + self.ward - self.penalty
    }
}

impl Setting<'_> {
    pub fn caught_by(self, strike: &Strike) -> f64 {
        (1 + self.bystanders.min(usize::from(strike.payload.area - 1))) as f64
    }
}

impl FightPlan {
    /// Of one attack action with the weapon, less that of its stray shots.
    pub fn harm_of_action(&self, by: Party<'_>, foe: Party<'_>, setting: Setting<'_>) -> f64 {
        let (rules, profile, weapon) = (&self.rules, by.profile, &by.profile.weapon);
        if setting.distance > weapon.range {
            return 0.0;
        }
        let shots = if weapon.is_ranged() { rules.burst_of(weapon) } else { 1 };
        let mut attempt = self.attempt(by, &profile.strike, foe, u32::from(shots), setting);
        attempt.bonus += profile.attack.total - profile.hampered;
        let caught = setting.caught_by(&profile.strike);
        if !weapon.is_ranged() {
            let outreaches = profile.hampered == 0 && weapon.reach > foe.profile.reach();
            attempt.bonus += rules.reach.as_ref().filter(|_| outreaches).map_or(0, |rule| rule.bonus);
            return caught * self.forecast.chances(rules, attempt).harm;
        }

        let stray = setting.in_the_way.zip(rules.friendly_fire.as_ref());
        let point_blank = rules.point_blank.as_ref().filter(|_| setting.distance == 0).map_or(0, |it| it.penalty);
        attempt.bonus -= point_blank.max(stray.map_or(0, |(_, rule)| rule.penalty));
        attempt.bonus -= rules.long_range.as_ref().map_or(0, |rule| rule.penalty_at(weapon, setting.distance));
        let cost_of_a_miss =
            stray.zip(profile.strike.damage.as_ref()).map_or(0.0, |(((ally, price), rule), damage)| {
                let excess = damage.total - ally.toughness[usize::from(weapon.payload.penetration)];
                price * f64::from(rule.strikes_on) / 6.0 * self.forecast.harm_of_hit(excess)
            });
        let recoil = rules.bursts.as_ref().map_or(0, |rule| rule.recoil);
        let of_shot = |earlier: u16| {
            let change = if earlier == 0 { setting.aim } else { -recoil * i32::from(earlier) };
            let shot = self.forecast.chances(rules, Attempt { bonus: attempt.bonus + change, ..attempt });
            caught * shot.harm - (1.0 - shot.succeeds) * cost_of_a_miss
        };
        (0..shots).map(of_shot).sum::<f64>() * self.chance_to_go_off(by)
    }

    /// The attack actions a round that a weapon keeps up, when spare moves go to reloading it.
    pub fn rate_of_fire(&self, profile: &Profile) -> f64 {
        let (weapon, attacks) = (&profile.weapon, f64::from(profile.actions.attacks));
        let reload = if weapon.is_ranged() { self.rules.reload_cost(weapon).max(0) } else { 0 };
        let between_reloads = f64::from(weapon.magazine.div_ceil(self.rules.burst_of(weapon)));
        let actions = attacks + f64::from(profile.actions.moves);
        attacks.min(actions * between_reloads / (between_reloads + f64::from(reload)))
    }

    pub fn harm_of_round(&self, by: Party<'_>, foe: Party<'_>, setting: Setting<'_>) -> f64 {
        self.rate_of_fire(by.profile) * self.harm_of_action(by, foe, setting)
    }

    /// Against each foe that a hostile spell catches.
    pub fn chances_of_spell(&self, by: Party<'_>, known: &KnownSpell, foe: Party<'_>, setting: Setting<'_>) -> Chances {
        let attempt = self.attempt(by, &known.strike, foe, 1, setting);
        let (bonus, tn) = (attempt.bonus + by.troop.casting, self.rules.casting_tn(&known.spell));
        self.forecast.chances(&self.rules, Attempt { bonus, tn, ..attempt })
    }

    pub fn chance_to_cast(&self, by: Party<'_>, known: &KnownSpell) -> f64 {
        let (bonus, tn) = (by.troop.casting - by.penalty, self.rules.casting_tn(&known.spell));
        self.forecast.chances(&self.rules, Attempt { bonus, tn, defense: None, excess: None }).succeeds
    }

    /// What is the same for a blow, a shot and a spell.
    fn attempt(&self, by: Party<'_>, strike: &Strike, foe: Party<'_>, shots: u32, setting: Setting<'_>) -> Attempt {
        let (rules, in_melee) = (&self.rules, strike.manner == Manner::Melee);
        let has_room = || !(self.ground.is(Terrain::Broken) || self.ground.is(Terrain::Narrow));
        let height = rules
            .mount_superiority
            .as_ref()
            .filter(|rule| by.is_mounted != foe.is_mounted && (in_melee || !rule.melee_only) && has_room())
            .map_or(0, |rule| rule.bonus);
        let mut defense = foe.profile.defense - foe.penalty + if foe.is_mounted { height } else { 0 };
        if in_melee {
            let staff = rules.staff_defense.as_ref().filter(|_| foe.profile.weapon.has(Trait::Staff));
            defense += staff.map_or(0, |rule| rule.bonus);
        } else if !strike.is_indirect {
            defense += foe.shelter;
        }
        if self.aggregated {
            let attacks = (u32::from(by.profile.actions.attacks) * shots + setting.other_attacks).max(1);
            let table = &foe.profile.superiority;
            defense += table.get(attacks as usize).or(table.last()).unwrap_or(&0);
            // One save meets the strongest attack, which each doubling of the successes raises by about 1.
            let bonus = by.profile.attack.total - by.penalty;
            let plain = Attempt { bonus, tn: rules.core.attack_tn, defense: None, excess: None };
            let others =
                if attacks > 1 { f64::from(attacks - 1) * self.forecast.chances(rules, plain).succeeds } else { 0.0 };
            defense -= ((1.5 + others) as u32).ilog2() as i32;
        }
        Attempt {
            bonus: if by.is_mounted { height } else { 0 } - by.penalty,
            tn: rules.core.attack_tn,
            defense: (foe.profile.actions.defenses > 0).then_some(defense),
            excess: strike.damage.as_ref().map(|damage| {
                let wounded = if rules.chain.rolls_damage() { by.penalty } else { 0 };
                damage.total - wounded - foe.toughness_against(strike)
            }),
        }
    }

    fn chance_to_go_off(&self, by: Party<'_>) -> f64 {
        let (rules, weapon) = (&self.rules, &by.profile.weapon);
        let is_jammable = rules.jamming.is_some() && weapon.has(Trait::Drone);
        let jammed = if is_jammable { f64::from(self.sides[1 - by.troop.side].jamming) / 6.0 } else { 0.0 };
        let misfire = rules.misfire.as_ref().filter(|_| weapon.has(Trait::BlackPowder));
        (1.0 - jammed) * (1.0 - misfire.map_or(0.0, |rule| self.forecast.chance_up_to(rule.highest_on(&self.ground))))
    }
}
