//! Tournament: all against all, on the scenario's ground and under its rules. Each pair meets from both sides, so an
//! ambush or a side's tactics favour nobody.

mod entrants;
mod equilibrium;
mod splits;
mod standings;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::claims::{self, Judge, Reading, Share, list_note};
use super::result::Point;
use super::setup::blame;
use super::{Answer, Setup};
use crate::engine::ruleset::{WrittenRule, name_of};
use crate::engine::scenario::GroupId;
use crate::engine::stats::Estimate;
use crate::engine::table::{Cell, ChartKind, Table, Unit};
use crate::engine::{Change, Simulation};
use crate::jobs::{RunError, Sums};
use entrants::Entrant;
pub(super) use splits::is_split;
use standings::{Score, Standings};

const MOST_CYCLES_TOLD: usize = 5;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TournamentRequest)]
pub struct Request {
    #[schema(value_type = Object)]
    pub scenario: Value,
    /// Library keys, or fighters as a scenario writes them. With none, `fighter` enters once for each of `values`.
    #[serde(default)]
    pub fighters: Vec<Value>,
    /// The scenario's first by default.
    pub fighter: Option<GroupId>,
    /// The key of the fighter's or its side's field to vary, such as `tactics` or `abilities`, or `actions` for every
    /// split of the mode's. By default, its first kind of gear.
    pub vary: Option<String>,
    /// By default, every choice from the eras that the fight uses.
    #[serde(default)]
    pub values: Vec<Value>,
}

pub(super) fn run(setup: &Setup<'_>, request: &Request) -> Result<Answer, RunError> {
    let (entrants, mut notes) = entrants::of(setup, request)?;
    let ground = setup.sides_by_place();
    let changes = Vec::from_iter(meetings(entrants.len()))
        .into_iter()
        .map(|(first, second)| meeting(&ground, &entrants[first], &entrants[second]));
    let simulations: Result<Vec<_>, _> = setup.variants(changes)?.into_iter().collect();
    let simulations = simulations.map_err(|problems| blame("fighters", problems, &[]))?;
    notes.extend(list_note("These abilities are switched off, and do nothing", &abilities_off(&simulations)));
    let titles: Vec<String> = meetings(entrants.len())
        .map(|(first, second)| format!("{} v {}", entrants[first].name, entrants[second].name))
        .collect();
    setup.study(
        simulations,
        Vec::new(),
        |place| Some(titles[place].clone()),
        |played| answer(&entrants, &ground, played.sums).notes(notes.clone()),
    )
}

fn abilities_off(simulations: &[Arc<Simulation>]) -> Vec<&str> {
    let used = simulations.iter().flat_map(|it| it.scenario().written_rules());
    let off = used.filter(|(rule, record, _)| matches!(rule, WrittenRule::Ability(_)) && record["enabled"] != true);
    off.map(|(_, record, _)| name_of(record)).collect::<IndexSet<_>>().into_iter().collect()
}

/// Every ordered pair, in the order of the study's variants.
fn meetings(entrants: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..entrants).flat_map(move |first| (0..entrants).filter(move |&it| it != first).map(move |second| (first, second)))
}

fn variant_of(first: usize, second: usize, entrants: usize) -> usize {
    first * (entrants - 1) + second - usize::from(second > first)
}

fn meeting(ground: &[Change], first: &Entrant, second: &Entrant) -> Vec<Change> {
    [ground.to_vec(), first.on_side(0), second.on_side(1)].concat()
}

