use super::vocabulary::{DEFINITIONS, undefined};
use super::*;
use crate::engine::rulebook::{ABILITIES, FIGHTERS};
use crate::engine::three_d6::script::*;
use crate::engine::{Rulesets, Simulation, language};

fn ruled(scene: &Scene, source: &str) -> Scene {
    scene.set("house_rules.rule", json!({"source": source}))
}

fn able(ability: &str) -> serde_json::Value {
    json!({"abilities": [ability]})
}

#[test]
fn all_that_ships_in_the_language_reads() {
    undefined().defining(DEFINITIONS).unwrap();
    for rule in rules::declared() {
        check_built_in(&rule.key, rule.source.unwrap_or_default(), vocabulary()).unwrap();
    }
    let rulesets = Rulesets::built_in();
    let abilities = rulesets.first().library(ABILITIES);
    let faults: Vec<_> = (abilities.iter())
        .filter_map(|(key, it)| {
            Some((key, language::check(key, it["source"].as_str()?, vocabulary(), rulesets.first()).err()?))
        })
        .collect();
    assert!(faults.is_empty() && abilities.len() == 16, "{faults:#?}");
}

#[test]
fn rules_read_the_same_numbers_as_the_sheet_shows() {
    let rulesets = Rulesets::built_in();
    let source = "on fight_start\n  say \"{attack} {defense_save} {damage} {toughness} {initiative} {maneuver}\"";
    for (key, fighter) in rulesets.first().library(FIGHTERS).iter() {
        let sheet = rulesets.first().sheet(fighter).unwrap();
        let numbers: Vec<String> = sheet.derived[..6].iter().map(|it| it.value.to_string()).collect();
        let log = ruled(&scene(json!({"base": key}), dummy()), source).simulation().replay(1, 0);
        assert_eq!(log.rounds[0].lines[0].text, format!("Rule: {}", numbers.join(" ")), "{key}");
    }
}

#[test]
fn a_custom_stat_keeps_its_meaning_in_formulas_when_rules_have_a_word_of_that_name() {
    let duel =
        scene(json!({}), dummy()).set("custom_stats.wounds", json!({})).set("sides[0].fighters[0].custom.wounds", 4);
    let duel = ruled(&duel.set("formulas.attack", "dex + wounds"), "on fight_start\n  dex gains 1");
    assert_eq!(duel.play("3").bonus("attack"), [5]);
}

#[test]
fn a_changed_stat_counts_from_the_next_round_unless_it_is_changed_at_once() {
    let duel = scene(json!({"actions": {"attacks": 2}}), dummy()).rounds(2);
    assert_eq!(ruled(&duel, "after attack\n  dex gains 1").play("3 3 | 3 3").bonus("attack"), [0, 0, 2, 2]);
    assert_eq!(ruled(&duel, "after attack\n  dex gains 1 at once").play("3 3 | 3 3").bonus("attack"), [0, 1, 2, 3]);
}

#[test]
fn a_change_that_the_fight_would_not_notice_is_a_fault() {
    let layer = json!({"house_rules": {"far": {"source": "on fight_start\n  weapon.range gains 1"}}});
    let file = with(json!({"sides": [{"fighters": [{}]}, {"fighters": [{}]}]}), &layer);
    let faults = Simulation::read(&file, &Rulesets::built_in()).err().unwrap().to_string();
    assert!(faults.contains("cannot be changed"), "{faults}");
}

#[test]
fn a_disarmed_fighter_has_a_hand_for_its_shield_and_gets_its_weapon_back() {
    let armed = json!({"weapon": "greatsword", "shield": "tower_shield"});
    let played = scene(able("disarm"), armed).rounds(3).play("15 3, 3, 3 18 | 10 3, 18 | 3 3");
    let saves = played.bonus("defense");
    assert!(saves[0] == 0 && saves[1] > 0, "{saves:?}");
    assert_eq!((played.times("(Greatsword)"), played.times("B attacks A (Unarmed)")), (2, 1));
}

#[test]
fn a_fighter_who_is_about_to_fall_still_makes_its_free_attack_which_sets_off_no_other() {
    let duel =
        scene(with(able("riposte"), &json!({"actions": {"attacks": 2}})), able("riposte")).set("mode", "classic");
    let played = duel.play("10 10 10, 13, 3 18 3, 10 | 10 18");
    assert_eq!((played.times("gets a free attack"), played.times("B attacks A"), played.status(1)), (1, 2, Out));
}

#[test]
fn a_roll_made_again_counts_as_a_roll_and_is_shown() {
    let played = scene(json!({}), with(dummy(), &able("second_chance"))).play("10, 3, 12 8 3");
    assert_eq!((played.marked(1), played.0.rolls["toughness"]), (vec![0, 1, 0], 2));
    assert_eq!(played.times("the second roll is set aside"), 1);
}

#[test]
fn a_log_tells_a_changed_shortfall_from_the_one_that_was_rolled() {
    let played = scene(json!({}), with(dummy(), &able("mook"))).play("10, 3, 12 10");
    assert_eq!(played.times("B falls short by 2, which counts as 10, and will be out"), 1);
}

