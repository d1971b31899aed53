//! Plays a scene with scripted dice, for the tests of rules.
//!
//! A round asks for its dice in this order: movement, bottleneck, initiative, every attack check, every Defense Save,
//! then a damage check and a Toughness save for each hit. A fighter of `{}` has 0 in everything and bare hands.

use serde_json::Value;
pub use serde_json::json;

use super::fight;
use super::plan::FightPlan;
use crate::engine::dice::ScriptedDice;
pub use crate::engine::log::Status::{Fled, Out, Standing};
use crate::engine::log::{FighterState, Line, Status};
use crate::engine::scenario::apply_changes;
use crate::engine::{Change, FightLog, Rulesets, Scenario, Simulation};

#[derive(Clone)]
pub struct Scene(Value);

pub struct Played(pub FightLog);

/// A fighter that neither moves nor attacks.
pub fn dummy() -> Value {
    json!({"actions": {"moves": 0, "attacks": 0}})
}

/// `fighter` with more keys.
pub fn with(mut fighter: Value, more: &Value) -> Value {
    fighter.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    fighter
}

/// A bowman who is strong enough for the bow, with an attack of 2: damage 3, range 3, reload 1.
pub fn archer() -> Value {
    json!({"weapon": "hunting_selfbow", "archery": 2})
}

/// One round of Simple AE. Each side is one group or a list of them; the first side's are named A, the second's B.
pub fn scene(first: impl Into<Value>, second: impl Into<Value>) -> Scene {
    let side = |groups: Value, name: &str| {
        let groups = groups.as_array().cloned().unwrap_or_else(|| vec![groups]);
        json!({"fighters": groups.into_iter().map(|group| with(group, &json!({"name": name}))).collect::<Vec<_>>()})
    };
    Scene(json!({"max_rounds": 1, "sides": [side(first.into(), "A"), side(second.into(), "B")]}))
}

impl Scene {
    pub fn set(&self, path: &str, value: impl Into<Value>) -> Self {
        Self(apply_changes(&self.0, &[Change::new(path, value)], &Rulesets::built_in()).unwrap())
    }

    pub fn rounds(&self, rounds: u16) -> Self {
        self.set("max_rounds", rounds)
    }

    /// Zones on, and no Maneuver checks unless a test turns them back on.
    pub fn apart(&self, distance: i32) -> Self {
        self.set("rules.zones", true).set("rules.maneuver", false).set("field.distance", distance)
    }

    pub fn terrain(&self, terrain: &str) -> Self {
        self.set("field.terrain", terrain)
    }

    #[track_caller]
    pub fn simulation(&self) -> Simulation {
        Simulation::built_in(&self.0)
    }

    pub fn faults(&self) -> String {
        Simulation::read(&self.0, &Rulesets::built_in()).err().unwrap().to_string()
    }

    #[track_caller]
    pub fn warnings(&self) -> Vec<String> {
        self.simulation().warnings().iter().map(|warning| warning.code.clone()).collect()
    }

    /// The dice must be exactly those that the rules ask for.
    #[track_caller]
    pub fn play(&self, dice: &str) -> Played {
        let scenario = Scenario::read(&self.0, &Rulesets::built_in()).unwrap();
        let plan = FightPlan::of(&scenario, true).unwrap();
        let (log, dice) = fight::record(&plan, &scenario, ScriptedDice::new(dice), 0, 0);
        dice.assert_used_up();
        Played(log)
    }
}

impl Played {
    fn lines(&self) -> impl Iterator<Item = &Line> {
        self.0.rounds.iter().flat_map(|round| &round.lines)
    }

    /// The value of this modifier in each roll that has it.
    pub fn bonus(&self, name: &str) -> Vec<i32> {
        let modifiers =
            self.lines().flat_map(|line| &line.roll).flat_map(|roll| roll.modifiers.iter().chain(&roll.target));
        modifiers.filter(|modifier| modifier.name == name).map(|modifier| modifier.value).collect()
    }

    /// How many lines hold these words.
    pub fn times(&self, words: &str) -> usize {
        self.lines().filter(|line| line.text.contains(words)).count()
    }

    fn last_state(&self, fighter: usize) -> &FighterState {
        let states = self.0.start.iter().chain(self.0.rounds.iter().flat_map(|round| &round.changes));
        states.rev().find(|state| state.fighter == fighter).unwrap()
    }

    /// The fighter's marked boxes at the end, by level.
    pub fn marked(&self, fighter: usize) -> Vec<u32> {
        self.last_state(fighter).tracks.iter().map(|track| track.marked).collect()
    }

    pub fn status(&self, fighter: usize) -> Status {
        self.last_state(fighter).status
    }

    pub fn has(&self, fighter: usize, note: &str) -> bool {
        self.last_state(fighter).notes.iter().any(|it| it == note)
    }

    pub fn positions(&self) -> Vec<i32> {
        (0..self.0.fighters.len()).map(|fighter| self.last_state(fighter).position.unwrap()).collect()
    }
}
