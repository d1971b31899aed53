//! The cores, shared fairly: each free worker plays a batch of whichever job has had the least time.
//!
//! Workers are tasks on tokio's blocking pool, and end when there is nothing to play.

use std::io;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::runtime::{Builder, Handle, Runtime};
use tokio_util::sync::CancellationToken;

use super::{Limits, Runner, lock};

/// More workers than this would only wait for each other.
pub const MOST_THREADS: usize = 512;

#[derive(Clone)]
pub struct Pool {
    queue: Arc<Mutex<Queue>>,
    threads: usize,
    runtime: Handle,
    /// Outside the server nothing else keeps the runtime alive.
    _own_runtime: Option<Arc<Runtime>>,
}

pub(super) trait Work: Send + Sync {
    /// Plays one short batch. False means that there was none left to start.
    fn play_batch(&self) -> bool;
}

#[derive(Default)]
struct Queue {
    jobs: Vec<Queued>,
    workers: usize,
    tickets: u64,
}

struct Queued {
    /// The same work can be submitted again with more to play, and finding the earlier one spent must not remove that.
    ticket: u64,
    work: Arc<dyn Work>,
    time_had: Duration,
}

impl Pool {
    /// A pool with threads of its own, one for each core by default. Do not drop it inside an async task.
    pub fn new(threads: Option<NonZeroUsize>) -> io::Result<Self> {
        let threads = threads.map_or_else(Self::cores, |threads| threads.get().min(MOST_THREADS));
        let runtime = Arc::new(Builder::new_current_thread().max_blocking_threads(threads).build()?);
        Ok(Self { queue: Arc::default(), threads, runtime: runtime.handle().clone(), _own_runtime: Some(runtime) })
    }

    /// A pool over all cores, on the blocking threads of a running service.
    pub fn on(runtime: Handle) -> Self {
        Self { queue: Arc::default(), threads: Self::cores(), runtime, _own_runtime: None }
    }

    pub fn cores() -> usize {
        std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
    }

    pub fn runner(&self, limits: Limits) -> Runner {
        Runner::new(self.clone(), limits, CancellationToken::new())
    }

    pub(super) fn threads(&self) -> usize {
        self.threads
    }

    pub(super) fn submit(&self, work: Arc<dyn Work>) {
        let mut queue = lock(&self.queue);
        // Starting level with the others, a new job neither waits for them nor shuts them out.
        let time_had = queue.jobs.iter().map(|job| job.time_had).min().unwrap_or_default();
        queue.tickets += 1;
        let ticket = queue.tickets;
        queue.jobs.insert(0, Queued { ticket, work, time_had });
        let missing = self.threads - std::mem::replace(&mut queue.workers, self.threads);
        drop(queue);
        for _ in 0..missing {
            let queue = Arc::clone(&self.queue);
            self.runtime.spawn_blocking(move || work_through(&queue));
        }
    }

    #[cfg(test)]
    pub(super) fn is_idle(&self) -> bool {
        lock(&self.queue).workers == 0
    }
}

fn work_through(queue: &Mutex<Queue>) {
    while let Some((ticket, work)) = next_turn(queue) {
        let started = Instant::now();
        let played = work.play_batch();
        let jobs = &mut lock(queue).jobs;
        match jobs.iter().position(|job| job.ticket == ticket) {
            Some(place) if played => jobs[place].time_had += started.elapsed(),
            Some(place) => drop(jobs.remove(place)),
            None => {}
        }
    }
}

/// A worker that gets none has been counted out, under the same lock that [`Pool::submit`] takes.
fn next_turn(queue: &Mutex<Queue>) -> Option<(u64, Arc<dyn Work>)> {
    let mut queue = lock(queue);
    let work = queue.jobs.iter().min_by_key(|job| job.time_had).map(|job| (job.ticket, Arc::clone(&job.work)));
    queue.workers -= usize::from(work.is_none());
    work
}

#[cfg(test)]
mod tests {
    use std::sync::Weak;
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;

    /// Work that is spent, and that is submitted again just as a slow worker finds it so.
    struct Refilled {
        pool: Pool,
        itself: Weak<Self>,
        calls: AtomicUsize,
        batches_left: AtomicUsize,
    }

    impl Work for Refilled {
        fn play_batch(&self) -> bool {
            let left = self.batches_left.load(Relaxed);
            self.batches_left.store(left.saturating_sub(1), Relaxed);
            if self.calls.fetch_add(1, Relaxed) == 0 {
                // A second worker overtakes this one, also finds the work spent, and removes it.
                lock(&self.pool.queue).workers += 1;
                work_through(&self.pool.queue);
                self.batches_left.store(3, Relaxed);
                self.pool.submit(self.itself.upgrade().unwrap());
            }
            left > 0
        }
    }

    #[test]
    fn finding_work_spent_does_not_drop_its_next_submission() {
        let pool = Pool::new(NonZeroUsize::new(1)).unwrap();
        // This thread counts as the pool's worker, so no other starts and the order of events is fixed.
        lock(&pool.queue).workers = 1;
        let work = Arc::new_cyclic(|itself| Refilled {
            pool: pool.clone(),
            itself: itself.clone(),
            calls: 0.into(),
            batches_left: 0.into(),
        });
        pool.submit(work.clone());
        work_through(&pool.queue);
        assert_eq!(work.batches_left.load(Relaxed), 0);
        assert!(pool.is_idle());
    }
}
