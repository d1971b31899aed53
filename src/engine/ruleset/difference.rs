//! What differs between two rulesets of one system: as a layer for the program, and in the game's words for people.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Collection, Entries, GAME, Ruleset, contrast, contrast_texts, name_of};
use crate::engine::join_path;
use crate::engine::rulebook::{Field, Kind, PARAMETERS, Record, parameters_of, source_in};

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

/// Gathers the differences between two rulesets. Each pair has the earlier one first.
struct Comparison<'a> {
    rulesets: [&'a Ruleset; 2],
    found: Vec<Difference>,
}

impl Comparison<'_> {
    fn collections(&mut self, old: &Collection<'_>, new: &Collection<'_>) {
        let [old_labels, new_labels] = [old, new].map(|it| LazyCell::new(|| labels(it.entries)));
        let whole =
            |key: &str, before, after, text| Difference { path: join_path(&new.path, key), before, after, text };
        for (key, record) in new.entries.iter() {
            match old.entries.get(key) {
                None => {
                    let text = format!("{}: {} added", new_labels[key.as_str()], new.noun);
                    self.found.push(whole(key, Value::Null, json!(record), text));
                }
                Some(was) if Arc::ptr_eq(was, record) => {}
                Some(was) => {
                    self.records(
                        [old.fields, new.fields],
                        [was, record],
                        &join_path(&new.path, key),
                        &old_labels[key.as_str()],
                    );
                }
            }
        }
        for (key, record) in old.entries.iter().filter(|(key, _)| !new.entries.contains_key(*key)) {
            let mut text = format!("{}: {} removed", old_labels[key.as_str()], old.noun);
            if old.path == "custom_stats"
                && let Some(names) = self.rulesets[0].holders_of(key)
            {
                text += &format!(", and with it what {names} had in it");
            }
            self.found.push(whole(key, json!(record), Value::Null, text));
        }
    }

    /// A field that only one side has is told unless it is at its default, which comes and goes with the field.
    fn records(&mut self, fields: [&[Field]; 2], records: [&Record; 2], path: &str, subject: &str) {
        let gone = fields[0].iter().filter(|field| !records[1].contains_key(&field.key));
        for field in fields[1].iter().chain(gone) {
            let [before, after] = records.map(|record| record.get(&field.key));
            if field.kind == Kind::Parameters {
                self.parameters(records, &join_path(path, &field.key), subject);
            } else if before.unwrap_or(&field.default) != after.unwrap_or(&field.default) {
                let was = fields[0].iter().find(|old| old.key == field.key).unwrap_or(field);
                let values = [before, after].map(|value| value.unwrap_or(&Value::Null));
                self.values([was, field], values, join_path(path, &field.key), subject);
            }
        }
    }

    /// A parameter that follows its source is told by the source's own difference.
    fn parameters(&mut self, records: [&Record; 2], path: &str, subject: &str) {
        let declared = records.map(|record| parameters_of(source_in(record)));
        let gone = declared[0].iter().filter(|old| declared[1].iter().all(|new| new.key != old.key));
        for field in declared[1].iter().chain(gone) {
            let set = records.map(|record| &record[PARAMETERS][&field.key]);
            if set[0] != set[1] {
                let usual = |end: usize| declared[end].iter().find(|it| it.key == field.key).map(|it| &it.default);
                let values = [0, 1].map(|end| usual(end).filter(|_| set[end].is_null()).unwrap_or(set[end]));
                self.values([field; 2], values, join_path(path, &field.key), subject);
            }
        }
    }

    fn values(&mut self, [was, field]: [&Field; 2], values: [&Value; 2], path: String, subject: &str) {
        let label = field.label.to_lowercase();
        let text = match (&was.kind, &field.kind, values) {
            (Kind::Group { fields: old }, Kind::Group { fields }, [Value::Object(before), Value::Object(after)]) => {
                return self.records([old, fields], [before, after], &path, &format!("{subject}, {label}"));
            }
            (
                Kind::Table { columns: old, .. },
                Kind::Table { columns, .. },
                [Value::Array(before), Value::Array(after)],
            ) if before.len() == after.len() => {
                let rows = before.iter().filter_map(Value::as_object).zip(after.iter().filter_map(Value::as_object));
                for (index, (before, after)) in rows.enumerate() {
                    let subject = format!("{subject}, {label} row {}", index + 1);
                    self.records([old, columns], [before, after], &format!("{path}[{index}]"), &subject);
                }
                return;
            }
            (.., [_, Value::Bool(is_on)]) if field.key == "enabled" => {
                format!("{subject}: {}", if *is_on { "off -> on" } else { "on -> off" })
            }
            _ => format!("{subject}: {label} {}", contrast(field, values, self.rulesets)),
        };
        self.found.push(Difference { path, before: values[0].clone(), after: values[1].clone(), text });
    }
}

