//! A system's presets, made to run in a workspace from which the designer has deleted built-in entries.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::engine::rulebook::FIGHTERS;
use crate::engine::ruleset::EntryId;
use crate::engine::system::Preset;
use crate::engine::{Record, Ruleset, Rulesets, Scenario};

/// Each brings its own copy of whatever it needs that `ruleset` lacks.
pub fn presets_for(ruleset: &Ruleset) -> Vec<Preset> {
    let (shipped, mut presets) = (ruleset.built_in(), ruleset.system().presets().to_vec());
    let kinds = ruleset.spec().library.iter().map(|kind| [shipped, ruleset].map(|it| it.library(&kind.key)));
    let mut collections = kinds.chain([[shipped.modes(), ruleset.modes()]]);
    if collections.any(|[shipped, here]| shipped.keys().any(|key| !here.contains_key(key))) {
        presets.iter_mut().for_each(|preset| supply(&mut preset.scenario, ruleset));
    }
    presets
}

fn supply(json: &mut Value, here: &Ruleset) {
    let Ok(scenario) = Scenario::read(json, &Rulesets::built_in()) else { return };
    if let (Some(key), Some(mode)) =
        (scenario.mode.as_ref().filter(|&it| !here.modes().contains_key(it)), scenario.mode_record())
    {
        json["modes"][key] = json!(mode);
    }
    let (shipped, fields) = (&scenario.ruleset, scenario.ruleset.spec().group_fields());
    let mut needs = Vec::new();
    for (_, group) in scenario.groups() {
        needs.extend(group.base.clone().map(|key| EntryId { kind: FIGHTERS.to_owned(), key }));
        // What a line leaves to its library fighter is that fighter's business, whatever it carries here.
        let base = group.base.as_ref().and_then(|key| shipped.library(FIGHTERS).get(key));
        let mut own = Record::clone(&group.values);
        own.retain(|key, value| base.is_none_or(|base| base.get(key) != Some(value)));
        needs.extend(EntryId::named_by(&fields, &own));
    }
    let mut seen = HashSet::new();
    while let Some(EntryId { kind, key }) = needs.pop() {
        if !seen.insert((kind.clone(), key.clone())) {
            continue;
        }
        let missing = shipped.library(&kind).get(&key).filter(|_| !here.library(&kind).contains_key(&key));
        if let (Some(entry), Some(of_kind)) = (missing, shipped.spec().kind(&kind)) {
            needs.extend(EntryId::named_by(&of_kind.fields, entry));
            json["library"][kind][key] = json!(entry);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Change, Simulation};

    #[test]
    fn every_preset_gives_the_same_fights_after_all_that_can_be_deleted_is() {
        let built_in = Rulesets::built_in();
        for shipped in built_in.iter() {
            let kinds =
                shipped.spec().library.iter().map(|kind| (format!("library.{}", kind.key), shipped.library(&kind.key)));
            let mut bare = shipped.clone();
            for (path, entries) in kinds.chain([("modes".to_owned(), shipped.modes())]) {
                for key in entries.keys() {
                    bare = bare.with_changes(&[Change::new(format!("{path}.{key}"), Value::Null)]).unwrap_or(bare);
                }
            }
            assert!(bare.library(FIGHTERS).is_empty());
            for (preset, original) in presets_for(&bare).iter().zip(shipped.system().presets()) {
                let result = |json, rulesets| Simulation::read(json, rulesets).unwrap().result_of(1, 3);
                assert_eq!(result(&preset.scenario, &built_in.with(&bare)), result(&original.scenario, &built_in));
            }
        }
    }
}
