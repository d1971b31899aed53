//! What must hold of any fight. The scenarios are drawn, by seed, from all that a system's spec and library offer.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use super::every_preset;
use crate::engine::log::Status;
use crate::engine::rulebook::{FIGHTERS, Field, Kind};
use crate::engine::{Ending, Rulesets, Simulation};

/// Valid scenarios with any fighters, gear, tactics, ground, mode and rules.
fn drawn_scenarios(count: usize) -> impl Iterator<Item = Value> {
    let rulesets = Rulesets::built_in();
    let drawn = (0..).map(move |seed| draw_scenario(&mut Xoshiro256PlusPlus::seed_from_u64(seed), &rulesets));
    drawn.filter(|scenario| Simulation::read(scenario, &Rulesets::built_in()).is_ok()).take(count)
}

fn draw_scenario(random: &mut Xoshiro256PlusPlus, rulesets: &Rulesets) -> Value {
    let all: Vec<_> = rulesets.iter().collect();
    let ruleset = if random.random_bool(0.7) { all[0] } else { *all.choose(random).unwrap() };
    let spec = ruleset.spec();
    let key_of = |random: &mut Xoshiro256PlusPlus, kind: &str| {
        json!(ruleset.library(kind).keys().collect::<Vec<_>>().choose(random))
    };
    let some_of = |random: &mut Xoshiro256PlusPlus, fields: &[Field], chance: f64| -> Value {
        let mut drawn = json!({});
        for field in fields.iter().filter(|field| !field.descriptive) {
            let value = match &field.kind {
                _ if !random.random_bool(chance) => continue,
                Kind::Int { min, max } => json!(random.random_range(0.max(*min)..=4.clamp(*min, *max))),
                Kind::Bool => json!(random.random_bool(0.5)),
                Kind::Choice { options } | Kind::Choices { options } => json!(options.choose(random).unwrap().key),
                Kind::Ref { library } | Kind::Refs { library } => key_of(random, library),
                _ => continue,
            };
            drawn[&field.key] = value;
        }
        drawn
    };
    let side = |random: &mut Xoshiro256PlusPlus| {
        let mut side = some_of(random, &spec.side_fields, 0.4);
        let group = |_| {
            let mut group = some_of(random, &spec.group_fields(), 0.1);
            (group["base"], group["count"]) = (key_of(random, FIGHTERS), json!(random.random_range(1..=3)));
            group
        };
        side["fighters"] = (0..2).map(group).collect();
        side
    };
    let sides = [side(random), side(random)];
    let flipped = spec
        .rules
        .iter()
        .filter(|rule| rule.switchable && random.random_bool(if rule.on_by_default { 0.1 } else { 0.6 }));
    let rules: Value = flipped.map(|rule| (rule.key.clone(), !rule.on_by_default)).collect();
    let mode = json!(ruleset.modes().keys().collect::<Vec<_>>().choose(random));
    let field = some_of(random, &spec.ground_fields, 0.7);
    json!({"system": spec.key, "mode": mode, "sides": sides, "rules": rules, "field": field, "max_rounds": 30})
}

fn presets_and_drawn(count: usize) -> impl Iterator<Item = Value> {
    every_preset().map(|(_, preset)| preset.scenario.clone()).chain(drawn_scenarios(count))
}

/// Fails if two counts of a fair coin's sides are more than four standard errors apart.
#[track_caller]
fn assert_even(first: u64, second: u64, scenario: &Value) {
    let allowed = 4.0 * ((first + second) as f64).sqrt();
    assert!(first.abs_diff(second) as f64 <= allowed, "{first} against {second} in {scenario}");
}

#[test]
fn a_replay_is_the_fight_that_was_counted_and_the_logs_add_up_to_the_figures() {
    const FIGHTS: u64 = 4;
    for scenario in presets_and_drawn(150) {
        let simulation = Simulation::built_in(&scenario);
        let (mut tally, mut outcomes) = (simulation.new_tally(), Vec::new());
        simulation.run(5, 0..FIGHTS, &mut tally, Some(&mut outcomes));
        let mut fates = vec![(0, 0); tally.fighters.len()];
        for (index, outcome) in (0..).zip(outcomes) {
            let log = simulation.replay(5, index);
            let lines = || log.rounds.iter().flat_map(|round| &round.lines);
            let rolls = || lines().flat_map(|line| &line.roll);
            assert_eq!((log.ending, log.rounds.len()), (outcome.ending, outcome.rounds.into()), "{scenario}");
            assert_eq!(
                (log.rolls["all"], rolls().count() as u32),
                (outcome.all_rolls, outcome.all_rolls),
                "{scenario}"
            );
            for kind in &simulation.scenario().ruleset.spec().roll_kinds {
                assert_eq!(
                    rolls().filter(|roll| roll.kind == kind.key).count() as u32,
                    log.rolls[&kind.key],
                    "{scenario}"
                );
            }
            let mut statuses: Vec<Status> = log.start.iter().map(|state| state.status).collect();
            log.rounds.iter().flat_map(|round| &round.changes).for_each(|state| statuses[state.fighter] = state.status);
            let standing = [0, 1].map(|side| {
                let is_left = |status| matches!(status, Status::Standing | Status::Waiting);
                statuses.iter().zip(&log.fighters).filter(|it| is_left(*it.0) && it.1.side == side).count()
            });
            assert_eq!(Ending::with_standing(standing).unwrap_or(Ending::Timeout), log.ending, "{scenario}");
            for (fate, status) in fates.iter_mut().zip(statuses) {
                *fate = (fate.0 + u64::from(status == Status::Out), fate.1 + u64::from(status == Status::Fled));
            }
        }
        assert_eq!(tally.fighters.iter().map(|it| (it.out, it.fled)).collect::<Vec<_>>(), fates, "{scenario}");
        let lost: u64 = tally.rounds.iter().flat_map(|round| round.losses).sum();
        assert_eq!(lost, fates.iter().map(|(out, fled)| out + fled).sum::<u64>(), "{scenario}");
    }
}

