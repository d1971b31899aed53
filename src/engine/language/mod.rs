//! The rule language, in which abilities, house rules and whole games are written.
//!
//! Source is read into checked [`Rule`]s against a game's [`Vocabulary`]. A [`Cast`] gathers the rules that one
//! scenario can set off, and compiles them into a [`Program`], which a [`Machine`] runs for a game's [`Host`].
//!
//! The language is total. Nothing recurses and every loop has a bound, so each routine's worst cost is known before
//! the first fight. A program that exists cannot fail, and running it allocates nothing.

mod cast;
mod checked;
mod compile;
mod fault;
mod gate;
mod glossary;
mod machine;
mod program;
#[cfg(test)]
pub mod random_sources;
mod read;
mod syntax;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use cast::{Cast, Given, InPlay, Role, Shown};
pub use checked::{Timing, Type};
pub use compile::Hook;
pub use fault::{Fault, problems};
pub use glossary::{GLOSSARY, reference};
pub use machine::{Call, Faces, Host, Keep, Machine, RollChange, Throw};
pub use program::{MEASURE_SIDE, Program, Routine, Routines};
pub use read::{
    Completions, Counted, GameFile, Outline, Remark, Report, Track, Weight, check, check_built_in, completions,
};
pub use vocabulary::{ACTION, Advantage, Event, HARM, IS_OUT, Property, RollValue, Value, Vocabulary};

/// The version of the language. A source may name the one that it was written in with a `language` line.
pub const VERSION: i32 = 1;

/// What a rule may hold, so that no source can hang or exhaust the program.
pub mod limits {
    pub const LONGEST_RULE: usize = 20_000;
    pub const LONGEST_GAME: usize = 100_000;
    /// Of blocks, and of brackets in one line.
    pub const DEEPEST_NESTING: usize = 16;
    pub const MOST_WORDS_IN_A_LINE: usize = 250;
    /// Triggers set off triggers to this depth. Deeper ones are not played.
    pub const DEEPEST_TRIGGER: usize = 4;
    pub const MOST_REPEATS: i32 = 100;
    /// Of repeats within repeats, all told.
    pub const MOST_TURNS: i64 = 100_000;
    pub const MOST_DICE: i32 = 100;
    pub const MOST_SIDES: i32 = 1000;
    /// How often one die is rolled again for showing its highest face.
    pub const MOST_EXPLOSIONS: i32 = 20;
}
