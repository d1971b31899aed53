//! Finds out why two variants played the very same fights.
//!
//! Some reasons can be read from the settings. For the rest it plays a few fights of both with one thing altered, such
//! as a rule turned on, and sees whether they then differ. So it needs to know no game and no rule.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::claims::Idle;
use crate::engine::rulebook::Kind;
use crate::engine::ruleset::name_of;
use crate::engine::scenario::Setting;
use crate::engine::{Change, Scenario, Simulation, is_in_use};
use crate::jobs::{RunError, Runner, Stop, Study};

const MOST_PAIRS: usize = 40;
const MOST_PLANS: usize = 400;
const FIGHTS: u64 = 100;
/// The most chance that a probe may have of showing a change that is merely rare.
const FALSE_ALARMS: f64 = 0.001;
/// A side with fewer than this many is tried with this many times as many.
const CROWD: u32 = 3;

/// Something to alter in both variants.
enum Probe {
    TurnOn { path: String, title: String },
    Crowd,
}

/// The reason, where one is found, for each of these pairs of the study's variants, which played `fights` each.
pub fn reasons(runner: &Runner, study: &Study, fights: u64, pairs: &[(usize, usize)]) -> Vec<Option<Idle>> {
    let variant = |place: usize| &*study.simulations[place];
    let mut found: Vec<Option<Idle>> =
        pairs.iter().take(MOST_PAIRS).map(|&(one, other)| from_settings(variant(one), variant(other))).collect();
    let mut plans = 0;
    for probe in pairs.first().map(|&(first, _)| Probe::all(variant(first).scenario())).unwrap_or_default() {
        let open: Vec<usize> = (0..found.len()).filter(|&place| found[place].is_none()).collect();
        plans += open.len() + 1;
        if open.is_empty() || plans > MOST_PLANS {
            break;
        }
        // A reason is not worth failing for, so a probe that passes a limit only ends the search for them.
        let asked: Vec<_> = open.iter().map(|&place| pairs[place]).collect();
        let Ok(woken) = probe.wakes(runner, study, fights, &asked) else { break };
        woken.into_iter().for_each(|place| found[open[place]] = Some(probe.reason()));
    }
    found.resize(pairs.len(), None);
    found
}

fn from_settings(one: &Simulation, other: &Simulation) -> Option<Idle> {
    if one.scenario().is_same_fight(other.scenario()) {
        return Some(Idle::SameFight);
    }
    let before: IndexMap<String, Value> = one.scenario().settings().into_iter().map(|it| (it.path, it.value)).collect();
    let after = other.scenario().settings();
    let changed: Vec<&Setting> = after.iter().filter(|it| before.get(&it.path) != Some(&it.value)).collect();
    let first = changed.first()?;

    let eras = [one.eras(), other.eras()].concat();
    let unused_era = |it: &Setting| it.field.era.filter(|_| !is_in_use(it.field.era, &eras));
    if let Some(key) = unused_era(first).filter(|_| changed.iter().all(|it| unused_era(it) == unused_era(first))) {
        let era = other.scenario().ruleset.spec().eras.iter().find(|era| era.key == key)?;
        return Some(Idle::UnusedEra(era.title));
    }

    let is_of_the_same_rule = |it: &Setting| it.path.split('.').take(2).eq(first.path.split('.').take(2));
    let carried = after.iter().filter(|it| it.field.kind == Kind::Tags).filter_map(|it| it.value.as_array()).flatten();
    let asked = after.iter().filter(|it| it.field.kind == Kind::Tag && is_of_the_same_rule(it));
    let unused = asked.filter(|it| carried.clone().all(|tag| *tag != it.value)).find_map(|it| it.value.as_str())?;
    changed.iter().all(|it| is_of_the_same_rule(it)).then(|| Idle::UnusedTag(unused.to_owned()))
}

impl Probe {
    fn all(scenario: &Scenario) -> Vec<Self> {
        let ruleset = &scenario.ruleset;
        let modules = ruleset.spec().rules.iter().filter(|rule| !ruleset.is_on(&rule.key));
        let modules = modules.map(|rule| (format!("rules.{}", rule.key), rule.title.as_str()));
        let written = scenario.written_rules().into_iter().filter(|(_, record, _)| record["enabled"] != true);
        let written = written.map(|(rule, record, _)| (rule.path(), name_of(record)));
        let rules = modules.chain(written).map(|(path, title)| Self::TurnOn { path, title: title.to_owned() });
        rules.chain(scenario.sides.iter().any(|side| side.head_count() < CROWD).then_some(Self::Crowd)).collect()
    }

    fn reason(&self) -> Idle {
        match self {
            Self::TurnOn { title, .. } => Idle::RuleOff(title.clone()),
            Self::Crowd => Idle::TooFewFighters,
        }
    }

    /// The places of the pairs that differ once this is altered.
    fn wakes(
        &self,
        runner: &Runner,
        study: &Study,
        fights: u64,
        pairs: &[(usize, usize)],
    ) -> Result<Vec<usize>, RunError> {
        let mut altered: IndexMap<usize, Arc<Simulation>> = IndexMap::new();
        for variant in pairs.iter().flat_map(|&(one, other)| [one, other]) {
            let scenario = study.simulations[variant].scenario();
            if !altered.contains_key(&variant) {
                runner.count_reading(scenario.groups().count())?;
                altered.extend(self.altered(scenario).map(|simulation| (variant, Arc::new(simulation))));
            }
        }
        let playable = |(place, (one, other)): (usize, &(usize, usize))| {
            Some((place, (altered.get_index_of(one)?, altered.get_index_of(other)?)))
        };
        let (places, pairs): (Vec<usize>, Vec<_>) = pairs.iter().enumerate().filter_map(playable).unzip();
        if places.is_empty() {
            return Ok(places);
        }
        let stop = Stop::count(FIGHTS.min(fights));
        let few_fights = Study { simulations: altered.into_values().collect(), pairs, seed: study.seed, stop };
        let (sums, _) = runner.run_study(&few_fights, |_| {})?;
        // Had the probe no part in it, each fight that differs would have this chance of being one of the probe's.
        let share = stop.most as f64 / (stop.most + fights) as f64;
        let is_woken = |&(_, differing): &(usize, u64)| share.powf(differing as f64) < FALSE_ALARMS;
        Ok(places.into_iter().zip(sums.fights_that_differ()).filter(is_woken).map(|it| it.0).collect())
    }

    fn altered(&self, scenario: &Scenario) -> Option<Simulation> {
        let mut scenario = scenario.clone().without_unused_entries();
        match self {
            Self::TurnOn { path, .. } => {
                scenario.ruleset = scenario.ruleset.with_changes(&[Change::new(path, true)]).ok()?;
            }
            Self::Crowd => {
                let small = scenario.sides.iter_mut().filter(|side| side.head_count() < CROWD);
                small.flat_map(|side| &mut side.groups).for_each(|group| group.count *= CROWD);
            }
        }
        Simulation::new(scenario).ok()
    }
}
