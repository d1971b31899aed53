//! A report with every number in words, so that the browser draws it and formats nothing.

use serde::Serialize;
use utoipa::ToSchema;

use super::{ABOUT_INTERVALS, Fact, Highlight, NotableFight, Report};
use crate::engine::figures::{self, Figure};
use crate::engine::result::HEADLINE_METRICS;
use crate::engine::stats::Estimate;
use crate::engine::table::{Cell, Chart, Column, Unit};
use crate::engine::{Ending, FightLog, Table, Warning};

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ReportView {
    pub title: String,
    pub finding: String,
    pub notes: Vec<String>,
    pub facts: Vec<Fact>,
    pub highlights: Vec<HighlightView>,
    pub changes_since: Option<String>,
    /// How to read the intervals.
    pub legend: String,
    pub tables: Vec<TableView>,
    pub warnings: Vec<Warning>,
    /// The number of fights that can be replayed, if the report is of a single run.
    pub trials: Option<u64>,
    pub samples: Vec<SampleView>,
    /// Who fought and under which rules.
    pub setup: Vec<TableView>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct HighlightView {
    pub label: String,
    pub ending: Option<Ending>,
    pub figure: CellView,
    pub detail: String,
    pub change: Option<CellView>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct TableView {
    pub key: String,
    pub title: String,
    pub note: String,
    /// Whether it shows who wins and when. The other tables of a run explain why.
    pub headline: bool,
    pub columns: Vec<Column>,
    /// Each has one cell for each column.
    pub rows: Vec<Vec<CellView>>,
    pub chart: Option<Chart>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct CellView {
    pub text: String,
    /// What follows the text: "± 0.3".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high: Option<f64>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SampleView {
    pub label: String,
    pub trial: u64,
    /// Without it, the fight has to be replayed.
    pub log: Option<FightLog>,
}

impl Report {
    pub fn view(&self) -> ReportView {
        let sample = |fight: &NotableFight| SampleView {
            label: fight.label.clone(),
            trial: fight.trial,
            log: self.logs.iter().find(|sample| sample.label == fight.label).map(|sample| sample.log.clone()),
        };
        ReportView {
            title: self.title.clone(),
            finding: self.finding.clone(),
            notes: self.notes.clone(),
            facts: self.facts.clone(),
            highlights: self.highlights.iter().map(HighlightView::of).collect(),
            changes_since: self.changes_since.clone(),
            legend: ABOUT_INTERVALS.to_owned(),
            tables: self.tables.iter().map(|(key, table)| TableView::of(key, table)).collect(),
            warnings: self.warnings.clone(),
            trials: self.trials,
            samples: self.notable.iter().map(sample).collect(),
            setup: self.setup.iter().map(|(key, table)| TableView::of(key, table)).collect(),
        }
    }
}

impl HighlightView {
    fn of(highlight: &Highlight) -> Self {
        let change_unit = if highlight.unit == Unit::Rate { Unit::RateChange } else { Unit::NumberChange };
        Self {
            label: highlight.label.clone(),
            ending: highlight.ending,
            figure: CellView::of(highlight.unit, &highlight.figure),
            detail: highlight.detail.clone(),
            change: highlight.change.map(|change| CellView::of(change_unit, &change.into())),
        }
    }
}

impl TableView {
    pub fn of(key: &str, table: &Table) -> Self {
        let mut rows = vec![Vec::new(); table.rows.len()];
        for (index, column) in table.columns.iter().enumerate() {
            let cells = table.rows.iter().map(|row| row.get(index).unwrap_or(&Cell::Empty));
            for ((row, figure), cell) in rows.iter_mut().zip(figures::column(column.unit, cells.clone())).zip(cells) {
                row.push(CellView::worded(figure, cell));
            }
        }
        Self {
            key: key.to_owned(),
            title: table.title.clone(),
            note: table.note.clone(),
            headline: HEADLINE_METRICS.contains(&key),
            columns: table.columns.clone(),
            rows,
            chart: table.chart.clone(),
        }
    }
}

impl CellView {
    pub fn of(unit: Unit, cell: &Cell) -> Self {
        Self::worded(Figure::of(unit, cell), cell)
    }

    /// The text and its interval.
    pub fn in_full(&self) -> String {
        self.interval.as_ref().map_or_else(|| self.text.clone(), |interval| format!("{} {interval}", self.text))
    }

    fn worded(figure: Figure, cell: &Cell) -> Self {
        let (low, high) = match *cell {
            Cell::Estimate(Estimate { low, high, .. }) => (Some(low), Some(high)),
            _ => (None, None),
        };
        let interval = Some(figure.interval).filter(|interval| !interval.is_empty());
        Self { text: figure.value, interval, value: cell.value(), low, high }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::report::fixtures::report;

    #[test]
    fn a_cell_has_its_words_and_its_numbers() {
        let cell = &report("Kaveh").view().tables[0].rows[0][1];
        assert_eq!(
            json!(cell),
            json!({"text": "68.2%", "interval": "± 0.3", "value": 0.682, "low": 0.679, "high": 0.685})
        );
    }

    #[test]
    fn a_ragged_table_is_squared() {
        let table = Table::new("", "").column("a", "A", Unit::Text).column("b", "B", Unit::Count);
        let view = TableView::of("ragged", &table.rows([vec![], vec![1_u64.into(); 3]]));
        assert!(view.rows.iter().all(|row| row.len() == 2));
    }
}
