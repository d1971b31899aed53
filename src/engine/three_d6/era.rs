//! The families of rules that a plain melee does not need.

use crate::engine::Field;
use crate::engine::rulebook::Era;

pub const GROUND: &str = "ground";
pub const RANGED: &str = "ranged";
pub const MAGIC: &str = "magic";
pub const MOUNTED: &str = "mounted";
pub const FIREARMS: &str = "firearms";
pub const MODERN: &str = "modern";

pub fn all() -> Vec<Era> {
    vec![
        Era { key: GROUND, title: "Ground and movement" },
        Era { key: RANGED, title: "Ranged combat" },
        Era { key: MAGIC, title: "Magic" },
        Era { key: MOUNTED, title: "Mounted combat" },
        Era { key: FIREARMS, title: "Early firearms" },
        Era { key: MODERN, title: "Modern war" },
    ]
}

/// Sorts a library entry. Any entry can fight any other.
pub fn field() -> Field {
    let shelves = ["melee", RANGED, MAGIC, MOUNTED, FIREARMS, MODERN].map(|era| (era, ""));
    Field::choice("era", "Era", &shelves).descriptive().help("It only sorts the library. Eras mix freely in a fight.")
}
