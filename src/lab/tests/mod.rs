mod findings;
mod kept;
mod measures;
mod random;
mod reader;

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Value, json};

use super::measure::Measure;
use super::*;
use crate::engine::Simulation;
use crate::engine::scenario::apply_changes;
use crate::engine::table::Cell;

struct Saved(Vec<(String, Value)>);

impl Archive for Saved {
    fn saved_scenarios(&self) -> Result<Vec<(String, Value)>, String> {
        Ok(self.0.clone())
    }

    fn snapshot(&self, id: &str) -> Result<(String, Rulesets), String> {
        let built_in = Rulesets::built_in();
        let sharper = built_in.first().with_layer(&json!({"library": {"weapons": {"sword": {"damage": 7}}}})).unwrap();
        (id == "sharper").then(|| ("Sharper".to_owned(), built_in.with(&sharper))).ok_or_else(|| "No such one.".into())
    }
}

fn fight(first: &Value, second: &Value) -> Value {
    json!({"sides": [{"fighters": [first]}, {"fighters": [second]}], "trials": 1000, "seed": 1})
}

fn duel() -> Value {
    fight(&json!({"base": "kaveh"}), &json!({"base": "roshan"}))
}

fn bandits(count: u32) -> Value {
    fight(&json!({"base": "kaveh"}), &json!({"base": "bandit", "count": count}))
}

fn with(mut scenario: Value, key: &str, value: Value) -> Value {
    scenario[key] = value;
    scenario
}

fn try_run(experiment: Experiment, request: &Value) -> Result<ExperimentResult, RunError> {
    let archive = &Saved(vec![("Mob".to_owned(), bandits(4)), ("The same duel".to_owned(), duel())]);
    let lab = Lab { runner: &Runner::for_tests(), rulesets: &Rulesets::built_in(), archive };
    lab.run(experiment, request).map(|it| it.result)
}

#[track_caller]
fn run(experiment: Experiment, request: &Value) -> Answer {
    try_run(experiment, request).unwrap().answer
}

#[track_caller]
fn faulty_paths(experiment: Experiment, request: &Value) -> Vec<String> {
    let Err(RunError::Invalid(problems)) = try_run(experiment, request) else { panic!("it was not refused") };
    problems.into_iter().map(|problem| problem.path).collect()
}

/// The cell in the row with this name.
#[track_caller]
fn cell<'a>(answer: &'a Answer, table: &str, row: impl Into<Cell>, column: &str) -> &'a Cell {
    let (table, name) = (&answer.tables[table], row.into());
    let place = table.columns.iter().position(|it| it.key == column).unwrap();
    &table.rows.iter().find(|row| row[0] == name).unwrap_or_else(|| panic!("no {name:?} in {table:?}"))[place]
}

#[test]
fn every_experiment_answers_in_every_system_and_its_request_repeats_it() {
    for system in Rulesets::built_in().iter().map(super::super::engine::ruleset::Ruleset::system) {
        let mut scenario = with(system.presets()[0].scenario.clone(), "trials", json!(20));
        scenario["seed"] = Value::Null;
        for experiment in Experiment::ALL {
            let mut request = json!({"scenario": scenario});
            if experiment == Experiment::Sweep {
                request["axes"] = json!([{"path": "sides.1.fighters.0.count"}]);
            }
            let result = try_run(experiment, &request).unwrap();
            assert!(result.answer.finding.ends_with('.'), "{}", result.answer.finding);
            assert!(result.answer.tables.values().any(|table| table.chart.is_some() && !table.rows.is_empty()));
            assert!(result.answer.tables.values().all(|it| it.rows.iter().all(|row| row.len() == it.columns.len())));
            assert_eq!(try_run(experiment, &result.request).unwrap(), result);
        }
    }
}

