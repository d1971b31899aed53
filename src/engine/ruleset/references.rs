//! Which library entries name which.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::Value;

use super::{Ruleset, WrittenRule, name_of};
use crate::engine::Problems;
use crate::engine::names::listed_up_to;
use crate::engine::rulebook::{ABILITIES, Field, Kind, Record};

const MOST_USERS_NAMED: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct EntryId {
    pub kind: String,
    pub key: String,
}

impl EntryId {
    /// The entries that a record names.
    pub fn named_by(fields: &[Field], record: &Record) -> Vec<Self> {
        let mut named = Vec::new();
        for field in fields {
            if let (Kind::Ref { library } | Kind::Refs { library }, Some(value)) = (&field.kind, record.get(&field.key))
            {
                let keys = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                named.extend(
                    keys.iter()
                        .filter_map(Value::as_str)
                        .map(|key| Self { kind: library.clone(), key: key.to_owned() }),
                );
            }
        }
        named
    }
}

impl Ruleset {
    /// The library entries that name this one.
    pub fn users_of(&self, kind: &str, key: &str) -> Vec<EntryId> {
        let uses = |user: &EntryId| self.needs_of(user).iter().any(|it| it.kind == kind && it.key == key);
        self.entry_ids().filter(uses).collect()
    }

    fn entry_ids(&self) -> impl Iterator<Item = EntryId> {
        self.library.iter().flat_map(|(kind, it)| it.keys().map(|key| EntryId { kind: kind.clone(), key: key.clone() }))
    }

    /// The house rules, each with the entries that its source names.
    pub fn needs_of_house_rules(&self) -> impl Iterator<Item = (&String, &[EntryId])> {
        self.house_rules.keys().map(|key| (key, self.named_by(&WrittenRule::HouseRule(key.clone()))))
    }

    /// Some entries, then those that they name, and so on.
    pub(in crate::engine) fn with_all_they_need(&self, mut entries: IndexSet<EntryId>) -> Vec<EntryId> {
        let mut next = 0;
        while let Some(id) = entries.get_index(next) {
            entries.extend(self.needs_of(id));
            next += 1;
        }
        entries.into_iter().collect()
    }

    /// The other entries that one names, in its fields or in its source.
    pub fn needs_of(&self, id: &EntryId) -> Vec<EntryId> {
        if id.kind == ABILITIES {
            let named = self.named_by(&WrittenRule::Ability(id.key.clone()));
            return named.iter().filter(|it| *it != id).cloned().collect();
        }
        let entry = self.spec.kind(&id.kind).zip(self.library(&id.kind).get(&id.key));
        entry.map(|(kind, record)| EntryId::named_by(&kind.fields, record)).unwrap_or_default()
    }

    /// This ruleset with only the given library entries and modes.
    pub(in crate::engine) fn narrowed(&self, used: &[EntryId], modes: &[&str]) -> Self {
        let mut narrowed = self.clone();
        for (kind, indexed) in &mut narrowed.library {
            let (entries, keys) = (self.library(kind), used.iter().filter(|id| id.kind == *kind));
            let kept = keys.filter_map(|id| Some((id.key.clone(), Arc::clone(entries.get(&id.key)?))));
            indexed.set(Arc::new(kept.collect()));
        }
        let modes = modes.iter().filter_map(|&key| self.modes.get_key_value(key));
        narrowed.modes.set(Arc::new(modes.map(|(key, it)| (key.clone(), Arc::clone(it))).collect()));
        narrowed
    }

    /// Finds the entries that `before` had, that are gone, and that something still needs.
    pub(super) fn check_deletions(&self, before: &Self, problems: &mut Problems) {
        if let Some(mode) =
            self.spec.default_mode.filter(|&it| before.modes.contains_key(it) && !self.modes.contains_key(it))
        {
            problems.add(format!("modes.{mode}"), "This is the default mode. Change it instead of deleting it.");
        }
        let users = LazyCell::new(|| self.users_by_entry());
        for (kind, entries) in &before.library {
            if Arc::ptr_eq(entries, &self.library[kind]) {
                continue;
            }
            for (key, entry) in entries.iter().filter(|(key, _)| !self.library(kind).contains_key(*key)) {
                let users = users.get(&EntryId { kind: kind.clone(), key: key.clone() });
                if let Some(reason) = self.reason_to_keep(kind, key, users.map_or(&[], Vec::as_slice)) {
                    problems.add(format!("library.{kind}.{key}"), format!("{} {reason}", name_of(entry)));
                }
            }
        }
    }

    /// For each entry that others name, their names.
    fn users_by_entry(&self) -> HashMap<EntryId, Vec<&str>> {
        let mut users: HashMap<EntryId, Vec<&str>> = HashMap::new();
        let entries = self.entry_ids().map(|id| (&self.library(&id.kind)[&id.key], self.needs_of(&id)));
        let house_rules = self.needs_of_house_rules().map(|(key, needs)| (&self.house_rules[key], needs.to_vec()));
        for (record, needs) in entries.chain(house_rules) {
            HashSet::<EntryId>::from_iter(needs)
                .into_iter()
                .for_each(|id| users.entry(id).or_default().push(name_of(record)));
        }
        users
    }

    fn reason_to_keep(&self, kind: &str, key: &str, users: &[&str]) -> Option<String> {
        let is_default =
            |field: &Field| matches!(&field.kind, Kind::Ref { library } if library == kind) && field.default == key;
        if self.spec.library.iter().flat_map(|kind| &kind.fields).any(is_default) {
            return Some("is what a fighter has by default. Change it instead of deleting it.".to_owned());
        }
        let names = listed_up_to(users, MOST_USERS_NAMED);
        (!users.is_empty()).then(|| format!("is used by {names}. Give them something else first."))
    }
}
