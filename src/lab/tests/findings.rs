//! Findings that are easy to get wrong.

use super::*;

fn standard(first: &str, second: &str) -> Value {
    with(fight(&json!({"base": first}), &json!({"base": second})), "mode", json!("standard"))
}

fn changed(scenario: &Value, path: &str, value: impl Serialize) -> Answer {
    let variants = json!([{"changes": [{"path": path, "value": value}]}]);
    run(Experiment::Compare, &json!({"scenario": scenario, "variants": variants}))
}

fn swept(scenario: &Value, path: &str, from: i64, to: i64) -> Answer {
    run(Experiment::Sweep, &json!({"scenario": scenario, "axes": [{"path": path, "from": from, "to": to}]}))
}

fn narrow(scenario: Value) -> Value {
    with(scenario, "field", json!({"terrain": ["narrow"]}))
}

fn apart(scenario: Value, distance: u32) -> Value {
    with(with(scenario, "rules", json!({"zones": true})), "field", json!({"distance": distance}))
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{text}");
}

#[test]
fn compare_and_impact_count_the_same_rolls() {
    let mirror = standard("kaveh", "kaveh");
    let compared = changed(&mirror, "rules.initiative", json!(true));
    let impact = run(Experiment::Impact, &json!({"scenario": mirror}));
    let added = cell(&compared, "differences", "Initiative: on", "all_rolls");
    assert_eq!(added, cell(&impact, "ranking", "Initiative", "all_rolls"));
    assert!((2.0..4.0).contains(&added.value().unwrap()), "{added:?}");
    assert_says(&compared.finding, &[&format!("adds {:.1} ± ", added.value().unwrap())]);
}

#[test]
fn wins_that_come_out_of_draws_are_no_shift_in_the_balance() {
    let many = |scenario| with(scenario, "trials", json!(5000));
    let mirror = changed(&many(standard("kaveh", "kaveh")), "rules.initiative", json!(true)).finding;
    assert_says(&mirror, &["cuts draws by", "so both sides win more often", "The balance hardly moves"]);
    let modes = run(Experiment::Compare, &json!({"scenario": many(duel())})).finding;
    assert_says(&modes, &["“Simple AE” cuts draws by", "The balance hardly moves"]);
    assert!(!mirror.contains("raises") && !modes.contains("raises"));
    assert_says(
        &changed(&duel(), "sides[0].fighters[0].armor", Value::Null).finding,
        &["lowers the win rate of Kaveh"],
    );
}

#[test]
fn a_sweep_has_a_crossing_only_where_the_other_side_takes_the_lead() {
    let scenario = with(standard("kaveh", "roshan"), "trials", json!(3000));
    let answer = swept(&scenario, "sides.1.fighters.0.melee", 3, 12);
    assert!(cell(&answer, "figures", 12.0, "first").value().unwrap() < 0.5);
    assert_says(&answer.finding, &["falls from", "The lead stays with Kaveh"]);
    let finding = swept(&bandits(1), "sides.1.fighters.0.count", 4, 7).finding;
    assert_says(&finding, &["The lead passes from Kaveh to Bandit's side between 5 and 6."]);
}

#[test]
fn a_few_wins_among_timeouts_are_no_lead() {
    let duel = with(fight(&json!({"base": "archer"}), &json!({"base": "cutpurse"})), "system", json!("hack100"));
    let scenario = with(with(duel, "trials", json!(150)), "seed", json!(366));
    assert_says(&swept(&scenario, "max_rounds", 1, 6).finding, &["The lead stays with Archer, except at 1 and 2,"]);
}

#[test]
fn a_figure_that_goes_up_and_down_has_no_trend() {
    let armies = fight(&json!({"base": "arquebusier", "count": 9}), &json!({"base": "heavy_infantry", "count": 8}));
    let on_odd_distances =
        json!({"odd": {"source": "before attack if at_range and field.distance % 2 == 1\n  add -6"}});
    let armies = with(armies, "house_rules", on_odd_distances);
    let answer = swept(&with(apart(armies, 4), "trials", json!(200)), "field.distance", 5, 8);
    assert_says(&answer.finding, &["shows no steady trend: it goes up and down"]);
}

#[test]
fn a_sweep_says_when_its_trend_is_one_of_timeouts() {
    assert_says(&swept(&duel(), "max_rounds", 2, 12).finding, &["rises from", "Most of that comes from timeouts"]);
}

#[test]
fn a_value_is_nearer_one_of_the_two_that_it_lies_between() {
    let riflemen =
        fight(&json!({"base": "rifleman", "tags": ["jumpy"]}), &json!({"base": "rifleman", "sidearm": null}));
    let when_near =
        json!({"near": {"source": "before attack if tags has \"jumpy\" and field.distance <= 2\n  add -5"}});
    let riflemen = with(riflemen, "house_rules", when_near);
    let request =
        json!({"scenario": with(apart(riflemen, 6), "trials", json!(3000)), "path": "field.distance", "win_rate": 0.2});
    assert_says(&run(Experiment::Balance, &request).finding, &["between 2 and 3, nearer 2."]);
}

#[test]
fn fights_that_time_out_are_not_even_ones() {
    let scenario = narrow(fight(&json!({"base": "pahlavan"}), &json!({"base": "rabble"})));
    let scenario = with(with(scenario, "trials", json!(100)), "max_rounds", json!(20));
    for target in [json!({}), json!({"rounds": 20})] {
        let finding = run(Experiment::Balance, &with(target, "scenario", scenario.clone())).finding;
        assert!(finding.starts_with("There is no answer:") && finding.contains("time out"), "{finding}");
    }
}

