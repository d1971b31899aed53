//! An analysis as pages and scripts get it, once or as it changes.

use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;
use utoipa::ToSchema;

use super::apply::is_in_force;
use super::desk::State;
use crate::app::{App, AppError};
use crate::playtester::authoring::{Commission, RuleDraft};
use crate::playtester::conversation::{Conversation, estimate_tokens};
use crate::playtester::inquiry::Inquiry;
use crate::playtester::provider::{FaultKind, Message, ProviderKind, Role, Usage};
use crate::playtester::{AnalysedRun, Analysis, AnalysisStatus, Suggestion, Turn, TurnKind, markdown};
use crate::workspace::Workspace;

/// Words come faster than they can be read, and each update renders the whole answer.
const LEAST_BETWEEN_UPDATES: Duration = Duration::from_millis(120);

#[derive(Debug, Serialize, ToSchema)]
pub struct AnalysisView {
    pub id: String,
    /// That of the latest turn, as are `answer`, `partial`, `fault` and `error`.
    pub status: AnalysisStatus,
    /// Markdown, without the model's block of suggestions.
    pub answer: String,
    pub partial: bool,
    pub fault: Option<FaultKind>,
    pub error: Option<String>,
    /// What it is doing, while it runs.
    pub activity: Option<String>,
    pub created_at: String,
    /// Null where the replies are pasted.
    pub provider: Option<ProviderKind>,
    pub provider_title: &'static str,
    pub model: String,
    /// The title of the prompt.
    pub prompt: String,
    /// Its `id` is empty where a rule is described.
    pub run: AnalysedRun,
    /// What is being written, where a rule is described.
    pub commission: Option<Commission>,
    pub goal: Option<String>,
    /// Over all turns.
    pub usage: Usage,
    pub turns: Vec<TurnView>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = AnalysisTurn)]
pub struct TurnView {
    pub kind: TurnKind,
    pub heading: String,
    pub asked_at: String,
    pub question: String,
    pub status: AnalysisStatus,
    pub answer: String,
    /// The answer as sanitized HTML.
    pub answer_html: String,
    /// Whether the answer broke off before its end.
    pub partial: bool,
    pub fault: Option<FaultKind>,
    pub error: Option<String>,
    /// What went wrong without spoiling the answer.
    pub notes: Vec<String>,
    /// What did not fit the model's context.
    pub left_out: Vec<String>,
    pub suggestions: Vec<SuggestionView>,
    /// Those that the model asked for in this turn.
    pub experiments: Vec<Inquiry>,
    /// What it wrote, where a rule is described.
    pub draft: Option<RuleDraft>,
    pub usage: Usage,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct SuggestionView {
    #[serde(flatten)]
    suggestion: Suggestion,
    /// Whether it was applied, and the workspace still has all that it changed.
    in_force: bool,
}

/// Exactly what a model is sent.
#[derive(Debug, Serialize, ToSchema)]
pub struct SentPrompt {
    pub messages: Vec<Message>,
    /// The messages as one text, to copy.
    pub text: String,
    pub estimated_tokens: usize,
    /// What did not fit the model's context.
    pub left_out: Vec<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Update {
    Whole(Box<AnalysisView>),
    /// Only the answer that is being written has changed, or the activity.
    Writing {
        answer_html: String,
        activity: String,
    },
}

impl App {
    pub fn analysis_view(&self, id: &str) -> Result<AnalysisView, AppError> {
        Ok(match self.playtester.live(id).map(|live| live.state.borrow().clone()) {
            Some(State { analysis, activity, .. }) => AnalysisView::new(analysis, activity, &self.workspace()),
            None => AnalysisView::new(self.playtester.analysis(id)?, String::new(), &self.workspace()),
        })
    }

    /// `turn` counts from 1.
    pub fn sent_prompt(&self, id: &str, turn: usize) -> Result<SentPrompt, AppError> {
        let analysis = self.playtester.analysis(id)?;
        let Some(turns @ [.., last]) = analysis.turns.get(..turn) else {
            return Err(AppError::NotFound("This analysis has no such turn. They count from 1.".to_owned()));
        };
        Ok(SentPrompt::new(&Conversation::new(&analysis.briefing, turns, false), last.left_out.clone()))
    }

