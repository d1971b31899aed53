//! The logs that a report carries. They are cut to a size, since every stored run and exported page holds them.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{NotableFight, Report};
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
    pub(super) fn with_logs(self, replay: impl Fn(u64) -> FightLog) -> Self {
        let sample = |fight: &NotableFight| SampleLog {
            label: fight.label.clone(),
            log: shortened(replay(fight.trial), MOST_ENTRIES),
        };
        Self { logs: self.notable.iter().map(sample).collect(), ..self }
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
    use crate::report::log::tests::log;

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
