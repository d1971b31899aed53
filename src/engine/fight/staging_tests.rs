//! Arrivals, objectives and shuffled targeting, as the first game plays them.

use serde_json::{Value, json};

use crate::engine::log::Status;
use crate::engine::{Ending, FightLog, Rulesets, Simulation};

/// Every blow of his lands and fells, and none hurts him.
fn slayer() -> Value {
    json!({"name": "Slayer", "melee": 30, "str": 30, "end": 30})
}

fn straw(more: &Value) -> Value {
    let mut straw = json!({"name": "Straw", "actions": {"attacks": 0, "defenses": 0}});
    straw.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    straw
}

fn played(first: &Value, second: &Value) -> FightLog {
    Simulation::built_in(&json!({"sides": [first, second], "max_rounds": 9})).replay(1, 0)
}

fn ends(first: &Value, second: &Value) -> (Ending, usize) {
    let log = played(first, second);
    (log.ending, log.rounds.len())
}

#[test]
fn a_side_is_not_beaten_while_someone_is_yet_to_arrive() {
    let log = played(
        &json!({"fighters": [slayer()]}),
        &json!({"fighters": [straw(&json!({"arrives": 4})), straw(&json!({}))]}),
    );
    assert_eq!((log.ending, log.start[1].status), (Ending::First, Status::Waiting));
    assert_eq!(log.rounds.iter().map(|round| round.lines.is_empty()).collect::<Vec<_>>(), [false, true, true, false]);
    assert_eq!(log.rounds[3].lines[0].text, "Straw 1 arrives.");
}

#[test]
fn one_who_arrives_is_never_past_a_foe_who_has_advanced() {
    let foes = json!([straw(&json!({"behind": 3, "end": 30, "tactics": "hold"})), straw(&json!({"arrives": 7}))]);
    let sides = json!([{"fighters": [{}]}, {"fighters": foes, "targeting": "spread"}]);
    let scenario =
        json!({"sides": sides, "rules": {"zones": true}, "field": {"distance": 2, "depth": 4}, "max_rounds": 7});
    let log = Simulation::built_in(&scenario).replay(1, 0);
    assert_eq!(log.rounds[6].changes.iter().find(|state| state.fighter == 2).unwrap().position, Some(5));
}

#[test]
fn to_survive_is_to_stand_at_the_end_of_that_round() {
    let holding = |round: u16| json!({"fighters": [straw(&json!({"count": 3}))], "objective": {"survive": round}});
    let slayer = json!({"fighters": [slayer()]});
    assert_eq!(ends(&holding(2), &slayer), (Ending::First, 2));
    assert_eq!(ends(&holding(3), &slayer), (Ending::Second, 3));
}

#[test]
fn to_defeat_is_to_put_out_all_with_the_tag_and_two_wins_at_once_are_a_draw() {
    let hunter = |fighter: Value| json!({"fighters": [fighter], "objective": {"defeat": "chief"}});
    let band = |chief: Value| json!({"fighters": [chief, straw(&json!({"count": 5}))], "targeting": "spread"});
    assert_eq!(ends(&hunter(slayer()), &band(straw(&json!({"tags": ["chief"], "count": 2})))), (Ending::First, 2));
    assert_eq!(ends(&hunter(slayer()), &band(straw(&json!({"tags": ["chief"], "arrives": 3})))), (Ending::First, 3));
    let frail = json!({"melee": 30, "str": 30, "tags": ["chief"], "actions": {"defenses": 0}});
    let log = played(&hunter(frail.clone()), &band(frail));
    assert_eq!((log.ending, log.verdict.as_str()), (Ending::Draw, "A draw in 1 round: both sides win at once."));
}

#[test]
fn an_objective_that_cannot_be_met_is_told() {
    let with = |objective: Value| json!({"sides": [{"fighters": [{}], "objective": objective}, {"fighters": [{}]}], "max_rounds": 3});
    let fault = Simulation::read(&with(json!({"defeat": "chief"})), &Rulesets::built_in()).err().unwrap().to_string();
    assert!(fault.starts_with("sides[0].objective.defeat: No foe has the tag \"chief\""), "{fault}");
    assert_eq!(Simulation::built_in(&with(json!({"survive": 4}))).warnings()[0].code, "past_the_limit");
}

fn hero_and_rabble(hero_first: bool, targeting: &Value) -> Simulation {
    let mut party = vec![json!({"base": "kaveh"}), json!({"base": "rabble", "count": 3})];
    party.rotate_left(usize::from(!hero_first));
    let foe = json!({"fighters": [{"base": "vahram"}], "targeting": targeting});
    Simulation::built_in(&json!({"sides": [{"fighters": party}, foe]}))
}

#[test]
fn shuffled_the_order_of_a_list_does_not_decide() {
    let gap = |targeting: &str| {
        let wins =
            |hero_first| hero_and_rabble(hero_first, &json!(targeting)).result_of(1, 3000).sides[0].win_rate.value;
        (wins(true) - wins(false)).abs()
    };
    assert!(gap("spread") > 0.15 && gap("shuffled") < 0.04, "{} and {}", gap("spread"), gap("shuffled"));
}

#[test]
fn shuffled_a_fighter_keeps_its_target_and_the_sides_pair_off() {
    let side = json!({"fighters": [{"end": 30, "count": 4}], "targeting": "shuffled"});
    let fight = Simulation::built_in(&json!({"sides": [side, side], "max_rounds": 3}));
    let mut pairings = std::collections::HashSet::new();
    for log in (0..12).map(|index| fight.replay(1, index)) {
        let attacks = log.rounds.iter().flat_map(|round| &round.lines).filter(|line| line.text.contains(" attacks "));
        let pairs: std::collections::BTreeSet<_> =
            attacks.map(|line| (line.fighter.unwrap(), line.others[0])).collect();
        assert!(pairs.len() == 8 && pairs.iter().all(|&(one, other)| pairs.contains(&(other, one))), "{pairs:?}");
        pairings.insert(pairs);
    }
    assert!(pairings.len() > 5);
}

#[test]
fn mixed_sides_get_a_warning_unless_their_targeting_is_named() {
    let warns = |simulation: &Simulation| simulation.warnings().iter().any(|warning| warning.code == "list_order");
    for (targeting, expected) in [(json!(null), true), (json!("spread"), false), (json!("shuffled"), false)] {
        let simulation = hero_and_rabble(true, &targeting);
        assert_eq!(warns(&simulation), expected, "{targeting}");
        assert_eq!(
            warns(&Simulation::built_in(&simulation.scenario().standalone())),
            expected,
            "exported: {targeting}"
        );
    }
}
