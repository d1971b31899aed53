//! Variants of one scenario, which share with it all that they do not change.
//!
//! A variant is what reading the scenario's JSON with the changes written in would give. Most changes can be laid over
//! the rules that the scenario already has, so that their cost does not depend on the size of its library.

use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::Scenario;
use crate::engine::names::normalize;
use crate::engine::rulebook::{Step, parse_path, value_at};
use crate::engine::ruleset::{GAME, SECTIONS};
use crate::engine::{Change, Problems, Rulesets};

/// A change to one of these can alter the meaning of any other rule or entry.
const FAR_REACHING: [&str; 4] = ["system", GAME, "standalone", "custom_stats"];

/// A scenario to make variants of.
pub struct Original {
    scenario: Scenario,
    json: Value,
    rulesets: Rulesets,
    /// The same fight again: `json` without its own rules, to be read over `with_own_rules`.
    encounter: Value,
    with_own_rules: Rulesets,
    spelled_out: OnceLock<Value>,
}

impl Original {
    /// `scenario` is what `json` gives when it is read over `rulesets`.
    pub fn new(scenario: Scenario, json: &Value, rulesets: &Rulesets) -> Self {
        let is_of_rules = |key: &str| key == "standalone" || SECTIONS.contains(&key);
        let members = json.as_object().into_iter().flatten().filter(|(key, _)| !is_of_rules(&normalize(key)));
        Self {
            encounter: members.map(|(key, value)| (key.clone(), value.clone())).collect(),
            with_own_rules: rulesets.with(&scenario.ruleset),
            scenario,
            json: json.clone(),
            rulesets: rulesets.clone(),
            spelled_out: OnceLock::new(),
        }
    }

    /// The scenario with some changes. If they reach the library, it keeps only the entries that it uses.
    pub fn variant(&self, changes: &[Change]) -> Result<Scenario, Problems> {
        let (json, rulesets) = if self.can_share_rules(changes) {
            (&self.encounter, &self.with_own_rules)
        } else {
            (&self.json, &self.rulesets)
        };
        let inherited = |steps: &[Step]| {
            let in_force = || value_at(self.spelled_out.get_or_init(|| self.scenario.spelled_out()), steps);
            value_at(&self.json, steps).filter(|own| own.is_array()).or_else(in_force).cloned()
        };
        let mut variant = Scenario::read(&written(json, changes, inherited)?, rulesets)?;
        if !variant.ruleset.shares_library_with(&self.scenario.ruleset) {
            variant = variant.without_unused_entries();
        }
        for (side, original) in variant.sides.iter_mut().zip(&self.scenario.sides) {
            for (group, same) in side.groups.iter_mut().zip(&original.groups).filter(|it| it.0.values == it.1.values) {
                group.values = Arc::clone(&same.values);
            }
        }
        Ok(variant)
    }

    /// About how many roster lines and library entries that variant has to read.
    pub fn records_to_read(&self, changes: &[Change]) -> usize {
        let entries = if self.can_share_rules(changes) { 0 } else { self.scenario.ruleset.library_size() };
        self.scenario.all_groups().count() + entries
    }

    fn can_share_rules(&self, changes: &[Change]) -> bool {
        changes.iter().all(|change| match parse_path(&change.path).as_deref() {
            Ok([Step::Key(section), ..]) if FAR_REACHING.contains(&section.as_str()) => false,
            Ok(steps @ [Step::Key(section), ..]) if SECTIONS.contains(&section.as_str()) => {
                !self.takes_back(steps, &change.value)
            }
            _ => true,
        })
    }

    /// Whether writing `value` takes back something that the scenario says, which no further layer could do.
    fn takes_back(&self, steps: &[Step], value: &Value) -> bool {
        let mut said = &self.json;
        for (depth, step) in steps.iter().enumerate() {
            match value_at(said, std::slice::from_ref(step)) {
                None => return false,
                Some(Value::Null) if depth + 1 < steps.len() || value.is_object() => return true,
                Some(inner) => said = inner,
            }
        }
        // A switch keeps a rule's parameters, and a null for the whole rule does not keep its switch.
        (said.is_object() && !value.is_boolean()) || (value.is_null() && steps.len() <= 2)
    }
}

