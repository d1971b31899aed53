//! Runs a scenario. A guest's runs use the built-in rules and are not stored.

use serde_json::Value;

use super::{App, AppError, Visitor};
use crate::engine::{Problems, Rulesets};
use crate::jobs::Runner;
use crate::studio::Studio;
use crate::studio::play::Simulated;

impl App {
    /// Over the rules and libraries that a visitor's scenarios start from.
    pub fn studio(&self, visitor: Visitor) -> Studio {
        Studio { rulesets: if visitor.is_owner() { self.workspace().rulesets().clone() } else { Rulesets::built_in() } }
    }

    /// Runs `work` where it may block.
    pub async fn in_studio<T: Send + 'static>(
        &self,
        visitor: Visitor,
        work: impl FnOnce(&Studio) -> Result<T, Problems> + Send + 'static,
    ) -> Result<T, AppError> {
        self.blocking(move |app| Ok(work(&app.studio(visitor))?)).await
    }
}

/// Blocks until the run ends or `runner` is cancelled.
pub fn simulate(app: &App, visitor: Visitor, runner: &Runner, scenario: &Value) -> Result<Simulated, AppError> {
    let (simulation, run) = app.studio(visitor).play(runner, scenario)?;
    let id =
        visitor.is_owner().then(|| app.keep_simulation(runner, &simulation, &run.result, &run.stopped)).transpose()?;
    Ok(Simulated { id, ..run })
}
