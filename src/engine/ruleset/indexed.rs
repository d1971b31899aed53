//! Which entry a name means. Entries are found by name as quickly as by key.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::{Entries, name_of};
use crate::engine::names::normalize;

#[derive(Clone, Default, Serialize)]
#[serde(transparent)]
pub(super) struct Indexed {
    entries: Arc<Entries>,
    /// The keys of the entries with each normalized name. The first search makes it.
    #[serde(skip)]
    keys: Arc<OnceLock<HashMap<String, Vec<String>>>>,
}

impl Indexed {
    pub fn set(&mut self, entries: Arc<Entries>) {
        if !Arc::ptr_eq(&entries, &self.entries) {
            *self = Self { entries, keys: Arc::default() };
        }
    }

    /// A key spelled exactly comes first, since that is what stored data holds. Then comes a name, and only then a key
    /// spelled loosely, which may be what a renamed entry was once called.
    pub fn find(&self, name: &str) -> Option<&str> {
        let wanted = normalize(name);
        match self.entries.get_key_value(&wanted) {
            Some((key, entry)) if key == name || normalize(name_of(entry)) == wanted => Some(key),
            by_key => match self.namesakes(name) {
                [] => by_key.map(|(key, _)| key.as_str()),
                [only] => Some(only),
                _ => None,
            },
        }
    }

    /// The keys of the entries with this name.
    pub fn namesakes(&self, name: &str) -> &[String] {
        let keys = self.keys.get_or_init(|| {
            let mut keys: HashMap<String, Vec<String>> = HashMap::new();
            for (key, entry) in self.entries.iter() {
                keys.entry(normalize(name_of(entry))).or_default().push(key.clone());
            }
            keys
        });
        keys.get(&normalize(name)).map_or(&[], Vec::as_slice)
    }
}

impl Deref for Indexed {
    type Target = Arc<Entries>;

    fn deref(&self) -> &Arc<Entries> {
        &self.entries
    }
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
