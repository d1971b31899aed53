//! What differs between two rulesets of one system: as a layer for the program, and in the game's words for people.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Ruleset, name_of};
use crate::engine::join_path;
use crate::engine::rulebook::{Field, Kind, Record};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Difference {
    pub path: String,
    /// Null for an entry that is added.
    pub before: Value,
    /// Null for an entry that is removed.
    pub after: Value,
    /// Such as "Sword: damage 4 -> 5".
    pub text: String,
}

impl Difference {
    /// Each field that differs between two records of `subject`, which is at `path`.
    pub fn between(fields: &[Field], before: &Record, after: &Record, path: &str, subject: &str) -> Vec<Self> {
        let mut found = Vec::new();
        for field in fields {
            let (Some(before), Some(after)) = (before.get(&field.key), after.get(&field.key)) else { continue };
            let (path, label) = (join_path(path, &field.key), field.label.to_lowercase());
            match (&field.kind, before, after) {
                _ if before == after => {}
                (Kind::Group { fields }, Value::Object(before), Value::Object(after)) => {
                    found.extend(Self::between(fields, before, after, &path, &format!("{subject}, {label}")));
                }
                _ => {
                    let text = match (field.key.as_str(), after) {
                        ("enabled", Value::Bool(true)) => format!("{subject}: off -> on"),
                        ("enabled", _) => format!("{subject}: on -> off"),
                        _ => format!("{subject}: {label} {} -> {}", field.show(before), field.show(after)),
                    };
                    found.push(Self { path, before: before.clone(), after: after.clone(), text });
                }
            }
        }
        found
    }
}

impl Ruleset {
    /// What changes in going from this ruleset to `after`.
    pub fn differences(&self, after: &Self) -> Vec<Difference> {
        let mut found = Vec::new();
        for rule in &self.spec.rules {
            let (old, new) = (&self.rules[&rule.key], &after.rules[&rule.key]);
            if old != new {
                found.extend(Difference::between(
                    &rule.fields(),
                    old,
                    new,
                    &join_path("rules", &rule.key),
                    &rule.title,
                ));
            }
        }
        found.extend(Difference::between(&self.spec.formulas, &self.formulas, &after.formulas, "formulas", "Formulas"));
        for (old, new) in self.collections().iter().zip(after.collections()) {
            let whole = |key: &str, before: Value, after: Value, record: &Record, verb: &str| Difference {
                path: join_path(&new.path, key),
                before,
                after,
                text: format!("{}: {} {verb}", name_of(record), new.noun),
            };
            for (key, record) in new.entries.iter() {
                match old.entries.get(key) {
                    None => found.push(whole(key, Value::Null, json!(record), record, "added")),
                    Some(was) if Arc::ptr_eq(was, record) => {}
                    Some(was) => {
                        found.extend(Difference::between(
                            new.fields,
                            was,
                            record,
                            &join_path(&new.path, key),
                            name_of(was),
                        ));
                    }
                }
            }
            let removed = old.entries.iter().filter(|(key, _)| !new.entries.contains_key(*key));
            found.extend(removed.map(|(key, record)| whole(key, json!(record), Value::Null, record, "removed")));
        }
        found
    }

    /// The smallest layer that gives `base` all that this ruleset has. It leaves alone the entries that only `base` has.
    pub fn additions_over(&self, base: &Self) -> Value {
        let mut layer = json!({});
        for (key, record) in self.rules.iter() {
            if let Some(edits) = switchable_edits(record, &base.rules[key]) {
                layer["rules"][key] = edits;
            }
        }
        for (key, source) in edits(&self.formulas, &base.formulas) {
            layer["formulas"][key] = source;
        }
        for (mine, theirs) in self.collections().iter().zip(base.collections()) {
            let changed = mine.entries.iter().filter_map(|(key, record)| {
                let edits = match theirs.entries.get(key) {
                    None => json!(record),
                    Some(was) if Arc::ptr_eq(was, record) => return None,
                    Some(was) if record.contains_key("enabled") => switchable_edits(record, was)?,
                    Some(was) => json!(Some(edits(record, was)).filter(|edits| !edits.is_empty())?),
                };
                Some((key, edits))
            });
            for (key, value) in changed {
                mine.path.split('.').fold(&mut layer, |place, step| &mut place[step])[key] = value;
            }
        }
        layer
    }
}

/// The members of `record` that `base` lacks or has otherwise.
pub(in crate::engine) fn edits(record: &Record, base: &Record) -> Record {
    let edit = |(key, value): (&String, &Value)| match (value, base.get(key)) {
        (value, Some(was)) if value == was => None,
        (Value::Object(inner), Some(Value::Object(was))) => {
            Some(edits(inner, was)).filter(|edits| !edits.is_empty()).map(|edits| (key.clone(), json!(edits)))
        }
        _ => Some((key.clone(), value.clone())),
    };
    record.iter().filter_map(edit).collect()
}

/// Edits to a rule always say whether it is on, since parameters alone would turn it on.
fn switchable_edits(record: &Record, base: &Record) -> Option<Value> {
    let mut changed = edits(record, base);
    if changed.is_empty() {
        return None;
    }
    changed.insert("enabled".to_owned(), record["enabled"].clone());
    Some(if changed.len() == 1 { record["enabled"].clone() } else { Value::Object(changed) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Rulesets;

    #[test]
    fn differences_are_in_the_games_words_and_the_layer_makes_them_again() {
        let built_in = Rulesets::built_in().first().clone();
        let layer = json!({
            "rules": {"gang_up": {"bonus": 2, "enabled": false}, "spillover": false},
            "library": {"weapons": {"sword": {"damage": 5}, "club": null}},
        });
        let edited = built_in.with_layer(&json!({"library": {"fighters": {"rabble": {"weapon": null}}}})).unwrap();
        let changed = edited.with_layer(&layer).unwrap();
        let texts: Vec<String> = edited.differences(&changed).into_iter().map(|it| it.text).collect();
        assert_eq!(
            texts,
            ["Spillover: on -> off", "Gang up: bonus per ally 1 -> 2", "Sword: damage 4 -> 5", "Club: weapon removed"]
        );
        let additions = json!({"rules": layer["rules"], "library": {"weapons": {"sword": {"damage": 5}}}});
        assert_eq!(changed.additions_over(&edited), additions);
    }
}
