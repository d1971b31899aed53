//! The answer to a run. Its JSON is a promise to scripts: fields are added, never changed.

mod day;
mod intervals;
mod measures;
mod risk;
mod shared_metrics;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use day::EncounterResult;
pub use measures::Measurable;
pub use risk::Risk;

use super::names::counted;
use super::stats::{Estimate, Mean};
use super::{ENGINE_VERSION, Ending, Scenario, Table, Tally, Warning};

/// The metrics that show who wins and when. The others explain why.
pub const HEADLINE_METRICS: [&str; 5] = ["outcomes", "encounters", "day_ends", "fight_length", "standing"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RunResult {
    pub system: String,
    pub engine_version: u32,
    pub trials: u64,
    pub seed: u64,
    /// The mode's key, in a system that has modes.
    pub mode: Option<String>,
    pub sides: [SideResult; 2],
    pub draws: u64,
    pub draw_rate: Estimate,
    pub timeouts: u64,
    pub timeout_rate: Estimate,
    pub rounds: Mean,
    /// Rolls per fight by kind. `total` adds the system's main kinds, and `all` adds every kind.
    #[schema(value_type = std::collections::HashMap<String, Mean>)]
    pub rolls: IndexMap<String, Mean>,
    /// `total` rolls over rounds. A fight can take fewer rolls merely by ending sooner.
    pub rolls_per_round: f64,
    #[schema(value_type = std::collections::HashMap<String, Table>)]
    pub metrics: IndexMap<String, Table>,
    pub notable: NotableFights,
    pub warnings: Vec<Warning>,
    /// To the first side. A result of a release that did not count it has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub risk: Option<Risk>,
    /// Those of a day. All else is then of the day as a whole, and its second side is all the foes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub encounters: Vec<EncounterResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SideResult {
    pub name: String,
    /// How many it starts with.
    pub fighters: u32,
    /// How they choose their foes. Empty in a result of a release that did not say.
    #[serde(default)]
    pub targeting: String,
    pub wins: u64,
    pub win_rate: Estimate,
}

/// The numbers of fights worth reading. Among equals, each is the earliest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct NotableFights {
    /// It has the most common ending, and the median length for that ending.
    pub typical: u64,
    pub shortest: u64,
    pub longest: u64,
    /// A win of median length for the side that wins less, if it ever does.
    pub upset: Option<u64>,
}

impl RunResult {
    pub(super) fn new(
        scenario: &Scenario,
        seed: u64,
        tally: &Tally,
        own_metrics: impl Fn(&Tally) -> IndexMap<String, Table>,
        warnings: &[Warning],
    ) -> Self {
        let rate = |ending| Estimate::rate(tally.count(ending), tally.fights);
        let side = |side: usize| SideResult {
            name: scenario.side_names()[side].to_owned(),
            fighters: scenario.all_groups().filter(|(id, _)| id.side.min(1) == side).map(|(_, it)| it.count).sum(),
            targeting: scenario.sides[side].targeting(),
            wins: tally.count(Ending::ALL[side]),
            win_rate: rate(Ending::ALL[side]),
        };
        let rounds = tally.round_moments();
        let rolls = scenario.ruleset.spec().by_roll_kind(&tally.rolls, tally.total_rolls, tally.all_rolls);
        Self {
            system: scenario.ruleset.spec().key.to_owned(),
            engine_version: ENGINE_VERSION,
            trials: tally.fights,
            seed,
            mode: scenario.mode.clone(),
            sides: [side(0), side(1)],
            draws: tally.count(Ending::Draw),
            draw_rate: rate(Ending::Draw),
            timeouts: tally.count(Ending::Timeout),
            timeout_rate: rate(Ending::Timeout),
            rounds: rounds.mean(tally.fights),
            rolls: rolls.into_iter().map(|(kind, sums)| (kind.key.to_owned(), sums.mean(tally.fights))).collect(),
            rolls_per_round: tally.total_rolls.sum as f64 / rounds.sum.max(1) as f64,
            metrics: shared_metrics::around(own_metrics, scenario, tally),
            notable: NotableFights::of(tally),
            warnings: warnings.iter().cloned().chain(timeout_warning(scenario, tally)).collect(),
            risk: Risk::of(tally),
            encounters: Vec::new(),
        }
    }
}

impl NotableFights {
    fn of(tally: &Tally) -> Self {
        let earliest_by_length = || {
            let earliest = tally.rounds.iter().filter_map(|round| round.first_fight.into_iter().min());
            earliest.filter(|&fight| fight != u64::MAX)
        };
        let commonest = Ending::ALL.into_iter().rev().max_by_key(|&ending| tally.count(ending));
        let underdog = match tally.count(Ending::First).cmp(&tally.count(Ending::Second)) {
            std::cmp::Ordering::Less => Some(Ending::First),
            std::cmp::Ordering::Equal => None,
            std::cmp::Ordering::Greater => Some(Ending::Second),
        };
        Self {
            typical: commonest.and_then(|ending| median_fight(tally, ending)).unwrap_or_default(),
            shortest: earliest_by_length().next().unwrap_or_default(),
            longest: earliest_by_length().next_back().unwrap_or_default(),
            upset: underdog.and_then(|ending| median_fight(tally, ending)),
        }
    }
}

fn median_fight(tally: &Tally, ending: Ending) -> Option<u64> {
    let half = tally.count(ending).div_ceil(2).max(1);
    let mut so_far = 0;
    tally.rounds.iter().find_map(|round| {
        so_far += round.endings[ending as usize];
        (so_far >= half).then_some(round.first_fight[ending as usize])
    })
}

fn timeout_warning(scenario: &Scenario, tally: &Tally) -> Option<Warning> {
    let timeouts = tally.count(Ending::Timeout);
    let message = format!(
        "{timeouts} of {} fights were still undecided after {}. They count as timeouts, and enter the averages at that \
         length. Raise the round limit, or check that the sides can reach and hurt each other.",
        tally.fights,
        counted(scenario.max_rounds, "round"),
    );
    (timeouts > 0).then(|| Warning::new("timeouts", "max_rounds", message))
}