#[test]
fn a_point_is_the_very_fight_whose_win_rate_is_shown() {
    let scenario = with(bandits(3), "trials", json!(200));
    let axes = json!([{"path": "sides[1].fighters[0].count", "from": 4, "to": 6}, {"path": "rules.gang_up"}]);
    for (experiment, request) in [
        (Experiment::Compare, json!({"scenario": scenario})),
        (Experiment::Sweep, json!({"scenario": scenario, "axes": axes})),
        (Experiment::Tournament, json!({"scenario": scenario, "fighters": ["roshan", "vahram", {"base": "kaveh"}]})),
        (Experiment::Balance, json!({"scenario": scenario})),
    ] {
        let (answer, rulesets) = (run(experiment, &request), Rulesets::built_in());
        assert!(!answer.points.is_empty());
        for point in &answer.points {
            let simulation = Simulation::built_in(&apply_changes(&scenario, &point.changes, &rulesets).unwrap());
            let alone = simulation.result_of(simulation.scenario().seed.unwrap(), 200).sides[0].win_rate;
            let table = &answer.tables[&point.table];
            let column = table.columns.iter().position(|it| it.key == point.column.as_deref().unwrap_or("first"));
            assert_eq!(table.rows[point.row][column.unwrap()], alone.into(), "{point:?}");
        }
    }
}

#[test]
fn modes_that_are_the_same_game_differ_by_exactly_nothing() {
    let mode = |key| json!({"title": key, "changes": [{"path": "mode", "value": key}]});
    let answer =
        run(Experiment::Compare, &json!({"scenario": duel(), "variants": [mode("standard"), mode("complex")]}));
    assert!(answer.finding.starts_with("Against “standard”, “complex” changes nothing"), "{}", answer.finding);
    assert_eq!(cell(&answer, "differences", "complex", "verdict"), &"No change in any fight".into());
}

#[test]
fn a_rule_that_is_switched_off_stays_off_whatever_is_set_after_it() {
    let scenario = with(with(bandits(5), "trials", json!(100)), "house_rules", json!({"fury": {"amount": 5}}));
    for (rule, setting) in [
        ("rules.gang_up", "rules.gang_up.bonus"),
        ("rules.zones", "field.distance"),
        ("house_rules.fury", "house_rules.fury.amount"),
    ] {
        let axes = json!([{"path": rule}, {"path": setting, "values": [2, 3]}]);
        let swept = run(Experiment::Sweep, &json!({"scenario": scenario, "axes": axes}));
        let off = json!({"path": rule, "value": "off"});
        let as_object = json!({"path": rule, "value": {"enabled": false}});
        let later = json!({"path": setting, "value": 3});
        let variants = json!([{"changes": [off]}, {"changes": [off, later]}, {"changes": [as_object, later]}]);
        let compared = run(Experiment::Compare, &json!({"scenario": scenario, "variants": variants}));

        let rows = &compared.tables["figures"].rows;
        assert!(rows.iter().all(|row| row[1..] == rows[0][1..]), "{rule}: {rows:?}");
        assert!(swept.tables["heat_map"].rows.iter().all(|row| row[1] == rows[0][1]), "{rule}");
        assert!(!format!("{rows:?} {:?}", swept.notes).contains("turned on"), "{rule}");
    }
}

#[test]
fn a_house_rule_that_a_parameter_turns_on_is_named() {
    let scenario = with(with(duel(), "trials", json!(20)), "house_rules", json!({"fury": {"enabled": false}}));
    let path = "house_rules.fury.amount";
    let swept = run(Experiment::Sweep, &json!({"scenario": scenario, "axes": [{"path": path, "values": [1, 2]}]}));
    assert_eq!(swept.notes, ["The rule Fury is off in the scenario, and was turned on so that this could matter."]);
    let variants = json!([{"changes": [{"path": path, "value": 2}]}]);
    let finding = run(Experiment::Compare, &json!({"scenario": scenario, "variants": variants})).finding;
    assert!(finding.contains("(rule turned on)"), "{finding}");
}

#[test]
fn a_snapshot_reaches_a_scenario_that_carries_its_own_rules() {
    let standalone = Simulation::built_in(&duel()).scenario().standalone();
    let answer = run(Experiment::Compare, &json!({"scenario": standalone, "variants": [{"snapshot": "sharper"}]}));
    assert!(answer.finding.contains("“Sharper” raises the win rate of Kaveh"), "{}", answer.finding);
}

