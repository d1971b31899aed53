//! The form of a house rule, as this game plays it.

use crate::engine::three_d6::script::*;

fn fury_when(when: &serde_json::Value) -> Scene {
    let berserker = json!({"weapon": "spear", "tags": ["Berserk"]});
    let foes = with(dummy(), &json!({"count": 2, "armor": "mail", "wounds": {"light": 1}}));
    let duel = scene(berserker, foes).set("library.armor.mail.tags", "iron").terrain("wet").rounds(2);
    duel.set("house_rules.fury", json!({"when": when, "roll": "attack", "amount": 2}))
}

#[test]
fn it_applies_by_name_in_the_rounds_where_all_its_conditions_hold() {
    for (when, times) in [
        (json!({}), 2),
        (json!({"from_round": 2}), 1),
        (json!({"until_round": 1, "outnumbered": true, "melee": true, "foe_wounded": true, "wounded": false}), 1),
        (json!({"tag": "berserk", "foe_tag": "iron", "weapon_trait": "long", "terrain": "wet", "engaged": true}), 2),
        (json!({"tag": "iron"}), 0),
        (json!({"foe_weapon_trait": "long"}), 0),
        (json!({"terrain": "broken"}), 0),
        (json!({"ranged": true}), 0),
        (json!({"wounded": true}), 0),
        (json!({"mounted": true}), 0),
    ] {
        assert_eq!(fury_when(&when).play("3 | 3").bonus("Fury"), vec![2; times], "{when}");
    }
}

#[test]
fn it_toggles_like_any_module() {
    assert!(fury_when(&json!({})).set("house_rules.fury", false).play("3 | 3").bonus("Fury").is_empty());
}

#[test]
fn advantage_does_not_stack_and_disadvantage_cancels_it() {
    let blessed = scene(json!({}), dummy())
        .set("house_rules", json!({"a": {"effect": "advantage"}, "b": {"effect": "advantage"}}));
    assert_eq!(blessed.play("3+").times("attacks"), 1);
    assert_eq!(blessed.set("house_rules.c.effect", "disadvantage").play("3").times("attacks"), 1);
}

#[test]
fn both_sides_attack_checks_see_the_foe_as_it_was_before_anyone_acted() {
    let patient = with(archer(), &json!({"archery": 3, "tactics": "aim"}));
    let duel = scene(patient.clone(), patient).apart(2).rounds(2);
    let played = duel.set("house_rules.sitting_duck.when.foe_aiming", true).play("| 3 3, 18 18");
    assert_eq!(played.bonus("Sitting duck"), [1, 1]);
}

#[test]
fn aim_still_counts_for_the_rolls_that_follow_the_shot() {
    let rules = json!({
        "vitals": {"when": {"aiming": true}, "roll": "damage", "amount": 2},
        "marked": {"when": {"foe_aiming": true}, "roll": "defense", "amount": -1},
    });
    let shots = scene(archer(), dummy()).apart(2).rounds(2).set("house_rules", rules);
    let played = shots.play("12, 3, 3 18 | 12, 3, 3 18");
    assert_eq!((played.bonus("aim"), played.bonus("Vitals"), played.bonus("Marked")), (vec![1], vec![2], vec![-1]));
}

#[test]
fn a_roll_against_nobody_fits_no_rule_that_asks_about_the_foe() {
    let duel = scene(json!({}), dummy()).set("rules.initiative", true);
    let times = |when| {
        let rule = json!({"when": when, "roll": "initiative"});
        duel.set("house_rules.bold", rule).play("18 3 | 3").bonus("Bold").len()
    };
    assert_eq!([times(json!({"wounded": false})), times(json!({"foe_wounded": false}))], [2, 0]);
}
