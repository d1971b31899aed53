//! Search: the Lab finds the change, and does not only measure it.
//!
//! A question gives a space of candidates and a goal. A race picks finalists by their luck as well as their merit, so
//! they play again on the scenario's seed, which the race never uses, and only those figures are reported.

mod answer;
mod arena;
mod finding;
mod goal;
mod questions;
mod race;
mod request;
mod space;
mod stage;
mod tables;
#[cfg(test)]
mod tests;
mod totals;
mod trend;

pub use answer::Found;
pub(super) use questions::settings_of_the_game;
pub use request::Request;

use super::setup::blame;
use super::{Answer, Setup};
use crate::engine::figures::{count, fights};
use crate::engine::{Problems, Warning};
use crate::jobs::{RunError, Stop, StopReason, Study};
use answer::{Final, Finalist};
use questions::Inquiry;
use race::Race;
use request::Question;
use space::Candidate;

const MOST_ANSWERS: usize = 10;
const FEWEST_FIGHTS: u64 = 1000;
/// A small space gets fewer finalists, which would take most of its fights.
const CANDIDATES_AN_ANSWER: f64 = 25.0;
const USUAL_ANSWERS: (usize, usize) = (3, 5);
/// Of the work that is left. The finalists' cost is only an estimate.
const ROOM_FOR_THE_FINAL: f64 = 0.8;

pub(super) fn run(setup: &Setup<'_>, request: &Request) -> Result<Answer, RunError> {
    check_effort(request)?;
    let (inquiry, arena) = questions::pose(setup, request)?;
    let usual = ((inquiry.space.size() / CANDIDATES_AN_ANSWER) as usize).clamp(USUAL_ANSWERS.0, USUAL_ANSWERS.1);
    let mut race = Race::new(arena, &inquiry);
    if race.may_need_no_change()? {
        let answer = conclude(setup, &race, &inquiry, &[], false)?;
        if answer.answers[0].meets_goal {
            return Ok(answer.notes(inquiry.notes.iter().cloned()));
        }
    }
    let candidates = race.finalists(request.answers.unwrap_or(usual))?;
    if let (Some(refusal), 0) = (&race.first_refusal, race.counts().0) {
        return Err(blame("knobs", refusal.clone(), setup.settings()).into());
    }
    let (coverage, warning) = coverage(&race, &inquiry);
    let mut answer = conclude(setup, &race, &inquiry, &candidates, warning.is_none())?;
    answer.warnings.splice(..0, warning);
    Ok(answer.notes([coverage].into_iter().chain(inquiry.notes.iter().cloned())))
}

/// The final, of these candidates and things as they are.
fn conclude(
    setup: &Setup<'_>,
    race: &Race<'_>,
    inquiry: &Inquiry,
    candidates: &[Candidate],
    is_whole: bool,
) -> Result<Answer, RunError> {
    let mut finalists = Vec::new();
    for candidate in candidates {
        let changes = inquiry.knobs.changes(candidate);
        let scenes = race.arena.stage.plan(setup.lab.runner, &changes)?;
        finalists.push(Finalist { candidate: Some(candidate.clone()), changes, scenes });
    }
    if inquiry.question != Question::Encounter && finalists.iter().all(|it| !it.changes.is_empty()) {
        let candidate = inquiry.space.origin().filter(|it| inquiry.knobs.changes(it).is_empty());
        finalists.push(Finalist { candidate, changes: Vec::new(), scenes: race.arena.as_it_is.clone() });
    }
    if finalists.iter().all(|it| it.candidate.is_none()) {
        return Err(Problems::one("most_fights", "That is too few to try any candidate. Allow more fights.").into());
    }
    confirm(setup, race, &Final { inquiry, stage: &race.arena.stage, finalists, is_whole })
}

fn check_effort(request: &Request) -> Result<(), Problems> {
    let mut problems = Problems::default();
    if request.answers.is_some_and(|answers| !(1..=MOST_ANSWERS).contains(&answers)) {
        problems.add("answers", format!("Ask for 1 to {MOST_ANSWERS} answers."));
    }
    if request.most_fights.is_some_and(|fights| fights < FEWEST_FIGHTS) {
        problems.add("most_fights", format!("Allow at least {}.", fights(FEWEST_FIGHTS)));
    }
    problems.or(())
}

/// Plays the finalists as the scenario asks, or as far as the work limit allows.
fn confirm(setup: &Setup<'_>, race: &Race<'_>, last: &Final<'_>) -> Result<Answer, RunError> {
    let runner = setup.lab.runner;
    let work: f64 = last.finalists.iter().map(|it| race.work_of(it.candidate.as_ref())).sum();
    let room = ROOM_FOR_THE_FINAL * runner.limits().work.saturating_sub(runner.work_spent()) as f64;
    let stop = Stop { most: setup.stop.most.min((room / work) as u64).max(1), ..setup.stop };
    let simulations: Vec<_> = last.finalists.iter().flat_map(|it| it.scenes.iter().cloned()).collect();
    runner.expect_fights(simulations.len() as u64 * stop.expected_fights(false));
    if last.stage.needs_groups() {
        setup.keep_groups();
    }
    let study = Study { simulations, pairs: Vec::new(), seed: setup.seed, stop };
    let mut answer =
        setup.play(&study, |place| last.title_of_scene(place), |played| last.answer(played.sums, setup.stop))?;
    if let (Some(stopped), true) = (&mut answer.stopped, stop.most < setup.stop.most && answer.trials == stop.most) {
        stopped.reason = StopReason::Limit;
        stopped.message = format!("Each answer played {}, which is as many as the work limit left.", fights(stop.most));
    }
    Ok(answer)
}

/// A sentence on how much of the space was tried, and a warning if that was not all.
fn coverage(race: &Race<'_>, inquiry: &Inquiry) -> (String, Option<Warning>) {
    let ((played, refused), size) = (race.counts(), inquiry.space.size());
    let refusal = race.first_refusal.iter().flat_map(Problems::iter).next().map_or(String::new(), |first| {
        let reason = if refused > played {
            format!(" The first had a fault at {}: {}", first.path, first.message)
        } else {
            String::new()
        };
        format!(" The game does not allow {} of the candidates.{reason}", count(refused as u64))
    });
    let is_whole = (played + refused) as f64 >= size;
    let tried = match count((played + refused) as u64) {
        tried if is_whole => format!("all {tried}"),
        tried if size < 1e15 => format!("{tried} of the {}", count(size as u64)),
        tried => format!("{tried} of about 10^{:.0}", size.log10()),
    };
    let note = format!(
        "The search tried {tried} candidates, and gave more fights to those that did well. The figures are \
         from other fights than those.{refusal}"
    );
    let (path, limit, advice) = if race.arena.is_held_by_the_limits() {
        ("", "the work limit here".to_owned(), "use the command line, which has no work limit")
    } else {
        ("most_fights", format!("its limit of {}", fights(race.arena.most_fights)), "allow more fights")
    };
    let message = format!(
        "The space is too large to try whole, so it was searched as far as {limit} allows, and a better answer may \
         exist. Narrow the question, or {advice}."
    );
    (note, (!is_whole).then(|| Warning::new("search_limit", path, message)))
}
