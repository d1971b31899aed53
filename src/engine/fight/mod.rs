//! What the fights of every game share: who stands, whom they attack, how fights are counted, and the log.
//!
//! A game keeps its own state beside an [`Arena`] and implements [`Contest`]: how a fight starts and what a round is.
//! [`run`] then plays a batch on state that is allocated once, and [`record`] plays one of those fights again with a
//! narrator. Both roll the same dice in the same order, so a replay is the very fight that was counted.

mod arena;
mod batch;
mod bout;
pub mod log;
mod narrator;
mod roster;
mod staging;
#[cfg(test)]
mod staging_tests;
pub mod targeting;
mod telling;

pub use arena::Arena;
pub use batch::{Contest, record, run};
pub use bout::{Bout, Carried, Enduring};
pub use narrator::{About, Cause, Narrator, Sink};
pub use roster::{Fate, PerFighter, Roster, Who};
pub use staging::Staging;
pub use targeting::Targeting;
pub use telling::Telling;
