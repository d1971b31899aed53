//! Counting fights, and saying how sure the counts are.

mod interval;
mod party;
mod spread;
mod tally;

pub use interval::{Estimate, LARGE_SAMPLE, Mean, Moments, Z_95};
pub use party::{PartyTally, StateTally};
pub use spread::{Ratio, Spread};
pub use tally::{Ending, FighterTally, Outcome, RoundTally, Tally};
