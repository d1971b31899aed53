//! Bytes to values and back: text, JSON and spreadsheets. Pure, like the engine.

pub mod text;
pub mod transfer;
