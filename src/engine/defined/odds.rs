//! The odds of one action, from playing it under every fall of the dice.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::branching::Branching;
use super::fight::Fight;
use super::hooks::At;
use super::plan::GamePlan;
use super::reports::{self, Sum};
use crate::engine::dice::chance_that;
use crate::engine::fight::{Contest, Who};
use crate::engine::log::Status;
use crate::engine::scenario::GroupId;
use crate::engine::table::{Cell, ChartKind, Unit};
use crate::engine::{Scenario, Table};

/// The steps of the machine that finding odds may take.
const MOST_STEPS: f64 = 2e8;
const MOST_WAYS: f64 = 5e5;

/// One way in which the action can go.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Way {
    pub harm: i32,
    pub is_out: bool,
    /// Whether it counted `hits`, in a game that does.
    pub hits: Option<bool>,
    /// Whether each of the game's rolls that can succeed did so.
    pub successes: Vec<bool>,
}

#[derive(Default)]
pub struct Odds {
    pub ways: BTreeMap<Way, f64>,
    /// What each of the program's counters gains, on average.
    counts: Vec<f64>,
    /// The most that a chance is off by, 19 times in 20. It is 0 where every fall was played.
    pub precision: f64,
}

pub fn attack_odds(
    plan: &GamePlan,
    scenario: &Scenario,
    attacker: GroupId,
    defender: GroupId,
) -> IndexMap<String, Table> {
    let roster = scenario.roster();
    let pair = [attacker, defender].map(|id| Who::at(roster.iter().position(|it| it.group == id).unwrap_or_default()));
    let odds = Odds::of(plan, pair);
    let [by, on] = [attacker, defender].map(|id| scenario.sides[id.side].groups[id.index].name());
    let tables = [("attack", odds.summary(plan, format!("One attack by {by} on {on}"))), ("damage", odds.by_harm())];
    let mean = |sum: &Sum<'_>| sum.places(&plan.program).into_iter().map(|place| odds.counts[place]).sum::<f64>();
    let cell = |part: &Sum<'_>, whole: Option<&Sum<'_>>| match whole.map_or(1.0, mean) {
        0.0 => Cell::Empty,
        whole => (mean(part) / whole).into(),
    };
    let own = reports::tables(&plan.game.file.reports, scenario, true, cell);
    tables.into_iter().map(|(key, table)| (key.to_owned(), table)).chain(own).collect()
}

fn judged_rolls(plan: &GamePlan) -> impl Iterator<Item = (&str, &str)> {
    plan.program.made_rolls().filter(|roll| roll.2).map(|(name, label, _)| (name, label))
}

impl Odds {
    pub fn of(plan: &GamePlan, pair: [Who; 2]) -> Self {
        let cost = [At::Action, At::PhaseEnd, At::BeforeFall].map(|at| plan.program.routines(at as usize).cost as f64);
        let cost: f64 = cost.iter().sum();
        let size = plan.program.state_size() + plan.program.counters() / 8 + plan.head_counts[0] + plan.head_counts[1];
        let most_ways = MOST_WAYS.min(MOST_STEPS / (cost + size as f64));
        let exact = Self::playing(plan, pair, 0.0, most_ways as usize / 8);
        exact.or_else(|| Self::playing(plan, pair, 2.0 / most_ways, usize::MAX)).unwrap_or_default()
    }

