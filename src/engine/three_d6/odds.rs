//! The exact odds of one attack and of one round, found by playing the fight's own code over every fall of the dice.

use indexmap::IndexMap;
use serde_json::json;

use super::fight::{Enumerated, Fight, Full, OneAttack};
use super::plan::FightPlan;
use super::rules::core::OUT;
use crate::engine::dice::{Edge, EnumeratingDice, Pool, SeededDice, chance_that, every_roll_up_to};
use crate::engine::round_odds::RoundOdds;
use crate::engine::scenario::{Group, GroupId};
use crate::engine::table::{Cell, ChartKind, Unit};
use crate::engine::{Change, Scenario, Table};

/// Past so many ways for a plain attack to go, it is sampled instead, this many times. Costly rules lower both.
const MOST_WAYS: u64 = 3_000_000;
const SAMPLES: u64 = 200_000;
const STEPS_OF_AN_ATTACK: u64 = 2_000;

pub fn attack_odds(
    plan: &FightPlan,
    scenario: &Scenario,
    attacker: GroupId,
    defender: GroupId,
) -> IndexMap<String, Table> {
    let name = |id: GroupId| scenario.sides[id.side].groups[id.index].name();
    let duels =
        [false, true].map(|luck| duel(scenario, [attacker, defender], &[Change::new("rules.luck", json!(luck))]));
    let [(without, sampled), (with, sampled_with_luck)] =
        duels.each_ref().map(|duel| duel.as_ref().map(|it| every_attack(it, attacker.side)).unwrap_or_default());
    let method = match sampled.into_iter().chain(sampled_with_luck).min() {
        None => "Exact.".to_owned(),
        Some(samples) => {
            let points = (9800.0 / (samples as f64).sqrt()).ceil() / 100.0;
            format!(
                "Sampled, as the dice can fall in too many ways: each chance is within {points} points, 19 times in 20."
            )
        }
    };
    let arms = duels[0].as_ref().map_or_else(String::new, |duel| weapon_and_distance(duel, attacker.side));
    let row = |label: &str, test: &dyn Fn(&OneAttack) -> bool| {
        let chance = |all: &[(OneAttack, f64)]| chance_that(all.iter().map(|(attack, chance)| (test(attack), *chance)));
        vec![label.into(), Cell::Number(chance(&without)), Cell::Number(chance(&with))]
    };
    let table = |title: String, note: &str| {
        Table::new(title, format!("{method} {note}"))
            .column("result", "Result", Unit::Text)
            .column("without_luck", "Without luck", Unit::Rate)
            .column("with_luck", "With luck", Unit::Rate)
    };
    let steps = table(
        format!("One attack by {} ({arms}) on {}", name(attacker), name(defender)),
        "It is one attack with the weapon in hand, in round 1, with nobody else near. Superiority counts it \
         against all of the defender's defense actions. With luck, each has the luck on its sheet.",
    )
    .rows([
        row("Hits", &|attack| attack.hit),
        row("Wounds", &|attack| attack.marked != 0),
        row("Puts out", &|attack| attack.marked == OUT && !attack.is_survived),
    ]);
    let results = table("What the attack does".to_owned(), "The rows add up to 100%.")
        .chart(ChartKind::Bars, &["without_luck", "with_luck"])
        .rows([
            row("Misses", &|attack| !attack.hit && attack.marked == 0),
            row("No wound", &|attack| attack.hit && attack.marked == 0),
        ])
        .rows(
            plan.rules
                .core
                .wound_results()
                .map(|(name, mask)| row(&name, &|attack| attack.marked & mask != 0 && !attack.is_survived)),
        )
        .rows(
            without
                .iter()
                .chain(&with)
                .any(|it| it.0.is_survived)
                .then(|| row("Out, but the fall is cancelled", &|attack| attack.is_survived)),
        );
    [("attack", steps), ("results", results), ("curves", curves(plan.rules.chain.dice))]
        .map(|(key, table)| (key.to_owned(), table))
        .into()
}

pub fn round_odds(scenario: &Scenario, attacker: GroupId, defender: GroupId) -> Option<RoundOdds> {
    let duel = duel(scenario, [attacker, defender], &[])?;
    let [by, on] = [attacker, defender].map(|id| scenario.sides[id.side].groups[id.index].name());
    let names = [format!("{by} ({})", weapon_and_distance(&duel, attacker.side)), on.to_owned()];
    let mut counted = Fight::<Enumerated>::new(&duel, Default::default(), ());
    let enumerated = |dice: &mut EnumeratingDice| {
        std::mem::swap(dice, &mut counted.arena.dice);
        let exchange = counted.one_round(attacker.side);
        std::mem::swap(dice, &mut counted.arena.dice);
        exchange
    };
    let mut played = Fight::<Full>::new(&duel, SeededDice::for_fight(0, 0), ());
    let sampled = |dice| {
        played.arena.dice = dice;
        played.one_round(attacker.side)
    };
    Some(RoundOdds::find(names, enumerated, sampled))
}

