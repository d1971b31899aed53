//! Letting rules cancel a fall, and taking back what was counted for one that they do.

use super::{Fight, Play, Who};
use crate::engine::three_d6::plan::FightPlan;
use crate::engine::three_d6::rules::core::{FLED, OUT};
use crate::engine::three_d6::written::Event;

/// Each such wound takes one of a fighter's boxes.
pub fn most_overkill_in_doubt(plan: &FightPlan) -> usize {
    if plan.written.acts_on(Event::BeforeFall) { plan.roster.len() * u64::BITS as usize } else { 0 }
}

impl<P: Play> Fight<'_, P> {
    /// What those rules do may put out others, or the same fighter again. The round's calls of verbs bound that.
    #[inline(never)]
    pub(super) fn let_rules_stop_falls(&mut self) {
        let mut is_any_new = true;
        while std::mem::take(&mut is_any_new) {
            self.everyone_in_turn(|fight, who| {
                if fight.fighters[who].boxes & OUT != 0 && !fight.extras[who].has_fallen {
                    is_any_new = true;
                    fight.offer_to_stop_the_fall(who);
                }
            });
        }
        self.overkill_in_doubt.clear();
    }

    #[cold]
    pub(super) fn note_overkill(&mut self, attacker: Who, target: Who) {
        if !self.extras[target].has_fallen {
            self.overkill_in_doubt.push((attacker, target));
        }
    }

    /// The fighter stands while the rules run, so that they can heal it.
    fn offer_to_stop_the_fall(&mut self, who: Who) {
        let by = self.extras[who].felled_by.take();
        let foe = by.filter(|&by| self.side_of(by) != self.side_of(who));
        self.fighters[who].boxes &= !OUT;
        self.count_wounds_of(who);
        let is_cancelled = self.raise_before_fall(who, by);
        let is_felled_again = self.extras[who].felled_by.is_some();
        if let Some(foe) = foe.filter(|_| is_cancelled || is_felled_again) {
            self.arena.take_back_a_last_blow(foe);
        }
        if is_cancelled {
            for (attacker, _) in self.overkill_in_doubt.extract_if(.., |&mut (_, target)| target == who) {
                self.arena.take_back_overkill(attacker);
            }
            self.on_wounds_felt(who, OUT, self.fighters[who].boxes & (OUT | FLED) == 0);
        } else {
            self.fighters[who].boxes |= OUT;
            (self.extras[who].has_fallen, self.extras[who].felled_by) = (true, self.extras[who].felled_by.or(by));
        }
    }
}
