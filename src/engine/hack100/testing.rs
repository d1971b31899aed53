//! Fights with scripted dice, for the tests of the rules. In a script, a bare number is a d100.

use serde_json::{Value, json};

use super::attack;
use super::plan::FightPlan;
use crate::engine::dice::ScriptedDice;
use crate::engine::log::FighterState;
use crate::engine::scenario::apply_changes;
use crate::engine::{Change, FightLog, Problems, Rulesets, Scenario, Simulation};

/// A scenario under construction.
#[derive(Clone)]
pub struct Bout(Value);

impl Bout {
    /// Two brawlers, A and B.
    pub fn brawl() -> Self {
        let side = |name| json!({"fighters": [{"base": "brawler", "name": name}]});
        Self(json!({"system": "hack100", "sides": [side("A"), side("B")]}))
    }

    /// The same with one rule turned on.
    pub fn under(rule: &str) -> Self {
        Self::brawl().set(&format!("rules.{rule}"), true)
    }

    pub fn set(self, path: &str, value: impl Into<Value>) -> Self {
        Self(apply_changes(&self.0, &[Change::new(path, value)], &Rulesets::built_in()).unwrap())
    }

    pub fn first(self, field: &str, value: impl Into<Value>) -> Self {
        self.set(&format!("sides[0].fighters[0].{field}"), value)
    }

    pub fn second(self, field: &str, value: impl Into<Value>) -> Self {
        self.set(&format!("sides[1].fighters[0].{field}"), value)
    }

    pub fn rounds(self, rounds: u16) -> Self {
        self.set("max_rounds", rounds)
    }

    #[track_caller]
    pub fn simulation(&self) -> Simulation {
        Simulation::built_in(&self.0)
    }

    #[track_caller]
    pub fn problems(&self) -> Problems {
        Simulation::read(&self.0, &Rulesets::built_in()).err().expect("the scenario was accepted")
    }

    /// The codes of its warnings.
    pub fn warnings(&self) -> Vec<String> {
        self.simulation().warnings().iter().map(|warning| warning.code.clone()).collect()
    }

    /// A's first attack on B: the damage if it hits.
    #[track_caller]
    pub fn strike(&self, script: &str) -> Option<i32> {
        let attack = self.scripted(script, |plan, scenario, dice| {
            attack::resolve(plan, plan.opening([0, scenario.sides[0].groups.len()]), dice)
        });
        attack.hits.then_some(attack.damage)
    }

    #[track_caller]
    pub fn play(&self, script: &str) -> FightLog {
        self.scripted(script, |plan, scenario, dice| plan.record(scenario, 0, 0, dice))
    }

    #[track_caller]
    fn scripted<T>(&self, script: &str, play: impl FnOnce(&FightPlan, &Scenario, &mut ScriptedDice) -> T) -> T {
        let spelled_out = script.split_whitespace().map(|roll| match roll.parse::<u32>() {
            Ok(0) => "d100=100".to_owned(),
            Ok(value) => format!("d100={value}"),
            Err(_) => roll.to_owned(),
        });
        let mut dice = ScriptedDice::new(&spelled_out.collect::<Vec<_>>().join(" "));
        let simulation = self.simulation();
        let played = play(&FightPlan::new(simulation.scenario()).unwrap(), simulation.scenario(), &mut dice);
        dice.assert_used_up();
        played
    }
}

/// What the tests ask of a log.
pub trait Reading {
    /// Each fighter's Health at the end, which the log never shows below 0.
    fn health(&self) -> Vec<u32>;

    fn sentences(&self) -> Vec<&str>;

    /// Who attacked whom, in order.
    fn pairings(&self) -> Vec<&str> {
        let attacks = self.sentences().into_iter().filter(|text| text.contains(" attacks "));
        attacks.filter_map(|text| Some(text.split_once(" with ")?.0)).collect()
    }

    fn says(&self, words: &str) -> bool {
        self.sentences().iter().any(|text| text.contains(words))
    }
}

impl Reading for FightLog {
    fn health(&self) -> Vec<u32> {
        let left = |state: &FighterState| state.tracks[0].size - state.tracks[0].marked;
        let mut health: Vec<u32> = self.start.iter().map(left).collect();
        self.rounds.iter().flat_map(|round| &round.changes).for_each(|state| health[state.fighter] = left(state));
        health
    }

    fn sentences(&self) -> Vec<&str> {
        self.rounds.iter().flat_map(|round| &round.lines).map(|line| line.text.as_str()).collect()
    }
}
