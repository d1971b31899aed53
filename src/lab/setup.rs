//! What all experiments share: the scenario they start from, its variants, and playing them on one seed.

use std::cell::OnceCell;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::{Answer, Experiment, ExperimentResult, Lab, settings};
use crate::engine::figures::{self, count};
use crate::engine::rulebook::Checker;
use crate::engine::ruleset::name_of;
use crate::engine::scenario::{Group, GroupId, Original, Setting, apply_changes, run_fields};
use crate::engine::table::Unit;
use crate::engine::{Change, ENGINE_VERSION, Problem, Problems, Scenario, Simulation, Warning, names};
use crate::jobs::{FEWEST_TO_JUDGE, RunError, Runner, Stop, Study, Sums};

const MOST_VARIANTS: usize = 1000;
/// Over all variants. Each holds its own copy of a value that it tries.
const MOST_BYTES_OF_CHANGES: usize = 16 << 20;
const MOST_WARNINGS: usize = 30;
const MOST_TITLES_IN_A_WARNING: usize = 3;

pub type Planned = Result<Arc<Simulation>, Problems>;

pub struct Setup<'a> {
    pub lab: &'a Lab<'a>,
    experiment: Experiment,
    /// With the seed written into its scenario.
    request: Value,
    pub base: Arc<Simulation>,
    pub seed: u64,
    pub stop: Stop,
    original: Arc<Original>,
    settings: OnceCell<Vec<Setting>>,
}

impl<'a> Setup<'a> {
    pub fn new(lab: &'a Lab<'a>, experiment: Experiment, mut request: Value) -> Result<Self, Problems> {
        let in_scenario = |problems: Problems| problems.under("scenario");
        let mut scenario = Scenario::read(&request["scenario"], lab.rulesets).map_err(in_scenario)?;
        let seed = lab.runner.seed_for(&scenario);
        if experiment != Experiment::Odds {
            scenario.seed = Some(seed);
            request["scenario"] = apply_changes(&request["scenario"], &[Change::new("seed", seed)], lab.rulesets)?;
        }
        let stop = Stop::of(&scenario);
        let original = Arc::new(Original::new(scenario.clone(), &request["scenario"], lab.rulesets));
        let base = Arc::new(Simulation::new(scenario).map_err(in_scenario)?);
        Ok(Self { lab, experiment, request, base, seed, stop, original, settings: OnceCell::new() })
    }

    pub fn scenario(&self) -> &Scenario {
        self.base.scenario()
    }

    pub fn settings(&self) -> &[Setting] {
        self.settings.get_or_init(|| settings::all(self.scenario()))
    }

    /// The scenario as it was given.
    pub fn json(&self) -> &Value {
        &self.request["scenario"]
    }

    /// The scenario to read over other rules. A standalone one would bring all its own, and hide those.
    pub fn portable_json(&self) -> Value {
        let mut checker = Checker { ruleset: &self.scenario().ruleset, problems: &mut Problems::default() };
        let is_standalone = checker.record(&run_fields(), None, self.json(), "")["standalone"] == true;
        if is_standalone { self.scenario().relative_to(self.lab.rulesets) } else { self.json().clone() }
    }

    pub fn variant(&self, changes: &[Change]) -> Planned {
        plan(self.lab.runner, &self.original, changes)
    }

    /// Many variants, planned over all cores. Too many are refused before any is made.
    pub fn variants(
        &self,
        changes: impl IntoIterator<Item = Vec<Change>, IntoIter: ExactSizeIterator>,
    ) -> Result<Vec<Planned>, RunError> {
        let changes = changes.into_iter();
        self.check_size(std::iter::repeat_n(&self.base, changes.len()))?;
        let (changes, original, runner) = (collected(changes)?, Arc::clone(&self.original), self.lab.runner.clone());
        self.lab.runner.make_all(changes.len(), move |place| plan(&runner, &original, &changes[place]))
    }

    /// The group that the request names at `path`, which is the first by default.
    pub fn group(&self, id: Option<GroupId>, path: &str) -> Result<(GroupId, &Group), Problems> {
        let wanted = id.unwrap_or(GroupId { side: 0, index: 0 });
        let missing =
            || Problems::one(path, format!("The scenario has no {}. Choose one of its fighters.", wanted.path()));
        self.scenario().groups().find(|(id, _)| *id == wanted).ok_or_else(missing)
    }

