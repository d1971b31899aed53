//! The game's own metrics. An era's table appears only in fights that use it.

use indexmap::IndexMap;

use super::counters::{Counter, LISTED, SLOTS, box_slot};
use super::era;
use super::plan::FightPlan;
use crate::engine::stats::{Estimate, Moments};
use crate::engine::table::{Cell, ChartKind, Unit};
use crate::engine::{Scenario, Table, Tally};

pub fn metrics(plan: &FightPlan, scenario: &Scenario, tally: &Tally) -> IndexMap<String, Table> {
    let sides = scenario.side_names();
    let mut tables =
        IndexMap::from([("rates".to_owned(), rates(sides, tally)), ("wounds".to_owned(), wounds(plan, sides, tally))]);
    if plan.rules.zones.is_some() {
        tables.insert("contact".to_owned(), contact(tally));
    }
    for era in era::all().into_iter().filter(|era| plan.eras.contains(&era.key)) {
        let listed = LISTED.iter().filter(|listed| listed.1 == era.key);
        let rows = listed.map(|&(counter, _, label)| {
            by_side(label, |side| Cell::ratio(tally.counters[counter.slot(side)], tally.fights))
        });
        let table = Table::new(era.title, "Each side's average per fight.").column("event", "Per fight", Unit::Text);
        tables.insert(era.key.to_owned(), table.side_columns(sides, Unit::Number).rows(rows));
    }
    tables.extend(plan.written.program.metrics(sides, &tally.counters[SLOTS..], tally.fights));
    tables
}

fn by_side(label: &str, cell: impl Fn(usize) -> Cell) -> Vec<Cell> {
    vec![label.into(), cell(0), cell(1)]
}

fn rates(sides: [&str; 2], tally: &Tally) -> Table {
    let count = |counter: Counter, side| tally.counters[counter.slot(side)];
    let rolls =
        |failed: Counter, side| [false, true].map(|success| tally.counters[failed.slot_of_result(side, success)]);
    let rate =
        |label, part, failed| by_side(label, |side| Cell::ratio(count(part, side), rolls(failed, side).iter().sum()));
    let note = "Shares of each side's own rolls, over all fights. A hit is a successful attack that no Defense Save \
                stopped; one area attack can make several.";
    Table::new("Hit, save and wound rates", note)
        .column("roll", "Roll", Unit::Text)
        .side_columns(sides, Unit::Rate)
        .rows([
            rate("Attack checks that succeed", Counter::AttacksMade, Counter::AttacksFailed),
            rate("Hits per attack check", Counter::Hits, Counter::AttacksFailed),
            rate("Defense Saves that succeed", Counter::DefensesMade, Counter::DefensesFailed),
            rate("Toughness saves that fail", Counter::ToughnessFailed, Counter::ToughnessFailed),
        ])
}

fn wounds(plan: &FightPlan, sides: [&str; 2], tally: &Tally) -> Table {
    let row = |(name, mask): (String, u64)| {
        let bits = || (0..64).filter(move |bit| mask >> bit & 1 == 1);
        by_side(&name, |side| Cell::ratio(bits().map(|bit| tally.counters[box_slot(side, bit)]).sum(), tally.fights))
    };
    Table::new("Wounds by level", "The boxes that each side has marked on it in an average fight, after spillover.")
        .column("level", "Level", Unit::Text)
        .side_columns(sides, Unit::Number)
        .chart(ChartKind::Bars, &["first", "second"])
        .rows(plan.rules.core.wound_results().map(row))
}

fn contact(tally: &Tally) -> Table {
    let count = |counter: Counter| tally.counters[counter.slot(0)];
    let fights = count(Counter::Contacts);
    let rounds = Moments { sum: count(Counter::ContactRounds), squares: count(Counter::ContactRoundsSquared).into() };
    let round = if fights == 0 { Cell::Empty } else { rounds.mean(fights).into() };
    Table::new("Rounds to contact", "The round in which the sides are first engaged, among the fights where they are.")
        .column("event", "Event", Unit::Text)
        .column("share", "Share of fights", Unit::Rate)
        .column("round", "Average round", Unit::Number)
        .rows([vec!["The sides meet".into(), Estimate::rate(fights, tally.fights).into(), round]])
}
