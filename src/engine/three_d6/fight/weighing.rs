//! What a fighter's options are worth as the fight stands, in harm done to the foes less harm taken.

use super::state::Gun;
use super::{Fight, Play, Status, Who};
use crate::engine::three_d6::plan::{Party, Profile, Setting};

/// A shot that is not ready this round may never be fired.
const WORTH_OF_A_LATER_SHOT: f64 = 0.8;

impl<'p, P: Play> Fight<'p, P> {
    pub fn party(&self, who: Who) -> Party<'p> {
        Party {
            troop: self.extras[who].troop,
            profile: self.fighters[who].profile,
            penalty: self.fighters[who].penalty,
            is_mounted: self.is(who, Status::Mounted),
            shelter: self.cover_of(who),
            ward: self.ward_of(who),
        }
    }

    /// The foes for each fighter of its side, which is also what harm to one of those counts for against a foe's.
    pub fn foes_each(&self, who: Who) -> f64 {
        let (standing, side) = (self.arena.roster.standing, self.side_of(who));
        standing[1 - side] as f64 / standing[side].max(1) as f64
    }

    /// Its last target if that is still among the nearest, and else the foremost foe.
    pub fn likely_foe(&self, who: Who) -> Option<Who> {
        let is_nearest = |&foe: &Who| self.stands(foe) && self.distance_between(who, foe) == self.gap(who);
        self.fighters[who].target.filter(is_nearest).or(self.sides[1 - self.side_of(who)].foremost)
    }

    /// `area` is the most foes that the attack to be weighed can catch.
    pub fn setting(&self, who: Who, foe: Who, area: u8) -> Setting<'p> {
        let (standing, side) = (self.arena.roster.standing, self.side_of(who));
        let helpers = (standing[side] as u32 / standing[1 - side].max(1) as u32).saturating_sub(1);
        let ally = self.sides[side].foremost.filter(|_| self.allies_in_the_way(who, foe) > 0);
        Setting {
            distance: self.distance_between(who, foe),
            aim: 0,
            other_attacks: helpers * u32::from(self.actions(who).attacks),
            bystanders: if area > 1 { self.bystanders(foe).take(usize::from(area - 1)).count() } else { 0 },
            in_the_way: ally.map(|ally| (self.fighters[ally].profile, self.foes_each(who))),
        }
    }

    /// Of one attack action with the weapon in hand, with so much aim.
    pub fn worth_of_action(&self, who: Who, foe: Who, aim: i32) -> f64 {
        let by = self.party(who);
        let setting = Setting { aim, ..self.setting(who, foe, by.profile.strike.payload.area) };
        self.plan.harm_of_action(by, self.party(foe), setting)
    }

    /// Of this round's attacks with one of its weapons.
    pub fn worth_of_round(&self, who: Who, profile: &'p Profile, gun: Gun, foe: Who) -> f64 {
        let is_in_hand = std::ptr::eq(profile, self.fighters[who].profile);
        let spare = if gun.loaded > 0 { self.extras[who].turn.moves_left } else { 0 };
        let aim = self.plan.rules.aim_after(if is_in_hand { self.aim_of(who) } else { 0 }, spare, profile.skill);
        let setting = Setting { aim, ..self.setting(who, foe, profile.strike.payload.area) };
        let harm = self.plan.harm_of_action(Party { profile, ..self.party(who) }, self.party(foe), setting);
        harm.max(0.0) * self.actions_with(who, profile, gun)
    }

    /// The attack actions that it can make with a weapon this round, or the share of one that it can prepare.
    fn actions_with(&self, who: Who, profile: &Profile, gun: Gun) -> f64 {
        let (rules, weapon) = (&self.plan.rules, &profile.weapon);
        let (attacks, spare) = (f64::from(self.actions(who).attacks), f64::from(self.extras[who].turn.moves_left));
        if !weapon.is_ranged() {
            return attacks;
        }
        let (burst, reload) = (f64::from(rules.burst_of(weapon)), f64::from(rules.reload_cost(weapon)));
        let to_do = if gun.loaded > 0 { 0.0 } else { reload - f64::from(gun.reload_spent) };
        let ready = if reload <= 0.0 {
            attacks
        } else if to_do < attacks + spare {
            let loaded = f64::from(if gun.loaded > 0 { gun.loaded } else { weapon.magazine });
            (loaded / burst).min(attacks + spare - to_do).min(attacks).max(self.plan.rate_of_fire(profile).min(1.0))
        } else {
            WORTH_OF_A_LATER_SHOT * attacks.min((attacks + spare) / (to_do + 1.0))
        };
        if rules.ammo.is_some() { ready.min(f64::from(gun.ammo) / burst) } else { ready }
    }

    /// What the foes are likely to do in a round to a fighter who stands as `party`, from this distance.
    pub fn threat_to(&self, who: Who, party: Party<'p>, foe: Who, distance: i32) -> f64 {
        let (foes, attacker) = (self.foes_each(who), self.party(foe));
        let other_attacks = (foes as u32).saturating_sub(1) * u32::from(attacker.profile.actions.attacks);
        let setting = Setting { distance, other_attacks, ..Setting::default() };
        foes * foes * self.plan.harm_of_round(attacker, party, setting)
    }
}
