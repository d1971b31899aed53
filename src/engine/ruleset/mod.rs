//! One system's rules, formulas, modes, house rules and library, checked and with every default spelled out.
//!
//! Settings come in layers: the built-ins, then the workspace's edits, then a scenario. A layer has the shape of
//! [`Ruleset::to_json`], with only what it changes. Entries are shared, so that a copy costs next to nothing.

mod contrast;
#[cfg(test)]
mod cost_tests;
mod custom_stats;
mod difference;
mod indexed;
mod layer;
mod own_game;
mod references;
#[cfg(test)]
mod source_tests;
mod sources;

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub use contrast::{align, contrast, contrast_texts};
pub(in crate::engine) use difference::edits;
pub use difference::{Difference, labels};
use indexed::Indexed;
pub use own_game::{Loss, Refit, Renamed};
pub use references::EntryId;
use sources::NamedInSources;
pub use sources::WrittenRule;

use super::rulebook::{Field, Formula, Record, Spec, typed};
use super::system::{Sheet, Sheets};
use super::{Problems, System, names, shipped_systems};

/// The keys of a layer, in the order in which they are read.
pub const SECTIONS: [&str; 6] = ["custom_stats", "rules", "formulas", "modes", "house_rules", "library"];

/// The key under which a scenario carries the file of a designer's own game.
pub const GAME: &str = "game";

/// Records by key.
pub type Entries = IndexMap<String, Arc<Record>>;

#[derive(Clone)]
pub struct Ruleset {
    system: Arc<dyn System>,
    /// The system as it ships, or none if this is that.
    built_in: Option<Arc<Self>>,
    spec: Arc<Spec>,
    custom_stats: Arc<Entries>,
    rules: Arc<Entries>,
    formulas: Arc<Record>,
    modes: Indexed,
    house_rules: Arc<Entries>,
    library: IndexMap<String, Indexed>,
    named_in_sources: Arc<NamedInSources>,
    /// Whether its game is a designer's own file, which whatever is to run elsewhere has to carry.
    is_own_game: bool,
}

/// A ruleset for every system.
#[derive(Clone)]
pub struct Rulesets {
    playable: Vec<Ruleset>,
    /// The keys of the designer's games that have faults.
    faulty: Vec<String>,
}

static BUILT_IN: LazyLock<Rulesets> = LazyLock::new(|| {
    // A test shows that the built-in data is free of faults.
    let playable = shipped_systems().into_iter().map(|it| Ruleset::read_built_in(it, &mut Problems::default()));
    Rulesets { playable: playable.collect(), faulty: Vec::new() }
});

impl Rulesets {
    pub fn built_in() -> Self {
        BUILT_IN.clone()
    }

    /// The built-in rules of the game with this key, if one ships.
    pub fn shipped(system: &str) -> Result<&'static Ruleset, String> {
        BUILT_IN.get(system)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Ruleset> {
        self.playable.iter()
    }

    /// The ruleset of the default system.
    pub fn first(&self) -> &Ruleset {
        &self.playable[0]
    }

    /// The ruleset of the system with this key, or the message for an unknown one.
    pub fn get(&self, system: &str) -> Result<&Ruleset, String> {
        let wanted = names::normalize(system);
        if self.faulty.contains(&wanted) {
            return Err(format!("The game {} has a fault. Mend its file under Games.", names::quoted(&wanted)));
        }
        let found = self.iter().find(|ruleset| ruleset.spec.key == wanted);
        found.ok_or_else(|| names::unknown("system", system, self.iter().map(|ruleset| ruleset.spec.key.as_str())))
    }

    /// These, with `ruleset` in place of its system's, or else after them.
    pub fn with(&self, ruleset: &Ruleset) -> Self {
        let place = self.iter().position(|it| it.spec.key == ruleset.spec.key).unwrap_or(self.playable.len());
        let mut changed = self.without(&ruleset.spec.key);
        changed.playable.insert(place, ruleset.clone());
        changed
    }

    /// These, without one of the designer's own games.
    pub fn without(&self, system: &str) -> Self {
        Self {
            playable: self.iter().filter(|it| it.spec.key != system).cloned().collect(),
            faulty: self.faulty.iter().filter(|key| *key != system).cloned().collect(),
        }
    }

    /// The same, but whoever asks for that game is told that it has a fault.
    pub fn with_faulty(&self, system: &str) -> Self {
        let mut changed = self.without(system);
        changed.faulty.push(system.to_owned());
        changed
    }

    /// The one that has the same game as `ruleset`.
    pub fn counterpart(&self, ruleset: &Ruleset) -> Option<&Ruleset> {
        self.iter().find(|it| it.is_same_game(ruleset))
    }
}

impl Ruleset {
    pub fn system(&self) -> &dyn System {
        &*self.system
    }

    /// The system's spec, with this ruleset's custom stats in it.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The built-in ruleset of the same system.
    pub fn built_in(&self) -> &Self {
        self.built_in.as_deref().unwrap_or(self)
    }

    /// The same as a start for layers, after which it still knows what was built in.
    pub(in crate::engine) fn reset(&self) -> Self {
        Self { built_in: self.built_in.clone(), ..self.built_in().clone() }
    }

    pub fn custom_stats(&self) -> &Entries {
        &self.custom_stats
    }

    /// Each holds `enabled` and the rule's parameters.
    pub fn rules(&self) -> &Entries {
        &self.rules
    }

