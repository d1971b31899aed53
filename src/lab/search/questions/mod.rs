//! Each question turns a request into the same three things: a space, what its candidates mean, and a goal.

mod build;
mod encounter;
mod knobs;
mod targets;

use serde_json::{Value, json};

use super::arena::Arena;
use super::goal::{Goal, Preference};
use super::request::{Knob, Question, Request};
use super::space::{LARGEST_BUDGET, MOST_DIALS, MOST_POSITIONS, Space};
use super::stage::Stage;
use super::totals::Figure;
use crate::engine::rulebook::Kind;
use crate::engine::{Change, Problems};
use crate::jobs::RunError;
use crate::lab::{Setup, settings};
use knobs::Turned;
pub use targets::settings_of_the_game;

pub struct Inquiry {
    pub question: Question,
    pub space: Space,
    pub knobs: Box<dyn Knobs>,
    pub goal: Goal,
    /// Whether an answer has to leave alone some knob that each better answer moves.
    pub wants_other_knobs: bool,
    /// What the question took for granted.
    pub notes: Vec<String>,
}

/// What the dials of a space stand for.
pub trait Knobs {
    /// None stands for things as they are.
    fn changes(&self, candidate: &[u8]) -> Vec<Change>;

    fn describe(&self, candidate: &[u8]) -> String;
}

pub fn pose<'a>(setup: &Setup<'a>, request: &Request) -> Result<(Inquiry, Arena<'a>), RunError> {
    let question = request.question()?;
    if request.budget.is_some_and(|budget| budget > LARGEST_BUDGET) {
        return Err(Problems::one("budget", format!("Enter a whole number up to {LARGEST_BUDGET}.")).into());
    }
    setup.keep("question", json!(question));
    let stage = match question {
        Question::Targets => targets::stage(setup, request)?,
        _ => Stage::Scenario(setup.original()),
    };
    let mut arena = Arena::new(setup, stage, request.most_fights)?;
    let inquiry = match question {
        Question::Build => build::pose(setup, request, &mut arena)?,
        Question::Encounter => encounter::pose(setup, request)?,
        Question::Targets => targets::pose(setup, request, &mut arena)?,
        Question::Custom => custom(setup, request)?,
    };
    if inquiry.space.size() == 0.0 {
        let message = "No way to set these costs what the budget asks. Change the budget, the costs or the ranges.";
        return Err(Problems::one("budget", message).into());
    }
    Ok((inquiry, arena))
}

fn custom(setup: &Setup<'_>, request: &Request) -> Result<Inquiry, Problems> {
    let is_free = request.require.is_empty();
    let goal =
        Goal::of(request, if is_free { Preference::Highest(Figure::WinRate) } else { Preference::SmallestChange })?;
    let knobs: Vec<Knob> =
        request.knobs.iter().take(MOST_DIALS + 1).map(|knob| with_its_entries(setup, knob)).collect();
    setup.keep("knobs", json!(knobs));
    Turned::read(&setup.scenario().ruleset, setup.settings(), &knobs, &goal)?.inquiry(Question::Custom, request, goal)
}

/// Has the result keep the entries or modes that a knob chooses among. If it names none, they are those of the fight's eras.
fn with_its_entries(setup: &Setup<'_>, knob: &Knob) -> Knob {
    let setting = settings::find(setup.settings(), &knob.path).ok();
    let Some(setting) =
        setting.filter(|it| it.path == "mode" || matches!(it.field.kind, Kind::Ref { .. } | Kind::Refs { .. }))
    else {
        return knob.clone();
    };
    let is_open = knob.values.is_empty();
    let values =
        if is_open { settings::usual_values(&setup.scenario().ruleset, &setting) } else { knob.values.clone() };
    let takes_part = |value: &Value| {
        let variant = setup.variant(&settings::changes(&setting, &settings::understood(&setting.field, value))).ok();
        let variant = variant.filter(|it| !is_open || setup.keeps_to_its_eras(it));
        variant.map(|it| setup.keep_entries_of(it)).is_some() || !is_open
    };
    Knob { values: values.into_iter().filter(takes_part).take(MOST_POSITIONS + 1).collect(), ..knob.clone() }
}
