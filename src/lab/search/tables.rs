//! The finalists' figures: a row for each, and for targets a table of each figure that is pinned.

use indexmap::{IndexMap, IndexSet};

use super::answer::{AS_IT_IS, Row, Standing};
use super::goal::{Bound, Preference};
use super::request::Question;
use super::totals::{Aspect, Figure};
use crate::engine::names::listed;
use crate::engine::table::{Cell, ChartKind, Column, Table, Unit};
use crate::workspace::{Holding, Quantity};

const ABOUT_HOLDING: &str =
    "A figure meets what is asked when its whole interval does, and misses when none of it does.";

pub fn of(standing: &Standing<'_>) -> IndexMap<String, Table> {
    let mut tables = IndexMap::from([("answers".to_owned(), answers(standing))]);
    if standing.last.stage.targets().is_empty() {
        return tables;
    }
    let mut bounds = standing.last.inquiry.goal.bounds.clone();
    bounds.sort_by_key(|it| !standing.was_unmet(it));
    let usual = Quantity::ALL.into_iter().filter_map(|quantity| {
        let figure = Figure::pinned_as(quantity)?;
        Some((quantity.key(), format!("{} of each target", quantity.label()), Some(figure), figure.unit()))
    });
    let others = [
        ("other_rates", "Other rates that are pinned".to_owned(), None, Unit::Rate),
        ("other_averages", "Other averages that are pinned".to_owned(), None, Unit::Number),
    ];
    for (key, title, figure, unit) in usual.chain(others) {
        let own: Vec<_> = bounds.iter().filter(|it| it.aspect.figure() == figure && it.aspect.unit() == unit).collect();
        if !own.is_empty() {
            tables.insert(key.to_owned(), of_targets(standing, title, unit, &own));
        }
    }
    tables
}

fn answers(standing: &Standing<'_>) -> Table {
    let (inquiry, targets) = (standing.last.inquiry, standing.last.stage.targets());
    let (goal, space) = (&inquiry.goal, &inquiry.space);
    let wanted: Vec<String> = goal
        .bounds
        .iter()
        .filter_map(|it| Some(format!("“{}” {}", it.aspect.figure()?.label(&standing.sides), it.show())))
        .collect();
    let note = match (targets.len(), wanted.len()) {
        (0, 0) => "Two answers cannot be told apart if their intervals meet.".to_owned(),
        (0, _) => format!("Wanted: {}. {ABOUT_HOLDING}", listed(&wanted)),
        _ => format!("{ABOUT_HOLDING} A step is 1 of a whole number, or 10 of a percentage, or another choice."),
    };
    let title = |(row, number): (&Row<'_>, usize)| {
        vec![
            row.finalist
                .candidate
                .as_ref()
                .map_or_else(|| row.title.clone(), |_| format!("{number}. {}", row.title))
                .into(),
        ]
    };
    let mut table = Table::new("Answers", note)
        .column("answer", "Answer", Unit::Text)
        .rows(standing.rows.iter().zip(1..).map(title));
    let mut add = |key: &str, label: &str, unit, cell: &dyn Fn(&Row<'_>) -> Cell| {
        table.rows.iter_mut().zip(&standing.rows).for_each(|(cells, row)| cells.push(cell(row)));
        let side = ["first", "second"].iter().position(|&it| it == key);
        table.columns.push(Column { key: key.to_owned(), label: label.to_owned(), unit, side });
    };
    let at_risk = standing.rows[0].finalist.scenes[0].scenario().sides[0].head_count() > 1;
    let usual = [Figure::WinRate, Figure::SecondWinRate].into_iter().chain(at_risk.then_some(Figure::AnyoneFalls));
    let figures: IndexSet<Figure> =
        goal.figures().chain(usual).chain([Figure::Rounds]).filter(|_| targets.is_empty()).collect();
    for &figure in &figures {
        add(figure.key(), &figure.label(&standing.sides), figure.unit(), &|row| row.scenes[0].estimate(figure).into());
    }
    if !targets.is_empty() {
        let holds = |row: &Row<'_>, scene| {
            goal.bounds.iter().filter(|it| it.scene == scene).all(|it| it.holding(&row.scenes) == Holding::Holds)
        };
        let count = |row: &Row<'_>| ((0..targets.len()).filter(|&scene| holds(row, scene)).count() as u64).into();
        add("holding", &format!("Targets that hold, of {}", targets.len()), Unit::Count, &count);
    }
    if goal.preference == Preference::SmallestChange {
        add("steps", "Steps of change", Unit::Number, &|row| row.distance.into());
    }
    if space.has_budget() && matches!(inquiry.question, Question::Custom | Question::Targets) {
        let cost =
            |row: &Row<'_>| row.finalist.candidate.as_ref().map_or(Cell::Empty, |it| u64::from(space.cost(it)).into());
        add("cost", "Cost", Unit::Count, &cost);
    }
    add("verdict", "Verdict", Unit::Text, &|row| verdict(standing, row).into());
    let is_charted = |it: &Figure| figures.first().is_some_and(|first| first.unit() == it.unit());
    let charted: Vec<&str> = goal.figures().filter(is_charted).map(Figure::key).collect();
    if charted.is_empty() { table } else { table.chart(ChartKind::HorizontalBars, &charted) }
}

fn verdict(standing: &Standing<'_>, row: &Row<'_>) -> &'static str {
    let goal = &standing.last.inquiry.goal;
    let is_a_contest = matches!(goal.preference, Preference::Highest(_) | Preference::Lowest(_));
    match row.holding {
        Holding::Fails => "Misses the goal",
        Holding::TooClose => "Too close to call",
        Holding::Holds if row.finalist.candidate.is_none() => "For comparison",
        Holding::Holds if !is_a_contest => "Meets the goal",
        Holding::Holds if std::ptr::eq(row, &standing.rows[0]) => "First",
        Holding::Holds if standing.is_level_with_the_best(row) => "Cannot be told from the first",
        Holding::Holds => "Behind the first",
    }
}

fn of_targets(standing: &Standing<'_>, title: String, unit: Unit, bounds: &[&Bound]) -> Table {
    let stage = standing.last.stage;
    let heading = |(row, number): (&Row<'_>, usize)| match row.is_as_it_is() {
        true => ("as_it_is".to_owned(), AS_IT_IS.to_owned()),
        false => (format!("answer_{number}"), format!("Answer {number}")),
    };
    let headings: Vec<(String, String)> = standing.rows.iter().zip(1..).map(heading).collect();
    let charted: IndexSet<&str> = ["as_it_is", &headings[0].0].into_iter().collect();
    let table = Table::new(title, "")
        .column("target", "Target", Unit::Text)
        .column("expected", "Expected", Unit::Text)
        .chart(ChartKind::HorizontalBars, &Vec::from_iter(charted));
    let row = |bound: &&Bound| {
        let target = &stage.targets()[bound.scene].name;
        let name = match bound.aspect {
            Aspect::Usual(_) => target.clone(),
            Aspect::Metric { place, .. } => format!("{target}: {}", stage.metrics(bound.scene)[place].phrase),
        };
        let measured = standing.rows.iter().map(|row| bound.measured(&row.scenes).map_or(Cell::Empty, Cell::from));
        [name.into(), bound.show().into()].into_iter().chain(measured).collect()
    };
    headings.iter().fold(table, |table, (key, label)| table.column(key, label, unit)).rows(bounds.iter().map(row))
}
