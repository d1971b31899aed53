//! What edits would do before they are saved: their faults, and a fighter's sheet under them.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::app::{App, AppError};
use crate::engine::names::listed_up_to;
use crate::engine::rulebook::{Checker, FIGHTERS};
use crate::engine::ruleset::name_of;
use crate::engine::system::Sheet;
use crate::engine::{Change, Problem, Problems, Record, Ruleset, Warning};

const MOST_FIGHTERS_NAMED: usize = 5;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = RulesPreviewRequest)]
pub struct Request {
    #[serde(default)]
    changes: Vec<Change>,
    /// The key of the library fighter whose sheet is wanted.
    base: Option<String>,
    /// The fighter's fields, over those of `base` or the defaults.
    #[serde(default)]
    #[schema(value_type = Option<Object>)]
    values: Value,
}

#[derive(Default, Serialize, ToSchema)]
#[schema(as = RulesPreview)]
pub struct Preview {
    problems: Vec<Problem>,
    /// Null if there are problems.
    sheet: Option<Sheet>,
    /// The same fighter's sheet without the changes, if there are any and it has one.
    sheet_before: Option<Sheet>,
    /// The library fighters for whom the changed formulas cannot be worked out.
    warnings: Vec<Warning>,
}

impl App {
    pub fn preview_rules(&self, system: &str, request: &Request) -> Result<Preview, AppError> {
        let before = self.ruleset(system)?;
        let preview = before.with_changes(&request.changes).and_then(|after| {
            let sheet = sheet_of(&after, request)?;
            let is_changed = !request.changes.is_empty();
            Ok(Preview {
                problems: Vec::new(),
                sheet: Some(sheet),
                sheet_before: is_changed.then(|| sheet_of(&before, request).ok()).flatten(),
                warnings: (after.formulas() != before.formulas())
                    .then(|| failing(&after))
                    .flatten()
                    .into_iter()
                    .collect(),
            })
        });
        Ok(preview
            .unwrap_or_else(|problems| Preview { problems: problems.into_iter().collect(), ..Preview::default() }))
    }
}

fn sheet_of(ruleset: &Ruleset, request: &Request) -> Result<Sheet, Problems> {
    let entry = |name: &String| -> Result<&Record, Problems> {
        let key =
            ruleset.find(FIGHTERS, name).ok_or_else(|| Problems::one("base", ruleset.unknown_entry(FIGHTERS, name)))?;
        Ok(&ruleset.library(FIGHTERS)[key])
    };
    let base = request.base.as_ref().map(entry).transpose()?;
    let mut problems = Problems::default();
    let fields = ruleset.spec().group_fields();
    let fighter = Checker { ruleset, problems: &mut problems }.record(&fields, base, &request.values, "");
    ruleset.sheet(&problems.or(fighter)?)
}

fn failing(ruleset: &Ruleset) -> Option<Warning> {
    let sheets = ruleset.sheets();
    let fault = |fighter| sheets(fighter).err()?.into_iter().next().map(|fault| (name_of(fighter), fault));
    let faults: Vec<(&str, Problem)> = ruleset.library(FIGHTERS).values().filter_map(|it| fault(it)).collect();
    let names = listed_up_to(faults.iter().map(|it| it.0), MOST_FIGHTERS_NAMED);
    let (_, first) = faults.first()?;
    let message = format!("With these formulas, {names} could not fight. {}", first.message);
    Some(Warning::new("formula_fails", &first.path, message))
}
