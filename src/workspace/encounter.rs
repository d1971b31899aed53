//! The two forms of a saved scenario's JSON.
//!
//! The kept form follows the workspace: it names entries by key, holds every value that the designer set over the
//! library or the rules, and leaves out the program's own defaults. A snapshot spells those defaults out.

use serde_json::{Value, json};

use crate::engine::rulebook::{FIGHTERS, entries};
use crate::engine::ruleset::SECTIONS;
use crate::engine::scenario::side_in;
use crate::engine::{Problems, Record, Rulesets, Scenario};

/// Checks a scenario, and gives it with its kept form.
pub(super) fn read(given: &Value, rulesets: &Rulesets) -> Result<(Scenario, Value), Problems> {
    let scenario = Scenario::read(given, rulesets)?;
    let mut kept = scenario.relative_to(rulesets);
    // An exported scenario spells everything out, so only what differs from the workspace can have been meant.
    if member(given, "standalone").as_bool().unwrap_or_default() {
        return Ok((scenario, kept));
    }
    for section in SECTIONS {
        match (kept.as_object_mut(), member(given, section)) {
            (Some(kept), Value::Null) => drop(kept.shift_remove(section)),
            (_, layer) => kept[section] = layer.clone(),
        }
    }
    for (id, group) in scenario.all_groups() {
        let base = group.base.as_ref().and_then(|key| scenario.ruleset.library(FIGHTERS).get(key));
        let side = match id.side.checked_sub(2) {
            None => &member(given, "sides")[id.side],
            Some(later) => member(&member(given, "then")[later], "foes"),
        };
        let given = &member(side, "fighters")[id.index];
        if let Some(base) = base {
            keep_given(&mut side_in(&mut kept, id.side)["fighters"][id.index], given, &group.values, base);
        }
    }
    Ok((scenario, kept))
}

/// The kept form with the program's defaults written in, so that a later release cannot change its meaning.
pub(super) fn spelled_out(kept: &Value, rulesets: &Rulesets) -> Value {
    let mut json = kept.clone();
    let Ok(scenario) = Scenario::read(kept, rulesets) else { return json };
    json["field"] = json!(scenario.field);
    for (index, encounter) in scenario.then.iter().enumerate() {
        json["then"][index]["field"] = json!(encounter.field);
    }
    let is_mixed = scenario.has_a_mixed_side();
    for (index, side) in scenario.all_sides().enumerate() {
        // To name it would silence the warning that the order of the lists decides.
        let settings = side.settings.iter().filter(|(key, _)| *key != "targeting" || side.names_targeting || !is_mixed);
        settings.for_each(|(key, value)| side_in(&mut json, index)[key] = value.clone());
    }
    let placement = &scenario.ruleset.spec().placement_fields;
    for (id, group) in scenario.all_groups() {
        let is_own = |key: &str| group.base.is_none() || placement.iter().any(|field| field.key == key);
        for (key, value) in group.values.iter().filter(|(key, _)| is_own(key)) {
            side_in(&mut json, id.side)["fighters"][id.index][key] = value.clone();
        }
    }
    json
}

/// A value that was set by hand stays set, even while it equals the library's.
fn keep_given(kept: &mut Value, given: &Value, values: &Record, base: &Record) {
    for (key, given) in entries(given, "", &mut Problems::default()) {
        match (values.get(&key), base.get(&key)) {
            (Some(Value::Object(_)), _) if given.as_object().is_none_or(Record::is_empty) => {}
            (Some(Value::Object(values)), Some(Value::Object(base))) => {
                keep_given(&mut kept[&key], given, values, base);
            }
            (Some(value), Some(_)) => kept[&key] = value.clone(),
            _ => {}
        }
    }
}

/// A member of an object however its key is spelled, or null.
pub(super) fn member<'a>(object: &'a Value, key: &str) -> &'a Value {
    entries(object, "", &mut Problems::default()).get(key).copied().unwrap_or(&Value::Null)
}
