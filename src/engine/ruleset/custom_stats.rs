//! The designer's own stats, which are the members of the group [`CUSTOM_STATS`] in any kind of entry that has one.
//!
//! Every entry holds a value for every stat of its kind. A value that equals the stat's default follows the default.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Entries, Ruleset, name_of};
use crate::engine::Problems;
use crate::engine::names::listed_up_to;
use crate::engine::rulebook::{CUSTOM_STATS, FIGHTERS, Field, LibraryKind, Record};

const MOST_CUSTOM_STATS: usize = 40;
const MOST_HOLDERS_NAMED: usize = 10;

impl Ruleset {
    /// Like [`with_layer`](Self::with_layer), for a layer of entries as they were at another time. They lose the stats
    /// that are gone and take the default of those that came later. No other entry follows a changed default.
    pub fn with_items(&self, mut layer: Value) -> Result<Self, Problems> {
        let restated = self.with_custom_stats(&layer["custom_stats"]);
        for (was, kind) in self.spec.library.iter().zip(&restated.spec.library) {
            let (old_stats, stats) = (was.own_stats(), kind.own_stats());
            let moves = |stat: &Field| old_stats.iter().any(|old| old.key == stat.key && old.default != stat.default);
            if stats.iter().any(moves) {
                for (key, entry) in self.library(&kind.key) {
                    let entries = &mut layer["library"][&kind.key];
                    if entries.get(key).is_none_or(|given| given.is_object() && given.get(CUSTOM_STATS).is_none()) {
                        entries[key][CUSTOM_STATS] = entry[CUSTOM_STATS].clone();
                    }
                }
            }
            let given = layer.get_mut("library").and_then(|library| library.get_mut(&kind.key)?.as_object_mut());
            for own in given.into_iter().flat_map(Record::values_mut).filter_map(|entry| entry.get_mut(CUSTOM_STATS)) {
                *own = stats.iter().map(|stat| (stat.key.clone(), own[&stat.key].clone())).collect();
            }
        }
        self.with_layer(&layer)
    }

    /// The designer's own stats of a fighter, in the order of their variables.
    pub fn fighter_stats(&self) -> &[Field] {
        self.spec.kind(FIGHTERS).map_or(&[], LibraryKind::own_stats)
    }

    /// Names the entries that have something other than a stat's default, if any do.
    pub fn holders_of(&self, stat: &str) -> Option<String> {
        let holders_in = |kind: &LibraryKind| {
            let default = kind.own_stats().iter().find(|field| field.key == stat)?.default.clone();
            Some(self.library(&kind.key).values().filter(move |entry| entry[CUSTOM_STATS][stat] != default))
        };
        let names: Vec<&str> =
            self.spec.library.iter().filter_map(holders_in).flatten().map(|it| name_of(it)).collect();
        (!names.is_empty()).then(|| listed_up_to(names, MOST_HOLDERS_NAMED))
    }

    /// What the fields and entries become under a layer of stats. Nothing that uses a stat is checked.
    pub(super) fn with_custom_stats(&self, layer: &Value) -> Self {
        let mut restated = self.clone();
        restated.merge_custom_stats(layer, &mut Problems::default());
        restated
    }

    pub(super) fn merge_custom_stats(&mut self, layer: &Value, problems: &mut Problems) {
        let system = Arc::clone(&self.system);
        let plain = system.spec();
        let fields = &plain.custom_stat_fields;
        let stats = self.merged(&self.custom_stats, fields, layer, "custom_stats", MOST_CUSTOM_STATS, problems);
        if Arc::ptr_eq(&stats, &self.custom_stats) {
            return;
        }
        for (key, stat) in stats.iter() {
            if stat["of"] == json!([]) {
                problems.add(format!("custom_stats.{key}.of"), "Nothing would have this stat. Choose who has it.");
            }
            let taken = ["min", "max"].contains(&key.as_str()) || plain.variables.iter().any(|it| it.key == *key);
            if taken || key.starts_with(|c: char| c.is_ascii_digit()) {
                let fault = if taken { "already means something in formulas" } else { "starts with a digit" };
                problems.add(format!("custom_stats.{key}"), format!("\"{key}\" {fault}. Choose another key."));
            }
        }
        let field = |(key, stat): (&String, &Arc<Record>)| {
            Field::int(key, name_of(stat), -999..=999, stat["default"].as_i64().unwrap_or_default())
        };
        let is_of = |stat: &Record, kind: &str| stat["of"].as_array().is_some_and(|of| of.iter().any(|it| it == kind));
        let of_kind = |kind: &str| stats.iter().filter(|(_, stat)| is_of(stat, kind)).map(field).collect();
        let spec = Arc::new(plain.with_custom_stats(of_kind));
        for (was, kind) in self.spec.library.iter().zip(&spec.library) {
            if was.own_stats() != kind.own_stats() {
                let mut entries = Entries::clone(&self.library[&kind.key]);
                entries.values_mut().for_each(|entry| refill(entry, was.own_stats(), kind.own_stats()));
                self.library[&kind.key].set(Arc::new(entries));
            }
        }
        (self.spec, self.custom_stats) = (spec, stats);
    }
}

