//! The exact odds of one attack, found by playing the fight's own attack code over every fall of the dice.

use indexmap::IndexMap;
use serde_json::json;

use super::fight::{Enumerated, Fight, OneAttack};
use super::plan::FightPlan;
use super::rules::core::OUT;
use crate::engine::dice::{Edge, chance_that, every_roll};
use crate::engine::scenario::{Group, GroupId};
use crate::engine::table::{Cell, ChartKind, Unit};
use crate::engine::{Change, Scenario, Table};

pub fn attack_odds(
    plan: &FightPlan,
    scenario: &Scenario,
    attacker: GroupId,
    defender: GroupId,
) -> IndexMap<String, Table> {
    let name = |id: GroupId| scenario.sides[id.side].groups[id.index].name();
    let duels = [false, true].map(|luck| duel(scenario, [attacker, defender], luck));
    let [without, with] =
        duels.each_ref().map(|duel| duel.as_ref().map_or_else(Vec::new, |it| every_attack(it, attacker.side)));
    let arms = duels[0].as_ref().map_or_else(String::new, |duel| weapon_and_distance(duel, attacker.side));
    let row = |label: &str, test: &dyn Fn(&OneAttack) -> bool| {
        let chance = |all: &[(OneAttack, f64)]| chance_that(all.iter().map(|(attack, chance)| (test(attack), *chance)));
        vec![label.into(), Cell::Number(chance(&without)), Cell::Number(chance(&with))]
    };
    let table = |title: String, note: &str| {
        Table::new(title, note)
            .column("result", "Result", Unit::Text)
            .column("without_luck", "Without luck", Unit::Rate)
            .column("with_luck", "With luck", Unit::Rate)
    };
    let steps = table(
        format!("One attack by {} ({arms}) on {}", name(attacker), name(defender)),
        "Exact. It is one attack with the weapon in hand, in round 1, with nobody else near. Superiority counts it \
         against all of the defender's defense actions. With luck, each has the luck on its sheet.",
    )
    .rows([
        row("Hits", &|attack| attack.hit),
        row("Wounds", &|attack| attack.marked != 0),
        row("Puts out", &|attack| attack.marked == OUT),
    ]);
    let results = table("What the attack does".to_owned(), "Exact. The rows add up to 100%.")
        .chart(ChartKind::Bars, &["without_luck", "with_luck"])
        .rows([row("Misses", &|attack| !attack.hit), row("No wound", &|attack| attack.hit && attack.marked == 0)])
        .rows(plan.rules.core.wound_results().map(|(name, mask)| row(&name, &|attack| attack.marked & mask != 0)));
    [("attack", steps), ("results", results), ("curves", curves())].map(|(key, table)| (key.to_owned(), table)).into()
}

/// The plan of the same scenario with only one fighter of each of two groups.
fn duel(scenario: &Scenario, groups: [GroupId; 2], luck: bool) -> Option<FightPlan> {
    let mut duel = scenario.clone();
    duel.ruleset = duel.ruleset.with_changes(&[Change::new("rules.luck", json!(luck))]).ok()?;
    for id in groups {
        duel.sides[id.side].groups = vec![Group { count: 1, ..scenario.sides[id.side].groups[id.index].clone() }];
    }
    FightPlan::new(&duel).ok()
}

fn weapon_and_distance(duel: &FightPlan, attacking_side: usize) -> String {
    match Fight::<Enumerated>::new(duel, Default::default(), ()).come_into_range(attacking_side) {
        (weapon, 0) => weapon.name.clone(),
        (weapon, distance) => format!("{}, distance {distance}", weapon.name),
    }
}

/// Each different thing that the attack can do, with its chance.
fn every_attack(duel: &FightPlan, attacking_side: usize) -> Vec<(OneAttack, f64)> {
    let mut chances: IndexMap<OneAttack, f64> = IndexMap::new();
    let mut fight = Fight::<Enumerated>::new(duel, Default::default(), ());
    every_roll(
        |dice| {
            std::mem::swap(dice, &mut fight.arena.dice);
            let attack = fight.one_attack(attacking_side);
            std::mem::swap(dice, &mut fight.arena.dice);
            attack
        },
        |attack, chance| *chances.entry(attack).or_default() += chance,
    );
    chances.into_iter().collect()
}

fn curves() -> Table {
    let edges = [Edge::Plain, Edge::Highest, Edge::Lowest];
    let row = |natural: u8| {
        let exactly = edges.map(|edge| edge.chance_of(natural));
        let at_least = edges.map(|edge| chance_that((3..=18).map(|sum| (sum >= natural, edge.chance_of(sum)))));
        std::iter::once(f64::from(natural)).chain(exactly).chain(at_least).map(Cell::Number).collect()
    };
    Table::new("The dice", "The chance of each result, and of that result or more.")
        .column("result", "Result", Unit::Count)
        .column("plain", "3d6", Unit::Rate)
        .column("best", "Best three of 4d6", Unit::Rate)
        .column("worst", "Worst three of 4d6", Unit::Rate)
        .column("plain_or_more", "3d6, or more", Unit::Rate)
        .column("best_or_more", "Best three, or more", Unit::Rate)
        .column("worst_or_more", "Worst three, or more", Unit::Rate)
        .chart(ChartKind::Lines, &["plain", "best", "worst"])
        .rows((3..=18).map(row))
}

#[cfg(test)]
mod tests {
    use crate::engine::scenario::GroupId;
    use crate::engine::three_d6::script::*;

    fn opening(shooter: &serde_json::Value) -> (String, f64) {
        let simulation = scene(with(archer(), shooter), dummy()).apart(5).simulation();
        let table = &simulation.attack_odds(GroupId { side: 0, index: 0 }, 0).unwrap()["attack"];
        (table.title.clone(), table.rows[0][1].value().unwrap())
    }

    #[test]
    fn they_name_the_weapon_that_is_used_and_the_distance() {
        assert!(opening(&json!({})).0.ends_with("distance 3) on B"));
        assert_eq!(opening(&json!({"ammo": 0, "sidearm": "dagger"})).0, "One attack by A (Dagger) on B");
    }

    #[test]
    fn what_is_certain_has_a_chance_of_exactly_one() {
        let at_least_three = &super::curves().rows[0][4..];
        assert!(at_least_three.iter().all(|cell| cell.value() == Some(1.0)), "{at_least_three:?}");
    }

    #[test]
    fn a_shooter_with_no_ammunition_cannot_hit() {
        assert!(opening(&json!({})).1 > 0.1 && opening(&json!({"ammo": 0})).1 == 0.0);
    }
}
