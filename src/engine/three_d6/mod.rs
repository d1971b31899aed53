//! gi7b's 3d6-versus-target-number game.
//!
//! `spec` declares what a designer can set, `plan` works out all that is known before the first fight, and `fight`
//! plays rounds. Each file in `rules/` holds one rule: its text, parameters, behaviour and tests.

mod counters;
pub mod era;
mod fight;
mod fighter;
mod formulas;
mod gear;
mod ground;
mod metrics;
mod odds;
mod plan;
mod rules;
#[cfg(test)]
mod script;
mod sheet;
mod spec;
mod tactics;
mod written;

use std::sync::LazyLock;

use super::system::{BuiltInTarget, Plan, Preset, Sheets};
use super::{Field, Problems, Ruleset, Scenario, Spec, System};

pub struct ThreeD6;

impl System for ThreeD6 {
    fn spec(&self) -> &Spec {
        static SPEC: LazyLock<Spec> = LazyLock::new(spec::spec);
        &SPEC
    }

    fn built_in_layers(&self) -> Vec<serde_json::Value> {
        [
            include_str!("../../../games/3d6/modes.json"),
            include_str!("../../../games/3d6/melee.json"),
            include_str!("../../../games/3d6/ranged.json"),
            include_str!("../../../games/3d6/magic.json"),
            include_str!("../../../games/3d6/mounted.json"),
            include_str!("../../../games/3d6/firearms.json"),
            include_str!("../../../games/3d6/modern.json"),
        ]
        .map(super::system::shipped)
        .into_iter()
        .chain([super::system::shipped_abilities(include_str!("../../../games/3d6/abilities.rules"))])
        .collect()
    }

    fn vocabulary(&self) -> &super::language::Vocabulary {
        written::vocabulary()
    }

    fn presets(&self) -> &[Preset] {
        static PRESETS: LazyLock<Vec<Preset>> =
            LazyLock::new(|| super::system::shipped(include_str!("../../../games/3d6/presets.json")));
        &PRESETS
    }

    fn targets(&self) -> &[BuiltInTarget] {
        static TARGETS: LazyLock<Vec<BuiltInTarget>> =
            LazyLock::new(|| super::system::shipped(include_str!("../../../games/3d6/targets.json")));
        &TARGETS
    }

    fn placement_fields(&self, rules: &Ruleset) -> Option<Vec<Field>> {
        Some(fighter::placement_fields(&rules.params::<rules::core::Params>("core").ok()??.levels))
    }

    fn check(&self, ruleset: &Ruleset, problems: &mut Problems) {
        rules::check(ruleset, problems);
    }

    fn sheets<'a>(&self, ruleset: &'a Ruleset) -> Result<Sheets<'a>, Problems> {
        sheet::sheets(ruleset)
    }

    fn plan(&self, scenario: &Scenario) -> Result<Box<dyn Plan>, Problems> {
        Ok(Box::new(plan::FightPlan::new(scenario)?))
    }
}
