//! Reads an experiment's request. Its `scenario` is the only member that every request must have.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::engine::Problems;

/// A derived reader stops at its first fault, so each member is tried alone, and every faulty one is named.
pub fn read<Request: DeserializeOwned>(request: &Value) -> Result<Request, Problems> {
    let Some(members) = request.as_object() else {
        return Err(Problems::one("", "An experiment takes a JSON object, like {\"scenario\": {…}}."));
    };
    let mut problems = Problems::default();
    if !members.contains_key("scenario") {
        problems.add("scenario", "Give the scenario that the experiment starts from.");
    }
    for (key, value) in members.iter().filter(|(key, _)| *key != "scenario") {
        if let Err(faults) = Problems::deserialize::<Request>(&json!({"scenario": null, key: value})) {
            problems.extend(faults);
        }
        if problems.is_full() {
            break;
        }
    }
    problems.or(())?;
    Problems::deserialize(request)
}
