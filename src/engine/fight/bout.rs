//! A fight as one encounter of a day, which the party enters as the last one left it.

use super::batch::{fight_out, finish_log};
use super::log::{FightLog, Status};
use super::{Contest, Fate, Who};
use crate::engine::dice::SeededDice;
use crate::engine::scenario::Rest;
use crate::engine::{Outcome, Scenario, Tally};

/// A game's fight whose wounds can outlast it. All else starts anew with each encounter.
pub trait Enduring: Contest<Dice = SeededDice> {
    /// Adds the fighter's wounds to `wounds`, in any form that [`take_on`](Self::take_on) reads under the same rules.
    fn keep_wounds(&mut self, who: Who, wounds: &mut Vec<i64>);

    /// Gives a fighter those wounds, before the first round.
    fn take_on(&mut self, who: Who, wounds: &[i64]);

    /// Restores what a short rest does, to one who is not out.
    fn rest(&mut self, who: Who);
}

/// A member of the party between encounters.
#[derive(Clone)]
pub struct Carried {
    pub status: Status,
    pub wear: u32,
    wounds: Vec<i64>,
}

/// What a day needs of an encounter, whatever its game.
pub trait Bout {
    /// Plays and counts its part of day number `index`, and leaves `party` as it ends. `rest` is none for the day's
    /// first encounter, which takes nothing from `party`.
    fn play(&mut self, dice: SeededDice, index: u64, party: &mut [Carried], rest: Option<Rest>) -> Outcome;

    /// Of the last fight, by kind.
    fn rolls(&mut self) -> &[u32];

    fn fate(&self, who: Who) -> Fate;

    /// Adds all its fights.
    fn add_to(&mut self, tally: &mut Tally);

    /// Of the last fight, if it has a narrator.
    fn log(&mut self, scenario: &Scenario, outcome: Outcome) -> Option<FightLog>;
}

impl Default for Carried {
    fn default() -> Self {
        Self { status: Status::Standing, wear: 0, wounds: Vec::new() }
    }
}

impl<C: Enduring> Bout for C {
    fn play(&mut self, dice: SeededDice, index: u64, party: &mut [Carried], rest: Option<Rest>) -> Outcome {
        let carried = || (0..).map(Who::at).zip(party.iter()).filter(|_| rest.is_some());
        let arena = self.arena_mut();
        (arena.dice, arena.is_staged) = (dice, true);
        arena.reset();
        arena.stage(carried().filter(|(_, member)| member.status == Status::Out).map(|(who, _)| who));
        self.reset();
        carried().for_each(|(who, member)| self.take_on(who, &member.wounds));
        for (who, member) in carried() {
            let is_out = member.status == Status::Out;
            if rest == Some(Rest::Short) && !is_out {
                self.rest(who);
            }
            let wear = self.wear(who);
            self.arena_mut().tally.party.add_start(who.index(), is_out, wear);
        }
        let outcome = fight_out(self, index);
        for (who, member) in (0..).map(Who::at).zip(party) {
            (member.status, member.wear) = (self.fate(who).status, self.wear(who));
            member.wounds.clear();
            self.keep_wounds(who, &mut member.wounds);
        }
        outcome
    }

    fn rolls(&mut self) -> &[u32] {
        self.arena_and_rolls().1.as_ref()
    }

    fn fate(&self, who: Who) -> Fate {
        self.arena().roster.fate(who)
    }

    fn add_to(&mut self, tally: &mut Tally) {
        tally.merge(self.arena_mut().tally());
        self.add_counters(&mut tally.counters);
    }

    fn log(&mut self, scenario: &Scenario, outcome: Outcome) -> Option<FightLog> {
        finish_log(self, scenario, outcome)
    }
}
