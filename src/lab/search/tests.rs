use std::num::NonZeroUsize;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::engine::scenario::apply_changes;
use crate::engine::table::Cell;
use crate::engine::{Change, Ending, Rulesets, Simulation};
use crate::jobs::{Limits, Pool, RunError, Runner};
use crate::lab::{Answer, Conducted, Experiment, Lab, NoArchive};

const STATS: [&str; 5] = ["str", "dex", "end", "melee", "defense"];

fn fight(first: &Value, second: &Value, trials: u64) -> Value {
    json!({"sides": [{"fighters": [first]}, {"fighters": [second]}], "trials": trials, "seed": 1})
}

fn duel(trials: u64) -> Value {
    fight(&json!({"base": "kaveh"}), &json!({"base": "roshan"}), trials)
}

fn conduct(runner: &Runner, rulesets: &Rulesets, request: &Value) -> Result<Conducted, RunError> {
    Lab { runner, rulesets, archive: &NoArchive("") }.run(Experiment::Search, request)
}

#[track_caller]
fn search(request: &Value) -> Answer {
    conduct(&Runner::for_tests(), &Rulesets::built_in(), request).unwrap().result.answer
}

fn win_rate(scenario: &Value, changes: &[Change], fights: u64) -> f64 {
    let changed = apply_changes(scenario, changes, &Rulesets::built_in()).unwrap();
    let (runner, stop) = (Runner::for_tests(), crate::jobs::Stop::count(fights));
    let run = runner.run_with(&Arc::new(Simulation::built_in(&changed)), 999, stop).unwrap();
    run.tally.count(Ending::First) as f64 / fights as f64
}

fn first_row<'a>(answer: &'a Answer, column: &str) -> &'a Cell {
    let table = &answer.tables["answers"];
    &table.rows[0][table.columns.iter().position(|it| it.key == column).unwrap()]
}

fn says(answer: &Answer, words: &str) -> bool {
    let warnings = answer.warnings.iter().map(|warning| &warning.message);
    [&answer.finding].into_iter().chain(&answer.notes).chain(warnings).any(|text| text.contains(words))
}

#[test]
fn it_comes_within_a_point_of_the_best_in_19_seeds_of_20_on_a_fifth_of_the_fights() {
    const IN_FULL: u64 = 10_000;
    // Short fights, and four points for five stats: 70 builds.
    let mut scenario = fight(&json!({"base": "rabble"}), &json!({"base": "bandit"}), IN_FULL);
    scenario["max_rounds"] = json!(3);
    let set = |build: [i64; 5]| {
        STATS.iter().zip(build).map(|(stat, it)| Change::new(format!("sides[0].fighters[0].{stat}"), it))
    };
    let builds = (0..5_i64.pow(5)).map(|code| [0, 1, 2, 3, 4].map(|place| code / 5_i64.pow(place) % 5));
    let builds = builds.filter(|build| build.iter().sum::<i64>() == 4);
    let rates: Vec<f64> = builds.map(|build| win_rate(&scenario, &Vec::from_iter(set(build)), IN_FULL)).collect();
    let best = rates.iter().copied().fold(0.0, f64::max);
    let mut near = 0;
    for seed in 1..=20 {
        let mut request = json!({"scenario": scenario, "stats": STATS, "budget": 4});
        request["scenario"]["seed"] = json!(seed);
        let answer = search(&request);
        assert!(answer.fights <= rates.len() as u64 * IN_FULL / 5, "{} fights", answer.fights);
        near += u32::from(best - win_rate(&scenario, &answer.answers[0].changes, IN_FULL) <= 0.01);
    }
    assert!(near >= 19, "{near} of 20");
}

#[test]
fn ten_points_for_the_five_stats_that_matter_are_1001_builds() {
    let answer = search(&json!({"scenario": duel(1000), "budget": 10}));
    assert!(says(&answer, "tried all 1,001 candidates") && says(&answer, "it has 14 points"), "{:?}", answer.notes);
    assert!(answer.fights <= 1001 * 1000 / 5 && answer.answers.len() == 5);
    for found in &answer.answers {
        let built = Simulation::built_in(&found.scenario);
        let stats = &built.scenario().sides[0].groups[0].values;
        assert_eq!(STATS.iter().map(|&stat| stats[stat].as_i64().unwrap()).sum::<i64>(), 10);
    }
}

