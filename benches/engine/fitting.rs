//! How small a change a search finds for targets that were made from a planted one.

use combat_analyzer::headless::{self, Error};
use serde_json::{Value, json};

use crate::{number, simulate};

const CASES: usize = 12;
const FIGHTERS: [&str; 3] = ["kaveh", "roshan", "vahram"];
/// Each with the fighters' own values.
const STATS: [(&str, [i64; 3]); 4] = [("str", [3, 3, 4]), ("dex", [2, 2, 3]), ("end", [3, 3, 3]), ("melee", [5, 4, 4])];

pub fn planted_changes() -> Result<(), Error> {
    let (mut held, mut as_small) = (0, 0);
    for case in 0..CASES {
        let (steps, mut library) = (2 + case % 3, json!({}));
        for step in 0..steps {
            let (fighter, (stat, values)) = ((case + step) % 3, STATS[(case / 3 + step) % 4]);
            library["fighters"][FIGHTERS[fighter]][stat] = json!(values[fighter] + [1, -1][(case + step / 2) % 2]);
        }
        let targets = [[0, 1], [2, 0], [2, 1]].map(|pair| target(pair, &library));
        let targets: Vec<Value> = targets.into_iter().collect::<Result<_, _>>()?;
        let result = headless::experiment("search", &json!({"scenario": duel([0, 1]), "targets": targets}), None)?;
        let holds = result["answers"][0]["meets_goal"] == true;
        held += usize::from(holds);
        as_small += usize::from(holds && number(&result["tables"]["answers"]["rows"][0][2]) <= steps as f64);
    }
    println!(
        "Of {CASES} planted changes of 2 to 4 steps, a search met the targets of {held}, and {as_small} in as few steps."
    );
    Ok(())
}

fn duel(pair: [usize; 2]) -> Value {
    json!({"sides": pair.map(|it| json!({"fighters": [{"base": FIGHTERS[it]}]})), "trials": 10_000, "seed": 1})
}

fn target(pair: [usize; 2], library: &Value) -> Result<Value, Error> {
    let mut planted = duel(pair);
    planted["library"] = library.clone();
    let truth = simulate(&planted, 100_000, None)?;
    Ok(json!({
        "name": format!("{pair:?}"),
        "scenario": duel(pair),
        "win_rate": {"value": truth["sides"][0]["win_rate"]["value"], "tolerance": 0.03},
        "rounds": {"value": truth["rounds"]["mean"], "tolerance": 0.15},
    }))
}
