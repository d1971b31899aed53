//! What nearly every rule needs.

pub use serde::Deserialize;

pub use crate::engine::Field;
pub use crate::engine::fight::{Contest, Telling};
pub use crate::engine::log::Tone;
pub use crate::engine::rulebook::{Origin, Rule};
pub use crate::engine::three_d6::counters::Counter;
pub use crate::engine::three_d6::era;
pub use crate::engine::three_d6::fight::{Check, Fight, Fighter, Hit, Manner, Play, Status, Test, Verdict, Who};
pub use crate::engine::three_d6::gear::{Trait, Weapon};
pub use crate::engine::three_d6::ground::Terrain;
pub use crate::engine::three_d6::rules::Rules;
pub use crate::engine::three_d6::tactics::Tactic;
pub use crate::engine::three_d6::written::Live;

// The headings that rules are listed under.
pub const CORE: &str = "Rolls and wounds";
pub const MELEE: &str = "Melee";
pub const GROUND: &str = "Ground and movement";
pub const RANGED: &str = "Ranged combat";
pub const MAGIC: &str = "Magic";
pub const MOUNTED: &str = "Mounted combat";
pub const FIREARMS: &str = "Early firearms";
pub const MODERN: &str = "Modern war";

/// A bonus or a penalty. Which of the two it is, the label says.
pub fn amount(key: &str, label: &str, default: i64) -> Field {
    Field::int(key, label, 0..=20, default)
}

pub fn target_number(key: &str, label: &str, default: i64) -> Field {
    Field::int(key, label, 0..=50, default)
}
