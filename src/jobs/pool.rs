//! The machine's cores, shared fairly: each free worker does a task of whichever job has had the least time.
//!
//! Workers are tasks on tokio's blocking pool, and end when there is nothing to do. This is the only part of `jobs`
//! that needs an operating system.

use std::io;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use tokio::runtime::{Builder, Handle, Runtime};

use super::host::{Cores, Task};
use super::{JAVASCRIPT_INTEGERS, Limits, Runner, Watcher, lock};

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

#[derive(Default)]
struct Queue {
    jobs: Vec<Queued>,
    workers: usize,
}

struct Queued {
    work: Arc<Work>,
    time_had: Duration,
}

struct Work {
    task: Task,
    count: usize,
    started: AtomicUsize,
    /// Hangs up when the queue and the last worker have let go of this.
    _in_use: mpsc::Sender<()>,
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

    pub fn runner(&self, limits: Limits, watcher: Arc<dyn Watcher>) -> Runner {
        Runner::new(Arc::new(self.clone()), limits, watcher)
    }

    #[cfg(test)]
    pub(super) fn is_idle(&self) -> bool {
        lock(&self.queue).workers == 0
    }
}

impl Cores for Pool {
    fn count(&self) -> usize {
        self.threads
    }

    fn for_each(&self, count: usize, task: Task) {
        let (_in_use, released) = mpsc::channel();
        let work = Arc::new(Work { task, count, started: 0.into(), _in_use });
        let mut queue = lock(&self.queue);
        // Starting level with the others, a new job neither waits for them nor shuts them out.
        let time_had = queue.jobs.iter().map(|job| job.time_had).min().unwrap_or_default();
        queue.jobs.insert(0, Queued { work, time_had });
        let missing = (self.threads - queue.workers).min(count.max(1));
        queue.workers += missing;
        drop(queue);
        for _ in 0..missing {
            let queue = Arc::clone(&self.queue);
            self.runtime.spawn_blocking(move || work_through(&queue));
        }
        released.recv().ok();
    }

    fn fresh_seed(&self) -> u64 {
        fresh_seed()
    }
}

pub fn fresh_seed() -> u64 {
    rand::random_range(0..JAVASCRIPT_INTEGERS)
}

fn work_through(queue: &Mutex<Queue>) {
    while let Some(work) = next_turn(queue) {
        let (started, number) = (Instant::now(), work.started.fetch_add(1, Ordering::Relaxed));
        // A fault in the engine must end its job in a stated status, and cost the pool no worker.
        let goes_on = number < work.count && catch_unwind(AssertUnwindSafe(|| (work.task)(number))).unwrap_or(false);
        let jobs = &mut lock(queue).jobs;
        match jobs.iter().position(|job| Arc::ptr_eq(&job.work, &work)) {
            Some(place) if goes_on && number + 1 < work.count => jobs[place].time_had += started.elapsed(),
            Some(place) => drop(jobs.remove(place)),
            None => {}
        }
    }
}

/// A worker that gets none has been counted out, under the same lock that new work takes.
fn next_turn(queue: &Mutex<Queue>) -> Option<Arc<Work>> {
    let mut queue = lock(queue);
    let work = queue.jobs.iter().min_by_key(|job| job.time_had).map(|job| Arc::clone(&job.work));
    queue.workers -= usize::from(work.is_none());
    work
}
