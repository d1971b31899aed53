//! The report of a single run, and how it differs from the one before.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Highlight, NotableFight, Report};
use crate::engine::figures;
use crate::engine::ruleset::name_of;
use crate::engine::stats::{Estimate, Mean};
use crate::engine::table::{Cell, Table, Unit};
use crate::engine::{Ending, Rulesets, RunResult, Scenario, Simulation, names};
use crate::jobs::Stopped;
use crate::lab::claims;

/// A run as it is printed, stored and exported.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct FinishedRun {
    #[serde(flatten)]
    pub result: RunResult,
    pub stopped: Option<Stopped>,
}

impl Report {
    /// From a result alone, and so without the scenario's name or any logs.
    pub fn of_run(result: &RunResult) -> Self {
        Self::titled(
            matchup(result),
            &game_title(&result.system),
            result.mode.as_deref().map(|mode| mode_name(result, mode)),
            result,
        )
    }

    /// With the names that the scenario gives, but no logs.
    pub fn of_scenario(scenario: &Scenario, result: &RunResult) -> Self {
        let mode = scenario.mode_record().map(|mode| name_of(mode).to_owned());
        Self::titled(scenario.title(), &scenario.ruleset.spec().title, mode, result)
    }

    /// With the set-up, and the logs of the notable fights for as long as it `goes_on`.
    pub fn of_simulation(simulation: &Simulation, result: &RunResult, goes_on: impl Fn() -> bool) -> Self {
        let report = Self::of_scenario(simulation.scenario(), result).with_setup(simulation);
        report.with_logs(|trial| goes_on().then(|| simulation.replay(result.seed, trial)))
    }

    /// [`of_run`](Self::of_run), with each highlight's change. The interval takes the two runs as independent.
    pub fn of_run_since(result: &RunResult, previous: &RunResult) -> Self {
        let mut report = Self::of_run(result);
        // One fight gives no interval for an average, and two games share no kind of roll.
        if previous.system != result.system || previous.trials.min(result.trials) < 2 {
            return report;
        }
        let is_a_repeat =
            (result.seed, result.trials) == (previous.seed, previous.trials) && result.metrics == previous.metrics;
        let mut earlier = highlights(previous);
        let have_swapped = (0..2).all(|side| result.sides[side].name == previous.sides[1 - side].name);
        if have_swapped {
            earlier.swap(0, 1);
        }
        for (place, now) in report.highlights.iter_mut().enumerate() {
            let is_the_same = |it: &&Highlight| it.ending.is_none() && it.label == now.label;
            let before = if now.ending.is_some() { earlier.get(place) } else { earlier.iter().find(is_the_same) };
            now.change = match (&now.figure, before.map_or(Cell::Empty, |it| it.figure.clone())) {
                _ if is_a_repeat => Some(Estimate { value: 0.0, low: 0.0, high: 0.0 }),
                (Cell::Estimate(now), Cell::Estimate(before)) => Some(difference(*now, before)),
                _ => None,
            };
        }
        let other_sides = Some(matchup(previous)).filter(|sides| *sides != report.title);
        let which = other_sides.map(|sides| format!(" ({sides})")).unwrap_or_default();
        Self { changes_since: Some(format!("the previous run{which}")), ..report }
    }

    fn titled(title: String, game: &str, mode: Option<String>, result: &RunResult) -> Self {
        let metrics = result.metrics.iter().filter(|(_, table)| has_something_in_it(table));
        let metrics = metrics.map(|(key, table)| (key.clone(), table.clone().with_intervals()));
        let mut tables: indexmap::IndexMap<_, _> = metrics.collect();
        // A result may come from a client, and inserting a key that is there already can panic.
        tables.shift_remove("averages");
        let last_of_risk = ["party", "fallen"].into_iter().find_map(|key| tables.get_index_of(key));
        tables.shift_insert(tables.len().min(last_of_risk.unwrap_or(0) + 1), "averages".to_owned(), averages(result));
        let report = Self {
            highlights: highlights(result),
            tables,
            warnings: result.warnings.clone(),
            trials: Some(result.trials),
            notable: notable(result),
            ..Self::new(title, claims::run(result)).fact("System", game)
        };
        let report = mode.into_iter().fold(report, |report, mode| report.fact("Mode", mode));
        let report = report.targeting("Targeting", result.sides.each_ref().map(|side| side.targeting.as_str()));
        report
            .fact(if result.encounters.is_empty() { "Fights" } else { "Days" }, figures::count(result.trials))
            .fact("Seed", result.seed)
    }
}

fn has_something_in_it(table: &Table) -> bool {
    table.rows.iter().flat_map(|row| row.iter().skip(1)).any(|cell| cell.value().is_some_and(|value| value != 0.0))
}

/// What one trial is.
fn trial_noun(result: &RunResult) -> &'static str {
    if result.encounters.is_empty() { "fight" } else { "day" }
}

/// A result knows its game only by the key, which for a designer's own was made from the title.
pub(super) fn game_title(system: &str) -> String {
    Rulesets::shipped(system).map_or_else(|_| names::title_for(system), |ruleset| ruleset.spec().title.clone())
}

