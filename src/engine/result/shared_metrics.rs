//! The metrics that every system has.

use indexmap::IndexMap;

use super::intervals::with_intervals;
use super::{day, risk};
use crate::engine::scenario::{Member, Side};
use crate::engine::stats::{Estimate, FighterTally, RoundTally};
use crate::engine::table::{Cell, ChartKind, Table, Unit};
use crate::engine::{Ending, Scenario, Tally};

/// The shared metrics, with the system's own among them.
pub fn around(
    own: impl Fn(&Tally) -> IndexMap<String, Table>,
    scenario: &Scenario,
    tally: &Tally,
) -> IndexMap<String, Table> {
    let keyed = |(key, table): (&str, Table)| (key.to_owned(), table);
    let by_round = [("fight_length", fight_length(scenario, tally)), ("standing", standing(scenario, tally))];
    let who_wins = [("outcomes", outcomes(scenario, tally))].into_iter().chain(day::tables(scenario, tally));
    let at_what_cost = risk::tables(scenario, tally).into_iter().chain(day::party_on_arrival(scenario, tally));
    let roster = scenario.roster();
    let has_overkill = tally.fighters.iter().any(|fighter| fighter.overkill > 0);
    let ratios = with_intervals(tally, |tally| {
        let after = [("losses", losses(scenario, tally)), ("fighters", fighters(scenario, &roster, tally))];
        let after = after.into_iter().chain(has_overkill.then(|| ("overkill", overkill(&roster, tally))));
        [keyed(("rolls", rolls(scenario, tally)))].into_iter().chain(own(tally)).chain(after.map(keyed)).collect()
    });
    who_wins.chain(by_round).chain(at_what_cost).map(keyed).chain(ratios).collect()
}

fn outcomes(scenario: &Scenario, tally: &Tally) -> Table {
    let [first, second] = scenario.side_names();
    let row = |(label, ending): (&str, Ending)| {
        vec![label.into(), tally.count(ending).into(), Estimate::rate(tally.count(ending), tally.fights).into()]
    };
    let draw = if scenario.has_objectives() {
        "In a draw both sides win at once."
    } else {
        "A draw leaves nobody on either side."
    };
    let day = if scenario.is_a_day() { "A day ends as the first encounter that is not won. " } else { "" };
    Table::new("Outcomes", format!("{day}{draw} A timeout reaches the round limit."))
        .column("outcome", "Outcome", Unit::Text)
        .column("fights", if scenario.is_a_day() { "Days" } else { "Fights" }, Unit::Count)
        .column("share", "Share", Unit::Rate)
        .chart(ChartKind::HorizontalBars, &["share"])
        .rows([first, second, "Draw", "Timeout"].into_iter().zip(Ending::ALL).map(row))
}

/// The rounds from the first to the last in which some fight ended.
fn rounds_played(tally: &Tally) -> impl Iterator<Item = (u64, &RoundTally)> {
    (0..).zip(&tally.rounds[..=tally.longest_fight()]).skip(1)
}

fn fight_length(scenario: &Scenario, tally: &Tally) -> Table {
    let row = |(number, round): (u64, &RoundTally)| {
        let shares = round.endings.map(|fights| Estimate::rate(fights, tally.fights).into());
        std::iter::once(number.into()).chain(shares).collect()
    };
    let note = "How much fights vary: the share of all fights that end in each round, by outcome.";
    let mut table = Table::new("Fight length", note)
        .column("round", "Round", Unit::Count)
        .side_columns(scenario.side_names(), Unit::Rate)
        .column("draw", "Draw", Unit::Rate)
        .column("timeout", "Timeout", Unit::Rate)
        .chart(ChartKind::StackedBars, &["first", "second", "draw", "timeout"])
        .rows(rounds_played(tally).map(row));
    for (row, column) in table.places() {
        if let Cell::Estimate(share) = table.rows[row][column] {
            table.set_with_interval_aside(row, column, share);
        }
    }
    table
}

fn standing(scenario: &Scenario, tally: &Tally) -> Table {
    let starters =
        |side: &Side| side.groups.iter().filter(|it| it.arrives() == 1).map(|it| u64::from(it.count)).sum::<u64>();
    let mut left = scenario.sides.each_ref().map(|side| starters(side) * tally.fights);
    let mut row = |number: u64, round: &RoundTally| {
        left = [0, 1].map(|side| left[side] + round.arrivals[side] - round.losses[side]);
        std::iter::once(number.into()).chain(left.map(|sum| (sum as f64 / tally.fights.max(1) as f64).into())).collect()
    };
    let start = row(0, &tally.rounds[0]);
    Table::new("Fighters standing", "The average after each round. A fight that is over keeps its last count.")
        .column("round", "Round", Unit::Count)
        .side_columns(scenario.side_names(), Unit::Number)
        .chart(ChartKind::Lines, &["first", "second"])
        .rows([start])
        .rows(rounds_played(tally).map(|(number, round)| row(number, round)))
}

