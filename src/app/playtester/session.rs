//! Runs an analysis to a stated status, whoever is or is not watching: ask, check, repair, measure, and with a goal
//! go round again.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;

use super::desk::{Live, SERVER_STOPPED};
use crate::app::App;
use crate::playtester::conversation::{Conversation, estimate_tokens, next_turn};
use crate::playtester::provider::{Chat, Fault, FaultKind, Model, Progress, Provider};
use crate::playtester::{AnalysisStatus, Turn, TurnKind, reply};

/// The most of an answer that a crash can lose.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(3);
/// How many times a prompt is shortened for a provider that counts more tokens in it than we did.
const MOST_REFITS: usize = 3;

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
    Repair,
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
        let Some(provider) = provider else {
            let turn = self.live.analysis().turns.pop().unwrap_or_default();
            self.try_out(None, &turn.reply, turn.kind).await;
            return Ok(());
        };
        self.say(format!("Waiting for {}", provider.kind.title()));
        let name = provider.resolve(&self.live.analysis().model).await?;
        self.live.change(|analysis| analysis.model.clone_from(&name));
        let adviser = Adviser { model: provider.model(name).await, provider };
        for tried in 1.. {
            let reply = self.ask(&adviser, Purpose::Answer).await?;
            self.change_turn(|turn| turn.is_whole = true);
            let analysis = self.live.analysis();
            let kind = analysis.turns.last().map(|turn| turn.kind).unwrap_or_default();
            let suggested = kind != TurnKind::Verdict && self.try_out(Some(&adviser), &reply, kind).await;
            if !suggested || analysis.goal.is_none() || kind == TurnKind::FollowUp {
                break;
            }
            self.live.change(|analysis| {
                analysis.end(AnalysisStatus::Done, None, None);
                let kind = if tried < tries { TurnKind::Step } else { TurnKind::Verdict };
                analysis.turns.push(next_turn(&analysis.turns, kind, ""));
            });
        }
        Ok(())
    }

    /// Fits the conversation to the model and gets one reply.
    pub(super) async fn ask(&self, Adviser { provider, model }: &Adviser, purpose: Purpose) -> Result<String, Fault> {
        let analysis = self.live.analysis();
        let conversation = Conversation::new(&analysis.briefing, &analysis.turns, purpose == Purpose::Repair);
        let schema = (purpose == Purpose::Repair).then(reply::schema);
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
                match turn.repair.as_mut().filter(|_| purpose == Purpose::Repair) {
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
