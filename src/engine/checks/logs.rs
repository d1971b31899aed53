//! What must hold of the story that a log tells.

use serde_json::json;

use super::every_preset;
use crate::engine::log::{Line, MOST_BYTES};
use crate::engine::{FightLog, Simulation};

fn concerned(line: &Line) -> impl Iterator<Item = usize> {
    line.fighter.into_iter().chain(line.others.iter().copied())
}

/// Those whose whole name is in the line, and not only as the start of a longer one.
fn named(log: &FightLog, line: &Line) -> Vec<usize> {
    let mut by_length: Vec<_> = log.fighters.iter().enumerate().collect();
    by_length.sort_by_key(|(_, fighter)| std::cmp::Reverse(fighter.name.len()));
    let mut text = line.text.clone();
    by_length.retain(|(_, fighter)| {
        let is_named = text.contains(&fighter.name);
        text = text.replace(&fighter.name, "");
        is_named
    });
    by_length.into_iter().map(|(index, _)| index).collect()
}

#[test]
fn in_every_preset_each_line_names_whom_it_concerns_and_hangs_under_a_cause_that_concerns_them() {
    for (_, preset) in every_preset() {
        let simulation = Simulation::built_in(&preset.scenario);
        for log in (0..5).map(|fight| simulation.replay(1, fight)) {
            let mut gone = Vec::new();
            for round in &log.rounds {
                let mut causes: Vec<&Line> = Vec::new();
                for line in &round.lines {
                    let place = format!("{}, fight {}, round {}: {}", preset.key, log.trial, round.number, line.text);
                    assert!(usize::from(line.depth) <= causes.len(), "{place}");
                    causes.truncate(line.depth.into());
                    if line.fighter.is_some() {
                        assert!(named(&log, line).iter().all(|&it| concerned(line).any(|who| who == it)), "{place}");
                    }
                    if let Some(cause) = causes.last().filter(|cause| cause.fighter.is_some()) {
                        assert!(concerned(line).any(|who| concerned(cause).any(|it| it == who)), "{place}");
                        assert!(!(cause.text.ends_with("and fails.") && line.text.contains("defend")), "{place}");
                    }
                    assert!(!(line.text.contains(" marks ") && gone.contains(&line.fighter)), "{place}");
                    gone.extend(line.text.ends_with(" is out.").then_some(line.fighter));
                    causes.push(line);
                }
            }
        }
    }
}

#[test]
fn a_log_with_long_lines_is_cut_at_its_size_and_still_ends_as_the_fight_did() {
    let side = json!({"fighters": [{"base": "bandit", "end": 50, "str": -50, "count": 25}]});
    let rule = |number| (format!("rule_{number}"), json!({"name": format!("{number}{}", "x".repeat(70))}));
    let house_rules: serde_json::Value = (0..64).map(rule).collect();
    let log = Simulation::built_in(&json!({"sides": [side, side], "house_rules": house_rules})).replay(1, 0);
    let size = serde_json::to_vec(&log).unwrap().len();
    assert!((MOST_BYTES / 2..MOST_BYTES + 100_000).contains(&size), "{size}");
    assert!(log.lines_left_out > 0 && log.rounds.len() == 100);
}
