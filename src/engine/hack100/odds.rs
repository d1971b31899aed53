//! The exact odds of one attack, from playing it under every fall of the dice.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::attack;
use super::mechanics::Grade;
use super::plan::FightPlan;
use crate::engine::dice::{chance_that, every_roll};
use crate::engine::names::title_for;
use crate::engine::scenario::GroupId;
use crate::engine::table::{Cell, ChartKind, Unit};
use crate::engine::{Scenario, Table};

#[derive(Default)]
struct Odds {
    /// By the attack's grade: the chance of that grade, and of a hit with it.
    grades: [[f64; 2]; Grade::ALL.len()],
    miss: f64,
    /// The chance of a hit for each amount of damage.
    damage: BTreeMap<i32, f64>,
}

pub fn tables(plan: &FightPlan, scenario: &Scenario, attacker: GroupId, defender: GroupId) -> IndexMap<String, Table> {
    let groups = [attacker, defender].map(|id| id.index + id.side * scenario.sides[0].groups.len());
    let engagement = plan.opening(groups);
    let mut odds = Odds::default();
    every_roll(
        |dice| attack::resolve(plan, engagement, dice),
        |attack, chance| {
            let [rolled, hit] = &mut odds.grades[attack.roll.score.grade() as usize];
            *rolled += chance;
            if attack.hits {
                *hit += chance;
                *odds.damage.entry(attack.damage).or_default() += chance;
            } else {
                odds.miss += chance;
            }
        },
    );
    let health = engagement.profiles[1].starting_health();
    let [by, on] = [attacker, defender].map(|id| scenario.sides[id.side].groups[id.index].name());
    let summary = odds.summary(format!("One attack by {by} on {on}"), health);
    let tables = [("attack", summary), ("damage", odds.by_damage()), ("grades", odds.by_grade())];
    tables.into_iter().map(|(key, table)| (key.to_owned(), table)).collect()
}

/// Rounding can carry a sum of many chances a little past 0 or 1.
fn chance(sum: f64) -> Cell {
    Cell::Number(sum.clamp(0.0, 1.0) + 0.0)
}

impl Odds {
    fn at_least(&self, damage: i32) -> f64 {
        chance_that(self.damage.iter().map(|(&dealt, &chance)| (dealt >= damage, chance)).chain([(false, self.miss)]))
    }

    fn summary(&self, title: String, health: i32) -> Table {
        let mean = self.damage.iter().fold(0.0, |sum, (&damage, chance)| sum + f64::from(damage) * chance);
        let rows = [("Hits", 0), ("Does damage", 1), ("Puts the defender out", health)];
        Table::new(title, format!("The first attack of the fight. It does {mean:.2} damage on average."))
            .column("event", "The attack", Unit::Text)
            .column("chance", "Chance", Unit::Rate)
            .rows(rows.map(|(label, least)| vec![label.into(), chance(self.at_least(least))]))
    }

    fn by_damage(&self) -> Table {
        let miss = vec!["Miss".into(), chance(self.miss), Cell::Empty];
        let row = |(&damage, &exactly): (&i32, &f64)| {
            vec![damage.to_string().into(), chance(exactly), chance(self.at_least(damage))]
        };
        Table::new("Damage", "The chance of each amount, after armor.")
            .column("damage", "Damage", Unit::Text)
            .column("chance", "Chance", Unit::Rate)
            .column("at_least", "A hit for this or more", Unit::Rate)
            .chart(ChartKind::Bars, &["chance"])
            .rows(std::iter::once(miss).chain(self.damage.iter().map(row)))
    }

    fn by_grade(&self) -> Table {
        let row = |grade: Grade| {
            let [rolled, hit] = self.grades[grade as usize];
            vec![title_for(grade.name()).into(), chance(rolled), chance(hit)]
        };
        Table::new("Grades of the attack roll", "How often each grade is rolled, and how often it is rolled and hits.")
            .column("grade", "Attack roll", Unit::Text)
            .column("chance", "Rolled", Unit::Rate)
            .column("hits", "Rolled and hits", Unit::Rate)
            .chart(ChartKind::Bars, &["chance", "hits"])
            .rows(Grade::ALL.into_iter().rev().map(row))
    }
}
