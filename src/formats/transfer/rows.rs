//! Splits separated text into rows of cells.
//!
//! The `csv` crate does not serve here: it takes an unclosed quote to run to the end of the file, skips empty lines
//! without counting them, and does not see a quote that follows a space.

use super::{MOST_COLUMNS, MOST_ROWS};
use crate::formats::text::TextError;

/// The rows of a text as a spreadsheet numbers them, empty ones too, with their cells trimmed.
pub struct Rows<'a> {
    rest: &'a str,
    separator: char,
    number: usize,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, separator: char) -> Self {
        Self { rest: text, separator, number: 0 }
    }

    fn row(&mut self) -> Result<Vec<String>, String> {
        if self.number > MOST_ROWS {
            return Err(format!("a file can have at most {MOST_ROWS} rows. Split it."));
        }
        let mut cells = Vec::new();
        loop {
            let cell = self.cell()?;
            if cells.len() < MOST_COLUMNS {
                cells.push(cell.trim().to_owned());
            } else if !cell.trim().is_empty() {
                return Err(format!("a file can have at most {MOST_COLUMNS} columns. Remove some."));
            }
            let mut rest = self.rest.chars();
            let ending = rest.next();
            self.rest = rest.as_str();
            if ending != Some(self.separator) {
                return Ok(cells);
            }
        }
    }

    /// Reads up to the next separator or line end.
    fn cell(&mut self) -> Result<String, String> {
        let ends = [self.separator, '\n'];
        let is_padding = |c: char| c.is_whitespace() && !ends.contains(&c);
        if let Some(opened) = self.rest.trim_start_matches(is_padding).strip_prefix('"') {
            let unclosed = || "a cell starts with a quote that is never closed. Close it or remove it.".to_owned();
            let (inside, after) = split_at_closing_quote(opened).ok_or_else(unclosed)?;
            let after = after.trim_start_matches(is_padding);
            if after.is_empty() || after.starts_with(ends) {
                self.rest = after;
                return Ok(inside.replace("\"\"", "\""));
            }
            // Otherwise the quotes belong to the text, as in `"Lion" Rostam`.
            if inside.contains(ends) {
                return Err(unclosed());
            }
        }
        let (cell, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        Ok(cell.to_owned())
    }
}

fn split_at_closing_quote(text: &str) -> Option<(&str, &str)> {
    let mut at = 0;
    loop {
        at += text[at..].find('"')?;
        if !text[at..].starts_with("\"\"") {
            return Some((&text[..at], &text[at + 1..]));
        }
        at += 2;
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Vec<String>, TextError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        self.number += 1;
        Some(self.row().map_err(|cause| {
            self.rest = "";
            TextError(format!("Row {}: {cause}", self.number))
        }))
    }
}
