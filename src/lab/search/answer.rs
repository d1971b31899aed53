//! The finalists, in the order that their own fights give them.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::goal::{Bound, Merit};
use super::questions::Inquiry;
use super::space::Candidate;
use super::stage::{Scenes, Stage};
use super::totals::Totals;
use super::{finding, tables};
use crate::engine::Change;
use crate::jobs::{Sample, Stop, Sums};
use crate::lab::Answer;
use crate::lab::claims::Judge;
use crate::lab::kept::{just_so_many, seed_json};
use crate::lab::setup::side_names;
use crate::workspace::Holding;

pub const AS_IT_IS: &str = "As it is";

/// One answer of a search. They are the first rows of its table `answers`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = SearchAnswer)]
pub struct Found {
    pub title: String,
    /// Whether the whole interval of every required figure is within what was asked.
    pub meets_goal: bool,
    /// To the scenario, or for targets to the workspace. None if it is best as it is.
    pub changes: Vec<Change>,
    /// The fight with these changes, standalone. For targets it is that of the first which did not hold.
    #[schema(value_type = Object)]
    pub scenario: Value,
}

pub struct Final<'a> {
    pub inquiry: &'a Inquiry,
    pub stage: &'a Stage,
    pub finalists: Vec<Finalist>,
    /// Whether every candidate was tried.
    pub is_whole: bool,
}

pub struct Finalist {
    /// None for things as they are, where they are no candidate and play only for comparison.
    pub candidate: Option<Candidate>,
    pub changes: Vec<Change>,
    pub scenes: Scenes,
}

/// A finalist with its figures.
pub struct Row<'a> {
    pub finalist: &'a Finalist,
    pub title: String,
    pub scenes: Vec<Totals>,
    pub holding: Holding,
    pub distance: f64,
    merit: Merit,
}

/// What findings and tables are made from.
pub struct Standing<'a> {
    pub last: &'a Final<'a>,
    /// The best first, and any that is no candidate last.
    pub rows: Vec<Row<'a>>,
    pub sides: [String; 2],
    pub judge: Judge,
}

impl Final<'_> {
    /// For the warnings of the study's variant at `place`.
    pub fn title_of_scene(&self, place: usize) -> Option<String> {
        let scenes = self.finalists[0].scenes.len();
        let title = self.title(&self.finalists[place / scenes]);
        Some(self.stage.targets().get(place % scenes).map_or(title, |target| target.name.clone()))
    }

    /// `asked` is what the scenario itself would play.
    pub fn answer(&self, sums: &Sums, asked: Stop) -> Answer {
        let samples = sums.variants.chunks(self.finalists[0].scenes.len());
        let totals = |finalist: &Finalist, samples: &[Sample]| {
            let of_scene = |(scene, Sample { tally, .. }): (usize, &Sample)| {
                Totals::of(tally, self.stage.measure(scene, &finalist.scenes[scene], tally))
            };
            samples.iter().enumerate().map(of_scene).collect()
        };
        let mut rows: Vec<Row<'_>> =
            self.finalists.iter().zip(samples).map(|(it, samples)| self.row(it, totals(it, samples))).collect();
        let class = |row: &Row<'_>| (row.finalist.candidate.is_none(), row.holding);
        rows.sort_by(|one, other| {
            class(one)
                .cmp(&class(other))
                .then(one.merit.order(other.merit))
                .then(one.distance.total_cmp(&other.distance))
        });
        let first_scenes: Scenes = self.finalists.iter().map(|it| it.scenes[0].clone()).collect();
        let standing = Standing { last: self, rows, sides: side_names(&first_scenes), judge: Judge::of(sums, 1) };

        let mut answer = Answer::new(finding::finding(&standing)).notes(finding::notes(&standing));
        answer.tables = tables::of(&standing);
        let shown = self.inquiry.goal.bounds.iter().find(|it| standing.was_unmet(it)).map_or(0, |it| it.scene);
        answer.answers = standing.answers().map(|row| row.found(sums.fights, self.stage, shown)).collect();
        let fight = |row: &Row<'_>| Some([row.finalist.changes.clone(), just_so_many(sums.fights, asked)].concat());
        answer.row_points("answers", standing.rows.iter().filter(|_| self.stage.targets().is_empty()).map(fight))
    }

    fn row<'a>(&self, finalist: &'a Finalist, scenes: Vec<Totals>) -> Row<'a> {
        let Inquiry { goal, space, .. } = self.inquiry;
        let distance = finalist.candidate.as_ref().map_or(0.0, |it| space.distance(it));
        let (holding, merit) = (goal.holding(&scenes), goal.merit(&scenes, distance, 0.0));
        Row { finalist, title: self.title(finalist), scenes, holding, distance, merit }
    }

    fn title(&self, finalist: &Finalist) -> String {
        let changed = finalist.candidate.as_ref().filter(|_| !finalist.changes.is_empty());
        changed.map_or_else(|| AS_IT_IS.to_owned(), |candidate| self.inquiry.knobs.describe(candidate))
    }
}

impl<'a> Standing<'a> {
    pub fn answers(&self) -> impl Iterator<Item = &Row<'a>> {
        self.rows.iter().filter(|row| row.finalist.candidate.is_some())
    }

    /// As things are.
    pub fn was_unmet(&self, bound: &Bound) -> bool {
        self.rows.iter().any(|row| row.is_as_it_is() && bound.holding(&row.scenes) != Holding::Holds)
    }

    /// Whether a row meets the goal as well as the best does, and may be as good in what is preferred.
    pub fn is_level_with_the_best(&self, row: &Row<'_>) -> bool {
        let (best, figure) = (&self.rows[0], self.last.inquiry.goal.preference.figure());
        let is_alike = match figure {
            Some(figure) => self.judge.order(best.scenes[0].estimate(figure), row.scenes[0].estimate(figure)).is_none(),
            None => row.distance == best.distance,
        };
        is_alike && row.holding == best.holding && best.holding != Holding::Fails
    }
}

impl Row<'_> {
    pub fn is_as_it_is(&self) -> bool {
        self.finalist.changes.is_empty()
    }

    fn found(&self, fights: u64, stage: &Stage, scene: usize) -> Found {
        let mut scenario = self.finalist.scenes[scene].scenario().clone();
        if stage.targets().is_empty() {
            (scenario.trials, scenario.precision) = (Some(fights), None);
        }
        let mut json = scenario.standalone();
        scenario.seed.into_iter().for_each(|seed| json["seed"] = seed_json(seed));
        let (title, changes) = (self.title.clone(), self.finalist.changes.clone());
        Found { title, meets_goal: self.holding == Holding::Holds, changes, scenario: json }
    }
}
