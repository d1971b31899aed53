//! Hack100 as a whole, against what its author published and what must hold in any fight.

mod bout;
mod core_rules;
mod house_rules;
mod options;

use serde_json::json;

use crate::engine::rulebook::FIGHTERS;
use crate::engine::scenario::{GroupId, apply_changes};
use crate::engine::stats::Estimate;
use crate::engine::{Change, Ending, Rulesets, Simulation, System, Table};
use bout::{Bout, Reading};

fn game() -> &'static dyn System {
    Rulesets::shipped("hack100").unwrap().system()
}

fn cell(table: &Table, row: &str, column: &str) -> Option<f64> {
    let column = table.columns.iter().position(|it| it.key == column).unwrap();
    table.rows.iter().find(|cells| cells[0] == row.into()).unwrap()[column].value()
}

fn preset(key: &str) -> Simulation {
    Simulation::built_in(&game().presets().iter().find(|preset| preset.key == key).unwrap().scenario)
}

/// Mixed sides that mirror each other, with every optional rule and some house rules on.
fn melee_with_everything(targeting: &str) -> Bout {
    let fighters = json!([
        {"base": "soldier", "count": 2, "attack_die": "bonus", "starting_damage": 3},
        {"base": "archer", "attack_difficulty": 1},
        {"base": "berserker", "defense_die": "penalty", "shield": "shield"},
    ]);
    let side = json!({"targeting": targeting, "fighters": fighters});
    let house_rules = json!({
        "pain": {"when": {"wounded": true}, "roll": "attack", "amount": -20},
        "desperate": {"when": {"outnumbered": true}, "roll": "initiative", "effect": "advantage"},
    });
    let bout = Bout::brawl().set("sides", json!([side, side])).set("house_rules", house_rules);
    game().spec().rules.iter().fold(bout, |bout, rule| bout.set(&format!("rules.{}", rule.key), true))
}

#[test]
fn the_authors_three_logged_rounds_come_out_figure_for_figure() {
    let script = "d10=7 d10=8 | 10 88 | 70 76 | d10=6 d10=5 | 35 06 | 91 55 | d10=5 d10=8 | 41 22 | 88 11";
    let log = Bout::brawl().rounds(3).play(script);
    let expected = [
        "A has initiative 12.",
        "B has initiative 13.",
        "B attacks A with 10 (tens 1, units 0), a success.",
        "A parries with 88 (tens 8, units 8), a fumble.",
        "B wins the opposed roll: a success beats a fumble.",
        "A takes 1 damage (tens die 1) and has 19 of 20 Health left.",
        "A attacks B with 70 (tens 7, units 0), a failure.",
        "B parries with 76 (tens 7, units 6), a failure.",
        "B wins the opposed roll: both rolled a failure, and the higher roll wins.",
        "A has initiative 11.",
        "B has initiative 10.",
        "A attacks B with 35 (tens 3, units 5), a success.",
        "B parries with 06 (tens 0, units 6), a success.",
        "A wins the opposed roll: both rolled a success, and the higher roll wins.",
        "B takes 3 damage (tens die 3) and has 17 of 20 Health left.",
        "B attacks A with 91 (tens 9, units 1), a failure.",
        "A parries with 55 (tens 5, units 5), a fumble.",
        "B wins the opposed roll: a failure beats a fumble.",
        "A takes 9 damage (tens die 9) and has 10 of 20 Health left.",
        "A has initiative 10.",
        "B has initiative 13.",
        "B attacks A with 41 (tens 4, units 1), a success.",
        "A parries with 22 (tens 2, units 2), a critical.",
        "A wins the opposed roll: a critical beats a success.",
        "A attacks B with 88 (tens 8, units 8), a fumble.",
        "B parries with 11 (tens 1, units 1), a critical.",
        "B wins the opposed roll: a critical beats a fumble.",
    ];
    assert_eq!(log.sentences(), expected);
    assert_eq!((log.health(), log.ending), (vec![10, 17], Ending::Timeout));
    assert_eq!(
        json!(log.rolls),
        json!({"initiative": 6, "attack": 6, "defense": 6, "total": 18, "other": 0, "all": 18})
    );
}

