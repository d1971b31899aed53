//! The command line: one file for each subcommand. Bad input exits with 2, and any other failure with 1.

mod backup;
mod check;
mod experiments;
mod failure;
mod health;
mod options;
mod output;
mod password;
mod progress;
mod replay;
mod run;
mod serve;
mod site;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::Failure;

/// A lab that shows tabletop RPG designers what their combat rules do.
///
/// With no command, it runs the web service.
#[derive(Parser)]
#[command(name = "combat-analyzer", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the web service, with the settings in the environment or .env
    Serve,
    /// Simulate a scenario file
    Run(options::RunOptions),
    /// Print the log of one fight of a run
    Replay(replay::Args),
    /// Play the targets, and exit with 1 if one has drifted
    Check(check::Args),
    #[command(flatten)]
    Experiment(experiments::Command),
    /// Write the simulator, the Lab and the rules as one index.html that needs no server
    Site(site::Args),
    /// Write the database, snapshots, analysis logs and prompts to one file, even while the server runs
    Backup(backup::Args),
    /// Put a backup in place, while the server is stopped
    RestoreBackup(backup::Args),
    /// Exit with 0 if the server at BIND_ADDR answers
    Health,
    /// Replace a forgotten password with a new random one, and end every login
    ResetPassword,
    /// Read a password from standard input and print its hash, for APP_PASSWORD_HASH
    HashPassword,
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let result = match CommandLine::parse().command.unwrap_or(Command::Serve) {
        Command::Serve => serve::run(),
        Command::Run(options) => run::run(&options),
        Command::Replay(args) => replay::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Experiment(command) => experiments::run(&command),
        Command::Site(args) => site::run(&args),
        Command::Backup(args) => backup::write(&args),
        Command::RestoreBackup(args) => backup::restore(&args),
        Command::Health => health::run(),
        Command::ResetPassword => password::reset(),
        Command::HashPassword => password::hash(),
    };
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
