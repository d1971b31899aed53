//! Plays candidates, a few at a time, and keeps the search within what it may spend.
//!
//! Spending is counted in fights, work and records read, never by a clock, so threads cannot change a search.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::stage::{Scenes, Stage};
use super::totals::{Totals, around, fingerprint};
use crate::engine::stats::Estimate;
use crate::engine::{Change, Problems, Simulation, Tally};
use crate::jobs::{FEWEST_TO_JUDGE, RunError, Runner, Sample, Stop, Study, work_of};
use crate::lab::Setup;

/// Unless the request says, a search may play as many fights as this many candidates would in full.
const USUAL_EFFORT: u64 = 200;
/// Of the limit on work, the race's part. It can pass that by one study, and the finalists need the rest.
const WORK_FOR_THE_RACE: f64 = 0.55;
const WORK_FOR_A_STUDY: f64 = 0.15;
const WORK_FOR_A_FINALIST: f64 = 0.05;
const READING_FOR_THE_RACE: f64 = 0.8;
const MOST_PLANNED_AT_ONCE: usize = 64;
const FIGHTS_TO_LEARN_THE_COST: u64 = 16;
const FIGHTS_TO_LEARN_THE_SPREAD: u64 = 256;
const FIGHTS_OF_A_PROBE: u64 = 128;

pub struct Arena<'a> {
    runner: &'a Runner,
    pub stage: Arc<Stage>,
    /// With no changes.
    pub as_it_is: Scenes,
    pub work_as_it_is: f64,
    /// The fights of a scene that count as playing a candidate in full.
    pub in_full: u64,
    pub most_fights: u64,
    pub rng: Xoshiro256PlusPlus,
    /// By scene and metric, half the interval that one fight would have as things are. Each candidate's own would take
    /// longer to work out than its fights do.
    spreads: Vec<Vec<f64>>,
    /// Over all candidates so far, for a guess at what a new one costs.
    plans: u64,
    fights_of_a_scene: u64,
}

pub struct Played {
    pub scenes: Vec<Totals>,
    /// Of one fight in each scene.
    pub work: f64,
}

impl<'a> Arena<'a> {
    pub fn new(setup: &Setup<'a>, stage: Stage, most_fights: Option<u64>) -> Result<Self, RunError> {
        let runner = setup.lab.runner;
        let as_it_is = stage.plan(runner, &[])?;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(setup.seed);
        let needs_groups = stage.needs_groups();
        let fights_of_a_scene = if needs_groups { FIGHTS_TO_LEARN_THE_SPREAD } else { FIGHTS_TO_LEARN_THE_COST };
        let stop = Stop::count(fights_of_a_scene);
        let study = Study { simulations: as_it_is.clone(), pairs: Vec::new(), seed: rng.next_u64(), stop };
        let (sums, _) = runner.keeping_groups(needs_groups).run_study(&study, |_| {})?;
        let spreads_of = |(scene, sample): (usize, &Sample)| {
            let of_one_fight = |it: Estimate| it.half_width() * (fights_of_a_scene as f64).sqrt();
            stage
                .measure(scene, &as_it_is[scene], &sample.tally)
                .into_iter()
                .map(|it| it.map_or(0.0, of_one_fight))
                .collect()
        };
        let spreads = sums.variants.iter().enumerate().map(spreads_of).collect();
        let work = runner.work_spent() as f64 / fights_of_a_scene as f64;
        let fitting = (WORK_FOR_A_FINALIST * runner.limits().work as f64 / work) as u64;
        let asked = setup.stop.expected_fights(false);
        let usual = USUAL_EFFORT * asked.max(FIGHTS_OF_A_PROBE) * as_it_is.len() as u64;
        let (in_full, most_fights) = (asked.min(fitting.max(FEWEST_TO_JUDGE)), most_fights.unwrap_or(usual));
        Ok(Self {
            runner,
            stage: Arc::new(stage),
            as_it_is,
            work_as_it_is: work,
            in_full,
            most_fights,
            rng,
            spreads,
            plans: 1,
            fights_of_a_scene,
        })
    }

    /// The share of its allowance that the search has spent.
    pub fn spent(&self) -> f64 {
        let (fights, work) = (self.runner.progress().done, self.runner.work_spent());
        self.share(fights as f64, work as f64, self.runner.records_read() as f64)
    }

    /// Tells the runner about how many fights are to come, a few finalists' included.
    pub fn expect_its_fights(&self) {
        let within_limits = (1.0 - self.spent()).max(0.0) / self.price(self.in_full, None);
        self.runner.expect_fights((within_limits + 3.0) as u64 * self.in_full * self.as_it_is.len() as u64);
    }

    /// Whether the limits of this place leave less than `most_fights` does.
    pub fn is_held_by_the_limits(&self) -> bool {
        self.spent() > self.share(self.runner.progress().done as f64, 0.0, 0.0)
    }

    /// The share that it takes to play one candidate. Its `work` is known once it has been played.
    pub fn price(&self, fights: u64, work: Option<f64>) -> f64 {
        let work = work.unwrap_or_else(|| self.runner.work_spent() as f64 / self.fights_of_a_scene as f64);
        let records = self.runner.records_read() as f64 / self.plans as f64;
        self.share(fights as f64 * self.as_it_is.len() as f64, fights as f64 * work, records)
    }

