//! Seeded results of every preset, so that any drift shows. A change to them also raises `ENGINE_VERSION`.

use super::{assert_up_to_date, every_preset};
use crate::engine::{ENGINE_VERSION, Ending, Simulation};

#[test]
fn every_preset_gives_the_same_fights_for_the_same_seed() {
    let mut table = format!(
        "# Engine version {ENGINE_VERSION}, seed 1, 200 fights: first, second, draws, timeouts, rounds, rolls\n"
    );
    for (system, preset) in every_preset() {
        let tally = Simulation::built_in(&preset.scenario).tally_of(1, 200);
        let [first, second, draws, timeouts] = Ending::ALL.map(|ending| tally.count(ending));
        let (name, rounds, rolls) =
            (format!("{}/{}", system.spec().key, preset.key), tally.round_moments().sum, tally.all_rolls.sum);
        table += &format!("{name:<40} {first:>4} {second:>4} {draws:>4} {timeouts:>4} {rounds:>6} {rolls:>8}\n");
    }
    assert_up_to_date("tests/fixtures/golden.txt", &table);
}
