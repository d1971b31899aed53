//! What an import would do, for its author to look over first.

use serde::Serialize;
use utoipa::ToSchema;

use crate::engine::Problem;

#[derive(Clone, Debug, Default, Serialize, ToSchema)]
#[schema(as = ImportPreview)]
pub struct Preview {
    /// Such as "CSV with semicolons, UTF-8".
    pub read_as: String,
    /// The sheets of a workbook.
    pub sheets: Vec<String>,
    /// The one of them that was read.
    pub sheet: Option<String>,
    /// Whether the first row was taken for a header. Null unless that is open to doubt.
    pub header: Option<bool>,
    /// The kinds of entry in the file.
    pub kinds: Vec<KindRead>,
    pub columns: Vec<Column>,
    /// What was left out or is worth a second look.
    pub notes: Vec<String>,
    /// While there is any, nothing can be imported and no entry is listed.
    pub problems: Vec<Problem>,
    pub added: usize,
    pub changed: usize,
    pub unchanged: usize,
    /// Those that are added or changed.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = ImportKind)]
pub struct KindRead {
    pub key: String,
    pub title: String,
    /// What its columns can be mapped to.
    pub fields: Vec<FieldChoice>,
    /// What every new entry gets for the fields that have no column ("reach 1").
    pub defaults: Vec<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = ImportField)]
pub struct FieldChoice {
    pub path: String,
    pub label: String,
}

/// A column of a table, or a key of JSON entries.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = ImportColumn)]
pub struct Column {
    /// What a mapping calls it.
    pub name: String,
    pub kind: String,
    /// Its first few values.
    pub samples: Vec<String>,
    /// The path of the field that it fills.
    pub field: Option<String>,
    /// Whether a mapping has yet to give it a field or leave it out.
    pub undecided: bool,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = ImportEntry)]
pub struct Entry {
    /// A kind of the library, or `custom_stats`.
    pub kind: String,
    pub key: String,
    pub name: String,
    /// Where it is in the file.
    pub place: String,
    pub added: bool,
    /// What changes ("damage 4 -> 5"), or what a new entry has for each column ("damage 5").
    pub details: Vec<String>,
}
