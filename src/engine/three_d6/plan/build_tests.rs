//! No shortcut that a plan takes may change a result.

use serde_json::{Value, json};

use super::*;
use crate::engine::dice::SeededDice;
use crate::engine::language::random_sources::{Grammar, expanded};
use crate::engine::rulebook::ABILITIES;
use crate::engine::system::Plan;
use crate::engine::three_d6::fight::Full;
use crate::engine::three_d6::rules;
use crate::engine::{Ending, Simulation};
use crate::engine::{Rulesets, Scenario};

/// Its build, having shown that it plays as the full one does with every rule asked at every event.
fn plays_alike(file: &Value) -> Build {
    let scenario = Scenario::read(file, &Rulesets::built_in()).unwrap_or_else(|it| panic!("{it}\n{file}"));
    let mut plan = FightPlan::new(&scenario).unwrap_or_else(|it| panic!("{it}\n{file}"));
    let [mut chosen, mut full] = [plan.new_tally(), plan.new_tally()];
    plan.run(1, 0..30, &mut chosen, None);
    plan.has_eras = true;
    plan.troops.iter_mut().for_each(|troop| troop.hooks = Hooks::ALL);
    plan.written.program.remove_gates();
    plan.run_as::<Full>(1, 0..30, &mut full, None);
    assert!(chosen == full, "{file}");
    plan.build
}

#[test]
fn every_rule_alone_plays_the_same_in_the_build_that_it_gets_as_with_no_shortcut() {
    let declared = rules::declared();
    let switches = || declared.iter().filter(|rule| rule.switchable);
    let heroes = json!([{"base": "kaveh", "luck": 2, "weapon": "spear"}, {"base": "roshan", "weapon": "staff"}]);
    let mob = json!([{"base": "bandit", "count": 6, "luck": -1, "weapon": "mace"}, {"actions": {"attacks": 0}}]);
    let mut lean = 0;
    for (place, alone) in switches().enumerate() {
        let targeting = |place: usize| ["spread", "strongest", "focus", "random"][place % 4];
        let of_all: Value = switches().map(|rule| (rule.key.clone(), rule.key == alone.key)).collect();
        for rules in [of_all, json!({&alone.key: !alone.on_by_default})] {
            lean += usize::from(
                Build::Lean
                    == plays_alike(&json!({
                        "mode": (["standard", "simple", "classic"][place % 3]),
                        "sides": [{"fighters": heroes, "targeting": targeting(place)}, {"fighters": mob, "targeting": targeting(place / 4)}],
                        "field": {"terrain": if alone.key == "constricted" { "constricted" } else { "" }},
                        "rules": rules,
                    })),
            );
        }
    }
    assert!(lean > switches().count(), "{lean}");
}

#[test]
fn the_usual_duel_is_lean_and_house_rules_play_the_same_with_no_shortcut() {
    let mut file = json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "roshan"}]}]});
    assert_eq!(plays_alike(&file), Build::Lean);
    file["house_rules"] = json!({
        "fury": {"when": {"wounded": true, "engaged": true, "melee": true}, "roll": "damage", "amount": 2},
        "pity": {"when": {"foe_wounded": true, "foe_engaged": true, "aiming": false}, "effect": "disadvantage"},
    });
    assert_eq!(plays_alike(&file), Build::Melee);
}

#[test]
fn every_shipped_ability_plays_the_same_with_no_shortcut() {
    for (key, _) in Rulesets::built_in().first().library(ABILITIES).iter() {
        let side = |base| json!({"fighters": [{"base": base, "abilities": [key]}, {"base": "bandit", "count": 2}]});
        plays_alike(&json!({"sides": [side("kaveh"), side("roshan")], "rules": {"initiative": key.len() % 2 == 0}}));
    }
}

