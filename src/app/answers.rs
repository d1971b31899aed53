//! Applies an answer of a stored search, as one journalled edit after a snapshot.
//!
//! Its changes to rules and library become the workspace's. Its changes to one fight say nothing about the library's
//! fighters, so the changed fight is saved as a scenario.

use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::playtester::ApplyPlan;
use super::workspace::{Edit, Edited};
use super::{App, AppError};
use crate::engine::rulebook::{parse_path, value_at};
use crate::engine::ruleset::SECTIONS;
use crate::engine::{Change, Problems, Scenario, names};
use crate::lab::search::Found;
use crate::workspace::Workspace;

/// Short enough that a number after it is still part of the key.
const LONGEST_NAME: usize = 54;

#[derive(Debug, Serialize, ToSchema)]
pub struct AppliedAnswer {
    #[serde(flatten)]
    pub edited: Edited,
    /// The name of the scenario that it saved.
    pub scenario: Option<String>,
}

impl App {
    /// Answers count from 1.
    pub fn plan_answer(&self, id: &str, number: usize) -> Result<ApplyPlan, AppError> {
        apply(&self.answer(id, number)?, &mut Workspace::clone(&self.workspace()))
    }

    pub fn apply_answer(&self, id: &str, number: usize) -> Result<AppliedAnswer, AppError> {
        let found = self.answer(id, number)?;
        let short = short_title(&found);
        let edit = Edit::new()
            .titled(format!("Apply the search's answer \"{short}\""))
            .snapshot_first(format!("Before \"{short}\""));
        let mut scenario = None;
        let edited = self.edit(edit, |draft| apply(&found, draft).map(|plan| scenario = plan.scenario))?;
        Ok(AppliedAnswer { edited, scenario })
    }

    fn answer(&self, id: &str, number: usize) -> Result<Found, AppError> {
        let result = self.stored_run(id)?.result;
        let found = number.checked_sub(1).and_then(|place| Found::deserialize(&result["answers"][place]).ok());
        found.ok_or_else(|| AppError::NotFound("This run has no such answer. They count from 1.".to_owned()))
    }
}

fn apply(found: &Found, draft: &mut Workspace) -> Result<ApplyPlan, AppError> {
    let unfit =
        |problems: Problems| AppError::Conflict(format!("The workspace cannot take this as it is now. {problems}"));
    let scenario = Scenario::read(&found.scenario, draft.rulesets()).map_err(unfit)?;
    let system = &scenario.ruleset.spec().key;
    let before = draft.rulesets().get(system).map_err(AppError::Conflict)?.clone();
    let whole = before.to_json();
    // One field alone would make a new entry of defaults out of one that only the scenario has.
    let is_of_the_game = |change: &Change| {
        let depth = if change.path.starts_with("library.") { 3 } else { 2 };
        let entry = parse_path(&change.path).ok().and_then(|steps| value_at(&whole, steps.get(..depth)?));
        entry.is_some() && change.path.split('.').next().is_some_and(|section| SECTIONS.contains(&section))
    };
    // A rule that one fight's ground turns on belongs to that fight.
    let is_for_one_fight = |change: &Change| change.path.starts_with("rules.") && change.path.matches('.').count() == 1;
    let (of_game, of_fight): (Vec<Change>, Vec<Change>) =
        found.changes.iter().cloned().partition(|it| is_of_the_game(it) && !is_for_one_fight(it));
    let after = before.with_changes(&of_game).map_err(unfit)?;
    draft.set_ruleset(&after);
    let differences: Vec<String> = before.differences(&after).into_iter().map(|it| it.text).collect();

    let name = short_title(found);
    let mut names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} {number}")));
    let is_free = |key: String| !key.is_empty() && !draft.scenarios().contains_key(&key);
    let name = names.find(|name| is_free(names::key_for(name))).filter(|_| !of_fight.is_empty());
    if let Some(name) = &name {
        let notes = format!("Found by a search: {}.", names::shortened(&found.title, 1000));
        let json = Scenario { name: name.clone(), seed: None, ..scenario }.relative_to(draft.rulesets());
        draft
            .put_scenario(&names::key_for(name), &json!({"name": name, "notes": notes, "scenario": json}))
            .map_err(unfit)?;
    } else if differences.is_empty() {
        return Err(AppError::Conflict("The workspace already has all that this answer changes.".to_owned()));
    }
    Ok(ApplyPlan { differences, scenario: name })
}

/// A long one ends after a whole word, and shows that it goes on.
fn short_title(found: &Found) -> String {
    let short = names::shortened(&found.title, LONGEST_NAME - 1);
    match short.rsplit_once(' ').filter(|_| short != found.title) {
        Some((words, _)) => format!("{}…", words.trim_end_matches([',', ';', ':', '→', ' '])),
        None => short,
    }
}
