//! Hack100, a percentile game of opposed rolls.
//!
//! Before the first fight, the [`rules`] that are on fold into one [`mechanics::Mechanics`] and into a
//! [`profile::Profile`] for each kind of fighter. A [`fight`] reads only those, and reports to a [`events::Sink`].

mod attack;
mod events;
mod fight;
mod formulas;
mod house_rules;
mod lookup;
mod mechanics;
mod metrics;
mod narration;
mod odds;
mod plan;
mod profile;
mod rules;
mod sheet;
mod slots;
mod spec;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use super::system::{BuiltInTarget, Plan, Preset, Sheets};
use super::{Problems, Record, Ruleset, Scenario, Spec, System};

pub struct Hack100;

impl System for Hack100 {
    fn spec(&self) -> &Spec {
        static SPEC: LazyLock<Spec> = LazyLock::new(spec::spec);
        &SPEC
    }

    fn built_in_layers(&self) -> Vec<serde_json::Value> {
        [include_str!("data/library.json")].map(super::system::shipped).into()
    }

    fn presets(&self) -> &[Preset] {
        static PRESETS: LazyLock<Vec<Preset>> = LazyLock::new(|| built_in(include_str!("data/presets.json")));
        &PRESETS
    }

    fn targets(&self) -> &[BuiltInTarget] {
        static TARGETS: LazyLock<Vec<BuiltInTarget>> = LazyLock::new(|| built_in(include_str!("data/targets.json")));
        &TARGETS
    }

    fn check(&self, ruleset: &Ruleset, problems: &mut Problems) {
        rules::in_force(ruleset).for_each(|(module, params)| module.check(params, problems));
    }

    fn sheets<'a>(&self, ruleset: &'a Ruleset) -> Result<Sheets<'a>, Problems> {
        sheet::sheets(ruleset)
    }

    fn plan(&self, scenario: &Scenario) -> Result<Box<dyn Plan>, Problems> {
        Ok(Box::new(plan::FightPlan::new(scenario)?))
    }
}

/// A test shows that none of the built-in files falls back to being empty.
fn built_in<T: serde::de::DeserializeOwned + Default>(json: &str) -> T {
    serde_json::from_str(json).unwrap_or_default()
}

/// A whole number of a checked record, or 0 where it has none.
fn whole(record: &Record, key: &str) -> i32 {
    record.get(key).and_then(serde_json::Value::as_i64).unwrap_or_default() as i32
}

/// A choice or reference of a checked record, or the empty word where it has none.
fn word<'a>(record: &'a Record, key: &str) -> &'a str {
    record.get(key).and_then(serde_json::Value::as_str).unwrap_or_default()
}
