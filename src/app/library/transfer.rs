//! Importing a file into the workspace's library, and exporting from it.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::{IntoParams, ToSchema};

use super::{kind_of, ruleset_of};
use crate::app::workspace::Edit;
use crate::app::{App, AppError};
use crate::formats::text::parse_json;
use crate::formats::transfer::{self, Options, Preview};
use crate::store::hex;
use crate::workspace::Workspace;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ImportQuery {
    /// The kind of entry, for a file that does not say. Without it, the columns decide.
    kind: Option<String>,
    /// A JSON object that gives columns their fields, or null to leave one out: `{"Dmg": "damage", "Price": null}`.
    mapping: Option<String>,
    /// The sheet of a workbook. Without it, the first that holds a table of entries is read.
    sheet: Option<String>,
    /// Whether a table starts with a header. Without it, the cells decide.
    header: Option<bool>,
    /// A preview's `fingerprint`. If the import would now do anything else, the answer is 409.
    expected: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct ImportReport {
    #[serde(flatten)]
    preview: Preview,
    /// It stands for what the import does.
    fingerprint: String,
    /// The entry to revert in order to undo it. Null for a preview, or if nothing changed.
    journal_entry: Option<i64>,
}

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = LibraryFormat)]
pub enum Format {
    #[default]
    Json,
    Csv,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ExportQuery {
    /// Without it, JSON holds every kind. CSV needs it.
    kind: Option<String>,
    #[serde(default)]
    #[param(inline)]
    format: Format,
}

pub struct Export {
    pub name: String,
    pub extension: &'static str,
    pub contents: Vec<u8>,
}

impl ImportQuery {
    fn options(&self) -> Result<Options, AppError> {
        const ADVICE: &str = "Give a JSON object of columns and their fields, like {\"Dmg\": \"damage\"}.";
        let read = |text| serde_json::from_value(parse_json(text).ok()?).ok();
        let mapping =
            self.mapping.as_deref().map(|text| read(text).ok_or_else(|| AppError::invalid("mapping", ADVICE)));
        let [kind, sheet] = [&self.kind, &self.sheet].map(|given| given.clone().filter(|given| !given.is_empty()));
        Ok(Options { kind, mapping: mapping.transpose()?.unwrap_or_default(), sheet, header: self.header })
    }
}

impl ImportReport {
    fn of(preview: Preview) -> Result<Self, AppError> {
        let digest =
            Sha256::digest(serde_json::to_vec(&(&preview.entries, &preview.kinds)).map_err(AppError::internal)?);
        let fingerprint = hex(&digest[..12]);
        Ok(Self { preview, fingerprint, journal_entry: None })
    }
}

impl App {
    pub fn preview_import(&self, system: &str, file: &[u8], query: &ImportQuery) -> Result<ImportReport, AppError> {
        ImportReport::of(transfer::import(file, &self.ruleset(system)?, &query.options()?).preview)
    }

    pub fn import(&self, system: &str, file: &[u8], query: &ImportQuery) -> Result<ImportReport, AppError> {
        let options = query.options()?;
        let mut report = ImportReport::of(Preview::default())?;
        let edited = self.edit(Edit::new().titled("Import into the library"), |draft: &mut Workspace| {
            let import = transfer::import(file, ruleset_of(draft, system)?, &options);
            let ruleset = import.ruleset?;
            report = ImportReport::of(import.preview)?;
            if query.expected.as_ref().is_some_and(|expected| *expected != report.fingerprint) {
                let message = "The library has changed since the preview, so nothing was imported. Look it over again.";
                return Err(AppError::Conflict(message.to_owned()));
            }
            draft.set_ruleset(&ruleset);
            Ok(())
        })?;
        Ok(ImportReport { journal_entry: edited.journal_entry, ..report })
    }

    pub fn export_library(&self, system: &str, query: &ExportQuery) -> Result<Export, AppError> {
        let ruleset = self.ruleset(system)?;
        let kind = query.kind.as_ref().map(|kind| kind_of(&ruleset, kind)).transpose()?;
        let (extension, contents) = match (query.format, kind) {
            (Format::Csv, Some(kind)) => ("csv", transfer::to_csv(&ruleset, kind).map_err(AppError::internal)?),
            (Format::Csv, None) => return Err(AppError::invalid("kind", "A CSV file holds one kind. Say which.")),
            (Format::Json, kind) => {
                let json = transfer::to_json(&ruleset, kind.map_or(&ruleset.spec().library, std::slice::from_ref));
                ("json", format!("{json:#}\n").into_bytes())
            }
        };
        let name = format!("{} {}", ruleset.spec().key, kind.map_or("library", |kind| &kind.key));
        Ok(Export { name, extension, contents })
    }
}
