//! Sweep: one setting over its values as a line, or two as a heat map.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::comparison::against_first;
use super::measure::{Measure, figure_row, with_figure_columns};
use super::result::Point;
use super::settings::{self, MOST_VALUES};
use super::setup::{blame, side_names};
use super::wording::capitalized;
use super::{Answer, Setup, switches};
use crate::engine::scenario::Setting;
use crate::engine::table::{Cell, ChartKind, Table, Unit};
use crate::engine::{Change, Problems, figures};
use crate::jobs::{Figures, RunError, Sums};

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
    pub measure: Measure,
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
    measure: Measure,
}

pub(super) fn run(setup: &Setup<'_>, request: &Request) -> Result<Answer, RunError> {
    let grid = Grid { scales: scales(setup, &request.axes)?, measure: request.measure };
    let (mut simulations, mut problems) = (Vec::new(), Problems::default());
    for planned in setup.variants((0..grid.len()).map(|cell| grid.changes(cell)))? {
        match planned {
            Ok(simulation) => simulations.push(simulation),
            Err(faults) => {
                let at_fault = |scale: &Scale| faults.iter().any(|fault| fault.path == scale.setting.path);
                let axis = grid.scales.iter().position(at_fault).unwrap_or(0);
                problems.extend(blame(&format!("axes[{axis}].values"), faults));
            }
        }
    }
    problems.or(())?;
    let sides = side_names(&simulations);
    let notes = grid.notes(setup);
    setup.study(
        simulations,
        against_first(grid.len()),
        |cell| Some(grid.title(cell)),
        |sums| grid.answer(&sides, sums).notes(notes.clone()),
    )
}

