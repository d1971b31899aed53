//! The columns of a library table. They come from the entries, so that rare fields do not fill it with empty cells.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::engine::Ruleset;
use crate::engine::language::Outline;
use crate::engine::rulebook::{ABILITIES, FIGHTERS, Field, Kind, LibraryKind, PARAMETERS, Record, source_in};
use crate::engine::system::{Derived, Sheet, Sheets};
use crate::formats::transfer::{Leaf, leaves};
use crate::studio::{in_words, stated};

/// A field has a column of its own if at least one entry in this many sets it.
const COMMON: usize = 4;
const MOST_OWN_COLUMNS: usize = 8;
const SHEETS_SAMPLED: usize = 50;

#[derive(Serialize, ToSchema)]
#[schema(as = LibraryColumn)]
pub struct Column {
    /// What `sort` takes.
    pub key: String,
    pub label: String,
    pub numeric: bool,
}

/// What a cell shows. Numbers sort before text, and both before nothing.
#[derive(Clone, Debug, PartialEq, PartialOrd, Serialize, ToSchema)]
#[serde(untagged)]
#[schema(as = LibraryCell)]
pub enum Cell {
    Number(f64),
    Text(String),
    Empty,
}

enum Source<'a> {
    Field(Leaf<'a>),
    /// A number of the sheet, by key.
    Derived(String),
    Gear,
    /// What an ability says of itself, and the parameters that the designer has set.
    About,
    /// Those of these fields that an entry sets, in words.
    Others(Vec<Leaf<'a>>),
}

pub struct Columns<'a> {
    ruleset: &'a Ruleset,
    sheets: Sheets<'a>,
    pub headings: Vec<Column>,
    sources: Vec<Source<'a>>,
}

impl<'a> Columns<'a> {
    pub fn for_entries(ruleset: &'a Ruleset, kind: &'a LibraryKind, entries: &[&Record]) -> Self {
        let mut columns = Self { ruleset, sheets: ruleset.sheets(), headings: Vec::new(), sources: Vec::new() };
        let setters = |leaf: &Leaf<'_>| entries.iter().filter(|it| *leaf.value_in(it) != leaf.field.default).count();
        let shown = leaves(&kind.fields)
            .into_iter()
            .filter(|leaf| !matches!(leaf.field.kind, Kind::Text { .. } | Kind::Source | Kind::Parameters));
        if kind.key == FIGHTERS {
            let (tags, others): (Vec<_>, Vec<_>) =
                shown.partition(|leaf| leaf.field.kind == Kind::Tags || leaf.path == ABILITIES);
            for derived in main_numbers(&columns.sheets, entries) {
                columns.add(&format!("sheet.{}", derived.key), &derived.label, true, Source::Derived(derived.key));
            }
            columns.add("sheet.gear", "Gear", false, Source::Gear);
            others.into_iter().filter(|leaf| is_category(leaf.field)).for_each(|leaf| columns.add_field(leaf));
            tags.into_iter().filter(|leaf| setters(leaf) > 0).for_each(|leaf| columns.add_field(leaf));
            return columns;
        }
        if kind.key == ABILITIES {
            columns.add("about", "What it does", false, Source::About);
        }
        let mut rare = Vec::new();
        for leaf in shown {
            // Such a default means nothing for the entries of other eras, and a column would show it for all.
            let misleads = leaf.field.era.is_some() && leaf.field.default.as_i64().is_some_and(|default| default != 0);
            match setters(&leaf) {
                0 => {}
                _ if misleads => rare.push(leaf),
                count if count * COMMON >= entries.len() && columns.sources.len() < MOST_OWN_COLUMNS => {
                    columns.add_field(leaf);
                }
                _ => rare.push(leaf),
            }
        }
        if !rare.is_empty() {
            columns.add("other", "Other", false, Source::Others(rare));
        }
        columns
    }

    pub fn row(&self, entry: &Record) -> Vec<Cell> {
        let sheet = self.sheet_for(&self.sources, entry);
        self.sources.iter().map(|source| self.read(source, entry, sheet.as_ref())).collect()
    }

    pub fn cell(&self, column: usize, entry: &Record) -> Cell {
        let sheet = self.sheet_for(&self.sources[column..=column], entry);
        self.read(&self.sources[column], entry, sheet.as_ref())
    }

    fn add(&mut self, key: &str, label: &str, numeric: bool, source: Source<'a>) {
        self.headings.push(Column { key: key.to_owned(), label: label.to_owned(), numeric });
        self.sources.push(source);
    }

    fn add_field(&mut self, leaf: Leaf<'a>) {
        let numeric = matches!(leaf.field.kind, Kind::Int { .. } | Kind::Decimal { .. });
        self.add(&leaf.path.clone(), &leaf.field.label, numeric, Source::Field(leaf));
    }

    fn sheet_for(&self, sources: &[Source<'_>], entry: &Record) -> Option<Sheet> {
        let is_needed = sources.iter().any(|source| matches!(source, Source::Derived(_) | Source::Gear));
        is_needed.then(|| (self.sheets)(entry).ok()).flatten()
    }

    fn read(&self, source: &Source<'_>, entry: &Record, sheet: Option<&Sheet>) -> Cell {
        let text = match (source, sheet) {
            (Source::Field(leaf), _) => match leaf.value_in(entry) {
                Value::Number(number) => return number.as_f64().map_or(Cell::Empty, Cell::Number),
                value => in_words(self.ruleset, leaf.field, value),
            },
            (Source::Others(leaves), _) => stated(self.ruleset, leaves, entry).join("; "),
            (Source::Derived(key), Some(sheet)) => {
                let derived = sheet.derived.iter().find(|derived| derived.key == *key);
                return derived.map_or(Cell::Empty, |derived| Cell::Number(derived.value.into()));
            }
            (Source::About, _) => {
                let Outline { about, parameters, .. } = Outline::of(source_in(entry));
                let set = parameters.iter().map(|it| (it, &entry[PARAMETERS][&it.key])).filter(|it| !it.1.is_null());
                set.fold(about, |text, (field, value)| format!("{text} {} is now {}.", field.label, field.show(value)))
            }
            (Source::Gear, Some(sheet)) => sheet.gear.join(", "),
            (Source::Gear, None) => "The sheet cannot be worked out. Open it to see why.".to_owned(),
            (Source::Derived(_), None) => String::new(),
        };
        if text.is_empty() { Cell::Empty } else { Cell::Text(text) }
    }
}

/// The main numbers of the first few sheets, which need not all have the same ones, in the sheets' order.
fn main_numbers(sheets: &Sheets<'_>, fighters: &[&Record]) -> Vec<Derived> {
    let mut numbers: Vec<Derived> = Vec::new();
    for sheet in fighters.iter().take(SHEETS_SAMPLED).filter_map(|fighter| sheets(fighter).ok()) {
        let mut next = 0;
        for derived in sheet.derived.into_iter().filter(|derived| derived.main) {
            let known = numbers.iter().position(|number| number.key == derived.key);
            if known.is_none() {
                numbers.insert(next, derived);
            }
            next = known.unwrap_or(next) + 1;
        }
    }
    numbers
}

/// Whether a field sorts entries into categories and has no effect on a fight.
pub fn is_category(field: &Field) -> bool {
    field.descriptive && matches!(field.kind, Kind::Choice { .. })
}
