//! What an experiment costs beyond its fights: it is timed against plain runs of the same variants.

use combat_analyzer::headless::{self, Error};
use serde_json::{Value, json};

use crate::simulate;
use crate::timing::fastest;

pub fn overhead(duel: &Value) -> Result<(), Error> {
    let axis = |path: &str| json!({"path": path, "from": 0, "to": 9});
    let axes = json!({"axes": [axis("sides.0.fighters.0.melee"), axis("sides.1.fighters.0.melee")]});
    println!();
    compare("Rule impact", "impact", duel, 100_000, json!({}))?;
    compare("10 x 10 sweep", "sweep", duel, 20_000, axes)?;
    search(duel)
}

/// A search's cost is mostly the planning of its candidates, so it is given in the plain duels that take as long.
fn search(duel: &Value) -> Result<(), Error> {
    const DUELS: u64 = 2_000_000;
    let mut request = json!({"scenario": duel, "stats": ["str", "dex", "end", "melee", "defense"], "budget": 10});
    request["scenario"]["seed"] = json!(1);
    let timed = fastest(&[
        Box::new(|| headless::experiment("search", &request, None)),
        Box::new(|| simulate(duel, DUELS, None)),
    ])?;
    let (result, seconds) = (&timed[0].result, timed[0].seconds);
    assert!(result["notes"].to_string().contains("all 1,001 candidates"), "the search left out some builds");
    let millions = seconds / timed[1].seconds * DUELS as f64 / 1e6;
    println!(
        "Search of 1,001 builds, {} fights: {seconds:.2} s, as long as {millions:.1} million plain duels.",
        result["fights"]
    );
    Ok(())
}

fn compare(title: &str, name: &str, scenario: &Value, fights: u64, mut request: Value) -> Result<(), Error> {
    request["scenario"] = scenario.clone();
    (request["scenario"]["trials"], request["scenario"]["seed"]) = (json!(fights), json!(1));
    let result = headless::experiment(name, &request, None)?;
    let mut variants: Vec<Value> = Vec::new();
    let points = result["points"].as_array().into_iter().flatten().map(|point| changed(scenario, &point["changes"]));
    for variant in points.chain((name == "impact").then(|| scenario.clone())) {
        if !variants.contains(&variant) {
            variants.push(variant);
        }
    }
    assert_eq!(result["fights"], variants.len() as u64 * fights, "{title} played other fights than its variants'");
    let timed = fastest(&[
        Box::new(|| headless::experiment(name, &request, None)),
        Box::new(|| variants.iter().map(|variant| simulate(variant, fights, None)).collect()),
    ])?;
    let (seconds, ratio) = (timed[0].seconds, timed[0].seconds / timed[1].seconds);
    println!(
        "{title}, {} variants of {fights} duels: {seconds:.2} s, {ratio:.2} times as long as plain runs.",
        variants.len()
    );
    Ok(())
}

fn changed(scenario: &Value, changes: &Value) -> Value {
    let mut changed = scenario.clone();
    for change in changes.as_array().into_iter().flatten() {
        let steps = change["path"].as_str().unwrap_or_default().split(['.', '[', ']']).filter(|step| !step.is_empty());
        let place = steps.fold(&mut changed, |place, step| match step.parse::<usize>() {
            Ok(index) => &mut place[index],
            Err(_) => &mut place[step],
        });
        *place = change["value"].clone();
    }
    changed
}
