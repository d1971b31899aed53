//! A change that the model proposed, with what the engine made of it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::MeasuredEffect;
use crate::engine::rulebook::{CUSTOM_STATS, Step, parse_path, value_at};
use crate::engine::ruleset::Difference;
use crate::engine::{Change, Ruleset};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Suggestion {
    /// Counted from 1 through the whole analysis.
    pub number: usize,
    pub title: String,
    /// The model's, and not checked.
    pub reason: String,
    /// As the model wrote them.
    pub changes: Vec<Change>,
    /// A new rule, besides the changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<SuggestedRule>,
    pub status: SuggestionStatus,
    /// Whether this is the model's second go at it.
    pub repaired: bool,
    /// Why it is rejected or untested.
    pub problems: Vec<String>,
    /// What it changes, in the game's words.
    pub summary: Vec<String>,
    /// Its changes to the rules and the library, which applying it makes in the workspace.
    #[schema(value_type = Vec<Object>)]
    pub game_changes: Vec<Difference>,
    /// Whether it changes who fights, where, in which mode, or what the scenario overrides. Applying it then saves a
    /// scenario.
    pub changes_encounter: bool,
    /// The changed scenario, standalone.
    pub scenario: Value,
    pub effect: Option<MeasuredEffect>,
    pub applied: Option<Applied>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct SuggestedRule {
    /// What it does, in plain words.
    pub words: String,
    /// The path of the fighter whose ability it is. Empty for a house rule.
    #[serde(rename = "for")]
    pub holder: String,
    /// Empty until the model has been shown the language.
    pub source: String,
}

impl SuggestedRule {
    /// Words alone make a house rule.
    pub(super) fn of(json: &Value) -> Option<Self> {
        let text = |json: &Value| json.as_str().unwrap_or_default().trim().to_owned();
        let (words, holder, source) =
            (text(json.get("words").unwrap_or(json)), text(&json["for"]), text(&json["source"]));
        let holder = if holder.starts_with("sides") || holder.starts_with("then") { holder } else { String::new() };
        (!words.is_empty() || !source.is_empty()).then_some(Self { words, holder, source })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SuggestionStatus {
    #[default]
    Testing,
    Tested,
    /// It did not pass the checks that a user's input gets.
    Rejected,
    /// It is valid, but could not be measured.
    Untested,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = AppliedSuggestion)]
pub struct Applied {
    pub at: String,
    /// The id of the snapshot that was taken first.
    pub snapshot: String,
    pub journal_entry: Option<i64>,
    /// The key of the scenario that it saved.
    pub saved_scenario: Option<String>,
}

impl Suggestion {
    pub fn leave_untested(&mut self, why: impl Into<String>) {
        self.status = SuggestionStatus::Untested;
        self.problems = vec![why.into()];
    }

    pub fn is_a_rejected_rule(&self) -> bool {
        self.status == SuggestionStatus::Rejected && self.rule.is_some()
    }

    /// For the model and for the log.
    pub fn to_text(&self) -> String {
        let mut lines = vec![format!("Suggestion {}: {}\n", self.number, self.title)];
        lines.push(format!("Changes: `{}`", json!(self.changes)));
        lines.extend(self.rule.iter().map(|rule| format!("Rule: `{}`", json!(rule))));
        lines.extend(self.summary.iter().map(|line| format!("- {line}")));
        let verdict = if self.status == SuggestionStatus::Rejected { "Rejected" } else { "Not measured" };
        lines.extend(self.problems.iter().map(|problem| format!("- {verdict}: {problem}")));
        lines.extend(self.effect.iter().flat_map(MeasuredEffect::lines));
        lines.join("\n")
    }

    /// The edits that give `workspace` the suggested values, and none of what else the scenario overrides.
    pub fn edits_to(&self, workspace: &Ruleset) -> Vec<Change> {
        let present = workspace.to_json();
        let (mut edits, mut switches) = (Vec::new(), Vec::new());
        // The values of a stat that is removed go with it.
        let is_gone = |it: &&Difference| it.after.is_null() && it.path.contains(&format!(".{CUSTOM_STATS}."));
        for difference in self.game_changes.iter().filter(|it| !is_gone(it)) {
            let depth = if difference.path.starts_with("library.") { 3 } else { 2 };
            let entry_path = difference.path.split('.').take(depth).collect::<Vec<_>>().join(".");
            let steps: Vec<Step> = parse_path(&entry_path).unwrap_or_default();
            let entry = value_at(&self.scenario, &steps);
            edits.push(match (value_at(&present, &steps), entry) {
                // One field alone would make a new entry of defaults.
                (None, Some(whole)) => Change::new(&entry_path, whole.clone()),
                _ => Change::new(&difference.path, difference.after.clone()),
            });
            // Setting a parameter turns its rule on.
            if entry.is_some_and(|entry| entry["enabled"] == false) {
                switches.push(Change::new(entry_path, false));
            }
        }
        edits.extend(switches);
        edits
    }
}
