//! The experiments' subcommands. Each turns its flags into the request that its API route takes.

mod flags;
mod search;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::options::{RunOptions, read_snapshot};
use super::{Failure, output, progress};
use crate::engine::result::Measurable;
use crate::engine::scenario::{GroupId, Setting};
use crate::engine::{Problem, Rulesets, Scenario, Simulation};
use crate::jobs::RunError;
use crate::lab::{Archive, Conducted, Experiment, Lab, settings};
use crate::report::Report;
use crate::workspace::{Shelf, Target, Workspace};

const MEASURES: [&str; 3] = ["win_rate", "rounds", "rolls"];

#[derive(clap::Subcommand)]
pub enum Command {
    /// Compare variants of a scenario on the same seeds [default: the system's usual modes]
    Compare {
        #[command(flatten)]
        run: RunOptions,
        /// Changes to compare with the scenario as it is, such as rules.gang_up=on,sides.0.fighters.0.armor=plate
        #[arg(long, value_name = "PATH=VALUE,…", value_parser = flags::variant)]
        variant: Vec<Value>,
        /// Modes to compare with each other; the first is the baseline
        #[arg(long, value_name = "MODE,…", value_delimiter = ',', conflicts_with_all = ["variant", "against"])]
        modes: Vec<String>,
        /// Also run the scenario under the rules and library of this snapshot
        #[arg(long, value_name = "SNAPSHOT")]
        against: Vec<PathBuf>,
    },
    /// Flip each rule in turn, and rank them by what they change
    Impact {
        #[command(flatten)]
        run: RunOptions,
        /// The figure that decides the order
        #[arg(long, value_name = "FIGURE", value_parser = MEASURES, default_value = MEASURES[0])]
        rank_by: String,
        /// Also flip them in every scenario saved in the snapshot
        #[arg(long)]
        all_saved: bool,
    },
    /// Run a scenario over the values of one or two settings
    Sweep {
        #[command(flatten)]
        run: RunOptions,
        /// A setting, and its values as 1..8, 0..100:10 or a,b,c [default values: its choices, or those nearby]
        #[arg(long, value_name = "PATH[=VALUES]", value_parser = flags::axis, required_unless_present_any = ["list", "list_measures"])]
        vary: Vec<Value>,
        /// The figure to report on: win_rate, rounds, rolls, or one that --list-measures shows
        #[arg(long, value_name = "FIGURE", default_value = MEASURES[0])]
        measure: String,
        /// Only list the paths of the scenario's settings
        #[arg(long, conflicts_with = "vary")]
        list: bool,
        /// Only list the further figures that can be measured, such as anyone_falls
        #[arg(long, conflicts_with_all = ["vary", "list"])]
        list_measures: bool,
    },
    /// Find what +1 to each of a fighter's stats, and each swap of gear, is worth
    Weights {
        #[command(flatten)]
        run: RunOptions,
        /// A name in the scenario, or SIDE.LINE counted from 0 [default: the first]
        #[arg(long, value_name = "NAME")]
        fighter: Option<String>,
        /// How much to add to each stat [default: 1, or 10 for a percentage]
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        step: Option<i64>,
        /// Also try gear of eras that the fight does not use
        #[arg(long)]
        all_eras: bool,
    },
    /// Play all against all: chosen fighters, or one fighter with each weapon, tactic, ability or split of actions
    Tournament {
        #[command(flatten)]
        run: RunOptions,
        /// The library fighters who take part
        #[arg(long, value_name = "KEY,…", value_delimiter = ',', conflicts_with_all = ["fighter", "vary"])]
        fighters: Vec<String>,
        /// The one who enters with each choice: a name in the scenario, or SIDE.LINE [default: the first]
        #[arg(long, value_name = "NAME")]
        fighter: Option<String>,
        /// Its field to vary, such as actions, tactics, abilities or weapon=sword,axe,spear [default: its first kind of gear]
        #[arg(long, value_name = "FIELD[=VALUES]")]
        vary: Option<String>,
    },
    /// Search a head count or a stat for a wanted win rate or length
    Balance {
        #[command(flatten)]
        run: RunOptions,
        /// A whole-number setting, and the range to search [default: sides.1.fighters.0.count]
        #[arg(long, value_name = "PATH[=FROM..TO]", value_parser = flags::range)]
        vary: Option<Value>,
        /// The wanted win rate of the first side, as 0.75 or 75% [default: an even fight]
        #[arg(long, value_name = "RATE", value_parser = flags::share)]
        win_rate: Option<f64>,
        /// The wanted average length
        #[arg(long, value_name = "N", value_parser = flags::number, conflicts_with = "win_rate")]
        rounds: Option<f64>,
        /// Another figure to aim at, such as anyone_falls; `sweep --list-measures` shows them
        #[arg(long, value_name = "FIGURE", requires = "value", conflicts_with_all = ["win_rate", "rounds"])]
        measure: Option<String>,
        /// What that figure should come to, as 0.25, 25% or 2
        #[arg(long, value_name = "N", value_parser = flags::figure, requires = "measure")]
        value: Option<f64>,
    },
    /// Search for the best build, an encounter, rules that meet the targets, or a goal of your own
    Search {
        #[command(flatten)]
        run: RunOptions,
        #[command(flatten)]
        asked: Box<search::Flags>,
    },
    /// Work out the exact odds of one round, and of one attack
    Odds {
        #[command(flatten)]
        run: RunOptions,
        /// A name in the scenario, or SIDE.LINE counted from 0 [default: the first]
        #[arg(long, value_name = "NAME")]
        attacker: Option<String>,
        /// Someone on the other side [default: its first]
        #[arg(long, value_name = "NAME")]
        defender: Option<String>,
    },
}