    /// Plays the same fights of each candidate, in order, as far as `until` of the allowance is spent.
    pub fn play(
        &mut self,
        candidates: impl IntoIterator<Item = Vec<Change>>,
        (seed, fights): (u64, u64),
        until: f64,
    ) -> Result<Vec<Result<Played, Problems>>, RunError> {
        let (mut candidates, mut all) = (candidates.into_iter().peekable(), Vec::new());
        while candidates.peek().is_some() && self.spent() < until {
            let affordable = ((until - self.spent()) / self.price(fights, None)).ceil() as usize;
            let changes: Vec<_> = candidates.by_ref().take(affordable.clamp(1, self.most_at_once())).collect();
            let (stage, runner) = (Arc::clone(&self.stage), self.runner.clone());
            self.plans += changes.len() as u64;
            let planned = self.runner.make_all(changes.len(), move |place| stage.plan(&runner, &changes[place]))?;
            self.runner.count_reading(0)?;
            let mut played =
                self.play_planned(&planned.iter().flatten().collect::<Vec<_>>(), seed, fights)?.into_iter();
            let count = all.len() + planned.len();
            all.extend(planned.into_iter().map_while(|it| it.map(|_| played.next()).transpose()));
            if all.len() < count {
                break;
            }
        }
        Ok(all)
    }

    /// For each set of changes, whether it is allowed and makes some fight go another way. Past a part of the allowance
    /// the rest are taken to.
    pub fn probe(&mut self, changes: Vec<Vec<Change>>) -> Result<Vec<bool>, RunError> {
        let (count, seed) = (changes.len(), self.rng.next_u64());
        let played = self.play([Vec::new()].into_iter().chain(changes), (seed, FIGHTS_OF_A_PROBE), 0.4)?;
        let scenes = |place: usize| played.get(place).map(|it| it.as_ref().ok().map(|it| fingerprint(&it.scenes)));
        Ok((1..=count).map(|place| scenes(place).is_none_or(|own| own.is_some() && Some(own) != scenes(0))).collect())
    }

    fn play_planned(&mut self, mut rest: &[&Scenes], seed: u64, fights: u64) -> Result<Vec<Played>, RunError> {
        let (mut played, limits) = (Vec::new(), self.runner.limits());
        let fits = |some: &[&Scenes]| {
            let scenes = || some.iter().copied().flatten();
            let at_worst: f64 = scenes().map(|it| work_of(it, it.scenario().max_rounds.into()) as f64).sum();
            at_worst * fights as f64 <= WORK_FOR_A_STUDY * limits.work as f64
                && limits.check_size(scenes().map(|it| it.scenario())).is_ok()
        };
        while !rest.is_empty() && (played.is_empty() || self.spent() < 1.0) {
            let (some, later) = rest.split_at(halvings(rest.len()).find(|&count| fits(&rest[..count])).unwrap_or(1));
            let simulations = some.iter().copied().flatten().cloned().collect();
            let study = Study { simulations, pairs: Vec::new(), seed, stop: Stop::count(fights) };
            let (sums, _) = self.runner.run_study(&study, |_| {})?;
            for (scenes, samples) in some.iter().zip(sums.variants.chunks(self.as_it_is.len())) {
                let work = scenes.iter().zip(samples).map(|(it, sample)| work_of(it, sample.tally.round_moments().sum));
                let scenes = samples
                    .iter()
                    .enumerate()
                    .map(|(scene, it)| self.totals(scene, &scenes[scene], &it.tally))
                    .collect();
                played.push(Played { scenes, work: work.sum::<u64>() as f64 / fights as f64 });
            }
            self.fights_of_a_scene += fights * some.len() as u64;
            rest = later;
        }
        Ok(played)
    }

    fn totals(&self, scene: usize, simulation: &Simulation, tally: &Tally) -> Totals {
        let with_spread = |(measured, spread): (Option<Estimate>, &f64)| {
            measured.map(|it| {
                if it.half_width() > 0.0 { it } else { around(it.value, spread / (tally.fights as f64).sqrt()) }
            })
        };
        let metrics = self.stage.measure(scene, simulation, tally).into_iter().zip(&self.spreads[scene]);
        Totals::of(tally, metrics.map(with_spread).collect())
    }

    fn most_at_once(&self) -> usize {
        let scenes = |count| std::iter::repeat_n(&self.as_it_is, count).flatten().map(|it| it.scenario());
        let fits = |&count: &usize| self.runner.limits().check_size(scenes(count)).is_ok();
        halvings(MOST_PLANNED_AT_ONCE).find(fits).unwrap_or(1)
    }

    fn share(&self, fights: f64, work: f64, records: f64) -> f64 {
        let limits = self.runner.limits();
        (fights / self.most_fights as f64)
            .max(work / (WORK_FOR_THE_RACE * limits.work as f64))
            .max(records / (READING_FOR_THE_RACE * limits.size as f64))
    }
}

fn halvings(count: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(count), |&count| (count > 1).then_some(count / 2))
}
