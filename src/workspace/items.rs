//! A workspace seen as named items: reading one, finding those that differ, and setting several at once.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::games::as_item;
use super::{GAMES, PARTIES, PROMPTS, SCENARIOS, Shelf, TARGETS, Workspace};
use crate::engine::names::quoted;
use crate::engine::ruleset::Entries;
use crate::engine::{Problems, Ruleset};

/// The revision of an item that does not exist.
pub const ABSENT: &str = "new";

/// The revision of each of some items, by the item's name.
pub type Revisions = BTreeMap<String, String>;

/// One item before and after an edit. Null stands for one that does not exist.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemChange {
    pub item: String,
    pub before: Value,
    pub after: Value,
}

impl ItemChange {
    /// The same change, without the members that it leaves alone.
    pub fn trimmed(mut self) -> Self {
        if let (Value::Object(before), Value::Object(after)) = (&mut self.before, &mut self.after) {
            let same: Vec<String> = before.keys().filter(|&key| before.get(key) == after.get(key)).cloned().collect();
            before.retain(|key, _| !same.contains(key));
            after.retain(|key, _| !same.contains(key));
        }
        self
    }
}

/// 64 bits of a hash, as 16 hexadecimal digits.
pub fn short_hash(text: &str) -> String {
    Sha256::digest(text)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Whether an item belongs to a part.
pub fn is_in(item: &str, part: &str) -> bool {
    item.strip_prefix(part).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Workspace {
    pub fn item(&self, item: &str) -> Option<Value> {
        let (collection, key) = item.rsplit_once('.')?;
        match collection {
            GAMES => self.games.get(key).map(|it| json!(it)),
            PARTIES => self.parties.get(key).map(|it| json!(it)),
            SCENARIOS => self.scenarios.get(key).map(|it| json!(it)),
            TARGETS => self.targets.get(key).map(|it| json!(it)),
            PROMPTS => self.prompts.get(key).map(|it| json!(it)),
            _ if self.locate(item).is_none() => {
                let (game, path) = item.split_once('.')?;
                let set_aside = &self.games.get(game)?.set_aside;
                path.split('.').try_fold(set_aside, |layer, step| layer.get(step)).cloned().map(as_item)
            }
            _ => match self.locate(collection)? {
                (ruleset, "formulas") => ruleset.formulas().get(key).cloned(),
                (ruleset, path) => collections(ruleset).find(|it| it.0 == path)?.1.get(key).map(|it| json!(it)),
            },
        }
    }

    /// A mark that changes whenever the item does. It is a hash of the value, so it also outlasts a restart.
    pub fn revision(&self, item: &str) -> String {
        let Some(mut value) = self.item(item) else { return ABSENT.to_owned() };
        value.sort_all_objects();
        short_hash(&value.to_string())
    }

    /// Every item that `after` has otherwise.
    pub fn changes_to(&self, after: &Self) -> Vec<ItemChange> {
        let mut changes = Vec::new();
        compare(GAMES, &self.games, &after.games, &mut changes);
        for key in self.games_unlike(after) {
            compare(key, &self.items_of_game(key), &after.items_of_game(key), &mut changes);
        }
        for (old, new) in self.rulesets.iter().filter_map(|old| Some((old, after.rulesets.counterpart(old)?))) {
            let system = &old.spec().key;
            for ((path, old), (_, new)) in collections(old).zip(collections(new)) {
                compare(&format!("{system}.{path}"), old, new, &mut changes);
            }
            compare(&format!("{system}.formulas"), &formulas(old), &formulas(new), &mut changes);
        }
        compare(PARTIES, &self.parties, &after.parties, &mut changes);
        compare(SCENARIOS, &self.scenarios, &after.scenarios, &mut changes);
        compare(TARGETS, &self.targets, &after.targets, &mut changes);
        compare(PROMPTS, &self.prompts, &after.prompts, &mut changes);
        changes
    }

    pub fn remove(&mut self, item: &str) -> Result<(), Problems> {
        self.set_items(vec![(item.to_owned(), Value::Null)])
    }

    /// Puts a part back as it was shipped, which deletes what the designer added to it.
    pub fn reset(&mut self, part: &str) -> Result<(), Problems> {
        self.take_from(Self::built_in(), &[part.to_owned()])
    }

    /// Makes some parts what they are in `source`, and also brings whatever they need that is missing here.
    pub fn take_from(&mut self, source: &Self, parts: &[String]) -> Result<(), Problems> {
        let mut problems = Problems::default();
        for part in parts.iter().filter(|part| !self.has_part(part) && !source.has_part(part)) {
            let message = format!("There is no {}. Name a part like \"targets\", or one item.", quoted(part));
            problems.add("parts", message);
        }
        problems.or(())?;
        // A game's file and its contents go together.
        let is_wanted = |item: &str| {
            let first = item.split('.').next().unwrap_or_default();
            let game = [self, source].iter().any(|it| it.games.contains_key(first)).then(|| format!("{GAMES}.{first}"));
            let file_of = item.strip_prefix(GAMES).and_then(|rest| rest.strip_prefix('.'));
            parts.iter().any(|part| {
                is_in(item, part) || game.as_ref().is_some_and(|game| is_in(game, part)) || file_of == Some(part)
            })
        };
        let wanted = self.changes_to(source).into_iter().filter(|change| is_wanted(&change.item));
        let mut items: indexmap::IndexMap<String, Value> = wanted.map(|change| (change.item, change.after)).collect();
        let mut next = 0;
        while let Some((item, _)) = items.get_index(next) {
            let missing = source.needs_of(item).into_iter().filter(|needed| self.item(needed).is_none());
            items.extend(missing.filter_map(|needed| source.item(&needed).map(|value| (needed, value))));
            next += 1;
        }
        self.set_items(items.into_iter().collect())
    }

    /// Gives each item exactly a value that it once had, or deletes it if that is null.
    pub fn set_items(&mut self, mut items: Vec<(String, Value)>) -> Result<(), Problems> {
        self.set_games(&mut items)?;
        let (mut layers, mut shelved) = (BTreeMap::new(), Vec::new());
        for (item, value) in items {
            match self.locate(&item) {
                Some((ruleset, path)) => {
                    place(layers.entry(ruleset.spec().key.clone()).or_insert(json!({})), path, value);
                }
                None => shelved.push((item, value)),
            }
        }
        for ruleset in self.rulesets.clone().iter() {
            if let Some(layer) = layers.remove(&ruleset.spec().key) {
                self.set_ruleset(&ruleset.with_items(layer)?);
            }
        }
        for (item, value) in &shelved {
            self.set_shelved(item, value).map_err(|problems| problems.under(item))?;
        }
        // Checking leaves out whatever equals a present default, which may not be the default of their time.
        self.fill_shelves(&shelved)
    }

    /// What belongs to an own game is kept even if it cannot run, since that game may have a fault or have changed.
    pub(super) fn set_shelved(&mut self, item: &str, value: &Value) -> Result<(), Problems> {
        match self.set_checked(item, value) {
            Err(_) if value["system"].as_str().is_some_and(|key| self.games.contains_key(key)) => {
                self.fill_shelves(&[(item.to_owned(), value.clone())])
            }
            checked => checked,
        }
    }

    fn set_checked(&mut self, item: &str, value: &Value) -> Result<(), Problems> {
        match (item.split_once('.').unwrap_or_default(), value) {
            ((PARTIES, key), Value::Null) => drop(self.parties.shift_remove(key)),
            ((SCENARIOS, key), Value::Null) => drop(self.scenarios.shift_remove(key)),
            ((TARGETS, key), Value::Null) => drop(self.targets.shift_remove(key)),
            ((PROMPTS, key), Value::Null) => drop(self.prompts.shift_remove(key)),
            ((PARTIES, key), json) => self.put_party(key, json)?,
            ((SCENARIOS, key), json) => self.put_scenario(key, json)?,
            ((TARGETS, key), json) => self.put_target(key, json)?,
            ((PROMPTS, key), Value::String(text)) => self.put_prompt(key, text)?,
            ((PROMPTS, _), _) => return Err(Problems::one("", "A prompt is text, in quotes.")),
            _ => return Err(Problems::one("", "The workspace has no such item.")),
        }
        Ok(())
    }

    /// The ruleset that an item belongs to, and the item's path within it.
    pub(super) fn locate<'a>(&self, item: &'a str) -> Option<(&Ruleset, &'a str)> {
        let (system, path) = item.split_once('.')?;
        Some((self.rulesets.iter().find(|ruleset| ruleset.spec().key == system)?, path))
    }

    fn has_part(&self, part: &str) -> bool {
        let in_ruleset = |ruleset: &Ruleset| {
            let mut paths = collections(ruleset).map(|it| it.0).chain(["formulas".to_owned()]);
            paths.any(|path| is_in(&format!("{}.{path}", ruleset.spec().key), part))
        };
        let is_prompt = is_in(part, PROMPTS);
        let is_shelf = [GAMES, PARTIES, SCENARIOS, TARGETS].contains(&part) || self.games.contains_key(part);
        is_prompt || is_shelf || self.rulesets.iter().any(in_ruleset) || self.item(part).is_some()
    }
}

/// A ruleset's collections of records, by path.
fn collections(ruleset: &Ruleset) -> impl Iterator<Item = (String, &Entries)> {
    let rules = [
        ("custom_stats", ruleset.custom_stats()),
        ("rules", ruleset.rules()),
        ("modes", ruleset.modes()),
        ("house_rules", ruleset.house_rules()),
    ];
    let library =
        ruleset.spec().library.iter().map(|kind| (format!("library.{}", kind.key), ruleset.library(&kind.key)));
    rules.into_iter().map(|(path, entries)| (path.to_owned(), entries)).chain(library)
}

fn formulas(ruleset: &Ruleset) -> Shelf<Value> {
    ruleset.formulas().iter().map(|(key, source)| (key.clone(), Arc::new(source.clone()))).collect()
}

fn compare<T: PartialEq + Serialize>(path: &str, old: &Shelf<T>, new: &Shelf<T>, changes: &mut Vec<ItemChange>) {
    let change = |(item, before, after)| ItemChange { item, before: json!(before), after: json!(after) };
    changes.extend(differing(path, old, new).map(change));
}

/// The items of a collection that differ, with what each was and is.
pub(super) fn differing<'a, T: PartialEq>(
    path: &'a str,
    old: &'a Shelf<T>,
    new: &'a Shelf<T>,
) -> impl Iterator<Item = (String, Option<&'a T>, Option<&'a T>)> {
    new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))).filter_map(move |key| {
        let (before, after) = (old.get(key).map(Arc::as_ref), new.get(key).map(Arc::as_ref));
        let is_same = before.zip(after).is_some_and(|(before, after)| std::ptr::eq(before, after) || before == after);
        (!is_same).then(|| (format!("{path}.{key}"), before, after))
    })
}

/// Writes a value into a layer, at a path of keys.
pub(super) fn place(layer: &mut Value, path: &str, value: Value) {
    let mut place = layer;
    for key in path.split('.') {
        if !place.is_object() {
            *place = json!({});
        }
        place = &mut place[key];
    }
    *place = value;
}