fn matchup(result: &RunResult) -> String {
    format!("{} v {}", result.sides[0].name, result.sides[1].name)
}

fn mode_name(result: &RunResult, key: &str) -> String {
    let rulesets = Rulesets::built_in();
    let built_in = rulesets.get(&result.system).ok().and_then(|ruleset| ruleset.modes().get(key));
    built_in.map_or_else(|| names::title_for(key), |mode| name_of(mode).to_owned())
}

fn notable(result: &RunResult) -> Vec<NotableFight> {
    let fights = result.notable;
    let all = [
        ("Typical", Some(fights.typical)),
        ("Shortest", Some(fights.shortest)),
        ("Longest", Some(fights.longest)),
        ("Upset", fights.upset),
    ];
    all.into_iter().filter_map(|(label, trial)| Some(NotableFight { label: label.to_owned(), trial: trial? })).collect()
}

fn means(result: &RunResult) -> impl Iterator<Item = (&'static str, Mean)> {
    [("Rounds", Some(result.rounds)), ("Rolls", result.rolls.get("all").copied())]
        .into_iter()
        .filter_map(|(label, mean)| Some((label, mean?)))
}

fn averages(result: &RunResult) -> Table {
    let note = "The ± says how sure the average is, and shrinks with more fights. \
                How much fights vary is their standard deviation, which does not.";
    let spread = |mean: Mean| if result.trials > 1 { mean.sd.into() } else { Cell::Empty };
    Table::new("Averages", note)
        .column("measure", format!("Per {}", trial_noun(result)), Unit::Text)
        .column("mean", "Average", Unit::Number)
        .column("sd", "How much fights vary", Unit::Number)
        .rows(means(result).map(|(label, mean)| vec![label.into(), mean.into(), spread(mean)]))
}

fn highlights(result: &RunResult) -> Vec<Highlight> {
    let [first, second] = &result.sides;
    let endings = [
        (Ending::First, first.name.as_str(), first.wins, first.win_rate),
        (Ending::Second, second.name.as_str(), second.wins, second.win_rate),
        (Ending::Draw, "Draws", result.draws, result.draw_rate),
        (Ending::Timeout, "Timeouts", result.timeouts, result.timeout_rate),
    ];
    let noun = trial_noun(result);
    let shares = endings.into_iter().map(|(ending, label, count, rate)| Highlight {
        label: label.to_owned(),
        ending: Some(ending),
        unit: Unit::Rate,
        figure: rate.into(),
        detail: format!("{} {noun}{}", figures::count(count), if count == 1 { "" } else { "s" }),
        change: None,
    });
    let averages = means(result).map(|(label, mean)| Highlight {
        label: format!("{label} per {noun}"),
        ending: None,
        unit: Unit::Number,
        figure: mean.into(),
        detail: if result.trials > 1 { format!("{noun}s vary by {}", figures::rough(mean.sd)) } else { String::new() },
        change: None,
    });
    let risks = result
        .risk
        .filter(|_| first.fighters > 1)
        .into_iter()
        .flat_map(|risk| [("Anyone falls", risk.anyone_falls, "at least one"), ("Wipe", risk.wipe, "all")]);
    let risks = risks.map(|(label, rate, how_many)| Highlight {
        label: label.to_owned(),
        ending: None,
        unit: Unit::Rate,
        figure: rate.into(),
        detail: format!("{how_many} of the {} out", first.fighters),
        change: None,
    });
    shares.chain(risks).chain(averages).collect()
}

/// Newcombe's method, which also holds for the lopsided intervals of rates near none or all.
fn difference(now: Estimate, before: Estimate) -> Estimate {
    let value = now.value - before.value;
    Estimate {
        value,
        low: value - (now.value - now.low).hypot(before.high - before.value),
        high: value + (now.high - now.value).hypot(before.value - before.low),
    }
}

#[cfg(test)]
mod tests {
    use indexmap::IndexMap;

    use super::*;
    use crate::engine::result::{NotableFights, SideResult};
    use crate::lab::claims::run as sentence;

    /// `counts` are the wins of Kaveh and of six Raiders, the draws and the timeouts.
    fn result(counts: [u64; 4]) -> RunResult {
        let trials = counts.iter().sum();
        let rate = |ending: usize| Estimate::rate(counts[ending], trials);
        let side = |side: usize, name: &str, fighters| SideResult {
            name: name.to_owned(),
            fighters,
            targeting: "spread".to_owned(),
            wins: counts[side],
            win_rate: rate(side),
        };
        RunResult {
            system: "3d6".to_owned(),
            engine_version: 1,
            trials,
            seed: counts[0],
            mode: None,
            sides: [side(0, "Kaveh", 1), side(1, "Raiders", 6)],
            draws: counts[2],
            draw_rate: rate(2),
            timeouts: counts[3],
            timeout_rate: rate(3),
            rounds: Mean { mean: 4.913, low: 4.9, high: 4.926, sd: 2.1 },
            rolls: IndexMap::new(),
            rolls_per_round: 0.0,
            metrics: IndexMap::new(),
            notable: NotableFights { typical: 3, shortest: 0, longest: 9, upset: None },
            warnings: Vec::new(),
            risk: None,
            encounters: Vec::new(),
        }
    }