pub fn run(command: &Command) -> Result<(), Failure> {
    let (experiment, run) = command.parts();
    let (json, rulesets) = (run.scenario()?, run.rulesets()?);
    let simulation = Simulation::read(&json, &rulesets)?;
    if matches!(command, Command::Sweep { list: true, .. }) {
        return list_settings(&simulation);
    }
    if matches!(command, Command::Sweep { list_measures: true, .. }) {
        let named = |it: Measurable| (it.key, format!("{}. {}", it.group, it.label));
        return list(&simulation.measurables().into_iter().map(named).collect::<Vec<_>>());
    }
    let mut request = command.request(simulation.scenario())?;
    request["scenario"] = json;
    let archive = &Files { snapshot: run.snapshot() };
    let conduct = |runner: &_| Lab { runner, rulesets: &rulesets, archive }.run(experiment, &request).map_err(by_flag);
    let Conducted { scenario, result, .. } = progress::with_runner(run.threads, conduct)?;
    run.print(&Report::of_experiment(&result).with_setup(&Simulation::new(scenario)?), &result)
}

/// Names a fault by the flag that gave the request's member, or by its place in the file.
fn by_flag(error: RunError) -> RunError {
    let RunError::Invalid(problems) = error else { return error };
    let renamed = |problem: Problem| {
        let path = match problem.path.split(['.', '[']).next().unwrap_or_default() {
            "" | "scenario" => problem.path.trim_start_matches("scenario").trim_start_matches('.').to_owned(),
            "axes" | "path" | "from" | "to" | "values" => "--vary".to_owned(),
            "variants" if problem.path.ends_with("snapshot") => "--against".to_owned(),
            "variants" => String::new(),
            member => format!("--{}", member.replace('_', "-")),
        };
        Problem { path, ..problem }
    };
    RunError::Invalid(problems.into_iter().map(renamed).collect())
}

impl Command {
    fn parts(&self) -> (Experiment, &RunOptions) {
        match self {
            Self::Compare { run, .. } => (Experiment::Compare, run),
            Self::Impact { run, .. } => (Experiment::Impact, run),
            Self::Sweep { run, .. } => (Experiment::Sweep, run),
            Self::Weights { run, .. } => (Experiment::Weights, run),
            Self::Tournament { run, .. } => (Experiment::Tournament, run),
            Self::Balance { run, .. } => (Experiment::Balance, run),
            Self::Search { run, .. } => (Experiment::Search, run),
            Self::Odds { run, .. } => (Experiment::Odds, run),
        }
    }

