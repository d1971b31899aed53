//! What a form needs in order to offer a system: its descriptors, the rules in force, the library and the presets.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::Studio;
use crate::engine::rulebook::{LibraryKind, Origin};
use crate::engine::ruleset::Entries;
use crate::engine::scenario::{DEFAULT_TRIALS, MOST_ENCOUNTERS, MOST_FIGHTERS_A_SIDE, run_fields};
use crate::engine::system::Preset;
use crate::engine::{Field, Record, Ruleset, Spec};
use crate::workspace::presets_for;

#[derive(Serialize, ToSchema)]
pub struct SystemSummary {
    pub key: String,
    pub title: String,
    pub summary: String,
    /// Whose game it is, and how much of it here is our reconstruction.
    pub credit: String,
}

#[derive(Serialize, ToSchema)]
pub struct Catalog {
    /// The system's rules and fields, each with its text, type, range and default.
    #[schema(value_type = Object)]
    spec: Spec,
    /// The plain top-level settings of a scenario.
    #[schema(value_type = Vec<Object>)]
    run_fields: Vec<Field>,
    /// The number of fights in a run whose scenario gives neither `trials` nor `precision`.
    default_trials: u64,
    most_fighters_a_side: u32,
    /// In a day, the first included.
    most_encounters: usize,
    /// What each `origin` of a rule means.
    origins: Vec<OriginMeaning>,
    #[schema(value_type = Object)]
    custom_stats: Entries,
    /// Each rule's `enabled` and its parameters.
    #[schema(value_type = Object)]
    rules: Entries,
    #[schema(value_type = Object)]
    formulas: Record,
    #[schema(value_type = Object)]
    modes: Entries,
    #[schema(value_type = Object)]
    house_rules: Entries,
    /// Entries by kind and key. An entry leaves out the fields that have their default.
    #[schema(value_type = Object)]
    library: IndexMap<String, IndexMap<String, Record>>,
    presets: Vec<Preset>,
}

#[derive(Serialize, ToSchema)]
struct OriginMeaning {
    #[schema(value_type = String)]
    key: Origin,
    label: &'static str,
    meaning: &'static str,
}

impl Studio {
    /// Every system that a visitor can play. The first is the default.
    pub fn systems(&self) -> Vec<SystemSummary> {
        let summary = |Spec { key, title, summary, credit, .. }| SystemSummary { key, title, summary, credit };
        self.rulesets.iter().map(|ruleset| summary(ruleset.spec().clone())).collect()
    }

    /// The error says that there is no such system.
    pub fn catalog(&self, system: &str) -> Result<Catalog, String> {
        self.rulesets.get(system).map(Catalog::of)
    }
}

impl Catalog {
    pub fn of(ruleset: &Ruleset) -> Self {
        let spec = ruleset.spec();
        let origins = [Origin::Published, Origin::Named, Origin::Proposed, Origin::Assumed];
        Self {
            spec: spec.clone(),
            run_fields: run_fields(),
            default_trials: DEFAULT_TRIALS,
            most_fighters_a_side: MOST_FIGHTERS_A_SIDE,
            most_encounters: MOST_ENCOUNTERS,
            origins: origins.map(|key| OriginMeaning { key, label: key.label(), meaning: key.meaning() }).into(),
            custom_stats: ruleset.custom_stats().clone(),
            rules: ruleset.rules().clone(),
            formulas: ruleset.formulas().clone(),
            modes: ruleset.modes().clone(),
            house_rules: ruleset.house_rules().clone(),
            library: spec.library.iter().map(|kind| (kind.key.clone(), without_defaults(ruleset, kind))).collect(),
            presets: presets_for(ruleset),
        }
    }
}

/// Most of a fighter's fields are at their defaults, so this keeps a large library's answer small.
fn without_defaults(ruleset: &Ruleset, kind: &LibraryKind) -> IndexMap<String, Record> {
    let given = |record: &Record, field: &Field| -> Option<(String, Value)> {
        let value = record.get(&field.key).filter(|&value| *value != field.default)?;
        Some((field.key.clone(), value.clone()))
    };
    let slim = |record: &Record| kind.fields.iter().filter_map(|field| given(record, field)).collect();
    ruleset.library(&kind.key).iter().map(|(key, record)| (key.clone(), slim(record))).collect()
}
