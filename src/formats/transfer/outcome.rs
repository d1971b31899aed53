//! Words what an import does, so that every value that it stores has been shown.

use serde_json::Value;

use super::Preview;
use super::headers::{Fields, Leaf, NAME, leaves};
use super::preview::Entry;
use crate::engine::Ruleset;
use crate::engine::names::{listed_up_to, quoted};
use crate::engine::rulebook::{Field, Kind, Record};
use crate::engine::ruleset::name_of;

const MOST_NAMED: usize = 5;

/// What a file gives for one kind.
pub struct Imported<'a> {
    pub fields: Fields<'a>,
    /// For each leaf, whether a column holds it.
    pub has_column: Vec<bool>,
    /// The key of each entry, and its place in the file.
    pub places: Vec<(String, String)>,
}

impl Imported<'_> {
    /// What a new entry gets for the fields that have no column.
    pub fn defaults(&self, ruleset: &Ruleset) -> Vec<String> {
        let missing = self.fields.leaves.iter().zip(&self.has_column).filter(|(_, has_column)| !**has_column);
        missing.filter_map(|(leaf, _)| labelled(leaf, &leaf.field.default, ruleset)).collect()
    }
}

pub struct Outcome<'a> {
    pub before: &'a Ruleset,
    pub after: &'a Ruleset,
    pub preview: &'a mut Preview,
}

impl Outcome<'_> {
    pub fn list_stats(&mut self) {
        let leaves = leaves(&self.after.spec().custom_stat_fields);
        for (key, stat) in self.after.custom_stats() {
            let was = self.before.custom_stats().get(key).map(|it| &**it);
            if was != Some(stat) {
                self.list(("custom_stats", key), "Own stats", leaves.iter(), was, stat);
            }
        }
    }

    pub fn list_entries(&mut self, imported: &Imported<'_>) {
        let kind = &imported.fields.kind.key;
        let given = imported.fields.leaves.iter().zip(&imported.has_column).filter(|it| *it.1).map(|it| it.0);
        for (key, place) in &imported.places {
            let was = self.before.library(kind).get(key).map(|it| &**it);
            self.list((kind, key), place, given.clone(), was, &self.after.library(kind)[key]);
        }
        given.for_each(|leaf| self.note_signs(imported, leaf));
    }

    fn list<'l>(
        &mut self,
        (kind, key): (&str, &str),
        place: &str,
        leaves: impl Iterator<Item = &'l Leaf<'l>>,
        was: Option<&Record>,
        now: &Record,
    ) {
        let detail = |leaf: &Leaf<'_>| {
            let (field, value) = (leaf.field, leaf.value_in(now));
            match was.map(|was| leaf.value_in(was)) {
                None => labelled(leaf, value, self.after),
                Some(old) if old == value || (old.is_null() && *value == field.default) => None,
                Some(old) => {
                    let (old, new) = (shown(field, old, self.before), shown(field, value, self.after));
                    Some(format!("{} {old} -> {new}", field.label.to_lowercase()))
                }
            }
        };
        let details: Vec<String> = leaves.filter_map(detail).collect();
        match was {
            None => self.preview.added += 1,
            Some(_) if details.is_empty() => return self.preview.unchanged += 1,
            Some(_) => self.preview.changed += 1,
        }
        let (kind, key, name, place) = (kind.to_owned(), key.to_owned(), name_of(now).to_owned(), place.to_owned());
        self.preview.entries.push(Entry { kind, key, name, place, added: was.is_none(), details });
    }

    /// Most games write what helps as a positive number. Where this one's entries are negative, the file may be wrong.
    fn note_signs(&mut self, imported: &Imported<'_>, leaf: &Leaf<'_>) {
        let kind = imported.fields.kind;
        let number = |entry: &Record| leaf.value_in(entry).as_f64().unwrap_or_default();
        let usual: Vec<f64> = self.before.built_in().library(&kind.key).values().map(|it| number(it)).collect();
        if usual.iter().any(|&it| it > 0.0) || 2 * usual.iter().filter(|&&it| it < 0.0).count() <= usual.len() {
            return;
        }
        let is_newly_positive = |key: &&String| {
            let now = number(&self.after.library(&kind.key)[*key]);
            now > 0.0 && self.before.library(&kind.key).get(*key).is_none_or(|was| number(was) != now)
        };
        let keys = imported.places.iter().map(|it| &it.0).filter(is_newly_positive);
        let names: Vec<String> = keys.map(|key| quoted(name_of(&self.after.library(&kind.key)[key]))).collect();
        if !names.is_empty() {
            let (Field { label, help, .. }, names) = (leaf.field, listed_up_to(names, MOST_NAMED));
            let note = format!("{label} is positive for {names}, and for no built-in {}. {help}", kind.singular);
            self.preview.notes.insert(0, note.trim_end().to_owned());
        }
    }
}

/// A value of a new entry, unless it is its name or no text at all.
fn labelled(leaf: &Leaf<'_>, value: &Value, ruleset: &Ruleset) -> Option<String> {
    let is_shown = leaf.path != NAME && value != "";
    is_shown.then(|| format!("{} {}", leaf.field.label.to_lowercase(), shown(leaf.field, value, ruleset)))
}

/// Gear goes by its name, since its key may be left from an earlier one.
fn shown(field: &Field, value: &Value, ruleset: &Ruleset) -> String {
    let (Kind::Ref { library } | Kind::Refs { library }) = &field.kind else { return field.show(value) };
    let keys = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let names: Option<Vec<&str>> =
        keys.iter().map(|key| Some(name_of(ruleset.library(library).get(key.as_str()?)?))).collect();
    names.filter(|names| !names.is_empty()).map_or_else(|| field.show(value), |names| names.join(", "))
}
