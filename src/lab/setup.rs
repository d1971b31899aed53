//! What all experiments share: the scenario they start from, its variants, and playing them on one seed.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use serde_json::{Value, json};

use super::claims::Idle;
use super::kept::{Kept, just_so_many, seed_json};
use super::{Answer, Conducted, Experiment, ExperimentResult, Lab, idle, settings, warnings};
use crate::engine::figures::count;
use crate::engine::rulebook::Checker;
use crate::engine::ruleset::name_of;
use crate::engine::scenario::{Group, GroupId, Original, Setting, Side, apply_changes, run_fields};
use crate::engine::{Change, ENGINE_VERSION, Problem, Problems, Scenario, Simulation, names};
use crate::jobs::{RunError, Runner, Stop, Study, Sums};

const MOST_VARIANTS: usize = 1000;
/// Over all variants. Each holds its own copy of a value that it tries.
const MOST_BYTES_OF_CHANGES: usize = 16 << 20;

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
    kept: RefCell<Kept>,
    keeps_groups: Cell<bool>,
}

/// A study's fights, so far or in all.
pub struct Played<'a> {
    pub sums: &'a Sums,
    /// Only once it has ended.
    ended: Option<(&'a Runner, &'a Study)>,
}

impl Played<'_> {
    pub fn has_ended(&self) -> bool {
        self.ended.is_some()
    }

    /// For pairs of variants whose fights were all the same: why, where that can be found.
    pub fn why_idle(&self, pairs: &[(usize, usize)]) -> Vec<Option<Idle>> {
        let found = self.ended.map(|(runner, study)| idle::reasons(runner, study, self.sums.fights, pairs));
        found.unwrap_or_else(|| vec![None; pairs.len()])
    }
}

impl<'a> Setup<'a> {
    pub fn new(lab: &'a Lab<'a>, experiment: Experiment, mut request: Value) -> Result<Self, Problems> {
        let in_scenario = |problems: Problems| problems.under("scenario");
        let mut scenario = Scenario::read(&request["scenario"], lab.rulesets).map_err(in_scenario)?;
        let seed = lab.runner.seed_for(&scenario);
        if experiment != Experiment::Odds {
            scenario.seed = Some(seed);
            request["scenario"] =
                apply_changes(&request["scenario"], &[Change::new("seed", seed_json(seed))], lab.rulesets)?;
        }
        let stop = Stop::of(&scenario);
        let original = Arc::new(Original::new(scenario.clone(), &request["scenario"], lab.rulesets));
        let base = Arc::new(Simulation::new(scenario).map_err(in_scenario)?);
        Ok(Self {
            lab,
            experiment,
            request,
            base,
            seed,
            stop,
            original,
            settings: OnceCell::new(),
            kept: RefCell::default(),
            keeps_groups: Cell::new(false),
        })
    }

    pub fn scenario(&self) -> &Scenario {
        self.base.scenario()
    }

    /// Has its studies give the metrics their intervals.
    pub fn keep_groups(&self) {
        self.keeps_groups.set(true);
    }