    /// The analysis as it is, and then each change until it ends.
    pub fn watch_analysis(&self, id: &str) -> Result<impl Stream<Item = Update> + Send + use<>, AppError> {
        let Some(live) = self.playtester.live(id) else {
            return Ok(stream::iter([Update::Whole(Box::new(self.analysis_view(id)?))]).left_stream());
        };
        let updates = stream::unfold(Some((self.clone(), live.state.subscribe(), None)), |watching| async {
            let (app, mut receiver, shown) = watching?;
            if shown.is_some() {
                tokio::time::sleep(LEAST_BETWEEN_UPDATES).await;
                receiver.changed().await.ok()?;
            }
            let state = receiver.borrow_and_update().clone();
            let (workspace, is_running) = (app.workspace(), state.analysis.status() == AnalysisStatus::Running);
            let next = is_running.then_some((app, receiver, Some(state.revision)));
            Some((tokio::task::spawn_blocking(move || Update::new(state, shown, &workspace)).await.ok()?, next))
        });
        Ok(updates.right_stream())
    }
}

impl Update {
    fn new(State { analysis, activity, revision }: State, shown: Option<u64>, workspace: &Workspace) -> Self {
        match analysis.turns.last().filter(|_| shown == Some(revision)) {
            Some(turn) => Self::Writing { answer_html: markdown::to_html(&turn.answer()), activity },
            None => Self::Whole(Box::new(AnalysisView::new(analysis, activity, workspace))),
        }
    }
}

impl AnalysisView {
    fn new(analysis: Analysis, activity: String, workspace: &Workspace) -> Self {
        let turns = analysis
            .turns
            .iter()
            .enumerate()
            .map(|(index, turn)| TurnView::new(turn, analysis.heading(index), workspace));
        let turns: Vec<TurnView> = turns.collect();
        let (status, last) = (analysis.status(), turns.last());
        Self {
            status,
            answer: last.map(|turn| turn.answer.clone()).unwrap_or_default(),
            partial: last.is_some_and(|turn| turn.partial),
            fault: last.and_then(|turn| turn.fault),
            error: last.and_then(|turn| turn.error.clone()),
            activity: (status == AnalysisStatus::Running).then_some(activity),
            usage: analysis.usage(),
            provider_title: analysis.provider_title(),
            id: analysis.id,
            created_at: analysis.created_at,
            provider: analysis.provider,
            model: analysis.model,
            prompt: analysis.prompt,
            run: analysis.run,
            commission: analysis.commission,
            goal: analysis.goal,
            turns,
        }
    }
}

impl TurnView {
    fn new(turn: &Turn, heading: String, workspace: &Workspace) -> Self {
        let answer = turn.answer();
        let view = |it: &Suggestion| SuggestionView { suggestion: it.clone(), in_force: is_in_force(it, workspace) };
        Self {
            kind: turn.kind,
            heading,
            asked_at: turn.asked_at.clone(),
            question: turn.question.clone(),
            status: turn.status,
            answer_html: markdown::to_html(&answer),
            answer,
            partial: turn.is_partial(),
            fault: turn.fault,
            error: turn.error.clone(),
            notes: turn.notes.clone(),
            left_out: turn.left_out.clone(),
            suggestions: turn.suggestions.iter().map(view).collect(),
            experiments: turn.experiments.clone(),
            draft: turn.draft.clone(),
            usage: turn.usage,
        }
    }
}

impl SentPrompt {
    pub(super) fn new(conversation: &Conversation, left_out: Vec<String>) -> Self {
        Self::of(conversation.without(&left_out), left_out)
    }

    pub(super) fn of(messages: Vec<Message>, left_out: Vec<String>) -> Self {
        let headed = |message: &Message| match (messages.len(), message.role) {
            (1, _) => message.content.clone(),
            (_, Role::User) => format!("[To the model]\n\n{}", message.content),
            (_, Role::Assistant) => format!("[From the model]\n\n{}", message.content),
        };
        let text = messages.iter().map(headed).collect::<Vec<_>>().join("\n\n");
        Self { estimated_tokens: estimate_tokens(&text), messages, text, left_out }
    }
}