#[test]
fn an_answer_is_the_very_fight_whose_figures_are_shown_on_any_number_of_threads() {
    let knobs: Vec<Value> =
        STATS.iter().map(|stat| json!({"path": format!("sides.1.fighters.0.{stat}"), "from": 0, "to": 9})).collect();
    let request =
        json!({"scenario": duel(256), "knobs": knobs, "budget": 14, "minimize": "win_rate", "most_fights": 8000});
    let [one, three] = [1, 3].map(|threads| {
        let runner = Pool::new(NonZeroUsize::new(threads)).unwrap().runner(Limits::NONE, Arc::new(()));
        conduct(&runner, &Rulesets::built_in(), &request).unwrap().result.answer
    });
    assert_eq!(one, three);
    assert!(says(&one, "as far as its limit of 8,000 fights allows"), "{:?}", one.warnings);
    let wins = Simulation::built_in(&one.answers[0].scenario).tally_of(1, 256).count(Ending::First);
    assert_eq!(first_row(&one, "first").value(), Some(wins as f64 / 256.0));
    assert!(wins < 100, "{wins}");
}

#[test]
fn a_space_too_large_for_the_work_limit_is_searched_as_far_as_that_allows() {
    let limits = Limits { work: 200_000, size: 2000 };
    let runner = Pool::new(None).unwrap().runner(limits, Arc::new(()));
    let request = json!({"scenario": duel(10_000), "stats": STATS, "budget": 30});
    let answer = conduct(&runner, &Rulesets::built_in(), &request).unwrap().result.answer;
    assert!(
        says(&answer, "as far as the work limit here allows") && says(&answer, "of the 46,376 candidates"),
        "{answer:?}"
    );
    assert!((limits.work / 2..=limits.work).contains(&runner.work_spent()), "{}", runner.work_spent());
    assert!(answer.stopped.unwrap().message.contains("as many as the work limit left"));
}

#[test]
fn an_encounter_has_other_foes_in_each_answer_and_says_when_nothing_meets_the_goal() {
    let mut request = json!({"scenario": duel(2000), "foes": ["bandit", "paighan", "caravan_guard"], "budget": 5});
    let answer = search(&request);
    assert!(answer.answers[0].meets_goal, "{}", answer.finding);
    assert!((0.7..=0.8).contains(&win_rate(&duel(1), &answer.answers[0].changes, 4000)));
    let titles: std::collections::HashSet<&String> = answer.answers.iter().map(|found| &found.title).collect();
    assert_eq!(titles.len(), 3);

    request["require"] = json!([{"figure": "win_rate", "about": 0.6}, {"figure": "anyone_falls", "at_most": 0.2}]);
    let answer = search(&request);
    assert!(
        answer.finding.starts_with("Nothing meets the goal.") && says(&answer, "pull against each other"),
        "{answer:?}"
    );
    assert!(answer.answers.iter().all(|found| !found.meets_goal));
}

