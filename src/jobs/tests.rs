use std::num::NonZeroUsize;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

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
        let run = pool(threads).runner(Limits::NONE).run_with(&duel(), 9, Stop::count(3001)).unwrap();
        assert_eq!(run.tally, duel().tally_of(9, 3001));
        assert_eq!(run.stopped.message, "Ran the 3,001 fights asked for.");
    }
}

#[test]
fn a_precision_stops_at_the_same_fight_on_any_number_of_threads() {
    let study = stronger_kaveh(Stop { most: MOST_TRIALS, precision: Some(1.5) });
    let [(one, stopped), (five, _)] =
        [1, 5].map(|threads| pool(threads).runner(Limits::NONE).run_study(&study, |_| {}).unwrap());
    assert_eq!(one, five);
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
    let (pool, cancel) = (pool(1), CancellationToken::new());
    let endless = Runner::new(pool.clone(), Limits::NONE, cancel.clone()).with_partials();
    let horde = json!({"base": "bandit", "count": 250});
    thread::scope(|scope| {
        let battle = scope.spawn(|| endless.run_with(&fight(&horde, &horde), 1, Stop::count(MOST_TRIALS)).err());
        wait_until(|| endless.partial().is_some());
        assert_eq!(pool.runner(Limits::NONE).run_with(&duel(), 1, Stop::count(500)).unwrap().tally.fights, 500);
        let progress = endless.progress();
        assert!(progress.done > 0 && progress.total == MOST_TRIALS);
        cancel.cancel();
        assert!(matches!(battle.join().unwrap(), Some(RunError::Cancelled)));
    });
    wait_until(|| pool.is_idle());
}

#[test]
fn chores_come_back_in_order_and_a_panic_costs_the_pool_no_worker() {
    let runner = pool(3).runner(Limits::NONE);
    assert!(matches!(runner.make_all(9, |number| assert!(number < 3)), Err(RunError::Failed)));
    assert_eq!(runner.make_all(500, |number| number).unwrap(), Vec::from_iter(0..500));
}

#[test]
fn too_much_work_is_refused_with_a_count_that_fits() {
    let runner = || pool(1).runner(Limits { work: 10_000, ..Limits::GUEST });
    let refusal = runner().run_with(&duel(), 1, Stop::count(1_000_000)).err().unwrap().to_string();
    let advised = refusal.split("at most ").nth(1).and_then(|rest| rest.split(' ').next()).unwrap();
    assert!(refusal.starts_with("trials: ") && refusal.contains("the limit here is 10,000"), "{refusal}");
    assert!(runner().run_with(&duel(), 1, Stop::count(advised.replace(',', "").parse().unwrap())).is_ok());
}
