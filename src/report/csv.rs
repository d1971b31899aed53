//! A report as one rectangular CSV table, with a line for each cell of each of its tables. Numbers are not rounded.

use super::Report;
use crate::engine::table::Cell;
use crate::engine::{Table, names};
use crate::formats::text::spreadsheet_text;

const HEADING: [&str; 7] = ["table", "row", "column", "label", "value", "low", "high"];

type Record = [String; HEADING.len()];

impl Report {
    pub fn to_csv(&self) -> String {
        let about = [("Title", &self.title), ("Finding", &self.finding)].into_iter();
        let facts = self.facts.iter().map(|fact| (fact.label.as_str(), &fact.value));
        let notes = self.notes.iter().map(|note| ("Note", note));
        let warnings = self.warnings.iter().map(|warning| ("Warning", &warning.message));
        let about =
            about.chain(facts).chain(notes).chain(warnings).map(|(label, text)| {
                record("about", &names::key_for(label).into(), "value", label, &text.as_str().into())
            });
        let cells = self.tables.iter().flat_map(|(key, table)| records(key, table));

        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut all = [HEADING.map(str::to_owned)].into_iter().chain(about).chain(cells);
        // Writing records of one length to memory cannot fail.
        let written = all.try_for_each(|record| writer.write_record(record)).ok().and(writer.into_inner().ok());
        String::from_utf8_lossy(&written.unwrap_or_default()).into_owned()
    }
}

fn records<'a>(key: &'a str, table: &'a Table) -> impl Iterator<Item = Record> + 'a {
    table.rows.iter().flat_map(move |row| {
        let cells = table.columns.iter().zip(row).skip(1);
        cells.map(move |(column, cell)| record(key, &row[0], &column.key, &column.label, cell))
    })
}

fn record(table: &str, row: &Cell, column: &str, label: &str, cell: &Cell) -> Record {
    let [low, high] = match cell {
        Cell::Estimate(estimate) => [estimate.low, estimate.high].map(|end| end.to_string()),
        _ => Default::default(),
    };
    [spreadsheet_text(table), field(row), spreadsheet_text(column), spreadsheet_text(label), field(cell), low, high]
}

fn field(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => spreadsheet_text(text),
        _ => cell.value().map(|number| number.to_string()).unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{HOSTILE, report};

    #[test]
    fn every_cell_has_a_line_with_its_raw_numbers() {
        let expected = "\
table,row,column,label,value,low,high
about,title,value,Title,Kaveh,,
about,finding,value,Finding,Kaveh wins.,,
about,seed,value,Seed,7,,
about,warning,value,Warning,Kaveh is slow.,,
wins,Kaveh,share,Share,0.682,0.679,0.685
wins,Kaveh,change,Change,-1.5,,
wins,戦士,share,Share,0.25,,
wins,戦士,change,Change,,,
";
        assert_eq!(report("Kaveh").to_csv(), expected);
    }

    #[test]
    fn no_text_is_a_formula() {
        let text = report(HOSTILE).to_csv();
        let records: Vec<_> = csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect();
        assert_eq!(&records[0][4], format!("'{HOSTILE}"));
        assert!(records.iter().flatten().all(|field| !field.starts_with('=')));
        assert_eq!(["+a", " -a", "@a", "a=b"].map(spreadsheet_text), ["'+a", "' -a", "'@a", "a=b"]);
    }
}
