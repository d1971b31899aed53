//! Which library entry a row of a file means: the one with its key, else the one with its name, else a new one.
//!
//! A name is never taken for a key, which may be left from what another entry was once called.

use std::collections::{HashMap, HashSet};

use crate::engine::names::{LONGEST_KEY, is_key, key_for, normalize, quoted};
use crate::engine::ruleset::{Entries, name_of};

/// A key made from a name, which `is_taken` denies. `fallback` serves for a name with no letter or digit.
pub fn free_key(name: &str, fallback: &str, is_taken: impl Fn(&str) -> bool) -> String {
    const ROOM_FOR_A_NUMBER: usize = 6;
    let stem = Some(key_for(name)).filter(|stem| is_key(stem)).unwrap_or_else(|| key_for(fallback));
    let short: String = stem.chars().take(LONGEST_KEY - ROOM_FOR_A_NUMBER).collect();
    let numbered = (2..).map(|number: u32| format!("{short}_{number}"));
    std::iter::once(stem).chain(numbered).find(|key| !is_taken(key)).unwrap_or_default()
}

pub struct Identities<'a> {
    existing: &'a Entries,
    /// The keys of the entries with each normalized name.
    by_name: HashMap<String, Vec<String>>,
    /// The keys that the file gives, which no new key may take.
    given: HashSet<String>,
    /// The place of the row that each key went to.
    claimed: HashMap<String, String>,
}

impl<'a> Identities<'a> {
    pub fn new<'g>(existing: &'a Entries, given: impl Iterator<Item = &'g str>) -> Self {
        let mut by_name: HashMap<String, Vec<String>> = HashMap::new();
        for (key, entry) in existing {
            by_name.entry(plain(name_of(entry))).or_default().push(key.clone());
        }
        Self { existing, by_name, given: given.map(normalize).collect(), claimed: HashMap::new() }
    }

    /// The key for the row at `place`. Its `key` or its `name` may be empty.
    pub fn claim(&mut self, key: &str, name: &str, place: &str) -> Result<String, String> {
        let key = match normalize(key) {
            key if is_key(&key) => key,
            empty if empty.is_empty() => self.key_of_name(name)?,
            _ => return Err(format!("{} cannot be a key. Use letters, digits and underscores.", quoted(key))),
        };
        if let Some(first) = self.claimed.get(&key) {
            let advice = "Remove one, or give each a name or key of its own.";
            return Err(format!("This is {} again, as in {}. {advice}", quoted(&key), first.to_lowercase()));
        }
        self.claimed.insert(key.clone(), place.to_owned());
        Ok(key)
    }

    fn key_of_name(&mut self, name: &str) -> Result<String, String> {
        let plain = plain(name);
        match self.by_name.get(&plain).map(Vec::as_slice) {
            _ if plain.is_empty() => Err("It has no name. Give it one, or choose the column that holds it.".to_owned()),
            Some([only]) => Ok(only.clone()),
            Some(_) => Err(format!("Several entries are called {}. Add a key column to say which.", quoted(name))),
            None => {
                let is_taken = |key: &str| {
                    self.existing.contains_key(key) || self.given.contains(key) || self.claimed.contains_key(key)
                };
                // The count keeps the search short when many names have no letters.
                let key = free_key(name, &format!("entry {}", self.claimed.len() + 1), is_taken);
                self.by_name.insert(plain, vec![key.clone()]);
                Ok(key)
            }
        }
    }
}

/// A name without the differences that a word processor makes.
fn plain(name: &str) -> String {
    normalize(&name.split_whitespace().collect::<Vec<_>>().join(" ").replace(['‘', '’'], "'").replace(['“', '”'], "\""))
}
