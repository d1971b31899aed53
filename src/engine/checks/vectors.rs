//! Results computed by a separate implementation of the rule sheets, which seeded runs must agree with.

use serde_json::Value;

use crate::engine::Simulation;

const FIGHTS: u64 = 40_000;
/// In standard errors. The runs are seeded, so this cannot fail by chance from one day to the next.
const TOLERANCE: f64 = 4.0;

#[test]
fn every_vector_agrees_within_sampling_error() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/vectors")).unwrap();
    let paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    assert_eq!(paths.len(), 44);
    for path in paths {
        let vector: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let (result, expect) = (Simulation::built_in(&vector["scenario"]).result_of(1, FIGHTS), &vector["expect"]);
        let noise = (1.0 / FIGHTS as f64 + expect["trials"].as_f64().map_or(0.0, f64::recip)).sqrt();
        let agrees = |name: &str, ours: f64, theirs: f64, sd: f64| {
            let allowed = TOLERANCE * sd * noise + 1.0 / FIGHTS as f64;
            assert!((ours - theirs).abs() <= allowed, "{}: {name} is {ours}, not {theirs} ± {allowed}", path.display());
        };
        let rates = [result.sides[0].win_rate, result.sides[1].win_rate, result.draw_rate, result.timeout_rate];
        for (name, ours) in ["first", "second", "draw", "timeout"].into_iter().zip(rates) {
            let theirs = expect[name].as_f64().unwrap();
            agrees(name, ours.value, theirs, (theirs * (1.0 - theirs)).sqrt());
        }
        for (name, ours) in [("rounds", result.rounds), ("rolls", result.rolls["total"])] {
            if let Some((mean, sd)) = expect[name]["mean"].as_f64().zip(expect[name]["sd"].as_f64()) {
                agrees(name, ours.mean, mean, sd);
                assert!(
                    (ours.sd / sd - 1.0).abs() < 0.05,
                    "{}: the spread of {name} is {}, not {sd}",
                    path.display(),
                    ours.sd
                );
            }
        }
    }
}
