//! The arguments that `run`, `replay` and the experiments share.

use std::fs;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::{Failure, output};
use crate::engine::ruleset::{GAME, Refit, Renamed};
use crate::engine::scenario::MOST_TRIALS;
use crate::engine::{Ruleset, Rulesets, names};
use crate::formats::text;
use crate::jobs::MOST_THREADS;
use crate::report::Report;
use crate::store::snapshots::Snapshot;
use crate::studio::export::{self, Format};
use crate::web::assets;

const LARGEST_FILE_MIB: u64 = 16;

/// A scenario, and the rules that it is read over.
#[derive(clap::Args)]
pub struct ScenarioFile {
    /// The scenario's JSON file, or - for standard input
    file: PathBuf,
    /// Use this snapshot's rules and library in place of the built-in ones
    #[arg(long, value_name = "FILE", display_order = 90)]
    snapshot: Option<PathBuf>,
    /// Play this game file. It keeps the library of a known game with its key, if all of that still fits
    #[arg(long, value_name = "FILE", display_order = 91)]
    game: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct RunOptions {
    #[command(flatten)]
    source: ScenarioFile,
    /// How many fights to play; with --precision, the most to play
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_TRIALS), allow_negative_numbers = true)]
    trials: Option<u64>,
    /// Play until the win rates are known to within this many percentage points
    #[arg(long, value_name = "POINTS", value_parser = parse_precision, allow_negative_numbers = true)]
    precision: Option<f64>,
    /// The same seed gives the same figures [default: the file's, or a random one]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// How many threads to use, which never changes the figures [default: one for each core]
    #[arg(long, value_name = "T", value_parser = parse_threads, allow_negative_numbers = true)]
    pub threads: Option<NonZeroUsize>,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Table, ignore_case = true)]
    pub format: Format,
}

impl ScenarioFile {
    pub fn rulesets(&self) -> Result<Rulesets, Failure> {
        let snapshot = self.snapshot.as_deref().map(read_snapshot).transpose().map_err(Failure::Input)?;
        let rulesets = snapshot.map_or_else(Rulesets::built_in, |it| it.workspace.rulesets().clone());
        let Some(blank) = self.game()? else { return Ok(rulesets) };
        let renamed = Renamed::new();
        let stocked = rulesets.get(&blank.spec().key).ok().and_then(|known| {
            let mut refit = Refit::new(Some(known.spec()), &blank, &renamed);
            refit.ruleset(known.contents()).ok().filter(|_| refit.losses().is_empty())
        });
        Ok(rulesets.with(stocked.as_ref().unwrap_or(&blank)))
    }

    fn game(&self) -> Result<Option<Ruleset>, Failure> {
        let Some(path) = &self.game else { return Ok(None) };
        let fault = |cause: &dyn std::fmt::Display| Failure::Input(format!("{}: {cause}", path.display()));
        let bytes = fs::File::open(path).and_then(read_bounded).map_err(|error| fault(&error))?;
        let source = text::decode(&bytes).map_err(|error| fault(&error))?.text.replace("\r\n", "\n");
        Ok(Some(Ruleset::of_game(&source, &path.to_string_lossy())?))
    }

    /// It reads standard input to its end, so call it once.
    pub fn scenario(&self) -> Result<Value, Failure> {
        let is_piped = self.file.as_os_str() == "-";
        let name = if is_piped { "standard input".into() } else { self.file.to_string_lossy() };
        let fault = |cause: &dyn std::fmt::Display| Failure::Input(format!("{name}: {cause}"));
        let bytes =
            if is_piped { read_bounded(io::stdin()) } else { fs::File::open(&self.file).and_then(read_bounded) };
        let mut scenario = text::read_json(&bytes.map_err(|error| fault(&error))?).map_err(|error| fault(&error))?;
        if let (Some(members), Some(game)) = (scenario.as_object_mut(), self.game()?) {
            members.retain(|given, _| names::normalize(given) != GAME);
            members.insert(GAME.to_owned(), json!(game.own_game()));
        }
        Ok(scenario)
    }
}

impl RunOptions {
    pub fn snapshot(&self) -> Option<&Path> {
        self.source.snapshot.as_deref()
    }

    pub fn rulesets(&self) -> Result<Rulesets, Failure> {
        self.source.rulesets()
    }

    /// The file's JSON with the flags written in. Either of a count and a precision replaces both of the file's.
    pub fn scenario(&self) -> Result<Value, Failure> {
        let mut scenario = self.source.scenario()?;
        let mut flags = Vec::from_iter(self.seed.map(|seed| ("seed", json!(seed))));
        if self.trials.is_some() || self.precision.is_some() {
            flags.extend([("trials", json!(self.trials)), ("precision", json!(self.precision))]);
        }
        if let Value::Object(members) = &mut scenario {
            for (key, value) in flags {
                members.retain(|given, _| names::normalize(given) != key);
                members.extend((!value.is_null()).then(|| (key.to_owned(), value)));
            }
        }
        Ok(scenario)
    }

    /// Prints `result` if the format is JSON, and else its `report`.
    pub fn print(&self, report: &Report, result: &impl Serialize) -> Result<(), Failure> {
        output::print(&export::render(self.format, report, result, &assets::text))
    }
}

/// The message of a fault names the file.
pub fn read_snapshot(file: &Path) -> Result<Snapshot, String> {
    Snapshot::read_file(file).map_err(|fault| format!("{}: {fault}", file.display()))
}

fn read_bounded(source: impl Read) -> io::Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), LARGEST_FILE_MIB << 20);
    if source.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other(format!(
            "It is larger than {LARGEST_FILE_MIB} MiB, which no scenario or game is."
        )));
    }
    Ok(bytes)
}

fn parse_precision(text: &str) -> Result<f64, &'static str> {
    let points = text.trim_start_matches('±').trim_end_matches('%').parse().ok();
    points.filter(|points: &f64| points.is_finite()).ok_or("give a number of percentage points, such as 0.2")
}

fn parse_threads(text: &str) -> Result<NonZeroUsize, String> {
    let threads = text.parse().ok().filter(|threads: &NonZeroUsize| threads.get() <= MOST_THREADS);
    threads.ok_or_else(|| format!("give a whole number from 1 to {MOST_THREADS}"))
}
