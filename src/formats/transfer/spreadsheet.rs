//! Finds the table in a CSV file: its separator, its header, and which rows are entries.

use std::cmp::Reverse;

use serde_json::Value;

use super::columns::{Fields, likeliest_kind};
use super::rows::Rows;
use super::{Batch, Contents, Row};
use crate::engine::Problems;
use crate::engine::names::{key_for, quoted};
use crate::engine::rulebook::LibraryKind;

const SEPARATORS: [(char, &str); 4] = [(',', "commas"), (';', "semicolons"), ('\t', "tabs"), ('|', "bars")];
/// The header is among the first of the rows that hold anything.
const ROWS_SEARCHED: usize = 25;

/// `kinds` are those that the table may be of.
pub fn read<'a>(text: &str, kinds: &'a [LibraryKind], problems: &mut Problems) -> Result<Contents<'a>, Problems> {
    let ((separator, separators), header_at) =
        find_header(text, kinds).ok_or_else(|| no_table(text, "The file is empty."))?;
    let rows: Vec<Vec<String>> = Rows::new(text, separator).collect::<Result<_, _>>()?;
    let header = &rows[header_at];
    let mut notes = Vec::new();
    let mut entries = Vec::new();
    for (index, cells) in rows.iter().enumerate() {
        let Some(first) = filled(cells).next().filter(|_| index != header_at && !is_ruled_line(cells)) else {
            continue;
        };
        let place = format!("Row {}", index + 1);
        if let Some(what) = if index < header_at { Some("a title") } else { aside(cells, header) } {
            notes.push(format!("{place} ({}) is left out, as {what}.", quoted(first)));
        } else if let Some(extra) = filled(cells.get(header.len()..).unwrap_or_default()).next() {
            let advice = format!("Give it a header, or put quotes around text that holds {separators}.");
            problems.add(place, format!("{} is past the last column. {advice}", quoted(extra)));
        } else {
            if filled(cells).count() == 1 && filled(header).count() > 2 {
                notes.push(format!("{place} holds only {}. If that is a heading, delete the row.", quoted(first)));
            }
            let cell = |column| (column, Value::from(cells.get(column).map_or("", String::as_str)));
            entries.push(Row { place, cells: (0..header.len()).map(cell).collect() });
        }
    }
    let headers = distinct_headers(header);
    let kind = likeliest_kind(kinds, &headers)?;
    let batches = vec![Batch { kind, headers, rows: entries }];
    Ok(Contents { form: format!("CSV with {separators}"), batches, custom_stats: Value::Null, notes })
}

/// The fault that kept the first row from being read, or else `message`.
fn no_table(text: &str, message: &str) -> Problems {
    Rows::new(text, ',').find_map(Result::err).map_or_else(|| Problems::one("", message), Problems::from)
}

/// The separator and row that name the most fields. Where none is named, the row that is most like a header.
fn find_header(text: &str, kinds: &[LibraryKind]) -> Option<((char, &'static str), usize)> {
    let known: Vec<Fields<'_>> = kinds.iter().map(Fields::of).collect();
    let mut candidates = Vec::new();
    for (preference, separator) in SEPARATORS.into_iter().enumerate() {
        let rows = Rows::new(text, separator.0).map_while(Result::ok).enumerate();
        let rows: Vec<_> = rows.filter(|(_, cells)| filled(cells).next().is_some()).take(ROWS_SEARCHED).collect();
        for (index, cells) in &rows {
            let named = known.iter().map(|fields| fields.count_among(cells)).max();
            let as_wide = rows.iter().filter(|(_, other)| cells.len() > 1 && other.len() == cells.len()).count();
            candidates.push((
                (named, as_wide, filled(cells).count(), Reverse((*index, preference))),
                separator,
                *index,
            ));
        }
    }
    candidates.into_iter().max_by_key(|candidate| candidate.0).map(|(_, separator, index)| (separator, index))
}

fn filled(cells: &[String]) -> impl Iterator<Item = &String> {
    cells.iter().filter(|cell| !cell.is_empty())
}

/// A line of dashes, or the fence of a Markdown block.
fn is_ruled_line(cells: &[String]) -> bool {
    filled(cells).all(|cell| cell.starts_with("```") || (cell.len() > 2 && cell.chars().all(|c| "-=_:*—".contains(c))))
}

/// What a row under the header is, if it is not an entry.
fn aside(cells: &[String], header: &[String]) -> Option<&'static str> {
    let mut words = filled(cells).filter(|cell| cell.chars().any(char::is_alphabetic));
    let is_total = words.next().is_some_and(|word| ["total", "totals", "sum"].contains(&key_for(word).as_str()));
    if cells[0].starts_with("# ") {
        Some("a comment")
    } else if is_total && words.next().is_none() {
        Some("a total")
    } else {
        (cells == header && header.len() > 1).then_some("the header again")
    }
}

/// The headers, where one that is empty or repeated gets its column's letter.
fn distinct_headers(header: &[String]) -> Vec<String> {
    let mut distinct: Vec<String> = Vec::new();
    for (index, text) in header.iter().enumerate() {
        let mut name = if text.is_empty() { format!("Column {}", column_letters(index)) } else { text.clone() };
        while distinct.contains(&name) {
            name = format!("{name} (column {})", column_letters(index));
        }
        distinct.push(name);
    }
    distinct
}

fn column_letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    if index < 26 { last.to_string() } else { format!("{}{last}", column_letters(index / 26 - 1)) }
}