    pub fn study_runner(&self) -> Runner {
        self.lab.runner.keeping_groups(self.keeps_groups.get())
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

    pub fn original(&self) -> Arc<Original> {
        Arc::clone(&self.original)
    }

    /// Changes that give by place each side that the ground names, for variants whose sides have other names.
    pub fn sides_by_place(&self) -> Vec<Change> {
        let is_named = |it: &&Setting| it.path.starts_with("field.") && it.field.is_side() && !it.value.is_null();
        self.settings().iter().filter(is_named).map(|it| Change::new(&it.path, it.value.clone())).collect()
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
        let (line, side) = (wanted.index.saturating_add(1), wanted.side.saturating_add(1));
        let missing =
            || Problems::one(path, format!("Side {side} has no fighter on line {line}. Choose one that is there."));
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
    /// `answer` words the fights, and also the fights so far.
    pub fn study(
        &self,
        simulations: Vec<Arc<Simulation>>,
        pairs: Vec<(usize, usize)>,
        title: impl Fn(usize) -> Option<String>,
        answer: impl Fn(&Played<'_>) -> Answer,
    ) -> Result<Answer, RunError> {
        let mut answer = self.play(&Study { simulations, pairs, seed: self.seed, stop: self.stop }, title, answer)?;
        answer.points.iter_mut().for_each(|point| point.changes.extend(just_so_many(answer.trials, self.stop)));
        Ok(answer)
    }

    /// The same for any seed and count, which the answer's points must then give.
    pub fn play(
        &self,
        study: &Study,
        title: impl Fn(usize) -> Option<String>,
        answer: impl Fn(&Played<'_>) -> Answer,
    ) -> Result<Answer, RunError> {
        let runner = self.lab.runner;
        self.check_size(study.simulations.iter())?;
        self.kept.borrow_mut().variants.extend(study.simulations.iter().cloned());
        let of_variants = warnings::of_variants(&self.base, &study.simulations, title);
        let counted = |sums: &Sums, ended| {
            let fights = runner.progress().done;
            let mut answer = Answer { trials: sums.fights, fights, ..answer(&Played { sums, ended }) };
            answer.warnings.splice(..0, of_variants.iter().cloned());
            answer.warnings.extend(warnings::of_fights(sums));
            answer
        };
        let played = self.study_runner().run_study(study, |sums| self.share(counted(sums, None)));
        let (sums, stopped) = played.map_err(|error| match error {
            RunError::Invalid(problems) => problems.under("scenario").into(),
            other => other,
        })?;
        Ok(Answer { stopped: Some(stopped), ..counted(&sums, Some((runner, study))) })
    }

    /// Gives a member of the request the value that asks for just these variants in any workspace.
    pub fn keep(&self, member: &str, value: Value) {
        self.kept.borrow_mut().request.insert(member.to_owned(), value);
    }

    /// Has the result's scenario carry what this variant uses, though it may not be played.
    pub fn keep_entries_of(&self, variant: Arc<Simulation>) {
        self.kept.borrow_mut().variants.push(variant);
    }

    /// Shows a watcher the answer so far, without what only a finished one needs.
    pub fn share(&self, answer: Answer) {
        self.lab
            .runner
            .share_partial(&self.result(Answer { points: Vec::new(), answers: Vec::new(), ..answer }, json!({})));
    }

    pub fn finish(&self, answer: Answer) -> Conducted {
        let kept = self.kept.take();
        let mut whole = self.scenario().standalone_for(kept.variants.iter().map(|it| it.scenario()));
        if let Some(seed) = self.scenario().seed {
            whole["seed"] = seed_json(seed);
        }
        let mut repeat = self.request.clone();
        repeat["scenario"] = whole.clone();
        kept.request.into_iter().for_each(|(member, value)| repeat[member] = value);
        Conducted { scenario: self.scenario().clone(), result: self.result(answer, whole), repeat }
    }

    fn result(&self, answer: Answer, scenario: Value) -> ExperimentResult {
        ExperimentResult {
            experiment: self.experiment,
            title: format!("{}: {}", self.experiment.title(), self.scenario().title()),
            system: self.scenario().ruleset.spec().key.to_owned(),
            mode: self.scenario().mode_record().map(|mode| name_of(mode).to_owned()),
            targeting: self.scenario().sides.each_ref().map(Side::targeting),
            engine_version: ENGINE_VERSION,
            seed: self.scenario().seed.filter(|_| self.experiment != Experiment::Odds),
            answer,
            scenario,
            request: self.request.clone(),
        }
    }
}

/// Once the job is cancelled or has planned too much this fails at once, and so does [`Setup::check_size`].
pub fn plan(runner: &Runner, original: &Original, changes: &[Change]) -> Planned {
    count_reading(runner, original.records_to_read(changes))?;
    Simulation::new(original.variant(changes)?).map(Arc::new)
}

pub fn count_reading(runner: &Runner, records: usize) -> Result<(), Problems> {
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

/// A variant's faults as faults of the request's member at `path`, which asked for it. Each says what it is about as a
/// form does: by the label of one of `settings`, or else by the name of its field.
pub fn blame(path: &str, problems: Problems, settings: &[Setting]) -> Problems {
    let relabelled = |problem: Problem| {
        let setting = settings.iter().find(|setting| setting.path == problem.path);
        let field = || problem.path.rsplit('.').next().and_then(|last| last.split('[').next()).map(names::title_for);
        let label = setting.map(settings::label).or_else(field).filter(|label| !label.is_empty());
        Problem::new(path, label.map(|label| label + ": ").unwrap_or_default() + &problem.message)
    };
    problems.into_iter().map(relabelled).collect()
}

/// Names for the sides that hold in every variant. A name made from a head count or a fighter that varies does not.
pub fn side_names(simulations: &[Arc<Simulation>]) -> [String; 2] {
    let names = [0, 1].map(|side| {
        if let Some(day) = simulations.iter().map(|it| it.scenario()).find(|it| side == 1 && it.is_a_day()) {
            return Some(day.side_names()[1].to_owned());
        }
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