/// The plan of the same scenario with only one fighter of each of two groups.
fn duel(scenario: &Scenario, groups: [GroupId; 2], changes: &[Change]) -> Option<FightPlan> {
    let mut duel = scenario.clone();
    duel.ruleset = duel.ruleset.with_changes(changes).ok()?;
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

/// Each different thing that the attack can do, with its chance, and the number of samples if it took any.
fn every_attack(duel: &FightPlan, attacking_side: usize) -> (Vec<(OneAttack, f64)>, Option<u64>) {
    let weight = 1 + duel.steps_in_a_round() / STEPS_OF_AN_ATTACK;
    let mut chances: IndexMap<OneAttack, f64> = IndexMap::new();
    let mut fight = Fight::<Enumerated>::new(duel, Default::default(), ());
    // Enumerated dice choose totals, and would mislead a rule that looks at faces.
    let is_exact = !duel.written.program.needs_faces()
        && every_roll_up_to(
            MOST_WAYS / weight,
            |dice| {
                std::mem::swap(dice, &mut fight.arena.dice);
                let attack = fight.one_attack(attacking_side);
                std::mem::swap(dice, &mut fight.arena.dice);
                attack
            },
            |attack, chance| *chances.entry(attack).or_default() += chance,
        );
    if is_exact {
        return (chances.into_iter().collect(), None);
    }
    chances.clear();
    let (mut fight, samples) = (Fight::<Full>::new(duel, SeededDice::for_fight(0, 0), ()), (SAMPLES / weight).max(1));
    (0..samples).for_each(|_| *chances.entry(fight.one_attack(attacking_side)).or_default() += 1.0);
    (chances.into_iter().collect(), Some(samples))
}

fn curves(pool: Pool) -> Table {
    let curves = [Edge::Plain, Edge::Highest, Edge::Lowest].map(|edge| pool.curve(edge));
    let row = |natural: u8| {
        let exactly = curves.iter().flatten().filter(|it| it.0 == natural).map(|it| it.1);
        let at_least =
            curves.iter().map(|curve| chance_that(curve.iter().map(|&(sum, chance)| (sum >= natural, chance))));
        std::iter::once(f64::from(natural)).chain(exactly).chain(at_least).map(Cell::Number).collect()
    };
    let words = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let (kept, more) = (words[pool.count as usize - 1], Pool { count: pool.count + 1, ..pool });
    Table::new("The dice", "The chance of each result, and of that result or more.")
        .column("result", "Result", Unit::Count)
        .column("plain", pool.to_string(), Unit::Rate)
        .column("best", format!("Best {kept} of {more}"), Unit::Rate)
        .column("worst", format!("Worst {kept} of {more}"), Unit::Rate)
        .column("plain_or_more", format!("{pool}, or more"), Unit::Rate)
        .column("best_or_more", format!("Best {kept}, or more"), Unit::Rate)
        .column("worst_or_more", format!("Worst {kept}, or more"), Unit::Rate)
        .chart(ChartKind::Lines, &["plain", "best", "worst"])
        .rows(pool.results().map(row))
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

    /// The exact round, and the same figures from a run of one round.
    #[track_caller]
    fn assert_agrees_with_a_run(mut scenario: serde_json::Value) -> f64 {
        const FIGHTS: u64 = 10_000;
        scenario["max_rounds"] = json!(1);
        let simulation = crate::engine::Simulation::built_in(&scenario);
        let table = simulation.round_odds(GroupId { side: 0, index: 0 }, 0).unwrap().unwrap().table();
        assert!(table.note.starts_with("Exact"), "{scenario}");
        let metrics = simulation.result_of(2, FIGHTS).metrics;
        let pairs = [(0, &metrics["rates"].rows[1][1]), (3, &metrics["fighters"].rows[1][2])];
        for (row, played) in pairs {
            let (odds, played) = (table.rows[row][1].value().unwrap(), played.value().unwrap());
            let allowed = 4.5 * (odds * (1.0 - odds).abs() / FIGHTS as f64).sqrt() + 1e-4;
            assert!((odds - played).abs() < allowed, "{:?}: {odds} against {played} in {scenario}", table.rows[row][0]);
        }
        table.rows[0][1].value().unwrap()
    }

    fn duel(attacker: &serde_json::Value, mode: &str, rules: &serde_json::Value) -> serde_json::Value {
        let sides = json!([{"fighters": [attacker]}, {"fighters": [{"base": "roshan", "luck": 1}]}]);
        json!({"sides": sides, "mode": mode, "rules": rules})
    }

    #[test]
    fn a_round_has_all_the_attacks_of_its_mode() {
        let hits = assert_agrees_with_a_run(duel(&json!({"base": "kaveh"}), "standard", &json!({})));
        assert!((hits - 0.911).abs() < 0.002, "{hits}");
    }

    #[test]
    fn a_round_of_one_attack_each_is_that_attack() {
        let simulation = crate::engine::Simulation::built_in(&duel(&json!({"base": "kaveh"}), "simple", &json!({})));
        let attacker = GroupId { side: 0, index: 0 };
        let round = simulation.round_odds(attacker, 0).unwrap().unwrap().table();
        for (in_round, alone) in
            round.rows[1..].iter().zip(&simulation.attack_odds(attacker, 0).unwrap()["attack"].rows)
        {
            assert!((in_round[1].value().unwrap() - alone[1].value().unwrap()).abs() < 1e-12, "{in_round:?}");
        }
    }

    #[test]
    fn a_round_follows_the_scenarios_rules() {
        let kaveh = json!({"base": "kaveh"});
        for (attacker, mode, rules) in [
            (&kaveh, "classic", json!({"initiative": true, "luck": true})),
            (&json!({"base": "kaveh", "actions": {"attacks": 4}}), "standard", json!({})),
            (&kaveh, "standard", json!({"aggregation": false})),
            (&kaveh, "simple", json!({"chain": {"damage": {"add_margin": true}}})),
            (&json!({"base": "kaveh", "weapon": "assault_rifle"}), "simple", json!({})),
        ] {
            assert_agrees_with_a_run(duel(attacker, mode, &rules));
        }
    }

    #[test]
    fn a_round_counts_written_rules() {
        let mut scenario = duel(&json!({"base": "kaveh", "abilities": ["critical_blow"]}), "simple", &json!({}));
        assert_agrees_with_a_run(scenario.clone());
        scenario["house_rules"] = json!({"fury": {"roll": "attack", "amount": 3}});
        let plain = duel(&json!({"base": "kaveh"}), "simple", &json!({}));
        assert!(assert_agrees_with_a_run(scenario) > assert_agrees_with_a_run(plain) + 0.1);
    }

    #[test]
    fn what_is_certain_has_a_chance_of_exactly_one() {
        let at_least_three = &super::curves(super::Pool::THREE_D6).rows[0][4..];
        assert!(at_least_three.iter().all(|cell| cell.value() == Some(1.0)), "{at_least_three:?}");
    }

    #[test]
    fn they_count_abilities_and_say_when_they_are_sampled() {
        let odds =
            |duel: &Scene| duel.simulation().attack_odds(GroupId { side: 0, index: 0 }, 0).unwrap()["attack"].clone();
        let mook = odds(&scene(json!({}), json!({"abilities": ["mook"]})));
        assert!(mook.note.starts_with("Exact.") && mook.rows[1][1] == mook.rows[2][1], "{mook:?}");

        // Only the three triples from 12 up can hit, and no save stops them.
        let triples = "after attack if matching_dice() < 3\n  fail\nafter defense\n  fail";
        let sampled = odds(&scene(json!({}), json!({})).set("house_rules.triples.source", triples));
        assert!(
            sampled.note.starts_with("Sampled") && (sampled.rows[0][1].value().unwrap() - 3.0 / 216.0).abs() < 0.001
        );
    }

    fn with_source(mut scenario: serde_json::Value, side: usize, source: &str) -> serde_json::Value {
        scenario["library"] = json!({"abilities": {"own": {"source": source}}});
        scenario["sides"][side]["fighters"][0]["abilities"] = json!(["own"]);
        scenario
    }

    #[test]
    fn a_drawn_sidearm_keeps_nothing_of_the_last_way_that_the_dice_fell() {
        let hits = |attacker| {
            let scenario = duel(&attacker, "simple", &json!({"zones": true}));
            let scenario = with_source(scenario, 0, "on hit\n  attacks becomes 0\n  dex loses 9");
            let odds = crate::engine::Simulation::built_in(&scenario).round_odds(GroupId { side: 0, index: 0 }, 0);
            odds.unwrap().unwrap().table().rows[1][1].value().unwrap()
        };
        let drawn = hits(json!({"base": "kaveh", "weapon": "javelin", "sidearm": "sword"}));
        assert!((drawn - hits(json!({"base": "kaveh"}))).abs() < 1e-9 && drawn < 0.9, "{drawn}");
    }

    #[test]
    fn a_cancelled_fall_wounds_and_does_not_put_out() {
        let plain = duel(&json!({"base": "vahram"}), "simple", &json!({}));
        let [plain, saved] = [plain.clone(), with_source(plain, 1, "before fall\n  cancel")]
            .map(|it| crate::engine::Simulation::built_in(&it).attack_odds(GroupId { side: 0, index: 0 }, 0).unwrap());
        let chance = |table: &crate::engine::Table, row: usize| table.rows[row][1].value().unwrap();
        assert!((chance(&saved["attack"], 1) - chance(&plain["attack"], 1)).abs() < 1e-12);
        assert!(chance(&saved["attack"], 2) == 0.0 && chance(&plain["attack"], 2) > 0.05);
        let last = saved["results"].rows.len() - 1;
        assert!((chance(&saved["results"], last) - chance(&plain["attack"], 2)).abs() < 1e-12);
    }

    #[test]
    fn a_shooter_with_no_ammunition_cannot_hit() {
        assert!(opening(&json!({})).1 > 0.1 && opening(&json!({"ammo": 0})).1 == 0.0);
    }
}
