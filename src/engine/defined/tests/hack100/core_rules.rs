//! The rules that are always on.

use serde_json::json;

use super::bout::{Bout, Reading};
use crate::engine::Ending;

#[test]
fn a_roll_succeeds_at_or_under_the_ability() {
    let sling = Bout::brawl().first("weapon", "sling");
    assert_eq!([sling.strike("50"), sling.strike("51")], [Some(7), None]);
}

#[test]
fn the_lowest_rolls_always_succeed_and_the_highest_always_fail() {
    let sling = |ranged: i32| Bout::brawl().first("weapon", "sling").first("ranged", ranged);
    assert_eq!([sling(0).strike("05"), sling(0).strike("06")], [Some(2), None]);
    assert_eq!(["95", "96", "00"].map(|roll| sling(100).strike(roll)), [Some(11), None, None]);
}

#[test]
fn the_two_bands_cannot_overlap() {
    let problems = Bout::brawl().set("rules.task_roll.always_fails", 5).problems();
    assert!(problems.to_string().starts_with("rules.task_roll.always_fails: "), "{problems}");
}

#[test]
fn a_double_outranks_or_underranks_every_plain_roll() {
    assert_eq!(["11 50", "99 51", "51 00"].map(|rolls| Bout::brawl().strike(rolls)), [Some(1), None, Some(5)]);
}

#[test]
fn without_the_rule_a_double_is_a_plain_roll() {
    let plain = Bout::brawl().set("rules.doubles", false);
    assert_eq!(["11 50", "99 51"].map(|rolls| plain.strike(rolls)), [None, Some(9)]);
}

#[test]
fn health_comes_from_the_tens_digits() {
    let bout = Bout::brawl().first("toughness", 69).first("willpower", 30).rounds(1);
    assert_eq!(bout.play("d10=2 d10=1 | 60 10 | 60 10").health(), [18, 20]);
}

#[test]
fn a_fighter_at_exactly_zero_is_out_and_does_not_strike_back() {
    let log = Bout::brawl().second("starting_damage", 16).play("d10=2 d10=1 | 40 60");
    assert_eq!((log.ending, log.health()), (Ending::First, vec![20, 0]));
}

#[test]
fn a_fighter_without_health_is_refused() {
    let problems = Bout::brawl().first("toughness", 9).first("willpower", 9).problems();
    assert!(problems.to_string().starts_with("sides[0].fighters[0]: A has Health 0"), "{problems}");
}

#[test]
fn the_higher_total_acts_first_and_is_rolled_anew_each_round() {
    let log =
        Bout::brawl().second("agility", 79).rounds(2).play("d10=6 d10=5 | 60 10 | 60 10 | d10=8 d10=5 | 99 10 | 99 10");
    assert_eq!(log.pairings(), ["B attacks A", "A attacks B", "A attacks B", "B attacks A"]);
}

#[test]
fn equal_totals_act_at_once_so_both_can_fall() {
    let log =
        Bout::brawl().first("starting_damage", 19).second("starting_damage", 19).play("d10=4 d10=4 | 10 60 | 10 60");
    assert_eq!(log.ending, Ending::Draw);
    assert!(log.says("A and B have the same initiative"));
}

#[test]
fn many_fighters_also_act_by_total_and_then_by_roster() {
    let initiative = [3, 9, 3, 1, 10, 2, 9, 4, 5, 6].map(|face| format!("d10={face} ")).concat();
    let log = Bout::brawl().first("count", 9).rounds(1).play(&(initiative + &"60 10 ".repeat(10)));
    let attackers: Vec<&str> = log.pairings().iter().map(|it| it.split(" attacks").next().unwrap()).collect();
    assert_eq!(attackers, ["A 5", "A 2", "A 7", "B", "A 9", "A 8", "A 1", "A 3", "A 6", "A 4"]);
}

#[test]
fn totals_far_apart_keep_their_order() {
    let bout = Bout::brawl().set("formulas.initiative", "agility * -90").first("agility", 100).second("agility", 0);
    assert_eq!(bout.rounds(1).play("d10=10 d10=1 | 99 10 | 99 10").pairings(), ["B attacks A", "A attacks B"]);
}

#[test]
fn the_better_grade_wins_whatever_the_rolls() {
    assert_eq!(["11 49", "12 95", "51 99"].map(|rolls| Bout::brawl().strike(rolls)), [Some(1), Some(1), Some(5)]);
    assert_eq!(["49 11", "95 12", "99 51"].map(|rolls| Bout::brawl().strike(rolls)), [None; 3]);
}

#[test]
fn within_a_grade_the_higher_roll_wins() {
    for (higher, lower) in [(44, 33), (35, 34), (91, 90), (66, 55)] {
        assert_eq!(Bout::brawl().strike(&format!("{higher} {lower}")), Some(higher / 10));
        assert_eq!(Bout::brawl().strike(&format!("{lower} {higher}")), None);
    }
}

