//! The record of one conversation about a run or a described rule. It is stored, so its fields are added to and never changed.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::authoring::{self, Commission, RuleDraft};
use super::inquiry::{Inquiry, InquiryStatus, MOST_EXPERIMENTS};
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
    /// Where a rule is described, and there is no run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commission: Option<Commission>,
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
    /// The model gets the results of the experiments that it asked for.
    Results,
    /// The model gets the faults of the source that it wrote.
    Repair,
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub experiments: Vec<Inquiry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft: Option<RuleDraft>,
    /// What went wrong without spoiling the answer.
    pub notes: Vec<String>,
    pub usage: Usage,
    pub status: AnalysisStatus,
    pub fault: Option<FaultKind>,
    pub error: Option<String>,
}

/// The last further message about proposals that were faulty.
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

    pub fn inquiries(&self) -> impl Iterator<Item = &Inquiry> {
        self.turns.iter().flat_map(|turn| &turn.experiments)
    }

    /// Those since the designer last asked something.
    pub fn inquiries_of_question(&self) -> impl Iterator<Item = &Inquiry> {
        let asked = self.turns.iter().rposition(|turn| matches!(turn.kind, TurnKind::Opening | TurnKind::FollowUp));
        self.turns[asked.unwrap_or_default()..].iter().flat_map(|turn| &turn.experiments)
    }

    pub fn experiments_left(&self) -> usize {
        MOST_EXPERIMENTS.saturating_sub(self.inquiries_of_question().count())
    }

    /// The kind of the turn that this one answers, which is itself unless experiments came between.
    pub fn kind_answered(&self, index: usize) -> TurnKind {
        let kinds = self.turns.iter().take(index + 1).map(|turn| turn.kind);
        kinds.rev().find(|&kind| kind != TurnKind::Results).unwrap_or_default()
    }

    /// What a turn is called where it is shown.
    pub fn heading(&self, index: usize) -> String {
        let turn = &self.turns[index];
        let tries = self.turns[..=index].iter().filter(|it| matches!(it.kind, TurnKind::Opening | TurnKind::Step));
        match self.kind_answered(index) {
            _ if self.commission.is_some() => format!("Draft {}", index + 1),
            _ if !turn.experiments.is_empty() => "Experiments".to_owned(),
            TurnKind::Opening if self.goal.is_none() => self.prompt.clone(),
            TurnKind::Step if turn.is_without_a_try() => "Verdict".to_owned(),
            TurnKind::Opening | TurnKind::Step => format!("Try {}", tries.count()),
            TurnKind::Verdict => "Verdict".to_owned(),
            TurnKind::FollowUp | TurnKind::Results | TurnKind::Repair => "Follow-up".to_owned(),
        }
    }

    /// Gives the latest turn its final status.
    pub fn end(&mut self, status: AnalysisStatus, fault: Option<FaultKind>, error: Option<String>) {
        let Some(turn) = self.turns.last_mut() else { return };
        (turn.status, turn.fault, turn.error) = (status, fault, error);
        for suggestion in turn.suggestions.iter_mut().filter(|it| it.status == SuggestionStatus::Testing) {
            suggestion.leave_untested("The analysis ended before this was measured.");
        }
        for inquiry in turn.experiments.iter_mut().filter(|it| it.status == InquiryStatus::Running) {
            inquiry.refuse("The analysis ended before this did.");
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
        match &self.draft {
            Some(_) => authoring::prose(&self.reply),
            None if self.experiments.is_empty() => reply::prose(&self.reply),
            None => reply::words_around_block(&self.reply),
        }
    }

    /// Whether it has ended with only a part of an answer.
    pub fn is_partial(&self) -> bool {
        self.status != AnalysisStatus::Running && !self.is_whole && !self.reply.is_empty()
    }

    fn is_without_a_try(&self) -> bool {
        self.status == AnalysisStatus::Done && self.suggestions.is_empty()
    }
}
