//! What a game says of its own accord: tables of what it counts, and remarks on a fighter before the fight.

use super::declaration::{about, name_and_label};
use super::{Read, Reader};
use crate::engine::language::checked::{Expr, Name, Piece, Type};
use crate::engine::language::program::MEASURE_SIDE;
use crate::engine::language::syntax::{Cursor, Line};
use crate::engine::names;
use crate::engine::table::{Chart, ChartKind, Unit};

const MOST_PARTS: usize = 24;

/// A table of ratios between things that the game counts.
pub struct Report {
    pub key: String,
    pub title: String,
    pub note: String,
    /// The key and the label of the column that names the rows.
    pub heading: (String, String),
    /// Each label, with the rows of the counts that it adds. With none, there is a row for each side.
    pub rows: Vec<(String, std::ops::RangeInclusive<usize>)>,
    pub columns: Vec<ReportColumn>,
    pub chart: Option<Chart>,
    /// The rule that must be on.
    pub rule: Option<String>,
    /// Whether it belongs to the odds of one action, which then stands for a fight.
    pub is_of_odds: bool,
}

pub struct ReportColumn {
    pub key: String,
    pub label: String,
    pub unit: Unit,
    pub part: Counted,
    /// None stands for the number of fights.
    pub whole: Option<Counted>,
}

pub struct Counted {
    pub name: Name,
    /// Whether it takes in every row of the table, and not just this one.
    pub is_all: bool,
    pub row: Option<usize>,
    pub column: Option<usize>,
}

/// A sentence about a fighter or a setting, where a test holds.
pub struct Remark {
    pub weight: Weight,
    /// The fighter's field that it is about, or the path of a rule's parameter.
    pub path: String,
    pub(in crate::engine::language) test: Expr,
    pub(in crate::engine::language) pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Weight {
    Note,
    /// With its code.
    Warning(String),
    Refusal,
}

impl Reader<'_> {
    pub(super) fn remark(&mut self, line: &Line) -> Read<Remark> {
        const EXAMPLE: &str = "warn heavy_load at armor if armor.weight > strength, \"{self} is overloaded.\"";
        let mut cursor = line.cursor();
        let weight = match cursor.name(EXAMPLE)? {
            "note" => Weight::Note,
            "warn" => Weight::Warning(cursor.name(EXAMPLE)?.to_owned()),
            _ => Weight::Refusal,
        };
        let path = if cursor.take("at") { cursor.path(EXAMPLE)? } else { String::new() };
        cursor.require("if", EXAMPLE)?;
        let test = self.expression_of(Type::Truth, &mut cursor)?;
        cursor.require(",", EXAMPLE)?;
        let pieces = self.pieces(&mut cursor)?;
        cursor.end(EXAMPLE).map(|()| Remark { weight, path, test, pieces })
    }

    pub(super) fn report(&mut self, line: &Line) -> Read<Report> {
        const EXAMPLE: &str = "report attacks \"Attacks\", with its columns indented under it";
        let mut cursor = line.cursor();
        cursor.skip();
        let (key, title) = name_and_label(&mut cursor, EXAMPLE)?;
        let is_of_odds = cursor.option("in the odds");
        let rule = if cursor.option("if rules .") { Some(cursor.name(EXAMPLE)?.to_owned()) } else { None };
        cursor.end(EXAMPLE)?;
        if !(1..=MOST_PARTS).contains(&line.block.len()) {
            return Err(line.span().fault(format!("A report has 1 to {MOST_PARTS} lines. Write it like: {EXAMPLE}")));
        }
        let (key, note, heading) = (key.to_owned(), about(line).to_owned(), ("side".to_owned(), "Side".to_owned()));
        let mut report =
            Report { key, title, note, heading, rows: Vec::new(), columns: Vec::new(), chart: None, rule, is_of_odds };
        for inner in &line.block {
            self.attempt(inner, |reader| reader.report_line(&mut report, inner));
        }
        if let Some(chart) = report.chart.as_mut().filter(|chart| chart.series.is_empty()) {
            chart.series = report.columns.iter().map(|column| column.key.clone()).collect();
        }
        Ok(report)
    }

    fn report_line(&mut self, report: &mut Report, line: &Line) -> Read<()> {
        const EXAMPLE: &str = "column hit_rate \"Hit\" = hits per attacks, as a rate";
        let mut cursor = line.cursor();
        match cursor.name(EXAMPLE)? {
            "about" => return Ok(()),
            "heading" => {
                report.heading =
                    name_and_label(&mut cursor, "heading roll \"Roll\"").map(|it| (it.0.to_owned(), it.1))?;
            }
            "row" => {
                const EXAMPLE: &str = "row \"Failed\" = 2 to 3";
                let label = cursor.required_text(EXAMPLE)?.to_owned();
                cursor.require("=", EXAMPLE)?;
                let first = place(&mut cursor)?;
                report.rows.push((label, first..=if cursor.take("to") { place(&mut cursor)? } else { first }));
            }
            "column" => {
                let (key, label) = name_and_label(&mut cursor, EXAMPLE)?;
                cursor.require("=", EXAMPLE)?;
                let part = self.counted(&mut cursor)?;
                cursor.require("per", EXAMPLE)?;
                let whole = if cursor.take("fight") { None } else { Some(self.counted(&mut cursor)?) };
                let unit = if cursor.option("as a rate") { Unit::Rate } else { Unit::Number };
                report.columns.push(ReportColumn { key: key.to_owned(), label, unit, part, whole });
            }
            "chart" => {
                let kinds = [
                    ("bars", ChartKind::Bars),
                    ("horizontal bars", ChartKind::HorizontalBars),
                    ("heat map", ChartKind::HeatMap),
                ];
                let kind = cursor
                    .choose(&kinds)
                    .ok_or_else(|| cursor.lacks("A kind", "chart bars, horizontal bars or heat map"))?;
                let mut series = Vec::new();
                while cursor.take(if series.is_empty() { "of" } else { "," }) {
                    let (span, key) = (cursor.span(), cursor.name("chart bars of hit_rate")?);
                    let known = || report.columns.iter().map(|column| column.key.as_str());
                    series.push(
                        known()
                            .find(|it| *it == key)
                            .ok_or_else(|| span.fault(names::unknown("column above", key, known())))?
                            .to_owned(),
                    );
                }
                report.chart = Some(Chart { kind, series });
            }
            word => {
                return Err(line.span().fault(names::unknown(
                    "part of a report",
                    word,
                    ["about", "heading", "row", "column", "chart"],
                )));
            }
        }
        cursor.end(EXAMPLE)
    }

    fn counted(&mut self, cursor: &mut Cursor<'_>) -> Read<Counted> {
        let is_all = cursor.take("all");
        let (span, name) = (cursor.span(), cursor.name("hits in row 0 per all hits")?);
        let Some(label) = self.rule.measures.get_mut(name) else {
            return Err(span.fault(names::unknown("count", name, self.rule.measures.keys().map(|name| &**name))));
        };
        // What a report shows is left out of the plain table of counts.
        *label = "".into();
        let row = if cursor.take("in row") { Some(place(cursor)?) } else { None };
        let column = if cursor.take("in column") { Some(place(cursor)?) } else { None };
        Ok(Counted { name: name.into(), is_all, row, column })
    }
}

fn place(cursor: &mut Cursor<'_>) -> Read<usize> {
    let span = cursor.span();
    let place = usize::try_from(cursor.number("in row 0")?).ok().filter(|&place| place < MEASURE_SIDE);
    place.ok_or_else(|| span.fault(format!("Rows and columns of a count go from 0 to {}.", MEASURE_SIDE - 1)))
}
