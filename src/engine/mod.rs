//! The rules and the fights. Pure: no I/O, clock, threads or async.
//!
//! Data goes one way: JSON -> [`Scenario`] -> [`Simulation`] -> [`Tally`] -> [`RunResult`]. All checking happens in the
//! first two steps, so a `Simulation` cannot fail. Nothing outside this module names a game, a rule or a stat: a
//! system describes them in its [`Spec`].

#[cfg(test)]
mod checks;
mod day;
pub mod defined;
pub mod dice;
pub mod fight;
pub mod figures;
pub mod language;
pub mod names;
mod problem;
mod reading;
pub mod result;
pub mod round_odds;
pub mod rulebook;
pub mod ruleset;
pub mod scenario;
mod simulation;
pub mod stats;
pub mod system;
pub mod table;
mod three_d6;

use std::sync::Arc;

pub use fight::log::{self, FightLog};
pub use fight::targeting;
pub use problem::{Problem, Problems, Warning, join_path};
pub use reading::as_typed;
pub use result::RunResult;
pub use rulebook::{Change, Field, Record, Spec};
pub use ruleset::{Ruleset, Rulesets};
pub use scenario::Scenario;
pub use simulation::{Simulation, is_in_use};
pub use stats::{Ending, Outcome, Tally};
pub use system::System;
pub use table::Table;

/// Rises whenever some seed's result changes.
pub const ENGINE_VERSION: u32 = 2;

/// The games that ship. The first is the default.
fn shipped_systems() -> Vec<Arc<dyn System>> {
    std::iter::once(Arc::new(three_d6::ThreeD6) as Arc<dyn System>).chain(defined::shipped_games()).collect()
}
