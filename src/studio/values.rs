//! An entry's values in words.

use serde_json::Value;

use crate::engine::rulebook::{Field, Kind};
use crate::engine::ruleset::name_of;
use crate::engine::{Record, Ruleset};
use crate::formats::transfer::Leaf;

/// Each of these fields that a record sets, with its label: "Reach 2", "Traits: long, brace".
pub fn stated(ruleset: &Ruleset, leaves: &[Leaf<'_>], record: &Record) -> Vec<String> {
    let statement = |leaf: &Leaf<'_>| match (leaf.value_in(record), &leaf.field.label) {
        (value, _) if *value == leaf.field.default => None,
        (Value::Bool(true), label) => Some(label.clone()),
        (Value::Number(number), label) => Some(format!("{label} {number}")),
        (value, label) => {
            let words = Some(in_words(ruleset, leaf.field, value)).filter(|words| !words.is_empty());
            Some(format!("{label}: {}", words.unwrap_or_else(|| leaf.field.show(value))))
        }
    };
    leaves.iter().filter_map(statement).collect()
}

/// A value with its keys as names. It is empty for nothing.
pub fn in_words(ruleset: &Ruleset, field: &Field, value: &Value) -> String {
    match (value, &field.kind) {
        (Value::Null | Value::Bool(false), _) => String::new(),
        (Value::Array(items), kind) if !matches!(kind, Kind::Table { .. }) => {
            items.iter().map(|item| in_words(ruleset, field, item)).collect::<Vec<_>>().join(", ")
        }
        (Value::String(key), Kind::Ref { library } | Kind::Refs { library }) => {
            ruleset.library(library).get(key).map_or(key.as_str(), |entry| name_of(entry)).to_owned()
        }
        (Value::String(key), Kind::Choice { options } | Kind::Choices { options }) => {
            options.iter().find(|option| option.key == *key).map_or(key, |option| &option.label).clone()
        }
        _ => field.show(value),
    }
}
