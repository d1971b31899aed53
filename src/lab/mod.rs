//! Experiments: design questions answered by many runs of one scenario's variants.
//!
//! Variants share their seeds, and intervals are on paired differences. An experiment makes variants and tables, and
//! leaves what may be said of them to [`claims`]. What can be varied comes from the system's descriptors.

pub mod balance;
pub mod claims;
pub mod compare;
mod comparison;
#[cfg(test)]
mod cost_tests;
mod gauge;
mod idle;
pub mod impact;
mod kept;
mod measure;
pub mod odds;
mod offer;
mod request;
mod result;
pub mod search;
pub mod settings;
mod setup;
pub mod sweep;
mod switches;
#[cfg(test)]
mod tests;
pub mod tournament;
mod warnings;
pub mod weights;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

pub use comparison::{Comparison, measure};
pub use kept::{not_kept, seed_json};
pub use offer::{Offer, TargetOffer};
pub use result::ExperimentResult;

use crate::engine::{Rulesets, Scenario, names};
use crate::jobs::{RunError, Runner};
use crate::workspace::{Shelf, Target, Workspace};
use result::Answer;
use setup::Setup;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Experiment {
    Compare,
    Impact,
    Sweep,
    Weights,
    Tournament,
    Balance,
    Odds,
    Search,
}

/// What experiments work with.
pub struct Lab<'a> {
    pub runner: &'a Runner,
    pub rulesets: &'a Rulesets,
    pub archive: &'a dyn Archive,
}

/// A finished experiment.
pub struct Conducted {
    /// The scenario that it started from.
    pub scenario: Scenario,
    pub result: ExperimentResult,
    /// The request that gives the same figures in any workspace.
    pub repeat: Value,
}

/// What the designer has saved. Each error is a sentence that says why it cannot be had.
pub trait Archive {
    /// Each one's name and JSON.
    fn saved_scenarios(&self) -> Result<Vec<(String, Value)>, String>;

    /// Its name and its rules.
    fn snapshot(&self, id: &str) -> Result<(String, Rulesets), String>;

    /// The pinned targets. Those that ship go with the built-in rules.
    fn targets(&self) -> Result<Shelf<Target>, String> {
        Ok(Workspace::built_in().targets().clone())
    }
}

/// The archive of someone who has none, with the reason.
pub struct NoArchive(pub &'static str);

impl Experiment {
    pub const ALL: [Self; 8] = [
        Self::Compare,
        Self::Impact,
        Self::Sweep,
        Self::Weights,
        Self::Tournament,
        Self::Balance,
        Self::Search,
        Self::Odds,
    ];

    /// Its name in routes, jobs and commands.
    pub fn key(self) -> &'static str {
        match self {
            Self::Compare => "compare",
            Self::Impact => "impact",
            Self::Sweep => "sweep",
            Self::Weights => "weights",
            Self::Tournament => "tournament",
            Self::Balance => "balance",
            Self::Search => "search",
            Self::Odds => "odds",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Compare => "Compare",
            Self::Impact => "Rule impact",
            Self::Sweep => "Sweep",
            Self::Weights => "Stat weights",
            Self::Tournament => "Tournament",
            Self::Balance => "Balance",
            Self::Search => "Search",
            Self::Odds => "Exact odds",
        }
    }

    pub fn question(self) -> &'static str {
        match self {
            Self::Compare => "What does this change do?",
            Self::Impact => "Which rules matter, and which only cost rolls?",
            Self::Sweep => "How does the fight move as a setting changes?",
            Self::Weights => "What is a point of each stat, or a swap of gear, worth?",
            Self::Tournament => "Is there a dominant choice, and what has no place?",
            Self::Balance => "What makes this a fair fight?",
            Self::Search => "Which build, foes or rules meet my goal?",
            Self::Odds => "What are the chances of one attack?",
        }
    }

    /// How it answers its question.
    pub fn method(self) -> &'static str {
        match self {
            Self::Compare => "Modes, rule changes, gear or snapshots side by side, with their differences.",
            Self::Impact => "Flips each module and house rule in turn, and ranks them by what they change.",
            Self::Sweep => "Runs one setting over its values as a line, or two as a heat map.",
            Self::Weights => "Tries each small change to one fighter, and measures it in win rate.",
            Self::Tournament => "Plays fighters, gear, tactics, abilities or splits of actions, all against all.",
            Self::Balance => "Searches a head count or a stat for an even fight, or a wanted win rate or length.",
            Self::Search => "Races many candidates, and confirms the best few on fresh seeds.",
            Self::Odds => "Runs the engine's own attack over every possible roll, so nothing is left to chance.",
        }
    }

    pub fn named(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|experiment| experiment.key() == names::normalize(key))
    }
}

impl Lab<'_> {
    /// Blocks until the experiment ends.
    pub fn run(&self, experiment: Experiment, request: &Value) -> Result<Conducted, RunError> {
        match experiment {
            Experiment::Compare => self.conduct(experiment, request, compare::run),
            Experiment::Impact => self.conduct(experiment, request, impact::run),
            Experiment::Sweep => self.conduct(experiment, request, sweep::run),
            Experiment::Weights => self.conduct(experiment, request, weights::run),
            Experiment::Tournament => self.conduct(experiment, request, tournament::run),
            Experiment::Balance => self.conduct(experiment, request, balance::run),
            Experiment::Search => self.conduct(experiment, request, search::run),
            Experiment::Odds => self.conduct(experiment, request, odds::run),
        }
    }

    fn conduct<Request: DeserializeOwned + Serialize>(
        &self,
        experiment: Experiment,
        request: &Value,
        run: fn(&Setup<'_>, &Request) -> Result<Answer, RunError>,
    ) -> Result<Conducted, RunError> {
        let request: Request = request::read(request)?;
        let setup = Setup::new(self, experiment, json!(request))?;
        let answer = run(&setup, &request)?;
        Ok(setup.finish(answer))
    }
}

impl Archive for NoArchive {
    fn saved_scenarios(&self) -> Result<Vec<(String, Value)>, String> {
        Err(self.0.to_owned())
    }

    fn snapshot(&self, _: &str) -> Result<(String, Rulesets), String> {
        Err(self.0.to_owned())
    }
}
