//! The Lab's experiments that a model asks for before it answers.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::engine::{Table, figures, names};
use crate::lab::Experiment;
use crate::report::{Report, plain_table};

/// For one question of the designer's, as is the work, in fighter-rounds.
pub const MOST_EXPERIMENTS: usize = 4;
pub const MOST_WORK: u64 = 200_000_000;
/// Of each variant.
pub const FIGHTS: u64 = 2000;
const OFFERED: [Experiment; 5] =
    [Experiment::Impact, Experiment::Sweep, Experiment::Weights, Experiment::Tournament, Experiment::Search];
const ROWS_SENT: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Inquiry {
    /// Counted from 1 through the whole analysis.
    pub number: usize,
    pub title: String,
    /// As the model wrote it: a `kind`, and that experiment's options.
    #[schema(value_type = Object)]
    pub request: Value,
    pub status: InquiryStatus,
    /// The finding, or why there is none.
    pub outcome: String,
    /// The id of its stored result.
    pub run: Option<String>,
    /// What the model is shown of its figures.
    pub table: String,
    /// In fighter-rounds.
    pub work: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum InquiryStatus {
    #[default]
    Running,
    Done,
    Refused,
}

impl Inquiry {
    pub fn new(number: usize, request: Value) -> Self {
        let mut inquiry = Self { number, request, ..Self::default() };
        inquiry.experiment().map_or("An experiment", Experiment::title).clone_into(&mut inquiry.title);
        inquiry
    }

    pub fn experiment(&self) -> Result<Experiment, String> {
        let kind = self.request["kind"].as_str().unwrap_or_default();
        let known = Experiment::named(kind).filter(|it| OFFERED.contains(it));
        known.ok_or_else(|| format!("Its \"kind\" must be one of {}.", names::listed(&OFFERED.map(Experiment::key))))
    }

    /// What the Lab is asked, which is always about the analysis's own fight.
    pub fn lab_request(&self, scenario: &Value) -> Value {
        let mut request = self.request.as_object().cloned().unwrap_or_default();
        request.retain(|key, _| !["kind", "reason", "title"].contains(&key.as_str()));
        request.insert("scenario".to_owned(), scenario.clone());
        request["scenario"]["trials"] = FIGHTS.into();
        request.into()
    }

    pub fn finish(&mut self, run: Option<String>, report: &Report) {
        let cut = |table: &Table| {
            let mut first = table.clone();
            first.rows.truncate(ROWS_SENT);
            let more = table.rows.len() - first.rows.len();
            plain_table(&first) + &if more > 0 { format!("And {more} more rows.") } else { String::new() }
        };
        self.table = report.tables.values().next().map(cut).unwrap_or_default();
        (self.status, self.run, self.outcome) = (InquiryStatus::Done, run, report.finding.clone());
    }

    pub fn refuse(&mut self, why: impl Into<String>) {
        (self.status, self.outcome) = (InquiryStatus::Refused, why.into());
    }

    /// For the model and for the log.
    pub fn to_text(&self) -> String {
        let verdict = if self.status == InquiryStatus::Done { "" } else { "Not run: " };
        format!("Experiment {}: `{}`\n\n{verdict}{}\n\n{}", self.number, self.request, self.outcome, self.table)
    }
}

/// The part of the prompt that offers them.
pub fn offer() -> String {
    format!(
        "To look before you answer, reply with only a json block like `{{\"experiments\": [{{\"kind\": \"impact\"}}]}}`, and \
         you will get the results. You have {MOST_EXPERIMENTS} experiments, of {} a variant, and {} fighter-rounds in \
         all. `impact` flips each rule. `weights` values each stat and piece of gear of a `\"fighter\": {{\"side\": 0, \
         \"index\": 0}}`. `sweep` takes `\"axes\": [{{\"path\": PATH, \"from\": 1, \"to\": 5}}]`. `tournament` takes a \
         `\"vary\"` of `\"weapon\"`, `\"actions\"` or `\"abilities\"`. `search` takes `\"knobs\"`, like axes, and \
         `\"require\": [{{\"figure\": \"win_rate\", \"about\": 0.5}}]`.",
        figures::fights(FIGHTS),
        figures::count(MOST_WORK),
    )
}
