//! What a sweep or a balance search measures: one of the usual figures, or any other that a run's result has.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Setup;
use super::claims::{Quantity, capitalized};
use super::measure::{Measure, figure_row, with_figure_columns};
use crate::engine::result::Measurable;
use crate::engine::stats::Estimate;
use crate::engine::table::{Cell, Table, Unit};
use crate::engine::{Problems, Simulation};
use crate::jobs::{Figures, Sums};

/// The key of the column that a figure beyond the usual ones gets.
const COLUMN: &str = "measured";

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(untagged, expecting = "Enter the name of a figure, such as win_rate")]
pub enum AskedMeasure {
    Usual(Measure),
    /// Such as `anyone_falls`, `wipe`, `fallen` or `TABLE.ROW.COLUMN`. A scenario's options list them.
    Named(String),
}

pub enum Gauge {
    Usual(Measure),
    Named(Measurable),
}

impl Default for AskedMeasure {
    fn default() -> Self {
        Self::Usual(Measure::default())
    }
}

impl Gauge {
    /// For a study of so many variants at once.
    pub fn of(setup: &Setup<'_>, asked: &AskedMeasure, variants: usize) -> Result<Self, Problems> {
        /// Each then keeps some seventy tallies.
        const MOST_IN_GROUPS: usize = 200;
        let key = match asked {
            AskedMeasure::Usual(measure) => return Ok(Self::Usual(*measure)),
            AskedMeasure::Named(key) => key,
        };
        let found = setup.base.measurable(key, &["win_rate", "rounds", "rolls"]);
        let measurable = found.map_err(|message| Problems::one("measure", message))?;
        if measurable.needs_groups() {
            if variants > MOST_IN_GROUPS {
                let message = format!("This figure can be measured at up to {MOST_IN_GROUPS} values. Try fewer.");
                return Err(Problems::one("measure", message));
            }
            setup.keep_groups();
        }
        Ok(Self::Named(measurable))
    }

    pub fn usual(&self) -> Option<Measure> {
        if let Self::Usual(measure) = self { Some(*measure) } else { None }
    }

    /// A variant's figures, with this one among them.
    pub fn figures(&self, sums: &Sums, variant: usize, simulation: &Simulation) -> Figures {
        let measured = match self {
            Self::Usual(_) => None,
            Self::Named(it) => simulation.result(0, &sums.variants[variant].tally).measure(&it.key),
        };
        Figures { measured, ..sums.figures(variant) }
    }

    /// None where there was nothing to measure, as in an encounter that no day reached.
    pub fn reading(&self, figures: &Figures) -> Option<Estimate> {
        self.usual().map(|measure| measure.of(figures)).or(figures.measured)
    }

    pub fn cell(&self, figures: &Figures) -> Cell {
        self.reading(figures).map_or(Cell::Empty, Cell::from)
    }

    /// `side` is the name of the first.
    pub fn quantity(&self, side: &str) -> Quantity {
        match self {
            Self::Usual(measure) => measure.quantity(side),
            Self::Named(it) => Quantity { phrase: it.phrase.clone(), unit: it.unit },
        }
    }

    pub fn unit(&self) -> Unit {
        self.quantity("").unit
    }

    pub fn column(&self) -> &'static str {
        self.usual().map_or(COLUMN, Measure::column)
    }

    pub fn with_columns(&self, table: Table, sides: &[String; 2]) -> Table {
        match self {
            Self::Usual(_) => with_figure_columns(table, sides),
            Self::Named(it) => with_figure_columns(table.column(COLUMN, capitalized(&it.label), it.unit), sides),
        }
    }

    /// The `names` of a row, then its figures.
    pub fn row(&self, names: impl IntoIterator<Item = Cell>, figures: &Figures) -> Vec<Cell> {
        figure_row(names.into_iter().chain(self.usual().is_none().then(|| self.cell(figures))), figures)
    }
}