    /// Whether a variant brings in no era that the scenario lacks.
    pub fn keeps_to_its_eras(&self, variant: &Simulation) -> bool {
        let eras = self.base.eras();
        variant.eras().iter().all(|era| eras.contains(era))
    }

    pub fn check_size<'s>(&self, variants: impl ExactSizeIterator<Item = &'s Arc<Simulation>>) -> Result<(), Problems> {
        if variants.len() > MOST_VARIANTS {
            let most = count(MOST_VARIANTS as u64);
            return Err(Problems::one("", format!("This makes more than {most} variants. Ask about fewer at once.")));
        }
        count_reading(self.lab.runner, 0)?;
        self.lab.runner.limits().check_size(variants.map(|simulation| simulation.scenario()))
    }

    /// Plays the variants on the scenario's seed. `title` names one in its warnings, which are left out if it has none.
    /// `answer` words the sums, and also the sums so far.
    pub fn study(
        &self,
        simulations: Vec<Arc<Simulation>>,
        pairs: Vec<(usize, usize)>,
        title: impl Fn(usize) -> Option<String>,
        answer: impl Fn(&Sums) -> Answer,
    ) -> Result<Answer, RunError> {
        self.play(&Study { simulations, pairs, seed: self.seed, stop: self.stop }, title, answer)
    }

    pub fn play(
        &self,
        study: &Study,
        title: impl Fn(usize) -> Option<String>,
        answer: impl Fn(&Sums) -> Answer,
    ) -> Result<Answer, RunError> {
        self.check_size(study.simulations.iter())?;
        let of_variants = self.warnings_of(&study.simulations, title);
        let counted = |sums: &Sums| {
            let mut answer = Answer { trials: sums.fights, fights: self.lab.runner.progress().done, ..answer(sums) };
            answer.warnings.splice(..0, of_variants.iter().cloned());
            answer.warnings.extend(timeout_warning(sums).into_iter().chain(few_fights_warning(sums)));
            answer
        };
        let played = self.lab.runner.run_study(study, |sums| self.share(counted(sums)));
        let (sums, stopped) = played.map_err(|error| match error {
            RunError::Invalid(problems) => problems.under("scenario").into(),
            other => other,
        })?;
        Ok(Answer { stopped: Some(stopped), ..counted(&sums) })
    }

    /// The warnings that the scenario itself lacks, each once, after the titles of the variants that have it.
    fn warnings_of(&self, variants: &[Arc<Simulation>], title: impl Fn(usize) -> Option<String>) -> Vec<Warning> {
        let is_new = |warning: &&Warning| self.base.warnings().iter().all(|it| it.message != warning.message);
        let mut found: IndexMap<&str, (&Warning, IndexSet<String>)> = IndexMap::new();
        for (variant, title) in variants.iter().enumerate().filter_map(|(place, it)| Some((it, title(place)?))) {
            for warning in variant.warnings().iter().filter(is_new) {
                found.entry(&warning.message).or_insert((warning, IndexSet::new())).1.insert(title.clone());
            }
        }
        let titled = |(warning, titles): &(&Warning, IndexSet<String>)| {
            let titles = names::listed_up_to(titles, MOST_TITLES_IN_A_WARNING);
            Warning::new(&warning.code, &warning.path, format!("{titles}: {}", warning.message))
        };
        let rest = (found.len() > MOST_WARNINGS).then(|| {
            Warning::new("more_warnings", "", "The variants have more warnings. Run one alone to see all of its own.")
        });
        found.values().take(MOST_WARNINGS).map(titled).chain(rest).collect()
    }

    /// Shows a watcher the answer so far, without what only a finished one needs.
    pub fn share(&self, answer: Answer) {
        let partial = self.result(Answer { points: Vec::new(), ..answer });
        self.lab.runner.share_partial(&ExperimentResult { scenario: json!({}), ..partial });
    }

    pub fn result(&self, mut answer: Answer) -> ExperimentResult {
        answer.warnings.splice(..0, self.base.warnings().iter().cloned());
        ExperimentResult {
            experiment: self.experiment,
            title: format!("{}: {}", self.experiment.title(), self.scenario().title()),
            system: self.scenario().ruleset.spec().key.to_owned(),
            mode: self.scenario().mode_record().map(|mode| name_of(mode).to_owned()),
            engine_version: ENGINE_VERSION,
            seed: self.scenario().seed.filter(|_| self.experiment != Experiment::Odds),
            answer,
            scenario: self.scenario().standalone(),
            request: self.request.clone(),
        }
    }
}

