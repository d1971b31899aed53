//! A single attack in a duel, outside any round, for working out exact odds.

use super::{Fight, Play, Who};
use crate::engine::fight::Contest;
use crate::engine::three_d6::counters::Counter;
use crate::engine::three_d6::gear::Weapon;
use crate::engine::three_d6::rules::core::{FLED, OUT};
use crate::engine::three_d6::written::Event;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OneAttack {
    pub hit: bool,
    /// The bit of the worst box that it marked, or 0.
    pub marked: u64,
    /// Whether that would have put the defender out, had a rule not cancelled the fall.
    pub is_survived: bool,
}

impl<'p, P: Play> Fight<'p, P> {
    /// Brings the attacker as near as its weapon needs. Gives that weapon and the distance.
    pub fn come_into_range(&mut self, attacking_side: usize) -> (&'p Weapon, i32) {
        let who = Who::at(attacking_side);
        self.arena.reset();
        self.reset();
        // A weapon is drawn before the machine starts, and its sheet must not be the last fight's.
        self.machine.iter_mut().for_each(|machine| machine.forget_changes());
        (self.arena.round, self.hit_count) = (1, 0);
        let close_to = |fight: &mut Self, range: i32| {
            fight.extras[who].advance += (fight.gap(who) - range).max(0);
            fight.survey_the_field();
        };
        close_to(self, self.extras[who].troop.main.weapon.range);
        self.everyone(Self::ready_weapon);
        let weapon = &self.fighters[who].profile.weapon;
        close_to(self, weapon.range);
        (weapon, self.gap(who))
    }

    pub fn one_attack(&mut self, attacking_side: usize) -> OneAttack {
        let (who, target) = (Who::at(attacking_side), Who::at(1 - attacking_side));
        self.come_into_range(attacking_side);
        if self.has_designers_rules() {
            self.open_round();
        }
        let weapon = &self.fighters[who].profile.weapon;
        if self.is_decided() {
            return OneAttack { hit: false, marked: 0, is_survived: false };
        }
        let boxes_before = self.fighters[target].boxes;
        let hits_before = self.counters[Counter::Hits.slot(attacking_side)];
        self.note_statuses();
        if !weapon.is_ranged() {
            self.strike_in_melee(who, target);
        } else if self.has_ammo(who) {
            self.shoot(who, target, 0);
        }
        self.resolve_attacks();
        let fresh = self.fighters[target].boxes & !boxes_before & !FLED;
        if self.is_heard(Event::BeforeFall) {
            self.let_rules_stop_falls();
        }
        let is_survived = fresh & !self.fighters[target].boxes & OUT != 0;
        let hit = self.counters[Counter::Hits.slot(attacking_side)] > hits_before;
        OneAttack { hit, marked: fresh.checked_ilog2().map_or(0, |bit| 1 << bit), is_survived }
    }
}
