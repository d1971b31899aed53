//! Rows of cells, from separated text or from a workbook. Nothing here knows what a cell means.

mod separated;
mod workbook;

pub use separated::{SEPARATORS, Separator};
pub use workbook::Workbook;

use super::text::TextError;

/// Rows that hold anything, beside the header.
pub const MOST_ROWS: usize = 20_000;
pub const MOST_COLUMNS: usize = 300;

/// A row that holds something.
pub struct Line {
    /// As a spreadsheet numbers it.
    pub number: usize,
    /// Trimmed.
    pub cells: Vec<String>,
}

impl Line {
    pub fn filled(&self) -> impl Iterator<Item = &String> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }
}

/// "A" for 0, and "AA" for 26.
pub fn column_letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    if index < 26 { last.to_string() } else { format!("{}{last}", column_letters(index / 26 - 1)) }
}

/// Refuses a filled cell of row `number` that is past a limit. `line` counts the rows that hold anything, from 0.
fn check_limits(number: usize, line: usize, column: usize) -> Result<(), TextError> {
    let cause = if line > MOST_ROWS {
        format!("a table can have at most {MOST_ROWS} rows beside its header. Split it.")
    } else if column >= MOST_COLUMNS {
        format!("a table can have at most {MOST_COLUMNS} columns. Remove some.")
    } else {
        return Ok(());
    };
    Err(TextError(format!("Row {number}: {cause}")))
}
