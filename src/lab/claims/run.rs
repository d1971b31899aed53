//! The sentence of a single run, and that of exact odds.

use super::{Judge, sentences};
use crate::engine::figures::{self, Figure};
use crate::engine::round_odds::RoundOdds;
use crate::engine::stats::Estimate;
use crate::engine::table::{Cell, Table, Unit};
use crate::engine::{RunResult, names};
use crate::jobs::balance_of;

const MOST_CHANCES_TOLD: usize = 4;

/// "Kaveh wins 68.2% ± 0.3 of fights, in 4.9 rounds."
pub fn run(result: &RunResult) -> String {
    let [first, second] = &result.sides;
    let leader = if second.wins > first.wins { second } else { first };
    let length = format!("{} rounds", figures::rough(result.rounds.mean));
    let of = if result.encounters.is_empty() { "fights" } else { "days" };
    let share = |count, rate| share(count, rate, result.trials, of);
    let (how, count, rate) = if result.timeouts > result.draws {
        ("reach the round limit", result.timeouts, result.timeout_rate)
    } else {
        ("are draws", result.draws, result.draw_rate)
    };
    let undecided = format!("{} {how}", share(count, rate));
    if leader.wins == 0 {
        return format!("Nobody wins: {undecided}, in {length}.");
    }
    let verb = if leader.fighters > 1 { "win" } else { "wins" };
    let wins = share(leader.wins, leader.win_rate);
    let is_clear = Judge::BY_INTERVALS.ahead(balance_of([first.wins, second.wins])).is_some();
    sentences([
        Some(format!("{} {verb} {wins}, in {length}.", names::closed(&leader.name))),
        (count > leader.wins).then(|| format!("But {undecided}.")),
        (!is_clear).then(|| "This run cannot tell which side is the stronger.".to_owned()),
        result.risk.filter(|_| first.fighters > 1).map(|risk| {
            let fights = (risk.anyone_falls.value * result.trials as f64).round() as u64;
            format!("At least one of {} falls in {}.", names::closed(&first.name), share(fights, risk.anyone_falls))
        }),
    ])
}

/// Near none or all, the count says more than the interval does.
fn share(count: u64, rate: Estimate, trials: u64, of: &str) -> String {
    let figure = Figure::of(Unit::Rate, &rate.into());
    if figures::is_lopsided(rate) {
        format!("{} of {of} ({} of {})", figure.value, figures::count(count), figures::count(trials))
    } else {
        format!("{figure} of {of}")
    }
}

/// What the attacker's whole round does.
pub fn round_odds(round: &RoundOdds) -> String {
    let [attacker, defender] = [&round.attacker, &round.defender].map(|name| names::closed(name));
    let attacks = match round.attacks() {
        [_, 0] => return format!("In the first round, {attacker} makes no attack on {defender}."),
        [fewest, most] if fewest == most => names::counted(most as i64, "attack"),
        [_, most] => format!("up to {}", names::counted(most as i64, "attack")),
    };
    let chances = [round.hits_per_attack(), round.chance(|it| it.wounds), round.chance(|it| it.puts_out)];
    let [hits, wounds, puts_out] = chances.map(|chance| figures::figure(Unit::Rate, &chance));
    format!(
        "In the first round, {attacker} makes {attacks} on {defender}, and {hits} of attacks hit. That round wounds \
         {defender} {wounds} of the time, and puts {defender} out {puts_out} of the time."
    )
}

/// The table's title names the attack, its rows are what that may do, and its second column is the chance of each.
/// If it has further columns, the second one's label is the condition under which its chances hold.
pub fn odds(table: &Table) -> String {
    let unit = table.columns.get(1).map_or(Unit::Rate, |column| column.unit);
    let told = |row: &Vec<Cell>| match &row[..] {
        [Cell::Text(deed), chance, ..] => Some(format!("{} {}", deed.to_lowercase(), figures::value(unit, chance))),
        _ => None,
    };
    let deeds: Vec<String> = table.rows.iter().filter_map(told).take(MOST_CHANCES_TOLD).collect();
    let condition = match &table.columns[..] {
        [_, first, _, ..] => format!(", {}", first.label.to_lowercase()),
        _ => String::new(),
    };
    format!("{} {} of the time{condition}.", table.title, names::listed(&deeds))
}
