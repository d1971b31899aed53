//! What a change does. Only a difference that the run can tell from none is called a rise or a fall, and wins that
//! come out of draws or timeouts are not passed off as a shift in the balance.

use std::cmp::Ordering;
use std::fmt;

use indexmap::{IndexMap, IndexSet};

use super::{list_note, sentences, size};
use crate::engine::figures;
use crate::engine::names::listed;
use crate::engine::table::{Cell, Table, Unit};
use crate::jobs::{Difference, Effect, Verdict};

/// For the note of a table of differences.
pub const ABOUT_VERDICTS: &str = "Intervals are on the fight-by-fight difference. Verdicts allow for how many \
    differences were looked at, so they are stricter than the intervals.";
/// The most that the balance may have moved, if it is said hardly to move.
const SLIGHT: f64 = 0.05;

/// Why a change makes no difference to any fight.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Idle {
    SameFight,
    /// With the rule's title.
    RuleOff(String),
    TooFewFighters,
    /// With the era's title.
    UnusedEra(&'static str),
    UnusedTag(String),
}

/// A sentence or three that start with `subject`, which names the change.
pub fn change(subject: &str, effect: &Effect, sides: [&str; 2], idle: Option<&Idle>) -> String {
    if effect.is_identical() {
        let because = Idle::clause(idle);
        return format!(
            "{subject} changes nothing{because}: every fight ends the same way, in as many rounds and rolls."
        );
    }
    let undecided = [("draws", effect.draw_rate), ("timeouts", effect.timeout_rate)];
    let undecided = undecided.map(|(name, it)| told(it, ["raises", "cuts"], &format!("{name} by {}", points(it))));
    let undecided: Vec<String> = undecided.into_iter().flatten().collect();
    let rounds = format!("the fight by {} rounds", figures::number(size(effect.rounds.into())));
    let rolls = format!("{} rolls", figures::number(size(effect.all_rolls.into())));
    let work =
        [told(effect.rounds, ["lengthens", "shortens"], &rounds), told(effect.all_rolls, ["adds", "saves"], &rolls)];
    let work = work.into_iter().flatten();
    let doubts = [("the length", effect.rounds), ("the rolls", effect.all_rolls)];
    let doubts = doubts.into_iter().filter(|it| it.1.verdict == Verdict::Unclear).map(|it| it.0);

    if undecided.is_empty() || is_traded(effect) {
        let wins = [effect.win_rate, effect.second_win_rate];
        let moved = |(side, it): (&str, Difference)| {
            told(it, ["raises", "lowers"], &format!("the win rate of {side} by {}", points(it)))
        };
        let wins = sides.into_iter().zip(wins).find_map(moved);
        let doubts = wins.is_none().then_some("the win rate").into_iter().chain(doubts);
        return sentence(
            subject,
            &Vec::from_iter(wins.into_iter().chain(undecided).chain(work)),
            &doubts.collect::<Vec<_>>(),
        );
    }
    let [first, second] = [effect.win_rate, effect.second_win_rate].map(|it| figures::rate_change(it.into()));
    let wins = match (effect.win_rate.verdict, effect.second_win_rate.verdict) {
        (Verdict::Higher, Verdict::Higher) => ", so both sides win more often:",
        (Verdict::Lower, Verdict::Lower) => ", so both sides win less often:",
        _ => ". Wins change by",
    };
    let endings =
        format!("{subject} {}{wins} {first} for {} and {second} for {}.", listed(&undecided), sides[0], sides[1]);
    let (work, doubts): (Vec<_>, Vec<_>) = (work.collect(), doubts.collect());
    let rest = (!work.is_empty() || !doubts.is_empty()).then(|| sentence("The change", &work, &doubts));
    sentences([Some(endings), balance(effect, sides), rest])
}

/// Whether one side gains what the other loses, beyond what draws and timeouts would explain.
fn is_traded(effect: &Effect) -> bool {
    let (first, second) = (effect.win_rate, effect.second_win_rate);
    first.is_clear() && second.is_clear() && first.verdict != second.verdict && !balance_holds(effect)
}

fn balance_holds(effect: &Effect) -> bool {
    let undecided = effect.draw_rate.value.abs() + effect.timeout_rate.value.abs();
    let is_slight = |it: Difference| size(it.into()).high <= SLIGHT;
    effect.balance.is_some_and(|it| is_slight(it) && (!it.is_clear() || it.value.abs() < undecided / 2.0))
}

fn balance(effect: &Effect, sides: [&str; 2]) -> Option<String> {
    let balance = effect.balance?;
    let lead = match balance.verdict {
        _ if balance_holds(effect) => "The balance hardly moves".to_owned(),
        Verdict::Higher => format!("The balance shifts toward {}", sides[0]),
        Verdict::Lower => format!("The balance shifts toward {}", sides[1]),
        Verdict::Unclear | Verdict::Identical => "This run cannot tell whether the balance moves".to_owned(),
    };
    let shift = figures::rate_change(balance.into());
    Some(format!("{lead}: {shift} in the share of decided fights won by {}.", sides[0]))
}

