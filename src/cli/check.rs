//! `check`: plays the targets, for a designer's own CI. It needs no server and changes nothing.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::Failure;
use super::options::read_snapshot;
use super::progress::with_runner;
use crate::app::targets::{self, TargetCheck, TargetChoice, TargetReport, TargetVerdict};
use crate::config::Config;
use crate::engine::figures::fights;
use crate::store::{Store, StoreError, edits};
use crate::workspace::{Quantity, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// The keys of the targets to check [default: all]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// Check this snapshot [default: the workspace in APP_DIR, or the built-in one if there is none]
    #[arg(long, value_name = "FILE")]
    snapshot: Option<PathBuf>,
    /// Also exit with 1 if a target is too close to call
    #[arg(long)]
    strict: bool,
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "T")]
    threads: Option<NonZeroUsize>,
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (workspace, store) = open(args)?;
    let choice = TargetChoice { targets: args.targets.clone() };
    let report = with_runner(args.threads, |runner| targets::check(runner, &workspace, &choice, store.as_ref()))?;
    let printed = print(&report, args.format, &mut io::stdout().lock());
    // The verdict decides the exit code even if nobody is reading the output.
    let fails =
        if args.strict { report.verdict > TargetVerdict::Holds } else { report.verdict > TargetVerdict::TooClose };
    if fails { Err(Failure::Failed(report.finding)) } else { Ok(printed?) }
}

fn open(args: &Args) -> Result<(Workspace, Option<Store>), Failure> {
    if let Some(path) = &args.snapshot {
        return Ok((read_snapshot(path).map_err(Failure::Input)?.workspace, None));
    }
    let app_dir = Config::load()?.app_dir;
    match Store::open_to_read(&app_dir) {
        Ok(store) => {
            eprintln!("Checking the workspace in {}", std::path::absolute(&app_dir)?.display());
            Ok((store.read(edits::load)?, Some(store)))
        }
        Err(StoreError::NoDatabase) => {
            eprintln!(
                "Checking the built-in rules, since APP_DIR has no workspace. To check yours, give --snapshot FILE."
            );
            Ok((Workspace::built_in().clone(), None))
        }
        Err(error) => Err(error.into()),
    }
}

fn print(report: &TargetReport, format: Format, out: &mut impl Write) -> io::Result<()> {
    match format {
        Format::Json => writeln!(out, "{:#}", serde_json::json!(report)),
        Format::Table => {
            report.targets.iter().try_for_each(|check| print_one(check, out))?;
            writeln!(out, "{}", report.finding)
        }
    }
}

fn print_one(check: &TargetCheck, out: &mut impl Write) -> io::Result<()> {
    let calibration = check.calibration.then(|| "calibration".to_owned());
    let played = (check.trials > 0).then(|| fights(check.trials));
    let facts: Vec<String> = [Some(check.key.clone()), played, calibration].into_iter().flatten().collect();
    writeln!(out, "{}: {} ({})", check.measurement.verdict.label().to_uppercase(), check.name, facts.join(", "))?;
    for (index, figure) in check.measurement.figures.iter().enumerate() {
        let (Some(expected), Some(verdict)) = (&figure.expected_text, figure.verdict) else { continue };
        let of_whom = check.first_side.as_ref().filter(|_| figure.quantity == Quantity::WinRate);
        let label = of_whom.map_or_else(|| figure.label.clone(), |side| format!("{} of {side}", figure.label));
        write!(out, "  {label}: {}, expected {expected}: {}", figure.measured_text, verdict.label())?;
        match &check.beside {
            Some(beside) => writeln!(out, ". In {}: {}", beside.mode, beside.figures[index].measured_text)?,
            None => writeln!(out)?,
        }
    }
    check.fault.iter().flat_map(|fault| fault.lines()).try_for_each(|line| writeln!(out, "  {line}"))?;
    if let Some(since) = check.since.as_ref().filter(|since| !since.differences.is_empty()) {
        writeln!(out, "  Changed since {}:", since.moment_in_words())?;
        since.differences.iter().try_for_each(|difference| writeln!(out, "    {difference}"))?;
    }
    writeln!(out)
}
