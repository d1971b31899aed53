//! Rule impact: each module, house rule and ability in use flipped in turn. Every effect is that of having the rule on.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::claims::{self, Judge, Rank, Reading, list_note};
use super::measure::Measure;
use super::setup::{Played, plan};
use super::{Answer, Setup};
use crate::engine::ruleset::name_of;
use crate::engine::scenario::Original;
use crate::engine::table::{Cell, ChartKind, Table, Unit};
use crate::engine::{Change, Problems, Scenario, Simulation, Warning, figures, is_in_use};
use crate::jobs::{Difference, Effect, RunError, Sums, Verdict};

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = ImpactRequest)]
pub struct Request {
    #[schema(value_type = Object)]
    pub scenario: Value,
    #[serde(default)]
    pub rank_by: Measure,
    /// Also flip the rules in every saved scenario, with this one's seed and number of fights.
    #[serde(default)]
    pub all_saved: bool,
    /// And in these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Object>)]
    pub scenarios: Vec<Value>,
}

/// The scenarios and their flipped variants, as one study.
#[derive(Default)]
struct Design {
    scenario_names: Vec<String>,
    simulations: Vec<Arc<Simulation>>,
    /// Of each simulation. One with a rule flipped off has none: its warnings would only ask to turn the rule on.
    titles: Vec<Option<String>>,
    /// The rule off, then on.
    pairs: Vec<(usize, usize)>,
    /// By system and path.
    rules: IndexMap<(String, String), Rule>,
    warnings: Vec<Warning>,
}

struct Rule {
    title: String,
    origin: &'static str,
    flips: Vec<Flip>,
}

struct Flip {
    scenario: usize,
    pair: usize,
    was_on: bool,
}

/// A rule with the effect of each of its flips.
struct Measured<'a> {
    path: &'a str,
    rule: &'a Rule,
    effects: Vec<Effect>,
}

pub(super) fn run(setup: &Setup<'_>, request: &Request) -> Result<Answer, RunError> {
    let mut design = Design::default();
    design.add(setup, setup.scenario().title(), setup.json(), &setup.base)?;
    let saved = if request.all_saved { setup.lab.archive.saved_scenarios() } else { Ok(Vec::new()) };
    let saved = saved.map_err(|message| Problems::one("all_saved", message))?;
    let saved = saved.iter().map(|(name, json)| (Some(name), json));
    let mut kept = Vec::new();
    for (place, (name, json)) in request.scenarios.iter().map(|json| (None, json)).chain(saved).enumerate() {
        setup.lab.runner.count_reading(setup.scenario().groups().count())?;
        match (Simulation::read(json, setup.lab.rulesets), name) {
            (Ok(simulation), _) if simulation.scenario().is_same_fight(setup.scenario()) => {}
            (Ok(simulation), name) => {
                let name = name.cloned().unwrap_or_else(|| simulation.scenario().title());
                kept.push(Scenario { name: name.clone(), seed: None, ..simulation.scenario().clone() }.standalone());
                design.add(setup, name, json, &Arc::new(simulation))?;
            }
            (Err(problems), Some(name)) => design.leave_out(&format!("The saved scenario “{name}”"), &problems),
            (Err(problems), None) => return Err(problems.under(&format!("scenarios[{place}]")).into()),
        }
    }
    setup.keep("all_saved", json!(false));
    setup.keep("scenarios", kept.into());
    if design.pairs.is_empty() {
        return Err(Problems::one("scenario", "This fight has no rule that can be turned on or off.").into());
    }
    let sides = if design.is_of_many() { ["the first side", "the second side"] } else { setup.scenario().side_names() };
    let title = |place: usize| design.titles[place].clone();
    setup.study(design.simulations.clone(), design.pairs.clone(), title, |played| {
        design.answer(request.rank_by, sides, played)
    })
}