fn rolls(scenario: &Scenario, tally: &Tally) -> Table {
    let rounds = tally.round_moments().sum;
    let kinds = scenario.ruleset.spec().by_roll_kind(&tally.rolls, tally.total_rolls, tally.all_rolls);
    Table::new("Rolls per combat", "Rolls per round show the work at the table; a short fight has few rolls anyway.")
        .column("kind", "Roll", Unit::Text)
        .column("per_fight", "Per combat", Unit::Number)
        .column("per_round", "Per round", Unit::Number)
        .rows(
            kinds.into_iter().map(|(kind, sums)| {
                vec![kind.label.into(), sums.mean(tally.fights).into(), Cell::ratio(sums.sum, rounds)]
            }),
        )
}

fn losses(scenario: &Scenario, tally: &Tally) -> Table {
    let (first, second) = tally.fighters.split_at(scenario.sides[0].head_count() as usize);
    let row = |(side, fighters): (usize, &[FighterTally])| {
        let out: u64 = fighters.iter().map(|fighter| fighter.out).sum();
        let fled: u64 = fighters.iter().map(|fighter| fighter.fled).sum();
        let standing = fighters.len() as u64 * tally.fights - out - fled;
        let mut row = vec![scenario.side_names()[side].into()];
        row.push(Estimate::rate(tally.lost_anyone[side], tally.fights).into());
        row.extend([standing, out, fled].map(|count| Cell::ratio(count, tally.fights)));
        row
    };
    let is_staged = scenario.is_a_day() || scenario.groups().any(|(_, group)| group.arrives() > 1);
    let absent = if is_staged { " One who never came to fight counts as standing." } else { "" };
    Table::new(
        "Losses",
        format!("The chance that someone is put out, and the average numbers at the end of a fight.{absent}"),
    )
    .column("side", "Side", Unit::Text)
    .column("loses_anyone", "Loses anyone", Unit::Rate)
    .column("standing", "Standing", Unit::Number)
    .column("out", "Out", Unit::Number)
    .column("fled", "Fled", Unit::Number)
    .rows([first, second].into_iter().enumerate().map(row))
}

fn fighters(scenario: &Scenario, roster: &[Member], tally: &Tally) -> Table {
    let note = format!("Harm done is {} per fight. Felled counts last blows per fight.", scenario.ruleset.spec().harm);
    Table::new("Fighters", note)
        .column("fighter", "Fighter", Unit::Text)
        .column("side", "Side", Unit::Text)
        .column("falls", "Falls", Unit::Rate)
        .column("flees", "Flees", Unit::Rate)
        .column("harm", "Harm done", Unit::Number)
        .column("felled", "Felled", Unit::Number)
        .rows(roster.iter().zip(&tally.fighters).map(|(member, fighter)| {
            vec![
                member.name.as_str().into(),
                scenario.side(member.group.side).name.as_str().into(),
                Estimate::rate(fighter.out, tally.fights).into(),
                Estimate::rate(fighter.fled, tally.fights).into(),
                Cell::ratio(fighter.harm, tally.fights),
                Cell::ratio(fighter.felled, tally.fights),
            ]
        }))
}

fn overkill(roster: &[Member], tally: &Tally) -> Table {
    let row = |(member, fighter): (&Member, &FighterTally)| {
        let parts = [fighter.harm - fighter.overkill, fighter.overkill].map(|harm| Cell::ratio(harm, tally.fights));
        std::iter::once(member.name.as_str().into()).chain(parts).collect()
    };
    Table::new("Overkill", "Harm done per fight, in two parts. Overkill is what went beyond putting a foe out.")
        .column("fighter", "Fighter", Unit::Text)
        .column("counted", "Harm that counted", Unit::Number)
        .column("overkill", "Overkill", Unit::Number)
        .rows(roster.iter().zip(&tally.fighters).map(row))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::engine::Simulation;

    #[test]
    fn the_harm_that_counts_is_at_most_what_the_foes_can_bear() {
        for thugs in [1, 2] {
            let sides = json!([{"fighters": [{"base": "knight"}]}, {"fighters": [{"base": "thug", "count": thugs}]}]);
            let result = Simulation::built_in(&json!({"system": "hack100", "sides": sides})).result_of(1, 500);
            let figure = |table: &str, column: usize| result.metrics[table].rows[0][column].value().unwrap();
            let (health, counted) = (10.0 * f64::from(thugs), figure("overkill", 1));
            assert!(counted <= health && counted >= health * result.sides[0].win_rate.value, "{counted}");
            assert!((counted + figure("overkill", 2) - figure("fighters", 4)).abs() < 1e-9);
        }
    }
}
