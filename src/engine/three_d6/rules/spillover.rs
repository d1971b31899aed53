use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A wound whose level is full moves up to the first free box, and past the last level the fighter is \
                out. Off, such a wound marks nothing.";
    Rule::new("spillover", "Spillover", CORE, Origin::Named, text)
}

#[derive(Deserialize)]
pub struct Params {}

impl Params {
    /// The boxes of a level, and all those of the track above it.
    pub fn reach_from(&self, level: u64, track: u64) -> u64 {
        track & u64::MAX.unbounded_shl(level.trailing_zeros())
    }
}
