//! Which library entries name which.

use std::sync::Arc;

use serde_json::Value;

use super::{Ruleset, name_of};
use crate::engine::Problems;
use crate::engine::names::listed_up_to;
use crate::engine::rulebook::{Field, Kind, Record};

const MOST_USERS_NAMED: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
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
        let mut users = Vec::new();
        for user_kind in &self.spec.library {
            let uses =
                |record| EntryId::named_by(&user_kind.fields, record).iter().any(|it| it.kind == kind && it.key == key);
            let using = self.library(&user_kind.key).iter().filter(|(_, record)| uses(record));
            users.extend(using.map(|(key, _)| EntryId { kind: user_kind.key.clone(), key: key.clone() }));
        }
        users
    }

    /// This ruleset with only the given library entries and mode.
    pub(in crate::engine) fn narrowed(&self, used: &[EntryId], mode: Option<&str>) -> Self {
        let mut narrowed = self.clone();
        for (kind, entries) in &mut narrowed.library {
            let keys = used.iter().filter(|id| id.kind == *kind);
            *entries =
                Arc::new(keys.filter_map(|id| Some((id.key.clone(), Arc::clone(entries.get(&id.key)?)))).collect());
        }
        Arc::make_mut(&mut narrowed.modes).retain(|key, _| Some(key.as_str()) == mode);
        narrowed
    }

    /// Finds the entries that `before` had, that are gone, and that something still needs.
    pub(super) fn check_deletions(&self, before: &Self, problems: &mut Problems) {
        if let Some(mode) =
            self.spec.default_mode.filter(|&it| before.modes.contains_key(it) && !self.modes.contains_key(it))
        {
            problems.add(format!("modes.{mode}"), "This is the default mode. Change it instead of deleting it.");
        }
        for (kind, entries) in &before.library {
            if Arc::ptr_eq(entries, &self.library[kind]) {
                continue;
            }
            let gone = entries.iter().filter(|(key, _)| !self.library(kind).contains_key(*key));
            for (key, entry) in gone {
                if problems.is_full() {
                    return;
                }
                if let Some(reason) = self.reason_to_keep(kind, key) {
                    problems.add(format!("library.{kind}.{key}"), format!("{} {reason}", name_of(entry)));
                }
            }
        }
    }

    fn reason_to_keep(&self, kind: &str, key: &str) -> Option<String> {
        let is_default =
            |field: &Field| matches!(&field.kind, Kind::Ref { library } if library == kind) && field.default == key;
        if self.spec.library.iter().flat_map(|kind| &kind.fields).any(is_default) {
            return Some("is what a fighter has by default. Change it instead of deleting it.".to_owned());
        }
        let users = self.users_of(kind, key);
        let names = listed_up_to(users.iter().map(|id| name_of(&self.library(&id.kind)[&id.key])), MOST_USERS_NAMED);
        (!users.is_empty()).then(|| format!("is used by {names}. Give them something else first."))
    }
}
