//! Starts an analysis from a stored run, or a further turn of one.

use std::sync::Arc;

use serde::Deserialize;
use utoipa::ToSchema;

use super::desk::Live;
use super::session::Session;
use super::{AnalysisView, SentPrompt};
use crate::app::{App, AppError};
use crate::engine::{Problems, Scenario, Simulation};
use crate::jobs::fresh_seed;
use crate::playtester::conversation::{Conversation, follow_up_turn};
use crate::playtester::provider::{Provider, ProviderKind, Window};
use crate::playtester::{AnalysedRun, Analysis, AnalysisStatus, Briefing, FORMAT, Subject, Turn, TurnKind, prompts};
use crate::store;

pub(super) const LONGEST_QUESTION: usize = 4000;
pub(super) const LONGEST_MODEL: usize = 200;
const USUAL_TRIES: u32 = 3;
const MOST_TRIES: u32 = 5;
const MOST_TURNS: usize = 30;
/// A prompt for no provider in particular gets the context of this one.
const ROOMIEST: ProviderKind = ProviderKind::DeepSeek;
/// Suggestions are measured on the run's own fights, but on enough to tell something and not so many as to drag.
const FIGHTS_MEASURED: (u64, u64) = (2_000, 100_000);

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Ask {
    /// The id of a stored run or experiment.
    pub run: String,
    /// By default, the first that is set up.
    pub provider: Option<ProviderKind>,
    /// By default, the one in the settings.
    pub model: Option<String>,
    /// The key of a prompt. The default is `balance`.
    pub prompt: Option<String>,
    pub question: Option<String>,
    /// With a goal, the model reads what its suggestions measured and tries again.
    pub goal: Option<String>,
    /// The most tries at the goal. The default is 3.
    #[schema(minimum = 1, maximum = 5)]
    pub tries: Option<u32>,
    /// What a chat model answered to the previewed prompt. With it no provider is asked, and `model` is only a label.
    pub reply: Option<String>,
    /// With `reply`, the preview's `left_out`, so that the log has the prompt that was answered.
    #[serde(default)]
    pub left_out: Vec<String>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct FollowUp {
    /// Where the replies are pasted, it may be empty: the message then only tells the model what came of its suggestions.
    pub question: String,
    /// Where the replies are pasted, the answer to the previewed message.
    pub reply: Option<String>,
}

impl App {
    /// Call it where it may block. The analysis goes on by itself.
    pub fn ask_playtester(&self, ask: &Ask) -> Result<AnalysisView, AppError> {
        if let Some(reply) = &ask.reply {
            return self.start_pasted(self.draft_analysis(ask, None, Problems::default())?, reply, &ask.left_out);
        }
        let (provider, problems) = match self.provider_for(ask.provider) {
            Ok(provider) => (Some(provider), Problems::default()),
            Err(message) => (None, Problems::one("provider", message)),
        };
        let analysis = self.draft_analysis(ask, provider.as_ref(), problems)?;
        self.start_analysis(analysis, provider, ask.tries.unwrap_or(USUAL_TRIES))
    }

    pub(super) fn start_analysis(
        &self,
        analysis: Analysis,
        provider: Option<Provider>,
        tries: u32,
    ) -> Result<AnalysisView, AppError> {
        let id = analysis.id.clone();
        if analysis.commission.is_none() {
            self.cite_run(&analysis.run.id, &id)?;
        }
        let live = self.playtester.admit(self.shutdown.child_token(), || Ok(analysis)).inspect_err(|_| {
            self.uncite_run(&id).ok();
        })?;
        Session::start(self, live, provider, tries);
        self.analysis_view(&id)
    }

    pub fn follow_up(&self, id: &str, follow_up: &FollowUp) -> Result<AnalysisView, AppError> {
        let Some(kind) = self.playtester.analysis(id)?.provider else { return self.follow_up_pasted(id, follow_up) };
        let mut problems = Problems::default();
        if follow_up.reply.is_some() {
            problems.add("reply", format!("{} answers in this analysis. Leave this out.", kind.title()));
        }
        let question = words(Some(&follow_up.question), "question", LONGEST_QUESTION, &mut problems);
        let question = problems.or(question)?.ok_or_else(|| AppError::invalid("question", "Enter a question."))?;
        let provider = self.provider_for(Some(kind)).map_err(AppError::Conflict)?;
        let live = self.admit_turn(id, |analysis| Ok(follow_up_turn(analysis, question)))?;
        Session::start(self, live, Some(provider), 0);
        self.analysis_view(id)
    }

    /// Adds a turn to an analysis that has ended, and so starts it again.
    pub(super) fn admit_turn(
        &self,
        id: &str,
        next: impl FnOnce(&Analysis) -> Result<Turn, AppError>,
    ) -> Result<Arc<Live>, AppError> {
        self.playtester.admit(self.shutdown.child_token(), || {
            let mut analysis = self.playtester.analysis(id)?;
            if analysis.status() == AnalysisStatus::Running {
                return Err(AppError::Conflict("The playtester is still answering. Wait, or cancel it.".to_owned()));
            }
            if analysis.turns.len() >= MOST_TURNS {
                let message = format!("A conversation has at most {MOST_TURNS} answers. Start a new analysis.");
                return Err(AppError::Conflict(message));
            }
            analysis.turns.push(next(&analysis)?);
            Ok(analysis)
        })
    }

    /// The prompt that `ask` would send. It needs no provider, and asks one only how much its model holds.
    pub async fn preview_prompt(&self, ask: Ask) -> Result<SentPrompt, AppError> {
        let provider = self.provider_for(ask.provider).ok();
        let chosen = provider.clone();
        let analysis = self.blocking(move |app| app.draft_analysis(&ask, chosen.as_ref(), Problems::default())).await?;
        self.fitted(&analysis, provider).await
    }

    pub(super) async fn fitted(&self, analysis: &Analysis, provider: Option<Provider>) -> Result<SentPrompt, AppError> {
        let kind = analysis.provider.unwrap_or(ROOMIEST);
        let window = match provider {
            Some(provider) => provider.model(provider.resolve(&analysis.model).await.unwrap_or_default()).await.window,
            None => Window::new(kind, &self.config.playtester, None),
        };
        let conversation = Conversation::new(&analysis.briefing, &analysis.turns, false);
        let left_out = conversation
            .fit(window.room_for_prompt())
            .ok_or_else(|| AppError::invalid("model", window.too_small().message(kind, &analysis.model)))?;
        Ok(SentPrompt::new(&conversation, left_out))
    }

    pub(super) fn provider_for(&self, kind: Option<ProviderKind>) -> Result<Provider, String> {
        let wanted = ProviderKind::ALL.into_iter().filter(|&it| kind.is_none_or(|kind| kind == it));
        wanted.clone().find_map(|kind| Provider::new(kind, &self.config)).ok_or_else(|| {
            let advice = wanted.map(|kind| format!("{} is not set up. {}", kind.title(), kind.how_to_set_up()));
            advice.collect::<Vec<_>>().join(" ")
        })
    }

    /// Fails if `problems` has any, after adding those of `ask`.
    fn draft_analysis(
        &self,
        ask: &Ask,
        provider: Option<&Provider>,
        mut problems: Problems,
    ) -> Result<Analysis, AppError> {
        let question = words(ask.question.as_deref(), "question", LONGEST_QUESTION, &mut problems).unwrap_or_default();
        let goal = words(ask.goal.as_deref(), "goal", LONGEST_QUESTION, &mut problems);
        let model = words(ask.model.as_deref(), "model", LONGEST_MODEL, &mut problems);
        if ask.tries.is_some_and(|tries| !(1..=MOST_TRIES).contains(&tries)) {
            problems.add("tries", format!("Enter a whole number from 1 to {MOST_TRIES}."));
        }
        let prompt = self.prompt(ask.prompt.as_deref().unwrap_or(prompts::DEFAULT_KEY));
        let prompt = prompt.map_err(|error| problems.add("prompt", error.to_string())).ok();
        if let Some(problem) = prompt.as_ref().and_then(|prompt| prompt.problem.as_ref()) {
            problems.add("prompt", format!("This prompt has a fault. {problem}"));
        }
        let run = match self.stored_run(&ask.run) {
            Err(AppError::NotFound(_)) => {
                problems.add("run", "There is no stored run with this id. Run the fight again, and ask about that.");
                None
            }
            run => Some(run?),
        };
        let (Some(prompt), Some(run), true) = (prompt, run, problems.is_empty()) else { return Err(problems.into()) };

        let workspace = self.workspace();
        let scenario = Scenario::read(&run.scenario, workspace.rulesets()).map_err(|it| it.under("run"))?;
        // A stored scenario stands on the built-in library, but suggestions are tried with the workspace's.
        let scenario =
            Scenario::read(&scenario.relative_to(workspace.rulesets()), workspace.rulesets()).unwrap_or(scenario);
        let fights = run.result["trials"].as_u64().unwrap_or_default().clamp(FIGHTS_MEASURED.0, FIGHTS_MEASURED.1);
        let (seed, trials) = (run.result["seed"].as_u64().or(scenario.seed).or(Some(fresh_seed())), Some(fights));
        let simulation = Simulation::new(Scenario { seed, trials, precision: None, ..scenario })?;
        let subject =
            Subject { scenario: simulation.scenario(), eras: &simulation.eras(), report: &run.report, question, goal };
        let kind = provider.map(|provider| provider.kind);
        let most_tokens = Window::new(kind.unwrap_or(ROOMIEST), &self.config.playtester, None).context;
        let created_at = store::now();
        Ok(Analysis {
            format: FORMAT,
            id: Analysis::new_id(&created_at),
            created_at,
            provider: kind,
            model: model.or_else(|| provider?.configured_model()).unwrap_or_default().to_owned(),
            briefing: Briefing::new(&prompts::parse(&prompt.template)?, &subject, most_tokens),
            prompt: prompt.title,
            run: AnalysedRun {
                id: ask.run.clone(),
                title: run.report.title.clone(),
                finding: run.report.finding.clone(),
            },
            goal: goal.map(str::to_owned),
            commission: None,
            turns: vec![Turn::new(TurnKind::Opening, question, String::new())],
        })
    }
}

/// Trimmed, and none if that leaves nothing.
pub(super) fn words<'a>(text: Option<&'a str>, path: &str, longest: usize, problems: &mut Problems) -> Option<&'a str> {
    let text = text.map(str::trim).filter(|text| !text.is_empty())?;
    if text.chars().count() > longest {
        problems.add(path, format!("Enter at most {longest} characters."));
    }
    Some(text)
}
