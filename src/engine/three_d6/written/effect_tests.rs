//! What counts as a rule having done something, whose doing that is, and when the order of the sides matters.

use serde_json::{Value, json};

use crate::engine::rulebook::ABILITIES;
use crate::engine::scenario::GroupId;
use crate::engine::{Ending, Rulesets, Simulation, language};

const POISON: &str = "condition poisoned\n  on round_end\n    wound(self, 1)\non hit\n  foe is poisoned";
const BODYGUARD: &str = "before ally's wound if not cancelled\n  cancel\n  wound(self, level)";

/// It always hits, and its blows never wound.
fn stinger() -> Value {
    json!({"melee": 40, "str": -20, "end": 40, "abilities": ["own"]})
}

/// It always hits and wounds, and cannot be hurt.
fn brute() -> Value {
    json!({"melee": 40, "str": 40, "end": 40})
}

fn fight(source: &str, [first, second]: [Value; 2], rounds: u16) -> Simulation {
    let sides = json!([{"fighters": first}, {"fighters": second}]);
    let library = json!({"abilities": {"own": {"source": source}}});
    Simulation::built_in(&json!({"mode": "simple", "sides": sides, "max_rounds": rounds, "library": library}))
}

fn fired(fight: &Simulation) -> f64 {
    fight.result_of(1, 20).metrics["fired"].rows[0][1].value().unwrap()
}

#[test]
fn a_conditions_harm_counts_for_whoever_gave_it() {
    let tally = fight(POISON, [json!([stinger()]), json!([{"end": 40}])], 30).tally_of(1, 20);
    assert_eq!((tally.fighters[0].felled, tally.fighters[0].harm), (20, 6 * 20));

    let source = "condition burning\n  on round_end\n    hp loses 50\non fight_start\n  for each other in foes\n    other is burning";
    let sides = [json!({"base": "goblin", "ac": 40, "abilities": ["own"]}), json!({"base": "soldier", "ac": 40})];
    let (sides, library) =
        (sides.map(|it| json!({"fighters": [it]})), json!({"abilities": {"own": {"source": source}}}));
    let tally = Simulation::built_in(&json!({"system": "d20", "sides": sides, "library": library})).tally_of(1, 20);
    assert_eq!(tally.fighters[0].felled, tally.fighters[1].out);
    assert!(tally.fighters[0].felled > 15);
}

#[test]
fn the_odds_of_a_round_count_every_wound_that_a_rule_gives_the_defender() {
    let by_counter = "counter venom\non hit\n  foe.venom gains 1\non round_end if venom > 0\n  wound(self, 4)";
    for (source, puts_out) in [(POISON, 0.0), (by_counter, 1.0)] {
        let duel = fight(source, [json!([stinger()]), json!([{"end": 40, "melee": -20, "abilities": ["own"]}])], 1);
        let table = duel.round_odds(GroupId { side: 0, index: 0 }, 0).unwrap().unwrap().table();
        assert_eq!([2, 3].map(|row| table.rows[row][1].value().unwrap()), [1.0, puts_out], "{source}");
    }
}

#[test]
fn a_wound_that_guards_pass_on_lands_on_one_of_them_and_counts_for_the_attacker() {
    for guards in [1, 2] {
        let party = json!([{}, {"abilities": ["own"], "count": guards}]);
        let tally = fight(BODYGUARD, [json!([brute()]), party], 1).tally_of(1, 20);
        let out: u64 = tally.fighters.iter().map(|it| it.out).sum();
        assert_eq!((out, tally.fighters[0].felled), (20, 20), "{guards}");
    }
}

