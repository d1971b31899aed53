//! One job. Its methods return when their fights are played, and count the work as they go.

use std::sync::{Arc, Mutex};

use serde::Serialize;
use utoipa::ToSchema;

use super::batches::{self, Batch};
use super::host::{Cores, Watcher};
use super::limits::work_of;
use super::stop::Next;
use super::sums::Sample;
use super::{Limits, Stop, Stopped, Sums, lock};
use crate::engine::{Problems, Scenario, Simulation, Tally};

/// Clones are the same job.
#[derive(Clone)]
pub struct Runner {
    cores: Arc<dyn Cores>,
    limits: Limits,
    watcher: Arc<dyn Watcher>,
    state: Arc<Mutex<State>>,
    keeps_groups: bool,
}

#[derive(Default)]
struct State {
    progress: Progress,
    /// The least that `progress.total` will come to.
    announced: u64,
    work_spent: u64,
    records_read: u64,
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
    pub fn new(cores: Arc<dyn Cores>, limits: Limits, watcher: Arc<dyn Watcher>) -> Self {
        Self { cores, limits, watcher, state: Arc::default(), keeps_groups: false }
    }

    /// The same job, whose tallies [keep groups](Tally::keeping_groups) if `wanted`.
    pub fn keeping_groups(&self, wanted: bool) -> Self {
        Self { keeps_groups: wanted, ..self.clone() }
    }

