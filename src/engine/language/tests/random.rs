//! Damaged sources and random valid ones, from a fixed seed.

use serde_json::json;

use crate::engine::defined::Game;
use crate::engine::dice::{Dice, SeededDice};
use crate::engine::language::random_sources::{Grammar, expanded};
use crate::engine::stats::Estimate;
use crate::engine::{Ending, Rulesets, Simulation};

const GRAMMAR: &Grammar = &[
    ("WHO", &["self", "foe", "lowest(foes, it.hp)", "random(allies)", "first(foes where TEST)"]),
    (
        "SUM",
        &[
            "2",
            "round",
            "rage",
            "d4",
            "WHO.hp",
            "WHO.rage",
            "count(allies)",
            "(SUM - SUM)",
            "SUM / SUM",
            "2d6 exploding keep lowest",
            "(if TEST then SUM else SUM)",
            "showing(1, 3)",
        ],
    ),
    (
        "TEST",
        &[
            "dazed",
            "round > 1",
            "SUM > SUM",
            "WHO is dazed",
            "not (TEST)",
            "(TEST and TEST)",
            "any(allies where it.rage > 0)",
        ],
    ),
    (
        "EVENT",
        &[
            "on round_start",
            "on turn_end",
            "before to_hit",
            "after to_hit",
            "after ally's damage",
            "before foe's to_hit on me",
            "on harm",
            "on ally's fall",
            "after any roll",
            "action trick",
        ],
    ),
    (
        "DO",
        &[
            "rage gains 1",
            "stop",
            "foe.hp loses SUM",
            "hp gains SUM, up to 20",
            "foe is dazed for 1 round",
            "self is no longer dazed",
            "foe.ac loses SUM, down to 5, for 1 turn",
            "weapon becomes \"greataxe\" for this round",
            "actions becomes 2 for 1 round",
            "free attack on WHO",
            "flee",
            "roll luck = d6 + SUM against SUM",
            "count seen by SUM",
            "if TEST\n>DO\n>DO",
            "repeat round\n>DO",
            "for each other in foes where TEST\n>other.rage gains 1\n>DO",
        ],
    ),
];

#[test]
fn random_rules_keep_mirrors_even_replays_true_and_fights_free_of_allocation() {
    let rules = "counter rage \"Rage\"\ncondition dazed\n>before to_hit\n>  add -2\n".to_owned()
        + "on round_end if TEST\n>DO\nbefore to_hit if TEST\n>advantage\nafter to_hit if TEST, once a round\n>roll again\n\
           EVENT if TEST\n>DO\n>DO";
    let (mut first, mut decided) = (0, 0);
    for seed in 0..40 {
        let source = expanded(GRAMMAR, &rules, &mut SeededDice::for_fight(seed, 0));
        let side = json!({"fighters": [{"base": "goblin", "count": 2, "abilities": ["random"]}, {"base": "soldier"}]});
        let library = json!({"abilities": {"random": {"source": source}}});
        let scenario = json!({"system": "d20", "max_rounds": 8, "library": library, "sides": [side, side]});
        let simulation =
            Simulation::read(&scenario, &Rulesets::built_in()).unwrap_or_else(|it| panic!("{it}\n{source}"));
        let (mut tally, mut outcomes) = (simulation.new_tally(), Vec::new());
        simulation.run(seed, 0..100, &mut tally, Some(&mut outcomes));
        for (fight, outcome) in (0..5).zip(outcomes) {
            let log = simulation.replay(seed, fight);
            let replayed = (log.ending, log.rounds.len(), log.rolls["all"]);
            assert_eq!(replayed, (outcome.ending, outcome.rounds.into(), outcome.all_rolls), "{source}");
        }
        let (won, lost) = (tally.count(Ending::First), tally.count(Ending::Second));
        (first, decided) = (first + won, decided + won + lost);
        let mut allocated = |fights| allocation_counter::measure(|| simulation.run(1, 0..fights, &mut tally, None));
        assert_eq!(allocated(1).count_total, allocated(9).count_total, "{source}");
    }
    let share = Estimate::rate(first, decided);
    assert!(decided > 1000 && (share.value - 0.5).abs() < 1.5 * share.half_width(), "{share:?}");
}

#[test]
fn a_damaged_game_is_read_or_gets_faults_that_lie_within_it() {
    let scraps =
        ["\n", "  ", "\"", "(", ")", ".", ",", "d", "9999999999", "if ", "{", "}", "é", "foe", "\t", "=", " not "];
    let rulesets = Rulesets::built_in();
    let sources: Vec<&str> =
        rulesets.iter().filter_map(|it| it.system().source()).filter(|it| it.len() < 5000).collect();
    let (mut dice, mut refused) = (SeededDice::for_fight(1, 1), 0);
    for _ in 0..1500 {
        let mut source: Vec<char> = sources[dice.index_below(sources.len())].chars().collect();
        for _ in 0..dice.die(4) {
            let start = dice.index_below(source.len());
            let end = source.len().min(start + dice.index_below(12));
            source.splice(start..end, scraps[dice.index_below(scraps.len())].chars());
        }
        let faults = Game::read(&source.iter().collect::<String>()).err().unwrap_or_default();
        refused += usize::from(!faults.is_empty());
        assert!(faults.iter().all(|it| it.start <= it.end && it.end <= source.len() && it.line.min(it.column) >= 1));
    }
    assert!((500..1500).contains(&refused), "{refused}");
}
