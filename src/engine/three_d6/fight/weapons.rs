//! Which of its two weapons a fighter holds. Changing over is free.

use super::present::Present;
use super::state::Gun;
use super::{Fight, Play, Status, Who};
use crate::engine::fight::Telling;
use crate::engine::log::Tone;
use crate::engine::three_d6::gear::Trait;
use crate::engine::three_d6::plan::{Party, Profile};
use crate::engine::three_d6::tactics::Tactic;

pub const WEAPON: usize = 0;
pub const SIDEARM: usize = 1;
pub const GIVEN: usize = 2;
const THE_BETTER: &str = "as the better weapon here";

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

    /// Of the weapons and spells that it can still use.
    pub fn longest_range(&self, who: Who) -> i32 {
        let (extra, weapons) = (&self.extras[who], [WEAPON, SIDEARM].into_iter().filter_map(|it| self.usable(who, it)));
        weapons
            .map(|it| it.weapon.range)
            .fold(if self.has_spells_left(who) { extra.troop.spell_range } else { 0 }, i32::max)
    }

    pub(super) fn ready_weapon(&mut self, who: Who) {
        let troop = self.extras[who].troop;
        if troop.sidearm.is_none() || self.extras[who].given.is_some() || self.is(who, Status::Retreating) {
            return;
        }
        let (slot, profile, reason) = match self.reason_for_sidearm(who) {
            Some((sidearm, reason)) => (SIDEARM, sidearm, reason),
            None => (WEAPON, &troop.main, THE_BETTER),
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
        let (extra, gap) = (&self.extras[who], self.gap(who));
        let keeps_shooting = gap == 0 && main.weapon.is_ranged() && extra.troop.tactics.include(Tactic::KeepShooting);
        let foe = self.likely_foe(who).filter(|_| gap <= profile.weapon.range && !keeps_shooting)?;
        let guard = |it: &Profile| (it.defense, it.toughness[0], it.reach(), it.weapon.has(Trait::Staff));
        let is_as_exposed = guard(main) == guard(profile) || gap > self.fighters[foe].profile.weapon.range;
        let worth = |profile: &'p Profile, slot: usize| {
            let exposure =
                if is_as_exposed { 0.0 } else { self.threat_to(who, Party { profile, ..self.party(who) }, foe, gap) };
            self.worth_of_round(who, profile, extra.guns[slot], foe) - exposure
        };
        (worth(profile, SIDEARM) > worth(main, WEAPON)).then_some((profile, THE_BETTER))
    }
}
