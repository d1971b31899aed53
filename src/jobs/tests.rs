use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::host::{Cores, Task};
use super::stop::StopReason;
use super::*;
use crate::engine::Simulation;
use crate::engine::scenario::MOST_TRIALS;

fn fight(first: &Value, second: &Value) -> Arc<Simulation> {
    Arc::new(Simulation::built_in(&json!({"sides": [{"fighters": [first]}, {"fighters": [second]}]})))
}

fn duel() -> Arc<Simulation> {
    fight(&json!({"base": "kaveh"}), &json!({"base": "roshan"}))
}

fn pool(threads: usize) -> Pool {
    Pool::new(NonZeroUsize::new(threads)).unwrap()
}

fn runner(threads: usize) -> Runner {
    pool(threads).runner(Limits::NONE, Arc::new(()))
}

/// All that a browser has to supply. It also counts the tasks.
#[derive(Default)]
struct OneThread {
    tasks: AtomicU64,
}

impl Cores for OneThread {
    fn count(&self) -> usize {
        1
    }

    fn for_each(&self, count: usize, task: Task) {
        self.tasks.fetch_add((0..count).take_while(|&number| task(number)).count() as u64, Relaxed);
    }

    fn fresh_seed(&self) -> u64 {
        4
    }
}

fn on_one_thread(limits: Limits) -> (Runner, Arc<OneThread>) {
    let cores = Arc::new(OneThread::default());
    (Runner::new(cores.clone(), limits, Arc::new(())), cores)
}

#[derive(Default)]
struct Spectator {
    cancels_at_once: bool,
    has_cancelled: AtomicBool,
    has_a_partial: AtomicBool,
}

impl Watcher for Spectator {
    fn is_cancelled(&self) -> bool {
        self.has_cancelled.load(Relaxed)
    }

    fn show_progress(&self, progress: Progress) {
        self.has_cancelled.fetch_or(self.cancels_at_once && progress.done > 0, Relaxed);
    }

    fn wants_partial(&self) -> bool {
        true
    }

    fn show_partial(&self, _: Arc<RawValue>) {
        self.has_a_partial.store(true, Relaxed);
    }
}

/// Nobody can be hurt, so every fight lasts `rounds`.
fn stalemate(a_side: u32, rounds: u16) -> Arc<Simulation> {
    let side = json!({"fighters": [{"base": "bandit", "end": 50, "str": -50, "count": a_side}]});
    Arc::new(Simulation::built_in(&json!({"sides": [side, side], "max_rounds": rounds})))
}

fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "waited two minutes");
        thread::sleep(Duration::from_millis(5));
    }
}

fn stronger_kaveh(stop: Stop) -> Study {
    let stronger = fight(&json!({"base": "kaveh", "str": 4}), &json!({"base": "roshan"}));
    Study { simulations: vec![duel(), stronger, duel()], pairs: vec![(0, 1), (0, 2)], seed: 5, stop }
}

#[test]
fn any_number_of_threads_gives_the_tally_of_one_plain_loop() {
    for threads in [1, 2, 7] {
        let run = runner(threads).run_with(&duel(), 9, Stop::count(3001)).unwrap();
        let mut plainly = duel().new_tally().keeping_groups();
        duel().run(9, 0..3001, &mut plainly, None);
        assert_eq!(run.tally, plainly);
        assert_eq!(run.stopped.message, "Ran the 3,001 fights asked for.");
    }
}

#[test]
fn a_precision_stops_at_the_same_fight_on_any_number_of_threads() {
    let study = stronger_kaveh(Stop { most: MOST_TRIALS, precision: Some(1.5) });
    let [(one, stopped), (five, _)] = [1, 5].map(|threads| runner(threads).run_study(&study, |_| {}).unwrap());
    assert_eq!(one, five);
    assert_eq!(one, on_one_thread(Limits::GUEST).0.run_study(&study, |_| {}).unwrap().0);
    assert_eq!(stopped.reason, StopReason::Precision);
    assert!(one.widest_interval() <= 1.5 && (3000..=6000).contains(&one.fights), "{}", one.fights);
}

#[test]
fn a_run_that_cannot_reach_its_precision_says_so() {
    let run = Runner::for_tests().run_with(&duel(), 1, Stop { most: 1500, precision: Some(0.1) }).unwrap();
    assert_eq!((run.tally.fights, run.stopped.reason), (1500, StopReason::Limit));
    assert!(run.stopped.message.contains("short of ±0.1"), "{}", run.stopped.message);
}

#[test]
fn a_variant_against_itself_is_exactly_nothing() {
    let (sums, _) = Runner::for_tests().run_study(&stronger_kaveh(Stop::count(3000)), |_| {}).unwrap();
    let [stronger, same] = sums.effects()[..] else { panic!() };
    assert!(same.is_identical());
    assert_eq!((same.win_rate.low, same.win_rate.high, same.rolls_per_round.high), (0.0, 0.0, 0.0));
    assert_eq!(stronger.win_rate.verdict, Verdict::Higher);
    let unpaired = sums.figures(0).win_rate.half_width().hypot(sums.figures(1).win_rate.half_width());
    assert!(stronger.win_rate.high - stronger.win_rate.value < 0.7 * unpaired, "sharing seeds narrows the interval");
}

