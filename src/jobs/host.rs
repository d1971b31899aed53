//! All that a runner needs from the place where it runs: cores to play on, and someone to answer to.

use std::sync::Arc;

use serde_json::value::RawValue;

use super::Progress;

/// Does the task with this number. False means that no more need be started.
pub type Task = Arc<dyn Fn(usize) -> bool + Send + Sync>;

pub trait Cores: Send + Sync {
    fn count(&self) -> usize;

    /// Does the tasks numbered below `count`, in any order, and returns when none is running. A plain loop will do.
    fn for_each(&self, count: usize, task: Task);

    /// For a scenario that gives none. It is below [`JAVASCRIPT_INTEGERS`](super::JAVASCRIPT_INTEGERS).
    fn fresh_seed(&self) -> u64;
}

/// Whoever waits for a job. It is called between batches, from any core, and has the only clock.
pub trait Watcher: Send + Sync {
    fn is_cancelled(&self) -> bool {
        false
    }

    fn show_progress(&self, _progress: Progress) {}

    /// Whether it is time for the result so far, which takes some work to word.
    fn wants_partial(&self) -> bool {
        false
    }

    fn show_partial(&self, _result: Arc<RawValue>) {}
}

/// Nobody is watching.
impl Watcher for () {}
