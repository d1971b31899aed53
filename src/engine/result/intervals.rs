//! Gives every ratio in a run's tables its interval, whatever the game and whatever is counted.

use indexmap::IndexMap;

use crate::engine::stats::{Ratio, Spread};
use crate::engine::table::{Cell, Unit};
use crate::engine::{Table, Tally};

type Tables = IndexMap<String, Table>;

/// The tables that `tables_of` makes of `tally`, with an interval beside each [`Cell::ratio`].
pub fn with_intervals(tally: &Tally, tables_of: impl Fn(&Tally) -> Tables) -> Tables {
    let of_groups: Vec<(u64, Tables)> = tally.groups().map(|group| (group.fights, tables_of(group))).collect();
    let mut tables = tables_of(tally);
    for (key, table) in &mut tables {
        let groups: Vec<_> = of_groups.iter().map(|(fights, tables)| (*fights, tables.get(key))).collect();
        for (row, column) in table.places() {
            let Cell::Ratio(all) = table.rows[row][column] else { continue };
            if all.whole == 0 || groups.len() < 2 {
                table.rows[row][column] = Option::from(all).map_or(Cell::Empty, Cell::Number);
                continue;
            }
            let in_group = |&(fights, group): &(u64, Option<&Table>)| {
                (fights, group.and_then(|group| counterpart(table, row, column, group)).unwrap_or_default())
            };
            let spread = Spread::of(&groups.iter().map(in_group).collect::<Vec<_>>());
            let is_rate = table.columns[column].unit == Unit::Rate;
            let estimate = if is_rate { spread.rate(all, tally.fights) } else { spread.mean(all, tally.fights) };
            table.set_with_interval_aside(row, column, estimate);
        }
    }
    tables
}

/// The same cell in a group's table, which may lack the rows and columns that it has nothing for.
fn counterpart(table: &Table, row: usize, column: usize, group: &Table) -> Option<Ratio> {
    let column = group.columns.iter().position(|it| it.key == table.columns[column].key)?;
    let is_same = |cells: &&Vec<Cell>| cells.first() == table.rows[row].first();
    match group.rows.get(row).filter(is_same).or_else(|| group.rows.iter().find(is_same))?.get(column)? {
        Cell::Ratio(ratio) => Some(*ratio),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::engine::Simulation;
    use crate::engine::checks::every_preset;
    use crate::engine::table::{Cell, Unit};

    #[test]
    fn every_rate_of_every_preset_has_an_interval() {
        for (_, preset) in every_preset() {
            for (key, table) in Simulation::built_in(&preset.scenario).result_of(1, 6).metrics {
                let table = table.with_intervals();
                let rates = table.places().filter(|&(_, column)| table.columns[column].unit == Unit::Rate);
                for cell in rates.map(|(row, column)| &table.rows[row][column]) {
                    assert!(matches!(cell, Cell::Empty | Cell::Estimate(_)), "{} {key}: {cell:?}", preset.key);
                }
            }
        }
    }

    #[test]
    fn a_released_cell_stays_a_number() {
        let duel = json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "roshan"}]}]});
        let rates = &json!(Simulation::built_in(&duel).result_of(1, 200))["metrics"]["rates"];
        let [low, value, high] =
            [&rates["intervals"]["first"][1]["low"], &rates["rows"][1][1], &rates["intervals"]["first"][1]["high"]]
                .map(|number| number.as_f64().unwrap());
        assert!(low < value && value < high, "{rates}");
    }

    /// Six bandits share one save a round, so their hits come in clusters, which a count of rolls would not allow for.
    #[test]
    fn the_interval_of_clustered_hits_holds_the_truth_nineteen_times_in_twenty() {
        let mob = Simulation::built_in(&json!({
            "mode": "standard", "max_rounds": 2,
            "sides": [{"fighters": [{"base": "kaveh", "defense": 12}]}, {"fighters": [{"base": "bandit", "count": 6}]}],
        }));
        let hits =
            |seed, fights| mob.result_of(seed, fights).metrics["rates"].clone().with_intervals().rows[1][2].clone();
        let truth = hits(0, 20_000).value().unwrap();
        let holds = |seed: &u64| matches!(hits(*seed, 60), Cell::Estimate(it) if it.low <= truth && truth <= it.high);
        let held = (1..=200).filter(holds).count();
        assert!((180..=198).contains(&held), "{held} of 200, around {truth}");
    }
}
