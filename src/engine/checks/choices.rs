//! One more option never hurts: a fighter who could leave it unused does no worse for having it.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;
use serde_json::{Value, json};

use crate::engine::scenario::apply_changes;
use crate::engine::{Change, Ending, Rulesets, Simulation};

const ALLOWED_LOSS: f64 = 0.03;
/// `CHOICE_CASES=1000` tries more, and lists all that lose.
const CASES: usize = 60;

fn fight(first: &Value, second: &Value, distance: i32, mode: &str) -> Value {
    let sides = [first, second].map(|fighters| json!({"fighters": fighters}));
    json!({"mode": mode, "sides": sides, "rules": {"zones": true}, "field": {"distance": distance}})
}

fn changed(scenario: &Value, path: &str, value: &Value) -> Value {
    apply_changes(scenario, &[Change::new(path, value.clone())], &Rulesets::built_in()).unwrap()
}

fn with_first(scenario: &Value, key: &str, value: &Value) -> Value {
    let mut scenario = scenario.clone();
    scenario["sides"][0]["fighters"][0][key] = value.clone();
    scenario
}

fn wins(scenario: &Value, fights: u64) -> f64 {
    Simulation::built_in(scenario).tally_of(1, fights).count(Ending::ALL[0]) as f64 / fights as f64
}

/// What the option costs, if that is clearly too much. More fights are played for as long as it might be.
fn loss(with: &Value, without: &Value) -> Option<f64> {
    let mut fights = 150;
    loop {
        let loss = wins(without, fights) - wins(with, fights);
        if loss <= ALLOWED_LOSS || fights > 5000 {
            return (loss > ALLOWED_LOSS + (0.5 / fights as f64).sqrt()).then_some(loss);
        }
        fights *= 4;
    }
}

fn logs(scenario: &Value, words: &str) -> bool {
    let simulation = Simulation::built_in(scenario);
    let mut lines = (0..5).flat_map(|fight| simulation.replay(1, fight).rounds).flat_map(|round| round.lines);
    lines.any(|line| line.text.contains(words))
}

#[test]
fn random_line_ups_lose_little_to_a_sidearm_a_spell_a_mount_or_ammunition() {
    let (rulesets, random) = (Rulesets::built_in(), &mut SplitMix64::seed_from_u64(1));
    let keys = |kind: &str| rulesets.first().library(kind).keys().map(|key| json!(key)).collect::<Vec<_>>();
    let [fighters, weapons, spells, mounts] = ["fighters", "weapons", "spells", "mounts"].map(keys);
    let cases = std::env::var("CHOICE_CASES").map_or(CASES, |cases| cases.parse().unwrap());
    let mut losses = Vec::new();
    for case in 0..cases {
        let [first, second] = [(); 2].map(|()| {
            let lines = 0..random.random_range(1..=2);
            lines.map(|_| json!({"base": fighters.choose(random), "count": random.random_range(1..=3)})).collect()
        });
        let mode = ["simple", "standard", "complex", "skirmish"].choose(random).unwrap();
        let plain = fight(&first, &second, random.random_range(0..=8), mode);
        let (plain, key, with, without) = match case % 4 {
            0 => (plain, "sidearm", json!(weapons.choose(random)), Value::Null),
            1 => {
                let magic = json!(random.random_range(0..=4));
                (with_first(&plain, "magic", &magic), "spells", json!([spells.choose(random)]), json!([]))
            }
            2 => (with_first(&plain, "riding", &json!(3)), "mount", json!(mounts.choose(random)), Value::Null),
            _ => {
                let bow = with_first(&plain, "weapon", &json!(["selfbow", "javelin", "pistol"].choose(random)));
                (bow, "ammo", json!(20), json!(random.random_range(1..=3)))
            }
        };
        let with = with_first(&plain, key, &with);
        losses.extend(loss(&with, &with_first(&plain, key, &without)).map(|loss| format!("{loss:.3} {key}: {with}")));
    }
    assert!(losses.is_empty(), "{} of {cases}:\n{}", losses.len(), losses.join("\n"));
}

#[test]
fn an_option_that_is_worse_than_the_weapon_is_left_unused() {
    let one = |base: &str| json!([{"base": base}]);
    let so_many = |base: &str, count: u32| json!([{"base": base, "count": count}]);
    let riders =
        json!([{"base": "light_infantry", "mount": "horse", "riding": 3}, {"base": "light_infantry", "count": 3}]);
    let kiting = json!([{"base": "archer", "count": 4, "tactics": ["kite"]}]);
    let kiting =
        changed(&fight(&kiting, &so_many("light_infantry", 4), 4, "skirmish"), "field.terrain", &json!("broken"));
    for (scenario, key, without) in [
        (fight(&so_many("arquebusier", 9), &so_many("heavy_infantry", 8), 4, "simple"), "sidearm", Value::Null),
        (kiting, "sidearm", Value::Null),
        (fight(&one("rifleman"), &json!([{"base": "rifleman", "sidearm": null}]), 2, "simple"), "sidearm", Value::Null),
        (fight(&one("machine_gunner"), &one("light_infantry"), 0, "simple"), "sidearm", Value::Null),
        (
            fight(&json!([{"base": "machine_gunner", "spells": ["ward"]}]), &one("vahram"), 2, "standard"),
            "spells",
            json!([]),
        ),
        (
            fight(&json!([{"base": "cataphract", "spells": ["bolt"]}]), &so_many("archer", 2), 5, "simple"),
            "spells",
            json!([]),
        ),
        (
            fight(&json!([{"base": "magus", "weapon": "javelin", "ammo": 0}]), &one("light_infantry"), 4, "simple"),
            "weapon",
            Value::Null,
        ),
        (fight(&riders, &so_many("light_infantry", 4), 8, "simple"), "mount", Value::Null),
    ] {
        assert_eq!(loss(&scenario, &with_first(&scenario, key, &without)), None, "{scenario}");
    }
}

#[test]
fn shooters_hold_while_the_foe_comes_unless_told_to_advance() {
    let (shooters, foot) =
        (json!([{"base": "arquebusier", "count": 9}]), json!([{"base": "heavy_infantry", "count": 8}]));
    for distance in 5..=8 {
        assert!(wins(&fight(&shooters, &foot, distance, "simple"), 150) > 0.88, "at {distance}");
    }
    let far = fight(&shooters, &foot, 8, "simple");
    assert!(logs(&far, "holds, as the foe is coming"));
    assert!(!logs(&with_first(&far, "tactics", &json!(["advance"])), "holds, as"));
}

#[test]
fn a_rider_keeps_pace_unless_told_to_rush() {
    let side = json!([{"base": "lancer"}, {"base": "light_infantry"}]);
    let march = fight(&side, &json!([{"base": "light_infantry"}]), 8, "simple");
    assert!(logs(&march, "Lancer keeps pace with its side"));
    assert!(!logs(&with_first(&march, "tactics", &json!(["rush"])), "keeps pace"));
}

#[test]
fn horse_archers_take_their_parting_shot() {
    let hunt = fight(&json!([{"base": "horse_archer"}]), &json!([{"base": "heavy_infantry", "count": 2}]), 4, "simple");
    assert!(logs(&hunt, "parting shot"));
}
