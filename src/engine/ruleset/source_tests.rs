//! Abilities and written house rules as modules of a ruleset.

use serde_json::{Value, json};

use super::{Ruleset, Rulesets};
use crate::engine::{Change, Scenario, Simulation};

const KEEN: &str = "number by \"Bonus\" = 2 from 0 to 9\nbefore to_hit\n  add by";

fn d20(layer: &Value) -> Ruleset {
    Rulesets::shipped("d20").unwrap().with_layer(layer).unwrap()
}

fn ability(key: &str, entry: Value) -> Value {
    json!({"library": {"abilities": Value::from_iter([(key, entry)])}})
}

fn fault(ruleset: &Ruleset, layer: &Value) -> String {
    ruleset.with_layer(layer).err().unwrap().to_string()
}

fn duel(first: &Value) -> Value {
    json!({"system": "d20", "sides": [{"fighters": [first]}, {"fighters": [{"base": "ogre"}]}]})
}

#[test]
fn a_faulty_source_is_refused_at_its_line_unless_the_rule_is_off() {
    let (plain, source) = (d20(&json!({})), "before to_hit\n  add luk");
    let told = fault(&plain, &ability("odd", json!({"source": source})));
    assert!(told.starts_with("library.abilities.odd.source, line 2, column 7: "), "{told}");
    assert!(fault(&plain, &json!({"house_rules": {"odd": {"source": source}}})).starts_with("house_rules.odd.source"));

    let drafted = d20(&ability("odd", json!({"source": source, "enabled": false})));
    assert_eq!(fault(&drafted, &ability("odd", json!(true))), told);
}

#[test]
fn a_parameter_follows_its_source_until_it_is_set() {
    let keen = d20(&ability("keen", json!({"source": KEEN})));
    let by = |ruleset: &Ruleset| ruleset.library("abilities")["keen"]["parameters"].clone();
    let set = keen.with_changes(&[Change::new("library.abilities.keen.parameters.by", "+5")]).unwrap();
    assert_eq!([by(&keen), by(&set)], [json!({"by": null}), json!({"by": 5})]);
    assert_eq!(keen.differences(&set)[0].text, "Keen: bonus 2 -> 5");
    assert_eq!(by(&set.with_layer(&keen.additions_over(&set)).unwrap()), by(&keen));

    let rewritten = |source: String| ability("keen", json!({"source": source}));
    assert_eq!(by(&set.with_layer(&rewritten(KEEN.replace("= 2", "= 3"))).unwrap()), by(&set));
    assert_eq!(by(&set.with_layer(&rewritten("before to_hit\n  add 1".into())).unwrap()), json!({}));
    assert!(
        fault(&set, &rewritten(KEEN.replace("to 9", "to 4")))
            .contains("parameters.by: Enter a whole number from 0 to 4")
    );
    assert!(fault(&set, &ability("keen", json!({"parameters": {"bye": 1}}))).contains("Did you mean \"by\"?"));
}

#[test]
fn what_a_source_names_cannot_be_taken_from_under_it() {
    let ruleset = d20(&json!({
        "custom_stats": {"edge": {"of": ["weapons"]}},
        "house_rules": {"snap": {"source": "after to_hit if natural == weapon.edge\n  weapon becomes \"club\""}},
        "library": {
            "weapons": {"club": {}},
            "abilities": {"mark": {"source": "counter marks = 0"}, "hunt": {"source": "uses mark\nbefore to_hit\n  add foe.marks"}},
        },
    }));
    assert!(fault(&ruleset, &json!({"library": {"weapons": {"club": null}}})).contains("Club is used by Snap"));
    assert!(fault(&ruleset, &json!({"custom_stats": {"edge": null}})).starts_with("house_rules.snap.source, line 1"));
    assert!(fault(&ruleset, &ability("mark", Value::Null)).contains("Mark is used by Hunt"));
    assert!(fault(&ruleset, &ability("mark", json!({"source": "counter tally = 0"}))).contains("hunt.source, line 3"));
}

#[test]
fn an_exported_scenario_carries_all_that_its_rules_name() {
    let home = Rulesets::built_in().with(&d20(&json!({
        "house_rules": {"snap": {"source": "after to_hit if natural == 1\n  weapon becomes \"stump\""}},
        "library": {
            "weapons": {"stump": {"abilities": ["keen"]}, "hook": {"abilities": ["hunt"]}, "spare": {}},
            "abilities": {
                "keen": {"source": KEEN, "parameters": {"by": 7}},
                "mark": {"source": "counter marks = 3"},
                "hunt": {"source": "uses mark\nbefore to_hit\n  add foe.marks"},
            },
        },
    })));
    let original = Simulation::read(&duel(&json!({"base": "veteran", "weapon": "hook"})), &home).unwrap();
    let file = original.scenario().standalone();
    assert_eq!(file["library"]["abilities"].as_object().unwrap().len(), 3);
    assert!(file["library"]["weapons"]["spare"].is_null());
    assert_eq!(Simulation::built_in(&file).result_of(1, 300), original.result_of(1, 300));
}

#[test]
fn the_switch_and_the_parameters_of_an_ability_in_use_are_settings() {
    let rulesets = Rulesets::built_in().with(&d20(&ability("keen", json!({"source": KEEN}))));
    let settings = Scenario::read(&duel(&json!({"abilities": ["keen"]})), &rulesets).unwrap().settings();
    let of_abilities = settings.iter().filter(|it| it.path.starts_with("library.abilities"));
    assert_eq!(
        of_abilities.map(|it| (it.path.as_str(), it.value.clone())).collect::<Vec<_>>(),
        [("library.abilities.keen.enabled", json!(true)), ("library.abilities.keen.parameters.by", json!(2))]
    );
}

#[test]
fn a_standalone_scenario_still_tells_the_designers_abilities_from_ours() {
    let mut file = duel(&json!({"abilities": ["keen", "pack_tactics"]}));
    [file["standalone"], file["library"]] = [json!(true), json!({"abilities": {"keen": {"source": KEEN}}})];
    let scenario = Scenario::read(&file, &Rulesets::built_in()).unwrap();
    assert_eq!(Vec::from_iter(scenario.written_rules().iter().map(|it| it.2)), ["Your ability", "Our ability"]);
}

#[test]
fn a_ruleset_from_before_abilities_gets_those_that_ship() {
    let shipped = Rulesets::shipped("d20").unwrap();
    let mut older = shipped.to_json();
    older["library"].as_object_mut().unwrap().remove("abilities");
    assert_eq!(shipped.with_whole(&older).unwrap().to_json(), shipped.to_json());
}

#[test]
fn an_edit_checks_only_the_source_that_it_changes() {
    let cost = |count: usize| {
        let abilities: Value = (0..count).map(|number| (format!("a{number}"), json!({"source": KEEN}))).collect();
        let (plain, all) = (d20(&json!({})), json!({"library": {"abilities": abilities}}));
        let (ruleset, edit) = (d20(&all), ability("a0", json!({"source": KEEN.replace("= 2", "= 3")})));
        [(&plain, &all), (&ruleset, &edit)]
            .map(|(base, layer)| allocation_counter::measure(|| drop(base.with_layer(layer).unwrap())).count_total)
    };
    let ([load_few, _], [load_many, edit]) = (cost(100), cost(400));
    assert!(load_many < 5 * load_few, "{load_few}, and then {load_many}");
    assert!(edit < load_many / 8, "{edit} of {load_many}");
}