#[test]
fn a_quick_run_passes_an_endless_one_and_cancelling_frees_the_core() {
    let (pool, spectator) = (pool(1), Arc::new(Spectator::default()));
    let endless = pool.runner(Limits::NONE, spectator.clone());
    let horde = json!({"base": "bandit", "count": 250});
    thread::scope(|scope| {
        let battle = scope.spawn(|| endless.run_with(&fight(&horde, &horde), 1, Stop::count(MOST_TRIALS)).err());
        wait_until(|| spectator.has_a_partial.load(Relaxed));
        let quick = pool.runner(Limits::NONE, Arc::new(()));
        assert_eq!(quick.run_with(&duel(), 1, Stop::count(500)).unwrap().tally.fights, 500);
        let progress = endless.progress();
        assert!(progress.done > 0 && progress.total == MOST_TRIALS);
        spectator.has_cancelled.store(true, Relaxed);
        assert!(matches!(battle.join().unwrap(), Some(RunError::Cancelled)));
    });
    wait_until(|| pool.is_idle());
}

#[test]
fn chores_come_back_in_order_and_a_panic_costs_the_pool_no_worker() {
    let runner = runner(3);
    assert!(matches!(runner.make_all(9, |number| assert!(number < 3)), Err(RunError::Failed)));
    assert_eq!(runner.make_all(500, |number| number).unwrap(), Vec::from_iter(0..500));
}

#[test]
fn too_much_work_is_refused_with_a_count_that_fits() {
    let runner = || on_one_thread(Limits { work: 10_000, ..Limits::GUEST }).0;
    let refusal = runner().run_with(&duel(), 1, Stop::count(1_000_000)).err().unwrap().to_string();
    let advised = refusal.split("at most ").nth(1).and_then(|rest| rest.split(' ').next()).unwrap();
    assert!(refusal.starts_with("trials: ") && refusal.contains("the limit here is 10,000"), "{refusal}");
    assert!(runner().run_with(&duel(), 1, Stop::count(advised.replace(',', "").parse().unwrap())).is_ok());
}

#[test]
fn no_long_variant_can_hide_among_short_ones() {
    let simulations = (0..16).map(|place| stalemate(10, if place % 2 == 0 { 1 } else { 1000 })).collect();
    let study = Study { simulations, pairs: Vec::new(), seed: 1, stop: Stop::count(120_000) };
    let (runner, _) = on_one_thread(Limits::GUEST);
    let refusal = runner.run_study(&study, |_| {}).err().unwrap().to_string();
    assert!(
        refusal.contains("about 19,000,000,000 fighter-rounds") && refusal.contains("at most 300 fights"),
        "{refusal}"
    );
    assert!(runner.work_spent() <= 1_000_000);
}

#[test]
fn work_is_counted_as_it_is_played_over_all_of_a_jobs_runs() {
    let (runner, _) = on_one_thread(Limits { work: 10_000, ..Limits::GUEST });
    let run = runner.run_with(&duel(), 1, Stop::count(700)).unwrap();
    assert_eq!(runner.work_spent(), 2 * run.tally.round_moments().sum);
    assert!(runner.run_with(&duel(), 1, Stop::count(700)).is_err());
}

#[test]
fn a_run_whose_first_fights_were_the_short_ones_is_stopped_at_the_limit() {
    // Whoever loses the first exchange is out, and otherwise nobody can be hurt again.
    let side = json!({"fighters": [{"base": "bandit"}]});
    let truce = json!({"when": {"from_round": 2}, "roll": "attack", "amount": -20});
    let scenario = json!({"sides": [side, side], "max_rounds": 1000, "house_rules": {"truce": truce}});
    let simulation = Arc::new(Simulation::built_in(&scenario));
    let seed = (0..).find(|&seed| simulation.tally_of(seed, 1).round_moments().sum == 1).unwrap();
    let (runner, _) = on_one_thread(Limits { work: 3000, ..Limits::GUEST });
    let refusal = runner.run_with(&simulation, seed, Stop::count(1000)).err().unwrap().to_string();
    assert!(refusal.contains("passed the limit of 3,000"), "{refusal}");
    assert!(runner.progress().done < 200, "{:?}", runner.progress());
}

#[test]
fn cancelling_stops_a_huge_battle_after_the_fight_in_hand() {
    let spectator = Arc::new(Spectator { cancels_at_once: true, ..Spectator::default() });
    let runner = Runner::new(Arc::new(OneThread::default()), Limits::OWNER, spectator);
    assert!(matches!(runner.run_with(&stalemate(250, 400), 1, Stop::count(100)), Err(RunError::Cancelled)));
    assert_eq!(runner.progress().done, 1);
}

#[test]
fn a_thousand_variants_take_no_more_than_two_batches_each() {
    for (fights, most_batches) in [(20, 1000), (300, 2000)] {
        let study = Study { simulations: vec![duel(); 1000], pairs: Vec::new(), seed: 1, stop: Stop::count(fights) };
        let (runner, cores) = on_one_thread(Limits::OWNER);
        assert_eq!(runner.run_study(&study, |_| {}).unwrap().0.variants[999].tally, duel().tally_of(1, fights));
        assert!(cores.tasks.load(Relaxed) <= most_batches, "{:?} for {fights} fights", cores.tasks);
    }
}
