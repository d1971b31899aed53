//! Saved parties and scenarios, each with a line that says who is in it.

use serde_json::{Value, json};

use crate::app::App;
use crate::engine::scenario::{Group, Side};
use crate::engine::{Problems, Scenario};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    Parties,
    Scenarios,
}

pub struct Saved {
    pub key: String,
    pub name: String,
    pub notes: String,
    pub revision: String,
    /// Its fighters, or why it cannot be read under the rules in force.
    pub fighters: Result<String, Problems>,
}

impl Shelf {
    /// Its name in addresses and items.
    pub fn key(self) -> &'static str {
        match self {
            Self::Parties => "parties",
            Self::Scenarios => "scenarios",
        }
    }

    pub fn singular(self) -> &'static str {
        match self {
            Self::Parties => "party",
            Self::Scenarios => "scenario",
        }
    }
}

impl App {
    /// Those of one system, by name.
    pub fn saved_on(&self, shelf: Shelf, system: &str) -> Vec<Saved> {
        let workspace = self.workspace();
        let saved = |key: &String, name: &String, notes: &String, scenario: &Value, sides: usize| Saved {
            key: key.clone(),
            name: name.clone(),
            notes: notes.clone(),
            revision: workspace.revision(&format!("{}.{key}", shelf.key())),
            fighters: Scenario::read(scenario, workspace.rulesets())
                .map(|scenario| scenario.sides[..sides].iter().map(roll_call).collect::<Vec<_>>().join(" against ")),
        };
        let mut all: Vec<Saved> = match shelf {
            Shelf::Parties => (workspace.parties().iter().filter(|(_, it)| it.system == system))
                .map(|(key, it)| {
                    let with_a_foe = json!({"system": system, "sides": [it.side, {"fighters": [{}]}]});
                    saved(key, &it.name, &it.notes, &with_a_foe, 1)
                })
                .collect(),
            Shelf::Scenarios => (workspace.scenarios().iter().filter(|(_, it)| it.system == system))
                .map(|(key, it)| saved(key, &it.name, &it.notes, &it.scenario, 2))
                .collect(),
        };
        all.sort_by_cached_key(|it| it.name.to_lowercase());
        all
    }
}

fn roll_call(side: &Side) -> String {
    side.groups.iter().map(Group::label).collect::<Vec<_>>().join(", ")
}
