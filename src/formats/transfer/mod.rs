//! Library entries to and from the files that designers keep them in: a workbook, CSV or JSON.
//!
//! An import adds and changes entries, and never deletes one. It gives a new ruleset only if the whole file is free of
//! faults. What an export writes imports again as the same entries.

mod cells;
mod columns;
mod drafts;
mod export;
mod headers;
mod identity;
mod import;
mod json;
mod outcome;
mod preview;
mod source;
mod table;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;
use serde_json::Value;

pub use export::{to_csv, to_json};
pub use headers::{Leaf, leaves};
pub use identity::free_key;
pub use import::import;
pub use preview::Preview;

use crate::engine::as_typed;
use crate::engine::rulebook::LibraryKind;

/// The version of the JSON format, which exports carry.
const FORMAT: u64 = 1;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The kind of entry, for a file that does not say. Without it, the columns decide.
    pub kind: Option<String>,
    /// The field that each of these columns holds, or none to leave the column out.
    pub mapping: IndexMap<String, Option<String>>,
    /// The sheet of a workbook. Without it, the first that holds a table of entries.
    pub sheet: Option<String>,
    /// Whether a table starts with a header. Without it, the cells decide.
    pub header: Option<bool>,
}

/// A file's entries of one kind.
struct Batch<'a> {
    kind: &'a LibraryKind,
    /// No two are the same.
    headers: Vec<String>,
    rows: Vec<Row>,
    origin: Origin,
    /// False where the headers are only the columns' letters.
    has_header: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Json,
    Csv,
    Workbook,
}

struct Row {
    /// Where its author finds it, such as "Row 5".
    place: String,
    /// Values with the place of their header. One that is left out stays as the entry has it.
    cells: Vec<(usize, Value)>,
}

impl Batch<'_> {
    /// The values in a column as they were typed, without the empty ones.
    fn column(&self, column: usize) -> impl Iterator<Item = String> {
        let cells = self.rows.iter().flat_map(|row| &row.cells).filter(move |cell| cell.0 == column);
        cells.map(|cell| text_of(&cell.1)).filter(|text| !text.is_empty())
    }
}

fn text_of(value: &Value) -> String {
    if value.is_null() { String::new() } else { as_typed(value) }
}
