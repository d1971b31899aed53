//! Each test plays a rule in a small game whose dice decide nothing, and reads what happened from its log.

mod random;

use serde_json::json;

use super::{Fault, Vocabulary, check, completions};
use crate::engine::{Rulesets, Simulation};

/// Both always hit for 1, and the first side's fighters act first.
fn fight(source: &str, allies: u32) -> Simulation {
    let fighter = |name: &str, initiative: i32| json!({"name": name, "hp": 10, "ac": 0, "attack": 0, "damage": 1, "initiative": initiative});
    let mut hero = fighter("Hero", 50);
    hero["abilities"] = json!(["tried"]);
    let friends = (0..allies).map(|_| fighter("Friend", 20));
    Simulation::built_in(&json!({
        "system": "d20",
        "max_rounds": 3,
        "house_rules": {"sure": {"source": "priority 99\nafter to_hit if not success\n  succeed"}},
        "library": {"abilities": {"tried": {"name": "Tried", "source": source}}},
        "sides": [{"fighters": std::iter::once(hero).chain(friends).collect::<Vec<_>>()}, {"fighters": [fighter("Orc", -20)]}],
    }))
}

/// What the rule said, round by round.
fn said(source: &str, allies: u32) -> Vec<String> {
    let log = fight(source, allies).replay(1, 0);
    let of_round = |round: &crate::engine::log::LoggedRound| {
        round.lines.iter().filter_map(|line| line.text.strip_prefix("Tried: ")).collect::<Vec<_>>().join(" | ")
    };
    log.rounds.iter().map(of_round).collect()
}

fn value(expression: &str) -> String {
    said(&format!("on round_start\n  let it_is = {expression}\n  say \"{{it_is}}\""), 2).remove(0)
}

fn faults(source: &str) -> Vec<Fault> {
    let ruleset = Rulesets::shipped("d20").unwrap();
    check("tried", source, &Vocabulary::of(ruleset), ruleset).err().unwrap_or_default()
}

#[test]
fn expressions_read_as_arithmetic_and_plain_logic() {
    for (expression, expected) in [
        ("1 + 2 × 3 − round", "6"),
        ("-7 / (round + 1)", "-4"),
        ("-7 % 3", "2"),
        ("5 / (round - 1)", "0"),
        ("1000000000 * 1000000000 * round", "2147483647"),
        ("if round > 1 then 1 else if round == 1 and not hp < 10 then 2 else 3", "2"),
        ("abs(round - 4) + min(3, 9, round)", "4"),
        ("count(allies) * 10 + count(foes where it.hp == 10)", "21"),
        ("sum(allies, it.hp + count(foes))", "22"),
        ("lowest(foes, it.hp)", "Orc"),
        ("first(foes where it.hp > 10)", "nobody"),
        ("random(foes).initiative", "-20"),
        ("abilities has \"tried\" and weapon == none", "yes"),
    ] {
        assert_eq!(value(expression), expected, "{expression}");
    }
}

#[test]
fn dice_have_the_means_that_their_words_say() {
    for (dice, mean) in [
        ("4d6 keep highest 3", 15869.0 / 1296.0),
        ("2d20 keep lowest", 7.175),
        ("d6 exploding", 4.2),
        ("3d6 exploding counting 5", 1.2),
        ("d6 rerolling 2", 25.0 / 6.0),
        ("(round + 5)d(hp) counting 8", 1.8),
    ] {
        let result = fight(&format!("on round_start, once a fight\n  count seen by {dice}"), 0).result_of(1, 20_000);
        let row = result.metrics["counted"].rows.iter().find(|row| row[0] == "Seen".into()).unwrap();
        assert!((row[1].value().unwrap() - mean).abs() < 0.1, "{dice}: {row:?}");
    }
}

#[test]
fn a_limit_is_spent_only_by_doing_something() {
    assert_eq!(said("on round_start, once a fight\n  if round > 1\n    say \"now\"", 0), ["", "now", ""]);
    assert_eq!(said("after ally's to_hit, once a round\n  say \"{foe}\"", 2), ["Orc", "Orc", "Orc"]);
}

#[test]
fn passing_changes_and_conditions_end_when_they_say() {
    let source = "condition dazed\non round_start if round == 1\n  ac gains 2 for 1 round, quietly\n  \
                  self is dazed for this round, quietly\non round_end\n  say \"{ac} {dazed}\"";
    assert_eq!(said(source, 0), ["2 yes", "2 no", "0 no"]);
    let source = "after to_hit if round == 1\n  foe.actions becomes 0 for 2 turns, quietly\non harm\n  say \"hit\"";
    assert_eq!(said(source, 0), ["", "", "hit"]);
}

#[test]
fn gear_that_changes_brings_its_own_numbers() {
    let source = "on round_end\n  say \"{defense}\"\n  if round == 1\n    armor becomes \"mail\", quietly\n  else\n    \
                  armor.bonus loses 9, down to 2, quietly";
    assert_eq!(said(source, 0), ["0", "6", "2"]);
}

#[test]
fn loops_carry_their_variables_and_can_stop() {
    let source = "on round_start\n  let a = 1\n  let b = 1\n  repeat round + 3\n    let c = a\n    a becomes b\n    \
                  b gains c\n    if b > 10\n      stop\n  say \"{a} {b}\"";
    assert_eq!(said(source, 0), ["5 8", "", ""]);
}

