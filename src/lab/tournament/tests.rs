use serde_json::{Value, json};

use crate::engine::Rulesets;
use crate::engine::table::Cell;
use crate::jobs::Runner;
use crate::lab::{Answer, Experiment, Lab, NoArchive};

fn tournament(trials: u64, more: &Value, mut request: Value) -> Result<Answer, String> {
    let side = json!({"fighters": [{"base": "kaveh"}]});
    request["scenario"] = json!({"mode": "standard", "sides": [side, side], "trials": trials, "seed": 1});
    request["scenario"].as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let lab = Lab { runner: &Runner::for_tests(), rulesets: &Rulesets::built_in(), archive: &NoArchive("") };
    lab.run(Experiment::Tournament, &request).map(|it| it.result.answer).map_err(|error| error.to_string())
}

fn entrants(more: &Value, request: Value) -> Vec<Cell> {
    tournament(1, more, request).unwrap().tables["ratings"].rows.iter().map(|row| row[0].clone()).collect()
}

#[test]
fn four_attacks_and_no_defense_beat_the_standard_split() {
    let answer = tournament(2000, &json!({}), json!({"vary": "actions"})).unwrap();
    let matrix = &answer.tables["matrix"];
    let wins = |first: &str, second: &str| {
        let column = matrix.columns.iter().position(|it| it.label == second).unwrap();
        matrix.rows.iter().find(|row| row[0] == first.into()).unwrap()[column].value().unwrap()
    };
    let (all_out, standard) = ("4 attacks, 0 defenses", "2 attacks, 2 defenses");
    assert!(
        (wins(all_out, standard) - 0.69).abs() < 0.03 && (wins(standard, all_out) - 0.13).abs() < 0.03,
        "{matrix:?}"
    );
    assert_eq!(matrix.rows.len(), 5);
    assert!(answer.finding.contains("So 4 attacks, 0 defenses dominates"), "{}", answer.finding);
}

#[test]
fn moves_are_among_the_actions_only_with_zones_on() {
    let with_zones = entrants(&json!({"rules": {"zones": true}}), json!({"vary": "actions"}));
    assert!(with_zones.len() == 15 && with_zones.contains(&"1 move, 1 attack, 2 defenses".into()));
    assert_eq!(entrants(&json!({"field": {"terrain": ["narrow"]}}), json!({"vary": "actions"})).len(), 5);
    let chosen = entrants(&json!({}), json!({"vary": "actions", "values": ["3+1", {"attacks": 1, "defenses": 1}]}));
    assert!(chosen.len() == 2 && chosen.contains(&"3 attacks, 1 defense".into()));
    assert!(
        tournament(1, &json!({}), json!({"vary": "actions", "values": ["4", "2+2"]}))
            .unwrap_err()
            .contains("attacks+defenses")
    );
}

#[test]
fn tactics_and_a_sides_targeting_can_be_the_entrants() {
    let tactics = entrants(&json!({}), json!({"vary": "tactics", "values": ["none", "hold", "charge"]}));
    assert!(["No tactics", "Hold", "Charge"].iter().all(|&name| tactics.contains(&name.into())), "{tactics:?}");
    assert!(entrants(&json!({}), json!({"vary": "targeting"})).contains(&"Spread".into()));
}

#[test]
fn sets_of_abilities_can_be_the_entrants() {
    let ability = |name: &str| json!({"name": name, "source": "on round_start\n  say \"Ready\""});
    let side = json!({"fighters": [{"name": "Hero"}]});
    let library = json!({"abilities": {"one": ability("One"), "two": ability("Two")}});
    let game = json!({"system": "d20", "mode": null, "sides": [side, side], "library": library});
    let each_alone = entrants(&game, json!({"vary": "abilities"}));
    assert!(["No abilities", "One", "Two"].iter().all(|&name| each_alone.contains(&name.into())), "{each_alone:?}");
    assert!(entrants(&game, json!({"vary": "abilities", "values": ["none", "one+two"]})).contains(&"One + Two".into()));
}

#[test]
fn entrants_that_cannot_be_told_apart_share_the_mix_and_the_rest_have_no_place() {
    let answer = tournament(1000, &json!({}), json!({"values": ["axe", "mace", "dagger"]})).unwrap();
    assert!(answer.finding.contains("No choice clearly dominates"), "{}", answer.finding);
    assert!(answer.notes.contains(&"No place in the mix: Dagger.".to_owned()), "{:?}", answer.notes);
}

#[test]
fn entrants_that_all_tie_have_no_mix() {
    let answer =
        tournament(200, &json!({}), json!({"vary": "tactics", "values": [["kite"], ["hold"], ["aim"]]})).unwrap();
    assert!(!answer.finding.contains("mix") && !answer.tables.contains_key("equilibrium"), "{}", answer.finding);
}

#[test]
fn an_ability_that_is_switched_off_is_named() {
    let off = json!({"library": {"abilities": {"hardy": {"enabled": false}}}});
    let answer = tournament(1, &off, json!({"vary": "abilities", "values": ["hardy", "mook"]})).unwrap();
    assert!(answer.notes.contains(&"These abilities are switched off, and do nothing: Hardy.".to_owned()));
}