fn answer(entrants: &[Entrant], ground: &[Change], sums: &Sums) -> Answer {
    let count = entrants.len();
    let score = |first, second| Score::of(&sums.figures(variant_of(first, second, count)), sums.fights);
    let standings = Standings::new(count, score, sums.fights, Judge::of(sums, count * (count - 1) / 2));
    let ratings = standings.ratings();
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&one, &other| standings.overall(other).value.total_cmp(&standings.overall(one).value));

    let name = |entrant: usize| entrants[entrant].name.as_str();
    let cycles = standings.cycles();
    let told = |cycle: &Vec<usize>| {
        let rest: Vec<&str> = cycle[1..].iter().chain(&cycle[..1]).map(|&it| name(it)).collect();
        format!("A cycle: {} beats {}.", name(cycle[0]), rest.join(", which beats "))
    };
    let never_best: Vec<&str> = order.iter().filter(|&&it| standings.is_never_best(it)).map(|&it| name(it)).collect();
    let of_cycles = if cycles.is_empty() { "No cycle shows." } else { "Some choices beat each other in a cycle." };
    let scores =
        Vec::from_iter((0..count).map(|it| Reading { label: name(it).to_owned(), figure: standings.overall(it) }));
    let headline = claims::head_to_head(Judge::of(sums, 1), &scores, |one, other| standings.beats(one, other));
    // Among equals any mix is as good as another, and the solver's would be a whim.
    let has_a_gap = meetings(count).any(|(one, other)| standings.beats(one, other));
    let mix: Vec<Share<'_>> = standings
        .mix()
        .iter()
        .filter(|_| has_a_gap)
        .flat_map(|shares| order.iter().map(|&it| (name(it), shares[it])))
        .collect();
    let dominant = order.iter().find(|&&it| standings.dominates(it)).map(|&it| name(it));
    let no_place: Vec<&str> = mix.iter().filter(|it| it.1.is_none() && dominant.is_none()).map(|it| it.0).collect();
    let finding = [Some(headline), claims::dominance(dominant, &mix), Some(of_cycles.to_owned())];
    let mut answer = Answer::new(finding.into_iter().flatten().collect::<Vec<_>>().join(" "))
        .notes(list_note("No place in the mix", &no_place))
        .notes(cycles.iter().take(MOST_CYCLES_TOLD).map(told))
        .notes(list_note("Never the best choice against any opponent", &never_best))
        .table("ratings", ratings_table(&standings, &order, entrants, &ratings))
        .table("matrix", matrix(&order, entrants, sums));
    answer.tables.extend((!mix.is_empty()).then(|| ("equilibrium".to_owned(), mix_table(&mix))));
    answer.points.extend(meetings(count).map(|(row, column)| Point {
        table: "matrix".to_owned(),
        row,
        column: Some(column_key(column)),
        changes: meeting(ground, &entrants[order[row]], &entrants[order[column]]),
    }));
    answer
}

fn ratings_table(standings: &Standings, order: &[usize], entrants: &[Entrant], ratings: &[Estimate]) -> Table {
    let note = "The score is the share of fights won from either side, with draws and timeouts as halves. The rating is \
                on the Elo scale: 200 more wins three fights in four, and its least and most are a 95% interval. Wins and losses count only opponents where the \
                run can tell, allowing for how many pairs met.";
    let row = |&entrant: &usize| {
        let beaten = order.iter().filter(|&&other| standings.beats(entrant, other)).count() as u64;
        let lost = order.iter().filter(|&&other| standings.beats(other, entrant)).count() as u64;
        let name = entrants[entrant].name.as_str();
        vec![
            name.into(),
            standings.overall(entrant).into(),
            ratings[entrant].value.round().into(),
            beaten.into(),
            lost.into(),
            ratings[entrant].low.floor().into(),
            ratings[entrant].high.ceil().into(),
        ]
    };
    Table::new("Standings", note)
        .column("entrant", "Entrant", Unit::Text)
        .column("score", "Score", Unit::Rate)
        .column("rating", "Rating", Unit::Count)
        .column("beats", "Beats", Unit::Count)
        .column("loses_to", "Loses to", Unit::Count)
        .column("rating_low", "Rating at least", Unit::Count)
        .column("rating_high", "Rating at most", Unit::Count)
        .chart(ChartKind::HorizontalBars, &["score"])
        .rows(order.iter().map(row))
}

fn mix_table(mix: &[Share<'_>]) -> Table {
    let note = "Picking at random by these shares scores at least a half against every entrant, so no choice exploits it. \
                An entrant has no place if every mix that fits the figures beats it.";
    let row = |&(name, share): &Share<'_>| {
        let place = share.map_or("None", |share| if share.low > 0.0 { "In the mix" } else { "Cannot be told" });
        vec![name.into(), share.map_or(Cell::Number(0.0), Cell::from), place.into()]
    };
    let table = Table::new("The mix that cannot be exploited", note)
        .column("entrant", "Entrant", Unit::Text)
        .column("share", "Share", Unit::Rate)
        .column("place", "Place", Unit::Text)
        .rows(mix.iter().map(row));
    let is_mixed = mix.iter().filter(|it| it.1.is_some()).count() > 1;
    if is_mixed { table.chart(ChartKind::HorizontalBars, &["share"]) } else { table }
}

fn matrix(order: &[usize], entrants: &[Entrant], sums: &Sums) -> Table {
    let keys: Vec<String> = (0..order.len()).map(column_key).collect();
    let note = "How often the row, as the first side, wins against the column. Draws are not wins, so even the better \
                of two can be under 50%.";
    let mut table = Table::new("Who beats whom", note)
        .column("entrant", "Entrant", Unit::Text)
        .chart(ChartKind::HeatMap, &keys.iter().map(String::as_str).collect::<Vec<_>>());
    for (key, &entrant) in keys.iter().zip(order) {
        table = table.column(key, &entrants[entrant].name, Unit::Rate);
    }
    table.rows(order.iter().map(|&first| {
        let win_rate = |second| sums.figures(variant_of(first, second, order.len())).win_rate.into();
        let cells = order.iter().map(|&second| if first == second { Cell::Empty } else { win_rate(second) });
        [entrants[first].name.as_str().into()].into_iter().chain(cells).collect()
    }))
}

fn column_key(place: usize) -> String {
    format!("against_{place}")
}
