//! Scenarios and formulas: one that is accepted runs, replays, gives odds and survives being exported.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use serde_json::{Value, json};

use super::{Random, damage, fuzz, pick, values};
use crate::engine::rulebook::{FIGHTERS, Formula, Kind};
use crate::engine::scenario::{GroupId, apply_changes};
use crate::engine::table::Unit;
use crate::engine::{Change, Field, Problems, Rulesets, RunResult, Scenario, Simulation, Table};
use crate::formats::text::read_json;
use crate::report::{Report, log_text};

/// Fighters times rounds. Larger fights are cut short, to keep a test quick.
const MOST_TURNS: u32 = 3000;
const FIGHTS: u64 = 6;

/// A preset of any system, with changes that its fields allow.
pub fn extreme_scenario(mut sound: Random, mutations: Vec<Random>) -> Value {
    let rulesets = Rulesets::built_in();
    let systems: Vec<_> = rulesets.iter().map(super::super::engine::ruleset::Ruleset::system).collect();
    let system = if sound.random() { systems[0] } else { pick(&mut sound, &systems) };
    let (rulesets, preset) = (Rulesets::built_in(), system.presets().choose(&mut sound).unwrap());
    let mut json = preset.scenario.clone();
    let mut scenario = Scenario::read(&json, &rulesets).unwrap();
    for mut random in mutations {
        let Ok(changed) = apply_changes(&json, &mutation(&json, &scenario, &mut random), &rulesets) else { continue };
        if let Ok(simulation) = Simulation::read(&changed, &rulesets) {
            (json, scenario) = (changed, simulation.scenario().clone());
        }
    }
    json
}

fn mutation(json: &Value, scenario: &Scenario, random: &mut Random) -> Vec<Change> {
    let (ruleset, spec) = (&scenario.ruleset, scenario.ruleset.spec());
    let (group, _) = scenario.groups().choose(random).unwrap();
    let (fighter, side, group_fields) = (group.path(), format!("sides[{}]", group.side), spec.group_fields());
    let key = format!("new{}", random.random_range(0..3));
    let choice = random.random_range(0..14);
    let mut some = |path: &str, fields: &[Field], count: usize| -> Vec<Change> {
        let chosen: Vec<&Field> = fields.sample(random, count).collect();
        chosen.iter().map(|it| Change::new(format!("{path}.{}", it.key), values::value(it, ruleset, random))).collect()
    };
    match choice {
        0..=2 => some(&fighter, &group_fields, 3),
        3 => some(&side, &spec.side_fields, 2),
        4 => some("field", &spec.ground_fields, 2),
        5 => some("formulas", &spec.formulas, 1),
        6 => [some(&format!("modes.{key}"), &spec.mode_fields, 20), vec![Change::new("mode", key)]].concat(),
        7 => vec![Change::new(format!("house_rules.{key}"), house_rule(scenario, random))],
        8 | 9 => {
            let rule = spec.rules.choose(random).unwrap();
            vec![Change::new(format!("rules.{}", rule.key), values::record(&rule.fields(), 0.7, ruleset, random))]
        }
        10 => {
            let mut groups = json["sides"][group.side]["fighters"].as_array().unwrap().clone();
            let base = ruleset.library(FIGHTERS).keys().choose(random);
            groups.push(json!({"base": base, "count": pick(random, &[1, 1, 2, 3, 9, 200])}));
            vec![Change::new(format!("{side}.fighters"), groups)]
        }
        11 => {
            let is_gear = |field: &&Field| matches!(field.kind, Kind::Ref { .. } | Kind::Refs { .. });
            let field = group_fields.iter().filter(is_gear).choose(random).unwrap();
            let (Kind::Ref { library } | Kind::Refs { library }) = &field.kind else { return Vec::new() };
            let entry = values::record(&spec.kind(library).unwrap().fields, 0.5, ruleset, random);
            vec![
                Change::new(format!("library.{library}.{key}"), entry),
                Change::new(format!("{fighter}.{}", field.key), key),
            ]
        }
        12 => vec![Change::new(
            format!("custom_stats.{key}"),
            values::record(&spec.custom_stat_fields, 1.0, ruleset, random),
        )],
        _ => {
            let chosen = scenario.settings().into_iter().sample(random, 4);
            chosen.into_iter().map(|it| Change::new(it.path, values::value(&it.field, ruleset, random))).collect()
        }
    }
}

/// It has few conditions, so that it applies.
fn house_rule(scenario: &Scenario, random: &mut Random) -> Value {
    let (ruleset, fields) = (&scenario.ruleset, &scenario.ruleset.spec().house_rule_fields);
    let member = |field: &Field| match &field.kind {
        Kind::Group { fields } => (field.key.clone(), values::record(fields, 0.06, ruleset, random)),
        _ => (field.key.clone(), values::value(field, ruleset, random)),
    };
    fields.iter().filter(|field| field.kind != Kind::Bool).map(member).collect()
}