#[test]
fn it_finds_rules_that_meet_targets_made_from_planted_parameters() {
    let built_in = Rulesets::built_in();
    let planted = [Change::new("library.weapons.axe.damage", 7), Change::new("library.fighters.kaveh.defense", 2)];
    let secret = built_in.with(&built_in.first().with_changes(&planted).unwrap());
    let measure =
        |rulesets: &Rulesets, scenario: &Value| Simulation::read(scenario, rulesets).unwrap().result_of(7, 10_000);
    let target = |[first, second]: [&str; 2]| {
        let scenario = fight(&json!({"base": first}), &json!({"base": second}), 10_000);
        let truth = measure(&secret, &scenario);
        let win_rate = json!({"value": truth.sides[0].win_rate.value, "tolerance": 0.04});
        json!({"name": format!("{first} v {second}"), "scenario": scenario, "win_rate": win_rate, "rounds": {"value": truth.rounds.mean, "tolerance": 0.25}})
    };
    let targets = [["kaveh", "roshan"], ["vahram", "kaveh"], ["vahram", "roshan"]].map(target);
    let answer = search(&json!({"scenario": duel(2000), "targets": targets}));
    let found = &answer.answers[0];
    assert!(found.meets_goal && answer.finding.contains("makes all 3 targets hold"), "{}", answer.finding);
    assert!(first_row(&answer, "steps").value() <= Some(4.0), "over a step more than the 3 planted: {}", found.title);

    let fitted = built_in.with(&built_in.first().with_changes(&found.changes).unwrap());
    for target in &targets {
        let result = measure(&fitted, &target["scenario"]);
        assert!((result.sides[0].win_rate.value - target["win_rate"]["value"].as_f64().unwrap()).abs() <= 0.04);
        assert!((result.rounds.mean - target["rounds"]["value"].as_f64().unwrap()).abs() <= 0.25);
    }
}

#[test]
fn a_target_may_pin_any_figure_of_a_result() {
    let attacks = "rates.attack_checks_that_succeed.first";
    let metrics = json!({attacks: {"value": 0.9, "tolerance": 0.03}, "fallen": {"value": 0.4, "tolerance": 0.2}});
    let mut request = json!({
        "scenario": duel(1000),
        "targets": [{"name": "Clumsy", "scenario": duel(1000), "metrics": metrics}],
        "knobs": [{"path": "rules.core.attack_tn", "from": 8, "to": 16}],
    });
    let answer = search(&request);
    assert!(answer.answers[0].meets_goal && !answer.answers[0].changes.is_empty(), "{}", answer.finding);
    let fitted = Simulation::built_in(&answer.answers[0].scenario).result_of(1, 1000);
    let shown = |table: &str| answer.tables[table].rows[0][2].clone();
    assert_eq!(
        [shown("other_rates"), shown("other_averages")],
        [attacks, "fallen"].map(|it| fitted.measure(it).unwrap().into())
    );

    request["targets"][0]["metrics"][attacks]["value"] = json!(0.1);
    assert!(search(&request).finding.contains("in “Clumsy” “Attack checks that succeed: first side”"));
    // Nobody has to save while no attack succeeds, which is not a low rate of saves.
    let mut never_hit = request.clone();
    never_hit["scenario"]["rules"] = json!({"core": {"attack_tn": 40}});
    never_hit["knobs"][0] = json!({"path": "rules.core.attack_tn", "values": [10, 18]});
    never_hit["targets"][0]["metrics"] =
        json!({"rates.defense_saves_that_succeed.second": {"value": 0.1, "tolerance": 0.1}});
    assert!(search(&never_hit).answers[0].meets_goal);
    request["targets"][0]["metrics"] = json!({"rates.no_such.first": {"value": 0.5, "tolerance": 0.1}});
    let refusal = conduct(&Runner::for_tests(), &Rulesets::built_in(), &request).err().unwrap().to_string();
    assert!(refusal.contains("Clumsy") && refusal.contains("no_such"), "{refusal}");
}

#[test]
fn a_party_gets_the_encounter_with_the_least_risk_and_hears_whether_that_is_low() {
    let mut scenario = duel(1000);
    scenario["sides"][0]["fighters"] = json!([{"base": "kaveh"}, {"base": "roshan"}]);
    let mut request = json!({"scenario": scenario, "foes": ["bandit", "caravan_guard"], "budget": 6});
    let answer = search(&request);
    assert!(answer.answers[0].meets_goal && first_row(&answer, "anyone_falls").value() > Some(0.25), "{answer:?}");
    assert!(says(&answer, "is over this question's aim of at most 20%.") && says(&answer, "higher win"));
    request["require"] = json!([{"figure": "win_rate", "at_least": 0.5}]);
    assert!(first_row(&search(&request), "first").value() < Some(0.8), "a floor alone asks for no walkover");
}

