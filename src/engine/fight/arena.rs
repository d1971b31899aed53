//! The part of a fight's state that no game's rules shape, with the count of the fights played so far.

use super::log::Status;
use super::{Fate, PerFighter, Roster, Staging, Who};
use crate::engine::dice::Dice;
use crate::engine::stats::FighterTally;
use crate::engine::{Outcome, Tally};

pub struct Arena<D, S> {
    pub dice: D,
    pub sink: S,
    /// From 1, and 0 before the first.
    pub round: u16,
    pub roster: Roster,
    pub(super) staging: Staging,
    /// Whether the roster can differ from the plain one, in who stands or in the order of targeting.
    pub is_staged: bool,
    /// How many of each side are out.
    fallen: [usize; 2],
    ledger: PerFighter<FighterTally>,
    pub(super) tally: Tally,
}

impl<D, S> Arena<D, S> {
    /// `tally` is the plan's empty one.
    pub fn new(staging: &Staging, tally: Tally, dice: D, sink: S) -> Self {
        let (roster, ledger) =
            (Roster::new(staging.head_counts, staging.shuffles), PerFighter::filled(FighterTally::default()));
        let (is_staged, staging) = (!staging.is_plain(), staging.clone());
        Self { dice, sink, round: 0, roster, staging, is_staged, fallen: [0; 2], ledger, tally }
    }

    /// Stands everyone up for a new fight.
    #[inline(always)]
    pub fn reset(&mut self) {
        self.roster.reset();
        (self.round, self.fallen) = (0, [0; 2]);
    }

    /// After a reset, takes away the latecomers and those of the party who are `out` already, and draws the order.
    pub(super) fn stage(&mut self, out: impl Iterator<Item = Who>)
    where
        D: Dice,
    {
        for &(who, _) in &self.staging.latecomers {
            self.roster.fates[who].status = Status::Waiting;
        }
        for who in out {
            let was_to_start = std::mem::replace(&mut self.roster.fates[who].status, Status::Out) == Status::Standing;
            self.tally.rounds[0].losses[0] += u64::from(was_to_start);
            self.ledger[who].out += 1;
            self.fallen[0] += 1;
        }
        self.roster.draw(&mut self.dice);
        self.roster.line_up();
    }

    /// The roster has yet to line up again.
    pub(super) fn admit(&mut self, who: Who) {
        self.roster.fates[who] = Fate::STANDING;
        self.tally.rounds[usize::from(self.round)].arrivals[self.roster.side_of(who)] += 1;
    }

    pub fn has_just_arrived(&self, who: Who) -> bool {
        self.staging.latecomers.binary_search(&(who, self.round)).is_ok() && self.roster.is_standing(who)
    }

    /// Those who joined at the start of this round.
    pub fn arrivals(&self) -> impl Iterator<Item = Who> {
        let due = self.staging.latecomers.iter().filter(|&&(_, round)| round == self.round);
        due.map(|&(who, _)| who).filter(|&who| self.roster.fate(who).status == Status::Standing)
    }

    /// Counts harm done to a foe, in the game's unit, and whether it was the last blow.
    #[inline(always)]
    pub fn credit(&mut self, attacker: Who, harm: u64, felled: bool) {
        self.ledger[attacker].harm += harm;
        self.ledger[attacker].felled += u64::from(felled);
    }

    /// For a blow that was credited as the last, and whose fall a rule has cancelled.
    pub fn take_back_a_last_blow(&mut self, attacker: Who) {
        self.ledger[attacker].felled -= 1;
    }

    /// Counts the part of that harm which went beyond putting the foe out.
    #[inline(always)]
    pub fn credit_overkill(&mut self, attacker: Who, overkill: u64) {
        self.ledger[attacker].overkill += overkill;
    }

    /// For one unit of it, done to a foe whose fall a rule has cancelled.
    pub fn take_back_overkill(&mut self, attacker: Who) {
        self.ledger[attacker].overkill -= 1;
    }

    /// The harm that a fighter has done, over all fights so far.
    pub fn harm_done_by(&self, who: Who) -> u64 {
        self.ledger[who].harm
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
            self.fallen[side] += usize::from(status == Status::Out);
            self.roster.fates[who] = Fate { status, round: self.round };
        }
        let lost = [self.roster.standing[0] - kept[0], self.roster.standing[1] - kept[1]];
        self.roster.standing = kept;
        self.roster.line_up_as_drawn();
        let losses = &mut self.tally.rounds[usize::from(self.round)].losses;
        *losses = [losses[0] + lost[0] as u64, losses[1] + lost[1] as u64];
        lost
    }

    #[inline(always)]
    pub(super) fn count_fight(&mut self, index: u64, outcome: Outcome, rolls: &[u32]) {
        self.tally.add_fight(index, outcome, rolls);
        self.tally.add_fallen(self.fallen);
    }

    /// What all the fights played add up to, but for the game's own counters.
    pub(super) fn tally(&mut self) -> &Tally {
        for (index, fighter) in self.tally.fighters.iter_mut().enumerate() {
            *fighter = self.ledger[index];
        }
        &self.tally
    }
}
