//! What an experiment may spend before its first fight.

use std::num::NonZeroUsize;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{Experiment, Lab, NoArchive};
use crate::engine::Rulesets;
use crate::jobs::{Limits, Pool};

fn as_a_guest(experiment: Experiment, request: &Value) -> Result<u64, String> {
    let runner = &Pool::new(NonZeroUsize::new(1)).unwrap().runner(Limits { size: 2000, ..Limits::GUEST }, Arc::new(()));
    let lab = Lab { runner, rulesets: &Rulesets::built_in(), archive: &NoArchive("") };
    lab.run(experiment, request).map(|it| it.result.answer.fights).map_err(|error| error.to_string())
}

fn duel(kind: &str, entries: usize, entry: &Value) -> Value {
    let entries: Value = (0..entries).map(|number| (format!("e{number}"), entry.clone())).collect();
    let sides = json!([{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "bandit"}]}]);
    json!({"sides": sides, "trials": 1, "seed": 1, "max_rounds": 1, "library": {kind: entries}})
}

#[test]
fn variants_that_share_a_library_are_not_charged_for_it_and_those_that_read_it_again_are() {
    let compare = |path: &str| {
        let variants = vec![json!({"changes": [{"path": path, "value": 1}]}); 30];
        as_a_guest(Experiment::Compare, &json!({"scenario": duel("fighters", 300, &json!({})), "variants": variants}))
    };
    assert_eq!(compare("library.fighters.kaveh.str"), Ok(30));
    assert!(compare("custom_stats.grit.default").unwrap_err().contains("reading more than 2,000"));
}

#[test]
fn variants_that_are_made_and_then_left_out_count_too() {
    let scenario = duel("weapons", 1500, &json!({"range": 3}));
    let refusal = as_a_guest(Experiment::Tournament, &json!({"scenario": scenario})).unwrap_err();
    assert!(refusal.contains("reading more than 2,000"), "{refusal}");
}

#[test]
fn a_huge_value_is_not_copied_into_every_cell() {
    let axes = json!([
        {"path": "sides[0].fighters[0].str", "values": [1, vec![0; 100_000]]},
        {"path": "sides[1].fighters[0].str", "from": 1, "to": 50},
    ]);
    let request = json!({"scenario": duel("fighters", 0, &json!({})), "axes": axes});
    assert!(as_a_guest(Experiment::Sweep, &request).unwrap_err().starts_with("The values to try are too large"));
}
