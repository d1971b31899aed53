//! Experiments: design questions answered by many runs on shared seeds.

mod comparison;

pub use comparison::measure;