#[test]
fn an_effect_that_has_nothing_to_do_spends_no_use_and_is_not_counted() {
    let unhurt = [json!([stinger()]), json!([{"end": 40}])];
    assert_eq!(fired(&fight("on round_end\n  heal(self, 2)", unhurt.clone(), 3)), 0.0);
    assert_eq!(fired(&fight("on round_end\n  wound(self, 1)\non round_end\n  heal(self, 0)", unhurt.clone(), 1)), 1.0);
    assert_eq!(fired(&fight("on hit\n  free attack on first(foes where it != foe)", unhurt.clone(), 3)), 0.0);
    // The free attack's own hit can set off no other.
    assert_eq!(fired(&fight("on hit\n  free attack on foe", unhurt, 1)), 1.0);

    let twice = "before wound if round == 1\n  cancel\nbefore wound, once a fight\n  cancel";
    let duel = fight(twice, [json!([{"abilities": ["own"]}]), json!([brute()])], 2);
    assert_eq!((duel.tally_of(1, 20).fighters[0].out, fired(&duel)), (0, 2.0));
}

#[test]
fn a_change_for_this_round_counts_at_once() {
    let lines = [json!([{"abilities": ["own"]}]), json!([brute()])];
    assert_eq!(fight("before defense\n  end gains 99 for this round", lines, 2).tally_of(1, 20).fighters[0].out, 0);
}

#[test]
fn a_new_ability_can_name_itself() {
    let (rulesets, source) = (Rulesets::built_in(), "before attack if foe.abilities has \"mark\"\n  add 1");
    let reads_as = |key| language::check(key, source, super::vocabulary(), rulesets.first()).is_ok();
    assert!(reads_as("mark") && !reads_as("other"));
}

#[test]
fn lots_are_drawn_only_for_rules_that_see_which_side_goes_first() {
    let draws = |source: &str| {
        let line = json!([{"abilities": ["own"], "count": 2}]);
        fight(source, [line.clone(), line], 9).replay(1, 0).rounds[0]
            .lines
            .iter()
            .any(|it| it.text.ends_with("by lot."))
    };
    for (change, read, is_raced) in [
        ("foe.rage gains 1", "before attack\n  add -rage", true),
        ("rage gains 1", "before attack\n  add -foe.rage", true),
        ("foe.dex loses 1, at once", "", true),
        ("foe.dex loses 1", "", false),
        ("rage gains 1", "before attack\n  add rage", false),
        ("foe.rage gains 1", "before attack\n  add foe.rage", false),
        ("foe.rage gains 1", "before defense\n  add -rage", false),
    ] {
        assert_eq!(draws(&format!("counter rage\nafter attack if success\n  {change}\n{read}")), is_raced, "{change}");
    }
    assert!(draws("on hit\n  armor.protection gains 5 for this round"));
    assert!(!draws("before damage\n  foe.armor.protection loses 1 for this round"));
    assert!(draws("before attack if attacks_faced > 0\n  add -6") && draws("on wound\n  wound(foe, 2)"));
    assert!(!draws("before attack if foe.attacks_faced > 0\n  add 1") && !draws(BODYGUARD));
    for (key, ability) in Rulesets::built_in().first().library(ABILITIES).iter() {
        assert!(!draws(ability["source"].as_str().unwrap()), "{key}");
    }
}

#[test]
fn harm_at_one_remove_still_counts_for_its_author() {
    let ticks = "condition poisoned\n  on round_end\n    wound(self, 1)\n";
    let sources = [
        format!("{ticks}condition incubating\n  on round_end\n    self is poisoned\non hit\n  foe is incubating"),
        format!("{ticks}    for each friend in allies\n      friend is poisoned\non hit\n  foe is poisoned"),
        "to tick(level)\n  wound(self, level)\non hit\n  foe.tick(1)".to_owned(),
    ];
    for source in sources {
        let tally =
            fight(&source, [json!([stinger()]), json!([{"end": 40, "melee": -20, "count": 2}])], 40).tally_of(1, 5);
        assert_eq!((tally.fighters[0].felled, tally.fighters[0].harm), (2 * 5, 12 * 5), "{source}");
    }

    let library = json!({"abilities": {"own": {"source": "before ally's harm\n  cancel\n  hp loses amount"}}});
    let party = json!([{"base": "goblin"}, {"base": "goblin", "abilities": ["own"]}]);
    let sides = json!([{"fighters": [{"base": "soldier", "ac": 40}]}, {"fighters": party}]);
    let tally = Simulation::built_in(&json!({"system": "d20", "sides": sides, "library": library})).tally_of(1, 20);
    assert!(tally.fighters[2].out > 0 && tally.fighters[0].felled == tally.fighters[1].out + tally.fighters[2].out);
}

