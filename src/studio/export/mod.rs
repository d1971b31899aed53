//! A result as a file, the same from the server, the command line and the static site.

mod page;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

pub use page::{PAGE_ASSETS, embedded_json};

use super::Download;
use crate::report::Report;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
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

/// Gives the text of a style or a script, by its path under `static/`.
pub type Assets<'a> = &'a dyn Fn(&str) -> Option<Cow<'static, str>>;

/// JSON is the `result`. Every other format is written from its `report`.
pub fn render(format: Format, report: &Report, result: &impl Serialize, assets: Assets<'_>) -> String {
    match format {
        Format::Table => report.to_text(),
        Format::Json => format!("{:#}\n", json!(result)),
        Format::Csv => report.to_csv(),
        Format::Html => page::render(report, assets),
        Format::Markdown => report.to_markdown(),
    }
}

pub fn download(format: Format, report: &Report, result: &impl Serialize, assets: Assets<'_>) -> Download {
    let (extension, opening) = match format {
        Format::Table => ("txt", ""),
        Format::Json => ("json", ""),
        // Without a byte order mark, Excel does not read the file as UTF-8.
        Format::Csv => ("csv", "\u{feff}"),
        Format::Html => ("html", ""),
        Format::Markdown => ("md", ""),
    };
    Download::new(&report.title, extension, opening.to_owned() + &render(format, report, result, assets))
}
