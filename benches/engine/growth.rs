//! What a fight costs in a large experiment, against its cost in small ones, with the cores free and with them busy.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use combat_analyzer::headless::{self, Error};
use serde_json::{Value, json};

use crate::number;
use crate::timing::{Task, fastest};

const ENTRANTS: &str = "kaveh roshan vahram rabble bandit paighan caravan_guard daylami pahlavan archer slinger skirmisher \
    crossbowman spearman light_infantry heavy_infantry apprentice magus mobed div_sorcerer horse_archer lancer \
    cataphract pikeman";

pub fn per_fight() -> Result<(), Error> {
    let entrants: Vec<&str> = ENTRANTS.split(' ').collect();
    let tournament = |fighters: Vec<&&str>| json!({"scenario": duel(), "fighters": fighters});
    // Between them the small ones have every entrant, and the whole range of the sweep.
    let heat = |first: usize| tournament(entrants.iter().skip(first % 6).step_by(6).collect());
    let sweep = |across: Vec<usize>, down: Vec<usize>| {
        let axis = |side, values| json!({"path": format!("sides[{side}].fighters[0].str"), "values": values});
        json!({"scenario": duel(), "axes": [axis(0, across), axis(1, down)]})
    };
    let patch = |at: usize| sweep(vec![1 + at % 25, 26 + at % 25], vec![1 + at % 10, 11 + at % 10]);

    println!("\nA fight's cost in a large experiment, as a multiple of its cost in small ones:");
    println!("{:<46}{:>9}{:>13}{:>13}", "", "seconds", "free cores", "busy cores");
    let small: Vec<Value> = (0..24).map(heat).collect();
    row("Tournament of 24 and of 4", "tournament", &tournament(entrants.iter().collect()), &small)?;
    let small: Vec<Value> = (0..100).map(patch).collect();
    row("Sweep of 1,000 cells and of 4", "sweep", &sweep((1..=50).collect(), (1..=20).collect()), &small)
}

fn duel() -> Value {
    json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "bandit"}]}], "trials": 1000, "seed": 1})
}

fn row(title: &str, name: &str, large: &Value, small: &[Value]) -> Result<(), Error> {
    let fights_of = |requests: &[Value]| {
        let each = requests.iter().map(|request| Ok(number(&headless::experiment(name, request, None)?["fights"])));
        each.sum::<Result<f64, Error>>().map(Value::from)
    };
    let measure = || {
        let tasks: [Task<'_>; 2] = [Box::new(|| fights_of(std::slice::from_ref(large))), Box::new(|| fights_of(small))];
        let timed = fastest(&tasks)?;
        let [in_large, in_small] = [0, 1].map(|task| timed[task].seconds / number(&timed[task].result));
        Ok((timed[0].seconds, in_large / in_small))
    };
    let ((seconds, free), (_, busy)) = (measure()?, while_busy(measure)?);
    println!("{title:<46}{seconds:>9.2}{free:>13.2}{busy:>13.2}");
    Ok(())
}

/// Runs `work` beside two spinning threads for each core.
fn while_busy<T>(work: impl FnOnce() -> T) -> T {
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        for _ in 0..2 * thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let result = work();
        is_over.store(true, Ordering::Relaxed);
        result
    })
}