#[test]
fn a_warning_about_the_starting_count_is_told_only_of_that_count() {
    let scenario = with(narrow(bandits(1)), "trials", json!(50));
    let of_terrain = |answer: Answer| {
        answer.warnings.into_iter().filter(|it| it.code == "terrain_no_effect").map(|it| it.message).collect::<Vec<_>>()
    };
    assert!(of_terrain(run(Experiment::Balance, &json!({"scenario": scenario}))).is_empty());
    assert!(
        of_terrain(swept(&scenario, "sides.1.fighters.0.count", 1, 3))[0].starts_with("Bandit count 1: The narrow")
    );
    assert!(of_terrain(swept(&scenario, "sides.1.fighters.0.str", 1, 3))[0].starts_with("The narrow"));
}

#[test]
fn weights_name_no_stat_alone_that_another_seed_would_put_second() {
    let request = |seed| json!({"scenario": with(with(duel(), "trials", json!(300)), "seed", json!(seed)), "gear": {}});
    let findings: Vec<String> = (1..=6).map(|seed| run(Experiment::Weights, &request(seed)).finding).collect();
    let named_alone = findings.iter().filter(|it| !it.contains("this run cannot tell which"));
    let names: HashSet<_> = named_alone.map(|it| it.split(" (").next()).collect();
    assert!(names.len() <= 1 && findings.iter().any(|it| it.contains(") or +1 ")), "{findings:#?}");
}

#[test]
fn a_stat_that_needs_a_rule_names_it() {
    let (scenario, reason) = (with(duel(), "trials", json!(300)), "because the rule Luck is off");
    assert_says(&swept(&scenario, "sides.0.fighters.0.luck", 0, 3).finding, &["Changing Kaveh's Luck", reason]);
    assert_says(&changed(&scenario, "sides.0.fighters.0.luck", 9).finding, &["changes nothing", reason]);
    let weights = run(Experiment::Weights, &json!({"scenario": scenario, "gear": {}}));
    assert_says(&weights.notes.join(" "), &[&format!("{reason}: +1 Luck.")]);
    let balance = run(Experiment::Balance, &json!({"scenario": scenario, "path": "sides.0.fighters.0.luck"}));
    assert_says(&balance.finding, &[reason]);
    let axes = json!([{"path": "sides.0.fighters.0.str", "values": [1, 5]}, {"path": "sides.0.fighters.0.luck", "values": [0, 3]}]);
    assert_says(&run(Experiment::Sweep, &json!({"scenario": scenario, "axes": axes})).notes[0], &[reason]);
}

#[test]
fn a_rule_that_nobody_can_trigger_says_what_it_lacks() {
    let scenario = with(duel(), "trials", json!(300));
    for (path, value, reason) in [
        ("rules.gang_up", json!(true), "nobody triggers it with so few fighters"),
        ("rules.misfire", json!(false), "nobody can trigger it without early firearms"),
        ("house_rules.slayer", json!({"when": {"foe_tag": "giant"}}), "nobody can trigger it without the tag “giant”"),
        ("max_rounds", json!(100), "the settings are the same"),
    ] {
        assert_says(&changed(&scenario, path, value).finding, &[&format!("changes nothing, because {reason}:")]);
    }
    let notes = run(Experiment::Impact, &json!({"scenario": scenario})).notes;
    assert!(notes.iter().any(|it| it.contains("so few fighters: ") && it.contains("Gang up")), "{notes:?}");
}

#[test]
fn the_outcomes_of_a_row_add_up_to_every_fight() {
    let answer = run(Experiment::Compare, &json!({"scenario": with(duel(), "max_rounds", json!(3))}));
    for table in ["figures", "outcomes_by_variant"] {
        let share = |column| cell(&answer, table, "Simple AE", column).value().unwrap();
        assert!(share("timeout") > 0.5 && (measure::OUTCOMES.map(share).iter().sum::<f64>() - 1.0).abs() < 1e-9);
    }
    assert_says(&answer.finding, &["raises timeouts by"]);
}

#[test]
fn a_title_cannot_reverse_the_finding() {
    let variants =
        json!([{"title": format!("\u{202e}{}", "a".repeat(200)), "changes": [{"path": "max_rounds", "value": 2}]}]);
    assert_says(&run(Experiment::Compare, &json!({"scenario": duel(), "variants": variants})).finding, &["a\u{202c}”"]);
}

#[test]
fn a_fault_has_the_forms_label_and_no_path() {
    let path = "sides[0].fighters[0].str";
    for (experiment, request, message) in [
        (
            Experiment::Sweep,
            json!({"axes": [{"path": path, "from": 1, "to": 3, "step": 0.5}]}),
            "axes[0].step: Kaveh's Strength takes whole numbers. Enter one, not 0.5.",
        ),
        (
            Experiment::Sweep,
            json!({"axes": [{"path": path, "from": "abc", "to": 3}]}),
            "axes[0].from: Enter a number, not \"abc\".",
        ),
        (
            Experiment::Sweep,
            json!({"axes": [{"path": "max_rounds", "from": -3, "to": 3}]}),
            "axes[0].values: Round limit: Enter a whole number from 1 to 1000, not -3.",
        ),
        (Experiment::Weights, json!({"step": 0.5}), "step: Enter a whole number, not 0.5."),
        (
            Experiment::Tournament,
            json!({"fighters": ["kaveh", {"count": 0}]}),
            "fighters[1]: Count: Enter a whole number from 1 to 250, not 0.",
        ),
    ] {
        assert_eq!(try_run(experiment, &with(request, "scenario", duel())).unwrap_err().to_string(), message);
    }
}
