//! A fight's log in few enough tokens for a small model.

use super::conversation::estimate_tokens;
use crate::engine::FightLog;
use crate::engine::log::{Line, Tone};

/// For a line's end, and for a heading or a gap before it.
const TOKENS_AROUND_A_LINE: usize = 4;

/// The log without its dice. Of a long one it keeps who fell, how it began, and then what harm there is room for.
pub fn condensed(log: &FightLog, most_tokens: usize) -> String {
    let lines: Vec<(u16, &Line)> =
        log.rounds.iter().flat_map(|round| round.lines.iter().map(|line| (round.number, line))).collect();
    let mut is_kept = vec![false; lines.len()];
    let mut spent = estimate_tokens(&log.verdict);
    let passes = [(Some(Tone::Loss), 1), (None, 2), (Some(Tone::Harm), 3), (None, 3)];
    for (tone, thirds) in passes {
        for ((_, line), is_kept) in lines.iter().zip(&mut is_kept) {
            if *is_kept || tone.is_some_and(|tone| tone != line.tone) {
                continue;
            }
            let with_line = spent + estimate_tokens(&line.text) + TOKENS_AROUND_A_LINE;
            if with_line > most_tokens * thirds / 3 {
                break;
            }
            (spent, *is_kept) = (with_line, true);
        }
    }

    let mut text: Vec<String> = Vec::new();
    let mut round_shown = None;
    let gap = |text: &mut Vec<String>| text.extend((text.last().is_none_or(|last| last != "…")).then(|| "…".into()));
    for (&(round, line), is_kept) in lines.iter().zip(is_kept) {
        if !is_kept {
            gap(&mut text);
            continue;
        }
        if round_shown.replace(round) != Some(round) {
            text.push(format!("Round {round}"));
        }
        text.push(format!("  {}", line.text));
    }
    if log.lines_left_out > 0 {
        gap(&mut text);
    }
    text.push(log.verdict.clone());
    text.join("\n")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::Simulation;

    fn log_of(count: u32) -> FightLog {
        let side = json!({"fighters": [{"base": "bandit", "count": count}]});
        Simulation::built_in(&json!({"sides": [side, side]})).replay(1, 0)
    }

    fn lines(log: &FightLog) -> impl Iterator<Item = &Line> {
        log.rounds.iter().flat_map(|round| &round.lines)
    }

    #[test]
    fn a_short_fight_loses_only_its_dice() {
        let log = log_of(1);
        let text = condensed(&log, 10_000);
        assert!(lines(&log).all(|line| text.contains(&line.text)));
        assert!(!text.contains('…') && !text.contains("[rolled"), "{text}");
    }

    #[test]
    fn a_long_fight_keeps_its_start_its_losses_and_its_end_and_marks_the_gaps() {
        let log = log_of(6);
        let text = condensed(&log, 1000);
        assert!(estimate_tokens(&text) <= 1050 && text.contains('…') && text.ends_with(&log.verdict), "{text}");
        assert!(lines(&log).take(5).all(|line| text.contains(&line.text)));
        assert!(lines(&log).filter(|line| line.tone == Tone::Loss).all(|line| text.contains(&line.text)));
    }
}