#[test]
fn an_answer_for_targets_opens_the_fight_that_was_failing() {
    let mob = fight(&json!({"base": "bandit"}), &json!({"base": "rabble"}), 1000);
    let targets = json!([
        {"name": "Holds", "scenario": duel(1000), "win_rate": {"value": 0.5, "tolerance": 0.4}},
        {"name": "Fails", "scenario": mob, "win_rate": {"value": 0.1, "tolerance": 0.1}},
    ]);
    let knobs = json!([{"path": "library.fighters.rabble.end", "values": [4, 8, 12]}]);
    let answer = search(&json!({"scenario": duel(500), "targets": targets, "knobs": knobs}));
    let opened = Simulation::built_in(&answer.answers[0].scenario);
    assert_eq!(opened.scenario().sides[1].groups[0].values["end"], answer.answers[0].changes[0].value);
    assert_eq!(answer.tables["win_rate"].rows[0][0], "Fails".into());
}

#[test]
fn targets_that_hold_need_no_change() {
    let knobs = json!([{"path": "library.fighters.kaveh.str"}]);
    let answer = search(&json!({"scenario": duel(8000), "targets": ["Kaveh v Roshan"], "knobs": knobs}));
    assert!(answer.finding.starts_with("No change is needed"), "{}", answer.finding);
    assert!(answer.answers.len() == 1 && answer.answers[0].changes.is_empty());
}

#[test]
fn a_target_that_only_just_holds_is_confirmed_or_gets_a_change() {
    // The least that is wanted lies two standard errors under the true rate, so the dice decide whether it holds.
    let least = win_rate(&duel(1), &[], 40_000) - 0.03;
    let mut unchanged = 0;
    for seed in 1..=12 {
        let mut scenario = duel(1000);
        scenario["seed"] = json!(seed);
        let target =
            json!({"name": "Narrow", "scenario": scenario, "win_rate": {"value": least + 0.2, "tolerance": 0.2}});
        let knobs = json!([{"path": "library.fighters.kaveh.end", "from": 0, "to": 6}]);
        let answer = search(&json!({"scenario": scenario, "targets": [target], "knobs": knobs}));
        assert!(answer.answers[0].meets_goal, "seed {seed}: {}", answer.finding);
        unchanged += usize::from(answer.answers[0].changes.is_empty());
    }
    assert!((1..12).contains(&unchanged), "{unchanged} needed no change");
}

#[test]
fn a_stored_search_repeats_in_a_workspace_that_has_changed() {
    let built_in = Rulesets::built_in();
    let edits = [Change::new("library.fighters.kaveh.end", 9), Change::new("library.weapons.spear.damage", 20)];
    let changed = built_in.with(&built_in.first().with_changes(&edits).unwrap());
    let questions = [
        json!({"question": "encounter", "budget": 2}),
        json!({"knobs": [{"path": "sides[0].fighters[0].weapon"}]}),
        json!({"question": "targets", "most_fights": 5000, "knobs": [{"path": "library.fighters.kaveh.end"}]}),
    ];
    for mut request in questions {
        request["scenario"] = duel(100);
        let first = conduct(&Runner::for_tests(), &built_in, &request).unwrap();
        let again = conduct(&Runner::for_tests(), &changed, &first.repeat).unwrap();
        assert_eq!(again.result.answer.tables, first.result.answer.tables, "{request}");
    }
}

#[test]
fn costs_count_against_the_budget_and_a_rules_switch_has_the_last_word() {
    let knobs = json!([
        {"path": "sides[0].fighters[0].armor", "values": ["none", "leather", "lamellar"], "costs": [0, 1, 4]},
        {"path": "sides[0].fighters[0].melee", "from": 3, "to": 6, "cost": 2},
        {"path": "rules.gang_up"},
        {"path": "rules.gang_up.bonus", "values": [1, 2], "cost": 0},
    ]);
    let answer = search(&json!({"scenario": duel(500), "knobs": knobs, "budget": 4, "answers": 10}));
    assert!(says(&answer, "tried all 24 candidates"), "{:?}", answer.notes);
    // Nobody gangs up in a duel, so only the six ways to spend the budget differ.
    assert_eq!(answer.answers.len(), 6);
    for found in &answer.answers {
        assert_eq!(found.scenario["rules"]["gang_up"]["enabled"], found.title.contains(" on,"), "{}", found.title);
    }
}

