//! `cargo bench --bench engine`: the engine's speed beside single-purpose loops, all in one run.

mod d20_loop;
mod duel_loop;
mod experiments;
mod fitting;
mod growth;
mod hack100_loop;
mod timing;

use std::num::NonZeroUsize;

use combat_analyzer::headless::{self, Error};
use serde_json::{Value, json};
use timing::{Task, fastest};

const ONE_THREAD: Option<NonZeroUsize> = NonZeroUsize::new(1);

struct Case {
    name: &'static str,
    scenario: Value,
    /// Enough for about a quarter of a second on one thread.
    fights: u64,
}

fn main() -> Result<(), Error> {
    // First, before anything else has raised the process's peak.
    memory()?;
    speed()?;
    experiments::overhead(&melee(1))?;
    fitting::planted_changes()?;
    growth::per_fight()
}

fn melee(a_side: u32) -> Value {
    let side = |base| json!({"fighters": [{"base": base, "count": a_side}]});
    json!({"mode": "standard", "sides": [side("kaveh"), side("roshan")]})
}

fn cases() -> [Case; 14] {
    let mixed = json!({
        "mode": "standard",
        "sides": [
            {"fighters": [{"base": "spearman", "count": 5, "tactics": ["hold"]}, {"base": "archer", "count": 5, "behind": 1}]},
            {"fighters": [{"base": "heavy_infantry", "count": 6}, {"base": "skirmisher", "count": 4}]},
        ],
        "field": {"distance": 5},
        "rules": {"zones": true},
    });
    let mut house_ruled = melee(1);
    house_ruled["house_rules"] = json!({"fury": {"when": {"wounded": true}, "roll": "attack", "amount": 1}});
    let mut able = melee(1);
    able["sides"][0]["fighters"][0]["abilities"] = json!(["riposte", "second_chance"]);
    able["sides"][1]["fighters"][0]["abilities"] = json!(["critical_blow", "staggered"]);
    let mut elaborate = melee(4);
    elaborate["rules"] = json!({"initiative": true, "morale": true, "gang_up": true, "flanking": true});
    let mirror =
        |system, fighter: Value| json!({"system": system, "sides": [{"fighters": [fighter]}, {"fighters": [fighter]}]});
    let case = |name, scenario, fights| Case { name, scenario, fights };
    [
        case("Duel", melee(1), 1_000_000),
        case("Hack100 brawl", mirror("hack100", json!({"base": "brawler"})), 1_000_000),
        case("d20 duel", mirror("d20", d20_loop::fighter()), 1_000_000),
        case("20 against 20", melee(20), 60_000),
        case("200 against 200", melee(200), 6_000),
        case("4 against 4", melee(4), 300_000),
        case("100 against 100", melee(100), 12_000),
        case("Duel, a house rule", house_ruled, 500_000),
        case("Duel, 2 abilities each", able, 300_000),
        case("Pool duel", mirror("pool", json!({"base": "raider"})), 500_000),
        case("Steps duel", mirror("steps", json!({"base": "knight"})), 200_000),
        case("Attrition duel", mirror("attrition", json!({"base": "knight"})), 500_000),
        case("4 against 4, modules", elaborate, 150_000),
        case("Mixed 10 against 10", mixed, 12_000),
    ]
}

fn simulate(scenario: &Value, fights: u64, threads: Option<NonZeroUsize>) -> Result<Value, Error> {
    let mut scenario = scenario.clone();
    (scenario["trials"], scenario["seed"]) = (json!(fights), json!(1));
    headless::simulate(&scenario, threads)
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

/// In one fight, by whichever roll opens an attack in its game.
fn attacks_in(result: &Value) -> f64 {
    let rolls = ["attack", "to_hit", "strike", "damage"].map(|kind| &result["rolls"][kind]["mean"]);
    rolls.into_iter().find_map(Value::as_f64).unwrap_or(f64::NAN)
}

fn speed() -> Result<(), Error> {
    let cases = cases();
    let [duel, brawl, d20, ..] = &cases;
    let mut tasks: Vec<Task<'_>> = vec![
        Box::new(|| Ok(json!(duel_loop::duels(1, duel.fights)))),
        Box::new(|| Ok(json!(hack100_loop::brawls(1, brawl.fights)))),
        Box::new(|| Ok(json!(d20_loop::duels(1, d20.fights)))),
    ];
    for case in &cases {
        tasks.extend(
            [ONE_THREAD, None]
                .map(|threads| -> Task<'_> { Box::new(move || simulate(&case.scenario, case.fights, threads)) }),
        );
    }
    let timed = fastest(&tasks)?;
    let (loops, engine) = timed.split_at(3);

    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    println!("\n{:<24}{:^30}{:^30}", "", "one thread", format!("{cores} threads"));
    println!(
        "{:<24}{:>13}{:>17}{:>13}{:>17}{:>8}",
        "", "fights/s", "attack checks/s", "fights/s", "attack checks/s", "gain"
    );
    let mut seconds_per_attack = Vec::new();
    for (case, pair) in cases.iter().zip(engine.chunks(2)) {
        assert_eq!(pair[0].result, pair[1].result, "{}: the number of threads changed the result", case.name);
        let attacks = attacks_in(&pair[0].result);
        let [one, all] = [0, 1].map(|run| case.fights as f64 / pair[run].seconds);
        println!(
            "{:<24}{one:>13.0}{:>17.0}{all:>13.0}{:>17.0}{:>8.2}",
            case.name,
            one * attacks,
            all * attacks,
            all / one
        );
        seconds_per_attack.push(1.0 / (one * attacks));
    }
    for ((case, by_loop), by_engine) in cases.iter().zip(loops).zip(engine.iter().step_by(2)) {
        assert_same_game(case, &by_loop.result, &by_engine.result);
        let (speed, ratio) = (case.fights as f64 / by_loop.seconds, by_engine.seconds / by_loop.seconds);
        let attacks = speed * attacks_in(&by_engine.result);
        println!(
            "{:<24}{speed:>13.0}{attacks:>17.0}   the engine takes {ratio:.2} times as long",
            format!("{}, own loop", case.name)
        );
    }
    println!(
        "\nAn attack at 200 a side takes {:.2} times as long as at 20.",
        seconds_per_attack[4] / seconds_per_attack[3]
    );
    let seconds_a_fight = |case: usize| engine[2 * case].seconds / cases[case].fights as f64;
    println!(
        "A duel with two abilities a side takes {:.2} times the plain one.",
        seconds_a_fight(8) / seconds_a_fight(0)
    );
    Ok(())
}

/// A loop that played another game would be no yardstick.
fn assert_same_game(case: &Case, counts: &Value, result: &Value) {
    let per_fight = |index: usize| number(&counts[index]) / case.fights as f64;
    assert!((per_fight(0) - number(&result["sides"][0]["win_rate"]["value"])).abs() < 0.003, "{}", case.name);
    assert!((per_fight(3) / number(&result["rounds"]["mean"]) - 1.0).abs() < 0.003, "{}", case.name);
}

fn memory() -> Result<(), Error> {
    for millions in [1, 100] {
        simulate(&melee(1), millions * 1_000_000, None)?;
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("known only on Linux");
        println!("Peak memory after {millions} million duels: {}", peak.trim());
    }
    Ok(())
}
