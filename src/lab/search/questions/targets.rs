//! Meet my targets: the smallest change to the rules and the library under which the pinned targets hold.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::Inquiry;
use super::knobs::{Turned, wakes_a_rule};
use crate::engine::result::Measurable;
use crate::engine::rulebook::{FIGHTERS, Kind, Origin};
use crate::engine::ruleset::SECTIONS;
use crate::engine::scenario::Setting;
use crate::engine::table::Unit;
use crate::engine::{Change, Problems, Ruleset, Rulesets, Scenario, Simulation, names};
use crate::jobs::RunError;
use crate::lab::search::arena::Arena;
use crate::lab::search::goal::{Bound, Goal, Preference};
use crate::lab::search::request::{Knob, Question, Request};
use crate::lab::search::space::MOST_DIALS;
use crate::lab::search::stage::Stage;
use crate::lab::search::totals::{Aspect, Figure};
use crate::lab::{Setup, seed_json, settings};
use crate::workspace::{Quantity, Target};

const MOST_TARGETS: usize = 20;
/// Unless the request gives knobs, a number may move this many steps either way.
const USUAL_REACH: i64 = 3;

pub fn stage(setup: &Setup<'_>, request: &Request) -> Result<Stage, Problems> {
    let own = &setup.scenario().ruleset;
    let are_written_out = request.targets.iter().any(Value::is_object);
    let rulesets = if are_written_out { setup.lab.rulesets.with(own) } else { setup.lab.rulesets.clone() };
    let ruleset = rulesets.get(&own.spec().key).map_err(|message| Problems::one("scenario.system", message))?.clone();
    let targets = chosen(setup, &request.targets, &rulesets)?;
    let metrics_of = |target: &Arc<Target>| -> Result<Vec<Measurable>, Problems> {
        let simulation = Simulation::read(&target.scenario, &rulesets)?;
        let unfit = |why| Problems::one("targets", format!("{} cannot be checked. {why}", names::quoted(&target.name)));
        target.metrics.keys().map(|key| simulation.measurable(key, &[]).map_err(unfit)).collect()
    };
    let metrics = targets.iter().map(metrics_of).collect::<Result<_, _>>()?;
    Ok(Stage::Targets { targets, metrics, ruleset: Box::new(ruleset), rulesets })
}

fn chosen(setup: &Setup<'_>, given: &[Value], rulesets: &Rulesets) -> Result<Vec<Arc<Target>>, Problems> {
    let spec = setup.scenario().ruleset.spec();
    let mut pinned = setup.lab.archive.targets().map_err(|message| Problems::one("targets", message))?;
    pinned.retain(|_, target| target.system == spec.key);
    let keys: Vec<Value> = pinned.keys().map(|key| json!(key)).collect();
    let (given, refusal) =
        (if given.is_empty() { &keys } else { given }, |message| Err(Problems::one("targets", message)));
    if given.is_empty() {
        return refusal(format!("No targets are pinned for {}. Pin one first.", spec.title));
    } else if given.len() > MOST_TARGETS {
        return refusal(format!("Choose at most {MOST_TARGETS} targets."));
    }
    let read = |given: &Value| {
        let unknown =
            |key| Problems::one("", names::unknown("target of this game", key, pinned.keys().map(String::as_str)));
        let target = match given.as_str() {
            Some(key) => pinned.get(&names::normalize(key)).cloned().ok_or_else(|| unknown(key))?,
            None => Arc::new(Target::read(given, rulesets)?),
        };
        let unfit = |why: String| Problems::one("", format!("{} {why}", names::quoted(&target.name)));
        Simulation::read(&target.scenario, rulesets).map_err(|faults| unfit(format!("cannot run. {faults}")))?;
        if target.system == spec.key {
            Ok(target)
        } else {
            Err(unfit("is of another game than the scenario.".to_owned()))
        }
    };
    let (mut targets, mut problems) = (Vec::new(), Problems::default());
    for (place, given) in given.iter().enumerate() {
        match read(given) {
            Ok(target) if targets.contains(&target) => {}
            Ok(target) => targets.push(target),
            Err(faults) => problems.extend(faults.under(&format!("targets[{place}]"))),
        }
    }
    problems.or(targets)
}

/// Has the result keep the targets, and the rules that they were played under.
fn keep(
    setup: &Setup<'_>,
    targets: &[Arc<Target>],
    scenes: &[Arc<Simulation>],
    rulesets: &Rulesets,
) -> Result<(), Problems> {
    let Scenario { trials, precision, ref ruleset, .. } = *setup.scenario();
    let nobody = Scenario::read(&duel_of(ruleset, &json!({})), rulesets)?;
    let rules = Scenario { name: "Pinned targets".to_owned(), trials, precision, ..nobody };
    let mut json = rules.standalone_for(scenes.iter().map(|scene| scene.scenario()));
    json["seed"] = seed_json(setup.seed);
    setup.keep("scenario", json);
    setup.keep("targets", json!(targets));
    Ok(())
}

fn duel_of(ruleset: &Ruleset, fighter: &Value) -> Value {
    json!({"system": ruleset.spec().key, "sides": [{"fighters": [fighter]}, {"fighters": [{"name": "Nobody"}]}]})
}

