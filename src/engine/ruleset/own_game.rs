//! The ruleset of a designer's own game, and how its library and settings outlast an edit of its file.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Ruleset, name_of};
use crate::engine::defined::Game;
use crate::engine::names::{self, listed_up_to};
use crate::engine::rulebook::{Checker, FIGHTERS, Field, Kind, LibraryKind, Record, entries, source_in};
use crate::engine::{Problems, Spec, language};

const MOST_HOLDERS_NAMED: usize = 10;

/// The new key of each stat, like `fighters.hp`, or kind of gear, like `weapons`, that an edit renames.
pub type Renamed = BTreeMap<String, String>;

/// Something that an edit of a game's file would take from the designer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = GameLoss)]
pub struct Loss {
    /// A stat like `fighters.hp`, a kind of gear like `weapons`, or the path of a setting.
    pub of: String,
    pub text: String,
    /// The keys that it could be renamed to instead.
    pub new_keys: Vec<String>,
}

/// Carries values over to a new text of their game.
pub struct Refit<'a> {
    /// None if the earlier text cannot be read.
    old: Option<&'a Spec>,
    blank: &'a Ruleset,
    renamed: &'a Renamed,
    /// Those who hold a value that has no place, by its kind and field. The field is empty for a whole kind.
    holders: IndexMap<(String, String), Vec<String>>,
    others: Vec<Loss>,
}

impl Ruleset {
    /// A game's file as a ruleset with an empty library. Its faults are at `path`.
    pub fn of_game(source: &str, path: &str) -> Result<Self, Problems> {
        let game = Game::read(source).map_err(|faults| language::problems(path, faults))?;
        let blank = Self { is_own_game: true, ..Self::blank(Arc::new(game)) };
        Ok(Self { built_in: Some(Arc::new(blank.clone())), ..blank })
    }

    /// The file of a game that does not ship.
    pub fn own_game(&self) -> Option<&str> {
        self.system.source().filter(|_| self.is_own_game)
    }

    /// Whether the two have the same rules and fields to give values to.
    pub fn is_same_game(&self, other: &Self) -> bool {
        self.spec.key == other.spec.key && self.own_game() == other.own_game()
    }

    /// All that it has beyond its game's file, as a layer.
    pub fn contents(&self) -> Value {
        self.additions_over(&Self::blank(Arc::clone(&self.system)))
    }
}

impl<'a> Refit<'a> {
    pub fn new(old: Option<&'a Spec>, blank: &'a Ruleset, renamed: &'a Renamed) -> Self {
        Self { old, blank, renamed, holders: IndexMap::new(), others: Vec::new() }
    }

    /// The new game with all that fits it of some [contents](Ruleset::contents).
    pub fn ruleset(&mut self, mut layer: Value) -> Result<Ruleset, Problems> {
        self.library(&mut layer, None);
        let mut default_gear = json!({});
        for field in self.blank.spec.library.iter().flat_map(|kind| &kind.fields) {
            if let (Kind::Ref { library }, Some(key)) = (&field.kind, field.default.as_str()) {
                default_gear["library"][library][key] = json!({});
            }
        }
        let stocked = self.blank.with_layer(&default_gear)?;
        let house_rules = layer.get_mut("house_rules").and_then(Value::as_object_mut);
        for rule in house_rules.into_iter().flat_map(Record::values_mut).filter_map(Value::as_object_mut) {
            if !source_in(rule).is_empty() {
                rule.retain(|key, _| !["roll", "when"].contains(&key.as_str()));
            }
        }
        let mut problems = Problems::default();
        let sound = stocked.with_sections(&entries(&layer, "", &mut problems), &mut problems);
        if problems.is_empty() || problems.is_full() {
            return problems.or(sound);
        }
        let mut layer = sound.contents();
        for problem in problems {
            let is_at_fault = |path: String| problem.path.starts_with(&(path + "."));
            let text = match sound.written_rules().find(|(rule, _)| is_at_fault(rule.path())) {
                Some((rule, record)) => {
                    rule.path().split('.').fold(&mut layer, |place, key| &mut place[key])["enabled"] = json!(false);
                    format!("{} no longer fits the game, and is turned off. {problem}", name_of(record))
                }
                None => format!("A value no longer fits the game, and is dropped. {problem}"),
            };
            self.others.push(Loss { of: problem.path, text, new_keys: Vec::new() });
        }
        self.blank.with_layer(&layer)
    }

    /// Refits the fighters and the library entries in a scenario's JSON, which the designer knows as `holder`.
    pub fn scenario(&mut self, scenario: &mut Value, holder: &str) {
        self.library(scenario, Some(holder));
        for side in scenario.get_mut("sides").and_then(Value::as_array_mut).into_iter().flatten() {
            self.side(side, holder);
        }
    }

