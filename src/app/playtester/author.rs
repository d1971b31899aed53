//! Describe a rule: starts the conversation, and checks and tries each draft until one acts or the repairs run out.

use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::ask::{LONGEST_MODEL, words};
use super::session::{Adviser, Purpose, Session};
use super::{AnalysisView, SentPrompt};
use crate::app::{App, AppError, Visitor};
use crate::engine::{Problems, Simulation, names};
use crate::jobs::Runner;
use crate::playtester::authoring::{self, Commission, MOST_REPAIRS, RuleDraft};
use crate::playtester::provider::{Fault, Provider, ProviderKind};
use crate::playtester::{AnalysedRun, Analysis, AnalysisStatus, FORMAT, Turn, TurnKind};
use crate::store;
use crate::studio::writing::{Proof, SourceKind};

/// A chapter on combat fits.
const LONGEST_DESCRIPTION: usize = 60_000;
const LONGEST_TITLE: usize = 80;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Describe {
    kind: SourceKind,
    /// In plain words.
    #[schema(example = "A parry by 3 or more gives a free attack, once a round.")]
    description: String,
    /// The key of the rule that it would replace, if any.
    #[serde(default)]
    key: String,
    /// The fight to try a rule in, whose game it is for. A game needs none.
    #[serde(default)]
    #[schema(value_type = Object, example = json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "roshan"}]}]}))]
    scenario: Value,
    /// By default, the first that is set up.
    provider: Option<ProviderKind>,
    /// By default, the one in the settings.
    model: Option<String>,
    /// What a chat model answered to the previewed prompt. With it no provider is asked.
    reply: Option<String>,
    /// With `reply`, the preview's `left_out`.
    #[serde(default)]
    left_out: Vec<String>,
}

impl App {
    /// Call it where it may block. The conversation goes on by itself.
    pub fn describe_rule(&self, asked: &Describe) -> Result<AnalysisView, AppError> {
        if let Some(reply) = &asked.reply {
            return self.start_pasted(self.commission(asked, None)?, reply, &asked.left_out);
        }
        let provider = self.provider_for(asked.provider).map_err(|message| AppError::invalid("provider", message))?;
        self.start_analysis(self.commission(asked, Some(&provider))?, Some(provider), 0)
    }

    pub async fn preview_description(&self, asked: Describe) -> Result<SentPrompt, AppError> {
        let provider = self.provider_for(asked.provider).ok();
        let chosen = provider.clone();
        self.fitted(&self.blocking(move |app| app.commission(&asked, chosen.as_ref())).await?, provider).await
    }

    fn commission(&self, asked: &Describe, provider: Option<&Provider>) -> Result<Analysis, AppError> {
        let mut problems = Problems::default();
        let model = words(asked.model.as_deref(), "model", LONGEST_MODEL, &mut problems);
        let description = words(Some(&asked.description), "description", LONGEST_DESCRIPTION, &mut problems);
        let description =
            problems.or(description)?.ok_or_else(|| AppError::invalid("description", "Say what it does."))?;
        let studio = self.studio(Visitor::Owner);
        let (primer, scenario) = if asked.kind == SourceKind::Game {
            (authoring::for_game(description), Value::Null)
        } else {
            let fight = Simulation::read(&asked.scenario, &studio.rulesets).map_err(|it| it.under("scenario"))?;
            let scenario = fight.scenario().relative_to(&studio.rulesets);
            (authoring::for_rule(&studio, &scenario, description)?, scenario)
        };
        let (commission, created_at) = (Commission { kind: asked.kind, key: asked.key.clone() }, store::now());
        let title = names::shortened(description.lines().next().unwrap_or_default(), LONGEST_TITLE);
        Ok(Analysis {
            format: FORMAT,
            id: Analysis::new_id(&created_at),
            created_at,
            provider: provider.map(|provider| provider.kind),
            model: model.or_else(|| provider?.configured_model()).unwrap_or_default().to_owned(),
            prompt: commission.title().to_owned(),
            run: AnalysedRun { id: String::new(), title, finding: String::new() },
            goal: None,
            turns: vec![Turn::new(TurnKind::Opening, description, String::new())],
            briefing: commission.briefing(description, primer, scenario),
            commission: Some(commission),
        })
    }
}

impl Session {
    pub(super) async fn write(&self, adviser: &Adviser, commission: &Commission) -> Result<(), Fault> {
        let mut earlier = Vec::new();
        loop {
            let reply = self.ask(adviser, Purpose::Answer).await?;
            self.change_turn(|turn| turn.is_whole = true);
            let Some(draft) = self.try_draft(commission, &reply).await else { return Ok(()) };
            let Some(complaint) = draft.complaint() else { return Ok(()) };
            if earlier.contains(&draft.source) || earlier.len() == MOST_REPAIRS {
                let why = if earlier.contains(&draft.source) {
                    "sent the same source again"
                } else {
                    "has had all its repairs"
                };
                self.add_note(format!("The model {why}. Edit the source yourself, or say more about what you mean."));
                return Ok(());
            }
            earlier.push(draft.source);
            self.live.change(|analysis| {
                analysis.end(AnalysisStatus::Done, None, None);
                analysis.turns.push(Turn::new(TurnKind::Repair, "", complaint));
            });
        }
    }

    /// None if the server could not try it, which becomes a note.
    pub(super) async fn try_draft(&self, commission: &Commission, reply: &str) -> Option<RuleDraft> {
        self.say("Checking the source, and trying it in a fight");
        let (Commission { kind, key }, scenario) = (commission.clone(), self.live.analysis().briefing.scenario);
        let reply = reply.to_owned();
        let work = move |app: &App, runner: &Runner| {
            let written = authoring::read(&reply);
            let proof = match written.source.as_str() {
                "" => Proof::Faulty(vec!["The reply has no block of source.".to_owned()]),
                source => app.studio(Visitor::Owner).prove(runner, (kind, &key), (&written.name, source), &scenario)?,
            };
            Ok(RuleDraft::new(written, proof))
        };
        let tried = self.when_there_is_room(work).await;
        let draft =
            tried.map_err(|error| self.add_note(format!("It could not be tried. {}", self.explain(&error)))).ok();
        self.change_turn(|turn| turn.draft.clone_from(&draft));
        draft
    }
}
