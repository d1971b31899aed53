//! A search's answer in sentences. Each claim can be checked in its tables.

use super::answer::{Row, Standing};
use super::goal::{Bound, Preference};
use super::request::Question;
use super::totals::{Aspect, Figure};
use crate::engine::figures;
use crate::engine::names::{listed, listed_up_to};
use crate::workspace::Holding;

const MOST_FIGURES_TOLD: usize = 3;

pub fn finding(standing: &Standing<'_>) -> String {
    let (best, last) = (&standing.rows[0], standing.last);
    let (name, targets) = (name_of(best), last.stage.targets().len());
    let goal = match targets {
        0 => "meets the goal".to_owned(),
        1 => "makes the target hold".to_owned(),
        2 => "makes both targets hold".to_owned(),
        _ => format!("makes all {targets} targets hold"),
    };
    let nothing = if last.is_whole { "Nothing" } else { "Nothing that was tried" };
    let sentence = match (best.holding, last.inquiry.goal.preference) {
        (Holding::Fails, _) => format!("{nothing} {goal}. The nearest is {name}: {}.", shortfalls(standing, best)),
        (Holding::TooClose, _) => format!(
            "No answer surely {goal}. It is too close to call for {name}: {}. More fights may decide it.",
            shortfalls(standing, best)
        ),
        (Holding::Holds, Preference::SmallestChange) if best.is_as_it_is() => match targets {
            0 => format!("No change is needed: {}.", evidence(standing, best)),
            1 => "No change is needed: the target holds.".to_owned(),
            2 => "No change is needed: both targets hold.".to_owned(),
            _ => format!("No change is needed: all {targets} targets hold."),
        },
        (Holding::Holds, Preference::SmallestChange) => {
            let shown = if targets == 0 { format!(": {}", evidence(standing, best)) } else { String::new() };
            format!("The smallest change found that {goal} is {name}{shown}.")
        }
        (Holding::Holds, Preference::Nearest(..)) => {
            format!("The closest fit found is {name}, which {goal}: {}.", evidence(standing, best))
        }
        (Holding::Holds, Preference::Highest(_) | Preference::Lowest(_)) => {
            let noun = if last.inquiry.question == Question::Build { "build" } else { "answer" };
            let that = if last.inquiry.goal.bounds.is_empty() { String::new() } else { format!(" that {goal}") };
            format!("The best {noun} found{that} is {name}: {}.", evidence(standing, best))
        }
    };
    let before = standing.rows[1..].iter().find(|row| row.is_as_it_is()).zip(last.inquiry.goal.preference.figure());
    let before = before.map(|(row, figure)| format!("As it is, {}.", clause(standing, row, figure)));
    [sentence].into_iter().chain(rivals(standing)).chain(wish(standing)).chain(before).collect::<Vec<_>>().join(" ")
}

pub fn notes(standing: &Standing<'_>) -> Vec<String> {
    let (best, goal) = (&standing.rows[0], &standing.last.inquiry.goal);
    let is_smaller = |row: &&Row<'_>| row.holding == Holding::TooClose && row.distance < best.distance;
    let smaller: Vec<String> = standing.answers().filter(is_smaller).map(name_of).collect();
    let of_smaller =
        (goal.preference == Preference::SmallestChange && best.holding == Holding::Holds && !smaller.is_empty())
            .then(|| format!("Smaller, but too close to call: {}. More fights may decide it.", listed(&smaller)));

    let highest = |figure| {
        goal.bounds.iter().filter(|it| it.aspect.figure() == Some(figure)).map(|it| it.high).fold(1.0, f64::min)
    };
    let conflicts = highest(Figure::WinRate) + highest(Figure::AnyoneFalls) <= 1.0 + 1e-9;
    let of_conflict = (conflicts && best.holding != Holding::Holds).then(|| {
        "These requirements pull against each other: a side that is beaten has lost someone, unless it fled or the \
         foes met an objective. Ask for a higher win rate, or allow more risk."
            .to_owned()
    });
    let of_wish = goal.wish.filter(|wish| best.holding == Holding::Holds && wish.holding(&best.scenes) != Holding::Holds).filter(|wish| highest(Figure::WinRate) + wish.high <= 1.0 + 1e-9).map(|_| {
        "A side that is beaten has lost someone, unless it fled or the foes met an objective, so a risk that low takes a higher \
         win rate than was asked for. To get it, require the risk and leave the win rate open."
            .to_owned()
    });
    of_conflict.or(of_wish).into_iter().chain(of_smaller).collect()
}