#[test]
fn the_published_figures_are_ordinary_for_a_run_of_100_fights() {
    let (brawl, runs) = (preset("brawl"), 400);
    let results: Vec<_> = (0..runs).map(|seed| brawl.result_of(seed, 100)).collect();
    let as_uneven = results.iter().filter(|it| it.sides[0].wins.abs_diff(it.sides[1].wins) >= 52 - 47).count();
    let nine_rounds = results.iter().filter(|it| it.rounds.mean.round() == 9.0).count();
    assert!(as_uneven > 200 && nine_rounds > 140, "{as_uneven} and {nine_rounds} of {runs}");
}

#[test]
fn armed_brawlers_fight_for_the_exact_mean_of_4_7412_rounds() {
    let rounds = preset("armed_brawl").result_of(1, 20_000).rounds;
    assert!((rounds.mean - 4.7412).abs() < 2.0 * (rounds.high - rounds.mean), "{rounds:?}");
}

#[test]
fn failed_rolls_deal_the_heaviest_blows_until_a_rule_stops_them() {
    let failed = |key| {
        let table = &preset(key).result_of(1, 5000).metrics["failed_attacks"];
        (cell(table, "Failed", "share_of_damage").unwrap(), cell(table, "Failed", "damage_per_hit"))
    };
    let (as_published, lower_wins) = (failed("brawl"), failed("lower_failure_wins"));
    assert!(as_published.0 > 0.45 && as_published.1 > Some(7.0), "{as_published:?}");
    assert!(lower_wins.0 < as_published.0 && lower_wins.1 < as_published.1, "{lower_wins:?}");
    assert_eq!(failed("failed_attacks_miss"), (0.0, None));
}

#[test]
fn the_odds_of_one_attack_match_a_count_by_hand() {
    let odds = |bout: Bout| bout.simulation().attack_odds(GroupId { side: 0, index: 0 }, 0).unwrap();
    let is = |found: Option<f64>, wanted: f64| assert!((found.unwrap() - wanted).abs() < 1e-9, "{found:?}");
    // Of 10,000 pairs of rolls, 100 are equal, and the attacker wins half of the rest.
    let brawl = odds(Bout::brawl());
    is(cell(&brawl["attack"], "Hits", "chance"), 0.495);
    is(cell(&brawl["grades"], "Critical", "chance"), 0.04);
    // A sling does 7 only on a roll of 50.
    let sling = odds(Bout::brawl().first("weapon", "sling").second("starting_damage", 13));
    is(cell(&sling["damage"], "Miss", "chance"), 0.5);
    is(cell(&sling["attack"], "Puts the defender out", "chance"), 0.01);
}

#[test]
fn a_mirror_match_is_even_under_every_targeting() {
    for targeting in ["spread", "focus", "strongest", "random"] {
        let tally = melee_with_everything(targeting).simulation().tally_of(1, 3000);
        let first =
            Estimate::rate(tally.count(Ending::First), tally.count(Ending::First) + tally.count(Ending::Second));
        assert!((first.value - 0.5).abs() < 2.0 * first.half_width(), "{targeting}: {first:?}");
    }
}

#[test]
fn a_replay_is_the_fight_that_the_run_counted() {
    let optional =
        game().spec().rules.iter().map(|rule| Bout::under(&rule.key).first("count", 2).second("armor", "plate"));
    for bout in optional.chain([
        Bout::brawl(),
        Bout::brawl().first("weapon", "bow"),
        Bout::brawl().set("formulas.damage", "300"),
        melee_with_everything("random"),
    ]) {
        let simulation = bout.simulation();
        let (mut tally, mut outcomes) = (simulation.new_tally(), Vec::new());
        simulation.run(7, 0..20, &mut tally, Some(&mut outcomes));
        let mut damage = 0;
        for (fight, outcome) in (0..).zip(outcomes) {
            let log = simulation.replay(7, fight);
            assert_eq!((log.ending, log.rounds.len()), (outcome.ending, outcome.rounds.into()));
            let rolls = log.rounds.iter().flat_map(|round| &round.lines).filter(|line| line.roll.is_some());
            assert_eq!(rolls.count() as u32, outcome.all_rolls);
            let taken = |text: &str| text.split_once(" takes ")?.1.split_once(' ')?.0.parse::<u64>().ok();
            damage += log.sentences().into_iter().filter_map(taken).sum::<u64>();
        }
        assert_eq!(damage, tally.fighters.iter().map(|fighter| fighter.harm).sum::<u64>());
    }
}

