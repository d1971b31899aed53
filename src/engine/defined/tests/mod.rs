//! The starter games, and what any game's file can rely on.

mod hack100;

use serde_json::{Value, json};

use super::Game;
use crate::engine::scenario::GroupId;
use crate::engine::{Rulesets, Simulation};

const FIRST: GroupId = GroupId { side: 0, index: 0 };

fn duel(system: &str, first: &Value, second: &Value) -> Simulation {
    Simulation::built_in(&json!({"system": system, "sides": [{"fighters": [first]}, {"fighters": [second]}]}))
}

fn chance(simulation: &Simulation, row: &str) -> f64 {
    let odds = simulation.attack_odds(FIRST, 0).unwrap();
    odds["attack"].rows.iter().find(|cells| cells[0] == row.into()).unwrap()[1].value().unwrap()
}

#[test]
fn every_shipped_game_reads_and_has_its_folders_key() {
    for (folder, source) in super::shipped::sources() {
        let game = Game::read(&source).unwrap_or_else(|faults| panic!("{folder}: {faults:#?}"));
        assert_eq!(game.file.spec.key, folder);
        assert!(Rulesets::shipped(&folder).unwrap().system().presets().len() >= 2, "{folder}");
    }
}

#[test]
fn the_odds_of_a_d20_attack_count_the_natural_results() {
    let against = |ac: i32| duel("d20", &json!({"attack": 5, "damage": "1d8+3"}), &json!({"ac": ac, "hp": 12}));
    assert!((chance(&against(15), "To hit succeeds") - 0.55).abs() < 1e-12);
    assert!((chance(&against(40), "To hit succeeds") - 0.05).abs() < 1e-12);
    assert!((chance(&against(0), "To hit succeeds") - 0.95).abs() < 1e-12);
    // Only a critical reaches 12, with 9 or more on 2d8.
    assert!((chance(&against(15), "Puts the defender out") - 0.05 * 36.0 / 64.0).abs() < 1e-12);
}

#[test]
fn the_odds_of_a_pushed_pool_are_exact() {
    let simulation = duel("pool", &json!({"strength": 4, "skill": 2, "grit": 1}), &json!({}));
    // A die fails for good on a 1, or on a 2 to 5 and then no 6.
    let fails: f64 = 1.0 / 6.0 + 4.0 / 6.0 * 5.0 / 6.0;
    assert!((chance(&simulation, "Does damage") - (1.0 - fails.powi(6))).abs() < 1e-12);
    assert!(!simulation.attack_odds(FIRST, 0).unwrap()["attack"].note.contains("sampled"));
}

#[test]
fn the_odds_of_exploding_dice_state_their_precision() {
    let simulation = duel("steps", &json!({"fighting": 6}), &json!({"parry": 9}));
    assert!((chance(&simulation, "Fighting succeeds") - 1.0 / 6.0 * 4.0 / 6.0).abs() < 1e-4);
    assert!(simulation.attack_odds(FIRST, 0).unwrap()["attack"].note.contains("within 0.0"));
}

#[test]
fn a_faulty_game_gets_every_fault_with_its_place() {
    let source = "game g \"G\"\nstat hp = 5\ntrack hp from hpp\naction attack\n  foe.hp loses 1d6 + yes\n  fly\n";
    let faults = Game::read(source).err().unwrap();
    let places: Vec<_> = faults.iter().map(|fault| (fault.line, fault.column)).collect();
    assert_eq!(places, [(3, 15), (5, 22), (6, 3)], "{faults:#?}");
    assert!(faults[0].message.contains("Did you mean \"hp\"?"));
}

#[test]
fn the_guides_game_reads_at_each_step() {
    let guide = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/guide/your-own-game.md"));
    let mut source = String::new();
    for block in guide.split("```rules\n").skip(1) {
        source += block.split("```").next().unwrap();
        assert_eq!(Game::read(&source).err(), None);
    }
    assert!(Game::read(&source).unwrap().file.spec.rule("stunning").is_some());
}

#[test]
fn the_odds_of_putting_out_count_a_death_save() {
    let puts_out = |source: &str| {
        let sides = json!([{"fighters": [{"base": "ogre"}]}, {"fighters": [{"base": "goblin", "abilities": ["own"]}]}]);
        let scenario = json!({"system": "d20", "library": {"abilities": {"own": {"source": source}}}, "sides": sides});
        let odds = Simulation::built_in(&scenario).attack_odds(FIRST, 0).unwrap();
        odds["attack"].rows.iter().find(|cells| cells[0] == "Puts the defender out".into()).unwrap()[1].value().unwrap()
    };
    let unsaved = puts_out("before fall if round > 1\n  cancel");
    assert!(unsaved > 0.5 && (puts_out("before fall if d2 == 1\n  cancel") - 0.5 * unsaved).abs() < 1e-9);
}