    pub fn side(&mut self, side: &mut Value, holder: &str) {
        let fields = self.blank.spec.group_fields();
        let old = self.old.map(Spec::group_fields).unwrap_or_default();
        let groups = side.get_mut("fighters").and_then(Value::as_array_mut).into_iter().flatten();
        for group in groups.filter_map(Value::as_object_mut) {
            let is_stat = |key: &String| old.iter().any(|field| field.key == *key);
            let (stats, others) = std::mem::take(group).into_iter().partition(|(key, _)| is_stat(key));
            *group = others;
            group.extend(self.record(FIGHTERS, &fields, stats, holder));
        }
    }

    pub fn losses(self) -> Vec<Loss> {
        let of_values = self.holders.iter().map(|((kind, key), holders)| self.loss(kind, key, holders));
        of_values.chain(self.others.iter().cloned()).collect()
    }

    fn library(&mut self, layer: &mut Value, holder: Option<&str>) {
        let Some(library) = layer.get_mut("library").and_then(Value::as_object_mut) else { return };
        let blank = self.blank;
        for (old_kind, entries) in std::mem::take(library) {
            let kind = blank.spec.kind(self.renamed.get(&old_kind).unwrap_or(&old_kind));
            let Value::Object(mut entries) = entries else { continue };
            for entry in entries.values_mut().filter_map(Value::as_object_mut) {
                let name = holder.unwrap_or(name_of(entry)).to_owned();
                match kind {
                    Some(kind) => *entry = self.record(&old_kind, &kind.fields, std::mem::take(entry), &name),
                    None => self.holders.entry((old_kind.clone(), String::new())).or_default().push(name),
                }
            }
            if let Some(kind) = kind
                && let Value::Object(kept) = library.entry(&kind.key).or_insert(json!({}))
            {
                kept.extend(entries);
            }
        }
    }

    fn record(&mut self, kind: &str, fields: &[Field], values: Record, holder: &str) -> Record {
        let mut kept = Record::new();
        for (old_key, value) in values {
            let key = self.renamed.get(&format!("{kind}.{old_key}")).unwrap_or(&old_key);
            let is_usual = self.old_field(kind, &old_key).map_or(value.is_null(), |old| old.default == value);
            if !kept.contains_key(key) && fields.iter().any(|field| field.key == *key && self.fits(field, &value)) {
                kept.insert(key.clone(), value);
            } else if !is_usual {
                self.holders.entry((kind.to_owned(), old_key)).or_default().push(holder.to_owned());
            }
        }
        kept
    }

    /// What depends on the rest of the library is checked later, with it.
    fn fits(&self, field: &Field, value: &Value) -> bool {
        match field.kind {
            Kind::Ref { .. } | Kind::Refs { .. } | Kind::Group { .. } | Kind::Parameters => true,
            _ => Checker { ruleset: self.blank, problems: &mut Problems::default() }.value(field, value, "").is_some(),
        }
    }

    fn old_field(&self, kind: &str, key: &str) -> Option<&'a Field> {
        let old = self.old?;
        old.kind(kind)?.fields.iter().chain(&old.placement_fields).find(|field| field.key == key)
    }

    fn loss(&self, kind: &str, key: &str, holders: &[String]) -> Loss {
        let holders = listed_up_to(holders, MOST_HOLDERS_NAMED);
        if key.is_empty() {
            let is_new = |it: &&LibraryKind| self.old.is_none_or(|old| old.kind(&it.key).is_none());
            let new_keys = self.blank.spec.library.iter().filter(is_new).map(|it| it.key.clone()).collect();
            let text = format!("The game no longer has {}, so these are deleted: {holders}.", kind.replace('_', " "));
            return Loss { of: kind.to_owned(), text, new_keys };
        }
        let of = format!("{kind}.{key}");
        let label = self.old_field(kind, key).map_or_else(|| names::title_for(key), |field| field.label.clone());
        let new_kind = self.blank.spec.kind(self.renamed.get(kind).map_or(kind, String::as_str));
        let fields = || new_kind.into_iter().flat_map(|it| &it.fields);
        let text = match fields().find(|field| field.key == *self.renamed.get(&of).map_or(key, String::as_str)) {
            Some(field) => format!("{} can no longer be what it is for {holders}, who get its default.", field.label),
            None => format!("{label} is gone, and with it what {holders} had in it."),
        };
        let is_new = |field: &&Field| !field.descriptive && self.old_field(kind, &field.key).is_none();
        Loss { of, text, new_keys: fields().filter(is_new).map(|field| field.key.clone()).collect() }
    }
}