pub fn pose(setup: &Setup<'_>, request: &Request, arena: &mut Arena<'_>) -> Result<Inquiry, RunError> {
    let stage = Arc::clone(&arena.stage);
    let Stage::Targets { targets, metrics, ruleset, rulesets } = &*stage else { return Err(RunError::Failed) };
    keep(setup, targets, &arena.as_it_is, rulesets)?;
    let bounds =
        targets.iter().enumerate().flat_map(|(scene, target)| bounds_of(scene, target, &metrics[scene])).collect();
    let goal = Goal { bounds, preference: Preference::SmallestChange, wish: None };
    let all = settings_of_the_game(&arena.as_it_is, ruleset, rulesets);
    let usual = if request.knobs.is_empty() { usual_knobs(ruleset, &all, arena)? } else { Vec::new() };
    let knobs = if usual.is_empty() { &request.knobs } else { &usual };
    let mut inquiry = Turned::read(ruleset, &all, knobs, &goal)?.inquiry(Question::Targets, request, goal)?;
    inquiry.notes.extend((!usual.is_empty()).then(|| {
        format!(
            "It could move {} by up to {USUAL_REACH} steps: the stats, gear and rules that bear on these fights, apart \
             from rules that the game's author published.",
            names::counted(usual.len() as i64, "number")
        )
    }));
    Ok(inquiry)
}

fn bounds_of(scene: usize, target: &Target, metrics: &[Measurable]) -> impl Iterator<Item = Bound> {
    let usual = |quantity| Some((Figure::pinned_as(quantity)?.into(), target.expectation(quantity)?));
    let aspects =
        metrics.iter().enumerate().map(|(place, it)| Aspect::Metric { place, is_rate: it.unit == Unit::Rate });
    let pinned = Quantity::ALL.into_iter().filter_map(usual).chain(aspects.zip(target.metrics.values().copied()));
    pinned.map(move |(aspect, expectation)| Bound::around(scene, aspect, expectation))
}

/// The settings of the rules and of the library that these fights use, with the values that `ruleset` has.
pub fn settings_of_the_game(scenes: &[Arc<Simulation>], ruleset: &Ruleset, rulesets: &Rulesets) -> Vec<Setting> {
    let scenes = || scenes.iter().map(|scene| scene.scenario());
    let bases: IndexSet<&String> = scenes().flat_map(Scenario::groups).filter_map(|(_, it)| it.base.as_ref()).collect();
    let of_fighters = bases.into_iter().flat_map(|key| settings_of_a_fighter(key, ruleset, rulesets));
    let is_of_game = |it: &Setting| it.path.split('.').next().is_some_and(|section| SECTIONS.contains(&section));
    let of_rules =
        scenes().flat_map(|it| settings::all(&Scenario { ruleset: ruleset.clone(), ..it.clone() })).filter(is_of_game);
    let all: IndexMap<String, Setting> = of_fighters.chain(of_rules).map(|it| (it.path.clone(), it)).collect();
    all.into_values().collect()
}

/// A scenario lists a fighter's settings on its roster line, and not in the library.
fn settings_of_a_fighter(key: &str, ruleset: &Ruleset, rulesets: &Rulesets) -> Vec<Setting> {
    let own = ruleset.spec().kind(FIGHTERS).map_or(&[][..], |kind| &kind.fields);
    let in_library = |setting: Setting| {
        let rest = setting.path.strip_prefix("sides[0].fighters[0].")?;
        let is_own = own.iter().any(|field| Some(field.key.as_str()) == rest.split(['.', '[']).next());
        let path = format!("library.{FIGHTERS}.{key}.{rest}");
        is_own.then_some(Setting { path, ..setting })
    };
    let alone = Scenario::read(&duel_of(ruleset, &json!({"base": key})), rulesets);
    alone.iter().flat_map(settings::all).filter_map(in_library).collect()
}

fn usual_knobs(ruleset: &Ruleset, all: &[Setting], arena: &mut Arena<'_>) -> Result<Vec<Knob>, RunError> {
    let is_ours = |setting: &&Setting| match setting.path.split('.').collect::<Vec<_>>()[..] {
        ["rules", key, ..] => ruleset.spec().rule(key).is_some_and(|rule| rule.origin != Origin::Published),
        [section, ..] => section != "modes",
        [] => false,
    };
    let knob = |setting: &Setting| {
        let (&Kind::Int { min, max }, step) = (&setting.field.kind, setting.field.step) else { return None };
        let present = setting.value.as_i64()?;
        let around = (-USUAL_REACH..=USUAL_REACH).map(|steps| present + steps * step);
        let values: Vec<Value> = around.filter(|value| (min..=max).contains(value)).map(Value::from).collect();
        (values.len() > 1).then(|| Knob { path: setting.path.clone(), values, ..Knob::default() })
    };
    let knobs: Vec<Knob> =
        all.iter().filter(is_ours).filter(|it| !wakes_a_rule(ruleset, it)).filter_map(knob).collect();
    let ends = |it: &Knob| [0, it.values.len() - 1].map(|end| vec![Change::new(&it.path, it.values[end].clone())]);
    let matter = arena.probe(knobs.iter().flat_map(ends).collect())?;
    Ok(knobs
        .into_iter()
        .zip(matter.chunks(2))
        .filter(|it| it.1.contains(&true))
        .map(|it| it.0)
        .take(MOST_DIALS)
        .collect())
}
