//! Random experiments, each sentence of whose answer is read back and held to the result's own tables.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::reader::{CLAIMS, Reader};
use super::*;
use crate::engine::rulebook::{FIGHTERS, Kind};
use crate::engine::scenario::Setting;

const USUAL_EXPERIMENTS: u64 = 144;

fn scenario(dice: &mut Xoshiro256PlusPlus) -> Value {
    let rulesets = Rulesets::built_in();
    let ruleset = *Vec::from_iter(rulesets.iter()).choose(dice).unwrap();
    let fighters = Vec::from_iter(ruleset.library(FIGHTERS).keys().take(5));
    let mut side = |most| json!({"fighters": [{"base": fighters.choose(dice), "count": dice.random_range(1..=most)}]});
    json!({
        "system": ruleset.spec().key,
        "sides": [side(1), side(2)],
        "mode": Vec::from_iter(ruleset.modes().keys()).choose(dice),
        "max_rounds": ([2, 4, 30, 30].choose(dice)),
        "trials": ([40, 150, 300, 300].choose(dice)),
        "seed": dice.random_range(0..1000),
    })
}

fn request(experiment: Experiment, dice: &mut Xoshiro256PlusPlus) -> Value {
    let scenario = scenario(dice);
    let simulation = Simulation::built_in(&scenario);
    let ruleset = &simulation.scenario().ruleset;
    let values = |setting: &Setting| settings::usual_values(ruleset, setting).into_iter().take(6).collect::<Vec<_>>();
    let mut all = settings::in_play(&simulation);
    all.retain(|it| values(it).len() > 1);
    // Most settings do little, so those that move a fight get more than their share.
    let is_strong = |it: &Setting| ["count", "max_rounds", "mode", "weapon", "end", "damage"].contains(&&*it.field.key);
    let is_wanted_strong = dice.random_bool(0.7);
    all.retain(|it| is_strong(it) || !is_wanted_strong);
    let numbers: Vec<&Setting> = all.iter().filter(|it| matches!(it.field.kind, Kind::Int { .. })).collect();
    let (setting, number) = (all.choose(dice).unwrap(), numbers.choose(dice).unwrap());
    let measure = Measure::ALL[[0, 0, 0, 1, 2][dice.random_range(0..5)]];
    let request = match experiment {
        Experiment::Compare => {
            json!({"variants": [{"title": "Other", "changes": [{"path": setting.path, "value": values(setting).choose(dice)}]}]})
        }
        Experiment::Impact => json!({"rank_by": measure}),
        Experiment::Sweep => json!({"axes": [{"path": setting.path, "values": values(setting)}], "measure": measure}),
        Experiment::Weights => json!({"gear": {"armor": [null, "plate"]}}),
        Experiment::Tournament => {
            let fighters = Vec::from_iter(ruleset.library(FIGHTERS).keys().take(8));
            json!({"fighters": fighters.sample(dice, 3).collect::<Vec<_>>()})
        }
        Experiment::Balance => {
            let range = values(number);
            let target = [json!({}), json!({"win_rate": 0.3}), json!({"rounds": 3.5})].choose(dice).cloned().unwrap();
            with(with(with(target, "path", json!(number.path)), "from", range[0].clone()), "to", json!(range.last()))
        }
        Experiment::Odds | Experiment::Search => json!({}),
    };
    with(request, "scenario", scenario)
}

#[test]
fn every_claim_is_borne_by_the_results_own_tables() {
    use Experiment::*;
    let turns = [Compare, Sweep, Balance, Compare, Sweep, Tournament, Compare, Sweep, Balance, Impact, Sweep, Weights];
    let (mut seen, mut untrue) = (HashSet::new(), Vec::new());
    let count = std::env::var("RANDOM_EXPERIMENTS").map_or(USUAL_EXPERIMENTS, |count| count.parse().unwrap());
    for (seed, experiment) in (0..count).zip(turns.into_iter().cycle()) {
        let request = request(experiment, &mut Xoshiro256PlusPlus::seed_from_u64(seed));
        // Some values cannot go together, such as wound levels out of order.
        match try_run(experiment, &request).map(|result| (Reader::check(&result), result.answer.finding)) {
            Ok((Ok(patterns), _)) => seen.extend(patterns),
            Ok((Err(claim), finding)) => untrue.push(format!("{claim}\n  in {finding}\n  of {request}")),
            Err(_) => {}
        }
    }
    assert!(untrue.is_empty(), "{}", untrue.join("\n"));
    let unseen: Vec<&str> = CLAIMS.iter().map(|it| it.0).filter(|it| !seen.contains(it)).collect();
    assert!(unseen.len() * 3 < CLAIMS.len(), "too many kinds of claim were never made: {unseen:#?}");
}

#[test]
fn the_reader_refuses_a_finding_that_its_tables_do_not_bear() {
    let axes = json!([{"path": "sides[1].fighters[0].count", "from": 4, "to": 7}]);
    let result = try_run(Experiment::Sweep, &json!({"scenario": bandits(1), "axes": axes})).unwrap();
    assert!(Reader::check(&result).is_ok());
    for (said, untrue) in [("falls", "rises"), ("5 and 6", "4 and 5"), ("at 4", "at 5"), ("The lead", "The prize")] {
        let mut altered = result.clone();
        altered.answer.finding = result.answer.finding.replace(said, untrue);
        assert!(Reader::check(&altered).is_err(), "{}", altered.answer.finding);
    }
}
