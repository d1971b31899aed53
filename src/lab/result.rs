//! The answer to an experiment. Its JSON is a promise to scripts: fields are added, never changed.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::Experiment;
use super::search::Found;
use crate::engine::{Change, Table, Warning};
use crate::jobs::Stopped;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ExperimentResult {
    pub experiment: Experiment,
    pub title: String,
    pub system: String,
    /// The name of the scenario's mode, in a system that has them. A variant may have another.
    pub mode: Option<String>,
    /// How each of the scenario's sides chooses its foes. A variant may differ here too.
    #[serde(default)]
    pub targeting: [String; 2],
    pub engine_version: u32,
    /// Exact odds play no fights, and have none.
    pub seed: Option<u64>,
    #[serde(flatten)]
    pub answer: Answer,
    /// The scenario that it started from, with every rule, and every entry and mode that any variant used.
    #[schema(value_type = Object)]
    pub scenario: Value,
    /// The request that asks the same question again, on the same seed, under the rules then in force.
    #[schema(value_type = Object)]
    pub request: Value,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ExperimentAnswer)]
pub struct Answer {
    /// The answer in a plain sentence or two.
    pub finding: String,
    /// What else it found, a sentence each.
    pub notes: Vec<String>,
    /// The fights played of each variant.
    pub trials: u64,
    /// The fights played of all variants together.
    pub fights: u64,
    /// None in a partial result, and in exact odds.
    pub stopped: Option<Stopped>,
    #[schema(value_type = std::collections::HashMap<String, Table>)]
    pub tables: IndexMap<String, Table>,
    pub warnings: Vec<Warning>,
    pub points: Vec<Point>,
    /// A search's, the best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Found>,
}

/// A row or cell of a table, and the changes to the result's scenario that give its fight.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = ExperimentPoint)]
pub struct Point {
    pub table: String,
    pub row: usize,
    /// None stands for the whole row.
    pub column: Option<String>,
    pub changes: Vec<Change>,
}

impl Answer {
    pub fn new(finding: impl Into<String>) -> Self {
        Self { finding: finding.into(), ..Self::default() }
    }

    pub fn table(mut self, key: &str, table: Table) -> Self {
        self.tables.insert(key.to_owned(), table);
        self
    }

    pub fn notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Gives the rows of a table their fights, in order. A row may have none.
    pub fn row_points(mut self, table: &str, rows: impl IntoIterator<Item = Option<Vec<Change>>>) -> Self {
        let point = |(row, changes): (usize, Option<_>)| {
            Some(Point { table: table.to_owned(), row, column: None, changes: changes? })
        };
        self.points.extend(rows.into_iter().enumerate().filter_map(point));
        self
    }
}
