//! Applies a suggestion, when the designer asks, as one journalled edit after a snapshot.
//!
//! Its changes to rules and library become the workspace's. Its changes to one encounter say nothing about the
//! library's fighters, so those are left alone and the changed encounter is saved as a scenario.

use serde::Serialize;
use serde_json::json;
use utoipa::ToSchema;

use super::AnalysisView;
use crate::app::workspace::Edit;
use crate::app::{App, AppError};
use crate::engine::names::key_for;
use crate::engine::{Problems, Rulesets, Scenario};
use crate::playtester::{Analysis, Applied, Suggestion, SuggestionStatus};
use crate::store;
use crate::workspace::Workspace;

/// Short enough that a number after it is still part of the key.
const LONGEST_NAME: usize = 54;

/// What applying a suggestion would do to the workspace as it is now.
#[derive(Debug, Serialize, ToSchema)]
pub struct ApplyPlan {
    /// To the rules and the library, in the game's words.
    pub differences: Vec<String>,
    /// The name of the scenario that it would save.
    pub scenario: Option<String>,
}

impl App {
    pub fn plan_suggestion(&self, id: &str, number: usize) -> Result<ApplyPlan, AppError> {
        let analysis = self.playtester.analysis(id)?;
        Ok(apply(&analysis, applicable(&analysis, number)?, &mut Workspace::clone(&self.workspace()))?.0)
    }

    pub fn apply_suggestion(&self, id: &str, number: usize) -> Result<AnalysisView, AppError> {
        let analysis = self.playtester.analysis(id)?;
        let suggestion = applicable(&analysis, number)?;
        let edit = Edit::new()
            .titled(format!("Apply the playtester's suggestion \"{}\"", suggestion.title))
            .snapshot_first(format!("Before \"{}\"", suggestion.title.chars().take(LONGEST_NAME).collect::<String>()));
        let mut saved_scenario = None;
        let edited = self.edit(edit, |draft| {
            saved_scenario = apply(&analysis, suggestion, draft)?.1;
            Ok(())
        })?;
        let snapshot = edited.snapshot.unwrap_or_default();
        let applied = Applied { at: store::now(), snapshot, journal_entry: edited.journal_entry, saved_scenario };
        self.playtester.amend(id, |analysis| {
            if let Some(suggestion) = analysis.suggestion_mut(number) {
                suggestion.applied = Some(applied);
            }
        })?;
        self.analysis_view(id)
    }
}

/// The workspace's rules with a suggestion's changes to the game.
pub(super) fn rules_with(suggestion: &Suggestion, system: &str, rulesets: &Rulesets) -> Result<Rulesets, Problems> {
    let ruleset = rulesets.get(system).map_err(|message| Problems::one("system", message))?;
    Ok(rulesets.with(&ruleset.with_changes(&suggestion.edits_to(ruleset))?))
}

/// Whether the workspace still has all that applying a suggestion gave it, however it was edited since.
pub(super) fn is_in_force(suggestion: &Suggestion, workspace: &Workspace) -> bool {
    let Some(applied) = &suggestion.applied else { return false };
    let Ok(ruleset) = workspace.rulesets().get(suggestion.scenario["system"].as_str().unwrap_or_default()) else {
        return false;
    };
    applied.saved_scenario.as_ref().is_none_or(|key| workspace.scenarios().contains_key(key))
        && ruleset.with_changes(&suggestion.edits_to(ruleset)).is_ok_and(|again| ruleset.differences(&again).is_empty())
}

fn applicable(analysis: &Analysis, number: usize) -> Result<&Suggestion, AppError> {
    match analysis.suggestions().find(|suggestion| suggestion.number == number) {
        None => Err(AppError::NotFound("This analysis has no such suggestion.".to_owned())),
        Some(suggestion) if suggestion.status == SuggestionStatus::Rejected => {
            Err(AppError::Conflict("This suggestion was rejected, so it cannot be applied.".to_owned()))
        }
        Some(suggestion) => Ok(suggestion),
    }
}

/// Also gives the key of the scenario that it saved.
fn apply(
    analysis: &Analysis,
    suggestion: &Suggestion,
    draft: &mut Workspace,
) -> Result<(ApplyPlan, Option<String>), AppError> {
    let unfit =
        |problems: Problems| AppError::Conflict(format!("The workspace cannot take this as it is now. {problems}"));
    let before = draft.rulesets().clone();
    let scenario = Scenario::read(&suggestion.scenario, &before).map_err(unfit)?;
    let system = &scenario.ruleset.spec().key;
    let after = rules_with(suggestion, system, &before).map_err(unfit)?;
    let (old, new) = (before.get(system).map_err(AppError::internal)?, after.get(system).map_err(AppError::internal)?);
    draft.set_ruleset(new);
    let mut plan =
        ApplyPlan { differences: old.differences(new).into_iter().map(|it| it.text).collect(), scenario: None };

    let name: String = format!("{} ({})", suggestion.title, analysis.run.title).chars().take(LONGEST_NAME).collect();
    let name = if name.ends_with(')') { name } else { suggestion.title.chars().take(LONGEST_NAME).collect() };
    let saved_before = suggestion.applied.as_ref().and_then(|applied| applied.saved_scenario.clone());
    let mut key = saved_before.filter(|key| draft.scenarios().contains_key(key));
    if suggestion.changes_encounter && key.is_none() {
        let mut names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} {number}")));
        let is_free = |key: String| !key.is_empty() && !draft.scenarios().contains_key(&key);
        let name = names.find(|name| is_free(key_for(name))).unwrap_or_default();
        let json = Scenario { name: name.clone(), seed: None, ..scenario }.relative_to(&after);
        let notes = format!("Suggested by the playtester for {}. {}", analysis.run.title, suggestion.reason);
        draft.put_scenario(&key_for(&name), &json!({"name": name, "notes": notes, "scenario": json})).map_err(unfit)?;
        (key, plan.scenario) = (Some(key_for(&name)), Some(name));
    }
    if plan.differences.is_empty() && plan.scenario.is_none() {
        return Err(AppError::Conflict("The workspace already has all that this suggestion changes.".to_owned()));
    }
    Ok((plan, key))
}
