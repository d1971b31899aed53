//! What a day's result adds to a fight's: each encounter, and the state in which the party reaches it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::RunResult;
use super::risk::{rate, state_row, states_table};
use crate::engine::scenario::Rest;
use crate::engine::stats::Estimate;
use crate::engine::table::{Cell, ChartKind, Table, Unit};
use crate::engine::{Ending, Scenario, Tally};

/// One encounter, over the days that reached it. Whoever was out before it counts as out in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct EncounterResult {
    /// Before it.
    pub rest: Rest,
    /// The share of all days.
    pub reached: Estimate,
    #[serde(flatten)]
    #[schema(no_recursion)]
    pub result: RunResult,
}

/// The tables of who wins, which a single fight has none of.
pub(super) fn tables(scenario: &Scenario, tally: &Tally) -> Vec<(&'static str, Table)> {
    if !scenario.is_a_day() {
        return Vec::new();
    }
    vec![("encounters", encounters(scenario, tally)), ("day_ends", day_ends(tally))]
}

fn encounters(scenario: &Scenario, tally: &Tally) -> Table {
    let row = |(number, played): (usize, &Tally)| {
        let rested = number.checked_sub(1).is_some_and(|later| scenario.then[later].rest == Rest::Short);
        let rest = if rested { ", after a rest" } else { "" };
        let rounds = if played.fights == 0 { Cell::Empty } else { played.round_moments().mean(played.fights).into() };
        vec![
            (number as u64 + 1).into(),
            format!("{}{rest}", scenario.side(number + 1).name).into(),
            rate(played.fights, tally.fights),
            rate(played.count(Ending::First), played.fights),
            rate(played.lost_anyone[0], played.fights),
            rounds,
        ]
    };
    let note =
        "Reached is a share of all days. The rest is of the days that reach it, with the wounds that they bring.";
    Table::new("Encounters", note)
        .column("encounter", "Encounter", Unit::Count)
        .column("foes", "Foes", Unit::Text)
        .column("reached", "Reached", Unit::Rate)
        .column("won", "Won", Unit::Rate)
        .column("anyone_out", "Anyone out by its end", Unit::Rate)
        .column("rounds", "Rounds", Unit::Number)
        .rows(tally.encounters.iter().enumerate().map(row))
}

fn day_ends(tally: &Tally) -> Table {
    let early = (1..).zip(&tally.encounters).map(|(number, played): (usize, &Tally)| {
        (format!("Encounter {number}"), played.fights - played.count(Ending::First))
    });
    let ends = early.chain([("Day won".to_owned(), tally.count(Ending::First))]);
    Table::new("Where days end", "A day ends at the first encounter that is not won.")
        .column("end", "End", Unit::Text)
        .column("share", "Share of days", Unit::Rate)
        .chart(ChartKind::HorizontalBars, &["share"])
        .rows(ends.map(|(label, days)| vec![label.into(), rate(days, tally.fights)]))
}

pub(super) fn party_on_arrival(scenario: &Scenario, tally: &Tally) -> Option<(&'static str, Table)> {
    let roster = scenario.is_a_day().then(|| scenario.roster())?;
    let rows = (1..).zip(&tally.encounters).skip(1).flat_map(|(number, played): (usize, &Tally)| {
        let states = roster.iter().zip(&played.party.start);
        states.map(move |(it, state)| state_row(format!("Encounter {number}, {}", it.name), state, played.fights))
    });
    let note = "After any rest, on the days that get there. Marked is the boxes or points lost by one who is not out.";
    Some(("party_on_arrival", states_table("How the party reaches each encounter", note, "Out").rows(rows)))
}
