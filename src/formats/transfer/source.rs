//! Tells what a file is, and finds its entries.

use std::cmp::Reverse;

use icu_normalizer::ComposingNormalizerBorrowed;
use serde_json::Value;

use super::headers::Kinds;
use super::table::Table;
use super::{Batch, Options, Preview, json};
use crate::engine::names::{self, quoted};
use crate::engine::{Problems, Spec};
use crate::formats::grid::Workbook;
use crate::formats::text::{decode, parse_json};

pub enum Source<'b> {
    Json { json: Value, encoding: &'static str },
    Csv { text: String, encoding: &'static str },
    Workbook(Workbook<'b>),
}

impl<'b> Source<'b> {
    pub fn open(bytes: &'b [u8]) -> Result<Self, Problems> {
        if let Some(workbook) = Workbook::open(bytes)? {
            return Ok(Self::Workbook(workbook));
        }
        let decoded = decode(bytes)?;
        let (text, encoding) = (composed(&decoded.text), decoded.encoding);
        Ok(if looks_like_json(&text) {
            Self::Json { json: parse_json(&text)?, encoding }
        } else {
            Self::Csv { text, encoding }
        })
    }

    /// The designer's own stats, which only JSON can declare.
    pub fn custom_stats(&self, spec: &Spec) -> Result<Value, Problems> {
        if let Self::Json { json, .. } = self { json::custom_stats(json, spec) } else { Ok(Value::Null) }
    }

    pub fn read<'a>(
        self,
        kinds: &Kinds<'a>,
        options: &Options,
        preview: &mut Preview,
        problems: &mut Problems,
    ) -> Result<Vec<Batch<'a>>, Problems> {
        let table = match self {
            Self::Json { json, encoding } => {
                preview.read_as = format!("JSON, {encoding}");
                return json::read(&json, kinds, preview, problems);
            }
            Self::Csv { text, encoding } => {
                let (table, separators) = Table::of_text(&text, kinds)?;
                preview.read_as = format!("CSV with {separators}, {encoding}");
                table
            }
            Self::Workbook(mut workbook) => {
                preview.sheets = workbook.sheets();
                let sheet = chosen_sheet(&mut workbook, kinds, options)?;
                preview.read_as = format!("the sheet {}", quoted(&sheet));
                if preview.sheets.len() > 1 {
                    preview
                        .notes
                        .push(format!("Only the sheet {} is read. Import the others in turn.", quoted(&sheet)));
                }
                preview.sheet = Some(sheet.clone());
                table_of(&mut workbook, &sheet, kinds)?
            }
        };
        Ok(vec![table.read(kinds, options.header, preview, problems)?])
    }
}

/// The sheet that was asked for, else the best for the kind that was, else the first with a table of entries.
fn chosen_sheet(workbook: &mut Workbook<'_>, kinds: &Kinds<'_>, options: &Options) -> Result<String, Problems> {
    let sheets = workbook.sheets();
    if let Some(wanted) = &options.sheet {
        let unknown = || Problems::one("sheet", names::unknown("sheet", wanted, sheets.iter().map(String::as_str)));
        return sheets.iter().find(|sheet| sheet.to_lowercase() == wanted.to_lowercase()).cloned().ok_or_else(unknown);
    }
    let rank = |sheet: &String| {
        let fit = table_of(workbook, sheet, kinds).ok().map(|table| table.fit);
        let for_kind = options.kind.is_some().then(|| (kinds.are_named_in(sheet), fit));
        Reverse((fit.map(|fit| fit.identifies), for_kind))
    };
    sheets.into_iter().min_by_key(rank).ok_or_else(|| Problems::one("", "This workbook has no sheet to read."))
}

fn table_of(workbook: &mut Workbook<'_>, sheet: &str, kinds: &Kinds<'_>) -> Result<Table, Problems> {
    let mut lines = workbook.lines(sheet)?;
    lines.iter_mut().flat_map(|line| &mut line.cells).for_each(|cell| *cell = composed(cell));
    Table::of_sheet(lines, sheet, kinds)
}

/// Some programs write "é" as two characters, which would look the same and match nothing.
fn composed(text: &str) -> String {
    ComposingNormalizerBorrowed::new_nfc().normalize(text).into_owned()
}

/// Whether the first thing after any comments is a bracket that does not merely start a title.
fn looks_like_json(text: &str) -> bool {
    let is_comment = |line: &&str| line.is_empty() || ["//", "#", "```"].iter().any(|mark| line.starts_with(mark));
    let first = text.lines().map(str::trim).find(|line| !is_comment(line)).unwrap_or_default();
    let starts_list = first.strip_prefix('[').is_some_and(|rest| !rest.trim_start().starts_with(char::is_alphabetic));
    first.starts_with('{') || first.starts_with("/*") || starts_list
}
