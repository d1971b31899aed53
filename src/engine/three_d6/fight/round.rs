//! The order of a round. Rules meet it in `rules/events.rs`, or if they are written in the language, in `events.rs`.

use std::ops::Range;

use super::{Fight, Play, Stage, Status, Turn};
use crate::engine::fight::Contest;
use crate::engine::three_d6::ground::Terrain;

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub(super) fn fight_a_round(&mut self) {
        if !P::RULES {
            return self.trade_blows(0..2);
        }
        for side in &mut self.sides {
            (side.lost_someone, side.powder_shots) = Default::default();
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
        let first = self.roll_initiative();
        // One place that trades blows, as each would be a copy of the whole exchange.
        for turn in 0..if first.is_some() { 2 } else { 1 } {
            self.trade_blows(first.map(|side| side ^ turn).map_or(0..2, |side| side..side + 1));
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
        for side in if self.targets_stand == [true; 2] { 0..0 } else { acting.clone() } {
            let side = if acting.len() == 2 { self.side_in_turn(side) } else { side };
            if !self.targets_stand[side] {
                self.choose_targets(side);
                self.let_rules_pick_targets(side);
                self.targets_stand[side] = self.can_keep_targets(side);
            }
        }
        let actors = self.arena.roster.places_of(acting.start).start..self.arena.roster.places_of(acting.end - 1).end;
        if P::RULES && self.plan.counts_attackers {
            self.each(actors.clone(), Self::count_as_attacker);
        }
        if self.has_eras() {
            self.note_statuses();
        }
        for place in self.in_turn(actors) {
            self.act(self.arena.roster.at(place));
        }
        self.resolve_attacks();
        loop {
            if P::RULES && !self.free_attacks.is_empty() {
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
