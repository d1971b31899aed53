//! Plays a plan's fights.

use std::ops::Range;

use indexmap::IndexMap;

use super::FightPlan;
use crate::engine::dice::SeededDice;
use crate::engine::scenario::GroupId;
use crate::engine::system::Plan;
use crate::engine::three_d6::fight::{self, Fight, Full, Lean, Play};
use crate::engine::three_d6::spec::ROLL_KINDS;
use crate::engine::three_d6::{counters, metrics, odds};
use crate::engine::{FightLog, Outcome, Scenario, Table, Tally, Warning};

impl FightPlan {
    fn run_as<P>(&self, seed: u64, fights: Range<u64>, tally: &mut Tally, mut outcomes: Option<&mut Vec<Outcome>>)
    where
        P: Play<Dice = SeededDice, Sink = ()>,
    {
        let mut fight = Fight::<P>::new(self, SeededDice::for_fight(seed, 0), ());
        for index in fights {
            fight.dice = SeededDice::for_fight(seed, index);
            let outcome = fight.play(index);
            if let Some(outcomes) = &mut outcomes {
                outcomes.push(outcome);
            }
        }
        tally.merge(fight.tally());
    }
}

impl Plan for FightPlan {
    fn new_tally(&self) -> Tally {
        Tally::new(self.max_rounds, self.roster.len(), ROLL_KINDS.len(), counters::SLOTS)
    }

    fn run(&self, seed: u64, fights: Range<u64>, tally: &mut Tally, outcomes: Option<&mut Vec<Outcome>>) {
        if self.needs_extras {
            self.run_as::<Full>(seed, fights, tally, outcomes);
        } else {
            self.run_as::<Lean>(seed, fights, tally, outcomes);
        }
    }

    fn replay(&self, scenario: &Scenario, seed: u64, fight: u64) -> FightLog {
        fight::record(self, scenario, SeededDice::for_fight(seed, fight), seed, fight).0
    }

    fn metrics(&self, scenario: &Scenario, tally: &Tally) -> IndexMap<String, Table> {
        metrics::metrics(self, scenario, tally)
    }

    fn attack_odds(&self, scenario: &Scenario, attacker: GroupId, defender: GroupId) -> IndexMap<String, Table> {
        odds::attack_odds(self, scenario, attacker, defender)
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn eras(&self) -> Vec<&'static str> {
        self.eras.clone()
    }
}
