//! Which field each column of a file holds.

use serde_json::Value;

use super::preview::{Column, FieldChoice};
use super::{Batch, Options};
use crate::engine::names::{self, quoted};
use crate::engine::rulebook::{ABILITIES, Field, Kind, LibraryKind, Record};
use crate::engine::{Problems, as_typed, join_path};

/// The column that says which entry a row is, whatever its name.
pub const KEY: &str = "key";
const SAMPLES_SHOWN: usize = 3;

/// A field that holds a value of its own, and so has a column.
#[derive(Clone, Debug)]
pub struct Leaf<'a> {
    /// Through the groups that it is in, as in `custom.grit`.
    pub path: String,
    pub field: &'a Field,
}

impl Leaf<'_> {
    pub fn value_in<'r>(&self, record: &'r Record) -> &'r Value {
        let mut steps = self.path.split('.');
        let top = steps.next().and_then(|key| record.get(key)).unwrap_or(&Value::Null);
        steps.fold(top, |value, key| &value[key])
    }
}

pub fn leaves(fields: &[Field]) -> Vec<Leaf<'_>> {
    let mut found = Vec::new();
    for field in fields {
        if let Kind::Group { fields } = &field.kind {
            found.extend(leaves(fields).into_iter().map(|it| Leaf { path: join_path(&field.key, &it.path), ..it }));
        } else {
            found.push(Leaf { path: field.key.clone(), field });
        }
    }
    found
}

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Key,
    Field(&'a Leaf<'a>),
}

impl<'a> Target<'a> {
    pub fn path(self) -> &'a str {
        match self {
            Self::Key => KEY,
            Self::Field(leaf) => &leaf.path,
        }
    }
}

/// The fields of one kind, and the headers that mean them.
pub struct Fields<'a> {
    leaves: Vec<Leaf<'a>>,
    /// Each with its leaf's place. Where two are the same, the first counts.
    spellings: Vec<(String, usize)>,
}

impl<'a> Fields<'a> {
    pub fn of(kind: &'a LibraryKind) -> Self {
        let leaves = leaves(&kind.fields);
        let ways: [for<'l> fn(&'l Leaf<'l>) -> &'l str; 3] = [|it| &it.path, |it| &it.field.key, |it| &it.field.label];
        let spelled =
            |way: for<'l> fn(&'l Leaf<'l>) -> &'l str| leaves.iter().map(move |it| squeezed(way(it))).zip(0..);
        Self { spellings: ways.into_iter().flat_map(spelled).collect(), leaves }
    }

    pub fn count_among(&self, headers: &[String]) -> usize {
        headers.iter().filter(|header| self.named(header).is_some()).count()
    }

    pub fn choices(&self) -> Vec<FieldChoice> {
        let choice = |leaf: &Leaf<'_>| FieldChoice { path: leaf.path.clone(), label: leaf.field.label.clone() };
        let key = FieldChoice { path: KEY.to_owned(), label: "Key".to_owned() };
        std::iter::once(key).chain(self.leaves.iter().map(choice)).collect()
    }

    fn named(&self, header: &str) -> Option<Target<'_>> {
        // The exact path comes first, since two of a designer's stats may differ only by an underscore.
        let exact = self.leaves.iter().find(|leaf| leaf.path == header);
        let header = squeezed(header);
        let spelled = || self.spellings.iter().find(|it| it.0 == header && !header.is_empty());
        let leaf = exact.or_else(|| spelled().map(|it| &self.leaves[it.1]));
        if header == KEY { Some(Target::Key) } else { leaf.map(Target::Field) }
    }

    /// The target of each of a batch's columns, and how the preview shows them. `prefix` starts their names.
    pub fn assign(
        &self,
        batch: &Batch<'_>,
        prefix: &str,
        options: &Options,
        problems: &mut Problems,
    ) -> (Vec<Option<Target<'_>>>, Vec<Column>) {
        let mut targets: Vec<Option<Target<'_>>> = Vec::new();
        let mut columns = Vec::new();
        for (index, header) in batch.headers.iter().enumerate() {
            let name = join_path(prefix, header);
            let samples = samples(batch, index);
            let wanted = options.mapping.get(&name).map_or(Some(header), Option::as_ref);
            let target = wanted.and_then(|wanted| self.named(wanted));
            let rival =
                target.and_then(|new| targets.iter().position(|it| it.is_some_and(|it| it.path() == new.path())));
            let fault = match (wanted, target, rival) {
                (_, _, Some(rival)) => {
                    Some(format!("It holds the same field as {}. Leave one out.", quoted(&batch.headers[rival])))
                }
                (Some(wanted), None, _) if !samples.is_empty() => {
                    let paths = self.leaves.iter().map(|leaf| leaf.path.as_str());
                    Some(format!("{} Choose its field, or leave it out.", names::unknown("field", wanted, paths)))
                }
                _ => None,
            };
            let target = target.filter(|_| fault.is_none());
            if target.is_some() || !samples.is_empty() {
                let field = target.map(|target| target.path().to_owned());
                let kind = batch.kind.key.to_owned();
                columns.push(Column { name: name.clone(), kind, samples, field, undecided: fault.is_some() });
            }
            if let Some(fault) = fault {
                problems.add(format!("Column {}", quoted(&name)), fault);
            }
            targets.push(target);
        }
        (targets, columns)
    }
}

/// The kind that has fields for the most of these headers, if only one does.
pub fn likeliest_kind<'a>(kinds: &'a [LibraryKind], headers: &[String]) -> Result<&'a LibraryKind, Problems> {
    // Abilities lose a tie, since a table of gear often has a column for the book that is its "source".
    let counts: Vec<_> =
        kinds.iter().map(|kind| (Fields::of(kind).count_among(headers), kind.key != ABILITIES)).collect();
    let most = counts.iter().max();
    let mut likeliest = kinds.iter().zip(&counts).filter(|(_, count)| Some(*count) == most);
    match (likeliest.next(), likeliest.next()) {
        (Some((kind, _)), None) => Ok(kind),
        _ => Err(Problems::one("kind", "The columns do not tell what kind of entry this file holds. Choose the kind.")),
    }
}

/// A header without its case, spaces and punctuation.
fn squeezed(header: &str) -> String {
    header.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn samples(batch: &Batch<'_>, column: usize) -> Vec<String> {
    let values = batch.rows.iter().flat_map(|row| &row.cells).filter(|cell| cell.0 == column).map(|cell| &cell.1);
    let texts = values.filter(|it| !it.is_null()).map(as_typed);
    texts.filter(|text| !text.is_empty()).map(|text| text.chars().take(40).collect()).take(SAMPLES_SHOWN).collect()
}
