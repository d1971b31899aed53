//! One study's fights, cut into batches for the pool. A batch is the same fights of every variant, which lets it
//! pair them, and is sized by the clock, so that a huge battle yields its core as often as a duel does.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::pool::Work;
use super::{Study, Sums, lock};

/// Long enough to hide the cost of starting and merging a variant's part of a batch.
const TIME_PER_VARIANT: Duration = Duration::from_micros(400);
const SHORTEST_BATCH: Duration = Duration::from_millis(3);
const LONGEST_BATCH: Duration = Duration::from_millis(30);
/// A few quick fights say little about the next ones.
const FASTEST_GROWTH: f64 = 8.0;

pub(super) struct Batches {
    study: Study,
    /// Whether to keep each fight's outcome until its batch is summed.
    keeps_outcomes: bool,
    threads: u64,
    cancel: CancellationToken,
    state: Mutex<State>,
    settled: Condvar,
}

pub(super) struct State {
    unclaimed: Range<u64>,
    batch_size: u64,
    pub sums: Sums,
    pub failed: bool,
}

impl Batches {
    pub fn new(study: Study, keeps_outcomes: bool, threads: usize, cancel: CancellationToken) -> Self {
        let state = Mutex::new(State { unclaimed: 0..0, batch_size: 1, sums: Sums::new(&study), failed: false });
        Self { study, keeps_outcomes, threads: threads as u64, cancel, state, settled: Condvar::new() }
    }

    /// Makes every fight before `end` ready to be played.
    pub fn open_up_to(&self, end: u64) {
        lock(&self.state).unclaimed.end = end;
    }

    /// Waits until all the open fights are summed, one has failed, or the time is up.
    pub fn wait(&self, longest: Duration) -> MutexGuard<'_, State> {
        let busy = |state: &mut State| !state.failed && state.sums.fights < state.unclaimed.end;
        self.settled.wait_timeout_while(lock(&self.state), longest, busy).unwrap_or_else(PoisonError::into_inner).0
    }

    fn claim(&self) -> Option<Range<u64>> {
        let mut state = lock(&self.state);
        if state.unclaimed.is_empty() || state.failed || self.cancel.is_cancelled() {
            return None;
        }
        let Range { start, end } = state.unclaimed;
        // Smaller batches near the end let the workers finish together.
        let size = ((end - start) / self.threads).clamp(state.batch_size.div_ceil(4), state.batch_size);
        state.unclaimed.start = end.min(start + size);
        Some(start..state.unclaimed.start)
    }

    /// The sums and the time spent in the fights themselves, or nothing if cancelled.
    fn play(&self, fights: Range<u64>) -> Option<(Sums, Duration)> {
        let mut sums = Sums::new(&self.study);
        sums.fights = fights.end - fights.start;
        let room = if self.keeps_outcomes { sums.fights as usize } else { 0 };
        let mut outcomes: Vec<_> = self.study.simulations.iter().map(|_| Vec::with_capacity(room)).collect();
        let started = Instant::now();
        for ((simulation, sample), kept) in self.study.simulations.iter().zip(&mut sums.variants).zip(&mut outcomes) {
            if self.cancel.is_cancelled() {
                return None;
            }
            simulation.run(self.study.seed, fights.clone(), &mut sample.tally, self.keeps_outcomes.then_some(kept));
        }
        let time = started.elapsed();
        sums.add_outcomes(&self.study.pairs, &outcomes);
        Some((sums, time))
    }

    fn next_size(&self, fights: u64, time: Duration) -> u64 {
        let wanted = (TIME_PER_VARIANT * self.study.simulations.len() as u32).clamp(SHORTEST_BATCH, LONGEST_BATCH);
        ((fights as f64 * wanted.div_duration_f64(time).min(FASTEST_GROWTH)) as u64).max(1)
    }
}

impl Work for Batches {
    fn play_batch(&self) -> bool {
        let Some(fights) = self.claim() else { return false };
        // A fault in the engine must end its job in a stated status, and cost the pool no worker.
        let played = catch_unwind(AssertUnwindSafe(|| self.play(fights)));
        let mut state = lock(&self.state);
        match &played {
            Ok(Some((sums, time))) => {
                state.sums.merge(sums);
                state.batch_size = self.next_size(sums.fights, *time);
            }
            Ok(None) => {}
            Err(_) => state.failed = true,
        }
        if state.failed || state.sums.fights == state.unclaimed.end {
            self.settled.notify_all();
        }
        true
    }
}
