//! Attack actions, up to the attack check. What succeeds goes on the round's list of hits.

use std::hint::select_unpredictable;

use super::state::UNTOUCHED;
use super::{Check, Fight, Manner, Play, Stage, Status, Test, Verdict, Who};
use crate::engine::fight::{Cause, Telling};
use crate::engine::log::Tone;
use crate::engine::three_d6::counters::Counter;
use crate::engine::three_d6::gear::WIDEST_AREA;
use crate::engine::three_d6::plan::Strike;
use crate::engine::three_d6::written::Live;

/// A successful attack, which a Defense Save may yet stop.
#[derive(Clone, Copy, Hash)]
pub struct Hit<'p> {
    pub strike: &'p Strike,
    pub attacker: Who,
    pub target: Who,
    /// The score that a Defense Save must reach.
    pub force: i32,
    /// By how much the attack check succeeded.
    pub margin: i32,
    /// The attack check as written rules read it.
    pub total: i32,
    pub natural: u8,
    /// A shot that struck a friend, who gets no Defense Save.
    pub is_stray: bool,
    pub was_aimed: bool,
    /// The line of the log that tells of it.
    pub line: Cause,
}

impl<'p> Hit<'p> {
    pub fn placeholder(strike: &'p Strike) -> Self {
        Self {
            strike,
            attacker: Who::at(0),
            target: Who::at(0),
            force: 0,
            margin: 0,
            total: 0,
            natural: 0,
            is_stray: false,
            was_aimed: false,
            line: Cause::NONE,
        }
    }
}

impl<'p, P: Play> Fight<'p, P> {
    /// Spends the fighter's attack actions.
    #[inline(always)]
    pub(super) fn act(&mut self, who: Who) {
        if !self.has_eras() {
            let attacks = self.take_actions(who);
            self.merge_point(Stage::Attacks, (who, attacks));
            return self.fight_in_melee(who, attacks);
        }
        if self.can_act(who) {
            let actions = self.take_actions(who);
            let (profile, attacks) = (self.fighters[who].profile, actions - self.cast_spells(who, actions));
            if !profile.weapon.is_ranged() {
                self.fight_in_melee(who, if self.is(who, Status::Engaged) { attacks } else { 0 });
            } else if attacks > 0 || !self.extras[who].turn.casts {
                self.use_ranged_weapon(who, attacks);
            }
        }
        self.turtle_if_idle(who);
        self.merge_point(Stage::Attacks, who);
    }

    #[inline(always)]
    fn fight_in_melee(&mut self, who: Who, attacks: u8) {
        let Some(target) = self.fighters[who].target else { return };
        for left in (0..attacks).rev() {
            self.strike_in_melee(who, target);
            self.merge_point(Stage::Attacks, (who, left));
        }
    }

    #[inline(always)]
    pub(super) fn strike_in_melee(&mut self, who: Who, target: Who) {
        let (plan, profile) = (self.plan, self.fighters[who].profile);
        let mut check = Check::new(Test::Attack, who).against(target, Manner::Melee);
        self.add_sum(&mut check, &profile.attack, Some(Live::Attack));
        let verdict = self.attack_check(check, plan.rules.core.attack_tn);
        let (attacker, defender, weapon) = (plan.name(who), plan.name(target), &profile.weapon.name);
        self.tell_attack(who, target, verdict.success, format_args!("{attacker} attacks {defender} ({weapon})"));
        self.aim_at(who, target, &profile.strike, verdict);
    }

    /// Rolls an attack check or a casting, with what bears on all of them.
    #[inline(always)]
    pub fn attack_check(&mut self, mut check: Check, tn: i32) -> Verdict {
        if self.has_eras() {
            self.before_attack(&mut check);
        }
        self.roll_against(check, tn)
    }

    #[inline(always)]
    pub fn tell_attack(&mut self, who: Who, target: Who, success: bool, attack: std::fmt::Arguments<'_>) {
        let (tone, result) = if success { (Tone::Success, " and is on target") } else { (Tone::Failure, " and fails") };
        self.tell((who, target), tone, format_args!("{attack}{result}."));
    }

    /// Counts an attack against its target and any others in its area, and lists its hits if it succeeded.
    #[inline(always)]
    pub fn aim_at(&mut self, who: Who, target: Who, strike: &'p Strike, verdict: Verdict) {
        self.count_result(who, Counter::AttacksFailed, verdict.success);
        let margin = if P::RULES { verdict.margin.max(0) } else { 0 };
        let force = if P::FULL { self.plan.rules.chain.attack_force(verdict.roll, margin) } else { verdict.roll.score };
        let was_aimed = self.is(who, Status::Aiming);
        let (total, natural) =
            if P::RULES { (self.total_of(Test::Attack, verdict), verdict.roll.natural) } else { (0, 0) };
        let hit = Hit {
            strike,
            attacker: who,
            target,
            force,
            margin,
            total,
            natural,
            is_stray: false,
            was_aimed,
            line: self.topic(),
        };
        self.face(hit, verdict.success);
        if P::FULL && strike.payload.area > 1 {
            self.catch_bystanders(hit, verdict.success);
        }
    }

    #[inline(always)]
    fn face(&mut self, hit: Hit<'p>, success: bool) {
        let defender = &mut self.fighters[hit.target];
        let force = select_unpredictable(success, hit.force, UNTOUCHED);
        defender.strongest_hit =
            select_unpredictable(force > defender.force_faced, self.hit_count as u32, defender.strongest_hit);
        defender.attacks_faced += 1;
        defender.force_faced = defender.force_faced.max(force);
        self.list_hit(hit, success);
        if let Some(narrator) = self.narrator() {
            *narrator.bookmark(hit.target) = hit.line;
        }
    }

    /// Writes the hit in any case and keeps it only if it counts, which is quicker than an unpredictable branch.
    #[inline(always)]
    pub fn list_hit(&mut self, hit: Hit<'p>, counts: bool) {
        self.hits[self.hit_count] = hit;
        self.hit_count += usize::from(counts);
    }

    /// The foes in the same place as the target, from the next in the roster on around.
    pub fn bystanders(&self, target: Who) -> impl Iterator<Item = Who> {
        let foes = self.members(self.side_of(target));
        let around = foes
            .clone()
            .skip_while(move |&foe| foe != target)
            .skip(1)
            .chain(foes.take_while(move |&foe| foe != target));
        around.filter(move |&foe| self.extras[foe].advance == self.extras[target].advance && !self.is_waiting(foe))
    }

    #[inline(always)]
    fn catch_bystanders(&mut self, hit: Hit<'p>, success: bool) {
        let plan = self.plan;
        let mut caught = [None; WIDEST_AREA];
        for (place, foe) in
            caught.iter_mut().zip(self.bystanders(hit.target).take(usize::from(hit.strike.payload.area - 1)))
        {
            *place = Some(foe);
        }
        for target in caught.into_iter().flatten() {
            let (about, name) = ((target, hit.attacker), plan.name(target));
            let line = if success {
                self.tell_under(about, Tone::Plain, format_args!("{name} is caught in it too."))
            } else {
                hit.line
            };
            self.face(Hit { target, line, ..hit }, success);
        }
    }
}
