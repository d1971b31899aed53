//! Runs an analysis to a stated status, whoever is or is not watching: ask, check, repair, measure, and with a goal
//! go round again.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;

use super::desk::{Live, SERVER_STOPPED};
use crate::app::{App, AppError, Visitor};
use crate::jobs::Runner;
use crate::playtester::conversation::{Conversation, estimate_tokens, next_turn, results_turn};
use crate::playtester::provider::{Chat, Fault, FaultKind, Model, Progress, Provider};
use crate::playtester::reply::{self, Proposals};
use crate::playtester::{Analysis, AnalysisStatus, Turn, TurnKind};

/// The most of an answer that a crash can lose.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(3);
/// How many times a prompt is shortened for a provider that counts more tokens in it than we did.
const MOST_REFITS: usize = 3;
/// How often to wait for room among the server's other work, and for how long each time.
const WAITS_FOR_ROOM: (usize, Duration) = (60, Duration::from_secs(2));

pub struct Session {
    pub app: App,
    pub live: Arc<Live>,
}

/// A model, and the provider that runs it.
pub struct Adviser {
    provider: Provider,
    model: Model,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Answer,
    Repair { of_rules: bool },
}

/// What the model has yet to be told after a reply.
enum Sequel {
    Results,
    Measurements,
    Nothing,
}

impl Session {
    /// Answers the analysis's latest turn. `tries` is how many turns in all may make suggestions for its goal.
    /// With no provider, the turn has its reply already.
    pub fn start(app: &App, live: Arc<Live>, provider: Option<Provider>, tries: u32) {
        let session = Self { app: app.clone(), live };
        tokio::spawn(async move {
            let (status, fault, error) = session.outcome(provider, tries).await;
            let Self { app, live } = session;
            let finish = move || app.playtester.finish(&live, |analysis| analysis.end(status, fault, error));
            tokio::task::spawn_blocking(finish).await.ok();
        });
    }

    async fn outcome(
        &self,
        provider: Option<Provider>,
        tries: u32,
    ) -> (AnalysisStatus, Option<FaultKind>, Option<String>) {
        let failed = |fault, message: &str| (AnalysisStatus::Failed, fault, Some(message.to_owned()));
        tokio::select! {
            biased;
            () = self.live.cancel.cancelled() => match self.app.shutdown.is_cancelled() {
                true => failed(None, SERVER_STOPPED),
                false => (AnalysisStatus::Cancelled, None, None),
            },
            ending = AssertUnwindSafe(self.converse(provider, tries)).catch_unwind() => match ending {
                Ok(Ok(())) => (AnalysisStatus::Done, None, None),
                Ok(Err(fault)) => failed(Some(fault.kind), &self.describe(&fault)),
                Err(_) => failed(None, "The server had a fault of its own. Its log has more."),
            },
            never = self.keep_saving() => match never {},
        }
    }

    async fn keep_saving(&self) -> std::convert::Infallible {
        let mut changes = self.live.state.subscribe();
        loop {
            changes.changed().await.ok();
            tokio::time::sleep(CHECKPOINT_EVERY).await;
            changes.mark_unchanged();
            let live = Arc::clone(&self.live);
            if let Err(error) = self.app.blocking(move |app| app.playtester.checkpoint(&live)).await {
                tracing::warn!(%error, "cannot save a running analysis");
            }
        }
    }

    async fn converse(&self, provider: Option<Provider>, tries: u32) -> Result<(), Fault> {
        let Analysis { commission, mut turns, .. } = self.live.analysis();
        let Some(provider) = provider else {
            let reply = turns.pop().unwrap_or_default().reply;
            match &commission {
                Some(commission) => drop(self.try_draft(commission, &reply).await),
                None => _ = self.take_in(None, &reply).await,
            }
            return Ok(());
        };
        self.say(format!("Waiting for {}", provider.kind.title()));
        let name = provider.resolve(&self.live.analysis().model).await?;
        self.live.change(|analysis| analysis.model.clone_from(&name));
        let adviser = Adviser { model: provider.model(name).await, provider };
        if let Some(commission) = &commission {
            return self.write(&adviser, commission).await;
        }
        let mut tried = 0;
        loop {
            let reply = self.ask(&adviser, Purpose::Answer).await?;
            self.change_turn(|turn| turn.is_whole = true);
            let sequel = self.take_in(Some(&adviser), &reply).await;
            let analysis = self.live.analysis();
            let next = match sequel {
                Sequel::Results => results_turn(&analysis),
                Sequel::Measurements if analysis.goal.is_some() => {
                    tried += 1;
                    next_turn(&analysis.turns, if tried < tries { TurnKind::Step } else { TurnKind::Verdict }, "")
                }
                _ => return Ok(()),
            };
            self.live.change(|analysis| {
                analysis.end(AnalysisStatus::Done, None, None);
                analysis.turns.push(next);
            });
        }
    }

