//! The record of one fight, in a form that is the same for every system.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::names::counted;
use crate::engine::{ENGINE_VERSION, Ending, Outcome, Scenario};

/// A log keeps no more lines than this, and says how many it left out.
pub const MOST_LINES: usize = 20_000;
/// Nor any more once its lines and states come to this much JSON. Ordinary lines reach [`MOST_LINES`] first.
pub const MOST_BYTES: usize = 10_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FightLog {
    pub system: String,
    pub engine_version: u32,
    pub seed: u64,
    /// The fight's number in its run, from 0.
    pub trial: u64,
    pub sides: [String; 2],
    /// In roster order. Lines and states refer to fighters by their place here.
    pub fighters: Vec<LoggedFighter>,
    /// With movement, the positions of the two sides' edges.
    pub edges: Option<[i32; 2]>,
    /// Every fighter's state before the first round.
    pub start: Vec<FighterState>,
    pub rounds: Vec<LoggedRound>,
    /// Lines past the log's limit. The rounds from there on have no lines, and the last holds the final states.
    pub lines_left_out: u64,
    pub ending: Ending,
    /// The ending as a sentence.
    pub verdict: String,
    /// The number of rolls by kind, with `total` and `all`.
    #[schema(value_type = std::collections::HashMap<String, u32>)]
    pub rolls: IndexMap<String, u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct LoggedFighter {
    /// No two in a fight are the same.
    pub name: String,
    pub side: usize,
    /// For a foe in a day, its encounter, from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encounter: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LoggedRound {
    pub number: u16,
    pub lines: Vec<Line>,
    /// The states at the end of the round, of those fighters whose state changed.
    pub changes: Vec<FighterState>,
    /// In a day, the encounter whose first round this is. Each numbers its rounds from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opens: Option<Opening>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Opening {
    /// From 0.
    pub encounter: usize,
    pub title: String,
    /// The name of its second side.
    pub foes: String,
    pub edges: Option<[i32; 2]>,
    /// Of all who are in it, after any rest.
    pub states: Vec<FighterState>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Line {
    /// The fighter that the line is about.
    pub fighter: Option<usize>,
    /// Those who also have a part in it: the target of an attack, or the attackers that a save is made against.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<usize>,
    /// A whole sentence, which leaves the arithmetic to `roll`.
    pub text: String,
    pub tone: Tone,
    /// 0 for a line that stands alone. Any other follows from the nearest line above that is 1 less deep.
    pub depth: u8,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roll: Option<LoggedRoll>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Plain,
    Success,
    Failure,
    Harm,
    /// A fighter goes out or flees.
    Loss,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct LoggedRoll {
    /// One of the system's kinds of roll.
    pub kind: String,
    pub dice: Vec<LoggedDie>,
    /// What is added to the dice, each by name.
    pub modifiers: Vec<NamedModifier>,
    pub total: i32,
    /// What the total is held against, in words: "against 10".
    pub against: Option<String>,
    /// For a roll that goes under, the parts of the number that it needs: the TN, then each modifier.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub target: Vec<NamedModifier>,
    /// What else shaped the roll: "advantage from luck".
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct LoggedDie {
    pub sides: u32,
    pub face: u32,
    pub dropped: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct NamedModifier {
    pub name: String,
    pub value: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct FighterState {
    pub fighter: usize,
    pub status: Status,
    pub position: Option<i32>,
    pub tracks: Vec<Track>,
    /// Short facts: "3 shots left", "burning".
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Standing,
    Out,
    Fled,
    /// Yet to arrive.
    Waiting,
}

/// A row of boxes that harm fills: one level of condition boxes, or Health.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Track {
    pub name: String,
    pub size: u32,
    pub marked: u32,
}

/// Builds a [`FightLog`] as the fight is played.
pub struct LogWriter {
    log: FightLog,
    latest: Vec<FighterState>,
    lines_kept: usize,
    bytes_kept: usize,
    /// The latest states of rounds past the limit, which only the last round shows.
    unlogged: Option<Vec<FighterState>>,
}

impl Line {
    pub fn new(fighter: Option<usize>, tone: Tone, text: impl Into<String>) -> Self {
        Self { fighter, others: Vec::new(), text: text.into(), tone, depth: 0, roll: None }
    }
}

impl LogWriter {
    pub fn new(scenario: &Scenario, seed: u64, trial: u64, start: Vec<FighterState>, edges: Option<[i32; 2]>) -> Self {
        let fighters = scenario
            .roster()
            .into_iter()
            .map(|it| LoggedFighter { name: it.name, side: it.side, encounter: None })
            .collect();
        let log = FightLog {
            system: scenario.ruleset.spec().key.to_owned(),
            engine_version: ENGINE_VERSION,
            seed,
            trial,
            sides: scenario.side_names().map(str::to_owned),
            fighters,
            edges,
            start: start.clone(),
            rounds: Vec::new(),
            lines_left_out: 0,
            ending: Ending::Timeout,
            verdict: String::new(),
            rolls: IndexMap::new(),
        };
        Self { log, latest: start, lines_kept: 0, bytes_kept: 0, unlogged: None }
    }

    pub fn name(&self, fighter: usize) -> &str {
        &self.log.fighters[fighter].name
    }

    pub fn side_name(&self, side: usize) -> &str {
        &self.log.sides[side]
    }

    pub(super) fn start_with(&mut self, states: Vec<FighterState>) {
        self.bytes_kept += size_as_json(&states);
        self.log.start.clone_from(&states);
        self.latest = states;
    }

    pub(super) fn is_full(&self) -> bool {
        self.log.lines_left_out > 0
    }

    pub fn start_round(&mut self, number: u16) {
        self.log.rounds.push(LoggedRound { number, lines: Vec::new(), changes: Vec::new(), opens: None });
    }

    /// Words a line and counts it toward the limits, or counts it as left out.
    pub(super) fn admit(&mut self, line: impl FnOnce(&Self) -> Line) -> Option<Line> {
        if self.lines_kept == MOST_LINES || self.bytes_kept >= MOST_BYTES {
            self.leave_out(1);
            return None;
        }
        let line = line(self);
        self.lines_kept += 1;
        self.bytes_kept += size_as_json(&line);
        Some(line)
    }

    pub(super) fn leave_out(&mut self, lines: usize) {
        self.log.lines_left_out += lines as u64;
    }

    pub(super) fn write(&mut self, line: Line) {
        if let Some(round) = self.log.rounds.last_mut() {
            round.lines.push(line);
        }
    }

    /// Takes every fighter's state, in roster order.
    pub fn end_round(&mut self, states: Vec<FighterState>) {
        if self.is_full() {
            self.unlogged = Some(states);
        } else {
            self.note_changes(states);
        }
    }

    /// `rolls` are counts by the system's kinds of roll.
    pub fn finish(mut self, scenario: &Scenario, outcome: Outcome, rolls: &[u32]) -> FightLog {
        if let Some(states) = self.unlogged.take() {
            self.note_changes(states);
        }
        let counts = scenario.ruleset.spec().by_roll_kind(rolls, outcome.total_rolls, outcome.all_rolls);
        let rounds = counted(outcome.rounds, "round");
        let verdict = match outcome.ending {
            Ending::First | Ending::Second => format!("{} won in {rounds}.", self.side_name(outcome.ending as usize)),
            Ending::Draw => format!("A draw in {rounds}: nobody is left on either side."),
            Ending::Timeout => format!("A timeout: both sides still stand after {rounds}."),
        };
        let rolls = counts.into_iter().map(|(kind, count)| (kind.key.to_owned(), count)).collect();
        FightLog { ending: outcome.ending, verdict, rolls, ..self.log }
    }

    fn note_changes(&mut self, states: Vec<FighterState>) {
        let changed = states.iter().zip(&self.latest).filter(|(now, before)| now != before);
        if let Some(round) = self.log.rounds.last_mut() {
            round.changes = changed.map(|(now, _)| now.clone()).collect();
            self.bytes_kept += size_as_json(&round.changes);
        }
        self.latest = states;
    }
}

fn size_as_json(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}
