//! A table that describes itself. Metrics and experiments are tables, so that pages, exports and prompts can show
//! any of them without knowing what they count.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::stats::{Estimate, Mean, Ratio};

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
    /// The 95% intervals of cells that are plain numbers: by a column's key, one for each row.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    #[schema(value_type = std::collections::HashMap<String, Vec<Option<Interval>>>)]
    pub intervals: IndexMap<String, Vec<Option<Interval>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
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
    /// Only while a result is being made, which turns it into a number with an interval.
    #[serde(skip_deserializing)]
    Ratio(Ratio),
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
        let (columns, rows, chart, intervals) = Default::default();
        Self { title: title.into(), note: note.into(), columns, rows, chart, intervals }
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

    /// The row and column of every cell.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let columns = self.columns.len();
        (0..self.rows.len()).flat_map(move |row| (0..columns).map(move |column| (row, column)))
    }

    /// Sets a cell to a plain number, which is what scripts read there, and keeps its interval beside the rows.
    pub fn set_with_interval_aside(&mut self, row: usize, column: usize, Estimate { value, low, high }: Estimate) {
        self.rows[row][column] = Cell::Number(value);
        let intervals = self.intervals.entry(self.columns[column].key.clone()).or_default();
        intervals.resize(self.rows.len(), None);
        intervals[row] = Some(Interval { low, high });
    }

    /// With each interval in its cell, for showing.
    pub fn with_intervals(mut self) -> Self {
        let mut intervals = std::mem::take(&mut self.intervals);
        for (place, column) in self.columns.iter().enumerate() {
            for (row, interval) in self.rows.iter_mut().zip(intervals.swap_remove(&column.key).unwrap_or_default()) {
                if let (Some(&Cell::Number(value)), Some(Interval { low, high })) = (row.get(place), interval) {
                    row[place] = Estimate { value, low, high }.into();
                }
            }
        }
        self
    }
}

impl Cell {
    /// `part / whole` in a run's metrics, where both are sums over its fights.
    pub fn ratio(part: u64, whole: u64) -> Self {
        Self::Ratio(Ratio { part, whole })
    }

    pub fn value(&self) -> Option<f64> {
        match self {
            Self::Number(value) | Self::Estimate(Estimate { value, .. }) => Some(*value),
            Self::Ratio(ratio) => (*ratio).into(),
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