#[test]
fn an_override_holds_under_a_snapshot_even_if_the_workspace_has_the_same_value() {
    let scenario = fight(&json!({"base": "kaveh", "weapon": "sword"}), &json!({"base": "roshan"}));
    let scenario = with(scenario, "library", json!({"weapons": {"sword": {"damage": 4}}}));
    let answer = run(Experiment::Compare, &json!({"scenario": scenario, "variants": [{"snapshot": "sharper"}]}));
    assert!(answer.finding.contains("“Sharper” changes nothing"), "{}", answer.finding);
    assert!(answer.warnings[0].message.ends_with("every snapshot: Sword: damage 7 -> 4."), "{:?}", answer.warnings);
}

#[test]
fn impact_gives_the_effect_of_having_a_rule_on_whichever_way_it_is_now() {
    let effect = |on: bool| {
        let scenario = with(bandits(5), "rules", json!({"gang_up": on}));
        let answer = run(Experiment::Impact, &json!({"scenario": with(scenario, "trials", json!(300))}));
        cell(&answer, "ranking", "Gang up", "first").value().unwrap()
    };
    assert!(effect(true) < -0.1);
    assert_eq!(effect(true), effect(false));
}

#[test]
fn impact_names_a_rule_that_only_costs_rolls() {
    let harmless = json!({"base": "bandit", "end": 50});
    let scenario = with(fight(&harmless, &harmless), "max_rounds", json!(2));
    let answer = run(Experiment::Impact, &json!({"scenario": scenario}));
    assert_eq!(cell(&answer, "ranking", "Initiative", "verdict"), &"Only costs rolls".into());
    assert!(
        answer.finding.contains("changes nothing else that 1,000 fights can show: Initiative"),
        "{}",
        answer.finding
    );
    assert_eq!(answer.warnings.last().unwrap().code, "timeouts");
}

#[test]
fn impact_flips_house_rules_and_covers_the_saved_scenarios() {
    let scenario = with(with(duel(), "trials", json!(300)), "house_rules", json!({"fury": {"amount": 5}}));
    let answer = run(Experiment::Impact, &json!({"scenario": scenario, "all_saved": true, "rank_by": "rounds"}));
    assert_eq!(cell(&answer, "ranking", "Fury", "origin"), &"House rule".into());
    assert_eq!(cell(&answer, "scenarios", "Fury", "scenario_1"), &Cell::Empty);
    assert_eq!(cell(&answer, "scenarios", "Gang up", "scenario_0").value(), Some(0.0));
    assert!(cell(&answer, "scenarios", "Gang up", "scenario_1").value().unwrap() != 0.0);
}

#[test]
fn the_rules_that_impact_passes_over_cannot_change_the_fight() {
    for preset in Rulesets::built_in().iter().flat_map(|it| it.system().presets()) {
        let base = Simulation::built_in(&preset.scenario);
        let ruleset = &base.scenario().ruleset;
        let passed_over = ruleset
            .spec()
            .rules
            .iter()
            .filter(|it| it.switchable && it.era.is_some_and(|era| !base.eras().contains(&era)));
        let flips: Vec<_> = passed_over
            .map(|it| crate::engine::Change::new(format!("rules.{}", it.key), !ruleset.is_on(&it.key)))
            .collect();
        let flipped = Simulation::built_in(&apply_changes(&preset.scenario, &flips, &Rulesets::built_in()).unwrap());
        let [before, after] = [base, flipped].map(|it| it.tally_of(1, 20));
        assert_eq!((before.rounds, before.all_rolls), (after.rounds, after.all_rolls), "{}", preset.key);
    }
}

