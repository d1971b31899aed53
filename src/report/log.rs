//! A fight's log as plain text.

use super::one_line;
use crate::engine::log::{FighterState, Line, LoggedDie, LoggedRoll, Opening, Status, Track};
use crate::engine::{FightLog, figures};

pub fn log_text(log: &FightLog) -> String {
    let mut lines = vec![format!("{} v {}: fight {} of seed {}", log.sides[0], log.sides[1], log.trial, log.seed)];
    let is_remarkable = |state: &&FighterState| {
        state.status == Status::Out
            || state.position.is_some()
            || !state.notes.is_empty()
            || state.tracks.iter().any(|track| track.marked > 0)
    };
    let start: Vec<String> = log.start.iter().filter(is_remarkable).map(|state| state_text(log, state)).collect();
    if !start.is_empty() {
        lines.extend([String::new(), "At the start".to_owned()]);
        lines.extend(start);
    }
    let is_cut = log.lines_left_out > 0;
    for round in log.rounds.iter().filter(|round| !is_cut || !round.lines.is_empty() || !round.changes.is_empty()) {
        let opening = round.opens.as_ref().map_or(&[][..], |it| &it.states);
        if let Some(Opening { title, encounter, .. }) = &round.opens {
            lines.extend([String::new(), title.clone()]);
            lines.extend(opening.iter().filter(|it| *encounter > 0 && is_remarkable(it)).map(|it| state_text(log, it)));
        }
        lines.extend([String::new(), format!("Round {}", round.number)]);
        lines.extend(round.lines.iter().map(line_text));
        lines.extend(round.changes.iter().filter(|it| !opening.contains(it)).map(|state| state_text(log, state)));
    }
    lines.push(String::new());
    if is_cut {
        lines.push(format!(
            "This log is too long to keep whole. Lines left out: {}.",
            figures::count(log.lines_left_out)
        ));
    }
    let rolls: Vec<String> = log.rolls.iter().map(|(kind, count)| format!("{kind} {count}")).collect();
    lines.extend([log.verdict.clone(), format!("Rolls: {}.", rolls.join(", "))]);
    lines.iter().map(|line| one_line(line) + "\n").collect()
}

fn line_text(line: &Line) -> String {
    let indent = "  ".repeat(1 + usize::from(line.depth));
    let roll = line.roll.as_ref().map(|roll| format!("  [{}]", roll_text(roll))).unwrap_or_default();
    format!("{indent}{}{roll}", line.text)
}

/// A die that does not count is in brackets.
fn roll_text(roll: &LoggedRoll) -> String {
    let die = |die: &LoggedDie| {
        // The tens die of a percentile roll reads 00 to 90.
        let face = if die.sides == 100 { format!("{:02}", die.face) } else { die.face.to_string() };
        if die.dropped { format!("({face})") } else { face }
    };
    let mut parts = vec![format!("rolled {}", roll.dice.iter().map(die).collect::<Vec<_>>().join(" "))];
    parts.extend(roll.modifiers.iter().map(|modifier| format!("{:+} {}", modifier.value, modifier.name)));
    let against = roll.against.as_ref().map(|against| format!(" {against}")).unwrap_or_default();
    let notes: String = roll.notes.iter().map(|note| format!("; {note}")).collect();
    let target: Vec<String> = roll.target.iter().map(|part| format!("{:+} {}", part.value, part.name)).collect();
    let target =
        if target.is_empty() { String::new() } else { format!(" ({})", target.join(", ").trim_start_matches('+')) };
    format!("{} = {}{against}{target}{notes}", parts.join(", "), roll.total)
}

fn state_text(log: &FightLog, state: &FighterState) -> String {
    let name = log.fighters.get(state.fighter).map_or("", |fighter| &fighter.name);
    let status = match state.status {
        Status::Standing => None,
        Status::Out => Some("out".to_owned()),
        Status::Waiting => Some("yet to arrive".to_owned()),
        Status::Fled => Some("fled".to_owned()),
    };
    let track = |track: &Track| format!("{} {} of {} marked", track.name, track.marked, track.size);
    let marked = state.tracks.iter().filter(|track| track.marked > 0).map(track);
    let place = state.position.map(|position| format!("at position {position}"));
    let facts: Vec<String> = status.into_iter().chain(marked).chain(place).chain(state.notes.clone()).collect();
    format!("  * {name}: {}", if facts.is_empty() { "unharmed".to_owned() } else { facts.join(", ") })
}

#[cfg(test)]
pub(super) mod tests {
    use serde_json::json;

    use super::*;

    pub fn log() -> FightLog {
        let state = |status, marked| {
            let tracks = [json!({"name": "Light", "size": 2, "marked": marked})];
            json!({"fighter": 1, "status": status, "tracks": tracks, "notes": []})
        };
        let die = |face, dropped| json!({"sides": 6, "face": face, "dropped": dropped});
        let roll = json!({
            "kind": "attack", "dice": [die(4, false), die(1, true), die(5, false), die(3, false)],
            "modifiers": [{"name": "skill", "value": 2}, {"name": "wounds", "value": -1}],
            "total": 13, "against": "against 10", "notes": ["advantage from luck"],
        });
        let log = json!({
            "system": "3d6", "engine_version": 1, "seed": 7, "trial": 12, "sides": ["Kaveh", "Roshan"],
            "fighters": [{"name": "Kaveh", "side": 0}, {"name": "Roshan", "side": 1}],
            "start": [state("standing", 0)],
            "rounds": [
                {"number": 1, "changes": [state("standing", 1)], "lines": [
                    {"text": "Kaveh hits.", "tone": "success", "depth": 0, "roll": roll},
                    {"text": "Roshan\u{1b} is hurt.", "tone": "harm", "depth": 1},
                ]},
                {"number": 2, "changes": [state("out", 2)], "lines": [{"text": "He falls.", "tone": "loss", "depth": 0}]},
            ],
            "lines_left_out": 0, "ending": "first", "verdict": "Kaveh won in 2 rounds.", "rolls": {"attack": 2},
        });
        serde_json::from_value(log).unwrap()
    }

    #[test]
    fn a_log_shows_each_die_and_each_modifier_by_name() {
        let expected = "\
Kaveh v Roshan: fight 12 of seed 7

Round 1
  Kaveh hits.  [rolled 4 (1) 5 3, +2 skill, -1 wounds = 13 against 10; advantage from luck]
    Roshan  is hurt.
  * Roshan: Light 1 of 2 marked

Round 2
  He falls.
  * Roshan: out, Light 2 of 2 marked

Kaveh won in 2 rounds.
Rolls: attack 2.
";
        assert_eq!(log_text(&log()), expected);
    }
}
