//! Checking the designer's targets. Everything here blocks while its fights are played.

mod measurement;
mod since;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::{App, AppError};
use crate::engine::names::{self, listed};
use crate::engine::ruleset::name_of;
use crate::engine::{Problems, Rulesets, Scenario, Simulation};
use crate::jobs::{Effect, Figures, RunError, Runner, Stop};
use crate::lab;
use crate::store::{Store, baselines};
use crate::workspace::{Target, Workspace};
pub use measurement::{Measurement, TargetFigure, TargetVerdict};
use since::ChangesSince;

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TargetChoice {
    /// The keys of the targets to check. All of them, if there are none.
    pub targets: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct TargetReport {
    /// The worst of the targets' verdicts.
    pub verdict: TargetVerdict,
    /// Such as "4 targets hold and 1 has drifted."
    pub finding: String,
    pub targets: Vec<TargetCheck>,
}

#[derive(Serialize, ToSchema)]
pub struct TargetCheck {
    pub key: String,
    pub name: String,
    pub calibration: bool,
    /// The name of the side whose win rate it is.
    pub first_side: Option<String>,
    /// The name of the mode, in a system that has modes.
    pub mode: Option<String>,
    pub trials: u64,
    #[serde(flatten)]
    pub measurement: Measurement,
    pub beside: Option<Beside>,
    /// For a target that does not hold, what changed since it last did.
    pub since: Option<ChangesSince>,
    /// Why it cannot run.
    pub fault: Option<String>,
}

/// The same fight in another mode, of which nothing is expected.
#[derive(Serialize, ToSchema)]
#[schema(as = TargetBeside)]
pub struct Beside {
    pub mode: String,
    pub figures: Vec<TargetFigure>,
}

/// What a change to the rules or the library does to one target.
pub struct TargetEffect {
    pub key: String,
    pub name: String,
    pub before: Measurement,
    pub after: Measurement,
    /// The paired differences. None if it cannot run after the change.
    pub effect: Option<Effect>,
}

impl App {
    /// Checks targets against the workspace as it is, and remembers those that hold.
    pub fn check_targets(&self, runner: &Runner, choice: &TargetChoice) -> Result<TargetReport, AppError> {
        let workspace = self.workspace();
        let report = check(runner, &workspace, choice, Some(&self.store))?;
        let holding = report.targets.iter().filter(|check| check.measurement.verdict == TargetVerdict::Holds);
        let remembered = self.store.write(|db| {
            let read = |key: &String| Scenario::read(&workspace.targets()[key].scenario, workspace.rulesets()).ok();
            let mut scenarios = holding.filter_map(|check| Some((&check.key, read(&check.key)?)));
            scenarios.try_for_each(|(key, scenario)| baselines::record(db, key, true, &scenario))
        });
        // The answer is worth having on a full disk too.
        if let Err(error) = remembered {
            tracing::warn!(%error, "cannot remember which targets hold");
        }
        Ok(report)
    }
}

/// Plays the chosen targets. It only reads the `store`, to tell what changed since each last held.
pub fn check(
    runner: &Runner,
    workspace: &Workspace,
    choice: &TargetChoice,
    store: Option<&Store>,
) -> Result<TargetReport, RunError> {
    let all = workspace.targets();
    let wanted: Vec<String> = choice.targets.iter().map(|key| names::normalize(key)).collect();
    let mut problems = Problems::default();
    for key in wanted.iter().filter(|&key| !all.contains_key(key)) {
        problems.add("targets", names::unknown("target", key, all.keys().map(String::as_str)));
    }
    problems.or(())?;
    let chosen: Vec<_> = all.iter().filter(|(key, _)| wanted.is_empty() || wanted.contains(key)).collect();
    let runs =
        |target: &Target| (1 + u64::from(target.beside_mode.is_some())) * (1 + u64::from(!target.metrics.is_empty()));
    runner.expect_fights(chosen.iter().map(|(_, it)| runs(it) * it.scenario["trials"].as_u64().unwrap_or(0)).sum());
    let mut targets = Vec::new();
    for (key, target) in chosen {
        let mut check = TargetCheck::unplayed(key, target);
        match check.play(runner, target, workspace.rulesets()) {
            Err(RunError::Invalid(problems)) => check.fault = Some(problems.to_string()),
            played => played?,
        }
        if check.measurement.verdict != TargetVerdict::Holds {
            check.since = ChangesSince::find(store, key, workspace);
        }
        targets.push(check);
    }
    let verdicts: Vec<TargetVerdict> = targets.iter().map(|check| check.measurement.verdict).collect();
    let verdict = verdicts.iter().copied().max().unwrap_or(TargetVerdict::Holds);
    Ok(TargetReport { verdict, finding: finding(&verdicts), targets })
}

/// Plays each target whose fight `after` changes, under both sets of rules and on the same seeds.
pub fn measure_effect(runner: &Runner, before: &Workspace, after: &Rulesets) -> Result<Vec<TargetEffect>, RunError> {
    let mut effects = Vec::new();
    for (key, target) in before.targets() {
        let Ok(old) = Simulation::read(&target.scenario, before.rulesets()) else { continue };
        let new = Simulation::read(&target.scenario, after).ok();
        if new.as_ref().is_some_and(|new| new.scenario().standalone() == old.scenario().standalone()) {
            continue;
        }
        let (seed, stop) = (runner.seed_for(old.scenario()), Stop::of(old.scenario()));
        let both: Vec<Arc<Simulation>> = [old].into_iter().chain(new).map(Arc::new).collect();
        let compared = lab::measure(runner, &both, seed, stop)?;
        let changed = compared.variants.first();
        let measured = |place: usize, figures: &Figures| match TargetFigure::of_metrics(runner, target, &both[place]) {
            Err(RunError::Invalid(_)) => Ok(Measurement::CANNOT_RUN),
            metrics => metrics.map(|metrics| Measurement::of(target, figures, metrics)),
        };
        effects.push(TargetEffect {
            key: key.clone(),
            name: target.name.clone(),
            before: measured(0, &compared.baseline)?,
            after: changed.map_or(Ok(Measurement::CANNOT_RUN), |it| measured(1, &it.figures))?,
            effect: changed.map(|it| it.effect),
        });
    }
    Ok(effects)
}

impl TargetCheck {
    fn unplayed(key: &str, target: &Target) -> Self {
        Self {
            key: key.to_owned(),
            name: target.name.clone(),
            calibration: target.calibration,
            first_side: None,
            mode: None,
            trials: 0,
            measurement: Measurement::CANNOT_RUN,
            beside: None,
            since: None,
            fault: None,
        }
    }

    fn play(&mut self, runner: &Runner, target: &Target, rulesets: &Rulesets) -> Result<(), RunError> {
        let mode_of = |simulation: &Simulation| simulation.scenario().mode_record().map(|it| name_of(it).to_owned());
        let simulation = Arc::new(Simulation::read(&target.scenario, rulesets)?);
        let played = figures_of(runner, &simulation)?;
        if let Some(mode) = &target.beside_mode {
            let mut scenario = target.scenario.clone();
            scenario["mode"] = json!(mode);
            let other = Arc::new(Simulation::read(&scenario, rulesets)?);
            let mut figures = TargetFigure::all(&figures_of(runner, &other)?, |_| None);
            let unjudged = |it| TargetFigure { expected: None, expected_text: None, verdict: None, ..it };
            figures.extend(TargetFigure::of_metrics(runner, target, &other)?.into_iter().map(unjudged));
            self.beside = mode_of(&other).map(|mode| Beside { mode, figures });
        }
        self.first_side = Some(simulation.scenario().sides[0].name.clone());
        self.mode = mode_of(&simulation);
        self.trials = Stop::of(simulation.scenario()).most;
        self.measurement = Measurement::of(target, &played, TargetFigure::of_metrics(runner, target, &simulation)?);
        Ok(())
    }
}

fn figures_of(runner: &Runner, simulation: &Arc<Simulation>) -> Result<Figures, RunError> {
    let scenario = simulation.scenario();
    Ok(lab::measure(runner, std::slice::from_ref(simulation), runner.seed_for(scenario), Stop::of(scenario))?.baseline)
}

fn finding(verdicts: &[TargetVerdict]) -> String {
    let phrases = [
        (TargetVerdict::Drifted, "has drifted", "have drifted"),
        (TargetVerdict::CannotRun, "cannot run", "cannot run"),
        (TargetVerdict::TooClose, "is too close to call", "are too close to call"),
        (TargetVerdict::Holds, "holds", "hold"),
    ];
    let mut clauses: Vec<String> = Vec::new();
    for (verdict, one, several) in phrases {
        let count = verdicts.iter().filter(|&&it| it == verdict).count();
        let subject = if clauses.is_empty() { names::counted(count as i64, "target") } else { count.to_string() };
        clauses.extend((count > 0).then(|| format!("{subject} {}", if count == 1 { one } else { several })));
    }
    match clauses.len() {
        0 => "There are no targets.".to_owned(),
        1 if verdicts.len() > 1 => format!("All {}.", clauses[0]),
        _ => format!("{}.", listed(&clauses)),
    }
}

#[cfg(test)]
mod tests {
    use super::TargetVerdict::{Drifted, Holds, TooClose};
    use super::*;
    use crate::engine::{Change, Rulesets};

    #[test]
    fn the_finding_puts_the_worst_first() {
        assert_eq!(finding(&[Holds, Holds]), "All 2 targets hold.");
        assert_eq!(
            finding(&[Holds, TooClose, Drifted, Holds]),
            "1 target has drifted, 1 is too close to call and 2 hold."
        );
    }

    #[test]
    fn no_built_in_target_is_lost_to_a_fault_or_a_shared_key() {
        let shipped: usize = Rulesets::built_in().iter().map(|it| it.system().targets().len()).sum();
        assert_eq!(Workspace::built_in().targets().len(), shipped);
    }

    #[test]
    fn a_target_can_pin_a_days_risk_and_a_games_own_metric() {
        let foes = json!({"fighters": [{"base": "bandit", "count": 6}]});
        let scenario = json!({"sides": [{"fighters": [{"base": "kaveh", "count": 2}]}, foes], "then": [{"foes": foes}], "trials": 300});
        let verdicts = |metrics: serde_json::Value| {
            let mut workspace = Workspace::built_in().clone();
            workspace.put_target("day", &json!({"name": "Day", "metrics": metrics, "scenario": scenario})).unwrap();
            let choice = TargetChoice { targets: vec!["day".to_owned()] };
            let Measurement { verdict, figures } =
                check(&Runner::for_tests(), &workspace, &choice, None).unwrap().targets.remove(0).measurement;
            (verdict, figures.iter().filter_map(|figure| figure.verdict).collect::<Vec<_>>())
        };
        let (never, mostly) = (json!({"value": 0, "tolerance": 0.001}), json!({"value": 0.75, "tolerance": 0.25}));
        let pinned = json!({"anyone_falls": never, "rates.attack_checks_that_succeed.first": mostly});
        assert_eq!(verdicts(pinned), (Drifted, vec![Drifted, Holds]));
        assert_eq!(verdicts(json!({"party.roshan.falls": never})).0, TargetVerdict::CannotRun);
    }

    #[test]
    fn a_changes_effect_covers_the_targets_that_it_touches() {
        let mut before = Workspace::built_in().clone();
        before.targets().clone().keys().for_each(|key| before.remove(&format!("targets.{key}")).unwrap());
        for fighter in ["kaveh", "bandit"] {
            let sides = [json!({"fighters": [{"base": fighter}]}), json!({"fighters": [{"base": "roshan"}]})];
            let scenario = json!({"sides": sides, "trials": 2000});
            let wins_rarely = json!({"value": 0.0, "tolerance": 0.9});
            before
                .put_target(fighter, &json!({"name": fighter, "win_rate": wins_rarely, "scenario": scenario}))
                .unwrap();
        }
        let mut after = before.clone();
        let stronger = ["str", "dex", "end"].map(|stat| Change::new(format!("library.fighters.kaveh.{stat}"), 10));
        after.apply("3d6", &stronger).unwrap();
        let effects = measure_effect(&Runner::for_tests(), &before, after.rulesets()).unwrap();
        let verdicts: Vec<_> = effects.iter().map(|it| (&*it.key, it.before.verdict, it.after.verdict)).collect();
        assert_eq!(verdicts, [("kaveh", Holds, Drifted)]);
        assert!(effects[0].effect.unwrap().win_rate.low > 0.0);
    }
}
