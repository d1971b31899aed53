//! Sweep: one setting over its values as a line, or two as a heat map.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::claims::{Idle, Reading, Series, Values, capitalized};
use super::comparison::against_first;
use super::gauge::{AskedMeasure, Gauge};
use super::measure::Measure;
use super::result::Point;
use super::settings::{self, MOST_VALUES};
use super::setup::{Played, blame, side_names};
use super::{Answer, Setup, switches};
use crate::engine::rulebook::Kind;
use crate::engine::scenario::Setting;
use crate::engine::table::{Cell, ChartKind, Table, Unit};
use crate::engine::{Change, Problems, Simulation};
use crate::jobs::{Figures, RunError};

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SweepRequest)]
pub struct Request {
    #[schema(value_type = Object)]
    pub scenario: Value,
    /// One or two. In a heat map the first runs across.
    #[serde(default)]
    pub axes: Vec<Axis>,
    #[serde(default)]
    pub measure: AskedMeasure,
}

/// A setting with `values`, or `from` and `to`. With neither, its choices or the numbers around its value are tried.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SweepAxis)]
pub struct Axis {
    pub path: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<f64>,
    /// 1 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<f64>,
}

/// An axis with its values settled.
struct Scale {
    setting: Setting,
    name: String,
    values: Vec<Value>,
    labels: Vec<String>,
}

struct Grid {
    scales: Vec<Scale>,
    gauge: Gauge,
}

pub(super) fn run(setup: &Setup<'_>, request: &Request) -> Result<Answer, RunError> {
    let scales = scales(setup, &request.axes)?;
    let gauge = Gauge::of(setup, &request.measure, scales.iter().map(|scale| scale.values.len()).product())?;
    let grid = Grid { scales, gauge };
    let (mut simulations, mut faulty) = (Vec::new(), [None, None]);
    for planned in setup.variants((0..grid.len()).map(|cell| grid.changes(cell)))? {
        match planned {
            Ok(simulation) => simulations.push(simulation),
            Err(faults) => {
                let at_fault = |scale: &Scale| faults.iter().any(|fault| fault.path == scale.setting.path);
                let axis = grid.scales.iter().position(at_fault).unwrap_or(0);
                // The other values are most often wrong in the same way.
                faulty[axis].get_or_insert_with(|| blame(&format!("axes[{axis}].values"), faults, setup.settings()));
            }
        }
    }
    faulty.into_iter().flatten().flatten().collect::<Problems>().or(())?;
    let kept = |(axis, scale): (&Axis, &Scale)| match axis.from {
        Some(_) => json!(axis),
        None => json!({"path": axis.path, "values": scale.values}),
    };
    setup.keep("axes", request.axes.iter().zip(&grid.scales).map(kept).collect());
    let sides = side_names(&simulations);
    let notes = grid.notes(setup);
    setup.study(
        simulations.clone(),
        against_first(grid.len()),
        |cell| Some(grid.title(cell)),
        |played| grid.answer(&sides, &simulations, played).notes(notes.clone()),
    )
}

fn scales(setup: &Setup<'_>, axes: &[Axis]) -> Result<Vec<Scale>, Problems> {
    if !(1..=2).contains(&axes.len()) {
        return Err(Problems::one("axes", "Give one or two settings to sweep."));
    }
    let (mut scales, mut problems) = (Vec::<Scale>::new(), Problems::default());
    for (place, axis) in axes.iter().enumerate() {
        let scale = Scale::of(setup, axis).and_then(|scale| match scales.first() {
            Some(first) if first.setting.path == scale.setting.path => {
                Err(Problems::one("path", "Choose two different settings."))
            }
            _ => Ok(scale),
        });
        match scale {
            Ok(scale) => scales.push(scale),
            Err(faults) => problems.extend(faults.under(&format!("axes[{place}]"))),
        }
    }
    problems.or(scales)
}

