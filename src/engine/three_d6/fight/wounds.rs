//! Marking wounds, and taking fighters out of the fight.
//!
//! A wound is written into a fighter's boxes at once, but counts only when the round is [settled](Fight::settle), so
//! neither side goes first and both can fall.

use super::events::Blow;
use super::showing::status_with;
use super::state::UNTOUCHED;
use super::{Check, Fight, Fighter, Play, Status, Test, Verdict, Who};
use crate::engine::fight::{Cause, Contest, Sink, Telling};
use crate::engine::log::Tone;
use crate::engine::three_d6::counters::box_slot;
use crate::engine::three_d6::rules::core::{FLED, OUT};
use crate::engine::three_d6::written::{Event, Live, place};

impl<P: Play> Fight<'_, P> {
    /// The wound of a Toughness save. It gives the bit of its box, or 0 for none.
    #[inline(always)]
    pub fn wound_after(&mut self, check: Check, save: Verdict) -> u64 {
        self.look_at_boxes(check.who);
        let is_heard = [Event::BeforeWound, Event::Wound, Event::Wounding].into_iter().any(|it| self.is_heard(it));
        if is_heard && !save.success {
            let mut earlier = self.earlier_of(check);
            earlier[place::TOUGHNESS..].copy_from_slice(&[
                1,
                save.roll.natural.into(),
                self.total_of(Test::Toughness, save),
            ]);
            let blow = Blow { who: check.who, by: check.foe, shortfall: save.shortfall(), earlier };
            return self.suffer(blow, true);
        }
        // With the default chain and no rule on it, a save fails exactly when its margin is negative.
        let may_differ = P::FULL || (P::RULES && self.fighters[check.who].hooks.are_played_at(Test::Toughness));
        self.mark(check.who, check.foe, [if may_differ { save.shortfall() } else { -save.margin }; 2]).0
    }

    /// A wound that no Toughness save went before.
    pub fn wound(&mut self, who: Who, shortfall: i32) -> u64 {
        self.suffer(Blow { who, by: None, shortfall, earlier: [0; place::ALL] }, false)
    }

    /// A rule may have changed their number at once.
    #[inline(always)]
    pub(super) fn look_at_boxes(&mut self, who: Who) {
        if P::RULES && Live::BOXES.into_iter().any(|it| self.plan.written.changes(it)) {
            self.look_at_sheet(who);
        }
    }

    #[inline(always)]
    pub(super) fn box_for(&self, who: Who, shortfall: i32) -> u64 {
        let track = if P::RULES { self.extras[who].present.track } else { u64::MAX };
        let free = self.plan.box_tables.boxes_for(shortfall) & track & !self.fighters[who].boxes;
        free & free.wrapping_neg()
    }

    /// Marks the box that a shortfall reaches, and gives its bit and the line that says so. Rules may have changed
    /// the shortfall from what was rolled.
    #[inline(always)]
    pub(super) fn mark(&mut self, who: Who, by: Option<Who>, [rolled, shortfall]: [i32; 2]) -> (u64, Cause) {
        let (tables, marked) = (&self.plan.box_tables, self.box_for(who, shortfall));
        let (fighter, bit) = (&mut self.fighters[who], marked.trailing_zeros());
        fighter.boxes |= marked;
        fighter.next_penalty += tables.penalty_at(bit);
        self.counters[box_slot(self.side_of(who), bit)] += 1;
        if P::RULES {
            self.is_unsettled = true;
            if self.is_heard(Event::Fall) | self.is_heard(Event::BeforeFall) {
                let felled_by = &mut self.extras[who].felled_by;
                *felled_by = std::hint::select_unpredictable(marked == OUT, by, *felled_by);
            }
        }
        let is_told = self.arena.sink.narrator().is_some();
        (marked, if is_told { self.tell_wound(who, by, [rolled, shortfall], marked) } else { Cause::NONE })
    }

    pub(super) fn tell_spared(&mut self, who: Who, by: Option<Who>, shortfall: i32) {
        let name = self.plan.name(who);
        self.tell_under(
            (who, by),
            Tone::Success,
            format_args!("{name} falls short by {shortfall}, but takes no wound."),
        );
    }

    fn tell_wound(&mut self, who: Who, by: Option<Who>, [rolled, shortfall]: [i32; 2], marked: u64) -> Cause {
        let (name, core) = (self.plan.name(who), &self.plan.rules.core);
        let spilled =
            if core.boxes_of_level_for(shortfall) & marked == 0 { ", as the boxes below are full" } else { "" };
        let (tone, result) = match core.level_of(marked) {
            _ if shortfall == 0 => {
                return self.tell_under((who, by), Tone::Success, format_args!("{name} is unharmed."));
            }
            Some(level) => (Tone::Harm, format!("marks a {} box{spilled}", level.name)),
            None if marked == OUT => (Tone::Loss, format!("will be out{spilled}")),
            None if self.fighters[who].boxes & OUT != 0 => (Tone::Plain, "will be out in any case".to_owned()),
            None => (Tone::Plain, "has no box to mark for it".to_owned()),
        };
        let fell_short = match self.narrator().is_some_and(|narrator| narrator.roll().is_some()) {
            false => String::new(),
            true if rolled == shortfall => format!(" falls short by {rolled} and"),
            true => format!(" falls short by {rolled}, which counts as {shortfall}, and"),
        };
        self.tell_under((who, by), tone, format_args!("{name}{fell_short} {result}."))
    }

    #[inline(always)]
    pub fn credit(&mut self, attacker: Who, target: Who, marked: u64) {
        let (harm, was_out) = (u64::from(marked != 0), (self.fighters[target].boxes & !marked) / OUT);
        self.arena.credit_overkill(attacker, harm & was_out);
        if self.is_heard(Event::BeforeFall) && harm & was_out != 0 {
            self.note_overkill(attacker, target);
        }
        self.arena.credit(attacker, harm, marked == OUT);
    }

    /// For a wound that no attack of the foe's has just made.
    pub fn credit_later_harm(&mut self, foe: Who, who: Who, marked: u64) {
        self.credit(foe, who, marked);
        self.extras[who].felled_by = self.extras[who].felled_by.or((marked == OUT).then_some(foe));
    }

    /// The fighter leaves the field when the round is next settled.
    pub fn flee(&mut self, who: Who) {
        self.fighters[who].boxes |= FLED;
        self.is_unsettled = true;
    }

    #[inline(always)]
    pub fn settle_if_needed(&mut self) {
        if self.is_unsettled {
            self.settle_wholly();
        }
    }

    #[inline(never)]
    fn settle_wholly(&mut self) {
        // A rule that meets a fall may wound others.
        while self.is_unsettled {
            self.settle();
        }
    }

    /// Lets the wounds so far take effect, and removes those who are out or have fled.
    #[inline(always)]
    pub fn settle(&mut self) {
        let mut all_boxes = 0;
        if P::RULES {
            self.is_unsettled = false;
        }
        self.everyone(|fight, who| {
            let Fighter { boxes, settled_boxes, .. } = fight.fighters[who];
            if P::RULES
                && (fight.extras[who].turn.healing != 0
                    || (fight.has_eras() && (boxes != settled_boxes || fight.is(who, Status::Mounted))))
            {
                fight.feel_wounds(who);
            }
            fight.count_wounds_of(who);
            let fighter = &mut fight.fighters[who];
            (fighter.attacks_faced, fighter.force_faced) = (0, UNTOUCHED);
            all_boxes |= fighter.boxes;
        });
        if all_boxes & (OUT | FLED) != 0 {
            self.remove_the_lost();
        }
    }

    #[inline(always)]
    pub(super) fn count_wounds_of(&mut self, who: Who) {
        let fighter = &mut self.fighters[who];
        (fighter.settled_boxes, fighter.penalty) = (fighter.boxes, fighter.next_penalty);
        if P::FULL {
            self.set(who, Status::Wounded, self.fighters[who].boxes != 0);
        }
    }

    pub(super) fn feel_wounds(&mut self, who: Who) {
        let healed = std::mem::take(&mut self.extras[who].turn.healing);
        self.fighters[who].boxes &= !healed;
        self.fighters[who].next_penalty -= self.plan.box_tables.penalty_of(healed);
        let fighter = self.fighters[who];
        self.on_wounds_felt(who, fighter.boxes & !fighter.settled_boxes, fighter.boxes & (OUT | FLED) == 0);
    }

    #[inline(always)]
    fn remove_the_lost(&mut self) {
        if self.is_heard(Event::BeforeFall) {
            self.let_rules_stop_falls();
        }
        if self.arena.sink.narrator().is_some() || self.is_heard(Event::Fall) {
            self.everyone_in_turn(|fight, who| {
                if fight.fighters[who].boxes & OUT != 0 {
                    let line = fight.tell(who, Tone::Loss, format_args!("{} is out.", fight.plan.name(who)));
                    if fight.is_heard(Event::Fall) {
                        fight.fallen.push((who, line));
                    }
                }
            });
        }
        let fighters = &self.fighters;
        let lost = self.arena.remove_the_lost(|who| status_with(fighters[who].boxes & if P::RULES { !0 } else { OUT }));
        self.targets_stand = [false; 2];
        if P::RULES {
            self.sides.iter_mut().zip(lost).for_each(|(side, lost)| side.lost_someone |= lost > 0);
        }
        if self.has_eras() {
            self.survey_the_field();
        }
        if self.is_heard(Event::Fall) {
            for next in 0..self.fallen.len() {
                let (who, line) = self.fallen[next];
                self.because_of(line, |fight| fight.raise_for(Event::Fall, who, fight.extras[who].felled_by));
            }
            self.fallen.clear();
        }
    }
}
