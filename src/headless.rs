//! Runs and experiments for Rust callers, over the built-in rules: JSON in and JSON out, as in the API.
//!
//! Each call blocks, on threads of its own. With no `threads` it uses every core.
//!
//! ```
//! use serde_json::json;
//!
//! let sides = json!([{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "roshan"}]}]);
//! let result = combat_analyzer::headless::simulate(&json!({"sides": sides, "trials": 100}), None)?;
//! assert_eq!(result["trials"], 100);
//! # Ok::<(), combat_analyzer::headless::Error>(())
//! ```

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::engine::{Rulesets, Simulation, names};
use crate::jobs::{Limits, Pool, Runner};
use crate::lab::{Experiment, Lab, NoArchive};

/// What is wrong, with a line for each faulty field.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// The result of a scenario.
pub fn simulate(scenario: &Value, threads: Option<NonZeroUsize>) -> Result<Value, Error> {
    let simulation = Arc::new(Simulation::read(scenario, &Rulesets::built_in()).map_err(error)?);
    let run = runner(threads)?.run(&simulation).map_err(error)?;
    Ok(json!(simulation.result(run.seed, &run.tally)))
}

/// The result of the experiment that `/api/v1/lab/{name}` runs.
pub fn experiment(name: &str, request: &Value, threads: Option<NonZeroUsize>) -> Result<Value, Error> {
    let unknown = || Error(names::unknown("experiment", name, Experiment::ALL.map(Experiment::key)));
    let experiment = Experiment::named(name).ok_or_else(unknown)?;
    let archive = &NoArchive("There are no snapshots or saved scenarios here.");
    let lab = Lab { runner: &runner(threads)?, rulesets: &Rulesets::built_in(), archive };
    Ok(json!(lab.run(experiment, request).map_err(error)?.result))
}

fn runner(threads: Option<NonZeroUsize>) -> Result<Runner, Error> {
    Ok(Pool::new(threads).map_err(error)?.runner(Limits::NONE, Arc::new(())))
}

fn error(cause: impl Display) -> Error {
    Error(cause.to_string())
}
