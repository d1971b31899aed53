//! All that can be done with a set of rules without storing anything: editing a scenario, writing a rule, playing
//! fights and taking the result away. The server and the static site both answer from here.

pub mod catalog;
mod download;
pub mod draft;
pub mod export;
pub mod play;
pub mod reports;
pub mod since;
pub mod stat_blocks;
mod values;
pub mod writing;

pub use download::Download;
pub use play::seeded;
pub use values::{in_words, stated};

use crate::engine::{ENGINE_VERSION, Rulesets};

pub struct Studio {
    pub rulesets: Rulesets,
}

/// What a static site's pages and its engine must agree on.
pub fn edition() -> String {
    format!("{}, engine {ENGINE_VERSION}", env!("CARGO_PKG_VERSION"))
}
