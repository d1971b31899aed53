//! Lays edits over a ruleset. Objects merge key by key, lists are replaced whole, and a null entry is deleted.

use std::cell::LazyCell;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{Entries, Indexed, Ruleset, SECTIONS, name_of};
use crate::engine::names::{self, is_key, quoted};
use crate::engine::rulebook::{ABILITIES, Checker, Field, Record, check_form, entries, value_at};
use crate::engine::{Change, Problems, System, join_path};

const MOST_MODES: usize = 50;
const MOST_HOUSE_RULES: usize = 64;
const MOST_OF_A_KIND: usize = 10_000;

type Sections<'a> = IndexMap<String, &'a Value>;

impl Ruleset {
    /// This ruleset with a layer over it, or every fault of the result.
    pub fn with_layer(&self, layer: &Value) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let sections = entries(layer, "", &mut problems);
        Checker { ruleset: self, problems: &mut problems }.members(&[], None, &sections, &SECTIONS, "");
        let layered = self.with_sections(&sections, &mut problems);
        problems.or(layered)
    }

    /// This ruleset with whatever is sound in a layer or a scenario. It is for showing, and may not be playable.
    pub fn with_sound_parts(&self, layer: &Value) -> Self {
        let mut ignored = Problems::default();
        self.with_sections(&entries(layer, "", &mut ignored), &mut ignored)
    }

    /// This ruleset with some values changed. A null for a whole entry deletes it.
    pub fn with_changes(&self, changes: &[Change]) -> Result<Self, Problems> {
        let mut layer = json!({});
        let mut problems = Problems::default();
        let whole = LazyCell::new(|| self.to_json());
        for change in changes {
            if let Err(message) = change.write(&mut layer, |steps| value_at(&whole, steps).cloned()) {
                problems.add(&change.path, message);
            }
        }
        problems.or(())?;
        self.with_layer(&layer)
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in this release or an earlier one.
    /// It has only the entries that `whole` has. A rule that `whole` does not mention came later, so it is off.
    /// If it is from before there were abilities, it gets those that ship.
    pub fn with_whole(&self, whole: &Value) -> Result<Self, Problems> {
        let (built_in, is_own_game) = (self.built_in.clone(), self.is_own_game);
        let mut blank = Self { built_in, is_own_game, ..Self::blank(Arc::clone(&self.system)) };
        let rules = Arc::make_mut(&mut blank.rules);
        for rule in self.system.spec().rules.iter().filter(|rule| rule.switchable) {
            Arc::make_mut(&mut rules[&rule.key]).insert("enabled".to_owned(), json!(false));
        }
        if whole["library"].get(ABILITIES).is_none() {
            blank.library[ABILITIES] = self.built_in().library[ABILITIES].clone();
            blank.named_in_sources = Arc::clone(&self.built_in().named_in_sources);
        }
        blank.with_layer(whole)
    }

    pub(super) fn read_built_in(system: Arc<dyn System>, problems: &mut Problems) -> Self {
        let built_in = system.built_in_layers().iter().fold(Self::blank(system), |ruleset, layer| {
            let sections = entries(layer, "", problems);
            ruleset.with_sections(&sections, problems)
        });
        Self { built_in: Some(Arc::new(built_in.clone())), ..built_in }
    }

    /// The default rules and formulas, and no entries.
    pub(super) fn blank(system: Arc<dyn System>) -> Self {
        let spec = Arc::new(system.spec().clone());
        let mut blank = Self {
            system,
            built_in: None,
            spec: Arc::clone(&spec),
            custom_stats: Arc::default(),
            rules: Arc::default(),
            formulas: Arc::default(),
            modes: Indexed::default(),
            house_rules: Arc::default(),
            library: spec.library.iter().map(|kind| (kind.key.clone(), Indexed::default())).collect(),
            named_in_sources: Arc::default(),
            is_own_game: false,
        };
        let mut checker = Checker { ruleset: &blank, problems: &mut Problems::default() };
        let mut defaults = |fields: &[Field]| Arc::new(checker.record(fields, None, &Value::Null, ""));
        let rules = spec.rules.iter().map(|rule| (rule.key.to_owned(), defaults(&rule.fields()))).collect();
        (blank.formulas, blank.rules) = (defaults(&spec.formulas), Arc::new(rules));
        blank
    }

    /// Merges those of `sections` that belong to a ruleset. Faulty values are left as they were.
    pub(in crate::engine) fn with_sections(&self, sections: &Sections<'_>, problems: &mut Problems) -> Self {
        let section = |key: &str| sections.get(key).copied().unwrap_or(&Value::Null);
        let mut next = self.clone();
        next.merge_custom_stats(section("custom_stats"), problems);
        next.merge_rules(section("rules"), problems);
        let stats_changed = !Arc::ptr_eq(&next.spec, &self.spec);
        if stats_changed || !section("formulas").is_null() {
            next.merge_formulas(section("formulas"), problems);
        }
        if let Some(fields) = next.system.placement_fields(&next).filter(|fields| *fields != next.spec.placement_fields)
        {
            Arc::make_mut(&mut next.spec).placement_fields = fields;
        }
        let spec = Arc::clone(&next.spec);
        let most_modes = if spec.mode_fields.is_empty() { 0 } else { MOST_MODES };
        let modes = next.merged(&next.modes, &spec.mode_fields, section("modes"), "modes", most_modes, problems);
        next.modes.set(modes);
        next.merge_house_rules(section("house_rules"), problems);
        next.merge_library(section("library"), problems);
        next.check_sources(self, problems);
        next.check_deletions(self, problems);
        next.system.check(&next, problems);
        next
    }

    pub(super) fn merged(
        &self,
        base: &Arc<Entries>,
        fields: &[Field],
        layer: &Value,
        path: &str,
        most: usize,
        problems: &mut Problems,
    ) -> Arc<Entries> {
        let given = entries(layer, path, problems);
        let mut merged = Arc::clone(base);
        // All at once, since taking out one entry moves all that come after it.
        if given.iter().any(|(key, value)| value.is_null() && base.contains_key(key)) {
            Arc::make_mut(&mut merged).retain(|key, _| given.get(key).is_none_or(|value| !value.is_null()));
        }
        for (key, value) in given {
            if problems.is_full() {
                break;
            } else if !is_key(&key) {
                let advice = format!("Use up to {} letters, digits and underscores.", names::LONGEST_KEY);
                problems.add(path, format!("{} cannot be a key. {advice}", quoted(&key)));
            } else if value.is_null() {
                continue;
            } else if merged.len() >= most && !merged.contains_key(&key) {
                problems.add(path, format!("There can be at most {most} of these. Remove some."));
                break;
            } else {
                let mut checker = Checker { ruleset: self, problems };
                let mut record = checker.record(fields, base.get(&key).map(|it| &**it), value, &join_path(path, &key));
                if name_of(&record).is_empty() {
                    record.insert("name".to_owned(), json!(names::title_for(&key).trim()));
                }
                if base.get(&key).is_none_or(|before| **before != record) {
                    Arc::make_mut(&mut merged).insert(key, Arc::new(record));
                }
            }
        }
        merged
    }

    fn merge_rules(&mut self, layer: &Value, problems: &mut Problems) {
        for (key, value) in entries(layer, "rules", problems).into_iter().take(self.rules.len() + Problems::MOST_READ) {
            let Some(rule) = self.system.spec().rule(&key) else {
                let message = if self.house_rules.contains_key(&key) {
                    "This is a house rule. Set it under house_rules.".to_owned()
                } else {
                    names::unknown("rule", &key, self.spec.rules.iter().map(|rule| rule.key.as_str()))
                };
                problems.add(join_path("rules", &names::key_for(&key)), message);
                continue;
            };
            let path = join_path("rules", &key);
            let mut checker = Checker { ruleset: self, problems };
            let record = checker.record(&rule.fields(), Some(&self.rules[&key]), &with_switch(value), &path);
            if !rule.switchable && record["enabled"] == json!(false) {
                problems.add(path, format!("{} cannot be turned off. Change its parameters instead.", rule.title));
            } else {
                Arc::make_mut(&mut self.rules).insert(key, Arc::new(record));
            }
        }
    }

    fn merge_formulas(&mut self, layer: &Value, problems: &mut Problems) {
        // The inherited ones are checked again, since a stat that they use may be gone.
        let mut given: Sections<'_> = self.formulas.iter().map(|(key, source)| (key.clone(), source)).collect();
        given.extend(entries(layer, "formulas", problems));
        let mut checker = Checker { ruleset: self, problems };
        self.formulas = Arc::new(checker.members(&self.spec.formulas, None, &given, &[], "formulas"));
    }

    fn merge_house_rules(&mut self, layer: &Value, problems: &mut Problems) {
        let layer = with_switches(layer, "house_rules", "house rule", &self.house_rules, problems);
        let fields = &self.spec.house_rule_fields;
        self.house_rules = self.merged(&self.house_rules, fields, &layer, "house_rules", MOST_HOUSE_RULES, problems);
        for (key, record) in self.house_rules.iter() {
            check_form(record, &join_path("house_rules", key), problems);
        }
    }

    fn merge_library(&mut self, layer: &Value, problems: &mut Problems) {
        let spec = Arc::clone(&self.spec);
        let given = entries(layer, "library", problems);
        let kinds: Vec<&str> = spec.library.iter().map(|kind| kind.key.as_str()).collect();
        Checker { ruleset: self, problems }.members(&[], None, &given, &kinds, "library");
        // An entry names only kinds listed after its own, so those are read first.
        for kind in spec.library.iter().rev() {
            if let Some(layer) = given.get(&kind.key) {
                let path = join_path("library", &kind.key);
                let base = &self.library[&kind.key];
                let switched =
                    (kind.key == ABILITIES).then(|| with_switches(layer, &path, &kind.singular, base, problems));
                let layer = switched.as_ref().unwrap_or(layer);
                let merged = self.merged(base, &kind.fields, layer, &path, MOST_OF_A_KIND, problems);
                self.library[&kind.key].set(merged);
            }
        }
    }
}

