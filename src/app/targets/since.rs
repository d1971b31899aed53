//! What changed in a target's fight since the target last held.

use serde::Serialize;
use utoipa::ToSchema;

use crate::engine::Scenario;
use crate::store::{Store, baselines};
use crate::workspace::{Workspace, scenario_differences};

#[derive(Serialize, ToSchema)]
pub struct ChangesSince {
    pub moment: Moment,
    /// When that was, unless it is `shipped`.
    pub at: Option<String>,
    /// The rules, formulas, fighters and gear of this fight that differ, in the game's words.
    pub differences: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TargetMoment)]
pub enum Moment {
    /// The target's last check that held.
    Held,
    /// When the target was saved. It has not held since.
    Saved,
    /// The built-in rules, for a built-in target with no record of holding here.
    Shipped,
}

impl ChangesSince {
    pub(super) fn find(store: Option<&Store>, key: &str, workspace: &Workspace) -> Option<Self> {
        let built_in = Workspace::built_in();
        let recorded = store.and_then(|store| store.read(|db| baselines::get(db, key)).ok()?);
        let (moment, at, then) = match &recorded {
            Some(it) => {
                (if it.held { Moment::Held } else { Moment::Saved }, Some(it.recorded_at.clone()), &it.scenario)
            }
            None => (Moment::Shipped, None, &built_in.targets().get(key)?.scenario),
        };
        let then = Scenario::read(then, built_in.rulesets()).ok()?;
        let now = Scenario::read(&workspace.targets().get(key)?.scenario, workspace.rulesets()).ok()?;
        Some(Self { moment, at, differences: scenario_differences(&then, &now) })
    }

    /// Completes "Changed since …".
    pub fn moment_in_words(&self) -> &'static str {
        match self.moment {
            Moment::Held => "it last held",
            Moment::Saved => "it was saved",
            Moment::Shipped => "the built-in rules",
        }
    }
}
