//! Puts a reply's proposals to the test: checks them, lets the model mend them, and measures those that are sound.
//!
//! Nothing here can fail the turn. Whatever goes wrong becomes a note or a card's reason, and the prose is kept.

use std::sync::Arc;

use super::session::{Adviser, Purpose, Session};
use crate::app::{App, AppError};
use crate::engine::scenario::DEFAULT_TRIALS;
use crate::engine::{Simulation, Warning, figures};
use crate::jobs::{RunError, Runner, Stop};
use crate::lab;
use crate::playtester::authoring::MOST_REPAIRS;
use crate::playtester::conversation::{ask_for_proposals, ask_to_mend};
use crate::playtester::reply::{self, MOST_SUGGESTIONS, Proposal, Proposals};
use crate::playtester::{Bench, Candidate, MeasuredEffect, Repair, Suggestion, SuggestionStatus, TurnKind};
use crate::studio::writing::fires;

impl Session {
    /// Says whether there were any. With no adviser, nothing is mended.
    pub(super) async fn try_out(&self, adviser: Option<&Adviser>, reply: &str, kind: TurnKind) -> bool {
        let proposals = reply::proposals(reply);
        if proposals == Proposals::Missing && kind == TurnKind::FollowUp {
            return false;
        }
        self.test(adviser, proposals).await.unwrap_or_else(|error| {
            self.add_note(format!("The suggestions could not be tested. {}", self.explain(&error)));
            false
        })
    }

    async fn test(&self, adviser: Option<&Adviser>, proposals: Proposals) -> Result<bool, AppError> {
        let scenario = self.live.analysis().briefing.scenario;
        let bench =
            self.app.blocking(move |app| Ok(Arc::new(Bench::new(&scenario, app.workspace().rulesets())?))).await?;
        let mut candidates = match (proposals, adviser) {
            (Proposals::Given(proposals), None) => self.check(&bench, proposals).await?,
            (Proposals::Given(proposals), Some(adviser)) => {
                let mut candidates = self.check(&bench, proposals).await?;
                // A rule's first go is to write it. Other changes get one go in all.
                for _ in 0..=MOST_REPAIRS {
                    let rules = |all: &[Candidate]| all.iter().map(|it| it.suggestion.rule.clone()).collect::<Vec<_>>();
                    let before = rules(&candidates);
                    candidates = self.mend(adviser, &bench, candidates).await?;
                    if rules(&candidates) == before || !candidates.iter().any(|it| it.suggestion.is_a_rejected_rule()) {
                        break;
                    }
                }
                candidates
            }
            (Proposals::Missing, Some(adviser)) => {
                self.check(&bench, self.repair(adviser, ask_for_proposals(None), false).await).await?
            }
            (Proposals::Unreadable(why), Some(adviser)) => {
                self.check(&bench, self.repair(adviser, ask_for_proposals(Some(&why)), false).await).await?
            }
            (Proposals::Missing, None) => {
                self.add_note("This reply has no block of suggestions. The next message can ask for one.".to_owned());
                Vec::new()
            }
            (Proposals::Unreadable(why), None) => {
                self.add_note(format!(
                    "The suggestions cannot be read. {why} The next message can ask for them again."
                ));
                Vec::new()
            }
        };
        let first_number = self.live.analysis().suggestions().count() + 1;
        candidates.iter_mut().zip(first_number..).for_each(|(candidate, number)| candidate.suggestion.number = number);
        self.change_turn(|turn| turn.suggestions = candidates.iter().map(|it| it.suggestion.clone()).collect());
        let has_any = !candidates.is_empty();
        let sound: Vec<_> = candidates.into_iter().filter_map(|it| Some((it.suggestion, it.simulation?))).collect();
        if !sound.is_empty() {
            self.say("Measuring the suggestions");
            self.measure(bench, sound).await?;
        }
        Ok(has_any)
    }

    async fn check(&self, bench: &Arc<Bench>, mut proposals: Vec<Proposal>) -> Result<Vec<Candidate>, AppError> {
        if proposals.len() > MOST_SUGGESTIONS {
            self.add_note(format!("Of {} suggestions, the first {MOST_SUGGESTIONS} were tested.", proposals.len()));
            proposals.truncate(MOST_SUGGESTIONS);
        }
        let bench = Arc::clone(bench);
        if proposals.iter().all(|proposal| proposal.rule.is_none()) {
            return self.app.blocking(move |_| Ok(proposals.into_iter().map(|it| bench.check(it)).collect())).await;
        }
        let work = move |_: &App, runner: &Runner| {
            proposals.into_iter().map(|proposal| reject_if_idle(runner, &bench, bench.check(proposal))).collect()
        };
        self.when_there_is_room(work).await
    }

    /// Puts the model's second go in the place of each rejected candidate.
    async fn mend(
        &self,
        adviser: &Adviser,
        bench: &Arc<Bench>,
        mut all: Vec<Candidate>,
    ) -> Result<Vec<Candidate>, AppError> {
        let (mut rejected, sound): (Vec<usize>, Vec<usize>) =
            (0..all.len()).partition(|&it| all[it].simulation.is_none());
        if rejected.is_empty() {
            return Ok(all);
        }
        let faulty: Vec<&Suggestion> = rejected.iter().map(|&it| &all[it].suggestion).collect();
        let message = ask_to_mend(&faulty, |wanted| bench.primer(wanted));
        let mut proposals = self.repair(adviser, message, faulty.iter().any(|it| it.rule.is_some())).await;
        // Models often send the sound ones again too.
        proposals.retain(|proposal| {
            sound
                .iter()
                .map(|&it| &all[it].suggestion)
                .all(|it| (&it.changes, &it.rule) != (&proposal.changes, &proposal.rule))
        });
        let mut mended = self.check(bench, proposals).await?;
        mended.sort_by_key(|new| rejected.iter().all(|&it| all[it].suggestion.title != new.suggestion.title));
        for mut new in mended.into_iter().take(rejected.len()) {
            let namesake = rejected.iter().position(|&it| all[it].suggestion.title == new.suggestion.title);
            let old = &mut all[rejected.remove(namesake.unwrap_or_default())];
            new.suggestion.repaired = old.suggestion.rule.as_ref().is_none_or(|rule| !rule.source.is_empty());
            *old = new;
        }
        Ok(all)
    }

