//! Library entries to and from the files that designers keep them in: CSV from a spreadsheet, or JSON.
//!
//! An import adds and changes entries, and never deletes one. It gives a new ruleset only if the whole file is free of
//! faults. What an export writes imports again as the same entries.

mod cells;
mod columns;
mod export;
mod identity;
mod import;
mod json;
mod preview;
mod rows;
mod spreadsheet;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;
use serde_json::Value;

pub use columns::{Leaf, leaves};
pub use export::{to_csv, to_json};
pub use identity::free_key;
pub use import::import;
pub use preview::Preview;

use crate::engine::rulebook::LibraryKind;

/// The version of the JSON format, which exports carry.
const FORMAT: u64 = 1;
const MOST_ROWS: usize = 20_000;
const MOST_COLUMNS: usize = 300;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The kind of entry, for a file that does not say. Without it, the columns decide.
    pub kind: Option<String>,
    /// The field that each of these columns holds, or none to leave the column out.
    pub mapping: IndexMap<String, Option<String>>,
}

/// What a file of either format holds.
struct Contents<'a> {
    /// How it was read, such as "CSV with semicolons".
    form: String,
    batches: Vec<Batch<'a>>,
    /// The designer's own stats, which its fighters may have.
    custom_stats: Value,
    notes: Vec<String>,
}

/// A file's entries of one kind.
struct Batch<'a> {
    kind: &'a LibraryKind,
    /// No two are the same.
    headers: Vec<String>,
    rows: Vec<Row>,
}

struct Row {
    /// Where its author finds it, such as "Row 5".
    place: String,
    /// Values with the place of their header. One that is left out stays as the entry has it.
    cells: Vec<(usize, Value)>,
}
