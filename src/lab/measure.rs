//! The figures that an experiment can be about, and the columns that every table of variants has.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::claims::Quantity;
use crate::engine::stats::Estimate;
use crate::engine::table::{Cell, Table, Unit};
use crate::jobs::{Difference, Effect, Figures};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ExperimentMeasure)]
pub enum Measure {
    /// The first side's.
    #[default]
    WinRate,
    Rounds,
    /// Per combat, of every kind.
    Rolls,
}

impl Measure {
    pub const ALL: [Self; 3] = [Self::WinRate, Self::Rounds, Self::Rolls];

    pub fn of(self, figures: &Figures) -> Estimate {
        match self {
            Self::WinRate => figures.win_rate,
            Self::Rounds => figures.rounds,
            Self::Rolls => figures.all_rolls,
        }
    }

    pub fn change(self, effect: &Effect) -> Difference {
        match self {
            Self::WinRate => effect.win_rate,
            Self::Rounds => effect.rounds,
            Self::Rolls => effect.all_rolls,
        }
    }

    pub fn unit(self) -> Unit {
        if self == Self::WinRate { Unit::Rate } else { Unit::Number }
    }

    pub fn change_unit(self) -> Unit {
        if self == Self::WinRate { Unit::RateChange } else { Unit::NumberChange }
    }

    /// The key of its column among [`with_figure_columns`].
    pub fn column(self) -> &'static str {
        match self {
            Self::WinRate => "first",
            Self::Rounds => "rounds",
            Self::Rolls => "all_rolls",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::WinRate => "Win rate",
            Self::Rounds => "Rounds",
            Self::Rolls => "All rolls",
        }
    }

    /// As the subject of a sentence. `side` is the name of the first.
    pub fn phrase(self, side: &str) -> String {
        match self {
            Self::WinRate => format!("the win rate of {side}"),
            Self::Rounds => "the number of rounds".to_owned(),
            Self::Rolls => "the number of rolls".to_owned(),
        }
    }

    pub fn quantity(self, side: &str) -> Quantity {
        Quantity { phrase: self.phrase(side), unit: self.unit() }
    }
}

/// The keys of the columns that add up to every fight.
pub const OUTCOMES: [&str; 4] = ["first", "second", "draw", "timeout"];

pub fn with_outcome_columns(table: Table, sides: &[String; 2]) -> Table {
    table
        .side_columns([&format!("{} wins", sides[0]), &format!("{} wins", sides[1])], Unit::Rate)
        .column("draw", "Draws", Unit::Rate)
        .column("timeout", "Timeouts", Unit::Rate)
}

pub fn with_figure_columns(table: Table, sides: &[String; 2]) -> Table {
    with_outcome_columns(table, sides).column("rounds", "Rounds", Unit::Number).column(
        "all_rolls",
        "All rolls",
        Unit::Number,
    )
}

/// The `names` of a row, then its figures.
pub fn figure_row(names: impl IntoIterator<Item = Cell>, figures: &Figures) -> Vec<Cell> {
    let outcomes = [figures.win_rate, figures.second_win_rate, figures.draw_rate, figures.timeout_rate];
    let cells = outcomes.into_iter().chain([figures.rounds, figures.all_rolls]);
    names.into_iter().chain(cells.map(Cell::from)).collect()
}