    /// Ways less likely than `least_chance` are sampled. It gives none if there are more than `most_ways`.
    fn playing(plan: &GamePlan, [attacker, defender]: [Who; 2], least_chance: f64, most_ways: usize) -> Option<Self> {
        let mut fight = Fight::new(plan, &plan.program, Branching::new(&plan.program, least_chance), ());
        fight.field.arena.reset();
        fight.reset();
        fight.field.arena.round = 1;
        fight.open_round();
        let (start, hurt) = (fight.machine.state.clone(), fight.value(At::Hurt as usize, defender));
        let (mut ways, mut counts) = (BTreeMap::new(), vec![0.0; plan.program.counters()]);
        let hits = plan.program.counts_of("hits", fight.field.arena.roster.side_of(attacker));
        fight.field.arena.dice.start();
        let rolls: Vec<&str> = judged_rolls(plan).map(|roll| roll.0).collect();
        for _ in 0..most_ways {
            fight.machine.state.copy_from_slice(&start);
            fight.machine.counters.fill(0);
            fight.field.leaving.clear();
            let actions = fight.value(At::Actions as usize, attacker);
            fight.act(attacker, defender, actions.max(1));
            fight.raise(At::PhaseEnd, attacker, None);
            let harm = fight.value(At::Hurt as usize, defender).saturating_sub(hurt).max(0);
            let falls = fight.field.leaving.iter().find(|it| it.who == defender && it.status == Status::Out);
            let is_out = falls.map(|it| it.by).is_some_and(|by| !fight.stops_the_fall(defender, by));
            let succeeded =
                |name: &&str| plan.program.rolled(&fight.machine.counters, name).iter().any(|side| side[1] > 0);
            let way = Way {
                successes: rolls.iter().map(succeeded).collect(),
                hits: hits.clone().map(|cells| fight.machine.counters[cells].iter().any(|&count| count > 0)),
                is_out,
                harm,
            };
            let dice = &mut fight.field.arena.dice;
            *ways.entry(way).or_default() += dice.chance();
            counts
                .iter_mut()
                .zip(&fight.machine.counters)
                .for_each(|(mean, &count)| *mean += count as f64 * dice.chance());
            if !dice.next_way() {
                return Some(Self { ways, counts, precision: dice.precision() });
            }
        }
        None
    }

    pub fn chance(&self, test: impl Fn(&Way) -> bool) -> f64 {
        chance_that(self.ways.iter().map(|(way, &chance)| (test(way), chance)))
    }

    fn counts_hits(&self) -> bool {
        self.ways.keys().any(|way| way.hits.is_some())
    }

    fn summary(&self, plan: &GamePlan, title: String) -> Table {
        let mean: f64 = self.ways.iter().map(|(way, chance)| f64::from(way.harm) * chance).sum();
        let points = (self.precision * 100_000.0).ceil() / 1000.0;
        let precision = match self.precision {
            0.0 => String::new(),
            _ => format!(" The rarest falls of the dice were sampled, so each chance is within {points} points."),
        };
        let note = format!(
            "The first action of the fight, with any dice rolled before it at their middle faces. It does {mean:.2} damage on average.{precision}"
        );
        let rolls = judged_rolls(plan)
            .enumerate()
            .map(|(place, (_, label))| (format!("{label} succeeds"), self.chance(|way| way.successes[place])));
        let results = [
            ("Does damage", self.chance(|way| way.harm > 0)),
            ("Puts the defender out", self.chance(|way| way.is_out)),
        ];
        let hits = self.counts_hits().then(|| ("Hits", self.chance(|way| way.hits == Some(true))));
        let rows = hits
            .into_iter()
            .chain(results)
            .map(|(label, chance)| (label.to_owned(), chance))
            .chain(rolls.filter(|roll| roll.1 > 0.0));
        Table::new(title, note)
            .column("event", "The attack", Unit::Text)
            .column("chance", "Chance", Unit::Rate)
            .rows(rows.map(|(label, chance)| vec![label.into(), chance.into()]))
    }

    fn by_harm(&self) -> Table {
        let lands = |way: &Way| way.hits != Some(false) || way.harm > 0;
        let mut amounts: Vec<i32> = self.ways.keys().filter(|way| lands(way)).map(|way| way.harm).collect();
        let miss = self.counts_hits().then(|| vec!["Miss".into(), self.chance(|way| !lands(way)).into(), Cell::Empty]);
        amounts.dedup();
        // Exploding dice have a long tail, which the last row holds.
        let shown = amounts.iter().take(100).take_while(|&&harm| self.chance(|way| way.harm >= harm) >= 1e-4).count();
        let row = |(place, &harm): (usize, &i32)| {
            let (at_least, is_tail) =
                (self.chance(|way| lands(way) && way.harm >= harm), place + 1 == shown && shown < amounts.len());
            let (label, exactly) = if is_tail {
                (format!("{harm} or more"), at_least)
            } else {
                (harm.to_string(), self.chance(|way| lands(way) && way.harm == harm))
            };
            vec![Cell::from(label), exactly.into(), at_least.into()]
        };
        Table::new("Damage", "The chance of each amount that the defender's tracks lose.")
            .column("damage", "Damage", Unit::Text)
            .column("chance", "Chance", Unit::Rate)
            .column("at_least", if self.counts_hits() { "A hit for this or more" } else { "This or more" }, Unit::Rate)
            .chart(ChartKind::Bars, &["chance"])
            .rows(miss)
            .rows(amounts[..shown].iter().enumerate().map(row))
    }
}
