//! The metrics that every system has.

use indexmap::IndexMap;

use crate::engine::stats::{Estimate, RoundTally};
use crate::engine::table::{Cell, ChartKind, Table, Unit};
use crate::engine::{Ending, Scenario, Tally};

/// The shared metrics, with the system's own among them.
pub fn around(own: IndexMap<String, Table>, scenario: &Scenario, tally: &Tally) -> IndexMap<String, Table> {
    let before = [
        ("outcomes", outcomes(scenario, tally)),
        ("fight_length", fight_length(scenario, tally)),
        ("standing", standing(scenario, tally)),
        ("rolls", rolls(scenario, tally)),
    ];
    let after = [("losses", losses(scenario, tally)), ("fighters", fighters(scenario, tally))];
    let keyed = |(key, table): (&str, Table)| (key.to_owned(), table);
    before.into_iter().map(keyed).chain(own).chain(after.into_iter().map(keyed)).collect()
}

fn outcomes(scenario: &Scenario, tally: &Tally) -> Table {
    let [first, second] = scenario.side_names();
    let row = |(label, ending): (&str, Ending)| {
        vec![label.into(), tally.count(ending).into(), Estimate::rate(tally.count(ending), tally.fights).into()]
    };
    Table::new("Outcomes", "A draw leaves nobody on either side. A timeout reaches the round limit.")
        .column("outcome", "Outcome", Unit::Text)
        .column("fights", "Fights", Unit::Count)
        .column("share", "Share", Unit::Rate)
        .chart(ChartKind::HorizontalBars, &["share"])
        .rows([first, second, "Draw", "Timeout"].into_iter().zip(Ending::ALL).map(row))
}

/// The rounds from the first to the last in which some fight ended.
fn rounds_played(tally: &Tally) -> impl Iterator<Item = (u64, &RoundTally)> {
    let longest = tally.rounds.iter().rposition(|round| round.endings != [0; 4]).unwrap_or_default();
    (0..).zip(&tally.rounds[..=longest]).skip(1)
}

fn fight_length(scenario: &Scenario, tally: &Tally) -> Table {
    let row = |(number, round): (u64, &RoundTally)| {
        std::iter::once(number.into()).chain(round.endings.map(|fights| Cell::ratio(fights, tally.fights))).collect()
    };
    Table::new("Fight length", "How much fights vary: the share of all fights that end in each round, by outcome.")
        .column("round", "Round", Unit::Count)
        .side_columns(scenario.side_names(), Unit::Rate)
        .column("draw", "Draw", Unit::Rate)
        .column("timeout", "Timeout", Unit::Rate)
        .chart(ChartKind::StackedBars, &["first", "second", "draw", "timeout"])
        .rows(rounds_played(tally).map(row))
}

fn standing(scenario: &Scenario, tally: &Tally) -> Table {
    let mut left = [0, 1].map(|side| u64::from(scenario.sides[side].head_count()) * tally.fights);
    let mut row = |number: u64, losses: [u64; 2]| {
        left = [left[0] - losses[0], left[1] - losses[1]];
        vec![number.into(), Cell::ratio(left[0], tally.fights), Cell::ratio(left[1], tally.fights)]
    };
    let start = row(0, [0, 0]);
    Table::new("Fighters standing", "The average after each round. A fight that is over keeps its last count.")
        .column("round", "Round", Unit::Count)
        .side_columns(scenario.side_names(), Unit::Number)
        .chart(ChartKind::Lines, &["first", "second"])
        .rows([start])
        .rows(rounds_played(tally).map(|(number, round)| row(number, round.losses)))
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
    let row = |(side, fighters): (usize, &[crate::engine::stats::FighterTally])| {
        let out: u64 = fighters.iter().map(|fighter| fighter.out).sum();
        let fled: u64 = fighters.iter().map(|fighter| fighter.fled).sum();
        let standing = fighters.len() as u64 * tally.fights - out - fled;
        let mut row = vec![scenario.sides[side].name.as_str().into()];
        row.push(Estimate::rate(tally.lost_anyone[side], tally.fights).into());
        row.extend([standing, out, fled].map(|count| Cell::ratio(count, tally.fights)));
        row
    };
    Table::new("Losses", "The chance that someone is put out, and the average numbers at the end of a fight.")
        .column("side", "Side", Unit::Text)
        .column("loses_anyone", "Loses anyone", Unit::Rate)
        .column("standing", "Standing", Unit::Number)
        .column("out", "Out", Unit::Number)
        .column("fled", "Fled", Unit::Number)
        .rows([first, second].into_iter().enumerate().map(row))
}

fn fighters(scenario: &Scenario, tally: &Tally) -> Table {
    let note = format!("Harm done is {} per fight. Felled counts last blows per fight.", scenario.ruleset.spec().harm);
    Table::new("Fighters", note)
        .column("fighter", "Fighter", Unit::Text)
        .column("side", "Side", Unit::Text)
        .column("falls", "Falls", Unit::Rate)
        .column("flees", "Flees", Unit::Rate)
        .column("harm", "Harm done", Unit::Number)
        .column("felled", "Felled", Unit::Number)
        .rows(scenario.roster().into_iter().zip(&tally.fighters).map(|(member, fighter)| {
            vec![
                member.name.into(),
                scenario.sides[member.side].name.as_str().into(),
                Estimate::rate(fighter.out, tally.fights).into(),
                Estimate::rate(fighter.fled, tally.fights).into(),
                Cell::ratio(fighter.harm, tally.fights),
                Cell::ratio(fighter.felled, tally.fights),
            ]
        }))
}
