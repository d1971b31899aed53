use serde_json::{Value, json};

use crate::engine::log::Status;
use crate::engine::{Ending, Simulation};

fn side(fighters: &Value) -> Value {
    json!({"fighters": fighters, "targeting": "shuffled"})
}

/// A foe who cannot strike back, and whom any blow fells.
fn straw() -> Value {
    side(&json!([{"name": "Straw", "end": -10, "actions": {"attacks": 0, "defenses": 0}}]))
}

fn hard_day() -> Simulation {
    let bandits = |count| side(&json!([{"base": "bandit", "count": count}, {"base": "bandit", "arrives": 3}]));
    Simulation::built_in(&json!({
        "mode": "standard",
        "rules": {"morale": true},
        "sides": [side(&json!([{"base": "kaveh"}, {"base": "roshan"}, {"base": "bandit", "arrives": 2}])), bandits(4)],
        "then": [{"foes": bandits(5)}, {"rest": "short", "foes": side(&json!([{"base": "vahram"}]))}],
    }))
}

#[test]
fn wounds_carry_over_and_a_short_rest_clears_the_light_ones() {
    let hurt = side(&json!([{"base": "kaveh", "wounds": {"light": 2, "serious": 1}}]));
    let then = json!([{"foes": straw()}, {"rest": "short", "foes": straw()}]);
    let log = Simulation::built_in(&json!({"sides": [hurt, straw()], "then": then})).replay(1, 0);
    let openings = log.rounds.iter().flat_map(|round| &round.opens);
    let marked: Vec<Vec<u32>> = openings.map(|it| it.states[0].tracks.iter().map(|it| it.marked).collect()).collect();
    assert_eq!(marked, [[2, 1, 0], [2, 1, 0], [0, 1, 0]]);
    assert!(log.verdict.starts_with("Kaveh won the day: 3 encounters"), "{}", log.verdict);
}

#[test]
fn the_first_encounter_is_the_fight_that_it_would_be_alone() {
    let day = hard_day();
    let alone = Simulation::new(day.scenario().encounters().remove(0)).unwrap().result_of(3, 100);
    let first = &day.result_of(3, 100).encounters[0].result;
    assert_eq!((&first.sides, first.rounds, &first.rolls), (&alone.sides, alone.rounds, &alone.rolls));
}

#[test]
fn a_day_is_the_sum_of_the_encounters_that_were_played() {
    let day = hard_day().result_of(1, 300);
    let each = || day.encounters.iter().map(|encounter| &encounter.result);
    let reached: Vec<u64> = each().map(|it| it.trials).chain([day.sides[0].wins]).collect();
    assert!(reached.iter().skip(1).copied().eq(each().map(|it| it.sides[0].wins)), "{reached:?}");
    assert!(reached[0] == 300 && reached.windows(2).all(|pair| pair[0] > pair[1]), "{reached:?}");
    assert_eq!(day.sides[1].wins, each().map(|it| it.sides[1].wins).sum::<u64>());
    let rounds: f64 = each().map(|it| it.rounds.mean * it.trials as f64).sum();
    assert!((day.rounds.mean * 300.0 - rounds).abs() < 1e-6);
    let ends: f64 = day.metrics["day_ends"].rows.iter().map(|row| row[1].value().unwrap()).sum();
    assert!((ends - 1.0).abs() < 1e-9);
}

#[test]
fn a_days_logs_add_up_to_its_figures_and_whoever_is_out_stays_out() {
    const DAYS: u64 = 40;
    let day = hard_day();
    let (mut tally, mut outcomes) = (day.new_tally(), Vec::new());
    day.run(2, 0..DAYS, &mut tally, Some(&mut outcomes));
    let (mut outs, mut standing, mut wipes) = (vec![0; tally.fighters.len()], 0, 0);
    for (index, outcome) in (0..).zip(outcomes) {
        let log = day.replay(2, index);
        let told = (log.ending, log.rounds.len(), log.rolls["all"]);
        assert_eq!(told, (outcome.ending, outcome.rounds.into(), outcome.all_rolls));
        let mut statuses: Vec<Status> = log.start.iter().map(|state| state.status).collect();
        for round in &log.rounds {
            assert!(round.lines.iter().flat_map(|line| line.fighter).all(|who| statuses[who] != Status::Out));
            round.changes.iter().for_each(|state| statuses[state.fighter] = state.status);
        }
        outs.iter_mut().zip(&statuses).for_each(|(outs, &status)| *outs += u64::from(status == Status::Out));
        standing += statuses[..3].iter().filter(|&&status| status == Status::Standing).count();
        wipes += u64::from(statuses[..3] == [Status::Out; 3]);
    }
    assert_eq!(outs, tally.fighters.iter().map(|fighter| fighter.out).collect::<Vec<_>>());
    let result = day.result(2, &tally);
    assert_eq!(result.risk.unwrap().wipe.value, wipes as f64 / DAYS as f64);
    assert_eq!(result.metrics["standing"].rows.last().unwrap()[1].value(), Some(standing as f64 / DAYS as f64));
    assert!(wipes > 0 && tally.count(Ending::First) > 0);
}