    pub fn formulas(&self) -> &Record {
        &self.formulas
    }

    pub fn modes(&self) -> &Entries {
        &self.modes
    }

    pub fn house_rules(&self) -> &Entries {
        &self.house_rules
    }

    /// The library's entries of one kind; none if there is no such kind.
    pub fn library(&self, kind: &str) -> &Entries {
        static NONE: LazyLock<Entries> = LazyLock::new(Entries::new);
        self.library.get(kind).map_or(&NONE, |entries| entries)
    }

    /// The number of entries of all kinds.
    pub fn library_size(&self) -> usize {
        self.library.values().map(|it| it.len()).sum()
    }

    /// Whether the two hold the very same library, and not a copy.
    pub(in crate::engine) fn shares_library_with(&self, other: &Self) -> bool {
        let is_shared = |(mine, theirs): (&Indexed, &Indexed)| Arc::ptr_eq(mine, theirs);
        self.library.values().zip(other.library.values()).all(is_shared)
    }

    /// The key of the library entry that a typed key or name means.
    pub fn find(&self, kind: &str, name: &str) -> Option<&str> {
        self.library.get(kind)?.find(name)
    }

    /// The key of the mode that a typed key or name means.
    pub fn find_mode(&self, name: &str) -> Option<&str> {
        self.modes.find(name)
    }

    /// The message for a name that [`find`](Self::find) does not know.
    pub fn unknown_entry(&self, kind: &str, name: &str) -> String {
        let what = self.spec.kind(kind).map_or(kind, |kind| &kind.singular);
        if let keys @ [_, _, ..] = self.library.get(kind).map_or(&[][..], |it| it.namesakes(name)) {
            let (name, keys) = (names::quoted(name), names::listed_up_to(keys, 5));
            return format!("More than one {what} is called {name}. Rename one, or give its key. Those are {keys}.");
        }
        if self.built_in().find(kind, name).is_some_and(|key| !self.library(kind).contains_key(key)) {
            let name = names::quoted(name);
            return format!("The {what} {name} was deleted from the library. Choose another, or bring it back.");
        }
        let message = names::unknown(what, name, self.library(kind).keys().map(String::as_str));
        let mut others = BUILT_IN.iter().filter(|other| other.spec.key != self.spec.key);
        match others.find(|other| other.library(kind).contains_key(&names::normalize(name))) {
            Some(other) => {
                format!("{message} That name belongs to {}, and this is {}.", other.spec.title, self.spec.title)
            }
            None => format!("{message} If it was deleted from the library, the journal can bring it back."),
        }
    }

    pub fn is_on(&self, rule: &str) -> bool {
        self.rules.get(rule).is_some_and(|record| record["enabled"] == json!(true))
    }

    /// A rule's parameters if it is on, as the struct that mirrors them.
    pub fn params<T: DeserializeOwned>(&self, rule: &str) -> Result<Option<T>, Problems> {
        let record = self.rules.get(rule).filter(|_| self.is_on(rule));
        record.map(|record| typed(record, &format!("rules.{rule}"))).transpose()
    }

    /// A formula, parsed over the spec's variables.
    pub fn formula(&self, key: &str) -> Result<Formula, Problems> {
        let variables: Vec<&str> = self.spec.variables.iter().map(|variable| variable.key.as_str()).collect();
        let source = self.formulas.get(key).and_then(Value::as_str).unwrap_or_default();
        Formula::parse(source, &variables).map_err(|error| Problems::one(format!("formulas.{key}"), error.to_string()))
    }

    /// The stat block of a library fighter or of a scenario's group.
    pub fn sheet(&self, fighter: &Record) -> Result<Sheet, Problems> {
        self.sheets()(fighter)
    }

    /// The quicker way to the sheets of many fighters.
    pub fn sheets(&self) -> Sheets<'_> {
        self.system.sheets(self).unwrap_or_else(|problems| Box::new(move |_: &Record| Err(problems.clone())))
    }

    /// The whole ruleset, as a layer that leaves nothing to a default.
    pub fn to_json(&self) -> Value {
        json!({
            "custom_stats": self.custom_stats,
            "rules": self.rules,
            "formulas": self.formulas,
            "modes": self.modes,
            "house_rules": self.house_rules,
            "library": self.library,
        })
    }

    /// Every collection of records, with its path and what its records' fields are.
    fn collections(&self) -> Vec<Collection<'_>> {
        let spec = &*self.spec;
        let collection =
            |path: &str, noun, entries, fields| Collection { path: path.to_owned(), noun, entries, fields };
        let mut all = vec![
            collection("custom_stats", "stat", &self.custom_stats, &spec.custom_stat_fields),
            collection("modes", "mode", &self.modes, &spec.mode_fields),
            collection("house_rules", "house rule", &self.house_rules, &spec.house_rule_fields),
        ];
        all.extend(spec.library.iter().map(|kind| {
            collection(&format!("library.{}", kind.key), &kind.singular, &self.library[&kind.key], &kind.fields)
        }));
        all
    }
}

#[derive(Clone)]
struct Collection<'a> {
    path: String,
    noun: &'a str,
    entries: &'a Arc<Entries>,
    fields: &'a Vec<Field>,
}

/// The name of a library entry, mode, house rule or custom stat.
pub fn name_of(record: &Record) -> &str {
    record.get("name").and_then(Value::as_str).unwrap_or_default()
}
