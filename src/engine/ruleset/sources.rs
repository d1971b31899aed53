//! Checks the abilities and written house rules that a layer changes, and remembers which entries each one names.
//!
//! One that is off may have faults. That lets it outlast an edit of its game, and it cannot be turned on until mended.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{EntryId, Ruleset};
use crate::engine::language::{self, Vocabulary};
use crate::engine::rulebook::{ABILITIES, Record, source_in};
use crate::engine::{Problems, join_path};

/// For each written rule that is sound, the library entries that its source names.
pub(super) type NamedInSources = HashMap<WrittenRule, Vec<EntryId>>;

/// An ability or a house rule, by its key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum WrittenRule {
    Ability(String),
    HouseRule(String),
}

impl WrittenRule {
    pub fn path(&self) -> String {
        match self {
            Self::Ability(key) => format!("library.{ABILITIES}.{key}"),
            Self::HouseRule(key) => format!("house_rules.{key}"),
        }
    }

    pub fn record_in<'a>(&self, ruleset: &'a Ruleset) -> Option<&'a Record> {
        let record = match self {
            Self::Ability(key) => ruleset.library(ABILITIES).get(key),
            Self::HouseRule(key) => ruleset.house_rules.get(key),
        };
        record.map(Arc::as_ref)
    }

    /// The entries that `source` names as this rule's, or its faults.
    pub fn check(&self, source: &str, vocabulary: &Vocabulary, ruleset: &Ruleset) -> Result<Vec<EntryId>, Problems> {
        let owner = if let Self::Ability(key) = self { key.clone() } else { self.path() };
        match language::check(&owner, source, vocabulary, ruleset) {
            Ok(rule) => Ok(rule.entries.into_iter().map(|(kind, key)| EntryId { kind, key }).collect()),
            Err(faults) => Err(language::problems(&join_path(&self.path(), "source"), faults)),
        }
    }

    fn source_in<'a>(&self, ruleset: &'a Ruleset) -> &'a str {
        self.record_in(ruleset).map_or("", source_in)
    }
}

impl Ruleset {
    /// Every house rule, whether or not it has a source, and then every ability.
    pub fn written_rules(&self) -> impl Iterator<Item = (WrittenRule, &Record)> {
        let house_rules = self.house_rules.iter().map(|(key, it)| (WrittenRule::HouseRule(key.clone()), &**it));
        house_rules.chain(self.library(ABILITIES).iter().map(|(key, it)| (WrittenRule::Ability(key.clone()), &**it)))
    }

    /// The library entries that a rule's source names.
    pub fn named_by(&self, rule: &WrittenRule) -> &[EntryId] {
        self.named_in_sources.get(rule).map_or(&[], Vec::as_slice)
    }

    pub(super) fn check_sources(&mut self, before: &Self, problems: &mut Problems) {
        let fields_changed = !Arc::ptr_eq(&self.spec, &before.spec);
        let abilities_changed = !Arc::ptr_eq(&self.library[ABILITIES], &before.library[ABILITIES]);
        if !fields_changed && !abilities_changed && Arc::ptr_eq(&self.house_rules, &before.house_rules) {
            return;
        }
        let reached = if fields_changed || abilities_changed { usize::MAX } else { self.house_rules.len() };
        let rules = || self.written_rules().take(reached);
        let rewritten: HashSet<WrittenRule> =
            rules().filter(|(rule, it)| source_in(it) != rule.source_in(before)).map(|it| it.0).collect();
        let is_rewritten =
            |id: &EntryId| id.kind == ABILITIES && rewritten.contains(&WrittenRule::Ability(id.key.clone()));
        let vocabulary = LazyCell::new(|| Vocabulary::of(self));
        let mut named = Arc::clone(&self.named_in_sources);
        for (rule, record) in rules() {
            let (source, is_on) = (source_in(record), record["enabled"] == true);
            let is_due = match self.named_in_sources.get(&rule) {
                _ if rewritten.contains(&rule) => true,
                Some(entries) => fields_changed || entries.iter().any(is_rewritten),
                None => !source.is_empty() && is_on,
            };
            if !is_due || problems.is_full() {
                continue;
            }
            // What ships must not stand in the way of a designer's edits. If they break it, it says so in a fight.
            let is_shipped = self.built_in.as_ref().is_some_and(|it| rule.source_in(it) == source);
            let entries = match source {
                "" => Ok(Vec::new()),
                _ if is_shipped => Ok(self.built_in().named_by(&rule).to_vec()),
                _ => rule.check(source, &vocabulary, self),
            };
            match entries {
                Ok(entries) => drop(Arc::make_mut(&mut named).insert(rule, entries)),
                Err(faults) => {
                    problems.extend(faults.into_iter().filter(|_| is_on));
                    Arc::make_mut(&mut named).remove(&rule);
                }
            }
        }
        self.named_in_sources = named;
    }
}