impl Design {
    fn add(&mut self, setup: &Setup<'_>, name: String, json: &Value, base: &Arc<Simulation>) -> Result<(), RunError> {
        let (ruleset, eras) = (&base.scenario().ruleset, base.eras());
        let original = Original::new(base.scenario().clone(), json, setup.lab.rulesets);
        let modules = ruleset.spec().rules.iter().filter(|it| it.switchable && is_in_use(it.era, &eras));
        let modules = modules
            .map(|it| (format!("rules.{}", it.key), it.title.as_str(), it.origin.label(), ruleset.is_on(&it.key)));
        let written = base.scenario().written_rules().into_iter();
        let written = written.map(|(rule, it, origin)| (rule.path(), name_of(it), origin, it["enabled"] == true));

        let (scenario, as_it_is) = (self.scenario_names.len(), self.simulations.len());
        self.simulations.push(Arc::clone(base));
        self.titles.push(Some(format!("“{name}”")));
        for (path, title, origin, was_on) in modules.chain(written) {
            setup.lab.runner.check_cancelled()?;
            match plan(setup.lab.runner, &original, &[Change::new(&path, !was_on)]) {
                Ok(flipped) => self.simulations.push(flipped),
                Err(problems) => {
                    self.leave_out(&format!("{title} in “{name}”"), &problems);
                    continue;
                }
            }
            self.titles.push((!was_on).then(|| format!("{title} on in “{name}”")));
            setup.check_size(self.simulations.iter())?;
            let flipped = self.simulations.len() - 1;
            let unseen = || Rule { title: title.to_owned(), origin, flips: Vec::new() };
            let rule = self.rules.entry((ruleset.spec().key.clone(), path)).or_insert_with(unseen);
            rule.flips.push(Flip { scenario, pair: self.pairs.len(), was_on });
            self.pairs.push(if was_on { (flipped, as_it_is) } else { (as_it_is, flipped) });
        }
        self.scenario_names.push(name);
        Ok(())
    }

    fn leave_out(&mut self, what: &str, problems: &Problems) {
        let reasons: Vec<&str> = problems.iter().map(|problem| problem.message.as_str()).collect();
        self.warnings.push(Warning::new("left_out", "", format!("{what} was left out. {}", reasons.join(" "))));
    }

    fn is_of_many(&self) -> bool {
        self.scenario_names.len() > 1
    }