pub fn assert_explained(problems: &Problems) {
    assert!(!problems.is_empty() && problems.iter().all(|problem| !problem.message.is_empty()), "{problems:?}");
}

pub fn check_scenario(bytes: &[u8]) {
    let rulesets = Rulesets::built_in();
    let read = read_json(bytes).map_err(Problems::from).and_then(|json| Scenario::read(&json, &rulesets));
    let planned = read.and_then(|mut scenario| {
        scenario.max_rounds = u32::from(scenario.max_rounds).min(MOST_TURNS / scenario.head_count()) as u16;
        Simulation::new(scenario)
    });
    let simulation = match planned {
        Ok(simulation) => simulation,
        Err(problems) => return assert_explained(&problems),
    };
    let (scenario, mut tally, mut outcomes) = (simulation.scenario(), simulation.new_tally(), Vec::new());
    simulation.run(1, 0..FIGHTS, &mut tally, Some(&mut outcomes));
    let result = simulation.result(1, &tally);
    // A rate among the metrics can pass 100%, as one area attack makes several hits. A chance cannot.
    result.metrics.values().for_each(|table| assert_sound(table, f64::MAX));
    assert_eq!(serde_json::from_value::<RunResult>(json!(result)).unwrap(), result);
    assert!(Report::of_scenario(scenario, &result).to_text().contains("fights"));

    let log = simulation.replay(1, 1);
    assert_eq!((log.ending, log.rolls["all"]), (outcomes[1].ending, outcomes[1].all_rolls));
    assert!(log_text(&log).contains(&log.verdict));

    let side = bytes.len() % 2;
    let attacker = GroupId { side, index: bytes.len() / 2 % scenario.sides[side].groups.len() };
    simulation.attack_odds(attacker, 0).unwrap().values().for_each(|table| assert_sound(table, 1.0 + 1e-9));
    for (_, group) in scenario.groups() {
        scenario.ruleset.sheet(&group.values).unwrap();
    }
    for exported in [scenario.standalone(), scenario.relative_to(&rulesets)] {
        assert!(Simulation::built_in(&exported).tally_of(1, FIGHTS) == tally, "it runs differently as {exported}");
    }
}

fn assert_sound(table: &Table, greatest_rate: f64) {
    for row in &table.rows {
        assert_eq!(row.len(), table.columns.len(), "{}", table.title);
        for (value, column) in row.iter().zip(&table.columns).filter_map(|(cell, it)| Some((cell.value()?, it))) {
            let fits =
                if column.unit == Unit::Rate { (-1e-9..=greatest_rate).contains(&value) } else { value.is_finite() };
            assert!(fits, "{}, {:?}, {}: {value}", table.title, row[0], column.label);
        }
    }
}

#[test]
fn a_scenario_works_at_the_extremes_of_every_field() {
    fuzz(24, 30, |sound, mutations| extreme_scenario(sound, mutations).to_string().into_bytes(), check_scenario);
}

#[test]
fn a_damaged_scenario_works_or_is_explained() {
    let grow = |mut sound: Random, mutations| {
        let json = extreme_scenario(sound.clone(), Vec::new());
        let scenario = Scenario::read(&json, &Rulesets::built_in()).unwrap();
        damage::to_file(if sound.random_ratio(1, 3) { json } else { scenario.spelled_out() }, mutations)
    };
    fuzz(48, 3, grow, check_scenario);
}

#[test]
fn a_damaged_formula_has_a_value_or_an_error_inside_it() {
    let grow = |mut sound: Random, mutations: Vec<Random>| {
        let mut bytes = values::formula(Rulesets::built_in().first(), &mut sound, 5).into_bytes();
        mutations.into_iter().for_each(|mut random| damage::to_bytes(&mut bytes, &mut random));
        bytes
    };
    fuzz(500, 2, grow, |bytes| {
        let (source, rulesets) = (String::from_utf8_lossy(bytes), Rulesets::built_in());
        let variables: Vec<&str> = rulesets.first().spec().variables.iter().map(|it| it.key.as_str()).collect();
        for value in [0, -1, 999, i64::MIN, i64::MAX] {
            let values = vec![value; variables.len()];
            let formula = Formula::parse(&source, &variables).inspect(|it| assert!(!it.working(&values).is_empty()));
            match formula.and_then(|formula| formula.evaluate(&values)) {
                Ok(result) => assert!(result.abs() <= 10_000),
                Err(error) => assert!(error.position <= source.chars().count(), "{error}"),
            }
        }
    });
}
