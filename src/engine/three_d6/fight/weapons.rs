//! Which of its two weapons a fighter holds. Changing over is free.

use super::present::Present;
use super::state::Gun;
use super::{Fight, Play, Status, Who};
use crate::engine::fight::Telling;
use crate::engine::log::Tone;
use crate::engine::three_d6::plan::Profile;
use crate::engine::three_d6::tactics::Tactic;

pub const WEAPON: usize = 0;
pub const SIDEARM: usize = 1;
pub const GIVEN: usize = 2;

impl<'p, P: Play> Fight<'p, P> {
    /// The weapon or the sidearm, unless the fighter lacks it or has no ammunition for it.
    pub fn usable(&self, who: Who, slot: usize) -> Option<&'p Profile> {
        let extra = &self.extras[who];
        let (profile, slot) = match (extra.given, slot) {
            (Some(given), _) => (given, GIVEN),
            (None, WEAPON) => (&extra.troop.main, slot),
            (None, _) => (extra.troop.sidearm.as_ref()?, slot),
        };
        let is_empty = profile.weapon.is_ranged() && self.plan.rules.ammo.is_some() && extra.guns[slot].ammo == 0;
        (!is_empty).then_some(profile)
    }

    /// From how far away the fighter is content to fight. One with a melee weapon closes, whatever its sidearm.
    pub fn standoff_range(&self, who: Who) -> i32 {
        let weapon = self.usable(who, WEAPON).or_else(|| self.usable(who, SIDEARM));
        let of_spells = if self.extras[who].is_spent { 0 } else { self.spell_range(who) };
        weapon.map_or(0, |profile| profile.weapon.range).max(of_spells)
    }

    pub(super) fn ready_weapon(&mut self, who: Who) {
        let troop = self.extras[who].troop;
        if troop.sidearm.is_none() || self.extras[who].given.is_some() || self.is(who, Status::Retreating) {
            return;
        }
        let (slot, profile, reason) = match self.reason_for_sidearm(who) {
            Some((sidearm, reason)) => (SIDEARM, sidearm, reason),
            None => (WEAPON, &troop.main, "as the better weapon here"),
        };
        if slot != self.extras[who].in_hand {
            (self.extras[who].in_hand, self.fighters[who].profile) = (slot, profile);
            let extra = &mut self.extras[who];
            (extra.present, extra.looked_at) = (Present::new(troop, profile), 0);
            self.look_at_sheet(who);
            self.lose_aim(who);
            self.tell(
                who,
                Tone::Plain,
                format_args!("{} takes up the {}, {reason}.", self.plan.name(who), profile.weapon.name),
            );
        }
    }

    /// A weapon that a rule gives comes loaded, and stands in place of both of the fighter's own.
    pub(super) fn hold_given_weapon(&mut self, who: Who, given: Option<&'p Profile>) {
        let extra = &mut self.extras[who];
        if given.map(std::ptr::from_ref) == extra.given.map(std::ptr::from_ref) {
            return;
        }
        let profile = given.or(extra.troop.profiles().nth(extra.in_hand)).unwrap_or(&extra.troop.main);
        extra.guns[GIVEN] = Gun { ammo: profile.weapon.ammo, loaded: profile.weapon.magazine, reload_spent: 0 };
        (extra.given, self.fighters[who].profile) = (given, profile);
        self.lose_aim(who);
    }

    fn reason_for_sidearm(&self, who: Who) -> Option<(&'p Profile, &'static str)> {
        let profile = self.usable(who, SIDEARM)?;
        let Some(main) = self.usable(who, WEAPON) else { return Some((profile, "being out of ammunition")) };
        let (sidearm, gap) = (&profile.weapon, self.gap(who));
        let is_blast = sidearm.is_ranged() && sidearm.payload.area > 1;
        let reason = if gap == 0 {
            let keeps_shooting = self.extras[who].troop.tactics.include(Tactic::KeepShooting);
            (main.weapon.is_ranged() && !keeps_shooting && !is_blast).then_some("being engaged")
        } else {
            (gap <= sidearm.range && (is_blast || gap > main.weapon.range)).then_some("with a foe in its range")
        };
        Some((profile, reason?))
    }
}
