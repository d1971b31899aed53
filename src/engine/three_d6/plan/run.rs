//! Plays a plan's fights.

use std::ops::Range;

use indexmap::IndexMap;

use super::{Build, FightPlan};
use crate::engine::dice::SeededDice;
use crate::engine::fight::{Bout, run};
use crate::engine::round_odds::RoundOdds;
use crate::engine::scenario::GroupId;
use crate::engine::system::Plan;
use crate::engine::three_d6::fight::{self, Fight, Full, Lean, Melee, Play, Recorded};
use crate::engine::three_d6::spec::ROLL_KINDS;
use crate::engine::three_d6::{counters, metrics, odds};
use crate::engine::{FightLog, Outcome, Scenario, Table, Tally, Warning};

/// Written rules seldom take their most steps, so this many count as one more fighter.
const STEPS_OF_A_FIGHTERS_ROUND: u64 = 200;

impl FightPlan {
    pub(super) fn run_as<P>(
        &self,
        seed: u64,
        fights: Range<u64>,
        tally: &mut Tally,
        outcomes: Option<&mut Vec<Outcome>>,
    ) where
        P: Play<Dice = SeededDice, Sink = ()>,
    {
        run(&mut *Fight::<P>::new(self, SeededDice::for_fight(seed, 0), ()), seed, fights, tally, outcomes);
    }
}

impl Plan for FightPlan {
    fn new_tally(&self) -> Tally {
        self.staging.new_tally(ROLL_KINDS.len(), counters::SLOTS + self.written.program.counters())
    }

    fn run(&self, seed: u64, fights: Range<u64>, tally: &mut Tally, outcomes: Option<&mut Vec<Outcome>>) {
        match self.build {
            Build::Lean => self.run_as::<Lean>(seed, fights, tally, outcomes),
            Build::Melee => self.run_as::<Melee>(seed, fights, tally, outcomes),
            Build::Full => self.run_as::<Full>(seed, fights, tally, outcomes),
        }
    }

    fn replay(&self, scenario: &Scenario, seed: u64, fight: u64) -> FightLog {
        // Rules that are too much to compile with their telling are played without it.
        let narrating = Self::of(scenario, true);
        fight::record(narrating.as_ref().unwrap_or(self), scenario, SeededDice::for_fight(seed, fight), seed, fight).0
    }

    fn metrics(&self, scenario: &Scenario, tally: &Tally) -> IndexMap<String, Table> {
        metrics::metrics(self, scenario, tally)
    }

    fn attack_odds(&self, scenario: &Scenario, attacker: GroupId, defender: GroupId) -> IndexMap<String, Table> {
        odds::attack_odds(self, scenario, attacker, defender)
    }

    fn round_odds(&self, scenario: &Scenario, attacker: GroupId, defender: GroupId) -> Option<RoundOdds> {
        odds::round_odds(scenario, attacker, defender)
    }

    fn bout(&self) -> Option<Box<dyn Bout + '_>> {
        let dice = SeededDice::for_fight(0, 0);
        Some(match self.build {
            Build::Lean => Fight::<Lean>::new(self, dice, ()),
            Build::Melee | Build::Full => Fight::<Full>::new(self, dice, ()),
        })
    }

    fn narrate_bout(&self, scenario: &Scenario, seed: u64, day: u64, play: &mut dyn FnMut(&mut dyn Bout)) {
        let narrating = Self::of(scenario, true);
        let (plan, narrator) = (narrating.as_ref().unwrap_or(self), fight::narrator(self, scenario, seed, day));
        play(&mut *Fight::<Recorded<SeededDice>>::new(plan, SeededDice::for_fight(seed, day), narrator));
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn warnings_after(&self, tally: &Tally) -> Vec<Warning> {
        self.written.program.idle_warnings(&tally.counters[counters::SLOTS..])
    }

    fn weight(&self) -> u64 {
        1 + self.steps_in_a_round() / self.roster.len() as u64 / STEPS_OF_A_FIGHTERS_ROUND
    }

    fn eras(&self) -> Vec<&'static str> {
        self.eras.clone()
    }
}
