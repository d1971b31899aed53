//! Parties and scenarios that the designer has saved by name.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::encounter::{self, member};
use crate::engine::rulebook::{Checker, entries};
use crate::engine::{Field, Problem, Problems, Record, Rulesets, Scenario};

const LONGEST_NAME: usize = 120;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Party {
    pub name: String,
    #[serde(default)]
    pub notes: String,
    #[serde(default)]
    pub system: String,
    /// One side of a scenario: its `fighters` and its tactics.
    pub side: Value,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct SavedScenario {
    pub name: String,
    #[serde(default)]
    pub notes: String,
    /// Taken from the scenario.
    #[serde(default)]
    pub system: String,
    /// It follows the workspace's rules and library, except where it overrides them.
    pub scenario: Value,
}

impl Party {
    pub(super) fn read(json: &Value, rulesets: &Rulesets) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let heading = Heading::read(json, &[], &["side"], rulesets, &mut problems);
        let read = encounter::read(&against_anyone(member(json, "system"), member(json, "side")), rulesets);
        let (scenario, kept) = read.map_err(|faults| {
            let renamed =
                faults.into_iter().map(|fault| Problem { path: fault.path.replacen("sides[0]", "side", 1), ..fault });
            problems.iter().cloned().chain(renamed).collect::<Problems>()
        })?;
        let (system, side) = (scenario.ruleset.spec().key.to_owned(), kept["sides"][0].clone());
        problems.or(Self { name: heading.name, notes: heading.notes, system, side })
    }

    /// The party against a nameless fighter, since only a whole scenario can be read.
    pub fn as_scenario(&self) -> Value {
        against_anyone(&json!(self.system), &self.side)
    }
}

fn against_anyone(system: &Value, side: &Value) -> Value {
    json!({"system": system, "sides": [side, {"fighters": [{}]}]})
}

impl SavedScenario {
    pub(super) fn read(json: &Value, rulesets: &Rulesets) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let heading = Heading::read(json, &[], &["scenario"], rulesets, &mut problems);
        let (checked, mut scenario) = read_scenario(json, rulesets, &problems)?;
        scenario["name"] = json!(heading.name);
        let system = checked.ruleset.spec().key.to_owned();
        problems.or(Self { name: heading.name, notes: heading.notes, system, scenario })
    }
}

/// Reads the member `scenario`. If it is faulty, its faults come after those found `so_far`.
pub(super) fn read_scenario(
    json: &Value,
    rulesets: &Rulesets,
    so_far: &Problems,
) -> Result<(Scenario, Value), Problems> {
    let read = encounter::read(member(json, "scenario"), rulesets);
    read.map_err(|faults| so_far.iter().cloned().chain(faults.under("scenario")).collect())
}

/// The plain members of something saved.
pub(super) struct Heading {
    pub name: String,
    pub notes: String,
    pub more: Record,
}

impl Heading {
    /// Reads the name, the notes and `more` fields. The caller reads the `others`.
    pub fn read(json: &Value, more: &[Field], others: &[&str], rulesets: &Rulesets, problems: &mut Problems) -> Self {
        let fields = [&[Field::text("name", "Name", LONGEST_NAME), Field::notes()], more].concat();
        // An answer of the API can be sent back as it is.
        let others = [others, &["system", "key", "revision"]].concat();
        let given = entries(json, "", problems);
        let more = Checker { ruleset: rulesets.first(), problems }.members(&fields, None, &given, &others, "");
        let text = |key: &str| more[key].as_str().unwrap_or_default().to_owned();
        let (name, notes) = (text("name"), text("notes"));
        if name.is_empty() && !problems.iter().any(|problem| problem.path == "name") {
            problems.add("name", "Give it a name.");
        }
        Self { name, notes, more }
    }
}
