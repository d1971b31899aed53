//! A table that describes itself. Metrics and experiments are tables, so that pages, exports and prompts can show
//! any of them without knowing what they count.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::stats::{Estimate, Mean};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Table {
    pub title: String,
    /// How to read it.
    pub note: String,
    /// The first column names the rows.
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chart: Option<Chart>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Column {
    pub key: String,
    pub label: String,
    pub unit: Unit,
    /// The side that the column is about, 0 or 1, which gives its colour.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Text,
    /// A whole number.
    Count,
    Number,
    /// A share from 0 to 1, shown as a percentage.
    Rate,
    /// A difference of two numbers, shown with its sign.
    NumberChange,
    /// A difference of two rates, shown in percentage points.
    RateChange,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum Cell {
    /// There is nothing to measure, as in a rate of no rolls.
    Empty,
    Text(String),
    Number(f64),
    Estimate(Estimate),
}

/// How to draw a table: its rows along one axis, and the columns named in `series` as values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Chart {
    pub kind: ChartKind,
    pub series: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChartKind {
    Bars,
    StackedBars,
    /// For rows with long names.
    HorizontalBars,
    Lines,
    HeatMap,
}

impl Table {
    pub fn new(title: impl Into<String>, note: impl Into<String>) -> Self {
        Self { title: title.into(), note: note.into(), columns: Vec::new(), rows: Vec::new(), chart: None }
    }

    pub fn column(mut self, key: impl Into<String>, label: impl Into<String>, unit: Unit) -> Self {
        self.columns.push(Column { key: key.into(), label: label.into(), unit, side: None });
        self
    }

    /// Adds the columns `first` and `second`, headed by the sides' names.
    pub fn side_columns(mut self, names: [&str; 2], unit: Unit) -> Self {
        for (side, key) in ["first", "second"].into_iter().enumerate() {
            self.columns.push(Column { key: key.to_owned(), label: names[side].to_owned(), unit, side: Some(side) });
        }
        self
    }

    pub fn chart(mut self, kind: ChartKind, series: &[&str]) -> Self {
        self.chart = Some(Chart { kind, series: series.iter().map(|&key| key.to_owned()).collect() });
        self
    }

    pub fn rows(mut self, rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        self.rows.extend(rows);
        self
    }
}

impl Cell {
    /// `part / whole`, with no interval: rolls within one fight are not independent trials.
    pub fn ratio(part: u64, whole: u64) -> Self {
        if whole == 0 { Self::Empty } else { Self::Number(part as f64 / whole as f64) }
    }

    pub fn value(&self) -> Option<f64> {
        match self {
            Self::Number(value) | Self::Estimate(Estimate { value, .. }) => Some(*value),
            Self::Empty | Self::Text(_) => None,
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Self {
        Self::Number(count as f64)
    }
}

impl From<Estimate> for Cell {
    fn from(estimate: Estimate) -> Self {
        Self::Estimate(estimate)
    }
}

impl From<Mean> for Cell {
    fn from(mean: Mean) -> Self {
        Self::Estimate(mean.into())
    }
}
