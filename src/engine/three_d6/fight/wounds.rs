//! Marking wounds, and taking fighters out of the fight.
//!
//! A wound is written into a fighter's boxes at once, but counts only when the round is [settled](Fight::settle), so
//! neither side goes first and both can fall.

use super::showing::status_with;
use super::state::UNTOUCHED;
use super::{Fight, Fighter, Play, Status, Who};
use crate::engine::fight::{Contest, Sink, Telling};
use crate::engine::log::Tone;
use crate::engine::three_d6::counters::box_slot;
use crate::engine::three_d6::rules::core::{FLED, OUT};

impl<P: Play> Fight<'_, P> {
    /// Marks the box that a save's shortfall reaches, and gives its bit, or 0 for none.
    #[inline(always)]
    pub fn wound(&mut self, who: Who, by: Option<Who>, shortfall: i32) -> u64 {
        let tables = &self.plan.box_tables;
        let fighter = &mut self.fighters[who];
        let free = tables.boxes_for(shortfall) & !fighter.boxes;
        let (marked, bit) = (free & free.wrapping_neg(), free.trailing_zeros());
        fighter.boxes |= marked;
        fighter.next_penalty += tables.penalty_at(bit);
        self.counters[box_slot(self.side_of(who), bit)] += 1;
        if P::EXTRAS {
            self.is_unsettled = true;
        }
        if self.arena.sink.narrator().is_some() {
            self.tell_wound(who, by, shortfall, marked);
        }
        marked
    }

    fn tell_wound(&mut self, who: Who, by: Option<Who>, shortfall: i32, marked: u64) {
        let (name, core) = (self.plan.name(who), &self.plan.rules.core);
        let spilled =
            if core.boxes_of_level_for(shortfall) & marked == 0 { ", as the boxes below are full" } else { "" };
        let (tone, result) = match core.level_of(marked) {
            _ if shortfall == 0 => {
                self.tell_under((who, by), Tone::Success, format_args!("{name} is unharmed."));
                return;
            }
            Some(level) => (Tone::Harm, format!("marks a {} box{spilled}", level.name)),
            None if marked == OUT => (Tone::Loss, format!("will be out{spilled}")),
            None if self.fighters[who].boxes & OUT != 0 => (Tone::Plain, "will be out in any case".to_owned()),
            None => (Tone::Plain, "has no box to mark for it".to_owned()),
        };
        self.tell_under((who, by), tone, format_args!("{name} falls short by {shortfall} and {result}."));
    }

    #[inline(always)]
    pub fn credit(&mut self, attacker: Who, marked: u64) {
        self.arena.credit(attacker, u64::from(marked != 0), marked == OUT);
    }

    /// The fighter leaves the field when the round is next settled.
    pub fn flee(&mut self, who: Who) {
        self.fighters[who].boxes |= FLED;
        self.is_unsettled = true;
    }

    pub fn settle_if_needed(&mut self) {
        if std::mem::take(&mut self.is_unsettled) {
            self.settle();
        }
    }

    /// Lets the wounds so far take effect, and removes those who are out or have fled.
    #[inline(always)]
    pub fn settle(&mut self) {
        let mut all_boxes = 0;
        if P::EXTRAS {
            self.is_unsettled = false;
        }
        self.everyone(|fight, who| {
            let Fighter { boxes, settled_boxes, .. } = fight.fighters[who];
            if P::ERAS
                && (boxes != settled_boxes || fight.is(who, Status::Mounted) || fight.extras[who].turn.healing != 0)
            {
                fight.feel_wounds(who);
            }
            if P::EXTRAS {
                fight.set(who, Status::Wounded, fight.fighters[who].boxes != 0);
            }
            let fighter = &mut fight.fighters[who];
            (fighter.settled_boxes, fighter.penalty) = (fighter.boxes, fighter.next_penalty);
            (fighter.attacks_faced, fighter.force_faced) = (0, UNTOUCHED);
            all_boxes |= fighter.boxes;
        });
        if all_boxes & (OUT | FLED) != 0 {
            self.remove_the_lost();
        }
    }

    fn feel_wounds(&mut self, who: Who) {
        let healed = std::mem::take(&mut self.extras[who].turn.healing);
        self.fighters[who].boxes &= !healed;
        self.fighters[who].next_penalty -= self.plan.box_tables.penalty_of(healed);
        let fighter = self.fighters[who];
        let fresh = fighter.boxes & !fighter.settled_boxes;
        if fresh != 0 {
            self.lose_aim(who);
        }
        if self.is(who, Status::Mounted) && fighter.boxes & (OUT | FLED) == 0 {
            self.fall_with_the_mount(who);
            self.keep_the_saddle(who, fresh);
        }
    }

    #[inline(always)]
    fn remove_the_lost(&mut self) {
        if self.arena.sink.narrator().is_some() {
            self.everyone(|fight, who| {
                if fight.fighters[who].boxes & OUT != 0 {
                    fight.tell(who, Tone::Loss, format_args!("{} is out.", fight.plan.name(who)));
                }
            });
        }
        let fighters = &self.fighters;
        let lost =
            self.arena.remove_the_lost(|who| status_with(fighters[who].boxes & if P::EXTRAS { !0 } else { OUT }));
        self.targets_stand = false;
        if P::EXTRAS {
            self.sides.iter_mut().zip(lost).for_each(|(side, lost)| side.lost_someone |= lost > 0);
        }
        if P::ERAS {
            self.survey_the_field();
        }
    }
}
