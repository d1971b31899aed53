//! A system's rules as the Rules page edits them: those in force, the defaults, and the revisions to expect.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::ruleset_of;
use crate::app::{App, AppError};
use crate::engine::Ruleset;
use crate::studio::catalog::Catalog;
use crate::workspace::{Revisions, Workspace};

#[derive(Serialize, ToSchema)]
pub struct EditableRules {
    /// The system's description, with the settings in force.
    pub catalog: Catalog,
    /// The built-in `custom_stats`, `rules`, `formulas`, `modes` and `house_rules`.
    #[schema(value_type = Object)]
    built_in: Value,
    /// For `/api/v1/workspace/changes`. An item that is not here has the revision `new`.
    #[schema(value_type = BTreeMap<String, String>)]
    revisions: Revisions,
    /// For each stat in which entries have values of their own, their names. Those values go when the stat does.
    stat_holders: BTreeMap<String, String>,
}

impl App {
    pub fn editable_rules(&self, system: &str) -> Result<EditableRules, AppError> {
        let workspace = self.workspace();
        Ok(EditableRules::of(&workspace, ruleset_of(&workspace, system)?))
    }
}

impl EditableRules {
    pub fn of(workspace: &Workspace, ruleset: &Ruleset) -> Self {
        let mut revisions = Revisions::new();
        for (section, entries) in sections(ruleset).as_object().into_iter().flatten() {
            for (key, _) in entries.as_object().into_iter().flatten() {
                let item = format!("{}.{section}.{key}", ruleset.spec().key);
                revisions.insert(item.clone(), workspace.revision(&item));
            }
        }
        let stats = ruleset.custom_stats().keys();
        let stat_holders = stats.filter_map(|stat| Some((stat.clone(), ruleset.holders_of(stat)?))).collect();
        Self { catalog: Catalog::of(ruleset), built_in: sections(ruleset.built_in()), revisions, stat_holders }
    }
}

fn sections(ruleset: &Ruleset) -> Value {
    json!({
        "custom_stats": ruleset.custom_stats(),
        "rules": ruleset.rules(),
        "formulas": ruleset.formulas(),
        "modes": ruleset.modes(),
        "house_rules": ruleset.house_rules(),
    })
}