#[test]
fn forcing_what_is_so_already_is_not_counted() {
    let sure = [json!([stinger()]), json!([{"end": 40}])];
    assert_eq!(fired(&fight("after attack\n  succeed", sure.clone(), 3)), 0.0);
    assert_eq!(fired(&fight("after attack\n  fail\nafter attack\n  fail", sure.clone(), 3)), 3.0);
    assert_eq!(fired(&fight("before attack\n  advantage\nbefore attack\n  advantage", sure.clone(), 3)), 3.0);
    let own_roll = "on round_end\n  roll luck = d6 against 0\nafter luck\n  ";
    let [same, other] = ["succeed", "fail"].map(|it| fired(&fight(&format!("{own_roll}{it}"), sure.clone(), 3)));
    assert_eq!(other - same, 3.0);
}

#[test]
fn this_round_at_the_start_of_a_fight_is_the_first() {
    let out_after = |rounds| {
        let lines = [json!([{"abilities": ["own"]}]), json!([brute()])];
        fight("on fight_start\n  end gains 99 for this round", lines, rounds).tally_of(1, 20).fighters[0].out
    };
    assert_eq!([1, 2].map(out_after), [0, 20]);
}

#[test]
fn boxes_that_are_gained_at_once_can_take_the_wound() {
    let full = json!({"abilities": ["own"], "wounds": {"light": 2, "serious": 2, "critical": 1}});
    for event in ["toughness", "wound"] {
        let source = format!("before wound\n  shortfall becomes 1\nbefore {event}\n  light_boxes gains 1, at once");
        assert_eq!(fight(&source, [json!([full]), json!([brute()])], 1).tally_of(1, 20).fighters[0].out, 0, "{event}");
    }
}

#[test]
fn a_mirror_is_even_under_rules_that_see_which_side_goes_first() {
    const FIGHTS: u64 = 1500;
    for source in [
        "counter fear\nafter attack if success\n  foe.fear gains 3, up to 6\nbefore attack\n  add -fear",
        "counter rage\non wound\n  rage gains 6\nbefore damage\n  add rage",
        "on hit\n  armor.protection gains 5 for this round",
        "before attack if attacks_faced > 0\n  add -6",
        "after defense\n  foe.dex loses 6 for this round",
        "on wound\n  wound(foe, 2)",
        "condition cowed\n  before attack\n    add -5\non round_start if not cowed\n  foe is cowed for this round",
    ] {
        let line = json!([{"base": "roshan", "abilities": ["own"]}]);
        let tally = fight(source, [line.clone(), line], 50).tally_of(1, FIGHTS);
        let [first, second] = [Ending::First, Ending::Second].map(|it| tally.count(it) as f64);
        assert!((first - second).abs() < 3.5 * (first + second).sqrt(), "{first} to {second}: {source}");

        // Small dice keep the ways to count few.
        let side = json!({"fighters": [{"str": 1, "abilities": ["own"], "wounds": {"light": 2, "serious": 2, "critical": 1}}]});
        let duel = Simulation::built_in(&json!({
            "mode": "simple",
            "sides": [side, side],
            "max_rounds": 1,
            "rules": {"chain": {"dice": "1d4"}, "core": {"attack_tn": 2}, "injury_penalties": false},
            "library": {"abilities": {"own": {"source": source}}},
        }));
        let table = |side| duel.round_odds(GroupId { side, index: 0 }, 0).unwrap().unwrap().table();
        let [one, other] = [0, 1].map(|side| table(side).rows[3][1].value().unwrap());
        let played = duel.tally_of(1, FIGHTS).fighters[1].out as f64 / FIGHTS as f64;
        assert!(
            one > 0.0 && (one - other).abs() < 1e-9 && (one - played).abs() < 0.035,
            "{one}, {other}, {played}: {source}"
        );
    }
}