    async fn repair(&self, adviser: &Adviser, message: String, of_rules: bool) -> Vec<Proposal> {
        self.say("Asking the model for suggestions that can be tested");
        self.change_turn(|turn| turn.repair = Some(Repair { message, reply: String::new() }));
        let why = match self.ask(adviser, Purpose::Repair { of_rules }).await.map(|reply| reply::proposals(&reply)) {
            Ok(Proposals::Given(proposals)) => return proposals,
            Ok(Proposals::Missing) => "Its reply held none.".to_owned(),
            Ok(Proposals::Unreadable(why)) => format!("Its JSON cannot be read. {why}"),
            Err(fault) => self.describe(&fault),
        };
        self.add_note(format!("The model was asked once more for valid suggestions, and gave none. {why}"));
        Vec::new()
    }

    async fn measure(&self, bench: Arc<Bench>, sound: Vec<(Suggestion, Arc<Simulation>)>) -> Result<(), AppError> {
        let work = move |app: &App, runner: &Runner| measure_all(app, runner, &bench.original, sound);
        let measured = self.when_there_is_room(work).await?;
        self.live.change(|analysis| {
            for suggestion in measured {
                if let Some(place) = analysis.suggestion_mut(suggestion.number) {
                    // It may have been applied while it was being measured.
                    let applied = place.applied.take();
                    *place = suggestion;
                    place.applied = applied;
                }
            }
        });
        Ok(())
    }

    pub(super) fn explain(&self, error: &AppError) -> String {
        if let AppError::Internal(cause) = error {
            tracing::error!(cause, "cannot test an analysis's suggestions");
            return "The server had a fault of its own. Its log has more.".to_owned();
        }
        error.to_string()
    }

    pub(super) fn add_note(&self, note: String) {
        self.change_turn(|turn| turn.notes.push(note));
    }
}

fn reject_if_idle(runner: &Runner, bench: &Bench, mut candidate: Candidate) -> Result<Candidate, AppError> {
    if let Some((simulation, rule)) = candidate.simulation.as_ref().zip(bench.rule_of(&candidate.suggestion))
        && !fires(runner, simulation, &rule)?
    {
        let why = "Its rule is sound, but never fired in this fight. Check its events and its tests.";
        (candidate.suggestion.status, candidate.suggestion.problems) =
            (SuggestionStatus::Rejected, vec![why.to_owned()]);
        candidate.simulation = None;
    }
    Ok(candidate)
}

/// Together, so that verdicts allow for how many are compared; but one that is too much work spoils only itself.
fn measure_all(
    app: &App,
    runner: &Runner,
    original: &Arc<Simulation>,
    mut sound: Vec<(Suggestion, Arc<Simulation>)>,
) -> Result<Vec<Suggestion>, AppError> {
    let scenario = original.scenario();
    let stop = Stop::count(scenario.trials.unwrap_or(DEFAULT_TRIALS));
    let simulations: Vec<_> = std::iter::once(original).chain(sound.iter().map(|it| &it.1)).cloned().collect();
    match lab::measure(runner, &simulations, scenario.seed.unwrap_or_default(), stop) {
        Ok(comparison) => {
            for (variant, (suggestion, changed)) in sound.iter_mut().enumerate() {
                let is_new = |warning: &&Warning| !original.warnings().contains(warning);
                let mut warnings: Vec<_> =
                    changed.warnings().iter().filter(is_new).map(|it| it.message.clone()).collect();
                let timeouts = comparison.variants[variant].figures.timeout_rate;
                if timeouts.low > comparison.baseline.timeout_rate.high {
                    warnings.push(format!("{} of fights time out.", figures::rate(timeouts)));
                }
                let sides = [0, 1].map(|side| match [scenario, changed.scenario()].map(|it| it.side_names()[side]) {
                    [before, after] if before == after => before.to_owned(),
                    [before, after] => format!("{before} -> {after}"),
                });
                let mut effect = MeasuredEffect::new(&comparison, variant, [&sides[0], &sides[1]], warnings);
                (effect.targets, effect.targets_summary) =
                    app.effect_on_targets(runner, suggestion, &scenario.ruleset.spec().key)?;
                (suggestion.status, suggestion.effect) = (SuggestionStatus::Tested, Some(effect));
            }
        }
        Err(RunError::Invalid(_)) if sound.len() > 1 => {
            let each = sound.into_iter().map(|one| measure_all(app, runner, original, vec![one]));
            return Ok(each.collect::<Result<Vec<_>, _>>()?.concat());
        }
        Err(RunError::Invalid(problems)) => sound[0].0.leave_untested(problems.to_string()),
        Err(error) => return Err(error.into()),
    }
    Ok(sound.into_iter().map(|(suggestion, _)| suggestion).collect())
}
