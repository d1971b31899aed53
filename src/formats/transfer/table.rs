//! Finds the table among a sheet's rows: its header, and which rows are entries.

use std::cmp::Reverse;

use serde_json::Value;

use super::headers::{Fit, Kinds};
use super::{Batch, Origin, Preview, Row};
use crate::engine::Problems;
use crate::engine::names::{key_for, listed_up_to, quoted};
use crate::formats::grid::{Line, SEPARATORS, Separator, column_letters};

/// The header is among the first of the rows that hold anything.
const ROWS_SEARCHED: usize = 25;
/// An entry's cells can match one header by chance. A score of this much takes two.
const CONVINCING: usize = 3;

pub struct Table {
    lines: Vec<Line>,
    /// The place among the lines of the one that is most like a header, and how well it describes a kind.
    top: usize,
    pub fit: Fit,
    /// None in a workbook.
    separator: Option<Separator>,
    title: String,
}

impl Table {
    /// The table of a text, and what its separators are called.
    ///
    /// The separator is the one that gives the best header. A sniffer goes by the shape of the rows alone, and in a short
    /// file a title, decimal commas or a list in a cell mislead it.
    pub fn of_text(text: &str, kinds: &Kinds<'_>) -> Result<(Self, &'static str), Problems> {
        let rank = |separator: &Separator| {
            let lines: Vec<Line> = separator.lines(text).map_while(Result::ok).take(ROWS_SEARCHED).collect();
            Reverse(most_like_a_header(&lines, kinds).map(|(rank, _)| rank))
        };
        let separator = SEPARATORS.into_iter().min_by_key(rank).unwrap_or(SEPARATORS[0]);
        let lines = separator.lines(text).collect::<Result<_, _>>()?;
        let table = Self::of_sheet(lines, "", kinds).map_err(|_| Problems::one("", "The file is empty."))?;
        Ok((Self { separator: Some(separator), ..table }, separator.name))
    }

    pub fn of_sheet(lines: Vec<Line>, title: &str, kinds: &Kinds<'_>) -> Result<Self, Problems> {
        let (_, top) = most_like_a_header(&lines, kinds).ok_or_else(|| Problems::one("", "The sheet is empty."))?;
        Ok(Self { fit: kinds.best_fit(&lines[top].cells), lines, top, separator: None, title: title.to_owned() })
    }

    /// `has_header` overrides what the cells suggest.
    pub fn read<'a>(
        &self,
        kinds: &Kinds<'a>,
        has_header: Option<bool>,
        preview: &mut Preview,
        problems: &mut Problems,
    ) -> Result<Batch<'a>, Problems> {
        self.check_upright(kinds)?;
        let top = &self.lines[self.top];
        let is_entry = is_like_an_entry(top, self.fit);
        let is_in_doubt = has_header.is_some() || is_entry || !self.fit.identifies;
        let has_header = has_header.unwrap_or(!is_entry);
        preview.header = is_in_doubt.then_some(has_header);
        let (first, header) = if has_header {
            (self.top + 1, top.cells.clone())
        } else {
            let width = self.lines.iter().map(|line| line.cells.len()).max().unwrap_or_default();
            (self.lines.iter().position(|line| line.filled().count() > 1).unwrap_or(0), vec![String::new(); width])
        };

        let mut rows = Vec::new();
        for (index, line) in self.lines.iter().enumerate().filter(|(_, line)| !is_ruled(line)) {
            let place = format!("Row {}", line.number);
            let mut note = |what| {
                preview.notes.push(format!("{place} ({}) {what}.", quoted(line.filled().next().map_or("", |it| it))));
            };
            if has_header && index == self.top {
                is_in_doubt.then(|| note("is read as the header, and not as an entry".to_owned()));
            } else if let Some(what) = if index < first { Some("a title") } else { aside(line, &header) } {
                note(format!("is left out, as {what}"));
            } else if let Some(fault) = self.separator.and_then(|separator| misfit(line, &header, separator)) {
                problems.add(place, fault);
            } else {
                if !has_header && rows.is_empty() {
                    note("is read as the first entry, so the table has no header".to_owned());
                }
                let cell = |column| (column, Value::from(line.cells.get(column).map_or("", String::as_str)));
                rows.push(Row { place, cells: (0..header.len()).map(cell).collect() });
            }
        }
        let headers = distinct_headers(&header);
        let kind = kinds.likeliest(&headers, &rows, &self.title)?;
        let origin = if self.separator.is_some() { Origin::Csv } else { Origin::Workbook };
        Ok(Batch { kind, headers, rows, origin, has_header })
    }

    /// Refuses a table whose first column is a better header than any of its rows.
    fn check_upright(&self, kinds: &Kinds<'_>) -> Result<(), Problems> {
        let wide = self.lines.iter().filter(|line| line.filled().count() > 1).take(ROWS_SEARCHED);
        let column: Vec<&String> = wide.filter_map(|line| line.filled().next()).collect();
        let score = kinds.best_fit(&column).score;
        if score <= self.fit.score || score < CONVINCING.max(column.len()) {
            return Ok(());
        }
        let fields: Vec<_> = column.into_iter().filter(|cell| kinds.best_fit(&[cell]).score > 0).collect();
        let cause =
            format!("This table is sideways: its fields ({}) run down the first column.", listed_up_to(fields, 4));
        let advice =
            "Give each entry a row and each field a column. A spreadsheet does that with Paste Special, Transpose.";
        Err(Problems::one("", format!("{cause} {advice}")))
    }
}