impl Scale {
    fn of(setup: &Setup<'_>, axis: &Axis) -> Result<Self, Problems> {
        let ruleset = &setup.scenario().ruleset;
        let setting = settings::find(setup.settings(), &axis.path).map_err(|message| Problems::one("path", message))?;
        let range = (axis.from, axis.to, axis.step);
        let mut values = settings::values_to_try(ruleset, &setting, &axis.values, range, MOST_VALUES)?;
        if values.iter().all(Value::is_number) {
            values
                .sort_by(|one, other| one.as_f64().unwrap_or_default().total_cmp(&other.as_f64().unwrap_or_default()));
            values.dedup();
        }
        if !(2..=MOST_VALUES).contains(&values.len()) {
            return Err(Problems::one("values", format!("Give from 2 to {MOST_VALUES} different values to try.")));
        }
        let name = settings::label(&setting);
        let range = [("from", axis.from), ("to", axis.to), ("step", axis.step)];
        let fraction = range.into_iter().find_map(|(path, it)| Some((path, it.filter(|it| it.fract() != 0.0)?)));
        if let (Kind::Int { .. }, Some((path, number))) = (&setting.field.kind, fraction) {
            return Err(Problems::one(path, format!("{name} takes whole numbers. Enter one, not {number}.")));
        }
        let labels = values.iter().map(|value| settings::value_label(ruleset, &setting.field, value)).collect();
        Ok(Self { name, setting, values, labels })
    }

    fn is_numeric(&self) -> bool {
        self.values.iter().all(Value::is_number)
    }

    fn cell(&self, place: usize) -> Cell {
        self.values[place]
            .as_f64()
            .filter(|_| self.is_numeric())
            .map_or_else(|| self.labels[place].as_str().into(), Cell::from)
    }

    fn with_column(&self, table: Table, key: &str) -> Table {
        table.column(key, &self.name, if self.is_numeric() { Unit::Number } else { Unit::Text })
    }
}

impl Grid {
    fn len(&self) -> usize {
        self.scales.iter().map(|scale| scale.values.len()).product()
    }

    /// A cell's place on each scale. Cells go row by row.
    fn places(&self, cell: usize) -> impl Iterator<Item = (&Scale, usize)> {
        let width = self.scales[0].values.len();
        self.scales.iter().zip([cell % width, cell / width])
    }

    fn changes(&self, cell: usize) -> Vec<Change> {
        let each = self.places(cell).map(|(scale, place)| settings::changes(&scale.setting, &scale.values[place]));
        switches::switches_last(&each.collect::<Vec<_>>())
    }

    fn title(&self, cell: usize) -> String {
        let each = self.places(cell).map(|(scale, place)| format!("{} {}", scale.name, scale.labels[place]));
        each.collect::<Vec<_>>().join(" with ")
    }

    /// Names the rules that the scenario has off and that the sweep turns on.
    fn notes(&self, setup: &Setup<'_>) -> Vec<String> {
        let asked: Vec<Change> =
            self.scales.iter().map(|it| Change::new(&it.setting.path, it.values[0].clone())).collect();
        let turned_on = |scale: &Scale| switches::turned_on(&setup.scenario().ruleset, &scale.setting, &asked);
        let mut rules: Vec<&str> = self.scales.iter().filter_map(turned_on).collect();
        rules.dedup();
        let note =
            |rule| format!("The rule {rule} is off in the scenario, and was turned on so that this could matter.");
        rules.into_iter().map(note).collect()
    }

    fn answer(&self, sides: &[String; 2], cells: &[Arc<Simulation>], played: &Played<'_>) -> Answer {
        // Such a figure takes each cell's whole result, which is too much to make again and again.
        if self.gauge.usual().is_none() && !played.has_ended() {
            return Answer::new(format!("Measuring {}.", self.gauge.quantity(&sides[0]).phrase));
        }
        let figures: Vec<Figures> =
            (0..).zip(cells).map(|(cell, it)| self.gauge.figures(played.sums, cell, it)).collect();
        let idle = self.idle_scales(&figures, played);
        let mut answer = if idle.len() == self.scales.len() {
            Answer::new(idle.join(" "))
        } else {
            Answer::new(self.finding(sides.each_ref().map(String::as_str), &figures, played)).notes(idle)
        };
        if let [across, down] = &self.scales[..] {
            answer = answer.table("heat_map", self.heat_map(across, down, &sides[0], &figures));
            answer.points.extend((0..self.len()).map(|cell| Point {
                table: "heat_map".to_owned(),
                row: cell / across.values.len(),
                column: Some(column_key(cell % across.values.len())),
                changes: self.changes(cell),
            }));
        }
        answer
            .table("figures", self.figures(sides, &figures))
            .row_points("figures", (0..self.len()).map(|cell| Some(self.changes(cell))))
    }