fn told(change: Difference, [up, down]: [&str; 2], what: &str) -> Option<String> {
    change.is_clear().then(|| format!("{} {what}", if change.value > 0.0 { up } else { down }))
}

fn points(change: Difference) -> String {
    figures::rate_change(size(change.into())).replace('+', "")
}

fn sentence(subject: &str, clear: &[String], doubts: &[&str]) -> String {
    match (Some(listed(clear)).filter(|it| !it.is_empty()), doubts) {
        (None, _) => format!("{subject} has no effect on {} that this run can tell from none.", listed(doubts)),
        (Some(clear), []) => format!("{subject} {clear}."),
        (Some(clear), _) => format!("{subject} {clear}; its effect on {} cannot be told from none.", listed(doubts)),
    }
}

/// The names of what an effect clearly changes.
pub fn figures_moved(effect: &Effect) -> Vec<&'static str> {
    let endings =
        [("balance", effect.balance), ("draws", Some(effect.draw_rate)), ("timeouts", Some(effect.timeout_rate))];
    let mut moved: Vec<_> = endings.iter().filter(|it| it.1.is_some_and(Difference::is_clear)).map(|it| it.0).collect();
    if moved.is_empty() && (effect.win_rate.is_clear() || effect.second_win_rate.is_clear()) {
        moved.push("wins");
    }
    moved.extend(effect.rounds.is_clear().then_some("rounds"));
    moved.extend(effect.all_rolls.is_clear().then_some("rolls"));
    moved
}

/// A cell that says what a row's effects change.
pub fn verdict<'a>(effects: &[Effect], moved: impl Fn(&Effect) -> Vec<&'a str>) -> String {
    let moved = Vec::from_iter(effects.iter().flat_map(moved).collect::<IndexSet<_>>());
    match &moved[..] {
        [] if effects.iter().all(Effect::is_identical) => "No change in any fight".to_owned(),
        [] => "Cannot be told from none".to_owned(),
        _ => format!("Changes {}", listed(&moved)),
    }
}

/// The figures behind what [`change`] says of wins, draws, timeouts and the balance. `of` heads the rows' names.
pub fn endings_table<'a>(of: &str, sides: [&str; 2], rows: impl Iterator<Item = (&'a str, &'a Effect)>) -> Table {
    let note = format!(
        "The balance is the share of the decided fights that go to {}. Wins can change while it does not, if draws or \
         timeouts do.",
        sides[0]
    );
    let row = |(name, it): (&str, &Effect)| {
        let endings = [it.win_rate, it.second_win_rate, it.draw_rate, it.timeout_rate].map(Cell::from);
        [name.into()].into_iter().chain(endings).chain([it.balance.map_or(Cell::Empty, Cell::from)]).collect()
    };
    Table::new("How the endings change", note)
        .column(of.to_lowercase(), of, Unit::Text)
        .side_columns([&format!("{} wins", sides[0]), &format!("{} wins", sides[1])], Unit::RateChange)
        .column("draw", "Draws", Unit::RateChange)
        .column("timeout", "Timeouts", Unit::RateChange)
        .column("balance", "Balance", Unit::RateChange)
        .rows(rows.map(row))
}

/// Lists things that change nothing, in a note for each reason.
pub fn idle_notes<'a>(lead: &str, things: impl IntoIterator<Item = (&'a str, Option<Idle>)>) -> Vec<String> {
    let mut by_reason: IndexMap<Option<Idle>, Vec<&str>> = IndexMap::new();
    things.into_iter().for_each(|(name, idle)| by_reason.entry(idle).or_default().push(name));
    by_reason.sort_by_key(|idle, _| idle.is_none());
    let note =
        |(idle, names): (Option<Idle>, Vec<&str>)| list_note(&(lead.to_owned() + &Idle::clause(idle.as_ref())), &names);
    by_reason.into_iter().filter_map(note).collect()
}

/// For sorting, largest first: any real difference comes before any that may be chance.
pub fn weightier(one: Difference, other: Difference) -> Ordering {
    other.is_clear().cmp(&one.is_clear()).then(other.value.abs().total_cmp(&one.value.abs()))
}

impl Idle {
    /// ", because …", or nothing.
    pub(super) fn clause(idle: Option<&Self>) -> String {
        idle.map(|idle| format!(", because {idle}")).unwrap_or_default()
    }

    /// The sentence about a setting whose values all give the same fights.
    pub fn of_setting(name: &str, idle: Option<&Self>) -> String {
        format!("Changing {name} makes no difference to any fight{}.", Self::clause(idle))
    }
}

impl fmt::Display for Idle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SameFight => write!(out, "the settings are the same"),
            Self::RuleOff(title) => write!(out, "the rule {title} is off"),
            Self::TooFewFighters => write!(out, "nobody triggers it with so few fighters"),
            Self::UnusedEra(title) => write!(out, "nobody can trigger it without {}", title.to_lowercase()),
            Self::UnusedTag(tag) => write!(out, "nobody can trigger it without the tag “{tag}”"),
        }
    }
}

impl From<Difference> for Cell {
    fn from(difference: Difference) -> Self {
        Self::Estimate(difference.into())
    }
}