#[test]
fn tables_steps_and_functions_work_together() {
    let source = "table size\n  up to 1: \"small\"\n  2: \"fair\"\n  else: \"large\"\ndefine twice(n) = 2 * n\n\
                  to boast(n, who: fighter)\n  say \"{size(n)} {twice(n)} {who}\"\n\
                  before boast if n == 2\n  cancel\non round_start\n  boast(round, first(foes))";
    assert_eq!(said(source, 0), ["small 2 Orc", "the boast is cancelled.", "large 6 Orc"]);
}

#[test]
fn a_free_attack_sets_off_no_second_one() {
    let log = fight("after to_hit if success\n  free attack on foe", 0).replay(1, 0);
    assert_eq!(log.rounds[0].lines.iter().filter(|line| line.text.starts_with("Hero rolls to hit")).count(), 2);
}

#[test]
fn harm_can_be_changed_and_a_fall_cancelled() {
    let source =
        "before harm\n  amount becomes 99, quietly\nbefore fall, once a fight\n  cancel\n  hp becomes 1, quietly";
    let log = fight(source, 0).replay(1, 0);
    assert_eq!(log.verdict, "Orc won in 2 rounds.");
}

#[test]
fn a_run_counts_how_often_a_rule_fired_and_warns_of_one_that_never_did() {
    let fired = |source| fight(source, 0).result_of(1, 100);
    let result = fired("before to_hit if round > 1\n  add 1");
    let row = result.metrics["fired"].rows.iter().find(|row| row[0] == "Tried".into()).unwrap();
    assert_eq!((row[1].value(), row[2].value()), (Some(2.0), Some(0.0)));
    assert!(result.warnings.iter().all(|warning| !warning.message.contains("Tried")));
    assert!(
        fired("before to_hit if round > 3\n  add 1")
            .warnings
            .iter()
            .any(|it| it.message.starts_with("Tried never fired"))
    );
}

#[test]
fn each_fault_has_its_place_and_its_fix() {
    for (source, line, column, advice) in [
        ("befor to_hit\n  add 1", 1, 1, "Did you mean \"before\"?"),
        ("before tohit\n  add 1", 1, 8, "Did you mean \"to_hit\"?"),
        ("before to_hit if margin > 1\n  add 1", 1, 18, "only exists after a roll"),
        ("before to_hit if hp\n  add 1", 1, 18, "Compare it"),
        ("before to_hit if hp = 1\n  add 1", 1, 21, "Compare with =="),
        ("after to_hit\n  advantage", 2, 3, "too late"),
        ("after to_hit\n  add 1.5", 2, 7, "whole numbers"),
        ("after to_hit\nadd 1", 1, 1, "indented"),
        ("on fall\n  foe is dazed", 2, 10, "condition dazed"),
        ("on fall\n  weapon becomes \"lonsword\"", 2, 18, "Did you mean \"longsword\"?"),
        ("on fall\n  hp loses 500d6", 2, 12, "at most 100 dice"),
        ("on fall\n  say \"{hq}\"", 2, 9, "\"hq\""),
        ("on fall\n  hp loses random(foes).damage", 2, 12, "Name this fighter first"),
        ("language 2", 1, 10, "Update it"),
    ] {
        let found = faults(source);
        let first = found.first().unwrap_or_else(|| panic!("{source} has no fault"));
        assert_eq!((first.line, first.column), (line, column), "{source}: {first}");
        assert!(first.message.contains(advice), "{source}: {first}");
    }
}

#[test]
fn rules_that_would_take_too_long_are_refused() {
    let doubling: String = (1..60).map(|n| format!("define f{n}(x) = f{0}(x) + f{0}(x + 1)\n", n - 1)).collect();
    let nested =
        "on round_start\n  repeat hp\n    repeat hp\n      repeat 100\n        repeat 100\n          hp gains d6";
    let in_plain_sight = faults(&nested.replace("repeat hp", "repeat 100"));
    assert_eq!((in_plain_sight[0].line, in_plain_sight[0].column), (4, 14));
    assert_eq!(faults("before to_hit\n  add 1 as \"round {round}\"")[0].column, 12);
    for source in [format!("define f0(x) = x\n{doubling}on round_start\n  hp gains f59(round)"), nested.to_owned()] {
        let scenario = json!({
            "system": "d20",
            "house_rules": {"heavy": {"source": source}},
            "sides": [{"fighters": [{}]}, {"fighters": [{}]}],
        });
        let problems = Simulation::read(&scenario, &Rulesets::built_in()).err().unwrap();
        assert!(["too much for one fight", "Heavy"].iter().all(|it| problems.to_string().contains(it)), "{problems}");
    }
}

#[test]
fn completion_offers_what_exists_at_the_event() {
    let ruleset = Rulesets::shipped("d20").unwrap();
    let source = "before to_hit\n  add \non harm\n  add ";
    let offers = |line, word: &str| {
        completions(source, line, &Vocabulary::of(ruleset), ruleset).here.iter().any(|it| it.text == word)
    };
    assert_eq!([offers(2, "amount"), offers(4, "amount"), offers(2, "ac")], [false, true, true]);
}
