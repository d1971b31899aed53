//! A single attack in a duel, outside any round, for working out exact odds.

use super::{Fight, Play, Who};
use crate::engine::three_d6::counters::Counter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OneAttack {
    pub hit: bool,
    /// The bit of the box that it marked, or 0.
    pub marked: u64,
}

impl<P: Play> Fight<'_, P> {
    /// The attacker first comes as near as its weapon needs.
    pub fn one_attack(&mut self, attacking_side: usize) -> OneAttack {
        let (who, target) = (Who::at(attacking_side), Who::at(1 - attacking_side));
        self.reset();
        (self.round, self.hit_count) = (1, 0);
        let range = self.extras[who].troop.main.weapon.range;
        self.extras[who].advance += (self.gap(who) - range).max(0);
        self.survey_the_field();
        self.everyone(Self::ready_weapon);
        let hits_before = self.counters[Counter::Hits.slot(attacking_side)];
        if self.fighters[who].profile.weapon.is_ranged() {
            self.note_statuses();
            self.shoot(who, target, 0);
        } else {
            self.extras[who].advance += self.gap(who);
            self.survey_the_field();
            self.note_statuses();
            self.strike_in_melee(who, target);
        }
        self.resolve_attacks();
        let defender = &self.fighters[target];
        let hit = self.counters[Counter::Hits.slot(attacking_side)] > hits_before;
        OneAttack { hit, marked: defender.boxes & !defender.settled_boxes }
    }
}
