//! A day's log: those of its encounters, one after another, over the day's one roster.

use crate::engine::log::{FighterState, Line, LoggedFighter, MOST_BYTES, MOST_LINES, Opening, Status, Tone};
use crate::engine::names::counted;
use crate::engine::scenario::Rest;
use crate::engine::{Ending, FightLog, Scenario};

/// `logs` are of the encounters that were played, of which there is at least one.
pub fn joined(scenario: &Scenario, logs: Vec<FightLog>) -> FightLog {
    let (party, played) = (scenario.sides[0].head_count() as usize, logs.len());
    let mut day = FightLog {
        sides: scenario.side_names().map(str::to_owned),
        fighters: logs[0].fighters[..party].to_vec(),
        start: logs[0].start[..party].to_vec(),
        rounds: Vec::new(),
        lines_left_out: 0,
        rolls: Default::default(),
        ..logs[0].clone()
    };
    let (mut latest, mut lines, mut bytes) = (day.start.clone(), 0, 0);
    for (number, mut log) in logs.into_iter().enumerate() {
        renumber(&mut log, party, day.fighters.len() - party);
        let foes = log.fighters.drain(party..);
        day.fighters.extend(foes.map(|foe| LoggedFighter { encounter: Some(number), ..foe }));
        let before_it = |state: &FighterState| match number {
            0 => state.clone(),
            _ => FighterState { status: Status::Waiting, position: None, ..state.clone() },
        };
        day.start.extend(log.start[party..].iter().map(before_it));
        latest.extend_from_slice(&day.start[latest.len()..]);

        // For one who reads only the rounds' changes, what changed between encounters is among those of the first.
        let is_news = |state: &&FighterState| {
            **state != latest[state.fighter] && log.rounds[0].changes.iter().all(|it| it.fighter != state.fighter)
        };
        let news: Vec<FighterState> = log.start.iter().filter(is_news).cloned().collect();
        log.rounds[0].changes.extend(news);
        log.rounds[0].changes.sort_by_key(|state| state.fighter);
        log.rounds.iter().flat_map(|round| &round.changes).for_each(|it| latest[it.fighter] = it.clone());

        let rested = number.checked_sub(1).is_some_and(|later| scenario.then[later].rest == Rest::Short);
        let rest = if rested { ", after a short rest" } else { "" };
        let title = format!("Encounter {}: {}{rest}", number + 1, log.sides[1]);
        let foes = log.sides[1].clone();
        log.rounds[0].opens = Some(Opening { encounter: number, title, foes, edges: log.edges, states: log.start });
        if let Some(last) = log.rounds.last_mut().filter(|_| number + 1 < played && log.lines_left_out == 0) {
            last.lines.push(Line::new(None, Tone::Plain, log.verdict.as_str()));
        }

        let own_lines: usize = log.rounds.iter().map(|round| round.lines.len()).sum();
        (lines, bytes) = (lines + own_lines, bytes + serde_json::to_vec(&log.rounds).map_or(0, |json| json.len()));
        if number > 0 && (day.lines_left_out > 0 || lines > MOST_LINES || bytes > MOST_BYTES) {
            day.lines_left_out += own_lines as u64;
            log.rounds.iter_mut().for_each(|round| (round.lines, round.changes) = Default::default());
        }
        day.lines_left_out += log.lines_left_out;
        day.rounds.append(&mut log.rounds);
        log.rolls.into_iter().for_each(|(kind, count)| *day.rolls.entry(kind).or_default() += count);
        day.ending = log.ending;
        day.verdict = if log.ending == Ending::First {
            let rounds = counted(day.rounds.len() as i64, "round");
            format!("{} won the day: {played} encounters, in {rounds}.", day.sides[0])
        } else {
            format!("The day ends at encounter {}. {}", number + 1, log.verdict)
        };
    }
    if let Some(last) = day.rounds.last_mut().filter(|_| day.lines_left_out > 0) {
        last.changes = latest;
    }
    day
}

/// Moves an encounter's foes to their places in the day's roster.
fn renumber(log: &mut FightLog, party: usize, foes_before: usize) {
    let moved = |fighter: &mut usize| *fighter += if *fighter < party { 0 } else { foes_before };
    log.start.iter_mut().for_each(|state| moved(&mut state.fighter));
    for round in &mut log.rounds {
        round.changes.iter_mut().for_each(|state| moved(&mut state.fighter));
        round.lines.iter_mut().flat_map(|line| line.fighter.iter_mut().chain(&mut line.others)).for_each(moved);
    }
}