#[test]
fn a_stance_comes_before_being_staggered() {
    let reeling = json!({"abilities": ["staggered", "stances"], "wounds": {"serious": 1}, "actions": {"attacks": 4}});
    let played = scene(reeling, dummy()).play("3 3");
    assert_eq!((played.times("split 3 to 2"), played.times("down to 2")), (1, 1));
}

#[test]
fn a_result_can_be_raised_forced_or_cancelled() {
    let duel = scene(json!({}), dummy());
    assert_eq!(ruled(&duel, "after attack if not success\n  add 2").play("8, 10").times("B defends"), 1);
    assert_eq!(ruled(&duel, "after defense if natural == 3\n  succeed").play("18, 3").times("B defends"), 1);
    assert_eq!(ruled(&duel, "on hit\n  cancel").play("18, 3").times("A hits"), 0);
    assert_eq!(ruled(&duel, "before wound if puts_out\n  cancel").play("18, 3, 18 3").status(1), Standing);
}

#[test]
fn a_fall_can_wound_others_or_put_them_to_flight_in_the_same_round() {
    let mob = scene(json!({}), with(dummy(), &json!({"count": 2})));
    assert_eq!(ruled(&mob, "on fall\n  wound(foe, 2)").play("d2=1, 18, 3, 18 3").marked(0), [0, 1, 0]);
    assert_eq!(ruled(&mob, "on ally's fall\n  flee").play("18, 3, 18 3").status(2), Fled);
}

#[test]
fn wounds_that_cause_wounds_come_to_an_end() {
    let thorns = ruled(&scene(json!({}), dummy()), "on wound\n  wound(foe, 1)").set("rules.core.levels[0].boxes", 20);
    let played = thorns.play("d2=1, 18, 3, 10 9");
    assert_eq!((played.marked(0)[0], played.marked(1)[0]), (2, 3));
}

#[test]
fn more_boxes_are_one_fighters_own() {
    let played = scene(with(json!({"end": 3}), &able("hardy")), dummy()).play("3");
    assert_eq!((played.0.start[1].tracks[0].size, played.0.rounds[0].changes[0].tracks[0].size), (2, 5));
}

#[test]
fn a_run_says_how_often_each_rule_fired_and_warns_of_one_that_never_did() {
    let duel =
        scene(json!({"abilities": ["fatigue", "leader"]}), dummy()).set("sides[1].fighters[0].end", 50).rounds(3);
    let result = duel.simulation().result_of(1, 10);
    let fired: Vec<_> = result.metrics["fired"].rows.iter().map(|row| row[1].value()).collect();
    assert_eq!(fired, [Some(2.0), Some(0.0)]);
    let idle: Vec<_> = result.warnings.iter().filter(|it| it.code == "never_fired").collect();
    assert!(idle.len() == 1 && idle[0].message.starts_with("Leader"), "{idle:?}");
}

#[test]
fn the_cost_of_sources_counts_toward_the_longest_fight_and_that_of_forms_does_not() {
    let army = json!({"count": 250});
    let battle = scene(army.clone(), army).set("mode", "standard").rounds(1000);
    let with_64 = |rule: serde_json::Value| {
        battle.set("house_rules", (0..64).map(|it| (format!("r{it}"), rule.clone())).collect::<serde_json::Value>())
    };
    assert_eq!(with_64(json!({"when": {"wounded": false}})).warnings(), [""; 0]);
    let written = with_64(json!({"source": "before attack if not wounded\n  add 1"}));
    assert!(written.faults().starts_with("max_rounds: One such fight could take too long"));
}

#[test]
fn a_cancelled_fall_leaves_the_fighter_standing_healed_and_nobody_credited_with_it() {
    let source = "before fall, once a fight\n  cancel\n  heal(self, 1)";
    let duel = ruled(&scene(json!({}), with(dummy(), &json!({"wounds": {"light": 2}}))), source);
    let once = duel.play("10, 3, 18 3");
    assert_eq!((once.status(1), once.marked(1), once.times("the fall is cancelled")), (Standing, vec![1, 0, 0], 1));
    assert_eq!(duel.rounds(2).play("10, 3, 18 3 | 10, 3, 18 3").status(1), Out);
    let tally = duel.rounds(30).simulation().tally_of(1, 200);
    assert!(tally.fighters[1].out > 0 && tally.fighters[0].felled == tally.fighters[1].out);
}

#[test]
fn wounds_after_a_fall_that_is_cancelled_are_no_overkill() {
    let overkill = |source: &str| {
        let sides = json!([{"fighters": [{"base": "vahram", "count": 6}]}, {"fighters": [{"base": "bandit"}]}]);
        let scenario = json!({"sides": sides, "max_rounds": 2, "house_rules": {"rule": {"source": source}}});
        Simulation::built_in(&scenario).tally_of(1, 200).fighters.iter().map(|it| it.overkill).sum::<u64>()
    };
    assert!(overkill("before fall if round > 2\n  cancel") > 0);
    assert_eq!(overkill("before fall\n  cancel"), 0);
}

#[test]
fn a_modifier_with_a_label_of_its_own_also_names_its_rule() {
    let duel = ruled(&scene(json!({}), dummy()), "before attack\n  add 2 as \"high ground\"\n  add 1 as \"rule\"");
    let played = duel.play("3");
    assert_eq!((played.bonus("Rule: high ground"), played.bonus("rule")), (vec![2], vec![1]));
}