#[test]
fn how_fights_are_split_into_batches_changes_nothing() {
    for scenario in presets_and_drawn(60) {
        let simulation = Simulation::built_in(&scenario);
        let mut merged = simulation.new_tally();
        for batch in [7..12, 0..1, 1..7] {
            let mut part = simulation.new_tally();
            simulation.run(9, batch, &mut part, None);
            merged.merge(&part);
        }
        assert!(merged == simulation.tally_of(9, 12), "{scenario}");
    }
}

#[test]
fn a_fight_allocates_nothing() {
    for scenario in presets_and_drawn(40) {
        let simulation = Simulation::built_in(&scenario);
        let mut tally = simulation.new_tally();
        simulation.run(1, 0..20, &mut tally, None);
        let [few, many] =
            [1, 20].map(|fights| allocation_counter::measure(|| simulation.run(1, 0..fights, &mut tally, None)));
        assert_eq!((many.count_total, many.bytes_total), (few.count_total, few.bytes_total), "{scenario}");
    }
}

#[test]
fn a_mirror_match_is_even() {
    let mut in_all = [0; 2];
    for mut scenario in presets_and_drawn(60) {
        scenario["sides"][1] = scenario["sides"][0].clone();
        scenario["max_rounds"] = json!(30);
        scenario.get_mut("field").and_then(Value::as_object_mut).map(|field| field.remove("ambush"));
        let tally = Simulation::built_in(&scenario).tally_of(2, 200);
        assert_even(tally.count(Ending::First), tally.count(Ending::Second), &scenario);
        in_all = [in_all[0] + tally.count(Ending::First), in_all[1] + tally.count(Ending::Second)];
    }
    assert_even(in_all[0], in_all[1], &json!("all of them together"));
}

#[test]
fn a_mirror_match_is_even_in_every_mode_and_terrain_and_at_every_distance() {
    let side = json!({"fighters": [{"base": "spearman"}, {"base": "skirmisher"}]});
    let mut in_all = [0; 2];
    let mut seeds = 0..;
    for mode in Rulesets::built_in().first().modes().keys() {
        for terrain in ["", "broken", "narrow", "constricted", "shadowed", "wet"] {
            for (distance, seed) in (0..=5).zip(&mut seeds) {
                let field = json!({"distance": distance, "terrain": terrain});
                let scenario = json!({"mode": mode, "sides": [side, side], "rules": {"zones": true}, "field": field});
                let tally = Simulation::built_in(&scenario).tally_of(seed, 100);
                assert_even(tally.count(Ending::First), tally.count(Ending::Second), &scenario);
                assert_eq!(tally.count(Ending::Timeout), 0, "{scenario}");
                in_all = [in_all[0] + tally.count(Ending::First), in_all[1] + tally.count(Ending::Second)];
            }
        }
    }
    assert_even(in_all[0], in_all[1], &json!("all of them together"));
}

#[test]
fn swapping_the_sides_swaps_the_result() {
    for mut scenario in drawn_scenarios(40) {
        scenario["field"].as_object_mut().unwrap().remove("ambush");
        let tally = Simulation::built_in(&scenario).tally_of(3, 200);
        scenario["sides"].as_array_mut().unwrap().reverse();
        let swapped = Simulation::built_in(&scenario).tally_of(4, 200);
        assert_even(tally.count(Ending::First), swapped.count(Ending::Second), &scenario);
        assert_even(tally.count(Ending::Second), swapped.count(Ending::First), &scenario);
    }
}

#[test]
fn a_rule_of_an_era_that_a_fight_does_not_use_changes_nothing() {
    for scenario in presets_and_drawn(60) {
        let simulation = Simulation::built_in(&scenario);
        let (ruleset, mut flipped) = (&simulation.scenario().ruleset, scenario.clone());
        for rule in
            ruleset.spec().rules.iter().filter(|rule| rule.era.is_some_and(|era| !simulation.eras().contains(&era)))
        {
            flipped["rules"][rule.key.clone()] = json!(!ruleset.is_on(&rule.key));
        }
        assert!(Simulation::built_in(&flipped).tally_of(6, 10) == simulation.tally_of(6, 10), "{scenario}");
    }
}

#[test]
fn the_largest_sides_run_with_equal_initiative() {
    for (system, base) in [("3d6", "bandit"), ("hack100", "brawler")] {
        let side = json!({"fighters": [{"base": base, "count": 250}]});
        let rules = if system == "3d6" { json!({"initiative": true}) } else { json!({}) };
        let result =
            Simulation::built_in(&json!({"system": system, "sides": [side, side], "rules": rules})).result_of(1, 4);
        assert_eq!((result.trials, result.timeouts, result.metrics["fighters"].rows.len()), (4, 0, 500));
    }
}

#[test]
fn two_who_cannot_hurt_each_other_time_out_with_a_warning() {
    let side = json!({"fighters": [{"end": 30}]});
    let result = Simulation::built_in(&json!({"sides": [side, side]})).result_of(1, 20);
    assert_eq!((result.timeouts, result.draws, result.rounds.mean), (20, 0, 100.0));
    assert_eq!(result.warnings[0].code, "timeouts");
}
