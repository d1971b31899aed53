//! Plays fights over all cores. One [`Pool`] shares the cores among all jobs, and a [`Runner`] is one job's handle on
//! it: its limits, its progress and its cancelling.
//!
//! Fight `n` of a seed is the same fight wherever it is played and all sums are whole numbers, so neither the number
//! of threads nor the size of batches can change a result. Memory does not depend on the number of fights.

mod batches;
mod chores;
#[cfg(test)]
mod coverage_tests;
mod limits;
mod paired;
mod pool;
mod runner;
mod stop;
mod sums;
#[cfg(test)]
mod tests;

pub use limits::Limits;
pub use paired::{Difference, Effect, FEWEST_TO_JUDGE, Figures, Verdict};
pub use pool::{MOST_THREADS, Pool};
pub use runner::{Progress, RunError, Runner, Study};
pub use stop::{JAVASCRIPT_INTEGERS, Stop, StopReason, Stopped, seed_for};
pub use sums::Sums;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// For a value that a panic leaves sound: no update to it can stop half way, or one is rolled back as it unwinds.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
