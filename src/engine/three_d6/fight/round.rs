//! The order of a round. Rules meet it in `rules/events.rs`, or if they are written in the language, in `events.rs`.

use std::ops::Range;

use super::{Fight, Play, Stage, Status, Turn};
use crate::engine::fight::Contest;
use crate::engine::three_d6::ground::Terrain;

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub(super) fn fight_a_round(&mut self) {
        if !P::FULL {
            return self.trade_blows(0..2);
        }
        for side in &mut self.sides {
            (side.lost_someone, side.powder_shots) = (false, 0);
        }
        if self.has_eras() {
            self.begin_round();
            self.move_everyone();
            if self.is_decided() {
                return;
            }
            self.everyone(Self::ready_weapon);
            self.after_movement();
        } else if self.plan.counts_attackers {
            self.everyone(|fight, who| fight.extras[who].turn.melee_attackers = 0);
        }
        let (first, second) = match self.roll_initiative() {
            None => (0..2, None),
            Some(side) => (side..side + 1, Some(1 - side..2 - side)),
        };
        for acting in std::iter::once(first).chain(second) {
            self.trade_blows(acting);
            if self.is_decided() {
                return;
            }
        }
        if self.has_eras() {
            self.on_round_end();
        }
        self.test_morale();
        self.settle_if_needed();
    }

    fn begin_round(&mut self) {
        self.everyone(|fight, who| {
            fight.extras[who].turn = Turn::default();
            for status in [Status::Moved, Status::Charging, Status::Surprised] {
                fight.set(who, status, false);
            }
        });
        if self.plan.ground.is(Terrain::Narrow) {
            // Those who waited are engaged again.
            self.survey_the_field();
        }
        self.on_round_start();
    }

    /// The acting sides pick targets and attack, their foes save, and wounds are marked.
    #[inline(always)]
    pub(super) fn trade_blows(&mut self, acting: Range<usize>) {
        self.hit_count = 0;
        self.merge_point(Stage::Attacks, acting.clone());
        if self.has_eras() || !self.targets_stand {
            for side in if self.can_keep_targets() { 0..2 } else { acting.clone() } {
                self.choose_targets(side);
                self.let_rules_pick_targets(side);
            }
            self.targets_stand = self.can_keep_targets();
        }
        let actors = self.arena.roster.places_of(acting.start).start..self.arena.roster.places_of(acting.end - 1).end;
        if P::FULL && self.plan.counts_attackers {
            self.each(actors.clone(), Self::count_as_attacker);
        }
        if self.has_eras() {
            self.note_statuses();
        }
        self.each(actors, Self::act);
        self.resolve_attacks();
        loop {
            if P::FULL && !self.free_attacks.is_empty() {
                self.make_free_attacks();
            }
            self.settle();
            if !(self.has_designers_rules() && (self.is_unsettled || !self.free_attacks.is_empty())) {
                break;
            }
        }
        self.merge_point(Stage::Hits(self.hit_count), ());
    }
}
