//! Counting fights, and saying how sure the counts are.

mod interval;
mod tally;

pub use interval::{Estimate, LARGE_SAMPLE, Mean, Moments, Z_95};
pub use tally::{Ending, FighterTally, Outcome, RoundTally, Tally};
