//! One job's handle on the pool. Its methods block until their fights are played; clones watch and cancel them.

use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use super::batches::Batches;
use super::chores::Chores;
use super::stop::Next;
use super::{Limits, Pool, Stop, Stopped, Sums, lock, seed_for};
use crate::engine::{Problems, Simulation, Tally};

/// How often a waiting runner looks for a cancellation and brings its progress up to date.
const TICK: Duration = Duration::from_millis(50);
const BETWEEN_PARTIALS: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub struct Runner {
    pool: Pool,
    limits: Limits,
    cancel: CancellationToken,
    shares_partials: bool,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    progress: Progress,
    /// The least that `progress.total` will come to.
    announced: u64,
    work_spent: u64,
    partial: Option<Arc<Value>>,
}

/// Fights, over all variants. With a precision the total is a guess that improves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

/// Variants that play the same fights of one seed.
#[derive(Clone)]
pub struct Study {
    pub simulations: Vec<Arc<Simulation>>,
    /// The (baseline, variant) places in `simulations` to compare fight by fight.
    pub pairs: Vec<(usize, usize)>,
    pub seed: u64,
    pub stop: Stop,
}

pub struct Run {
    pub seed: u64,
    pub tally: Tally,
    pub stopped: Stopped,
}

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The input is faulty, or asks for too much.
    #[error("{0}")]
    Invalid(#[from] Problems),
    #[error("The run was cancelled.")]
    Cancelled,
    #[error("The engine met a fault of its own.")]
    Failed,
}

impl Runner {
    pub fn new(pool: Pool, limits: Limits, cancel: CancellationToken) -> Self {
        Self { pool, limits, cancel, shares_partials: false, state: Arc::default() }
    }

    /// Makes it keep the result so far, for [`partial`](Self::partial).
    pub fn with_partials(self) -> Self {
        Self { shares_partials: true, ..self }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn progress(&self) -> Progress {
        lock(&self.state).progress
    }

    pub fn partial(&self) -> Option<Arc<Value>> {
        lock(&self.state).partial.clone()
    }

    pub fn share_partial(&self, result: &impl Serialize) {
        if self.shares_partials {
            lock(&self.state).partial = serde_json::to_value(result).ok().filter(|it| !it.is_null()).map(Arc::new);
        }
    }

    pub fn check_cancelled(&self) -> Result<(), RunError> {
        if self.cancel.is_cancelled() { Err(RunError::Cancelled) } else { Ok(()) }
    }

    /// Says ahead that several runs will together play about these fights, so that too much work is refused before
    /// the first of them, and progress does not start anew with each.
    pub fn announce(&self, simulations: &[Arc<Simulation>], stop: Stop) -> Result<(), Problems> {
        let spent = lock(&self.state).work_spent;
        self.limits.check_work(simulations, stop, false, spent)?;
        self.expect_fights(simulations.len() as u64 * stop.expected_fights(false));
        Ok(())
    }

    /// Says how many more fights are to come, so that progress does not start anew with each run.
    pub fn expect_fights(&self, fights: u64) {
        let mut state = lock(&self.state);
        state.announced = state.progress.done + fights;
    }

    /// `make(0)` to `make(count - 1)`, over all cores.
    pub fn make_all<T: Send + 'static>(
        &self,
        count: usize,
        make: impl Fn(usize) -> T + Send + Sync + 'static,
    ) -> Result<Vec<T>, RunError> {
        let (made, arriving) = mpsc::channel();
        self.pool.submit(Arc::new(Chores { count, started: 0.into(), make, made, cancel: self.cancel.clone() }));
        let mut all = Vec::with_capacity(count);
        while all.len() < count {
            let arrival = arriving.recv_timeout(TICK);
            self.check_cancelled()?;
            match arrival {
                Ok((number, Some(value))) => all.push((number, value)),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                _ => return Err(RunError::Failed),
            }
        }
        all.sort_by_key(|(number, _)| *number);
        Ok(all.into_iter().map(|(_, value)| value).collect())
    }

    /// Runs a simulation with the seed, count and precision of its scenario.
    pub fn run(&self, simulation: &Arc<Simulation>) -> Result<Run, RunError> {
        self.run_with(simulation, seed_for(simulation.scenario()), Stop::of(simulation.scenario()))
    }

    pub fn run_with(&self, simulation: &Arc<Simulation>, seed: u64, stop: Stop) -> Result<Run, RunError> {
        let study = Study { simulations: vec![Arc::clone(simulation)], pairs: Vec::new(), seed, stop };
        let share = |sums: &Sums| self.share_partial(&simulation.result(seed, &sums.variants[0].tally));
        let (mut sums, stopped) = self.play(&study, false, share)?;
        Ok(Run { seed, tally: sums.variants.swap_remove(0).tally, stopped })
    }

    /// Runs a study. `on_partial` gets the sums so far now and then, if anyone is watching.
    pub fn run_study(&self, study: &Study, on_partial: impl Fn(&Sums)) -> Result<(Sums, Stopped), RunError> {
        self.play(study, true, on_partial)
    }

    fn play(
        &self,
        study: &Study,
        keeps_outcomes: bool,
        on_partial: impl Fn(&Sums),
    ) -> Result<(Sums, Stopped), RunError> {
        let spent = lock(&self.state).work_spent;
        let work = self.limits.check_work(&study.simulations, study.stop, !study.pairs.is_empty(), spent)?;
        lock(&self.state).work_spent += work;

        let batches = Arc::new(Batches::new(study.clone(), keeps_outcomes, self.pool.threads(), self.cancel.clone()));
        let done_before = self.progress().done;
        let report = |played: u64, expected: u64| {
            let in_all = |fights: u64| done_before + fights * study.simulations.len() as u64;
            let mut state = lock(&self.state);
            state.progress = Progress { done: in_all(played), total: in_all(expected).max(state.announced) };
        };
        let mut last_partial = Instant::now();
        let mut sums = Sums::new(study);
        loop {
            let (check_at, expected) = match study.stop.next(&sums) {
                Next::Play { check_at, expected } => (check_at, expected),
                Next::Stop(stopped) => {
                    report(sums.fights, sums.fights);
                    return Ok((sums, stopped));
                }
            };
            report(sums.fights, expected);
            batches.open_up_to(check_at);
            self.pool.submit(Arc::clone(&batches) as _);
            while sums.fights < check_at {
                let state = batches.wait(TICK);
                self.check_cancelled()?;
                if state.failed {
                    return Err(RunError::Failed);
                }
                let played = state.sums.fights;
                let partial_is_due = self.shares_partials && played > 0 && last_partial.elapsed() >= BETWEEN_PARTIALS;
                if played == check_at || partial_is_due {
                    sums.clone_from(&state.sums);
                }
                drop(state);
                report(played, expected);
                if partial_is_due {
                    on_partial(&sums);
                    last_partial = Instant::now();
                }
            }
        }
    }

    #[cfg(test)]
    pub fn for_tests() -> Self {
        Pool::new(None).unwrap().runner(Limits::NONE)
    }
}
