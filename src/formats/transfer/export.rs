//! Writes library entries, with every value spelled out.

use serde_json::{Value, json};

use super::headers::{KEY, leaves};
use super::{FORMAT, cells};
use crate::engine::Ruleset;
use crate::engine::rulebook::LibraryKind;

/// One kind as a table. The byte order mark tells spreadsheets that it is UTF-8.
pub fn to_csv(ruleset: &Ruleset, kind: &LibraryKind) -> csv::Result<Vec<u8>> {
    let leaves = leaves(&kind.fields);
    // Quotes keep text in one cell whichever separators a spreadsheet looks for.
    let mut table = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .terminator(csv::Terminator::CRLF)
        .from_writer("\u{FEFF}".as_bytes().to_vec());
    table.write_record(std::iter::once(KEY).chain(leaves.iter().map(|leaf| leaf.path.as_str())))?;
    for (key, entry) in ruleset.library(&kind.key) {
        let values = leaves.iter().map(|leaf| cells::write(leaf.value_in(entry)));
        table.write_record(std::iter::once(cells::guarded(key)).chain(values))?;
    }
    table.into_inner().map_err(|error| error.into_error().into())
}

/// Some kinds as a layer, with the designer's own stats if any of those kinds has one.
pub fn to_json(ruleset: &Ruleset, kinds: &[LibraryKind]) -> Value {
    let mut file = json!({"format": FORMAT, "system": ruleset.spec().key});
    if kinds.iter().any(|kind| !kind.own_stats().is_empty()) {
        file["custom_stats"] = json!(ruleset.custom_stats());
    }
    file["library"] = kinds.iter().map(|kind| (kind.key.clone(), json!(ruleset.library(&kind.key)))).collect();
    file
}