/// What a column without a header is called.
pub fn lettered(index: usize) -> String {
    format!("Column {}", column_letters(index))
}

/// The place of the line that names the most fields, with its rank. Where none does, the first that has the table's shape.
fn most_like_a_header(lines: &[Line], kinds: &Kinds<'_>) -> Option<(impl Ord + use<>, usize)> {
    let lines = &lines[..lines.len().min(ROWS_SEARCHED)];
    let fullest = lines.iter().map(|line| line.filled().count()).max()?;
    let rank = |(index, line): (usize, &Line)| {
        let fit = kinds.best_fit(&line.cells);
        let is_known = fit.score + usize::from(fit.identifies) >= CONVINCING && !is_like_an_entry(line, fit);
        let as_wide =
            lines.iter().filter(|other| line.cells.len() > 1 && other.cells.len() == line.cells.len()).count();
        (
            (
                is_known.then_some(fit.score),
                as_wide,
                2 * line.filled().count() > fullest,
                fullest,
                Reverse(line.number),
            ),
            index,
        )
    };
    lines.iter().enumerate().map(rank).max()
}

/// Headers are words, so a number among cells that name next to nothing is a value.
fn is_like_an_entry(line: &Line, fit: Fit) -> bool {
    let is_number = |cell: &String| cell.trim_start_matches(['+', '-', '−']).starts_with(|c: char| c.is_ascii_digit());
    fit.score < CONVINCING
        && line.filled().any(is_number)
        && !line.filled().any(|cell| key_for(cell) == super::headers::NAME)
}

/// A line of dashes, or the fence of a Markdown block.
fn is_ruled(line: &Line) -> bool {
    line.filled().all(|cell| cell.starts_with("```") || (cell.len() > 2 && cell.chars().all(|c| "-=_:*—".contains(c))))
}

/// What a row under the header is, if it is not an entry.
fn aside(line: &Line, header: &[String]) -> Option<&'static str> {
    let mut words = line.filled().filter(|cell| cell.chars().any(char::is_alphabetic));
    let is_total = words.next().is_some_and(|word| ["total", "totals", "sum"].contains(&key_for(word).as_str()));
    if line.cells[0].starts_with("# ") {
        Some("a comment")
    } else if is_total && words.next().is_none() {
        Some("a total")
    } else {
        (line.cells == header && header.len() > 1).then_some("the header again")
    }
}

/// Why a row of text does not split into the header's columns.
fn misfit(line: &Line, header: &[String], separator: Separator) -> Option<String> {
    // A heading can hold a comma too, but then it has no figures.
    let splits_well = |other: &Separator| match &line.cells[..] {
        [whole] if header.len() > 1 && other.mark != separator.mark => {
            whole.contains(other.mark) && whole.contains(|c: char| c.is_ascii_digit() || c == '\t')
        }
        _ => false,
    };
    if let Some(other) = SEPARATORS.into_iter().rfind(splits_well) {
        let (first, second) = (separator.name, other.name);
        return Some(format!(
            "The header has {first} between its cells, but this row has {second}. Use one throughout."
        ));
    }
    let extra = line.cells.iter().skip(header.len()).find(|cell| !cell.is_empty())?;
    let advice = format!("Give it a header, or put quotes around text that holds {}.", separator.name);
    Some(format!("{} is past the last column. {advice}", quoted(extra)))
}

/// The headers, where one that is empty or repeated gets its column's letter.
fn distinct_headers(header: &[String]) -> Vec<String> {
    let mut distinct: Vec<String> = Vec::new();
    for (index, text) in header.iter().enumerate() {
        let mut name = if text.is_empty() { lettered(index) } else { text.clone() };
        while distinct.contains(&name) {
            name = format!("{name} (column {})", column_letters(index));
        }
        distinct.push(name);
    }
    distinct
}