    /// The same job, held to other limits.
    pub fn within(&self, limits: Limits) -> Self {
        Self { limits, ..self.clone() }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn progress(&self) -> Progress {
        lock(&self.state).progress
    }

    /// The fighter-rounds that it has played.
    pub fn work_spent(&self) -> u64 {
        lock(&self.state).work_spent
    }

    /// The roster lines and library entries that planning has read.
    pub fn records_read(&self) -> u64 {
        lock(&self.state).records_read
    }

    /// The scenario's seed, or a fresh one.
    pub fn seed_for(&self, scenario: &Scenario) -> u64 {
        scenario.seed.unwrap_or_else(|| self.cores.fresh_seed())
    }

    /// Shows the watcher the result so far, if it is time to.
    pub fn share_partial(&self, result: &impl Serialize) {
        if let Some(Ok(result)) = self.watcher.wants_partial().then(|| serde_json::value::to_raw_value(result)) {
            self.watcher.show_partial(result.into());
        }
    }

    pub fn check_cancelled(&self) -> Result<(), RunError> {
        if self.watcher.is_cancelled() { Err(RunError::Cancelled) } else { Ok(()) }
    }

    /// Counts the roster lines and library entries that planning is about to read. Once it has failed, it always does.
    pub fn count_reading(&self, records: usize) -> Result<(), RunError> {
        self.check_cancelled()?;
        let mut state = lock(&self.state);
        state.records_read += records as u64;
        Ok(self.limits.check_reading(state.records_read)?)
    }

    /// Says ahead that several runs will together play about these fights, so that too much work is refused before
    /// the first of them, and progress does not start anew with each.
    pub fn announce(&self, simulations: &[Arc<Simulation>], stop: Stop) -> Result<(), RunError> {
        let study = Arc::new(Study { simulations: simulations.to_vec(), pairs: Vec::new(), seed: 0, stop });
        let before = self.progress();
        self.pilot(&study, false, &mut Sums::new(&study))?;
        lock(&self.state).progress = before;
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
        let made: Arc<[Mutex<Option<T>>]> = (0..count).map(|_| Mutex::default()).collect();
        let (places, watcher) = (Arc::clone(&made), Arc::clone(&self.watcher));
        let task = move |number: usize| {
            let goes_on = !watcher.is_cancelled();
            *lock(&places[number]) = goes_on.then(|| make(number));
            goes_on
        };
        if count > 0 {
            self.cores.for_each(count, Arc::new(task));
        }
        self.check_cancelled()?;
        made.iter().map(|place| lock(place).take().ok_or(RunError::Failed)).collect()
    }

    /// Runs a simulation with the seed, count and precision of its scenario.
    pub fn run(&self, simulation: &Arc<Simulation>) -> Result<Run, RunError> {
        self.run_with(simulation, self.seed_for(simulation.scenario()), Stop::of(simulation.scenario()))
    }

    pub fn run_with(&self, simulation: &Arc<Simulation>, seed: u64, stop: Stop) -> Result<Run, RunError> {
        let study = Study { simulations: vec![Arc::clone(simulation)], pairs: Vec::new(), seed, stop };
        let share = |sums: &Sums| self.share_partial(&simulation.result(seed, &sums.variants[0].tally));
        let (mut sums, stopped) = self.keeping_groups(true).play(&Arc::new(study), false, share)?;
        Ok(Run { seed, tally: sums.variants.swap_remove(0).tally, stopped })
    }

    /// Runs a study. `on_partial` gets the sums so far whenever the watcher wants them.
    pub fn run_study(&self, study: &Study, on_partial: impl Fn(&Sums)) -> Result<(Sums, Stopped), RunError> {
        self.play(&Arc::new(study.clone()), true, on_partial)
    }

    fn play(
        &self,
        study: &Arc<Study>,
        keeps_outcomes: bool,
        on_partial: impl Fn(&Sums),
    ) -> Result<(Sums, Stopped), RunError> {
        let done_before = self.progress().done;
        let expect = |fights: u64| {
            let total = done_before + fights * study.simulations.len() as u64;
            self.update(|state| state.progress.total = total.max(state.announced));
        };
        let mut sums = Sums::new(study);
        let mut next = study.stop.next(&sums);
        self.pilot(study, keeps_outcomes, &mut sums)?;
        loop {
            let check_at = match next {
                Next::Play { check_at, expected } => {
                    expect(expected);
                    check_at
                }
                Next::Stop(stopped) => {
                    expect(sums.fights);
                    return Ok((sums, stopped));
                }
            };
            while sums.fights < check_at {
                if sums.fights > 0 && self.watcher.wants_partial() {
                    on_partial(&sums);
                }
                let length = batches::pass_length(study, &sums, self.cores.count()).min(check_at - sums.fights);
                self.play_pass(study, keeps_outcomes, length, &mut sums)?;
            }
            next = study.stop.next(&sums);
        }
    }

    /// If the study might pass the limit, plays its first fights, and refuses it if they show that it would.
    fn pilot(&self, study: &Arc<Study>, keeps_outcomes: bool, sums: &mut Sums) -> Result<(), RunError> {
        let (spent, expected) = (self.work_spent(), study.stop.expected_fights(!study.pairs.is_empty()));
        let most_a_fight = study.simulations.iter().map(|it| work_of(it, it.scenario().most_rounds().into())).sum();
        if let (Some(length), Next::Play { check_at, .. }) =
            (self.limits.pilot(most_a_fight, expected, spent), study.stop.next(sums))
        {
            self.play_pass(study, keeps_outcomes, length.min(check_at), sums)?;
            let a_fight = (self.work_spent() - spent) as f64 / sums.fights as f64;
            self.limits.check_work(a_fight, expected, study.stop, spent)?;
        }
        Ok(())
    }

    /// Adds the next `length` fights of every variant to `sums`.
    fn play_pass(
        &self,
        study: &Arc<Study>,
        keeps_outcomes: bool,
        length: u64,
        sums: &mut Sums,
    ) -> Result<(), RunError> {
        let batches = batches::cut(study, sums, length);
        let (runner, shared) = (self.clone(), Arc::clone(study));
        let played = self.make_all(batches.len(), move |number| {
            let (Batch { variant, fights }, within_limit) = (&batches[number], !runner.is_overrun());
            within_limit.then(|| {
                let simulation = &shared.simulations[*variant];
                let (sample, outcomes) =
                    Sample::play(simulation, shared.seed, fights.clone(), keeps_outcomes, runner.keeps_groups);
                runner.count_play(simulation, &sample.tally);
                (*variant, sample, if shared.pairs.is_empty() { Vec::new() } else { outcomes })
            })
        })?;
        let mut outcomes = vec![Vec::new(); study.simulations.len()];
        for batch in played {
            let (variant, sample, of_batch) = batch.ok_or_else(|| self.limits.overrun())?;
            sums.variants[variant].merge(&sample);
            outcomes[variant].push(of_batch);
        }
        let pairs = std::mem::take(&mut sums.pairs);
        sums.pairs = self.make_all(pairs.len(), move |number| pairs[number].with(&outcomes))?;
        sums.fights += length;
        Ok(())
    }

    fn is_overrun(&self) -> bool {
        self.limits.is_overrun(self.work_spent())
    }

    fn count_play(&self, simulation: &Simulation, tally: &Tally) {
        let work = work_of(simulation, tally.round_moments().sum);
        self.update(|state| {
            state.work_spent += work;
            state.progress.done += tally.fights;
        });
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = lock(&self.state);
        change(&mut state);
        // A pilot plays before its run has a total.
        let Progress { done, total } = state.progress;
        self.watcher.show_progress(Progress { done: done.min(total), total });
    }

    #[cfg(test)]
    pub fn for_tests() -> Self {
        super::Pool::new(None).unwrap().runner(Limits::NONE, Arc::new(()))
    }
}
