//! A shooter's round: spare moves and attack actions go to reloading, aiming and shooting.

use super::{Check, Fight, Manner, Play, Stage, Test, Verdict, Who};
use crate::engine::three_d6::counters::Counter;
use crate::engine::three_d6::written::Live;

impl<P: Play> Fight<'_, P> {
    pub(super) fn use_ranged_weapon(&mut self, who: Who, attacks: u8) {
        let profile = self.fighters[who].profile;
        for _ in 0..self.extras[who].turn.moves_left {
            self.prepare_to_shoot(who);
        }
        let target = self.fighters[who].target.filter(|&foe| self.distance_between(who, foe) <= profile.weapon.range);
        if let Some(target) = target
            && self.take_parting_shot(who)
        {
            self.fire(who, target);
        }
        for left in (0..attacks).rev() {
            self.merge_point(Stage::Attacks, (who, target, left));
            match target.filter(|_| self.can_shoot(who)).map(|target| (target, self.reason_to_aim(who, target))) {
                Some((_, Some(reason))) => self.take_aim(who, reason),
                Some((target, None)) if !self.holds_fire(who, target) && self.takes_its_turn_to_fire(who) => {
                    self.fire(who, target);
                }
                _ => self.prepare_to_shoot(who),
            }
        }
    }

    #[inline(always)]
    pub(super) fn has_ammo(&self, who: Who) -> bool {
        self.usable(who, self.extras[who].in_hand).is_some()
    }

    #[inline(always)]
    pub fn can_shoot(&self, who: Who) -> bool {
        self.has_ammo(who) && self.is_loaded(who)
    }

    fn prepare_to_shoot(&mut self, who: Who) {
        if self.can_shoot(who) {
            self.take_aim(who, " with a spare action");
        } else if self.has_ammo(who) {
            self.reload(who);
        }
    }

    /// One attack action: a shot, or a burst of them.
    fn fire(&mut self, who: Who, target: Who) {
        let shots = self.plan.rules.burst_of(&self.fighters[who].profile.weapon);
        for earlier_shots in 0..shots {
            self.merge_point(Stage::Attacks, (who, earlier_shots, shots));
            if !self.can_shoot(who) {
                return;
            }
            self.shoot(who, target, earlier_shots);
        }
    }

    pub(super) fn shoot(&mut self, who: Who, target: Who, earlier_shots: u16) {
        let (plan, profile) = (self.plan, self.fighters[who].profile);
        self.spend_ammo(who);
        self.unload(who);
        if self.loses_drone_to_jamming(who) {
            return self.lose_aim(who);
        }
        let mut check = Check::new(Test::Attack, who).against(target, Manner::Ranged);
        self.add_sum(&mut check, &profile.attack, Some(Live::Attack));
        self.add_aim(&mut check);
        self.add_recoil(&mut check, earlier_shots);
        self.add_crowding(&mut check, target);
        let verdict = self.attack_check(check, plan.rules.core.attack_tn);
        if self.misfires(who, target, verdict) {
            self.aim_at(who, target, &profile.strike, Verdict { success: false, ..verdict });
            return self.lose_aim(who);
        }
        let (shooter, foe, weapon) = (plan.name(who), plan.name(target), &profile.weapon.name);
        let distance = self.distance_between(who, target);
        self.tell_attack(
            who,
            target,
            verdict.success,
            format_args!("{shooter} shoots at {foe} ({weapon}, distance {distance})"),
        );
        self.count(who, Counter::Shots);
        self.aim_at(who, target, &profile.strike, verdict);
        self.after_shot(who, target, verdict);
    }

    /// Being engaged and shooting into a melee do not stack: the worse of the two applies.
    #[inline(always)]
    fn add_crowding(&mut self, check: &mut Check, target: Who) {
        let (point_blank, into_melee) =
            (self.point_blank_penalty(check.who), self.friendly_fire_penalty(check.who, target));
        if point_blank >= into_melee {
            self.add(check, "point blank", -point_blank);
        } else {
            self.add(check, "shooting into melee", -into_melee);
        }
    }
}
