//! Describe a rule: a model turns a designer's words into the rule language.
//!
//! It is an [`Analysis`](super::Analysis) with a [`Commission`] in place of a run. Each reply is a [`RuleDraft`], which
//! the engine checks and tries. Nothing here changes the workspace.

mod primer;
mod reply;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

pub use primer::{for_game, for_rule};
pub use reply::{Written, prose, read};

use super::Briefing;
use super::briefing::Piece;
use crate::studio::writing::{Proof, SourceKind};

/// How often a draft's faults go back to the model.
pub const MOST_REPAIRS: usize = 3;
const MOST_FAULTS_TOLD: usize = 12;
const OF_A_RULE: &str = include_str!("rule.md");
const OF_A_GAME: &str = include_str!("game.md");
const HOW_TO_ANSWER: &str = include_str!("answer.md");

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Commission {
    pub kind: SourceKind,
    /// The key of the rule that it would become.
    pub key: String,
}

/// What a model wrote, and what the engine made of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct RuleDraft {
    pub name: String,
    pub source: String,
    /// What the model says that it had to decide for itself.
    pub assumptions: Vec<String>,
    pub status: DraftStatus,
    pub problems: Vec<String>,
    /// As `/api/v1/language/trial` answers. Null if it is faulty.
    #[schema(value_type = Option<Object>)]
    pub trial: Option<Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DraftStatus {
    #[default]
    Faulty,
    /// It is sound, but a rule never fires, or a game's fights do not end.
    Idle,
    /// It is sound and acts. Whether it does what was meant is for the designer to judge.
    Acts,
}

impl Commission {
    pub fn title(&self) -> &'static str {
        match self.kind {
            SourceKind::Ability => "Describe an ability",
            SourceKind::HouseRule => "Describe a house rule",
            SourceKind::Game => "Describe a game",
        }
    }

    /// `primer` teaches the language. A rule is tried in `scenario`.
    pub fn briefing(&self, description: &str, primer: Vec<Piece>, scenario: Value) -> Briefing {
        let task = match self.kind {
            SourceKind::Ability => "an ability: a rule that holds for each fighter who has it, its bearer",
            SourceKind::HouseRule => {
                "a house rule: a rule that holds for every fighter, so that each one is its bearer"
            }
            SourceKind::Game => "a whole game's file",
        };
        let opening = format!(
            "You turn a tabletop game designer's words into the rule language of Combat Analyzer, a combat simulator. \
             Write {task}. The language is only what follows: it has no other words."
        );
        let advice = if self.kind == SourceKind::Game { OF_A_GAME } else { OF_A_RULE };
        let quoted: String = description.lines().map(|line| format!("> {line}\n")).collect();
        let closing = format!("\n\n{advice}\n## What the designer wants\n\n{quoted}\n{HOW_TO_ANSWER}");
        let pieces = [Piece::always(opening)].into_iter().chain(primer).chain([Piece::always(closing)]);
        Briefing { pieces: pieces.collect(), scenario }
    }
}

impl RuleDraft {
    pub fn new(Written { name, source, assumptions }: Written, proof: Proof) -> Self {
        let (status, mut problems, trial) = match proof {
            Proof::Faulty(problems) => (DraftStatus::Faulty, problems, None),
            Proof::Idle(trial, why) => (DraftStatus::Idle, vec![why], Some(trial)),
            Proof::Acts(trial) => (DraftStatus::Acts, Vec::new(), Some(trial)),
        };
        problems.truncate(MOST_FAULTS_TOLD);
        Self { name, source, assumptions, status, problems, trial: trial.map(|trial| serde_json::json!(trial)) }
    }

    /// The message that asks for another draft, unless this one acts.
    pub fn complaint(&self) -> Option<String> {
        let (lead, advice) = match self.status {
            DraftStatus::Acts => return None,
            DraftStatus::Faulty => ("The checker refused this:", "Mend every fault."),
            DraftStatus::Idle => (
                "The source is sound, but:",
                "Check its events and its tests. If it is right, and only needs something that these fights lack, send \
                 it again unchanged, and name that among the assumptions.",
            ),
        };
        let problems = self.problems.join("\n- ");
        Some(format!(
            "{lead}\n\n- {problems}\n\n{advice} Answer in full again: the name, the source and the assumptions."
        ))
    }

    /// For the log.
    pub fn to_text(&self) -> String {
        let told = ["setting", "finding"].map(|key| self.trial.as_ref().and_then(|trial| trial[key].as_str()));
        let lines = self.problems.iter().map(String::as_str).chain(told.into_iter().flatten());
        let source: String = self.source.lines().map(|line| format!("    {line}\n")).collect();
        format!("### {}\n\n{source}\n{}", self.name, lines.map(|line| format!("- {line}\n")).collect::<String>())
    }
}
