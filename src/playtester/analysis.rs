//! The record of one conversation about one run. It is stored, so its fields are added to and never changed.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::provider::{FaultKind, ProviderKind, Usage};
use super::{Briefing, Suggestion, SuggestionStatus, reply};
use crate::store;

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    pub format: u32,
    pub id: String,
    pub created_at: String,
    /// None where the designer pastes the replies.
    pub provider: Option<ProviderKind>,
    /// Empty until the provider has named one, if neither the request nor the settings did.
    pub model: String,
    /// The title of the prompt.
    pub prompt: String,
    pub run: AnalysedRun,
    pub goal: Option<String>,
    pub turns: Vec<Turn>,
    pub briefing: Briefing,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct AnalysedRun {
    pub id: String,
    pub title: String,
    pub finding: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AnalysisStatus {
    #[default]
    Running,
    Done,
    Failed,
    Cancelled,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TurnKind {
    /// The briefing is sent.
    #[default]
    Opening,
    /// The model has seen its measurements, and tries again for the goal.
    Step,
    /// It has had all its tries, and says which came closest.
    Verdict,
    FollowUp,
}

/// One message to the model, and all that came of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Turn {
    pub kind: TurnKind,
    pub asked_at: String,
    /// In the designer's words. It may be empty.
    pub question: String,
    /// What the turn adds to the conversation. The opening adds nothing to the briefing.
    pub message: String,
    /// The names of the parts of the conversation that did not fit the model's context.
    pub left_out: Vec<String>,
    /// As the model wrote it, proposals and all.
    pub reply: String,
    /// Whether the reply reached its end.
    pub is_whole: bool,
    pub repair: Option<Repair>,
    pub suggestions: Vec<Suggestion>,
    /// What went wrong without spoiling the answer.
    pub notes: Vec<String>,
    pub usage: Usage,
    pub status: AnalysisStatus,
    pub fault: Option<FaultKind>,
    pub error: Option<String>,
}

/// The one further message about proposals that were faulty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repair {
    pub message: String,
    pub reply: String,
}

impl Analysis {
    /// An id that sorts by time and is a good file name: `2026-12-25-034708123-k3v9qa`.
    pub fn new_id(created_at: &str) -> String {
        let time = created_at.replace([':', '.', 'Z'], "").replace('T', "-");
        format!("{time}-{}", &store::random_id()[..6])
    }

    pub fn provider_title(&self) -> &'static str {
        self.provider.map_or("Pasted by hand", ProviderKind::title)
    }

    pub fn status(&self) -> AnalysisStatus {
        self.turns.last().map_or(AnalysisStatus::Failed, |turn| turn.status)
    }

    pub fn usage(&self) -> Usage {
        let mut usage = Usage::default();
        self.turns.iter().for_each(|turn| usage.add(turn.usage));
        usage
    }

    pub fn suggestions(&self) -> impl Iterator<Item = &Suggestion> {
        self.turns.iter().flat_map(|turn| &turn.suggestions)
    }

    pub fn suggestion_mut(&mut self, number: usize) -> Option<&mut Suggestion> {
        self.turns.iter_mut().flat_map(|turn| &mut turn.suggestions).find(|it| it.number == number)
    }

    /// What a turn is called where it is shown.
    pub fn heading(&self, index: usize) -> String {
        match self.turns.get(index).map(|turn| turn.kind) {
            Some(TurnKind::Opening) if self.goal.is_none() => self.prompt.clone(),
            Some(TurnKind::Step) if self.turns[index].is_without_a_try() => "Verdict".to_owned(),
            Some(TurnKind::Opening | TurnKind::Step) => format!("Try {}", index + 1),
            Some(TurnKind::Verdict) => "Verdict".to_owned(),
            Some(TurnKind::FollowUp) | None => "Follow-up".to_owned(),
        }
    }

    /// Gives the latest turn its final status.
    pub fn end(&mut self, status: AnalysisStatus, fault: Option<FaultKind>, error: Option<String>) {
        let Some(turn) = self.turns.last_mut() else { return };
        (turn.status, turn.fault, turn.error) = (status, fault, error);
        for suggestion in turn.suggestions.iter_mut().filter(|it| it.status == SuggestionStatus::Testing) {
            suggestion.leave_untested("The analysis ended before this was measured.");
        }
    }
}

impl AnalysisStatus {
    pub fn label(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
        }
    }
}

impl Turn {
    pub fn new(kind: TurnKind, question: &str, message: String) -> Self {
        Self { kind, asked_at: store::now(), question: question.to_owned(), message, ..Self::default() }
    }

    pub fn answer(&self) -> String {
        reply::prose(&self.reply)
    }

    /// Whether it has ended with only a part of an answer.
    pub fn is_partial(&self) -> bool {
        self.status != AnalysisStatus::Running && !self.is_whole && !self.reply.is_empty()
    }

    fn is_without_a_try(&self) -> bool {
        self.status == AnalysisStatus::Done && self.suggestions.is_empty()
    }
}
