//! Reads files as people and their programs write them. A file either means what its clean form does, or gets a
//! message that says where and why it does not.

mod encoding;
mod json;
mod spreadsheet;

pub use encoding::decode;
pub use json::parse_json;
pub use spreadsheet::{from_spreadsheet_text, spreadsheet_text};

use crate::engine::Problems;

/// Why a file cannot be read, as whole sentences that start with the place, if there is one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TextError(pub String);

impl From<TextError> for Problems {
    fn from(error: TextError) -> Self {
        Self::one("", error.0)
    }
}

/// Hand-edited JSON in any of the encodings that [`decode`] knows.
pub fn read_json(bytes: &[u8]) -> Result<serde_json::Value, TextError> {
    parse_json(&decode(bytes)?.text)
}