#[test]
fn a_fight_allocates_nothing() {
    let simulation = melee_with_everything("random").first("count", 248).simulation();
    let mut tally = simulation.new_tally();
    let mut allocated =
        |fights| allocation_counter::measure(|| simulation.run(1, 0..fights, &mut tally, None)).count_total;
    assert_eq!(allocated(1), allocated(3));
}

#[test]
fn fighters_who_cannot_hurt_each_other_time_out_with_a_warning() {
    let result = Bout::brawl().set("formulas.armor", "-9").simulation().result_of(1, 20);
    assert_eq!((result.timeouts, result.warnings[0].code.as_str()), (20, "timeouts"));
}

#[test]
fn faulty_fighters_get_errors_that_name_the_field() {
    for (field, value, advice) in [
        ("agility", json!(101), "Enter a whole number from 0 to 100, not 101."),
        ("hand_to_hand", json!(-5), "Enter a whole number from 0 to 100, not -5."),
        ("starting_damage", json!(20), "Enter at most 19."),
        ("base", json!("kaveh"), "and this is Hack100."),
        ("dex", json!(2), "is not a known key"),
    ] {
        let problems = Bout::brawl().first(field, value).problems().to_string();
        assert!(
            problems.starts_with(&format!("sides[0].fighters[0].{field}: ")) && problems.contains(advice),
            "{problems}"
        );
    }
}

#[test]
fn an_ability_may_be_typed_with_its_percent_sign() {
    let sling = Bout::brawl().first("weapon", "sling").first("ranged", "45 %");
    assert_eq!([sling.strike("45"), sling.strike("46")], [Some(6), None]);
}

#[test]
fn formulas_and_custom_stats_reach_the_sheet_and_the_fight() {
    let gritty = Bout::brawl().set("custom_stats.grit", json!({"default": 1})).first("custom.grit", 3);
    let bout = gritty.set("formulas.damage", "weapon_modifier + grit");
    assert_eq!(bout.strike("40 60"), Some(7));
    let simulation = bout.simulation();
    let sheet = simulation.scenario().ruleset.sheet(&simulation.scenario().sides[0].groups[0].values).unwrap();
    assert_eq!(sheet.derived.iter().find(|it| it.key == "damage").unwrap().working, "weapon_modifier (0) + grit (3)");
    let problems = bout.set("formulas.health", "20 / (grit - 1)").problems().to_string();
    assert!(problems.starts_with("formulas.health: ") && problems.ends_with("This happens for B."), "{problems}");
}

#[test]
fn the_built_in_data_is_all_read_and_gives_no_warning() {
    let rulesets = Rulesets::built_in();
    let ruleset = rulesets.get("hack100").unwrap();
    assert!(ruleset.library(FIGHTERS).values().all(|fighter| ruleset.sheet(fighter).unwrap().notes.is_empty()));
    let (presets, targets) = (game().presets(), game().targets());
    let comparisons = game().spec().comparisons.as_array().unwrap();
    assert!(!presets.is_empty() && !targets.is_empty());
    let variants = comparisons.iter().map(|comparison| {
        let changes: Vec<Change> = serde_json::from_value(comparison["changes"].clone()).unwrap();
        apply_changes(&presets[0].scenario, &changes, &rulesets).unwrap()
    });
    let scenarios = presets.iter().map(|it| &it.scenario).chain(targets.iter().map(|it| &it.scenario));
    for scenario in scenarios.cloned().chain(variants) {
        assert_eq!(Simulation::built_in(&scenario).warnings(), []);
    }
}