#[test]
fn how_days_are_split_into_batches_changes_nothing_and_a_day_allocates_nothing() {
    let day = hard_day();
    let mut merged = day.new_tally().keeping_groups();
    for batch in [25..60, 0..1, 1..25] {
        let mut part = day.new_tally().keeping_groups();
        day.run(9, batch, &mut part, None);
        merged.merge(&part);
    }
    assert_eq!(day.result(9, &merged), day.result_of(9, 60));
    let mut tally = day.tally_of(1, 60);
    let [some, more] = [60, 180].map(|days| allocation_counter::measure(|| day.run(1, 0..days, &mut tally, None)));
    assert_eq!(some.count_total, more.count_total);
}

#[test]
fn an_encounter_that_no_day_reaches_has_no_figures() {
    let hopeless = json!({"sides": [straw(), side(&json!([{"base": "kaveh"}]))], "then": [{"foes": straw()}]});
    let result = Simulation::built_in(&hopeless).result_of(1, 20);
    assert_eq!(result.encounters[1].result.trials, 0);
    assert_eq!(result.measure("encounters.2.won"), None);
    assert_eq!(result.measure("encounters.2.reached").unwrap().value, 0.0);
    assert_eq!(serde_json::from_value::<crate::engine::RunResult>(json!(result)).unwrap(), result);
}

#[test]
fn a_games_own_metrics_are_per_day_and_its_rates_are_of_all_rolls() {
    let day = hard_day().result_of(1, 200);
    let each = |key: &'static str| {
        day.encounters.iter().map(move |it| (it.result.measure(key).unwrap().value, it.result.trials))
    };
    let wounds: f64 = each("wounds.light.first").map(|(mean, fights)| mean * fights as f64).sum();
    assert!((day.measure("wounds.light.first").unwrap().value * 200.0 - wounds).abs() < 1e-6);
    let rate = day.measure("rates.hits_per_attack_check.first").unwrap().value;
    assert!(
        each("rates.hits_per_attack_check.first").any(|it| it.0 < rate)
            && each("rates.hits_per_attack_check.first").any(|it| it.0 > rate)
    );
}

/// For every game, four of its first preset's first fighter against a few of the same.
fn staged_days() -> impl Iterator<Item = Simulation> {
    let rulesets = crate::engine::Rulesets::built_in();
    let day = |ruleset: &crate::engine::Ruleset| {
        let base = &ruleset.system().presets()[0].scenario["sides"][0]["fighters"][0]["base"];
        let (party, foes) = (
            side(&json!([{"base": base, "count": 4}])),
            side(&json!([{"base": base, "arrives": 2}, {"base": base, "arrives": 9}])),
        );
        let then = json!([{"foes": foes}, {"rest": "short", "foes": foes}]);
        Simulation::built_in(&json!({"system": ruleset.spec().key, "sides": [party, foes], "then": then}))
    };
    rulesets.iter().map(day).collect::<Vec<_>>().into_iter()
}

#[test]
fn in_every_game_wounds_carry_over_a_rest_restores_and_latecomers_fight() {
    assert!(staged_days().count() >= 6);
    for day in staged_days() {
        let (game, mut outcomes) = (&day.scenario().ruleset.spec().key, Vec::new());
        let mut tally = day.new_tally();
        day.run(1, 0..60, &mut tally, Some(&mut outcomes));
        let wear = |states: &[crate::engine::stats::StateTally]| {
            states.iter().map(|it| (it.out, it.wear.sum)).collect::<Vec<_>>()
        };
        assert!(tally.fighters[5].harm > 0 && tally.fighters[5].out > 0, "{game}");
        assert!(tally.encounters[0].round_moments().sum >= 9 * tally.encounters[0].count(Ending::First), "{game}");
        assert!(wear(&tally.encounters[1].party.start).iter().any(|it| it.1 > 0), "{game}");
        let mut restored = 0;
        for (index, outcome) in (0..).zip(outcomes).take(20) {
            let log = day.replay(1, index);
            assert_eq!((log.ending, log.rolls["all"]), (outcome.ending, outcome.all_rolls), "{game}");
            let mut states = log.start.clone();
            for round in &log.rounds {
                if let Some(opening) = round.opens.as_ref().filter(|it| it.encounter > 0) {
                    let are_the_same = (0..4).all(|who| opening.states[who].tracks == states[who].tracks);
                    assert!(are_the_same || opening.encounter == 2, "{game}");
                    restored += usize::from(!are_the_same);
                }
                round.changes.iter().for_each(|state| states[state.fighter] = state.clone());
            }
        }
        assert!(restored > 0, "{game}");
    }
}