/// A layer of the designer's own modules, each as an object. A switch alone makes no new one.
fn with_switches(layer: &Value, path: &str, noun: &str, known: &Entries, problems: &mut Problems) -> Value {
    let (mut switched, mut unknown) = (Record::new(), 0);
    for (key, value) in entries(layer, path, problems) {
        if value.is_object() || value.is_null() || known.contains_key(&key) {
            switched.insert(key, with_switch(value));
        } else if unknown < Problems::MOST_READ {
            unknown += 1;
            let message = names::unknown(noun, &key, known.keys().map(String::as_str));
            problems.add(join_path(path, &names::key_for(&key)), message);
        }
    }
    Value::Object(switched)
}

/// A rule's setting as an object: `true` keeps the inherited parameters, and parameters turn the rule on.
fn with_switch(setting: &Value) -> Value {
    match setting {
        Value::Null => Value::Null,
        Value::Object(params) if params.keys().any(|key| names::normalize(key) == "enabled") => setting.clone(),
        Value::Object(params) => params.clone().into_iter().chain([("enabled".to_owned(), json!(true))]).collect(),
        switch => json!({ "enabled": switch }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Rulesets, shipped_systems};

    fn built_in() -> Ruleset {
        Rulesets::built_in().first().clone()
    }

    #[test]
    fn the_built_in_data_has_no_faults() {
        for system in shipped_systems() {
            let mut problems = Problems::default();
            Ruleset::read_built_in(system, &mut problems);
            assert!(problems.is_empty(), "{problems}");
        }
    }

    #[test]
    fn parameters_merge_key_by_key_and_true_keeps_them() {
        let first = built_in().with_layer(&json!({"rules": {"Gang Up": {"bonus": "+2"}}})).unwrap();
        let off = first.with_layer(&json!({"rules": {"gang_up": false}})).unwrap();
        let on = off.with_layer(&json!({"rules": {"gang-up": true}})).unwrap();
        assert!(first.is_on("gang_up") && !off.is_on("gang_up"));
        assert_eq!(json!(on.rules()["gang_up"]), json!({"enabled": true, "bonus": 2, "most": 3}));
    }

    #[test]
    fn a_change_inside_a_list_keeps_the_rest_of_the_list() {
        let changed = built_in().with_changes(&[Change::new("rules.core.levels[1].boxes", 3)]).unwrap();
        let boxes: Vec<&Value> =
            changed.rules()["core"]["levels"].as_array().unwrap().iter().map(|it| &it["boxes"]).collect();
        assert_eq!(boxes, [2, 3, 1]);
    }

    #[test]
    fn deleting_gear_in_use_names_its_users() {
        let problems = built_in().with_layer(&json!({"library": {"weapons": {"greatsword": null}}})).err().unwrap();
        assert!(problems.to_string().contains("Vahram"), "{problems}");
    }

    #[test]
    fn a_whole_ruleset_reads_back_and_a_rule_that_it_does_not_mention_is_off() {
        for ruleset in Rulesets::built_in().iter() {
            assert_eq!(ruleset.with_whole(&ruleset.to_json()).unwrap().to_json(), ruleset.to_json());
        }
        let mut older = built_in().to_json();
        older["rules"].as_object_mut().unwrap().remove("reach");
        assert!(!built_in().with_whole(&older).unwrap().is_on("reach"));
    }

    #[test]
    fn a_house_rule_with_a_blank_tag_is_refused() {
        let blank = json!({"house_rules": {"fury": {"when": {"tag": " ", "foe_tag": null}}}});
        let problems = built_in().with_layer(&blank).err().unwrap();
        assert_eq!(problems.to_string(), "house_rules.fury.when.tag: Enter a tag, or remove this.");
    }
}
