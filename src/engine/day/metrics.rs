//! A game's own metrics for a whole day.
//!
//! Each encounter's plan lays out its counters in its own way, so it is their tables that are added up.

use indexmap::IndexMap;

use crate::engine::stats::Ratio;
use crate::engine::system::Plan;
use crate::engine::table::{Cell, Unit};
use crate::engine::{Scenario, Table, Tally};

/// What is per fight in an encounter is per day here. A table that is not made of ratios stays with its encounter.
pub fn summed<'a>(plans: impl Iterator<Item = &'a dyn Plan>, day: &Scenario, tally: &Tally) -> IndexMap<String, Table> {
    let mut sums: IndexMap<String, Table> = IndexMap::new();
    let mut per_day = std::collections::HashSet::new();
    for (plan, played) in plans.zip(&tally.encounters) {
        // Over no fights and over one, which shows the cells that are divided by the number of fights.
        let mut played = played.clone();
        let [own, of_one] = [0, 1].map(|fights| {
            played.fights = fights;
            plan.metrics(day, &played)
        });
        for (key, table) in own.into_iter().filter(|(_, table)| is_of_ratios(table)) {
            let sum = sums.entry(key.clone()).or_insert_with(|| Table { rows: Vec::new(), ..table.clone() });
            for (cells, with_one) in table.rows.iter().zip(of_one.get(&key).into_iter().flat_map(|it| &it.rows)) {
                let row = sum.rows.iter().position(|row| row[0] == cells[0]).unwrap_or_else(|| {
                    let blank = |cell: &Cell| if let Cell::Ratio(_) = cell { Cell::ratio(0, 0) } else { cell.clone() };
                    sum.rows.push(cells.iter().map(blank).collect());
                    sum.rows.len() - 1
                });
                for (place, column) in table.columns.iter().enumerate() {
                    let Some(to) = sum.columns.iter().position(|it| it.key == column.key) else { continue };
                    if let (Some(Cell::Ratio(sum)), &Cell::Ratio(Ratio { part, whole })) =
                        (sum.rows[row].get_mut(to), &cells[place])
                    {
                        let is_new = with_one[place] != cells[place] && per_day.insert((key.clone(), row, to));
                        sum.part += part;
                        sum.whole += whole + if is_new { tally.fights } else { 0 };
                    }
                }
            }
        }
    }
    sums.values_mut().for_each(|table| table.note.push_str(" Here a fight is a whole day."));
    sums
}

fn is_of_ratios(table: &Table) -> bool {
    let is_a_figure = |&(_, column): &(usize, usize)| column > 0 && table.columns[column].unit != Unit::Text;
    table.places().filter(is_a_figure).all(|(row, column)| matches!(table.rows[row][column], Cell::Ratio(_)))
}
