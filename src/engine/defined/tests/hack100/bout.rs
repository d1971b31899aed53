//! Fights with scripted dice, for the tests of the rules. In a script, a bare number is a d100.

use serde_json::{Value, json};

use crate::engine::defined::Game;
use crate::engine::defined::fight::{Fight, Thrower};
use crate::engine::defined::hooks::At;
use crate::engine::defined::plan::GamePlan;
use crate::engine::dice::ScriptedDice;
use crate::engine::fight::{self, Contest, Narrator, Who};
use crate::engine::log::FighterState;
use crate::engine::scenario::apply_changes;
use crate::engine::{Change, FightLog, Problems, Rulesets, Simulation};

impl Thrower for ScriptedDice {}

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
        let plan = plan_of(&self.simulation());
        let mut fight = Fight::new(&plan, &plan.program, dice(script), ());
        fight.field.arena.reset();
        fight.reset();
        fight.field.arena.round = 1;
        fight.open_round();
        let foe = Who::at(plan.head_counts[0]);
        let hurt = fight.value(At::Hurt as usize, foe);
        fight.act(Who::at(0), foe, 1);
        fight.field.arena.dice.assert_used_up();
        let hits = fight.machine.counters[plan.program.counts_of("hits", 0).unwrap()].contains(&1);
        hits.then(|| fight.value(At::Hurt as usize, foe) - hurt)
    }

    #[track_caller]
    pub fn play(&self, script: &str) -> FightLog {
        let simulation = self.simulation();
        let (plan, scenario) = (plan_of(&simulation), simulation.scenario());
        let program = plan.showing(scenario, true).unwrap();
        let mut fight = Fight::new(&plan, &program, dice(script), Narrator::new(scenario, 0, 0, None));
        let log = fight::record(&mut *fight, scenario, 0);
        fight.field.arena.dice.assert_used_up();
        log
    }
}

fn plan_of(simulation: &Simulation) -> GamePlan {
    static GAME: std::sync::LazyLock<Game> =
        std::sync::LazyLock::new(|| Game::read(super::game().source().unwrap()).unwrap());
    GamePlan::new(&GAME, simulation.scenario()).unwrap()
}

fn dice(script: &str) -> ScriptedDice {
    let spelled_out = script.split_whitespace().map(|roll| match roll.parse::<u32>() {
        Ok(0) => "d100=100".to_owned(),
        Ok(value) => format!("d100={value}"),
        Err(_) => roll.to_owned(),
    });
    ScriptedDice::new(&spelled_out.collect::<Vec<_>>().join(" "))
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
