//! A single round of a duel, for working out its exact odds.

use std::hash::{Hash, Hasher};

use super::state::UNTOUCHED;
use super::{Fight, Fighter, Hit, Play, Who};
use crate::engine::dice::{Dice, Fingerprint};
use crate::engine::fight::Contest;
use crate::engine::round_odds::Exchange;
use crate::engine::three_d6::counters::Counter;
use crate::engine::three_d6::era;
use crate::engine::three_d6::plan::{Profile, Strike, Troop};
use crate::engine::three_d6::rules::core::OUT;

/// How far a round's exchange has come, which says what of it can still matter.
#[derive(Clone, Copy, Hash)]
pub enum Stage {
    Attacks,
    /// The shared saves of those before this fighter are made.
    Saves(Who),
    /// The hits before this one are resolved.
    Hits(usize),
    /// And nothing stopped this one.
    Landing(usize),
}

/// A plan has each of these once, so a state tells them apart by where they are.
macro_rules! hash_by_address {
    ($($part:ty),*) => {
        $(impl Hash for $part {
            fn hash<H: Hasher>(&self, state: &mut H) {
                std::ptr::hash(self, state);
            }
        })*
    };
}

hash_by_address!(Profile, Strike, Troop);

#[derive(Clone, Copy, Default)]
pub struct Watch {
    /// The side of the attacker.
    side: usize,
    harm_before: u64,
    /// Whether the defender's own hits cannot bear on the attacker's, and so need not be followed up.
    ignores_the_answer: bool,
    /// By side. Such a wound may be credited to nobody.
    pub is_wounded_by_a_rule: [bool; 2],
}

impl<'p, P: Play> Fight<'p, P> {
    pub fn one_round(&mut self, attacking_side: usize) -> Exchange {
        let (plan, attacker, target) = (self.plan, Who::at(attacking_side), Who::at(1 - attacking_side));
        self.come_into_range(attacking_side);
        self.counters.fill(0);
        // Wounds wait for the end of the round. Going first, a use that is spent on a roll, and written rules that
        // remember something or call for something get around that.
        let is_spent_on_rolls = plan.rules.luck.is_some() || plan.eras.contains(&era::MOUNTED);
        let rules_carry_on =
            plan.written.calls_verbs || plan.written.sees_order || plan.written.program.state_size() > 0;
        let is_apart = plan.rules.initiative.is_none() && !is_spent_on_rolls && !rules_carry_on;
        self.watch = Watch {
            side: attacking_side,
            harm_before: self.arena.harm_done_by(attacker),
            ignores_the_answer: is_apart,
            is_wounded_by_a_rule: [false; 2],
        };
        self.play_round();
        let (attacks, hits, wounds) = self.deeds();
        Exchange { attacks, hits, wounds, puts_out: wounds && self.fighters[target].boxes & OUT != 0 }
    }

    /// Marks a place from which the rest of the round depends on the fight's state and on `locals` alone.
    #[inline(always)]
    pub fn merge_point(&mut self, stage: Stage, locals: impl Hash) {
        // What rules have called for is not in the fingerprint.
        if !P::Dice::MERGES || self.is_attacking_freely || !self.free_attacks.is_empty() || !self.orders.is_empty() {
            return;
        }
        if self.watch.ignores_the_answer && matches!(stage, Stage::Attacks) {
            self.drop_the_answer();
        }
        if let Some(mut state) = self.arena.dice.merge_point((stage, locals)) {
            self.add_state(stage, &mut state);
            self.arena.dice.merge_as(state);
        }
    }

    fn drop_the_answer(&mut self) {
        let attacker = Who::at(self.watch.side);
        self.hit_count -= self.hits[..self.hit_count].iter().rev().take_while(|hit| hit.target == attacker).count();
        self.fighters[attacker].force_faced = UNTOUCHED;
    }

    /// The attacker's attacks and hits so far, and whether it has wounded.
    fn deeds(&self) -> (u64, u64, bool) {
        let count = |counter: Counter| self.counters[counter.slot(self.watch.side)];
        let has_wounded = self.arena.harm_done_by(Who::at(self.watch.side)) > self.watch.harm_before
            || self.watch.is_wounded_by_a_rule[1 - self.watch.side];
        (count(Counter::AttacksFailed) + count(Counter::AttacksMade), count(Counter::Hits), has_wounded)
    }

    /// The less that is added, the more states are one. So what nothing will read again is left out.
    fn add_state(&self, stage: Stage, state: &mut Fingerprint) {
        let (plan, is_read_by_rules) = (self.plan, self.has_designers_rules());
        let resolved = if let Stage::Hits(next) | Stage::Landing(next) = stage { next } else { 0 };
        let ahead = &self.hits[resolved..self.hit_count];
        let as_read = |hit: Hit<'p>, has_force: bool| {
            let has_margin = is_read_by_rules || plan.rules.chain.adds_margin();
            let (total, natural) = if is_read_by_rules { (hit.total, hit.natural) } else { (0, 0) };
            Hit {
                force: hit.force * i32::from(has_force),
                margin: hit.margin * i32::from(has_margin),
                total,
                natural,
                ..hit
            }
        };
        let is_yet_to_save = |who: Who| match stage {
            Stage::Attacks => true,
            Stage::Saves(next) => who == next || next.index() == self.side_in_turn(0),
            Stage::Hits(_) | Stage::Landing(_) => false,
        };
        state.add((
            self.deeds(),
            self.sides,
            self.arena.roster.standing,
            self.smoke,
            self.is_unsettled,
            self.is_second_first,
        ));
        state.add(self.machine.as_ref().filter(|_| is_read_by_rules).map(|machine| (&machine.state, self.calls_left)));
        for who in [Who::at(0), Who::at(1)] {
            let (mut fighter, mut extra) = (self.fighters[who], self.extras[who]);
            let strongest = self.hits[std::mem::take(&mut fighter.strongest_hit) as usize];
            let is_faced = plan.aggregated && is_yet_to_save(who) && fighter.force_faced != UNTOUCHED;
            if ahead.iter().all(|hit| hit.target != who) {
                extra.turn.save = [0; 4];
            }
            let changes = self.machine.as_ref().map_or(0, |machine| machine.changes[who]);
            extra.looked_at = u32::from(changes > 0 && extra.looked_at != self.revision + changes);
            state.add((is_faced.then(|| as_read(strongest, true)), Fighter { force_faced: 0, ..fighter }, extra));
        }
        for (place, &hit) in ahead.iter().enumerate() {
            let is_stopped = plan.aggregated && !is_yet_to_save(hit.target) && self.fighters[hit.target].has_saved;
            let has_force = !plan.aggregated && (place > 0 || !matches!(stage, Stage::Landing(_)));
            state.add((!is_stopped).then(|| as_read(hit, has_force)));
        }
    }
}