#[test]
fn a_useless_stat_weighs_exactly_nothing_and_weights_belong_to_the_fighters_side() {
    let answer = run(Experiment::Weights, &json!({"scenario": duel(), "fighter": {"side": 1, "index": 0}}));
    assert_eq!(cell(&answer, "stats", "+1 Stealth", "win_rate").value(), Some(0.0));
    assert!(cell(&answer, "gear", "Armor: Plate", "win_rate").value().unwrap() > 0.1);
    assert!(answer.finding.starts_with("For Roshan, the stat that weighs most is +1 "), "{}", answer.finding);
}

#[test]
fn an_ability_left_empty_is_weighed_from_the_value_that_it_counts_as() {
    let weight = |fighter: Value| {
        let scenario = with(fight(&fighter, &json!({})), "system", json!("hack100"));
        let answer = run(Experiment::Weights, &json!({"scenario": with(scenario, "trials", json!(200)), "step": 10}));
        cell(&answer, "stats", "+10 Toughness", "win_rate").value().unwrap()
    };
    assert!(weight(json!({})) > 0.0);
    assert_eq!(weight(json!({})), weight(json!({"toughness": 30})));
}

#[test]
fn a_sweep_of_something_useless_says_that_it_does_nothing() {
    let axes = json!([{"path": "sides[0].fighters[0].stealth", "values": [0, "+3"]}]);
    let finding = run(Experiment::Sweep, &json!({"scenario": duel(), "axes": axes})).finding;
    assert_eq!(finding, "Changing Kaveh's Stealth makes no difference to any fight.");
}

#[test]
fn too_few_fights_to_judge_give_a_warning() {
    let codes = |trials: u32| {
        let request = json!({"scenario": with(duel(), "trials", json!(trials))});
        run(Experiment::Compare, &request).warnings.into_iter().map(|it| it.code).collect::<Vec<_>>()
    };
    assert_eq!([codes(29), codes(30)], [vec!["few_fights"], vec![]]);
}

#[test]
fn a_decimal_is_swept_around_its_value() {
    let scenario = Simulation::built_in(&duel()).scenario().clone();
    let caution = settings::find(&settings::all(&scenario), "rules.toll_of_magic.caution").unwrap();
    let usual = |value: f64| {
        let setting = crate::engine::scenario::Setting { value: json!(value), ..caution.clone() };
        json!(settings::usual_values(&scenario.ruleset, &setting))
    };
    assert_eq!(usual(1.0), json!([0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8, 2]));
    assert_eq!(usual(0.0), json!([0, 0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8]));
    assert_eq!(usual(9.5), json!([0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5]));
}

#[test]
fn a_warning_that_only_some_variants_have_is_told_once_with_their_titles() {
    let scenario = with(duel(), "trials", json!(20));
    let (path, values) = ("sides[0].fighters[0].weapon", ["sword", "crossbow"]);
    for (experiment, request, title) in [
        (Experiment::Sweep, json!({"axes": [{"path": path, "values": values}]}), "Kaveh's Weapon Crossbow"),
        (Experiment::Tournament, json!({"values": values}), "Sword v Crossbow and Crossbow v Sword"),
        (Experiment::Weights, json!({"all_eras": true}), "Weapon: Crossbow"),
        (
            Experiment::Compare,
            json!({"variants": [{"title": "Bow", "changes": [{"path": path, "value": "crossbow"}]}]}),
            "Bow",
        ),
    ] {
        let warnings = run(experiment, &with(request, "scenario", scenario.clone())).warnings;
        let told: Vec<_> = warnings.iter().filter(|it| it.message.contains("cannot use Crossbow at range")).collect();
        assert!(told.len() == 1 && told[0].message.starts_with(title), "{warnings:?}");
    }
}

#[test]
fn a_tournament_ranks_the_recorded_duellists_in_their_order() {
    let answer = run(Experiment::Tournament, &json!({"scenario": duel(), "fighters": ["roshan", "vahram", "kaveh"]}));
    let order: Vec<&Cell> = answer.tables["ratings"].rows.iter().map(|row| &row[0]).collect();
    assert_eq!(order, [&"Vahram".into(), &"Kaveh".into(), &"Roshan".into()]);
    assert!(answer.finding.contains("beats every other"), "{}", answer.finding);
    assert_eq!(answer.notes, ["Never the best choice against any opponent: Kaveh and Roshan."]);
}

