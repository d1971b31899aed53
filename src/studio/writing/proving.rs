//! Whether a source that someone else wrote is sound, and ever acts.

use std::sync::Arc;

use serde_json::{Value, json};

use super::trial::{SEED, with_rule};
use super::{SourceKind, Trial, TrialRequest};
use crate::engine::ruleset::WrittenRule;
use crate::engine::{Problem, Problems, Record, Scenario, Simulation, Warning, figures};
use crate::jobs::{RunError, Runner, Stop};
use crate::studio::Studio;
use crate::workspace::presets_for;

/// Fights times fighters, in looking for a fight where a rule acts.
const EFFORT_OF_A_PROBE: u64 = 600;
const A_GROUP: u32 = 3;
const NEVER_FIRED: &str = "never_fired";

pub enum Proof {
    /// The checker's faults, a line each.
    Faulty(Vec<String>),
    /// It is sound, and why that is not enough.
    Idle(Trial, String),
    Acts(Trial),
}

impl Studio {
    /// A rule that does nothing in `scenario` is tried with more fighters, and then in the game's presets.
    pub fn prove(
        &self,
        runner: &Runner,
        (kind, key): (SourceKind, &str),
        (name, source): (&str, &str),
        scenario: &Value,
    ) -> Result<Proof, RunError> {
        let rule = Record::from_iter([("name".to_owned(), json!(name)), ("source".to_owned(), json!(source))]);
        let request = TrialRequest { kind, key: key.to_owned(), rule, scenario: scenario.clone(), changes: Vec::new() };
        let proof = match kind.rule(key) {
            Some(rule) => self.prove_rule(runner, &rule, request),
            None => self.prove_game(runner, source),
        };
        match proof {
            Err(RunError::Invalid(problems)) => Ok(Proof::Faulty(quoted_faults(&problems, source))),
            proof => proof,
        }
    }

    fn prove_game(&self, runner: &Runner, source: &str) -> Result<Proof, RunError> {
        let (trial, result) = self.try_game(runner, source)?;
        if result.timeout_rate.value <= 0.5 {
            return Ok(Proof::Acts(trial));
        }
        let share = figures::rate(result.timeout_rate);
        Ok(Proof::Idle(trial, format!("Between two fighters with the default stats, {share} of fights never end.")))
    }

    fn prove_rule(&self, runner: &Runner, rule: &WrittenRule, mut request: TrialRequest) -> Result<Proof, RunError> {
        let trial = self.try_rule(runner, &request)?;
        if !is_idle(rule, &trial.warnings) {
            return Ok(Proof::Acts(trial));
        }
        let present = Scenario::read(&request.scenario, &self.rulesets)?;
        let mut crowded = present.clone();
        for group in crowded.sides.iter_mut().flat_map(|side| &mut side.groups) {
            group.count = group.count.max(A_GROUP);
        }
        let system = &present.ruleset.spec().key;
        let presets = self.rulesets.get(system).map(presets_for).unwrap_or_default().into_iter().map(|it| it.scenario);
        for mut other in std::iter::once(crowded.relative_to(&self.rulesets)).chain(presets) {
            other["system"] = json!(system);
            request.scenario = other;
            let Ok(simulation) = with_rule(&request, rule, &self.rulesets).and_then(|it| Simulation::new(it.0)) else {
                continue;
            };
            if fires(runner, &Arc::new(simulation), rule)? {
                let mut trial = self.try_rule(runner, &request)?;
                trial.setting = format!("It never acts in {}, so it was tried in {}", present.title(), trial.setting);
                return Ok(Proof::Acts(trial));
            }
        }
        let why = format!("It never fired: not in {}, with more fighters, or in any preset.", present.title());
        Ok(Proof::Idle(trial, why))
    }
}

/// Whether a rule acts in a few of a simulation's fights.
pub fn fires(runner: &Runner, simulation: &Arc<Simulation>, rule: &WrittenRule) -> Result<bool, RunError> {
    let fights = EFFORT_OF_A_PROBE.div_ceil(simulation.scenario().head_count().into());
    let run = runner.run_with(simulation, SEED, Stop::count(fights))?;
    Ok(!is_idle(rule, &simulation.result(SEED, &run.tally).warnings))
}

fn is_idle(rule: &WrittenRule, warnings: &[Warning]) -> bool {
    warnings.iter().any(|it| it.code == NEVER_FIRED && it.path == rule.path())
}

/// Each fault with the line that it is in, for a reader who cannot count lines.
pub fn quoted_faults(problems: &Problems, source: &str) -> Vec<String> {
    let quoted = |fault: &Problem| match fault.line.and_then(|line| Some((line, source.lines().nth(line - 1)?))) {
        Some((line, text)) => format!("Line {line}, `{}`: {}", text.trim(), fault.message),
        None => fault.to_string(),
    };
    problems.iter().map(quoted).collect()
}