    fn answer(&self, rank_by: Measure, sides: [&str; 2], played: &Played<'_>) -> Answer {
        let (sums, effects) = (played.sums, played.sums.effects());
        let mut ranked: Vec<Measured<'_>> = Vec::new();
        for ((_, path), rule) in &self.rules {
            ranked.push(Measured { path, rule, effects: rule.flips.iter().map(|flip| effects[flip.pair]).collect() });
        }
        // Stable sorts, the deciding measure last: the others settle its ties.
        for measure in [Measure::Rolls, Measure::Rounds, rank_by] {
            let is_clear = |it: &Measured<'_>| it.largest(measure).is_clear();
            let by_size = |one: &Measured<'_>, other: &Measured<'_>| {
                claims::weightier(one.largest(measure), other.largest(measure))
            };
            let in_doubt = |one: &_, other: &_| measure != Measure::Rolls && !is_clear(one) && !is_clear(other);
            ranked.sort_by(
                |one, other| if in_doubt(one, other) { std::cmp::Ordering::Equal } else { by_size(one, other) },
            );
        }
        let (wasteful, fights) = (titles(&ranked, Measured::only_costs_rolls), figures::fights(sums.fights));
        let waste = list_note(&format!("Costs rolls, and changes nothing else that {fights} can show"), &wasteful);
        let waste = waste.unwrap_or_else(|| "This run shows no rule that costs rolls for nothing.".to_owned());
        let flipped = |it: &Measured<'_>| {
            it.rule.flips.iter().find(|flip| flip.scenario == 0).map(|flip| vec![Change::new(it.path, !flip.was_on)])
        };
        // What holds a rule back in one scenario need not in another.
        let idle: Vec<&Measured<'_>> = ranked.iter().filter(|it| it.is_idle()).collect();
        let pairs: Vec<_> =
            idle.iter().filter(|_| !self.is_of_many()).map(|it| self.pairs[it.rule.flips[0].pair]).collect();
        let reasons = played.why_idle(&pairs).into_iter().chain(std::iter::repeat(None));
        let endings = ranked.iter().map(|it| (it.rule.title.as_str(), &it.effects[it.most_felt(rank_by)]));
        let mut answer = Answer::new(format!("{} {waste}", self.headline(&ranked, rank_by, sides, sums)))
            .notes(list_note("Too slight for this run to tell from no effect", &titles(&ranked, Measured::is_in_doubt)))
            .notes(claims::idle_notes("The same on or off", idle.iter().map(|it| it.rule.title.as_str()).zip(reasons)))
            .table("ranking", self.ranking(&ranked, rank_by))
            .row_points("ranking", ranked.iter().map(flipped));
        if endings.clone().any(|it| it.1.moves_endings()) {
            answer = answer
                .table("endings", claims::endings_table("Rule", sides, endings.filter(|it| it.1.moves_endings())));
        }
        if self.is_of_many() {
            answer = answer.table("scenarios", self.by_scenario(&ranked, rank_by));
        }
        Answer { warnings: self.warnings.clone(), ..answer }
    }

    fn headline(&self, ranked: &[Measured<'_>], rank_by: Measure, sides: [&str; 2], sums: &Sums) -> String {
        let (top, subject) = (&ranked[0], rank_by.phrase(sides[0]));
        if !top.largest(rank_by).is_clear() {
            return format!("No rule has an effect on {subject} that this run can tell from none.");
        }
        let reading = |it: &Measured<'_>| Reading {
            label: format!("“{}”", it.rule.title),
            figure: it.largest(rank_by).into(),
        };
        let readings: Vec<Reading> = ranked.iter().map(reading).collect();
        let role = format!("The rule that matters most to {subject}");
        let leader = claims::leader(Judge::of(sums, 1), &role, Rank::Largest, rank_by.change_unit(), &readings);
        let place = top.most_felt(rank_by);
        let scenario =
            self.is_of_many().then(|| format!(" in “{}”", self.scenario_names[top.rule.flips[place].scenario]));
        let having_it = format!("Having {} on{}", readings[0].label, scenario.unwrap_or_default());
        format!("{leader} {}", claims::change(&having_it, &top.effects[place], sides, None))
    }

    fn ranking(&self, ranked: &[Measured<'_>], rank_by: Measure) -> Table {
        let largest = if self.is_of_many() { " Each figure is the largest in any scenario." } else { "" };
        let note = format!(
            "With the rule on, less with it off. The win rate is the first side's.{largest} {}",
            claims::ABOUT_VERDICTS
        );
        let row = |it: &Measured<'_>| {
            let is_on = [true, false].map(|on| it.rule.flips.iter().any(|flip| flip.was_on == on));
            let now = if is_on == [true, true] {
                "Varies"
            } else if is_on[0] {
                "On"
            } else {
                "Off"
            };
            let verdict = match claims::verdict(&it.effects, claims::figures_moved) {
                _ if it.only_costs_rolls() => "Only costs rolls".to_owned(),
                verdict => verdict,
            };
            let mut row: Vec<Cell> = vec![it.rule.title.as_str().into(), it.rule.origin.into(), now.into()];
            row.extend(Measure::ALL.map(|measure| it.largest(measure).into()));
            row.push(verdict.into());
            row
        };
        let table = Table::new("What each rule does", note)
            .column("rule", "Rule", Unit::Text)
            .column("origin", "Origin", Unit::Text)
            .column("now", "Now", Unit::Text);
        let table =
            Measure::ALL.into_iter().fold(table, |table, it| table.column(it.column(), it.label(), it.change_unit()));
        table
            .column("verdict", "Verdict", Unit::Text)
            .chart(ChartKind::HorizontalBars, &[rank_by.column()])
            .rows(ranked.iter().map(row))
    }

    fn by_scenario(&self, ranked: &[Measured<'_>], measure: Measure) -> Table {
        let keys: Vec<String> = (0..self.scenario_names.len()).map(|place| format!("scenario_{place}")).collect();
        let title = format!("{} by scenario", measure.label());
        let mut table =
            Table::new(title, "With the rule on, less with it off. A rule that cannot matter has no figure.")
                .column("rule", "Rule", Unit::Text)
                .chart(ChartKind::HeatMap, &keys.iter().map(String::as_str).collect::<Vec<_>>());
        for (key, name) in keys.iter().zip(&self.scenario_names) {
            table = table.column(key, name, measure.change_unit());
        }
        table.rows(ranked.iter().map(|it| {
            let mut row = vec![Cell::Empty; keys.len() + 1];
            row[0] = it.rule.title.as_str().into();
            it.rule
                .flips
                .iter()
                .zip(&it.effects)
                .for_each(|(flip, effect)| row[flip.scenario + 1] = measure.change(effect).into());
            row
        }))
    }
}

fn titles<'a>(ranked: &[Measured<'a>], wanted: impl Fn(&Measured<'a>) -> bool) -> Vec<&'a str> {
    ranked.iter().filter(|it| wanted(it)).map(|it| it.rule.title.as_str()).collect()
}

impl Measured<'_> {
    /// The place of the flip that moves the measure most.
    fn most_felt(&self, measure: Measure) -> usize {
        let change = |&place: &usize| measure.change(&self.effects[place]);
        (0..self.effects.len()).min_by(|one, other| claims::weightier(change(one), change(other))).unwrap_or(0)
    }

    fn largest(&self, measure: Measure) -> Difference {
        measure.change(&self.effects[self.most_felt(measure)])
    }

    fn only_costs_rolls(&self) -> bool {
        let matters =
            |it: &Effect| it.moves_endings() || it.rounds.is_clear() || it.all_rolls.verdict == Verdict::Lower;
        !self.effects.iter().any(matters) && self.effects.iter().any(|it| it.all_rolls.verdict == Verdict::Higher)
    }

    fn is_idle(&self) -> bool {
        self.effects.iter().all(Effect::is_identical)
    }

    fn is_in_doubt(&self) -> bool {
        !self.is_idle() && self.effects.iter().all(|it| claims::figures_moved(it).is_empty())
    }
}
