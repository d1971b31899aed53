//! What a search is asked.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::totals::Figure;
use crate::engine::Problems;
use crate::engine::scenario::GroupId;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SearchRequest)]
pub struct Request {
    #[schema(value_type = Object)]
    pub scenario: Value,
    /// By default it follows from the other options, and with none it is `build`.
    pub question: Option<Question>,
    /// For `custom` and `targets`: the settings that it may change.
    #[serde(default)]
    pub knobs: Vec<Knob>,
    /// The most that the knobs may cost together. For `build`, the points; for `encounter`, the most foes.
    pub budget: Option<u32>,
    /// Only try what costs the whole budget. A build always does.
    #[serde(default)]
    pub spend_all: bool,
    pub maximize: Option<Figure>,
    pub minimize: Option<Figure>,
    /// What must hold of an answer.
    #[serde(default)]
    pub require: Vec<Requirement>,
    /// For `build`: the scenario's first by default.
    pub fighter: Option<GroupId>,
    /// For `build`: the keys of its stats. By default, those that matter in this fight.
    #[serde(default)]
    pub stats: Vec<String>,
    /// For `build`: add the points to the stats as they are, and not to their defaults.
    #[serde(default)]
    pub on_top: bool,
    /// For `encounter`: library keys. By default, the adversaries of the fight's eras.
    #[serde(default)]
    pub foes: Vec<String>,
    /// For `encounter`: the most kinds of foe in one answer, 2 by default.
    pub kinds: Option<usize>,
    /// For `targets`: their keys, by default all of the scenario's game. Targets may also be written out, and are
    /// then played under the scenario's rules and not the workspace's.
    #[serde(default)]
    pub targets: Vec<Value>,
    /// The most answers to confirm and show: from 3 to 5 by default, by the size of the space.
    pub answers: Option<usize>,
    /// The most fights before the finalists play: by default, as many as 200 candidates would take in full.
    pub most_fights: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SearchQuestion)]
pub enum Question {
    /// The strongest way to spend a fighter's points.
    Build,
    /// Foes from the library for the first side.
    Encounter,
    /// The smallest change to rules and library that makes the pinned targets hold.
    Targets,
    Custom,
}

/// A setting with `values`, or `from` and `to`. With neither, its choices or the numbers around its value are tried.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SearchKnob)]
pub struct Knob {
    pub path: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<f64>,
    /// 1 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<f64>,
    /// Of each step up from a number's lowest value, or of each choice after the first. Under a budget, a number's is 1
    /// by default and a choice's 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<u32>,
    /// Instead, one for each of `values`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub costs: Vec<u32>,
}

/// A rate is a share of 1. `about` allows 5 points of a rate, or a tenth of an average, either way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SearchRequirement)]
pub struct Requirement {
    pub figure: Figure,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_least: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_most: Option<f64>,
}

impl Request {
    /// The question, if every option given belongs to it.
    pub(super) fn question(&self) -> Result<Question, Problems> {
        use Question::{Build, Custom, Encounter, Targets};
        let options: [(&str, bool, &[Question]); 11] = [
            ("fighter", self.fighter.is_some(), &[Build]),
            ("stats", !self.stats.is_empty(), &[Build]),
            ("on_top", self.on_top, &[Build]),
            ("foes", !self.foes.is_empty(), &[Encounter]),
            ("kinds", self.kinds.is_some(), &[Encounter]),
            ("targets", !self.targets.is_empty(), &[Targets]),
            ("knobs", !self.knobs.is_empty(), &[Custom, Targets]),
            ("spend_all", self.spend_all, &[Build, Custom, Targets]),
            ("maximize", self.maximize.is_some(), &[Build, Custom, Encounter]),
            ("minimize", self.minimize.is_some(), &[Build, Custom, Encounter]),
            ("require", !self.require.is_empty(), &[Build, Custom, Encounter]),
        ];
        let given = || options.iter().filter(|option| option.1);
        let question = self.question.or_else(|| given().next().map(|option| option.2[0])).unwrap_or(Build);
        let mut problems = Problems::default();
        for (path, ..) in given().filter(|option| !option.2.contains(&question)) {
            let name = serde_json::json!(question);
            problems.add(*path, format!("The question {name} has no use for this. Leave it out, or ask another."));
        }
        problems.or(question)
    }
}