    /// Runs a reply's experiments, or else tests its suggestions.
    async fn take_in(&self, adviser: Option<&Adviser>, reply: &str) -> Sequel {
        let analysis = self.live.analysis();
        let kind = analysis.kind_answered(analysis.turns.len() - 1);
        if kind == TurnKind::Verdict {
            return Sequel::Nothing;
        }
        let has_suggestions = matches!(reply::proposals(reply), Proposals::Given(given) if !given.is_empty());
        let has_looked = self.look(reply::experiments(reply)).await;
        let has_tried = (has_suggestions || !has_looked) && self.try_out(adviser, reply, kind).await;
        if has_looked {
            Sequel::Results
        } else if has_tried && kind != TurnKind::FollowUp {
            Sequel::Measurements
        } else {
            Sequel::Nothing
        }
    }

    /// Waits its turn among the server's other work.
    pub(super) async fn when_there_is_room<T: Send + 'static>(
        &self,
        work: impl FnOnce(&App, &Runner) -> Result<T, AppError> + Clone + Send + 'static,
    ) -> Result<T, AppError> {
        let mut waits = 0;
        loop {
            match self.app.with_runner(Visitor::Owner, work.clone()).await {
                Err(AppError::Busy { .. } | AppError::TooMany { .. }) if waits < WAITS_FOR_ROOM.0 => waits += 1,
                outcome => return outcome,
            }
            tokio::time::sleep(WAITS_FOR_ROOM.1).await;
        }
    }

    /// Fits the conversation to the model and gets one reply.
    pub(super) async fn ask(&self, Adviser { provider, model }: &Adviser, purpose: Purpose) -> Result<String, Fault> {
        let analysis = self.live.analysis();
        let conversation = Conversation::new(&analysis.briefing, &analysis.turns, purpose != Purpose::Answer);
        let schema = if let Purpose::Repair { of_rules } = purpose { Some(reply::schema(of_rules)) } else { None };
        let (mut model, mut room, mut refusal) = (model.clone(), model.window.room_for_prompt(), None);
        for _ in 0..=MOST_REFITS {
            let Some(left_out) = conversation.fit(room) else { break };
            let messages = conversation.without(&left_out);
            if purpose == Purpose::Answer {
                self.change_turn(|turn| turn.left_out = left_out);
                self.say(format!("Waiting for {} to read the prompt", model.name));
            }
            let chat = Chat { model: &model, messages: &messages, schema: schema.as_ref() };
            match provider.chat(&chat, |progress| self.note(purpose, &progress)).await {
                Err(fault) if fault.kind == FaultKind::PromptTooLong => {
                    let sent: usize = messages.iter().map(|message| estimate_tokens(&message.content)).sum();
                    model.window = fault.context_size().map_or(model.window, |most| model.window.within(most));
                    room = model.window.room_for_prompt().min(sent * 3 / 4);
                    refusal = Some(fault);
                }
                ending => return ending,
            }
        }
        Err(refusal.unwrap_or_else(|| model.window.too_small()))
    }

    fn note(&self, purpose: Purpose, progress: &Progress<'_>) {
        match *progress {
            Progress::Thinking => self.say("The model is thinking"),
            Progress::Spent(usage) => self.change_turn(|turn| turn.usage.add(usage)),
            Progress::Retrying(fault) => {
                let message = self.describe(fault);
                self.say(format!(
                    "{}. Trying again",
                    message.split(". ").next().unwrap_or_default().trim_end_matches('.')
                ));
            }
            Progress::Text(text) => self.live.state.send_modify(|state| {
                let Some(turn) = state.analysis.turns.last_mut() else { return };
                match turn.repair.as_mut().filter(|_| purpose != Purpose::Answer) {
                    Some(repair) => text.clone_into(&mut repair.reply),
                    None => {
                        text.clone_into(&mut turn.reply);
                        "Writing".clone_into(&mut state.activity);
                    }
                }
            }),
        }
    }

    pub(super) fn describe(&self, fault: &Fault) -> String {
        let analysis = &self.live.state.borrow().analysis;
        analysis.provider.map(|provider| fault.message(provider, &analysis.model)).unwrap_or_default()
    }

    pub(super) fn say(&self, activity: impl Into<String>) {
        self.live.state.send_modify(|state| state.activity = activity.into());
    }

    pub(super) fn change_turn(&self, change: impl FnOnce(&mut Turn)) {
        self.live.change(|analysis| analysis.turns.last_mut().map(change).unwrap_or_default());
    }
}
