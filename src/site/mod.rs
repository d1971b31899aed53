//! The static site's engine: it answers the pages' requests in the browser, as the server would.
//!
//! It has one thread and stores nothing. Long work is cancelled by ending the worker that it runs in.

#[cfg(target_family = "wasm")]
mod doorway;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::engine::{Problems, Rulesets, names};
use crate::jobs::{Cores, Limits, RunError, Runner, Task, Watcher};
use crate::lab::{Archive, Experiment, Lab, TargetOffer};
use crate::studio::export::Format;
use crate::studio::play::Experimented;
use crate::studio::reports::Worded;
use crate::studio::{Download, Studio, edition};
use crate::workspace::{SCENARIOS, Shelf, Target, Workspace};

pub struct Site {
    workspace: Workspace,
    studio: Studio,
    assets: HashMap<String, String>,
}

/// What a site is published with.
#[derive(Deserialize)]
struct Opening {
    edition: String,
    workspace: Value,
    /// What an exported page needs.
    assets: HashMap<String, String>,
}

#[derive(Deserialize)]
pub struct Request {
    /// What follows `/api/v1/`, decoded. A job is `jobs/KIND`, with its own request as the body.
    path: String,
    format: Option<Format>,
    /// For a scenario that gives none.
    seed: u64,
}

#[derive(Serialize)]
pub struct Reply {
    status: u16,
    media_type: &'static str,
    disposition: Option<String>,
    #[serde(skip)]
    body: Vec<u8>,
}

struct OneCore {
    seed: u64,
}

impl Site {
    pub fn open(opening: &[u8]) -> Result<Self, Reply> {
        let opening: Opening = read(opening)?;
        if opening.edition != edition() {
            let message = "This site was published with an engine of another release. Publish it again.";
            return Err(Reply::failure(500, message));
        }
        let workspace = Workspace::from_whole(&opening.workspace)?;
        Ok(Self { studio: Studio { rulesets: workspace.rulesets().clone() }, workspace, assets: opening.assets })
    }

    pub fn answer(&self, request: &Request, body: &[u8], watcher: Arc<dyn Watcher>) -> Result<Reply, Reply> {
        let (studio, format) = (&self.studio, request.format);
        let runner = &Runner::new(Arc::new(OneCore { seed: request.seed }), Limits::OWNER, watcher);
        let assets = &|path: &str| self.assets.get(path).cloned().map(Cow::Owned);
        let missing = |message: String| Reply::failure(404, &message);
        Ok(match request.path.split('/').collect::<Vec<_>>()[..] {
            ["systems", system] => Reply::json(&studio.catalog(system).map_err(missing)?),
            ["simulator", "check"] => Reply::json(&studio.check_scenario(&read(body)?)),
            ["simulator", "catalog"] => Reply::json(&studio.catalog_of_scenario(&read(body)?)?),
            ["simulator", "since"] => Reply::json(&studio.changes_since(&read(body)?)?),
            ["simulator", "load"] => Reply::json(&studio.load_scenario(body)?),
            ["simulator", "export"] => studio.export_scenario(&read(body)?)?.into(),
            ["replay"] => Reply::json(&studio.replay(&read(body)?)?),
            ["stat-blocks"] => Reply::json(&studio.stat_blocks(&read(body)?)?),
            ["reports"] => Worded::run(&read(body)?, format, assets)?.into(),
            ["language", "check"] => Reply::json(&studio.check_source(&read(body)?)?),
            ["language", "primer"] => Reply::json(&studio.primer(&read(body)?)?),
            ["language", "form"] => Reply::json(&studio.form_as_source(&read(body)?)?),
            ["language", "trial"] => Reply::json(&studio.try_rule(runner, &read(body)?)?),
            ["lab", "report"] => Worded::experiment(&read(body)?, format, assets)?.into(),
            ["lab", "options"] => Reply::json(&studio.experiment_options(&read(body)?)?),
            ["lab", "variant"] => Reply::json(&studio.changed_scenario(&read(body)?)?),
            ["lab", "targets", system] => {
                Reply::json(&TargetOffer::of(&self.workspace, studio.rulesets.get(system).map_err(missing)?))
            }
            ["scenarios"] => Reply::json(&self.saved().collect::<Vec<_>>()),
            ["scenarios", key] => {
                let found = self.saved().find(|saved| saved["key"] == key);
                Reply::json(&found.ok_or_else(|| missing(format!("There is no scenario {}.", names::quoted(key))))?)
            }
            ["snapshots"] => Reply::json(&json!([])),
            ["jobs", "simulate" | "preview"] => Reply::json(&studio.play(runner, &read(body)?)?.1),
            ["jobs", kind] if let Some(experiment) = Experiment::named(kind) => {
                let lab = Lab { runner, rulesets: &studio.rulesets, archive: self };
                Reply::json(&Experimented { id: None, result: lab.run(experiment, &read(body)?)?.result })
            }
            _ => return Err(missing("A published site cannot do this. It needs the server.".to_owned())),
        })
    }

    fn saved(&self) -> impl Iterator<Item = Value> {
        self.workspace.scenarios().iter().map(|(key, saved)| {
            let mut json = json!(saved);
            (json["key"], json["revision"]) =
                (json!(key), json!(self.workspace.revision(&format!("{SCENARIOS}.{key}"))));
            json
        })
    }
}

impl Archive for Site {
    fn saved_scenarios(&self) -> Result<Vec<(String, Value)>, String> {
        Ok(self.workspace.scenarios().values().map(|saved| (saved.name.clone(), saved.scenario.clone())).collect())
    }

    fn snapshot(&self, _: &str) -> Result<(String, Rulesets), String> {
        Err("A published site has no snapshots.".to_owned())
    }

    fn targets(&self) -> Result<Shelf<Target>, String> {
        Err("A published site has no targets.".to_owned())
    }
}

impl Cores for OneCore {
    fn count(&self) -> usize {
        1
    }

    fn for_each(&self, count: usize, task: Task) {
        (0..count).find(|&number| !task(number));
    }

    fn fresh_seed(&self) -> u64 {
        self.seed
    }
}

fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Problems> {
    let json =
        serde_json::from_slice(body).map_err(|error| Problems::one("", format!("This is not JSON: {error}.")))?;
    Problems::deserialize(&json)
}

impl Reply {
    fn json(value: &impl Serialize) -> Self {
        let body = serde_json::to_vec(value).unwrap_or_default();
        Self { status: 200, media_type: "application/json", disposition: None, body }
    }

    fn failure(status: u16, detail: &str) -> Self {
        Self { status, ..Self::json(&json!({"detail": detail})) }
    }
}

impl From<Download> for Reply {
    fn from(file: Download) -> Self {
        Self { status: 200, media_type: file.media_type(), disposition: Some(file.disposition()), body: file.contents }
    }
}

impl From<Worded> for Reply {
    fn from(worded: Worded) -> Self {
        match worded {
            Worded::View(view) => Self::json(&view),
            Worded::File(file) => file.into(),
        }
    }
}

impl From<Problems> for Reply {
    fn from(problems: Problems) -> Self {
        Self { status: 422, ..Self::json(&json!({"detail": problems.to_string(), "errors": problems})) }
    }
}

impl From<RunError> for Reply {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Invalid(problems) => problems.into(),
            _ => Self::failure(500, &error.to_string()),
        }
    }
}
