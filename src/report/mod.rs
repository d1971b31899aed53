//! How results are shown. A run and an experiment both become a [`Report`], which is written as text, CSV or Markdown,
//! or handed to the browser as a [`ReportView`] with every number already in words.
//!
//! A report may hold any text of the user's. Each writer keeps it from meaning anything in its own format.

mod csv;
mod experiment;
mod log;
mod markdown;
mod run;
mod samples;
mod setup;
mod text;
mod view;

use std::fmt::Display;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use log::log_text;
pub use markdown::plain_table;
pub use run::FinishedRun;
pub use samples::SampleLog;
pub use view::{ReportView, TableView};

use crate::engine::stats::Estimate;
use crate::engine::table::{Cell, Unit};
use crate::engine::{Ending, Table, Warning, names};
use crate::jobs::{StopReason, Stopped};

/// Said wherever figures are shown.
const ABOUT_INTERVALS: &str = "A ± or a range in brackets says how sure a figure is: its 95% interval.";

/// Reports are stored, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Report {
    pub title: String,
    /// The answer in a plain sentence or two.
    pub finding: String,
    /// What the reader should also know, in whole sentences.
    pub notes: Vec<String>,
    /// How it was run.
    pub facts: Vec<Fact>,
    /// The figures that a page shows large. They are all in the tables too.
    pub highlights: Vec<Highlight>,
    /// What the highlights' changes are measured from.
    pub changes_since: Option<String>,
    #[schema(value_type = std::collections::HashMap<String, Table>)]
    pub tables: IndexMap<String, Table>,
    pub warnings: Vec<Warning>,
    /// The number of fights that can be replayed, if the report is of a single run.
    pub trials: Option<u64>,
    pub logs: Vec<SampleLog>,
    /// Fights worth replaying, whether or not their logs are here.
    pub notable: Vec<NotableFight>,
    /// Who fought and under which rules. Only pages show it.
    #[schema(value_type = std::collections::HashMap<String, Table>)]
    pub setup: IndexMap<String, Table>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Fact {
    pub label: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Highlight {
    pub label: String,
    /// The ending whose share this is, if it is one.
    pub ending: Option<Ending>,
    pub unit: Unit,
    pub figure: Cell,
    pub detail: String,
    pub change: Option<Estimate>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct NotableFight {
    pub label: String,
    pub trial: u64,
}

impl Report {
    pub fn new(title: impl Into<String>, finding: impl Into<String>) -> Self {
        Self { title: title.into(), finding: finding.into(), ..Self::default() }
    }

    pub fn fact(mut self, label: impl Into<String>, value: impl Display) -> Self {
        self.facts.push(Fact { label: label.into(), value: value.to_string() });
        self
    }

    /// Says how the sides choose their foes, unless the result is from before results did.
    fn targeting(self, label: &str, [first, second]: [&str; 2]) -> Self {
        match first {
            "" => self,
            _ if first == second => self.fact(label, first),
            _ => self.fact(label, format!("{first} v {second}")),
        }
    }

    /// Says why a run that was given a precision stopped. A plain count needs no saying.
    pub fn stopped(mut self, stopped: Option<&Stopped>) -> Self {
        self.notes.extend(stopped.filter(|it| it.reason != StopReason::Count).map(|it| it.message.clone()));
        self
    }

    pub fn facts_line(&self) -> String {
        self.facts.iter().map(|fact| format!("{}: {}", fact.label, fact.value)).collect::<Vec<_>>().join(" · ")
    }
}

/// Text that cannot break a line, steer a terminal or reverse what follows it.
fn one_line(text: &str) -> String {
    names::closed(&text.replace(char::is_control, " "))
}

#[cfg(test)]
mod fixtures {
    use super::*;
    use crate::engine::table::ChartKind;

    pub const HOSTILE: &str = "=1+1|<script>\n\u{1b}[31m";

    pub fn report(name: &str) -> Report {
        let wins = Table::new("Wins", "Who wins.")
            .column("side", "Side", Unit::Text)
            .column("share", "Share", Unit::Rate)
            .column("change", "Change", Unit::NumberChange)
            .chart(ChartKind::Bars, &["share"])
            .rows([
                vec![name.into(), Estimate { value: 0.682, low: 0.679, high: 0.685 }.into(), (-1.5).into()],
                vec!["戦士".into(), 0.25.into(), Cell::Empty],
            ]);
        Report {
            tables: IndexMap::from([("wins".to_owned(), wins)]),
            warnings: vec![Warning::new("slow", "", format!("{name} is slow."))],
            ..Report::new(name, format!("{name} wins.")).fact("Seed", 7)
        }
    }
}