fn wish(standing: &Standing<'_>) -> Option<String> {
    let best = Some(&standing.rows[0]).filter(|best| best.holding == Holding::Holds)?;
    let wish = standing.last.inquiry.goal.wish?;
    let verb = match wish.holding(&best.scenes) {
        Holding::Holds => "within",
        Holding::TooClose => "too close to call against",
        Holding::Fails => "over",
    };
    Some(format!("The risk is {verb} this question's aim of {}.", wish.show()))
}

/// Which other answers are as good as the best, for all that this run can tell.
fn rivals(standing: &Standing<'_>) -> Option<String> {
    let (best, preference) = (&standing.rows[0], standing.last.inquiry.goal.preference);
    let others = || standing.answers().zip(1..).skip(1);
    let level: Vec<String> =
        others().filter(|it| standing.is_level_with_the_best(it.0)).map(|it| it.1.to_string()).collect();
    let named = format!("answer{} {}", if level.len() == 1 { "" } else { "s" }, listed(&level));
    let has_peers = others().any(|(row, _)| row.holding == best.holding);
    match preference {
        _ if best.holding != Holding::Holds || !has_peers => None,
        Preference::SmallestChange | Preference::Nearest(..) if level.is_empty() => None,
        Preference::SmallestChange => Some(format!("A change as small does it too: see {named}.")),
        _ if level.is_empty() => Some("It is clearly ahead of the other answers.".to_owned()),
        _ => Some(format!("This run cannot tell it from {named}.")),
    }
}

fn name_of(row: &Row<'_>) -> String {
    if row.is_as_it_is() { "the present one".to_owned() } else { format!("“{}”", row.title) }
}

/// The figures that the goal is about.
fn evidence(standing: &Standing<'_>, row: &Row<'_>) -> String {
    let clauses: Vec<String> =
        standing.last.inquiry.goal.figures().map(|figure| clause(standing, row, figure)).collect();
    listed(&clauses)
}

fn clause(standing: &Standing<'_>, row: &Row<'_>, figure: Figure) -> String {
    figure.clause(&standing.sides, &figures::figure(figure.unit(), &row.scenes[0].estimate(figure).into()))
}

/// The figures that keep a row from meeting the goal, beside what was asked.
fn shortfalls(standing: &Standing<'_>, row: &Row<'_>) -> String {
    let told = |bound: &Bound| {
        let shown = bound.measured(&row.scenes).map(|it| figures::figure(bound.aspect.unit(), &it.into()));
        let shown = shown.unwrap_or_else(|| "never measured".to_owned());
        let sides = row.finalist.scenes[bound.scene].scenario().side_names().map(str::to_owned);
        let target = standing.last.stage.targets().get(bound.scene);
        let place = target.map_or(String::new(), |target| format!("in “{}” ", target.name));
        let clause = match bound.aspect {
            Aspect::Usual(figure) => figure.clause(&sides, &shown),
            Aspect::Metric { place, .. } => {
                format!("{} is {shown}", standing.last.stage.metrics(bound.scene)[place].phrase)
            }
        };
        format!("{place}{clause} (wanted: {})", bound.show())
    };
    let unmet = standing.last.inquiry.goal.bounds.iter().filter(|bound| bound.holding(&row.scenes) == row.holding);
    listed_up_to(unmet.map(told).collect::<Vec<_>>(), MOST_FIGURES_TOLD)
}
