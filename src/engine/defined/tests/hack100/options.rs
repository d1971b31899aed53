//! The rules that have a switch.

use serde_json::json;

use super::bout::{Bout, Reading};

#[test]
fn bare_hands_have_to_dodge() {
    let bout = Bout::under("armed_parry").second("agility", 20);
    assert_eq!(bout.strike("30 45"), Some(3));
    assert_eq!(bout.clone().second("weapon", "dagger").strike("30 45"), None);
    assert_eq!(bout.second("shield", "shield").strike("30 45"), None);
}

#[test]
fn an_equal_roll_hits_unless_its_grade_is_worse() {
    let bout = Bout::under("attacker_wins_ties");
    assert_eq!([bout.strike("40 40"), bout.strike("40 41")], [Some(4), None]);
    assert_eq!(bout.first("hand_to_hand", 39).strike("40 40"), None);
}

#[test]
fn the_attacker_misses_one_round_and_a_fumbled_defense_costs_nothing() {
    let log = Bout::under("costly_fumbles")
        .rounds(3)
        .play("d10=2 d10=1 | 55 66 | 60 10 | d10=2 d10=1 | 60 10 | d10=2 d10=1 | 60 10 | 60 10");
    assert_eq!(log.pairings()[2..4], ["B attacks A", "A attacks B"]);
    assert!(log.says("A loses the attack"));
}

#[test]
fn only_a_critical_adds_the_bonus_that_fits_the_weapon() {
    let bout = Bout::under("critical_bonus").first("strength", 79).first("ranged", 40);
    assert_eq!([bout.strike("33 60"), bout.strike("34 60")], [Some(3 + 7), Some(3)]);
    assert_eq!(bout.first("weapon", "sling").strike("33"), Some(3 + 2 + 4));
}

#[test]
fn only_a_critical_gets_past_armor() {
    let bout = Bout::under("critical_ignores_armor").second("armor", "chain").second("shield", "shield");
    assert_eq!([bout.strike("44 60"), bout.strike("45 60")], [Some(4), Some(1)]);
    assert_eq!(bout.set("rules.critical_ignores_armor.shield_too", false).strike("44 60"), Some(3));
}

#[test]
fn a_fighter_dies_at_minus_its_two_bonuses() {
    let bout = Bout::under("death").first("weapon", "two_handed").second("starting_damage", 19);
    assert!(bout.play("d10=2 d10=1 | 50 60").says("B is dead."));
    assert!(bout.play("d10=2 d10=1 | 40 60").says("B is out."));
}

#[test]
fn the_metrics_count_the_dead() {
    let bout = Bout::under("death").set("formulas.death", "0");
    assert_eq!(bout.simulation().result_of(1, 50).metrics["deaths"].rows[0][2].value(), Some(1.0));
}

#[test]
fn an_attack_on_a_foe_who_is_out_is_lost() {
    let bout = Bout::under("declared_targets").first("count", 2).second("count", 2).second("starting_damage", 19);
    let log = bout.set("sides[0].targeting", "focus").rounds(1).play("d10=9 d10=8 d10=1 d10=2 | 10 60 | 60 10");
    assert_eq!(log.pairings(), ["A 1 attacks B 1", "B 2 attacks A 2"]);
    assert!(log.says("A 2 loses the attack: the declared target, B 1, is out."));
}

#[test]
fn a_step_moves_the_ability_by_twenty() {
    let hard = Bout::under("difficulty").first("weapon", "sling").first("attack_difficulty", 1);
    assert_eq!([hard.strike("30"), hard.strike("31")], [Some(5), None]);
    let easy = Bout::brawl().set("rules.difficulty.defense_difficulty", -1);
    assert_eq!([easy.strike("40 70"), easy.strike("40 71")], [None, Some(4)]);
}

#[test]
fn steps_without_the_rule_do_nothing_but_warn() {
    let bout = Bout::brawl().first("weapon", "sling").first("attack_difficulty", 1);
    assert_eq!((bout.strike("50"), bout.warnings()), (Some(7), vec!["rule_off".to_owned()]));
}