    /// All of the request but its scenario.
    fn request(&self, scenario: &Scenario) -> Result<Value, Failure> {
        let find = |flag, name: &Option<String>, side| {
            name.as_ref().map(|it| flags::fighter(scenario, flag, it, side)).transpose()
        };
        Ok(match self {
            Self::Compare { run, variant, modes, against } => {
                let snapshots = against.iter().map(|file| json!({"snapshot": file.to_string_lossy()}));
                let others: Vec<Value> = variant.iter().cloned().chain(snapshots).collect();
                let modes = modes.iter().map(|mode| json!({"changes": [{"path": "mode", "value": mode}]}));
                let baseline = run.snapshot().filter(|_| !against.is_empty()).map(Path::to_string_lossy);
                let as_it_is = (!others.is_empty()).then(|| json!({"snapshot": baseline}));
                json!({"variants": modes.chain(as_it_is).chain(others).collect::<Vec<_>>()})
            }
            Self::Impact { rank_by, all_saved, .. } => json!({"rank_by": rank_by, "all_saved": all_saved}),
            Self::Sweep { vary, measure, .. } => json!({"axes": vary, "measure": measure}),
            Self::Weights { fighter, step, all_eras, .. } => {
                json!({"fighter": find("--fighter", fighter, None)?, "step": step, "all_eras": all_eras})
            }
            Self::Tournament { fighters, fighter, vary, .. } => {
                let (field, values) = vary.as_deref().map(flags::listed_values).unzip();
                let fighter = find("--fighter", fighter, None)?;
                json!({"fighters": fighters, "fighter": fighter, "vary": field, "values": values.unwrap_or_default()})
            }
            Self::Balance { vary, win_rate, rounds, measure, value, .. } => {
                let vary = vary.clone().unwrap_or_default();
                let mut request = json!({"path": vary["path"], "from": vary["from"], "to": vary["to"]});
                (request["win_rate"], request["rounds"]) = (json!(win_rate), json!(rounds));
                if measure.is_some() {
                    (request["measure"], request["value"]) = (json!(measure), json!(value));
                }
                request
            }
            Self::Search { asked, .. } => asked.request(scenario)?,
            Self::Odds { attacker, defender, .. } => {
                let attacker = find("--attacker", attacker, None)?;
                let defender = find("--defender", defender, attacker.map(|it| 1 - it.side))?;
                let attacker = attacker.or(defender.map(|it| GroupId { side: 1 - it.side, index: 0 }));
                json!({"attacker": attacker, "defender": defender.map_or(0, |it| it.index)})
            }
        })
    }
}

fn list_settings(simulation: &Simulation) -> Result<(), Failure> {
    let named = |it: &Setting| (it.path.clone(), format!("{}: {}", settings::label(it), it.field.show(&it.value)));
    list(&settings::in_play(simulation).iter().map(named).collect::<Vec<_>>())
}

/// Names, each with what it is.
fn list(all: &[(String, String)]) -> Result<(), Failure> {
    let width = all.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
    let mut lines = String::new();
    for (name, about) in all {
        writeln!(lines, "{name:width$}  {}", about.replace(char::is_control, " ")).ok();
    }
    output::print(&lines)
}

/// On the command line a snapshot's id is its file.
struct Files<'a> {
    snapshot: Option<&'a Path>,
}

impl Archive for Files<'_> {
    fn targets(&self) -> Result<Shelf<Target>, String> {
        let snapshot = self.snapshot.map(read_snapshot).transpose()?;
        Ok(snapshot.as_ref().map_or(Workspace::built_in(), |it| &it.workspace).targets().clone())
    }

    fn saved_scenarios(&self) -> Result<Vec<(String, Value)>, String> {
        let snapshot = read_snapshot(self.snapshot.ok_or("Name the snapshot that holds them with --snapshot.")?)?;
        Ok(snapshot.workspace.scenarios().values().map(|saved| (saved.name.clone(), saved.scenario.clone())).collect())
    }

    fn snapshot(&self, file: &str) -> Result<(String, Rulesets), String> {
        read_snapshot(Path::new(file)).map(|snapshot| (snapshot.header.name, snapshot.workspace.rulesets().clone()))
    }
}
