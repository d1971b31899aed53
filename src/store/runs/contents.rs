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
    /// A search also finds the run by `names`.
    pub fn pack(&self, names: &str) -> Result<Packed, StoreError> {
        Ok(Packed {
            title: self.report.title.clone(),
            finding: self.report.finding.clone(),
            about: self.report.facts_line(),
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