#[test]
fn a_bonus_die_keeps_the_better_result_and_a_penalty_die_the_worse() {
    let sling = |die| Bout::under("extra_die").first("weapon", "sling").first("attack_die", die);
    let rolls = ["72 d10=3", "12 d10=4", "42 d10=2", "40 d10=10"];
    assert_eq!(rolls.map(|rolls| sling("bonus").strike(rolls)), [Some(5), Some(6), Some(4), Some(6)]);
    assert_eq!(rolls.map(|rolls| sling("penalty").strike(rolls)), [None, Some(3), Some(6), None]);
    assert_eq!(sling("bonus").set("rules.extra_die.keep", "lower").strike("12 d10=4"), Some(3));
}

#[test]
fn a_bonus_and_a_penalty_cancel() {
    let bout = Bout::under("extra_die").second("defense_die", "bonus");
    assert_eq!(bout.strike("32 71 d10=4"), None);
    assert_eq!(
        bout.set("house_rules.mud", json!({"roll": "defense", "effect": "disadvantage"})).strike("32 71"),
        Some(3)
    );
}

#[test]
fn a_failure_no_longer_beats_a_worse_defense() {
    let bout = Bout::under("failed_attacks_miss");
    assert_eq!(["91 55", "76 70", "35 70"].map(|rolls| bout.strike(rolls)), [None, None, Some(3)]);
    assert!(bout.rounds(1).play("d10=2 d10=1 | 91 55 | 60 10").says("an attack roll that fails always misses"));
}

#[test]
fn the_stated_defense_is_used_even_if_it_is_lower() {
    assert_eq!(Bout::under("fixed_defense").second("agility", 70).strike("40 65"), Some(4));
    let dodging = Bout::brawl().set("rules.fixed_defense.defense", "dodge");
    assert_eq!(dodging.second("hand_to_hand", 70).strike("40 65"), Some(4));
}

#[test]
fn the_second_attack_of_each_round_is_unopposed() {
    let round = |second| format!("d10=9 d10=8 d10=1 | 60 10 | {second} | 60 10 |");
    let log = Bout::under("limited_defenses").first("count", 2).rounds(2).play(&format!("{} {}", round(30), round(51)));
    assert_eq!(log.health(), [20, 20, 17]);
    assert!(log.says("B has no defense left"));
}

#[test]
fn double_zero_then_loses_to_every_other_fumble() {
    assert_eq!([Bout::brawl().strike("55 00"), Bout::under("low_double_zero").strike("55 00")], [None, Some(5)]);
}

#[test]
fn only_the_order_of_failed_rolls_turns_round() {
    let bout = Bout::under("lower_failure_wins");
    assert_eq!(
        ["70 76", "76 70", "55 66", "35 06", "91 55"].map(|rolls| bout.strike(rolls)),
        [Some(7), None, Some(5), Some(3), Some(9)]
    );
    assert!(bout.clone().rounds(1).play("d10=2 d10=1 | 70 76 | 60 10").says("and the lower roll wins."));
    assert_eq!(bout.set("rules.lower_failure_wins.fumbles_too", false).strike("55 66"), None);
}

#[test]
fn a_hit_does_at_least_the_minimum_and_a_miss_nothing() {
    let bout = Bout::under("minimum_damage").second("armor", "plate");
    assert_eq!(["10 60", "50 60", "60 10"].map(|rolls| bout.strike(rolls)), [Some(1), Some(2), None]);
}

#[test]
fn double_zero_then_beats_every_other_failure() {
    assert_eq!([Bout::brawl().strike("00 98"), Bout::under("plain_double_zero").strike("00 98")], [None, Some(0)]);
}

#[test]
fn the_shield_counts_only_without_the_rule_and_both_ways_warn() {
    for (bout, damage) in [(Bout::brawl(), 3), (Bout::under("two_hands"), 4)] {
        let bout = bout.second("weapon", "two_handed").second("shield", "shield");
        assert_eq!(bout.strike("40 60"), Some(damage));
        assert_eq!(bout.warnings(), ["shield_with_two_hands"]);
    }
}

#[test]
fn zero_is_then_the_highest_face() {
    let bout = Bout::under("zero_counts_ten");
    assert_eq!(["09 60", "10 60", "00 99"].map(|rolls| bout.strike(rolls)), [Some(10), Some(1), Some(10)]);
    let bout = bout.set("rules.zero_counts_ten.only_double_zero", true);
    assert_eq!(["09 60", "00 99"].map(|rolls| bout.strike(rolls)), [Some(0), Some(10)]);
}
