//! All that a system declares about itself.

use serde::Serialize;

use super::{Field, Kind, Rule};

/// The library kind that every system has.
pub const FIGHTERS: &str = "fighters";
/// The field of an entry that holds the designer's own stats, apart from any that a later release may add.
pub const CUSTOM_STATS: &str = "custom";

#[derive(Clone, Debug, Serialize)]
pub struct Spec {
    pub key: String,
    pub title: String,
    /// The game in a paragraph.
    pub summary: String,
    /// Whose game it is, and how much of this is ours.
    pub credit: String,
    /// What "harm done" counts.
    pub harm: String,
    pub eras: Vec<Era>,
    pub rules: Vec<Rule>,
    pub formulas: Vec<Field>,
    pub variables: Vec<Variable>,
    /// The first is [`FIGHTERS`], and the last is [`ABILITIES`](super::ABILITIES).
    pub library: Vec<LibraryKind>,
    /// What a scenario can say of a fighter beyond the library's fields and `base` and `count`.
    pub placement_fields: Vec<Field>,
    /// What it can say of a side beyond `name` and `fighters`.
    pub side_fields: Vec<Field>,
    /// The fields of a scenario's `field`.
    pub ground_fields: Vec<Field>,
    /// Empty in a system without modes.
    pub mode_fields: Vec<Field>,
    pub default_mode: Option<&'static str>,
    /// The variants that Compare Modes offers, as `{key, title, ticked, changes}`.
    pub comparisons: serde_json::Value,
    pub house_rule_fields: Vec<Field>,
    pub custom_stat_fields: Vec<Field>,
    /// Those that count toward `total` come first.
    pub roll_kinds: Vec<RollKind>,
}

/// A family of rules and gear that a plain fight does not need.
#[derive(Clone, Debug, Serialize)]
pub struct Era {
    pub key: &'static str,
    pub title: &'static str,
}

#[derive(Clone, Debug, Serialize)]
pub struct Variable {
    pub key: String,
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct LibraryKind {
    pub key: String,
    pub title: String,
    /// One of them, in lower case.
    pub singular: String,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RollKind {
    pub key: String,
    pub label: String,
    pub in_total: bool,
}

impl LibraryKind {
    pub fn new(key: &str, title: &str, singular: &str, fields: Vec<Field>) -> Self {
        Self { key: key.to_owned(), title: title.to_owned(), singular: singular.to_owned(), fields }
    }

    /// The designer's own stats that entries of this kind have.
    pub fn own_stats(&self) -> &[Field] {
        match self.fields.iter().find(|field| field.key == CUSTOM_STATS) {
            Some(Field { kind: Kind::Group { fields }, .. }) => fields,
            _ => &[],
        }
    }
}

impl RollKind {
    pub fn new(key: &str, label: &str, in_total: bool) -> Self {
        Self { key: key.to_owned(), label: label.to_owned(), in_total }
    }
}

impl Spec {
    /// The fields that describe a stat of the designer's own, the same in every system.
    pub fn usual_custom_stat_fields() -> Vec<Field> {
        vec![
            Field::name(),
            Field::choice("kind", "Kind", &[("attribute", ""), ("skill", "")]).descriptive(),
            Field::int("default", "Default", -999..=999, 0).help("What an entry has when none is given."),
        ]
    }

    pub fn rule(&self, key: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.key == key)
    }

    pub fn kind(&self, key: &str) -> Option<&LibraryKind> {
        self.library.iter().find(|kind| kind.key == key)
    }

    /// The fields of a fighter in a scenario: the library's, then those of its placement.
    pub fn group_fields(&self) -> Vec<Field> {
        self.kind(FIGHTERS).into_iter().flat_map(|kind| &kind.fields).chain(&self.placement_fields).cloned().collect()
    }

    /// Pairs figures with their kinds of roll, and puts `total` after the kinds that it adds and `all` last.
    pub fn by_roll_kind<T: Copy>(&self, by_kind: &[T], total: T, all: T) -> Vec<(RollKind, T)> {
        let mut rows: Vec<(RollKind, T)> = self.roll_kinds.iter().cloned().zip(by_kind.iter().copied()).collect();
        let counted = self.roll_kinds.iter().filter(|kind| kind.in_total).count();
        rows.insert(counted, (RollKind::new("total", "Total", false), total));
        rows.push((RollKind::new("all", "All rolls", false), all));
        rows
    }

    /// This spec with the designer's stats as fields of the kinds that `stats_of` gives them to. A fighter's are also
    /// variables of formulas.
    pub(in crate::engine) fn with_custom_stats(&self, stats_of: impl Fn(&str) -> Vec<Field>) -> Self {
        let mut spec = self.clone();
        spec.variables.extend(stats_of(FIGHTERS).into_iter().map(|it| Variable { key: it.key, text: it.label }));
        for kind in &mut spec.library {
            if let Some(group) = kind.fields.iter_mut().find(|field| field.key == CUSTOM_STATS) {
                group.kind = Kind::Group { fields: stats_of(&kind.key) };
            }
        }
        spec
    }
}

impl Field {
    /// The field that [`Spec::with_custom_stats`] fills.
    pub fn custom_stats() -> Self {
        Self::group(CUSTOM_STATS, "Your own stats", Vec::new())
    }
}
