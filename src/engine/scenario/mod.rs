//! A scenario: who fights, where, and under which rules. This is the checked form; the file format is JSON.

mod day;
mod other_files;
mod read;
mod roster;
mod settings;
mod staging;
mod variants;
mod write;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

pub use day::{Encounter, MOST_ENCOUNTERS, Rest, side_in, side_path};
pub use read::run_fields;
pub use roster::Member;
pub use settings::Setting;
pub use variants::{Original, apply_changes};

use super::ruleset::name_of;
use super::{Record, Ruleset};

/// The version of the file format, which exported scenarios carry.
pub const FORMAT: i64 = 1;
pub const MOST_FIGHTERS_A_SIDE: u32 = 250;
/// Kinds of fighter on one side. Plans hold a table of every kind against every other.
pub const MOST_GROUPS_A_SIDE: usize = 250;
pub const MOST_ROUNDS: u16 = 1000;
pub const MOST_TRIALS: u64 = 1_000_000_000;
pub const DEFAULT_TRIALS: u64 = 10_000;

#[derive(Clone)]
pub struct Scenario {
    /// Empty if it has none; see [`title`](Self::title).
    pub name: String,
    pub notes: String,
    /// The rules in force, with the scenario's own layer on top.
    pub ruleset: Ruleset,
    /// A key of the ruleset's modes, in a system that has them.
    pub mode: Option<String>,
    pub sides: [Side; 2],
    /// The spec's `ground_fields`.
    pub field: Record,
    /// The later encounters of a day, for the first side.
    pub then: Vec<Encounter>,
    /// For an encounter of a day, what each fighter is called in that day. Otherwise empty.
    pub roster_names: Vec<String>,
    /// Of each encounter.
    pub max_rounds: u16,
    /// The number of fights, if it is given. With a precision it is the most to run.
    pub trials: Option<u64>,
    /// Run until the win rates' 95% intervals are within this many percentage points either way.
    pub precision: Option<f64>,
    pub seed: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Side {
    /// Never empty, and never the other side's.
    pub name: String,
    /// The name as written, which may be empty.
    given_name: String,
    /// Whether its targeting was chosen, and is not merely the default.
    pub names_targeting: bool,
    /// The spec's `side_fields`.
    pub settings: Record,
    pub groups: Vec<Group>,
}

/// One line of a side's roster: some fighters who are all alike.
#[derive(Clone, Debug)]
pub struct Group {
    /// The library fighter that they start from.
    pub base: Option<String>,
    pub count: u32,
    /// The spec's `group_fields`.
    pub values: Arc<Record>,
}

/// The place of a group: `sides[side].fighters[index]`. Sides past the second are the foes of later encounters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct GroupId {
    pub side: usize,
    pub index: usize,
}

impl Scenario {
    pub fn title(&self) -> String {
        match self.name.as_str() {
            "" if self.is_a_day() => format!("{}: a day of {} encounters", self.sides[0].name, self.then.len() + 1),
            "" => self.side_names().join(" v "),
            name => name.to_owned(),
        }
    }

    /// In a day the second stands for the foes of all encounters.
    pub fn side_names(&self) -> [&str; 2] {
        [&self.sides[0].name, if self.is_a_day() { "The day's foes" } else { &self.sides[1].name }]
    }

    /// Of its largest encounter.
    pub fn head_count(&self) -> u32 {
        self.sides[0].head_count() + self.all_sides().skip(1).map(Side::head_count).max().unwrap_or_default()
    }

    /// Every group of its first encounter, in roster order.
    pub fn groups(&self) -> impl Iterator<Item = (GroupId, &Group)> {
        self.all_groups().take_while(|(id, _)| id.side < 2)
    }

    /// The record of the scenario's mode.
    pub fn mode_record(&self) -> Option<&Record> {
        self.ruleset.modes().get(self.mode.as_ref()?).map(|record| &**record)
    }
}

impl Side {
    pub fn head_count(&self) -> u32 {
        self.groups.iter().map(|group| group.count).sum()
    }

    /// The key of the way in which its fighters choose their foes.
    pub fn targeting(&self) -> String {
        self.settings.get("targeting").map(text_of).unwrap_or_default()
    }
}

impl Group {
    pub fn name(&self) -> &str {
        Some(name_of(&self.values)).filter(|name| !name.is_empty()).unwrap_or("Fighter")
    }

    /// The name with the count: "Bandit ×6".
    pub fn label(&self) -> String {
        if self.count == 1 { self.name().to_owned() } else { format!("{} ×{}", self.name(), self.count) }
    }
}

impl GroupId {
    pub fn path(self) -> String {
        format!("{}.fighters[{}]", side_path(self.side), self.index)
    }
}

/// The text of a checked record's member.
fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
