//! Which entry a name means, and which library entries name which.

use std::sync::Arc;

use serde_json::Value;

use super::{Entries, Ruleset, name_of};
use crate::engine::Problems;
use crate::engine::names::{listed_up_to, normalize};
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

/// A key spelled exactly comes first, since that is what stored data holds. Then comes a name, and only then a key
/// spelled loosely, which may be what a renamed entry was once called.
pub(super) fn find_in<'a>(entries: &'a Entries, name: &str) -> Option<&'a str> {
    let wanted = normalize(name);
    match entries.get_key_value(&wanted) {
        Some((key, entry)) if key == name || normalize(name_of(entry)) == wanted => Some(key),
        by_key => match namesakes(entries, name)[..] {
            [] => by_key.map(|(key, _)| key.as_str()),
            [only] => Some(only),
            _ => None,
        },
    }
}

/// The keys of the entries with this name.
pub(super) fn namesakes<'a>(entries: &'a Entries, name: &str) -> Vec<&'a str> {
    let wanted = normalize(name);
    entries.iter().filter(|(_, entry)| normalize(name_of(entry)) == wanted).map(|(key, _)| key.as_str()).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::engine::Rulesets;

    #[test]
    fn a_name_wins_over_the_old_key_of_another_entry() {
        let weapons = json!({"axe": {"name": "Dane axe"}, "axe_2": {"name": "Axe"}});
        let modes = json!({"standard": {"name": "Old"}, "standard_2": {"name": "Standard"}});
        let ruleset =
            Rulesets::built_in().first().with_layer(&json!({"library": {"weapons": weapons}, "modes": modes})).unwrap();
        let found = ["Axe", " AXE", "Dane axe", "axe", "Axe 2"].map(|name| ruleset.find("weapons", name).unwrap());
        assert_eq!(found, ["axe_2", "axe_2", "axe", "axe", "axe_2"]);
        assert_eq!(
            [ruleset.find_mode("Standard"), ruleset.find_mode("standard")],
            [Some("standard_2"), Some("standard")]
        );

        let twice = ruleset.with_layer(&json!({"library": {"weapons": {"axe_3": {"name": "Axe"}}}})).unwrap();
        assert_eq!(twice.find("weapons", "Axe"), None);
        assert!(twice.unknown_entry("weapons", "Axe").ends_with("Those are axe_2 and axe_3."));
    }
}
