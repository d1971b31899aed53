//! A result as a file, the same from the server and from the command line.

mod page;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Download;
use crate::app::AppError;
use crate::report::Report;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[schema(as = ExportFormat)]
pub enum Format {
    /// Plain text, for a terminal
    Table,
    /// The result, for scripts
    Json,
    /// A line for every figure, unrounded
    Csv,
    /// One page that holds its charts and sample logs
    Html,
    /// The tables, for a forum or a wiki
    Markdown,
}

/// JSON is the `result`. Every other format is written from its `report`.
pub fn render(format: Format, report: &Report, result: &impl Serialize) -> Result<String, AppError> {
    Ok(match format {
        Format::Table => report.to_text(),
        Format::Json => serde_json::to_string_pretty(result).map_err(AppError::internal)? + "\n",
        Format::Csv => report.to_csv(),
        Format::Html => page::render(report)?,
        Format::Markdown => report.to_markdown(),
    })
}

pub(super) fn download(format: Format, report: &Report, result: &impl Serialize) -> Result<Download, AppError> {
    let (extension, opening) = match format {
        Format::Table => ("txt", ""),
        Format::Json => ("json", ""),
        // Without a byte order mark, Excel does not read the file as UTF-8.
        Format::Csv => ("csv", "\u{feff}"),
        Format::Html => ("html", ""),
        Format::Markdown => ("md", ""),
    };
    Ok(Download::new(&report.title, extension, opening.to_owned() + &render(format, report, result)?))
}