    /// A sentence for each setting whose values all give the same figures.
    fn idle_scales(&self, figures: &[Figures], played: &Played<'_>) -> Vec<String> {
        let strides = [1, self.scales[0].values.len()];
        let told = |(scale, stride): (&Scale, usize)| {
            let at_its_first_value = |cell: usize| cell - cell / stride % scale.values.len() * stride;
            (0..self.len()).all(|cell| figures[cell] == figures[at_its_first_value(cell)]).then(|| {
                let last = self.len() - 1;
                Idle::of_setting(&scale.name, played.why_idle(&[(at_its_first_value(last), last)])[0].as_ref())
            })
        };
        self.scales.iter().zip(strides).filter_map(told).collect()
    }

    fn finding(&self, sides: [&str; 2], figures: &[Figures], played: &Played<'_>) -> String {
        let (measure, sums, is_a_line) = (self.gauge.usual(), played.sums, self.scales.len() == 1);
        let reading = |(cell, figures): (usize, _)| {
            let label = if is_a_line { self.scales[0].labels[cell].clone() } else { self.title(cell) };
            Some(Reading { label, figure: self.gauge.reading(figures)? })
        };
        let series = Series {
            setting: &self.scales.iter().map(|scale| scale.name.as_str()).collect::<Vec<_>>().join(" or "),
            quantity: self.gauge.quantity(sides[0]),
            readings: figures.iter().enumerate().filter_map(reading).collect(),
            values: match &self.scales[..] {
                [scale] if scale.is_numeric() => Values::Numbers,
                [_] => Values::Choices,
                _ => Values::Grid,
            },
            wins: (measure == Some(Measure::WinRate)).then_some((figures, sides)),
        };
        if series.readings.len() < 2 {
            return format!("Too few of these fights had anything to measure for {}.", series.quantity.phrase);
        }
        series.told(sums, measure.is_some_and(|measure| sums.effects().iter().any(|it| measure.change(it).is_clear())))
    }

    fn heat_map(&self, across: &Scale, down: &Scale, side: &str, figures: &[Figures]) -> Table {
        let keys: Vec<String> = (0..across.values.len()).map(column_key).collect();
        let note = format!("Across: {}. Down: {}.", across.name, down.name);
        let mut table = down.with_column(Table::new(capitalized(&self.gauge.quantity(side).phrase), note), "y");
        for (key, label) in keys.iter().zip(&across.labels) {
            table = table.column(key, label, self.gauge.unit());
        }
        let row = |(place, cells): (usize, &[Figures])| {
            [down.cell(place)].into_iter().chain(cells.iter().map(|it| self.gauge.cell(it))).collect()
        };
        table
            .chart(ChartKind::HeatMap, &keys.iter().map(String::as_str).collect::<Vec<_>>())
            .rows(figures.chunks(keys.len()).enumerate().map(row))
    }

    fn figures(&self, sides: &[String; 2], figures: &[Figures]) -> Table {
        let title = if let [scale] = &self.scales[..] { format!("By {}", scale.name) } else { "Every cell".to_owned() };
        let table = Table::new(title, "Every value plays the same fights of one seed.");
        let table = self.scales.iter().zip(["x", "y"]).fold(table, |table, (scale, key)| scale.with_column(table, key));
        let row = |(cell, figures)| self.gauge.row(self.places(cell).map(|(scale, place)| scale.cell(place)), figures);
        let table = self.gauge.with_columns(table, sides).rows(figures.iter().enumerate().map(row));
        match &self.scales[..] {
            [scale] if !scale.is_numeric() => table.chart(ChartKind::HorizontalBars, &[self.gauge.column()]),
            [_] if self.gauge.usual() == Some(Measure::WinRate) => table.chart(ChartKind::Lines, &["first", "second"]),
            [_] => table.chart(ChartKind::Lines, &[self.gauge.column()]),
            _ => table,
        }
    }
}

fn column_key(place: usize) -> String {
    format!("x_{place}")
}