#[test]
fn the_defender_wins_equal_rolls() {
    let log = Bout::brawl().rounds(1).play("d10=2 d10=1 | 40 40 | 70 70");
    assert!(log.health() == [20, 20] && log.says("B wins the opposed roll: equal rolls go to the defender."));
}

#[test]
fn the_defender_dodges_if_that_is_its_higher_ability() {
    let log = Bout::brawl().second("agility", 70).rounds(1).play("d10=9 d10=1 | 40 65 | 60 10");
    assert!(log.health() == [20, 20] && log.says("B dodges with 65 (tens 6, units 5), a success."));
}

#[test]
fn a_shot_is_one_ranged_roll() {
    let archer = Bout::brawl().first("weapon", "bow").first("ranged", 70);
    assert_eq!([archer.strike("70"), archer.strike("71")], [Some(10), None]);
    assert_eq!(archer.rounds(1).play("d10=2 d10=1 | 70 | 60 10").rolls["defense"], 1);
}

#[test]
fn each_weapon_adds_its_published_modifier() {
    for (weapon, modifier) in [("unarmed", 0), ("improvised", 1), ("dagger", 2), ("one_handed", 4), ("two_handed", 6)] {
        assert_eq!(Bout::brawl().first("weapon", weapon).strike("35 60"), Some(3 + modifier));
    }
    for (weapon, modifier) in [("sling", 2), ("bow", 3), ("crossbow", 4)] {
        assert_eq!(Bout::brawl().first("weapon", weapon).strike("35"), Some(3 + modifier));
    }
}

#[test]
fn armor_and_shield_take_theirs_away() {
    for (armor, left) in [("leather", 8), ("chain", 7), ("plate", 6)] {
        let armored = Bout::brawl().second("armor", armor);
        assert_eq!(armored.strike("91 55"), Some(left));
        assert_eq!(armored.second("shield", "shield").strike("91 55"), Some(left - 1));
    }
}

#[test]
fn a_tens_die_of_zero_does_nothing_and_armor_never_heals() {
    assert_eq!(["09 60", "00 99"].map(|rolls| Bout::brawl().strike(rolls)), [Some(0); 2]);
    let log = Bout::brawl().second("armor", "plate").rounds(1).play("d10=2 d10=1 | 10 60 | 60 10");
    assert!(log.says("B takes 0 damage (tens die 1, armor -3, but at least 0) and has 20 of 20 Health left."));
}

#[test]
fn spread_pairs_those_who_stand_at_the_moment_of_each_attack() {
    let bout = Bout::brawl().first("count", 3).second("count", 2).second("starting_damage", 19).rounds(1);
    let log = bout.play("d10=7 d10=6 d10=9 d10=1 d10=8 | 10 60 | 60 10 | 60 10 | 60 10");
    assert_eq!(log.pairings(), ["A 3 attacks B 1", "B 2 attacks A 1", "A 1 attacks B 2", "A 2 attacks B 2"]);
}

#[test]
fn focus_and_strongest_take_their_foes_one_after_another() {
    let foes = json!([{"name": "X"}, {"name": "Y", "starting_damage": 5}, {"name": "Z", "hand_to_hand": 31}]);
    let bout = Bout::brawl().first("count", 2).set("sides[1].fighters", foes).set("formulas.damage", "50").rounds(1);
    for (targeting, first) in [("focus", "A 1 attacks Y"), ("strongest", "A 1 attacks Z")] {
        let log = bout
            .clone()
            .set("sides[0].targeting", targeting)
            .play("d10=9 d10=8 d10=1 d10=1 d10=1 | 10 60 | 10 60 | 60 10");
        assert_eq!(log.pairings()[..2], [first, "A 2 attacks X"]);
    }
}

#[test]
fn random_targeting_is_a_roll_of_its_own() {
    let bout = Bout::brawl().second("count", 2).set("sides[0].targeting", "random").rounds(1);
    let log = bout.play("d10=9 d10=2 d10=1 | d2=2 60 10 | 60 10 | 60 10");
    assert_eq!((log.pairings()[0], log.rolls["other"], log.rolls["defense"]), ("A attacks B 2", 1, 3));
}

#[test]
fn the_largest_sides_can_all_act_on_one_count() {
    let bout = Bout::brawl().first("count", 250).second("count", 250).set("rules.initiative.die", 1);
    let tally = bout.simulation().tally_of(1, 3);
    assert_eq!(tally.count(Ending::Timeout), 0);
    assert_eq!(
        tally.fighters.iter().map(|it| it.out).sum::<u64>(),
        tally.fighters.iter().map(|it| it.felled).sum::<u64>()
    );
}

#[test]
fn an_ability_left_empty_takes_the_stated_value() {
    let bout = Bout::brawl().set("sides[0].fighters[0]", json!({"weapon": "sling"}));
    assert_eq!([bout.strike("30"), bout.strike("31")], [Some(5), None]);
    assert_eq!(bout.set("rules.untrained.ability", 31).strike("31"), Some(5));
}
