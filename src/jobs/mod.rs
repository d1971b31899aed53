//! Plays fights in batches. A [`Runner`] is one job: its limits, its progress and its cancelling. It has no threads,
//! clock or randomness of its own, and gets them through the traits in `host`. One [`Pool`] shares a machine's cores
//! among all jobs.
//!
//! Fight `n` of a seed is the same fight wherever it is played and all sums are whole numbers, so neither the number
//! of threads nor the size of batches can change a result. Memory does not depend on the number of fights.

mod batches;
#[cfg(test)]
mod coverage_tests;
mod host;
mod limits;
mod paired;
#[cfg(not(target_family = "wasm"))]
mod pool;
mod runner;
mod stop;
mod sums;
#[cfg(test)]
mod tests;

pub use host::Watcher;
#[cfg(any(test, target_family = "wasm"))]
pub use host::{Cores, Task};
pub use limits::{Limits, work_of};
pub use paired::{Difference, Effect, FEWEST_TO_JUDGE, Figures, Verdict, balance_of};
#[cfg(not(target_family = "wasm"))]
pub use pool::{MOST_THREADS, Pool, fresh_seed};
pub use runner::{Progress, RunError, Runner, Study};
pub use stop::{JAVASCRIPT_INTEGERS, Stop, StopReason, Stopped};
pub use sums::{Sample, Sums};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// For a value that a panic leaves sound: no update to it can stop half way, or one is rolled back as it unwinds.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