const GRAMMAR: &Grammar = &[
    ("WHO", &["self", "foe"]),
    ("SUM", &["round", "WHO.rage", "2", "WHO.wounds", "WHO.light_wounds", "WHO.attackers", "WHO.attacks", "(SUM + 1)"]),
    ("THAN", &["<", "==", "<=", "!=", " >=", " >"]),
    (
        "TEST",
        &["WHO.wounded", "round > 1", "SUM THAN SUM", "SUM THAN 1", "WHO is dazed", "not (TEST)", "(TEST or TEST)"],
    ),
    (
        "TRIGGER",
        &[
            "before attack if TEST\n>add SUM",
            "before defense if TEST and TEST\n>advantage",
            "before toughness if damage.total THAN attack.total + 2\n>add 2\n>DO",
            "after defense if margin THAN -3 and TEST, once a round\n>roll again\n>DO",
            "after toughness if not success and TEST, 2 times a fight\n>succeed",
            "after attack if natural THAN 11\n>DO",
            "on hit if TEST\n>DO",
            "on wound if TEST\n>DO",
            "before fall if TEST, once a fight\n>cancel\n>DO",
            "on round_start if TEST\n>DO",
            "on round_end if TEST and TEST\n>DO",
            "on ally's fall\n>DO",
        ],
    ),
    (
        "DO",
        &[
            "rage gains 1",
            "foe is dazed for 1 round",
            "WHO.attacks loses 1, down to 0, for 1 round",
            "WHO.attacks gains 1, up to 3",
            "WHO.dex loses SUM at once",
            "WHO.light_boxes gains 1",
            "free attack on foe",
            "heal(self, 1)",
            "wound(foe, 1)",
        ],
    ),
];

#[test]
fn random_abilities_play_the_same_with_no_shortcut_and_replay_as_they_were_counted() {
    let rules = "counter rage\ncondition dazed\n>before attack\n>  add -2\nTRIGGER\nTRIGGER\nTRIGGER";
    for seed in 0..60 {
        let source = expanded(GRAMMAR, rules, &mut SeededDice::for_fight(seed, 0));
        let side = |base, targeting| {
            let fighters = json!([{"base": base, "abilities": ["random"]}, {"base": "bandit", "count": 1 + seed % 2}]);
            json!({"fighters": fighters, "targeting": targeting})
        };
        let file = json!({
            "max_rounds": 8,
            "library": {"abilities": {"random": {"source": source}}},
            "rules": {"initiative": seed % 3 == 0, "gang_up": seed % 4 == 0},
            "sides": [side("kaveh", "strongest"), side("roshan", "spread")],
        });
        plays_alike(&file);
        let (simulation, mut outcomes) = (Simulation::built_in(&file), Vec::new());
        simulation.run(seed, 0..3, &mut simulation.new_tally(), Some(&mut outcomes));
        for (fight, outcome) in (0..).zip(outcomes) {
            assert_eq!(simulation.replay(seed, fight).rolls["all"], outcome.all_rolls, "{source}");
        }
    }
}

#[test]
fn each_random_ability_keeps_a_mirror_even_and_its_fights_free_of_allocation() {
    let rules = "counter rage\ncondition dazed\n>before attack\n>  add -2\nTRIGGER\nTRIGGER\nTRIGGER";
    for seed in 100..140 {
        let source = expanded(GRAMMAR, rules, &mut SeededDice::for_fight(seed, 0));
        let side = json!({"fighters": [{"base": "roshan", "abilities": ["random"], "count": 1 + seed % 2}]});
        let library = json!({"abilities": {"random": {"source": source}}});
        let simulation = Simulation::built_in(&json!({"max_rounds": 12, "library": library, "sides": [side, side]}));
        let mut tally = simulation.tally_of(seed, 600);
        let [first, second] = [Ending::First, Ending::Second].map(|it| tally.count(it) as f64);
        assert!((first - second).abs() <= 4.0 * (first + second).sqrt(), "{first} to {second}: {source}");
        let mut allocated = |fights| allocation_counter::measure(|| simulation.run(1, 0..fights, &mut tally, None));
        assert_eq!(allocated(1).count_total, allocated(9).count_total, "{source}");
    }
}
