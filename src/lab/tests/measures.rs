//! Sweeps and searches by a party's risk, a day's encounters and a game's own metrics.

use serde_json::{Value, json};

use super::{faulty_paths, run};
use crate::engine::table::Cell;
use crate::engine::{Change, Rulesets, Simulation};
use crate::lab::Experiment;

const COUNT: &str = "then[0].foes.fighters[0].count";

fn day() -> Value {
    let side = |fighters: Value| json!({"fighters": fighters, "targeting": "shuffled"});
    let bandits = side(json!([{"base": "bandit", "count": 3}]));
    let party = side(json!([{"base": "kaveh"}, {"base": "roshan"}]));
    json!({"sides": [party, bandits], "then": [{"foes": bandits}], "trials": 300, "seed": 5})
}

#[test]
fn a_sweeps_figure_is_that_of_the_same_run_alone() {
    for measure in ["anyone_falls", "encounters.2.won", "party.roshan.falls", "rates.hits_per_attack_check.second"] {
        let request = json!({"scenario": day(), "axes": [{"path": COUNT, "values": [2, 9]}], "measure": measure});
        let answer = run(Experiment::Sweep, &request);
        let changed = crate::engine::scenario::apply_changes(&day(), &[Change::new(COUNT, 9)], &Rulesets::built_in());
        let alone = Simulation::built_in(&changed.unwrap()).result_of(5, 300).measure(measure).unwrap();
        assert_eq!(answer.tables["figures"].rows[1][1], Cell::Estimate(alone), "{measure}");
        assert!(
            answer.finding.contains(if measure.starts_with("enc") { "falls from" } else { "rises from" }),
            "{}",
            answer.finding
        );
    }
}

#[test]
fn a_search_finds_the_count_at_which_a_risk_is_reached() {
    let request = json!({"scenario": day(), "path": COUNT, "to": 20, "measure": "anyone_falls", "value": 0.5});
    let answer = run(Experiment::Balance, &request);
    let risks: Vec<f64> = answer.tables["confirmed"].rows.iter().map(|row| row[1].value().unwrap()).collect();
    assert!(risks[0] < 0.5 && risks[risks.len() - 1] > 0.5, "{risks:?}");
    assert!(answer.finding.contains("50% for the chance that anyone falls"), "{}", answer.finding);
}

#[test]
fn a_figure_that_the_scenario_lacks_is_refused() {
    let sweep = json!({"scenario": day(), "axes": [{"path": COUNT}], "measure": "party.vahram.falls"});
    assert_eq!(faulty_paths(Experiment::Sweep, &sweep), ["measure"]);
    assert_eq!(faulty_paths(Experiment::Balance, &json!({"scenario": day(), "measure": "wipe"})), ["value"]);
}
