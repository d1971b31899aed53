//! Seeded checks that intervals and verdicts are right as often as they claim. The true values are Hack100's, which
//! can be worked out exactly.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::{Value, json};

use super::sums::Sample;
use super::*;
use crate::engine::Simulation;
use crate::engine::stats::Estimate;

const RUNS: u64 = 400;
/// 95% of the runs, give or take three standard deviations.
const ABOUT_95_PERCENT: RangeInclusive<usize> = 367..=393;

const BRAWL_WIN_RATE: f64 = 0.497_009;
const BRAWL_ROUNDS: f64 = 9.5365;
const PLATE_WIN_RATE: f64 = 0.766_948;
const PLATE_ROUNDS: f64 = 5.6673;

fn hack100(first: &Value, second: &Value) -> Arc<Simulation> {
    let sides = json!([{"fighters": [first]}, {"fighters": [second]}]);
    Arc::new(Simulation::built_in(&json!({"system": "hack100", "sides": sides})))
}

fn brawl() -> Arc<Simulation> {
    hack100(&json!({"base": "brawler"}), &json!({"base": "brawler"}))
}

fn plate_against_none() -> Arc<Simulation> {
    let armed = |armor: Value| json!({"base": "brawler", "weapon": "one_handed", "armor": armor});
    hack100(&armed(json!("plate")), &armed(Value::Null))
}

fn many_runs(simulations: &[Arc<Simulation>], pairs: &[(usize, usize)], stop: Stop) -> Vec<Sums> {
    let runner = Runner::for_tests();
    let study = |seed| Study { simulations: simulations.to_vec(), pairs: pairs.to_vec(), seed, stop };
    (0..RUNS).map(|seed| runner.run_study(&study(seed), |_| {}).unwrap().0).collect()
}

#[track_caller]
fn assert_covers(runs: &[Sums], truth: f64, interval: impl Fn(&Sums) -> Estimate) {
    let covering = runs.iter().map(interval).filter(|it| (it.low..=it.high).contains(&truth)).count();
    assert!(ABOUT_95_PERCENT.contains(&covering), "{covering} of {RUNS} intervals hold {truth}");
}

#[test]
fn figures_and_paired_differences_cover_the_truth_95_times_in_100() {
    let runs = many_runs(&[brawl(), plate_against_none()], &[(0, 1)], Stop::count(150));
    assert_covers(&runs, BRAWL_WIN_RATE, |run| run.figures(0).win_rate);
    assert_covers(&runs, PLATE_WIN_RATE, |run| run.figures(1).win_rate);
    assert_covers(&runs, BRAWL_ROUNDS, |run| run.figures(0).rounds);
    assert_covers(&runs, PLATE_WIN_RATE - BRAWL_WIN_RATE, |run| run.effects()[0].win_rate.into());
    assert_covers(&runs, PLATE_ROUNDS - BRAWL_ROUNDS, |run| run.effects()[0].rounds.into());

    // Rolls have no exact value, but all the runs together are twenty times as sure as one.
    let mut pooled = runs[0].clone();
    for run in &runs[1..] {
        pooled.fights += run.fights;
        pooled.variants.iter_mut().zip(&run.variants).for_each(|(sum, more)| sum.merge(more));
        pooled.pairs[0].merge(&run.pairs[0]);
    }
    let effect = pooled.effects()[0];
    assert_covers(&runs, pooled.figures(1).rolls_per_round.value, |run| run.figures(1).rolls_per_round);
    assert_covers(&runs, effect.balance.unwrap().value, |run| run.effects()[0].balance.unwrap().into());
    assert_covers(&runs, effect.rolls.value, |run| run.effects()[0].rolls.into());
    assert_covers(&runs, effect.rolls_per_round.value, |run| run.effects()[0].rolls_per_round.into());
}

#[test]
fn stopping_at_a_precision_keeps_the_coverage() {
    // At the first check the interval is about this wide, so some runs stop there and the others go on.
    let runs = many_runs(&[plate_against_none()], &[], Stop { most: 100_000, precision: Some(2.72) });
    assert!(runs.iter().any(|run| run.fights == 1000) && runs.iter().any(|run| run.fights > 1000));
    assert_covers(&runs, PLATE_WIN_RATE, |run| run.figures(0).win_rate);
}

#[test]
fn twenty_variants_that_differ_only_in_luck_are_seldom_called_different() {
    let (experiments, variants, fights) = (100, 21, 60);
    let simulation = plate_against_none();
    let pairs: Vec<_> = (1..variants).map(|variant| (0, variant)).collect();
    let study =
        Study { simulations: vec![Arc::clone(&simulation); variants], pairs, seed: 0, stop: Stop::count(fights) };
    let mut seeds = 0..;
    let mut by_luck_alone = || {
        let played = seeds.by_ref().take(variants).map(|seed| Sample::play(&simulation, seed, 0..fights, true, false));
        let (variants, outcomes): (_, Vec<_>) = played.map(|(sample, outcomes)| (sample, vec![outcomes])).unzip();
        let pairs = Sums::new(&study).pairs.into_iter().map(|pair| pair.with(&outcomes)).collect();
        Sums { fights, variants, pairs }.effects()
    };
    let all: Vec<Vec<Effect>> = (0..experiments).map(|_| by_luck_alone()).collect();
    let with_any = |wanted: fn(&Effect) -> bool| all.iter().filter(|effects| effects.iter().any(wanted)).count();
    assert!(with_any(Effect::is_clear) <= 5, "{} of 100 had a false alarm", with_any(Effect::is_clear));
    assert!(with_any(|it| it.rounds.low > 0.0 || it.rounds.high < 0.0) > 20, "the intervals alone would mislead");
}
