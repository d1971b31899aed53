//! A batch's rows as values for the library, each with the key of the entry that it means.

use serde_json::{Value, json};

use super::headers::{Fields, Leaf, NAME, Target};
use super::identity::Identities;
use super::{Batch, Origin, Preview, Row, cells, text_of};
use crate::engine::names::{normalize, quoted};
use crate::engine::rulebook::Kind;
use crate::engine::{Problems, Ruleset};

pub struct Draft {
    pub place: String,
    /// What the row gives, which may be nothing, until the entry is known.
    pub key: String,
    pub values: Value,
    /// A list's place among the leaves, an item, and whether the list is to have it.
    items: Vec<(usize, String, bool)>,
}

pub struct Drafter<'a> {
    pub batch: &'a Batch<'a>,
    pub fields: &'a Fields<'a>,
    pub targets: &'a [Option<Target>],
    pub ruleset: &'a Ruleset,
}

impl Drafter<'_> {
    pub fn drafts(&self, preview: &mut Preview, problems: &mut Problems) -> Vec<Draft> {
        let percentages: Vec<usize> = (0..self.targets.len()).filter(|&column| self.holds_fractions(column)).collect();
        for &column in &percentages {
            preview.notes.push(format!("{} is read as percentages.", quoted(&self.batch.headers[column])));
        }
        let mut drafts = Vec::new();
        for row in &self.batch.rows {
            match self.heading(row) {
                Some(text) => {
                    preview.notes.push(format!(
                        "{} ({}) has no values, so it adds and changes nothing.",
                        row.place,
                        quoted(&text)
                    ));
                }
                None => drafts.push(self.draft(row, &percentages, problems)),
            }
        }

        let existing = self.ruleset.library(&self.batch.kind.key);
        let mut identities = Identities::new(existing, drafts.iter().map(|draft| draft.key.as_str()));
        drafts.retain_mut(|draft| {
            let key = identities.claim(&draft.key, &text_of(&draft.values[NAME]), &draft.place);
            key.map(|key| draft.key = key).map_err(|message| problems.add(&draft.place, message)).is_ok()
        });
        for draft in &mut drafts {
            for (at, item, is_wanted) in std::mem::take(&mut draft.items) {
                let leaf = &self.fields.leaves[at];
                let inherited = existing.get(&draft.key).map_or(&leaf.field.default, |entry| leaf.value_in(entry));
                let list = place_of(leaf, &mut draft.values);
                *list = with_item(if list.is_null() { inherited } else { list }, &item, is_wanted);
            }
        }
        drafts
    }

    /// The text of a table's row that has a name at most, as a heading between entries does.
    fn heading(&self, row: &Row) -> Option<String> {
        let filled = || row.cells.iter().filter(|cell| cell.1.as_str().is_some_and(|text| !cells::is_blank(text)));
        let is_heading = match filled().filter_map(|cell| self.targets[cell.0].as_ref()).collect::<Vec<_>>()[..] {
            [] => true,
            // A table of nothing but names has no headings.
            [only] => self.fields.identifies(only) && self.targets.iter().flatten().count() > 1,
            _ => false,
        };
        (is_heading && self.batch.origin != Origin::Json)
            .then(|| filled().next().map(|it| text_of(&it.1)).unwrap_or_default())
    }

    /// A workbook keeps a cell that shows 45% as 0.45.
    fn holds_fractions(&self, column: usize) -> bool {
        let is_percentage = |at: usize| self.fields.leaves[at].field.kind == Kind::Int { min: 0, max: 100 };
        let numbers = || self.batch.column(column).filter_map(|cell| cell.parse::<f64>().ok());
        self.batch.origin == Origin::Workbook
            && matches!(self.targets[column], Some(Target::Field(at)) if is_percentage(at))
            && numbers().all(|number| (0.0..=1.0).contains(&number))
            && numbers().any(|number| number.fract() != 0.0)
    }

    fn draft(&self, row: &Row, percentages: &[usize], problems: &mut Problems) -> Draft {
        let mut draft = Draft { place: row.place.clone(), key: String::new(), values: json!({}), items: Vec::new() };
        for (column, value) in &row.cells {
            match &self.targets[*column] {
                None => {}
                Some(Target::Key) => draft.key = cells::unguarded(&text_of(value)).to_owned(),
                Some(Target::Field(at)) => {
                    let leaf = &self.fields.leaves[*at];
                    let is_typed = self.batch.origin != Origin::Json || matches!(leaf.field.kind, Kind::Ref { .. });
                    let read = |cell: &str| match cell.parse::<f64>() {
                        Ok(fraction) if percentages.contains(column) => Ok(format!("{:.4}", fraction * 100.0).into()),
                        _ => cells::read(leaf.field, cell, self.ruleset),
                    };
                    match value.as_str().filter(|_| is_typed).map_or_else(|| Ok(value.clone()), read) {
                        Ok(value) => *place_of(leaf, &mut draft.values) = value,
                        Err(message) => problems.add(format!("{}, {}", row.place, leaf.path), message),
                    }
                }
                Some(Target::Item(at, item)) => match cells::yes_or_no(&text_of(value)) {
                    Some(is_wanted) => draft.items.push((*at, item.clone(), is_wanted)),
                    None => {
                        let message = format!("Enter yes or no, not {}.", quoted(&text_of(value)));
                        problems.add(format!("{}, {item}", row.place), message);
                    }
                },
            }
        }
        draft
    }
}

fn place_of<'v>(leaf: &Leaf<'_>, values: &'v mut Value) -> &'v mut Value {
    leaf.path.split('.').fold(values, |place, key| &mut place[key])
}

/// The list with or without an item. The others keep their order.
fn with_item(list: &Value, item: &str, is_wanted: bool) -> Value {
    let is_it = |other: &Value| normalize(&text_of(other)) == item;
    let mut items = cells::items(list);
    items.retain(|other| is_wanted || !is_it(other));
    if is_wanted && !items.iter().any(is_it) {
        items.push(item.into());
    }
    items.into()
}
