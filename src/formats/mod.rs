//! Bytes to values and back: text, JSON and spreadsheets. Pure, like the engine.

mod grid;
pub mod text;
pub mod transfer;
