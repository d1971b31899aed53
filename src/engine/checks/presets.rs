//! The presets run cleanly, and the pairs of them that ask a question get the answer that the docs give.

use super::every_preset;
use crate::engine::Simulation;
use crate::engine::rulebook::Origin;
use crate::engine::stats::Estimate;

fn first_side_wins(key: &str) -> Estimate {
    let (_, preset) = every_preset().find(|(_, preset)| preset.key == key).unwrap();
    Simulation::built_in(&preset.scenario).result_of(1, 1500).sides[0].win_rate
}

#[test]
fn every_system_has_presets_and_targets_whose_fights_end_without_a_warning() {
    for system in super::every_system() {
        // Targets hold a reconstruction to what its author published.
        let has_an_author = system.spec().rules.iter().any(|rule| rule.origin == Origin::Published);
        assert!(!system.presets().is_empty() && system.targets().is_empty() != has_an_author);
        let targets = system.targets().iter().map(|target| &target.scenario);
        for scenario in system.presets().iter().map(|preset| &preset.scenario).chain(targets) {
            assert_eq!(Simulation::built_in(scenario).result_of(1, 50).warnings, [], "{scenario}");
        }
    }
}

#[test]
fn each_pair_of_presets_shows_its_effect() {
    for (better, worse) in [
        ("rush_in_the_open", "rush_over_broken_ground"),
        ("holding_the_bridge", "kaveh_v_six_bandits"),
        ("kiting_heavy_foot", "kiting_light_foot"),
        ("mage_usual_toll", "mage_heavy_toll"),
        ("horse_archers_broken", "horse_archers_open"),
        ("charge_into_unbraced_pikes", "charge_into_pikes"),
        ("arquebusiers_dry", "arquebusiers_in_the_rain"),
        ("squad_with_spotter", "squad_without_spotter"),
    ] {
        let (high, low) = (first_side_wins(better), first_side_wins(worse));
        assert!(high.low > low.high, "{better} gives {high:?}, and {worse} {low:?}");
    }
}