#[test]
fn an_ambush_by_a_named_side_goes_to_whichever_entrant_takes_its_place() {
    let tables = |ambush: &str| {
        let scenario =
            with(with(duel(), "trials", json!(200)), "field", json!({"terrain": ["shadowed"], "ambush": ambush}));
        run(Experiment::Tournament, &json!({"scenario": scenario, "fighters": ["vahram", "bandit", "roshan"]})).tables
    };
    assert_eq!(tables("Roshan"), tables("second"));
}

#[test]
fn balance_gives_both_sides_of_the_target_from_other_fights_than_it_searched() {
    let answer = run(Experiment::Balance, &json!({"scenario": bandits(1)}));
    assert!(answer.finding.starts_with("Kaveh is worth between 5 and 6"), "{}", answer.finding);
    let win_rate = |table, count: f64| cell(&answer, table, count, "first").value().unwrap();
    assert!(win_rate("confirmed", 5.0) > 0.5 && win_rate("confirmed", 6.0) < 0.5);
    assert_ne!(win_rate("confirmed", 5.0), win_rate("search", 5.0));
}

#[test]
fn balance_says_when_its_range_does_not_reach_the_target() {
    let finding = run(Experiment::Balance, &json!({"scenario": bandits(1), "to": 3})).finding;
    assert!(
        finding.starts_with("From 1 to 3, Bandit count does not reach an even fight; 3 comes nearest."),
        "{finding}"
    );
}

#[test]
fn a_mirror_match_is_even_although_draws_keep_both_sides_under_half() {
    let mirror = with(fight(&json!({"base": "roshan"}), &json!({"base": "roshan"})), "mode", json!("standard"));
    let finding = run(Experiment::Balance, &json!({"scenario": mirror})).finding;
    assert!(finding.contains("count at 1 gives an even fight, as far as this run can tell"), "{finding}");
}

#[test]
fn every_faulty_member_of_a_request_is_named() {
    let ask = |experiment, mut request: Value| {
        request["scenario"] = duel();
        faulty_paths(experiment, &request)
    };
    assert_eq!(
        ask(Experiment::Weights, json!({"step": 1.5, "all_eras": 3, "figther": 0})),
        ["step", "all_eras", "figther"]
    );
    assert_eq!(ask(Experiment::Weights, json!({"step": i64::MIN})), ["step"]);
    assert_eq!(
        ask(Experiment::Sweep, json!({"axes": [{"path": "x"}, {"path": "mode", "from": 1}]})),
        ["axes[0].path", "axes[1].values"]
    );
    assert_eq!(
        ask(Experiment::Sweep, json!({"axes": [{"path": "max_rounds", "from": 1, "to": 1e300, "step": 1e-300}]})),
        ["axes[0].values"]
    );
    assert_eq!(
        ask(Experiment::Sweep, json!({"axes": [{"path": "mode"}, {"path": "max_rounds", "values": [0, 1]}]})),
        ["axes[1].values"]
    );
    assert_eq!(
        ask(
            Experiment::Compare,
            json!({"variants": [{}, {"snapshot": "x"}, {"changes": [{"path": "mode", "value": 1}]}]})
        ),
        ["variants[1].snapshot", "variants[2].changes"]
    );
    assert_eq!(ask(Experiment::Tournament, json!({"fighters": ["kaveh", "nobody"]})), ["fighters[1]"]);
    assert_eq!(ask(Experiment::Tournament, json!({"fighters": ["kaveh"]})), ["fighters"]);
    assert_eq!(ask(Experiment::Balance, json!({"win_rate": 50, "path": "mode"})), ["win_rate", "path"]);
    assert_eq!(ask(Experiment::Odds, json!({"attacker": {"side": 2, "index": 0}})), ["attacker"]);
    assert_eq!(
        faulty_paths(Experiment::Impact, &json!({"scenario": with(duel(), "trials", json!(0))})),
        ["scenario.trials"]
    );
}
