//! The figures of a result by name, so that a sweep, a balance or a target can be about any of them.
//!
//! The party's risk has short names. Any other is `TABLE.ROW.COLUMN`, from a table's key, the words of a row's first
//! cell and a column's key. A row that is a side goes by `first` or `second`, since a side's name follows its roster.

use serde::Serialize;
use utoipa::ToSchema;

use super::RunResult;
use crate::engine::names::{self, key_for};
use crate::engine::rulebook::{ABILITIES, FIGHTERS};
use crate::engine::ruleset::name_of;
use crate::engine::stats::Estimate;
use crate::engine::table::{Cell, Table, Unit};
use crate::engine::{Simulation, figures};

/// Their rows come and go with the fights, or are the result's own figures.
const UNMEASURED_TABLES: [&str; 4] = ["outcomes", "fight_length", "standing", "overkill"];
const RISKS: [(&str, &str, Unit); 3] = [
    ("anyone_falls", "the chance that anyone falls", Unit::Rate),
    ("wipe", "the chance of a wipe", Unit::Rate),
    ("fallen", "the number who fall", Unit::Number),
];

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Measurable {
    pub key: String,
    /// The title of its table.
    pub group: String,
    /// Its name among those of that table.
    pub label: String,
    /// As the subject of a sentence.
    pub phrase: String,
    pub unit: Unit,
    /// In the result that it was listed from, if there was anything to measure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub figure: Option<Estimate>,
}

impl Measurable {
    /// Whether its interval needs a tally that [keeps groups](crate::engine::Tally::keeping_groups).
    pub fn needs_groups(&self) -> bool {
        let table = self.key.split_once('.').map(|(table, _)| table);
        table.is_some_and(|it| !["fallen", "party", "party_on_arrival", "encounters", "day_ends"].contains(&it))
    }
}

impl Simulation {
    /// All that its results can be measured by.
    pub fn measurables(&self) -> Vec<Measurable> {
        let unplayed = self.result(0, &self.new_tally()).measurables();
        unplayed.into_iter().map(|measurable| Measurable { figure: None, ..measurable }).collect()
    }

    /// One of those, however its key is spelled. `others` are names that the caller takes too.
    pub fn measurable(&self, key: &str, others: &[&str]) -> Result<Measurable, String> {
        let (all, wanted) = (self.measurables(), key.split('.').map(key_for).collect::<Vec<_>>().join("."));
        let known = || others.iter().copied().chain(all.iter().map(|it| it.key.as_str()));
        let find = |wanted: &str| all.iter().find(|it| it.key == wanted).cloned();
        let found = find(&wanted).or_else(|| self.after_renaming(&wanted).iter().find_map(|it| find(it)));
        found.ok_or_else(|| names::unknown("figure of this scenario", key, known()))
    }

    /// A row goes by a name, and an entry keeps the key of its first one. These are what the key may have become.
    fn after_renaming(&self, key: &str) -> Vec<String> {
        let [table, row, column] = key.split('.').collect::<Vec<_>>()[..] else { return Vec::new() };
        let ruleset = &self.scenario().ruleset;
        // A roster numbers namesakes.
        let unnumbered = row.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end_matches('_');
        let renamed = |entry: &str| {
            let records = [
                ruleset.library(FIGHTERS).get(entry),
                ruleset.library(ABILITIES).get(entry),
                ruleset.house_rules().get(entry),
            ];
            records.map(|record| Some(format!("{table}.{}{}.{column}", key_for(name_of(record?)), &row[entry.len()..])))
        };
        [row, unnumbered].into_iter().flat_map(renamed).flatten().collect()
    }
}

impl RunResult {
    pub fn measure(&self, key: &str) -> Option<Estimate> {
        self.measurables().into_iter().find(|it| it.key == key)?.figure
    }

    pub fn measurables(&self) -> Vec<Measurable> {
        let risks = self.risk.into_iter().flat_map(|it| [it.anyone_falls, it.wipe, it.fallen.into()]).zip(RISKS);
        let risks = risks.map(|(figure, (key, phrase, unit))| Measurable {
            key: key.to_owned(),
            group: "Risk to the first side".to_owned(),
            label: names::title_for(phrase),
            phrase: phrase.to_owned(),
            unit,
            figure: Some(figure),
        });
        let tables = self.metrics.iter().filter(|(key, _)| !UNMEASURED_TABLES.contains(&key.as_str()));
        risks.chain(tables.flat_map(|(key, table)| self.cells_of(key, &table.clone().with_intervals()))).collect()
    }

    fn cells_of(&self, key: &str, table: &Table) -> Vec<Measurable> {
        let is_by_side = table.columns.first().is_some_and(|column| column.key == "side");
        let measurable = |(row, place): (usize, usize)| {
            let (cells, column) = (&table.rows[row], &table.columns[place]);
            let words = figures::value(table.columns[0].unit, &cells[0]);
            let (row_key, row_label) = match &cells[0] {
                _ if is_by_side && row < 2 => {
                    (["first", "second"][row].to_owned(), ["First side", "Second side"][row].into())
                }
                Cell::Text(_) => (key_for(&words), words),
                _ => (key_for(&words), format!("{} {words}", table.columns[0].label)),
            };
            let column_label =
                column.side.map_or(column.label.as_str(), |side| ["first side", "second side"][side % 2]);
            let label = format!("{row_label}: {}", column_label.to_lowercase());
            let figure = match cells[place] {
                Cell::Estimate(estimate) => Some(estimate),
                Cell::Number(value) if self.trials > 0 => Some(Estimate { value, low: value, high: value }),
                _ => None,
            };
            let (key, phrase) = (format!("{key}.{row_key}.{}", column.key), format!("“{label}” ({})", table.title));
            Measurable { key, group: table.title.clone(), label, phrase, unit: column.unit, figure }
        };
        let is_a_figure = |&(_, place): &(usize, usize)| matches!(table.columns[place].unit, Unit::Rate | Unit::Number);
        // A result may come from a client, with ragged rows.
        let is_there = |&(row, place): &(usize, usize)| (1..table.rows[row].len()).contains(&place);
        table.places().filter(is_there).filter(is_a_figure).map(measurable).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_figure_is_still_found_when_its_fighter_or_its_ability_is_renamed() {
        let renamed = Simulation::built_in(&json!({
            "library": {"fighters": {"roshan": {"name": "Rostam"}}, "abilities": {"riposte": {"name": "Counter"}}},
            "sides": [{"fighters": [{"base": "kaveh", "abilities": ["riposte"]}]}, {"fighters": [{"base": "roshan"}]}],
        }));
        let found =
            ["fired.riposte.first", "fighters.roshan.falls"].map(|key| renamed.measurable(key, &[]).unwrap().key);
        assert_eq!(found, ["fired.counter.first", "fighters.rostam.falls"]);
    }
}