fn refill(entry: &mut Arc<Record>, old_stats: &[Field], stats: &[Field]) {
    let value = |stat: &Field| {
        let own = &entry[CUSTOM_STATS][&stat.key];
        let is_own = old_stats.iter().any(|old| old.key == stat.key && old.default != *own);
        (stat.key.clone(), json!(if is_own { own } else { &stat.default }))
    };
    let values: Value = stats.iter().map(value).collect();
    if entry[CUSTOM_STATS] != values {
        Arc::make_mut(entry)[CUSTOM_STATS] = values;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Rulesets;

    fn gritty() -> Ruleset {
        let kaveh = json!({FIGHTERS: {"kaveh": {"custom": {"grit": 5}}}});
        Rulesets::built_in()
            .first()
            .with_layer(&json!({"custom_stats": {"grit": {"default": 1}}, "library": kaveh}))
            .unwrap()
    }

    fn grit(ruleset: &Ruleset) -> [Value; 2] {
        ["kaveh", "bandit"].map(|key| ruleset.library(FIGHTERS)[key]["custom"]["grit"].clone())
    }

    #[test]
    fn a_stat_reaches_formulas_and_cannot_leave_while_one_uses_it() {
        let used = gritty().with_layer(&json!({"formulas": {"toughness": "end + grit"}})).unwrap();
        let problems = used.with_layer(&json!({"custom_stats": {"grit": null}})).err().unwrap();
        assert_eq!(problems.iter().next().unwrap().path, "formulas.toughness");
    }

    #[test]
    fn a_stat_of_gear_is_on_that_gear_alone_and_is_no_variable() {
        let keen = json!({
            "custom_stats": {"edge": {"of": "weapons, shields", "default": 1}},
            "library": {"weapons": {"sword": {"custom": {"edge": 3}}}},
        });
        let keen = gritty().with_layer(&keen).unwrap();
        let own = [("weapons", "sword"), ("weapons", "axe"), ("armor", "mail"), (FIGHTERS, "kaveh")]
            .map(|(kind, key)| keen.library(kind)[key]["custom"].clone());
        assert_eq!(own, [json!({"edge": 3}), json!({"edge": 1}), json!({}), json!({"grit": 5})]);
        assert_eq!(keen.spec().variables.len(), gritty().spec().variables.len());
    }

    #[test]
    fn a_changed_default_reaches_those_who_had_the_default() {
        let layer = json!({"custom_stats": {"grit": {"default": 3}}});
        assert_eq!(grit(&gritty().with_layer(&layer).unwrap()), [5, 3]);
        assert_eq!(grit(&gritty().with_items(layer).unwrap()), [5, 1]);
    }

    #[test]
    fn the_additions_over_another_default_keep_every_value() {
        let mine = gritty().with_items(json!({"custom_stats": {"grit": {"default": 3}}})).unwrap();
        assert_eq!(gritty().with_layer(&mine.additions_over(&gritty())).unwrap().to_json(), mine.to_json());
    }

    #[test]
    fn a_value_that_comes_or_goes_with_its_stat_is_a_difference() {
        let plain = Rulesets::built_in().first().clone();
        let texts = |from: &Ruleset, to| from.differences(to).into_iter().map(|it| it.text).collect::<Vec<_>>();
        let gritty = gritty();
        assert_eq!(texts(&plain, &gritty), ["Grit: stat added", "Kaveh, your own stats: grit none -> 5"]);
        let removed = ["Grit: stat removed, and with it what Kaveh had in it", "Kaveh, your own stats: grit 5 -> none"];
        assert_eq!(texts(&gritty, &plain), removed);
    }
}