#[test]
fn a_faulty_question_is_refused_at_the_member_that_is_wrong() {
    let strength = |more: Value| {
        let mut knob = json!({"path": "sides[0].fighters[0].str"});
        knob.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        json!([knob])
    };
    let cases = [
        (json!({"question": "custom"}), "knobs"),
        (json!({"knobs": [{"path": "sides[0].fighters[0].strength"}]}), "knobs[0].path"),
        (json!({"knobs": strength(json!({"from": 0, "to": 70}))}), "knobs[0].to"),
        (json!({"knobs": strength(json!({"values": [1, 2], "costs": [1]}))}), "knobs[0].costs"),
        (json!({"knobs": strength(json!({"cost": 2}))}), "budget"),
        (json!({"knobs": strength(json!({"cost": 2})), "budget": 3, "spend_all": true}), "budget"),
        (json!({"require": [{"figure": "win_rate", "about": 75}]}), "require[0].about"),
        (json!({"stats": ["str", "charm"]}), "stats"),
        (json!({"stats": ["str", "dex"], "foes": ["bandit"]}), "foes"),
        (json!({"foes": ["dragon"]}), "foes"),
        (json!({"targets": ["no_such"]}), "targets[0]"),
        (json!({"answers": 0}), "answers"),
    ];
    for (mut request, path) in cases {
        request["scenario"] = duel(100);
        let Err(RunError::Invalid(problems)) = conduct(&Runner::for_tests(), &Rulesets::built_in(), &request) else {
            panic!("{request} was not refused");
        };
        assert_eq!(problems.iter().map(|it| it.path.as_str()).collect::<Vec<_>>(), [path], "{problems}");
    }
}

#[test]
fn the_present_value_of_an_ability_that_is_off_turns_it_on_like_any_other() {
    let mut scenario = fight(&json!({"base": "roshan", "abilities": ["might"]}), &json!({"base": "kaveh"}), 300);
    let source = "number more = 2 from 0 to 2\nbefore damage\n  add 4 * more";
    scenario["library"] = json!({"abilities": {"might": {"source": source, "enabled": false}}});
    let knob = json!({"path": "library.abilities.might.parameters.more", "from": 0, "to": 2});
    let answer = search(&json!({"scenario": scenario, "question": "custom", "knobs": [knob]}));
    assert!(
        answer.answers[0].title.ends_with("More 2") && says(&answer, "a value turns them on"),
        "{}",
        answer.finding
    );
}

#[test]
fn turning_a_rule_on_at_its_present_value_is_a_change_of_one_step() {
    let mut scenario = duel(300);
    let source = "number by = 9 from 0 to 20\nbefore damage\n  add by";
    scenario["house_rules"] = json!({"keen": {"source": source, "enabled": false}});
    let knob = json!({"path": "house_rules.keen.parameters.by", "values": [0, 9]});
    let require = json!([{"figure": "rounds", "at_most": 3}]);
    let answer = search(&json!({"scenario": scenario, "knobs": [knob], "require": require}));
    assert!(
        answer.answers[0].meets_goal && answer.answers[0].title.ends_with("9 → 9 (turned on)"),
        "{}",
        answer.finding
    );
}

#[test]
fn builds_that_all_win_a_short_heat_are_not_taken_for_one() {
    let mut scenario = fight(&json!({"base": "knight"}), &json!({"base": "captain"}), 300);
    scenario["system"] = json!("attrition");
    for seed in [3, 5] {
        scenario["seed"] = json!(seed);
        let answer = search(&json!({"scenario": scenario, "most_fights": 2400}));
        assert!(first_row(&answer, "first").value().unwrap() > 0.96, "{}", answer.finding);
    }
}
