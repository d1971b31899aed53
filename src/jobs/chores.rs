//! Numbered pieces of work other than fights, such as planning an experiment's variants, done on the pool.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Sender;

use tokio_util::sync::CancellationToken;

use super::pool::Work;

pub(super) struct Chores<T, Make> {
    pub count: usize,
    pub started: AtomicUsize,
    pub make: Make,
    /// Each chore's number, and what it made unless it panicked.
    pub made: Sender<(usize, Option<T>)>,
    pub cancel: CancellationToken,
}

impl<T: Send, Make: Fn(usize) -> T + Send + Sync> Work for Chores<T, Make> {
    fn play_batch(&self) -> bool {
        let number = self.started.fetch_add(1, Ordering::Relaxed);
        number < self.count
            && !self.cancel.is_cancelled()
            && self.made.send((number, catch_unwind(AssertUnwindSafe(|| (self.make)(number))).ok())).is_ok()
    }
}
