//! Movement on a line, a step at a time for everyone at once.
//!
//! Each fighter's `advance` counts from its own side's line toward the foe, so the two sides are exact mirrors. Nobody
//! passes a standing foe, so the two fronts never add up to more than the distance, and there is one place of contact.

use super::heading::{BACK, FORWARD};
use super::{Fight, Play, Status, Turn, Who};
use crate::engine::fight::{Contest, Telling};
use crate::engine::log::Tone;
use crate::engine::three_d6::counters::Counter;

/// The front of a side that has nobody on the field yet, which is out of anyone's reach.
const NOWHERE: i32 = i32::MIN / 4;

impl<P: Play> Fight<'_, P> {
    /// Moves from this fighter to the nearest foe.
    pub fn gap(&self, who: Who) -> i32 {
        self.plan.ground.distance - self.extras[who].advance - self.sides[1 - self.side_of(who)].front
    }

    pub fn distance_between(&self, who: Who, other: Who) -> i32 {
        let (mine, theirs) = (self.extras[who].advance, self.extras[other].advance);
        if self.side_of(who) == self.side_of(other) {
            (mine - theirs).abs()
        } else {
            self.plan.ground.distance - mine - theirs
        }
    }

    /// Finds the two fronts, and who is engaged.
    pub fn survey_the_field(&mut self) {
        if self.is_decided() {
            return;
        }
        for side in 0..2 {
            let foremost = self.members(side).min_by_key(|&who| -self.extras[who].advance);
            self.sides[side].foremost = foremost;
            self.sides[side].front = foremost.map_or(NOWHERE, |who| self.extras[who].advance);
        }
        for side in 0..2 {
            let (contact, mut engaged) = (self.plan.ground.distance - self.sides[1 - side].front, 0);
            self.each_of_side(side, |fight, who| {
                let is_engaged = fight.extras[who].advance == contact;
                fight.set(who, Status::Engaged, is_engaged);
                engaged += usize::from(is_engaged & !fight.is_waiting(who));
            });
            self.sides[side].engaged = engaged;
        }
    }

    /// One who arrives starts where it would have, unless a foe has come past that place, and then it meets that foe.
    pub(super) fn place_arrivals(&mut self) {
        self.survey_the_field();
        for who in self.arena.arrivals() {
            let foes_front = self.sides[1 - usize::from(self.fighters[who].is_second)].front;
            self.extras[who].advance = self.extras[who].advance.min(self.plan.ground.distance - foes_front);
        }
        self.survey_the_field();
    }

    pub(super) fn move_everyone(&mut self) {
        if self.plan.rules.zones.is_none() {
            return;
        }
        self.note_first_contact();
        self.everyone(|fight, who| {
            let is_stuck = fight.is(who, Status::Surprised) || fight.is(who, Status::Held) || fight.flies_spotter(who);
            let moves = if is_stuck { 0 } else { fight.actions(who).moves + fight.mount_moves(who) };
            fight.extras[who].turn.moves_left = moves;
            fight.extras[who].turn.began_at = fight.extras[who].advance;
            fight.extras[who].turn.was_engaged = fight.is(who, Status::Engaged);
        });
        self.decide_on_moves();
        // Each try spends a move, so this ends. One who had no reason to move may find one in what the others did.
        while !self.arena.roster.lacks_a_side() && self.step_together() {}
        if !self.is_decided() {
            if self.narrator().is_some() {
                self.everyone(Self::tell_of_restraint);
            }
            if self.plan.rules.mounted_maneuver.is_some() {
                self.everyone(Self::finish_mounted_move);
            }
            self.everyone(Self::turtle_after_moving);
            self.note_first_contact();
        }
    }

    /// Whether anyone tried to move.
    fn step_together(&mut self) -> bool {
        let plan = self.plan;
        let (mut anyone_tried, mut fronts) = (false, [i32::MIN; 2]);
        self.everyone(|fight, who| {
            let heading = if fight.may_move(who) { fight.heading(who) } else { None };
            anyone_tried |= heading.is_some();
            let step = heading.map_or(0, |(direction, reason)| fight.try_to_step(who, direction, reason));
            fight.extras[who].turn.step = step;
            let front = &mut fronts[fight.side_of(who)];
            *front = (*front).max(fight.extras[who].advance + step);
        });
        if !anyone_tried {
            return false;
        }
        let holds_still = (fronts[0] + fronts[1] > plan.ground.distance).then(|| {
            let side = self.roll_die(2) as usize - 1;
            self.tell_of_side(
                side,
                format_args!("holds its front still as the two sides meet, by the toss of a coin."),
            );
            side
        });
        self.everyone(|fight, who| {
            let side = fight.side_of(who);
            let extra = &mut fight.extras[who];
            if holds_still != Some(side) || extra.advance + extra.turn.step < fronts[side] {
                extra.advance += extra.turn.step;
                if let Turn { step: FORWARD | BACK, step_reason, .. } = extra.turn {
                    fight.tell(who, Tone::Plain, format_args!("{} {step_reason}.", plan.name(who)));
                }
            }
            if fight.extras[who].advance < -plan.ground.depth {
                fight.tell(who, Tone::Loss, format_args!("{} passes its side's edge and has fled.", plan.name(who)));
                fight.flee(who);
            }
        });
        self.settle_if_needed();
        self.survey_the_field();
        true
    }

    pub(super) fn cost_of_step(&self, who: Who) -> u8 {
        self.moves_per_step(who) * self.turtle_slowness(who)
    }

    /// Spends a move, and gives the step that it makes: `direction`, or 0.
    fn try_to_step(&mut self, who: Who, direction: i32, reason: &'static str) -> i32 {
        let name = self.plan.name(who);
        self.extras[who].turn.moves_left -= 1;
        if !self.is(who, Status::Moved) {
            self.set(who, Status::Moved, true);
            self.lose_aim(who);
            if !self.roll_maneuver(who) {
                self.extras[who].turn.moves_left = 0;
                return 0;
            }
        }
        self.extras[who].turn.was_engaged |= self.is(who, Status::Engaged);
        let cost = self.cost_of_step(who);
        let extra = &mut self.extras[who];
        extra.stride = if extra.heading == direction { extra.stride + 1 } else { 1 };
        extra.heading = direction;
        let spent = extra.stride;
        if spent < cost {
            self.tell(
                who,
                Tone::Plain,
                format_args!("{name} {reason}, but slowly: {spent} of the {cost} moves for a step."),
            );
            return 0;
        }
        extra.stride = 0;
        self.extras[who].turn.step_reason = reason;
        direction
    }

    fn note_first_contact(&mut self) {
        if !self.has_had_contact && self.sides[0].engaged > 0 {
            self.has_had_contact = true;
            let round = u64::from(self.arena.round);
            self.count_for(0, Counter::Contacts, 1);
            self.count_for(0, Counter::ContactRounds, round);
            self.count_for(0, Counter::ContactRoundsSquared, round * round);
        }
    }
}
