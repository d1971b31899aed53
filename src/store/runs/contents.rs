//! The bulk of a stored run. Logs repeat themselves, so it is compressed.

use miniz_oxide::deflate::{CompressionLevel, compress_to_vec_zlib};
use miniz_oxide::inflate::decompress_to_vec_zlib;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::report::Report;
use crate::store::StoreError;

pub(super) const FORMAT: i64 = 1;

/// The most characters of fighters' names that a search looks through.
const LONGEST_NAMES: usize = 300;

#[derive(Serialize, Deserialize)]
pub struct Contents {
    pub engine_version: u32,
    pub scenario: Value,
    pub request: Value,
    pub result: Value,
    pub report: Report,
    /// Whether it was stored with all that any variant used, which the first release did not do.
    #[serde(default)]
    pub is_whole: bool,
}

/// Contents made ready beforehand, so that no other write waits for the compression.
pub struct Packed {
    pub(super) title: String,
    pub(super) finding: String,
    pub(super) about: String,
    pub(super) names: String,
    pub(super) bytes: Vec<u8>,
}

impl Contents {
    /// The run's row names the `preset` that it is a run of. A search finds it by that, and by `names`.
    pub fn pack(&self, preset: Option<&str>, names: &str) -> Result<Packed, StoreError> {
        let preset = preset.map(|title| format!("Preset: {title} · ")).unwrap_or_default();
        Ok(Packed {
            title: self.report.title.clone(),
            finding: self.report.finding.clone(),
            about: preset + &self.report.facts_line(),
            names: names.chars().take(LONGEST_NAMES).collect(),
            bytes: compress_to_vec_zlib(&serde_json::to_vec(self)?, CompressionLevel::DefaultLevel as u8),
        })
    }

    pub(super) fn unpack(format: i64, bytes: &[u8]) -> Result<Self, StoreError> {
        if format != FORMAT {
            return Err(StoreError::NewerDatabase);
        }
        Ok(serde_json::from_slice(&decompress_to_vec_zlib(bytes).map_err(|_| StoreError::Damaged)?)?)
    }
}
