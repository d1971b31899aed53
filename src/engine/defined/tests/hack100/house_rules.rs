//! House rules made in the form.

use serde_json::{Value, json};

use super::bout::{Bout, Reading};

fn with(rule: &Value) -> Bout {
    Bout::brawl().set("house_rules.talent", rule.clone())
}

#[test]
fn a_modifier_adds_to_the_ability_of_a_tagged_fighter_and_is_named_in_the_log() {
    let rule = json!({"when": {"tag": "duelist"}, "roll": "attack", "amount": 20});
    assert_eq!(with(&rule).strike("70 12"), None);
    let duelist = with(&rule).first("tags", "duelist").rounds(1);
    assert_eq!(duelist.strike("70 12"), Some(7));
    let log = duelist.play("d10=2 d10=1 | 70 12 | 70 12");
    let roll = log.rounds[0].lines[2].roll.clone().unwrap();
    assert_eq!(json!(roll.target), json!([{"name": "target", "value": 50}, {"name": "Talent", "value": 20}]));
    assert_eq!(log.health(), [20, 13]);
}

#[test]
fn a_tag_on_the_foes_gear_counts() {
    let bout = with(&json!({"when": {"foe_tag": "metal"}, "roll": "damage", "amount": 5}));
    assert_eq!(bout.clone().second("armor", "leather").strike("40 60"), Some(3));
    assert_eq!(bout.second("armor", "chain").strike("40 60"), Some(7));
}

#[test]
fn advantage_is_an_extra_die_of_the_kind_that_the_roll_uses() {
    let advantage = |roll| with(&json!({"when": {"tag": "a"}, "roll": roll, "effect": "advantage"}));
    assert_eq!(advantage("attack").first("tags", "a").strike("72 d10=4 12"), Some(4));
    assert_eq!(advantage("defense").second("tags", "a").strike("32 71 d10=4"), None);
    assert_eq!(advantage("damage").first("tags", "a").strike("18 60"), Some(8));
    let log = advantage("initiative").first("tags", "a").rounds(1).play("d10=1 d10=9 d10=5 | 60 10 | 60 10");
    assert_eq!(log.pairings(), ["A attacks B", "B attacks A"]);
}

#[test]
fn a_wound_taken_on_the_same_count_does_not_hinder_yet() {
    let bout = with(&json!({"when": {"wounded": true}, "roll": "damage", "amount": -2})).rounds(1);
    assert_eq!(bout.play("d10=5 d10=5 | 40 60 | 40 60").health(), [16, 16]);
    assert_eq!(bout.play("d10=6 d10=5 | 40 60 | 40 60").health(), [18, 16]);
}

#[test]
fn numbers_and_missiles_are_facts() {
    let bout = with(&json!({"when": {"outnumbered": true, "ranged": true}, "roll": "damage", "amount": 1}));
    assert_eq!(bout.clone().first("weapon", "sling").strike("40"), Some(6));
    assert_eq!(bout.clone().second("count", 2).strike("40 60"), Some(4));
    assert_eq!(bout.first("weapon", "sling").second("count", 2).strike("40"), Some(7));
}