    #[test]
    fn the_sentence_names_the_side_that_wins_more() {
        assert_eq!(sentence(&result([68_213, 31_787, 0, 0])), "Kaveh wins 68.2% ± 0.3 of fights, in 4.9 rounds.");
        assert_eq!(sentence(&result([30_000, 68_213, 1_787, 0])), "Raiders win 68.2% ± 0.3 of fights, in 4.9 rounds.");
    }

    #[test]
    fn nearly_every_fight_is_not_every_fight() {
        let text = sentence(&result([99_976, 24, 0, 0]));
        assert_eq!(text, "Kaveh wins >99.9% of fights (99,976 of 100,000), in 4.9 rounds.");
    }

    #[test]
    fn a_lead_that_could_be_chance_is_called_that() {
        assert!(sentence(&result([5_050, 4_950, 0, 0])).ends_with("cannot tell which side is the stronger."));
        assert!(sentence(&result([5_150, 4_850, 0, 0])).ends_with("rounds."));
    }

    #[test]
    fn a_handful_of_wins_is_no_lead_and_an_ending_that_outnumbers_them_is_named() {
        let text = sentence(&result([4, 0, 0, 96]));
        assert!(text.contains("But 96% of fights (96 of 100) reach the round limit. This run cannot tell"), "{text}");
    }

    #[test]
    fn every_format_names_the_targeting_and_counts_every_roll() {
        let sides = serde_json::json!([{"fighters": [{}]}, {"targeting": "focus", "fighters": [{}]}]);
        let scenario = serde_json::json!({"sides": sides, "rules": {"initiative": true}});
        let result = Simulation::built_in(&scenario).result_of(1, 20);
        let report = Report::of_run(&result);
        for text in [report.to_text(), report.to_markdown(), report.to_csv()] {
            assert!(text.contains("Targeting") && text.contains("spread v focus"), "{text}");
        }
        assert_eq!(serde_json::json!(result)["sides"][1]["targeting"], "focus");
        assert!(result.rolls["all"].mean > result.rolls["total"].mean);
        assert_eq!(report.highlights.last().unwrap().figure, result.rolls["all"].into());
    }

    #[test]
    fn a_name_cannot_reverse_the_figures_after_it() {
        let mut run = result([56, 14, 0, 0]);
        run.sides[0].name = "Kav\u{202e}eh".to_owned();
        let report = Report::of_run(&run);
        assert!(report.finding.starts_with("Kav\u{202e}eh\u{202c} wins"));
        for part in report.to_markdown().split(['\n', '|']) {
            assert_eq!(names::closed(part), part);
        }
    }

    #[test]
    fn with_no_winner_it_says_how_fights_end() {
        assert!(sentence(&result([0, 0, 0, 50])).starts_with("Nobody wins: 100% of fights (50 of 50) reach the round"));
    }

    #[test]
    fn the_change_matches_newcombes_worked_example() {
        let report = Report::of_run_since(&result([56, 14, 0, 0]), &result([48, 32, 0, 0]));
        let change = report.highlights[0].change.unwrap();
        assert!((change.low - 0.0524).abs() < 1e-4 && (change.high - 0.3339).abs() < 1e-4, "{change:?}");
    }

    #[test]
    fn a_run_against_itself_has_exactly_no_change() {
        let run = result([56, 14, 0, 0]);
        let changes = Report::of_run_since(&run, &run).highlights.into_iter().map(|it| it.change.unwrap());
        assert!(changes.into_iter().all(|change| (change.low, change.high) == (0.0, 0.0)));
    }

    #[test]
    fn a_metric_called_averages_gives_way_to_the_reports_own() {
        let mut run = result([56, 14, 0, 0]);
        run.metrics.insert("averages".to_owned(), Table::new("Mine", ""));
        assert_eq!(Report::of_run(&run).tables["averages"], averages(&run));
    }

    #[test]
    fn a_partys_headline_has_its_risk_and_a_table_of_nothing_is_left_out() {
        let side = |count| serde_json::json!({"fighters": [{"end": 30, "count": count}]});
        let result =
            Simulation::built_in(&serde_json::json!({"sides": [side(2), side(1)], "max_rounds": 2})).result_of(1, 20);
        let report = Report::of_run(&result);
        assert!(report.highlights.iter().any(|it| it.label == "Anyone falls" && it.figure.value() == Some(0.0)));
        assert!(result.metrics.contains_key("wounds") && !report.tables.contains_key("wounds"));
    }

    #[test]
    fn runs_of_two_games_are_not_compared() {
        let other_game = RunResult { system: "other".to_owned(), ..result([1, 2, 0, 0]) };
        assert_eq!(Report::of_run_since(&result([56, 14, 0, 0]), &other_game).changes_since, None);
    }
}
