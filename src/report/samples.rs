//! The logs that a report carries. They are cut to a size, since every stored run and exported page holds them.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Report;
use crate::engine::FightLog;

/// The most lines and changes of state in a sample, not counting the first and last states.
const MOST_ENTRIES: usize = 1_500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SampleLog {
    /// "Typical", "Shortest", "Longest" or "Upset".
    pub label: String,
    pub log: FightLog,
}

impl Report {
    /// Each fight is replayed once, and none after `replay` gives nothing.
    pub(super) fn with_logs(self, replay: impl Fn(u64) -> Option<FightLog>) -> Self {
        let mut logs: Vec<SampleLog> = Vec::new();
        for fight in &self.notable {
            let earlier = self.notable.iter().zip(&logs).find(|(other, _)| other.trial == fight.trial);
            let known = earlier.map(|(_, sample)| sample.log.clone());
            let Some(log) = known.or_else(|| Some(shortened(replay(fight.trial)?, MOST_ENTRIES))) else { break };
            logs.push(SampleLog { label: fight.label.clone(), log });
        }
        Self { logs, ..self }
    }
}

/// Keeps the start of a log. As in any log that leaves lines out, the last round has the final states.
fn shortened(mut log: FightLog, most_entries: usize) -> FightLog {
    let mut room = most_entries;
    let mut final_states = IndexMap::new();
    let mut is_cut = false;
    for round in &mut log.rounds {
        is_cut |= round.lines.len() > room;
        if is_cut {
            log.lines_left_out += round.lines.len().saturating_sub(room) as u64;
            round.lines.truncate(room);
            final_states.extend(round.changes.drain(..).map(|state| (state.fighter, state)));
        }
        room = room.saturating_sub(round.lines.len() + round.changes.len());
    }
    if let Some(last) = log.rounds.last_mut().filter(|_| is_cut) {
        final_states.sort_keys();
        last.changes = final_states.into_values().collect();
    }
    log
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::NotableFight;
    use crate::report::log::tests::log;

    #[test]
    fn a_fight_is_replayed_once_and_a_cancelled_run_replays_no_more() {
        let fight = |trial| NotableFight { label: String::new(), trial };
        let report = Report { notable: [0, 0, 1, 2].map(fight).into(), ..Report::new("", "") };
        let replayed = std::cell::RefCell::new(Vec::new());
        let report = report.with_logs(|trial| {
            replayed.borrow_mut().push(trial);
            (trial == 0).then(log)
        });
        assert_eq!((report.logs.len(), replayed.into_inner()), (2, vec![0, 1]));
    }

    #[test]
    fn a_short_log_is_kept_whole() {
        assert_eq!(shortened(log(), 100), log());
    }

    #[test]
    fn a_cut_log_counts_what_it_lost_and_still_ends_as_the_fight_did() {
        let cut = shortened(log(), 1);
        assert_eq!(cut.rounds.iter().map(|round| round.lines.len()).collect::<Vec<_>>(), [1, 0]);
        assert_eq!(cut.lines_left_out, 2);
        assert!(cut.rounds[0].changes.is_empty());
        assert_eq!(cut.rounds[1].changes, log().rounds[1].changes);
    }
}