/// Each entry's name, with its key if another has the same name.
pub fn labels(entries: &Entries) -> HashMap<&str, String> {
    let mut counts = HashMap::new();
    entries.values().for_each(|entry| *counts.entry(name_of(entry)).or_insert(0) += 1);
    let label = |key: &str, name: &str| if counts[name] > 1 { format!("{name} ({key})") } else { name.to_owned() };
    entries.iter().map(|(key, entry)| (key.as_str(), label(key, name_of(entry)))).collect()
}

impl Ruleset {
    /// What changes in going from this ruleset to `after`, cell by cell.
    pub fn differences(&self, after: &Self) -> Vec<Difference> {
        let mut comparison = Comparison { rulesets: [self, after], found: Vec::new() };
        if !self.is_same_game(after) {
            let [old, new] = [self, after].map(|it| it.system.source().unwrap_or_default());
            let text = format!("{}, the game's file: {}", self.spec.title, contrast_texts(old, new));
            comparison.found.push(Difference { path: GAME.to_owned(), before: json!(old), after: json!(new), text });
        }
        for (rule, later) in self.spec.rules.iter().filter_map(|rule| Some((rule, after.spec.rule(&rule.key)?))) {
            let (old, new) = (&self.rules[&rule.key], &after.rules[&rule.key]);
            if old != new {
                comparison.records(
                    [&rule.fields(), &later.fields()],
                    [old, new],
                    &join_path("rules", &rule.key),
                    &rule.title,
                );
            }
        }
        let formulas = [self, after].map(|it| it.spec.formulas.as_slice());
        comparison.records(formulas, [&self.formulas, &after.formulas], "formulas", "Formulas");
        let (collections, none) = ([self, after].map(Self::collections), Arc::default());
        let paths: IndexSet<&String> = collections.iter().flatten().map(|it| &it.path).collect();
        for path in paths {
            match collections.each_ref().map(|all| all.iter().find(|it| it.path == *path)) {
                [Some(old), Some(new)] => comparison.collections(old, new),
                [Some(old), None] => comparison.collections(old, &Collection { entries: &none, ..old.clone() }),
                [None, Some(new)] => comparison.collections(&Collection { entries: &none, ..new.clone() }, new),
                [None, None] => {}
            }
        }
        comparison.found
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
        // The layer's stats reach the entries of `base` before its entries do.
        let reached = base.with_custom_stats(&json!(self.custom_stats));
        let base = Self { custom_stats: Arc::clone(&base.custom_stats), ..reached };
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
    use crate::engine::{Change, Rulesets};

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

    fn texts(layers: &[Value; 2]) -> Vec<String> {
        let before = Rulesets::built_in().first().with_layer(&layers[0]).unwrap();
        before.differences(&before.with_layer(&layers[1]).unwrap()).into_iter().map(|it| it.text).collect()
    }

    #[test]
    fn a_table_differs_by_its_cells_and_by_the_rows_that_come_and_go() {
        let built_in = Rulesets::built_in().first().clone();
        let change = Change::new("rules.core.levels[1].boxes", 3);
        let [only] = &built_in.differences(&built_in.with_changes(std::slice::from_ref(&change)).unwrap())[..] else {
            panic!()
        };
        assert_eq!(Change::new(&only.path, only.after.clone()), change);
        assert!(only.text.ends_with(" row 2: boxes 2 -> 3"), "{}", only.text);

        let mut levels = built_in.rules()["core"]["levels"].as_array().unwrap().clone();
        levels.remove(1);
        let [told] = &texts(&[json!({}), json!({"rules": {"core": {"levels": levels}}})])[..] else { panic!() };
        assert!(told.contains(" row 2 (") && told.ends_with(") removed") && !told.contains("critical"), "{told}");
    }

    #[test]
    fn entries_go_by_their_present_names_and_namesakes_by_their_keys_too() {
        let weapons = json!({"axe": {"name": "Dane axe"}, "axe_2": {"name": "Axe"}, "axe_3": {"name": "Axe"}});
        let armed = |a, b| json!({"kaveh": {"weapon": a}, "roshan": {"weapon": b}});
        let before = json!({"library": {"weapons": weapons, "fighters": armed("axe", "axe_2")}});
        let after = json!({"library": {"weapons": {"axe_2": {"notes": "x"}}, "fighters": armed("axe_2", "axe_3")}});
        let expected = [
            "Kaveh: weapon Dane axe -> Axe",
            "Roshan: weapon Axe (axe_2) -> Axe (axe_3)",
            r#"Axe (axe_2): notes "" -> "x""#,
        ];
        assert_eq!(texts(&[before, after]), expected);
    }
}