fn scales(setup: &Setup<'_>, axes: &[Axis]) -> Result<Vec<Scale>, Problems> {
    if !(1..=2).contains(&axes.len()) {
        return Err(Problems::one("axes", "Give one or two settings to sweep, like [{\"path\": \"max_rounds\"}]."));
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
        let mut values: Vec<Value> = match (axis.from, axis.to, axis.step.unwrap_or(1.0), axis.values.is_empty()) {
            (None, None, _, true) => settings::usual_values(ruleset, &setting),
            (None, None, _, false) => axis.values.iter().map(|it| settings::understood(&setting.field, it)).collect(),
            (Some(_), Some(_), ..=0.0, true) => return Err(Problems::one("step", "Enter a step above 0.")),
            (Some(from), Some(to), step, true) => {
                settings::steps(from.min(to)..=from.max(to), step).take(MOST_VALUES + 1).collect()
            }
            _ => return Err(Problems::one("values", "Give either a list of values, or both from and to.")),
        };
        if values.iter().all(Value::is_number) {
            values
                .sort_by(|one, other| one.as_f64().unwrap_or_default().total_cmp(&other.as_f64().unwrap_or_default()));
            values.dedup();
        }
        if !(2..=MOST_VALUES).contains(&values.len()) {
            return Err(Problems::one("values", format!("Give from 2 to {MOST_VALUES} different values to try.")));
        }
        let labels = values.iter().map(|value| settings::value_label(ruleset, &setting.field, value)).collect();
        Ok(Self { name: settings::label(&setting), setting, values, labels })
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

    /// Says where the win rate passes 50%, if it clearly does so, once.
    fn halfway(&self, figures: &[Figures]) -> Option<String> {
        let rates = figures.iter().map(|it| it.win_rate).enumerate();
        let clear: Vec<(usize, bool)> =
            rates.filter(|(_, it)| it.low > 0.5 || it.high < 0.5).map(|(place, it)| (place, it.low > 0.5)).collect();
        let mut crossings = clear.windows(2).filter(|pair| pair[0].1 != pair[1].1);
        let pair = crossings.next().filter(|_| crossings.next().is_none())?;
        Some(format!(" It passes 50% between {} and {}.", self.labels[pair[0].0], self.labels[pair[1].0]))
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

    fn answer(&self, sides: &[String; 2], sums: &Sums) -> Answer {
        let figures: Vec<Figures> = (0..self.len()).map(|cell| sums.figures(cell)).collect();
        let mut answer = Answer::new(self.finding(&sides[0], &figures, sums));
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

    fn finding(&self, side: &str, figures: &[Figures], sums: &Sums) -> String {
        let (measure, subject) = (self.measure, self.measure.phrase(side));
        let names = self.scales.iter().map(|scale| scale.name.as_str()).collect::<Vec<_>>().join(" or ");
        if !sums.effects().iter().any(|effect| measure.change(effect).is_clear()) {
            let fights = figures::fights(sums.fights);
            return format!("Changing {names} has no effect on {subject} that {fights} can show.");
        }
        let values: Vec<f64> = figures.iter().map(|figures| measure.of(figures).value).collect();
        let by_value = |&one: &usize, &other: &usize| values[one].total_cmp(&values[other]);
        let lowest = (0..values.len()).min_by(by_value).unwrap_or(0);
        let highest = (0..values.len()).max_by(by_value).unwrap_or(0);
        let at = |cell: usize| {
            let setting = |(scale, place): (&Scale, usize)| match self.scales.len() {
                1 => scale.labels[place].clone(),
                _ => format!("{} {}", scale.name, scale.labels[place]),
            };
            format!(
                "{} at {}",
                measure.show(&figures[cell]),
                self.places(cell).map(setting).collect::<Vec<_>>().join(" and ")
            )
        };
        let of = |cell: usize| measure.of(&figures[cell]);
        let ends = [of(0), of(figures.len() - 1)];
        let turns =
            ends.iter().all(|end| of(highest).low > end.high) || ends.iter().all(|end| of(lowest).high < end.low);
        match &self.scales[..] {
            [scale] if scale.is_numeric() && !turns => {
                let (verb, from, to) =
                    if lowest < highest { ("rises", lowest, highest) } else { ("falls", highest, lowest) };
                let half = scale.halfway(figures).filter(|_| measure == Measure::WinRate);
                format!(
                    "As {names} grows, {subject} {verb} from {} to {}.{}",
                    at(from),
                    at(to),
                    half.unwrap_or_default()
                )
            }
            [_] => format!("By {names}, {subject} runs from {} to {}.", at(lowest), at(highest)),
            _ => format!("{} runs from {} to {}.", capitalized(&subject), at(lowest), at(highest)),
        }
    }

    fn heat_map(&self, across: &Scale, down: &Scale, side: &str, figures: &[Figures]) -> Table {
        let keys: Vec<String> = (0..across.values.len()).map(column_key).collect();
        let note = format!("Across: {}. Down: {}.", across.name, down.name);
        let mut table = down.with_column(Table::new(capitalized(&self.measure.phrase(side)), note), "y");
        for (key, label) in keys.iter().zip(&across.labels) {
            table = table.column(key, label, self.measure.unit());
        }
        let row = |(place, cells): (usize, &[Figures])| {
            [down.cell(place)].into_iter().chain(cells.iter().map(|it| self.measure.of(it).into())).collect()
        };
        table
            .chart(ChartKind::HeatMap, &keys.iter().map(String::as_str).collect::<Vec<_>>())
            .rows(figures.chunks(keys.len()).enumerate().map(row))
    }

    fn figures(&self, sides: &[String; 2], figures: &[Figures]) -> Table {
        let title = if let [scale] = &self.scales[..] { format!("By {}", scale.name) } else { "Every cell".to_owned() };
        let table = Table::new(title, "Every value plays the same fights of one seed.");
        let table = self.scales.iter().zip(["x", "y"]).fold(table, |table, (scale, key)| scale.with_column(table, key));
        let row = |(cell, figures)| figure_row(self.places(cell).map(|(scale, place)| scale.cell(place)), figures);
        let table = with_figure_columns(table, sides).rows(figures.iter().enumerate().map(row));
        match &self.scales[..] {
            [scale] if !scale.is_numeric() => table.chart(ChartKind::HorizontalBars, &[self.measure.column()]),
            [_] if self.measure == Measure::WinRate => table.chart(ChartKind::Lines, &["first", "second"]),
            [_] => table.chart(ChartKind::Lines, &[self.measure.column()]),
            _ => table,
        }
    }
}

fn column_key(place: usize) -> String {
    format!("x_{place}")
}
