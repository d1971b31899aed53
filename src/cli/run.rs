//! `run`: simulates a scenario file.

use std::sync::Arc;

use super::options::RunOptions;
use super::{Failure, progress};
use crate::engine::Simulation;
use crate::report::{FinishedRun, Report};
use crate::studio::export::Format;

pub fn run(options: &RunOptions) -> Result<(), Failure> {
    let simulation = Arc::new(Simulation::read(&options.scenario()?, &options.rulesets()?)?);
    let run = progress::with_runner(options.threads, |runner| runner.run(&simulation))?;
    let result = simulation.result(run.seed, &run.tally);
    // Only the page has logs, which take a replay each.
    let report = match options.format {
        Format::Html => Report::of_simulation(&simulation, &result, || true),
        _ => Report::of_scenario(simulation.scenario(), &result).with_setup(&simulation),
    };
    options.print(&report.stopped(Some(&run.stopped)), &FinishedRun { result, stopped: Some(run.stopped) })
}
