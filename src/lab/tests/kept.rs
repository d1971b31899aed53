//! A result gives the same figures again in a workspace where all that it used has changed.

use super::*;

fn workspace(layer: &Value) -> Rulesets {
    let built_in = Rulesets::built_in();
    built_in.with(&built_in.first().with_layer(layer).unwrap())
}

fn home() -> Rulesets {
    workspace(&json!({
        "modes": {"frenzy": {"zones_off": {"attacks": 3}}, "standard": {"zones_off": {"defenses": 3}}},
        "library": {
            "weapons": {"flail": {"damage": 7}, "whip": {}, "greatsword": {"damage": 8, "reach": 2}, "selfbow": null},
            "fighters": {"ogre": {"str": 5, "weapon": "whip"}, "vahram": {"end": 1}},
        },
    }))
}

fn conduct(experiment: Experiment, request: &Value, rulesets: &Rulesets, archive: &dyn Archive) -> Conducted {
    let lab = Lab { runner: &Runner::for_tests(), rulesets, archive };
    lab.run(experiment, request).unwrap_or_else(|error| panic!("{error} in {request}"))
}

fn requests() -> Vec<(Experiment, Value)> {
    let (line, change) = ("sides[0].fighters[0]", |path: &str, value: Value| json!({"path": path, "value": value}));
    let wields = |weapon| change(&format!("{line}.weapon"), json!(weapon));
    let variants = json!([
        {"changes": [change("mode", json!("frenzy"))]},
        {"snapshot": "sharper"},
        {"changes": [wields("greatsword"), change("library.weapons.greatsword", json!({"damage": 2}))]},
        {"changes": [change(&format!("{line}.base"), json!("ogre")), change("library.fighters.ogre.weapon", json!("axe"))]},
    ]);
    vec![
        (Experiment::Compare, json!({})),
        (Experiment::Compare, json!({"variants": variants})),
        (Experiment::Impact, json!({"all_saved": true})),
        (Experiment::Sweep, json!({"axes": [{"path": format!("{line}.weapon")}]})),
        (Experiment::Sweep, json!({"axes": [{"path": "mode"}, {"path": format!("{line}.str"), "from": 1, "to": 2}]})),
        (Experiment::Weights, json!({})),
        (Experiment::Tournament, json!({"values": ["sword", "Flail", "greatsword"]})),
        (Experiment::Tournament, json!({"vary": "shield"})),
        (Experiment::Tournament, json!({"fighters": ["ogre", "vahram", "bandit"]})),
        (Experiment::Balance, json!({})),
        (Experiment::Odds, json!({})),
    ]
}

#[test]
fn every_experiment_repeats_and_each_of_its_points_opens_after_the_workspace_has_changed() {
    let away = workspace(&json!({
        "rules": {"core": {"attack_tn": 13}},
        "house_rules": {"fury": {"amount": 4}},
        "modes": {"simple": {"zones_off": {"attacks": 2}}},
        "library": {"weapons": {"greatsword": {"damage": 1}, "lasso": {}}, "shields": {"door": {}}},
    }));
    let scenario = with(with(duel(), "trials", json!(40)), "seed", json!(u64::MAX));
    for (experiment, request) in requests() {
        let saved = Saved(vec![("Ogre".to_owned(), fight(&json!({"base": "ogre"}), &json!({"base": "bandit"})))]);
        let first = conduct(experiment, &with(request.clone(), "scenario", scenario.clone()), &home(), &saved);
        let again = conduct(experiment, &first.repeat, &away, &NoArchive("They are gone.")).result;
        let answer = &first.result.answer;
        assert_eq!((&again.answer.finding, &again.answer.tables), (&answer.finding, &answer.tables), "{request}");
        if ![Experiment::Impact, Experiment::Weights].contains(&experiment) {
            answer.points.iter().for_each(|point| assert_opens(&first.result, point, &away));
        }
    }
}

#[test]
fn a_point_of_a_run_to_a_precision_opens_with_the_fights_that_it_had() {
    let scenario = with(with(bandits(5), "trials", Value::Null), "precision", json!(2.5));
    let axes = json!([{"path": "sides[1].fighters[0].count", "values": [1, 5]}]);
    let result = try_run(Experiment::Sweep, &json!({"scenario": scenario, "axes": axes})).unwrap();
    assert_eq!(result.answer.trials, 2000);
    result.answer.points.iter().for_each(|point| assert_opens(&result, point, &Rulesets::built_in()));
}

#[test]
fn an_older_result_says_what_it_did_not_keep() {
    let as_it_was = |scenario: Value, path: &str| {
        let request = json!({"scenario": scenario, "axes": [{"path": path, "values": values_of(path)}]});
        let Conducted { scenario, result, .. } = conduct(Experiment::Sweep, &request, &home(), &NoArchive(""));
        not_kept(&ExperimentResult { scenario: scenario.standalone(), ..result })
    };
    fn values_of(path: &str) -> Value {
        if path.ends_with("weapon") { json!(["sword", "greatsword"]) } else { json!([1, 2]) }
    }
    let few = with(duel(), "trials", json!(10));
    assert_eq!(as_it_was(few.clone(), "sides[0].fighters[0].str"), None);
    assert!(as_it_was(few.clone(), "sides[0].fighters[0].weapon").unwrap().contains("only its variants used"));
    assert!(as_it_was(with(few, "precision", json!(5)), "max_rounds").unwrap().contains("number of fights"));
}

/// The point's scenario, run as the simulator would, gives the win rate that the point shows.
#[track_caller]
fn assert_opens(result: &ExperimentResult, point: &result::Point, rulesets: &Rulesets) {
    let changed = apply_changes(&result.scenario, &point.changes, rulesets).unwrap();
    let simulation = Arc::new(Simulation::read(&changed, rulesets).unwrap());
    let run = Runner::for_tests().run(&simulation).unwrap();
    let table = &result.answer.tables[&point.table];
    let column = table.columns.iter().position(|it| it.key == point.column.as_deref().unwrap_or("first")).unwrap();
    let alone = simulation.result(run.seed, &run.tally).sides[0].win_rate;
    assert_eq!(table.rows[point.row][column], alone.into(), "{}", result.title);
}
