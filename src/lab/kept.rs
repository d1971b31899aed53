//! What a result keeps, so that it opens and runs again to the same figures whatever becomes of the workspace.
//!
//! Its scenario carries every entry and mode that a variant used. Its request names what it first left to a default
//! that comes from the workspace, such as "every weapon".

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::{Experiment, ExperimentResult};
use crate::engine::scenario::Original;
use crate::engine::{Change, Rulesets, Scenario, Simulation};
use crate::jobs::{JAVASCRIPT_INTEGERS, Stop};

const LACKS_ENTRIES: &str = "An earlier release stored this experiment without the fighters, gear, modes, snapshots or \
    saved scenarios that only its variants used. Running it again, or opening one of its fights, takes those as they \
    are today, and may give other figures.";
const LACKS_COUNT: &str = "An earlier release stored this experiment without the number of fights behind each figure. \
    A fight that is opened from it runs to the precision by itself, and gives slightly other figures.";

#[derive(Default)]
pub struct Kept {
    pub variants: Vec<Arc<Simulation>>,
    /// Members of the request, in place of those that were given.
    pub request: Map<String, Value>,
}

/// A seed as JSON that JavaScript reads whole.
pub fn seed_json(seed: u64) -> Value {
    if seed >= JAVASCRIPT_INTEGERS { json!(seed.to_string()) } else { json!(seed) }
}

/// The changes that make a scenario play just so many fights, unless `stop` does already.
pub fn just_so_many(fights: u64, stop: Stop) -> Vec<Change> {
    let changes = [Change::new("trials", fights), Change::new("precision", Value::Null)];
    changes.into_iter().filter(|_| stop != Stop::count(fights)).collect()
}

/// For a result from before results were kept whole: what it cannot do, in a sentence or two, if anything.
pub fn not_kept(result: &ExperimentResult) -> Option<&'static str> {
    let request = &result.request;
    let mut variants = request["variants"].as_array().into_iter().flatten();
    // Swaps of gear that changed nothing have no points to tell of them.
    let used_more = result.experiment == Experiment::Weights
        || request["all_saved"] == true
        || variants.any(|variant| !variant["snapshot"].is_null());
    if used_more || !has_what_its_points_use(result) {
        return Some(LACKS_ENTRIES);
    }
    let ran_to_a_precision = !result.scenario["precision"].is_null() && !result.answer.points.is_empty();
    ran_to_a_precision.then_some(LACKS_COUNT)
}

fn has_what_its_points_use(result: &ExperimentResult) -> bool {
    let (json, built_in) = (&result.scenario, Rulesets::built_in());
    let Ok(scenario) = Scenario::read(json, &built_in) else { return false };
    let original = Original::new(scenario, json, &built_in);
    let is_kept = |variant: Scenario| {
        variant.entries_used().iter().all(|id| !json["library"][&id.kind][&id.key].is_null())
            && variant.mode.iter().all(|mode| !json["modes"][mode].is_null())
    };
    result.answer.points.iter().all(|point| original.variant(&point.changes).is_ok_and(is_kept))
}