/// A scenario's JSON with changes written into it. Read the result to check them.
pub fn apply_changes(scenario: &Value, changes: &[Change], rulesets: &Rulesets) -> Result<Value, Problems> {
    let whole = std::cell::LazyCell::new(|| Scenario::read(scenario, rulesets).map(|it| it.spelled_out()));
    written(scenario, changes, |steps| value_at(whole.as_ref().ok()?, steps).cloned())
}

fn written(json: &Value, changes: &[Change], inherited: impl Fn(&[Step]) -> Option<Value>) -> Result<Value, Problems> {
    let mut changed = json.clone();
    let mut problems = Problems::default();
    for change in changes {
        if let Err(message) = change.write(&mut changed, &inherited) {
            problems.add(change.path.chars().take(200).collect::<String>(), message);
        }
    }
    problems.or(changed)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn original(json: &Value, rulesets: &Rulesets) -> Original {
        Original::new(Scenario::read(json, rulesets).unwrap(), json, rulesets)
    }

    fn duel(fighters: usize) -> Value {
        let recruits: Value = (0..fighters).map(|number| (format!("recruit_{number}"), json!({}))).collect();
        json!({
            "sides": [{"fighters": [{"base": "kaveh", "weapon": "Dane axe"}]}, {"fighters": [{"base": "bandit"}]}],
            "Custom Stats": {"grit": {"default": 1}},
            "rules": {"gang_up": {"bonus": 2, "enabled": false}, "morale": true, "spillover": null},
            "formulas": {"toughness": "end + grit"},
            "house_rules": {"fury": {"amount": 2, "when": {"wounded": true}}},
            "library": {
                "fighters": recruits,
                "weapons": {"long_axe": {"name": "Dane axe", "damage": 6, "reach": 2}, "pike": {"damage": 1}},
            },
        })
    }

    #[test]
    fn a_variant_is_what_its_changed_json_gives() {
        let (json, rulesets) = (duel(2), Rulesets::built_in());
        let original = original(&json, &rulesets);
        let settings = original.scenario.settings();
        let mut paths: Vec<&str> = settings.iter().map(|setting| setting.path.as_str()).collect();
        paths.retain(|path| path.contains("long_axe") || path.contains("fury") || path.contains("gang_up"));
        paths.extend(["rules", "rules.gang_up", "rules.morale", "rules.spillover", "rules.core.levels[1].boxes"]);
        paths.extend(["house_rules.fury", "house_rules.fury.when", "house_rules.new", "formulas.toughness"]);
        paths.extend(["library.weapons", "library.weapons.long_axe", "library.fighters.kaveh.str", "standalone"]);
        paths.extend(["custom_stats.grit.default", "sides[0].fighters[0].str", "sides[1].fighters[0]", "max_rounds"]);
        let mut sound = 0;
        for path in paths {
            for value in [json!(null), json!(true), json!(false), json!(3), json!({})] {
                let changes = [Change::new(path, value)];
                let plainly = apply_changes(&json, &changes, &rulesets).and_then(|it| Scenario::read(&it, &rulesets));
                let [plainly, shared] = [plainly, original.variant(&changes)].map(|it| Some(it.ok()?.spelled_out()));
                sound += usize::from(plainly.is_some());
                assert_eq!(shared, plainly, "{changes:?}");
            }
        }
        assert!(sound > 100, "{sound}");
    }

    #[test]
    fn a_variant_costs_the_same_whatever_the_size_of_the_library() {
        let changes = [
            Change::new("sides[0].fighters[0].str", 3),
            Change::new("rules.gang_up", true),
            Change::new("house_rules.fury.amount", 3),
            Change::new("library.weapons.long_axe.damage", 7),
        ];
        let [small, large] = [1, 1000].map(|fighters| {
            let original = original(&duel(fighters), &Rulesets::built_in());
            allocation_counter::measure(|| drop(original.variant(&changes).unwrap())).bytes_total
        });
        assert!(large <= small + small / 10, "{small} bytes, and then {large}");
    }

    #[test]
    fn a_variant_that_reads_the_library_again_keeps_only_what_it_uses() {
        let original = original(&duel(100), &Rulesets::built_in());
        let changes = [Change::new("custom_stats.luckier", json!({}))];
        assert!(original.records_to_read(&changes) > 100);
        assert_eq!(original.variant(&changes).unwrap().ruleset.library("fighters").len(), 2);
    }
}
