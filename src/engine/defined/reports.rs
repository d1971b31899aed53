//! The tables that a game's file declares.

use crate::engine::Scenario;
use crate::engine::language::{Counted, MEASURE_SIDE, Report};
use crate::engine::table::{Cell, Table, Unit};

/// The game's reports for the odds or for a run, by key. `cell` divides one sum of counts by another, or by the number
/// of fights. Each sum is given as the sides and the cells of the count that it takes in.
pub fn tables<'a>(
    reports: &'a [Report],
    scenario: &'a Scenario,
    of_odds: bool,
    cell: impl Fn(&Sum<'_>, Option<&Sum<'_>>) -> Cell + 'a,
) -> impl Iterator<Item = (String, Table)> + 'a {
    let is_wanted = move |report: &&Report| {
        report.is_of_odds == of_odds && report.rule.as_ref().is_none_or(|rule| scenario.ruleset.is_on(rule))
    };
    reports.iter().filter(is_wanted).map(move |report| {
        let every_row = 0..=MEASURE_SIDE - 1;
        let of_sides = scenario.side_names().into_iter().enumerate().map(|(side, name)| (name, Some(side), &every_row));
        let of_rows = report.rows.iter().map(|(label, rows)| (label.as_str(), None, rows));
        let rows = of_rows.chain(of_sides.filter(|_| report.rows.is_empty())).map(|(label, side, rows)| {
            let sum = |counted: &'a Counted| {
                let (side, rows) = if counted.is_all { (None, &every_row) } else { (side, rows) };
                let is_in = |cell: &usize| {
                    let (row, column) = (cell / MEASURE_SIDE, cell % MEASURE_SIDE);
                    rows.contains(&row)
                        && counted.row.is_none_or(|it| it == row)
                        && counted.column.is_none_or(|it| it == column)
                };
                Sum { name: &counted.name, side, cells: (0..MEASURE_SIDE * MEASURE_SIDE).filter(is_in).collect() }
            };
            let cells =
                report.columns.iter().map(|column| cell(&sum(&column.part), column.whole.as_ref().map(sum).as_ref()));
            std::iter::once(label.into()).chain(cells).collect()
        });
        let table = Table::new(&report.title, &report.note).column(&report.heading.0, &report.heading.1, Unit::Text);
        let table =
            report.columns.iter().fold(table, |table, column| table.column(&column.key, &column.label, column.unit));
        (report.key.clone(), Table { chart: report.chart.clone(), ..table.rows(rows) })
    })
}

pub struct Sum<'a> {
    name: &'a str,
    side: Option<usize>,
    cells: Vec<usize>,
}

impl Sum<'_> {
    /// The places among a program's counters that it adds.
    pub fn places(&self, program: &crate::engine::language::Program) -> Vec<usize> {
        let sides = (0..2).filter(|&side| self.side.is_none_or(|it| it == side));
        let firsts = sides.filter_map(|side| program.counts_of(self.name, side));
        firsts.flat_map(|cells| self.cells.iter().map(move |cell| cells.start + cell)).collect()
    }
}