/// Once the job is cancelled or has planned too much this fails at once, and so does [`Setup::check_size`].
pub fn plan(runner: &Runner, original: &Original, changes: &[Change]) -> Planned {
    count_reading(runner, original.records_to_read(changes))?;
    Simulation::new(original.variant(changes)?).map(Arc::new)
}

fn count_reading(runner: &Runner, records: usize) -> Result<(), Problems> {
    runner.count_reading(records).map_err(|error| Problems::one("", error.to_string()))
}

fn collected(changes: impl Iterator<Item = Vec<Change>>) -> Result<Vec<Vec<Change>>, Problems> {
    let mut bytes = 0;
    let counted = changes.map(|of_variant| {
        bytes += of_variant.iter().map(|change| bytes_of(&change.value)).sum::<usize>();
        let too_large = || Problems::one("", "The values to try are too large for this many variants. Shorten them.");
        (bytes <= MOST_BYTES_OF_CHANGES).then_some(of_variant).ok_or_else(too_large)
    });
    counted.collect()
}

fn bytes_of(value: &Value) -> usize {
    let within = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(bytes_of).sum(),
        Value::Object(members) => members.iter().map(|(key, member)| key.len() + bytes_of(member)).sum(),
        _ => 0,
    };
    size_of::<Value>() + within
}

/// A variant's faults as faults of the request's member at `path`, which asked for it.
pub fn blame(path: &str, problems: Problems) -> impl Iterator<Item = Problem> {
    problems.into_iter().map(move |problem| Problem::new(path, problem.to_string()))
}

/// Names for the sides that hold in every variant. A name made from a head count or a fighter that varies does not.
pub fn side_names(simulations: &[Arc<Simulation>]) -> [String; 2] {
    let names = [0, 1].map(|side| {
        let sides = || simulations.iter().map(|simulation| &simulation.scenario().sides[side]);
        let uncounted = sides().map(|it| names::listed(&it.groups.iter().take(3).map(Group::name).collect::<Vec<_>>()));
        the_same(sides().map(|it| it.name.clone())).or_else(|| the_same(uncounted).map(|name| format!("{name}'s side")))
    });
    match names {
        [Some(first), Some(second)] if first == second => ["Side 1".to_owned(), "Side 2".to_owned()],
        [first, second] => {
            [first.unwrap_or_else(|| "Side 1".to_owned()), second.unwrap_or_else(|| "Side 2".to_owned())]
        }
    }
}

fn the_same(mut names: impl Iterator<Item = String>) -> Option<String> {
    let first = names.next()?;
    names.all(|name| name == first).then_some(first)
}

fn few_fights_warning(sums: &Sums) -> Option<Warning> {
    let message = format!("In under {FEWEST_TO_JUDGE} fights no difference is called real, however large. Run more.");
    (sums.fights < FEWEST_TO_JUDGE).then(|| Warning::new("few_fights", "trials", message))
}

fn timeout_warning(sums: &Sums) -> Option<Warning> {
    let shares = (0..sums.variants.len()).map(|variant| sums.figures(variant).timeout_rate.value);
    let shares: Vec<f64> = shares.filter(|&share| share > 0.0).collect();
    let most = figures::value(Unit::Rate, &shares.iter().copied().reduce(f64::max)?.into());
    let message = format!(
        "In {} of {} variants some fights reached the round limit, at worst {most} of them. They count as timeouts, and \
         enter the averages at that length.",
        shares.len(),
        sums.variants.len(),
    );
    Some(Warning::new("timeouts", "max_rounds", message))
}
