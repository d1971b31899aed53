//! The part of a fight's state that no game's rules shape, with the count of the fights played so far.

use super::log::Status;
use super::{PerFighter, Roster, Who};
use crate::engine::stats::FighterTally;
use crate::engine::{Outcome, Tally};

pub struct Arena<D, S> {
    pub dice: D,
    pub sink: S,
    /// From 1, and 0 before the first.
    pub round: u16,
    pub roster: Roster,
    pub(super) max_rounds: u16,
    lost_anyone: [bool; 2],
    ledger: PerFighter<FighterTally>,
    tally: Tally,
}

impl<D, S> Arena<D, S> {
    /// `tally` is the plan's empty one.
    pub fn new(head_counts: [usize; 2], max_rounds: u16, tally: Tally, dice: D, sink: S) -> Self {
        let (roster, ledger) = (Roster::new(head_counts), PerFighter::filled(FighterTally::default()));
        Self { dice, sink, round: 0, roster, max_rounds, lost_anyone: [false; 2], ledger, tally }
    }

    /// Stands everyone up for a new fight.
    #[inline(always)]
    pub fn reset(&mut self) {
        self.roster.reset();
        (self.round, self.lost_anyone) = (0, [false; 2]);
    }

    /// Counts harm done to a foe, in the game's unit, and whether it was the last blow.
    #[inline(always)]
    pub fn credit(&mut self, attacker: Who, harm: u64, felled: bool) {
        self.ledger[attacker].harm += harm;
        self.ledger[attacker].felled += u64::from(felled);
    }

    #[inline(always)]
    pub fn credit_overkill(&mut self, attacker: Who, overkill: u64) {
        self.ledger[attacker].overkill += overkill;
    }

    /// Takes those who no longer stand off the roster and counts them. It gives each side's losses, and moves places.
    #[inline(always)]
    pub fn remove_the_lost(&mut self, status_of: impl Fn(Who) -> Status) -> [usize; 2] {
        let mut kept = [0; 2];
        for place in self.roster.all_places() {
            let who = self.roster.at(place);
            let (status, side) = (status_of(who), self.roster.side_of(who));
            self.roster.order[kept[0] + kept[1]] = who;
            kept[side] += usize::from(status == Status::Standing);
            self.ledger[who].out += u64::from(status == Status::Out);
            self.ledger[who].fled += u64::from(status == Status::Fled);
            self.lost_anyone[side] |= status == Status::Out;
        }
        let lost = [self.roster.standing[0] - kept[0], self.roster.standing[1] - kept[1]];
        self.roster.standing = kept;
        let losses = &mut self.tally.rounds[usize::from(self.round)].losses;
        *losses = [losses[0] + lost[0] as u64, losses[1] + lost[1] as u64];
        lost
    }

    #[inline(always)]
    pub(super) fn count_fight(&mut self, index: u64, outcome: Outcome, rolls: &[u32]) {
        self.tally.add_fight(index, outcome, rolls);
        for side in 0..2 {
            self.tally.lost_anyone[side] += u64::from(self.lost_anyone[side]);
        }
    }

    /// What all the fights played add up to, but for the game's own counters.
    pub(super) fn tally(&mut self) -> &Tally {
        for (index, fighter) in self.tally.fighters.iter_mut().enumerate() {
            *fighter = self.ledger[index];
        }
        &self.tally
    }
}
