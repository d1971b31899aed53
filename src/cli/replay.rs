//! `replay`: prints the log of one fight of a run.

use super::options::ScenarioFile;
use super::{Failure, output};
use crate::app::AppError;
use crate::engine::Simulation;
use crate::engine::scenario::MOST_TRIALS;
use crate::report::log_text;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: ScenarioFile,
    /// The run's seed [default: the file's]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// The fight's number in the run, from 0
    #[arg(long, value_name = "I", value_parser = clap::value_parser!(u64).range(..MOST_TRIALS), allow_negative_numbers = true)]
    trial: u64,
    /// What to print
    #[arg(long, value_enum, default_value_t = LogFormat::Text, ignore_case = true)]
    format: LogFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let simulation = Simulation::read(&args.source.scenario()?, &args.source.rulesets()?)?;
    let no_seed = || Failure::Input("The file has no seed. Give the run's with --seed; `run` prints it.".to_owned());
    let log = simulation.replay(args.seed.or(simulation.scenario().seed).ok_or_else(no_seed)?, args.trial);
    output::print(&match args.format {
        LogFormat::Text => log_text(&log),
        LogFormat::Json => serde_json::to_string_pretty(&log).map_err(AppError::internal)? + "\n",
    })
}
