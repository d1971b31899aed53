//! An encounter: foes from the library, in place of the second side's, that give the first side the fight it wants.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::{Inquiry, Knobs};
use crate::engine::rulebook::FIGHTERS;
use crate::engine::ruleset::name_of;
use crate::engine::{Change, Problems, names};
use crate::jobs::RunError;
use crate::lab::Setup;
use crate::lab::claims::some;
use crate::lab::search::goal::{Bound, Goal, Preference};
use crate::lab::search::request::{Question, Request};
use crate::lab::search::space::{Dial, MOST_DIALS, MOST_POSITIONS, Position, Space};
use crate::lab::search::totals::Figure;
use crate::lab::setup::blame;

const USUAL_WIN_RATE: f64 = 0.75;
const USUAL_RISK: f64 = 0.2;
const USUAL_KINDS: usize = 2;
const MOST_KINDS: usize = 4;
const MOST_FOES: u32 = MOST_POSITIONS as u32 - 1;
/// Unless the request says, there may be this many foes for each of the party, and as many again.
const FOES_A_HEAD: u32 = 6;

struct Foes {
    /// The key and the name of each kind. Its dial is its head count.
    kinds: Vec<(String, String)>,
    /// What keeps the rest of the scenario as it is, though the side has another name.
    ground: Vec<Change>,
}

pub fn pose(setup: &Setup<'_>, request: &Request) -> Result<Inquiry, RunError> {
    let mut goal = Goal::of(request, Preference::SmallestChange)?;
    if goal.bounds.is_empty() {
        goal.bounds.push(Bound::about(Figure::WinRate, USUAL_WIN_RATE));
    }
    let first = goal.bounds[0];
    // Unless the party has to lose some fights, the least risk is a walkover.
    let must_lose_some = goal.bounds.iter().any(|it| it.aspect == Figure::WinRate.into() && it.high.is_finite());
    let leaves_risk_open = must_lose_some && goal.bounds.iter().all(|it| it.aspect != Figure::AnyoneFalls.into());
    if goal.preference == Preference::SmallestChange && leaves_risk_open && setup.scenario().sides[0].head_count() > 1 {
        goal.preference = Preference::Lowest(Figure::AnyoneFalls);
        goal.wish = Some(Bound::at_most(Figure::AnyoneFalls, USUAL_RISK));
    } else if let (Preference::SmallestChange, Some(figure)) = (goal.preference, first.aspect.figure()) {
        goal.preference = Preference::Nearest(figure, first.ideal);
    }
    let usual_most = (FOES_A_HEAD * (setup.scenario().sides[0].head_count() + 1)).min(MOST_FOES);
    let (most, kinds) = (request.budget.unwrap_or(usual_most), request.kinds.unwrap_or(USUAL_KINDS));
    let mut problems = Problems::default();
    if !(1..=MOST_FOES).contains(&most) {
        problems.add("budget", format!("Allow from 1 to {MOST_FOES} foes."));
    }
    if !(1..=MOST_KINDS).contains(&kinds) {
        problems.add("kinds", format!("Allow from 1 to {MOST_KINDS} kinds of foe."));
    }
    problems.or(())?;

    let foes = Foes::of(setup, &request.foes)?;
    let positions = (0..=most).map(|count| Position { cost: count, distance: count.into() }).collect();
    let names: Vec<&str> = foes.kinds.iter().map(|(_, name)| name.as_str()).collect();
    let [heads, sorts] =
        [(most.into(), "foe"), (kinds as i64, "kind")].map(|(count, noun)| names::counted(count, noun));
    Ok(Inquiry {
        question: Question::Encounter,
        space: Space::new(vec![Dial { positions, is_ordered: true }; names.len()], Some(1..=most), Some(kinds)),
        notes: vec![format!("An encounter has up to {heads} of up to {sorts}, from {}.", some(&names))],
        knobs: Box::new(foes),
        goal,
        wants_other_knobs: true,
    })
}

impl Foes {
    fn of(setup: &Setup<'_>, chosen: &[String]) -> Result<Self, RunError> {
        let mut foes = Self { kinds: Vec::new(), ground: setup.sides_by_place() };
        let keys = if chosen.is_empty() { usual_keys(setup) } else { known_keys(setup, chosen)? };
        let (library, mut problems) = (setup.scenario().ruleset.library(FIGHTERS), Problems::default());
        for key in keys {
            match setup.variant(&foes.fielding(vec![json!({"base": key})])) {
                Ok(alone) if chosen.is_empty() && !setup.keeps_to_its_eras(&alone) => {}
                Ok(alone) => {
                    foes.kinds.push((key.clone(), name_of(&library[&key]).to_owned()));
                    setup.keep_entries_of(alone);
                }
                Err(faults) => problems.extend(blame("foes", faults, &[])),
            }
            if foes.kinds.len() == MOST_DIALS {
                break;
            }
        }
        if foes.kinds.is_empty() || !chosen.is_empty() {
            problems.or(())?;
        }
        setup.keep("foes", foes.kinds.iter().map(|(key, _)| key.as_str()).collect());
        let none = || Problems::one("foes", "The library has no foes of this fight's eras. Name some.").into();
        if foes.kinds.is_empty() { Err(none()) } else { Ok(foes) }
    }

    fn fielding(&self, lines: Vec<Value>) -> Vec<Change> {
        [self.ground.clone(), vec![Change::new("sides[1].name", ""), Change::new("sides[1].fighters", lines)]].concat()
    }

    fn present(&self, candidate: &[u8]) -> impl Iterator<Item = (&(String, String), u8)> {
        self.kinds.iter().zip(candidate.iter().copied()).filter(|&(_, count)| count > 0)
    }
}

impl Knobs for Foes {
    fn changes(&self, candidate: &[u8]) -> Vec<Change> {
        self.fielding(self.present(candidate).map(|((key, _), count)| json!({"base": key, "count": count})).collect())
    }

    fn describe(&self, candidate: &[u8]) -> String {
        let line = |((_, name), count): (&(_, String), u8)| {
            if count == 1 { name.clone() } else { format!("{name} ×{count}") }
        };
        names::listed(&self.present(candidate).map(line).collect::<Vec<_>>())
    }
}

/// The library's templates, or failing those its characters, without the party's own.
fn usual_keys(setup: &Setup<'_>) -> Vec<String> {
    let scenario = setup.scenario();
    let is_of_party = |key: &String| scenario.sides[0].groups.iter().any(|group| group.base.as_ref() == Some(key));
    let library = scenario.ruleset.library(FIGHTERS);
    let rank = |key: &String| (library[key].get("role").is_some_and(|role| role == "character"), is_of_party(key));
    let best = library.keys().map(rank).min();
    library.keys().filter(|key| Some(rank(key)) == best).take(5 * MOST_DIALS).cloned().collect()
}

fn known_keys(setup: &Setup<'_>, chosen: &[String]) -> Result<Vec<String>, Problems> {
    if chosen.len() > MOST_DIALS {
        return Err(Problems::one("foes", format!("Name at most {MOST_DIALS} foes.")));
    }
    let (ruleset, mut keys, mut problems) = (&setup.scenario().ruleset, IndexSet::new(), Problems::default());
    for name in chosen {
        match ruleset.find(FIGHTERS, name) {
            Some(key) => drop(keys.insert(key.to_owned())),
            None => problems
                .add("foes", names::unknown("fighter", name, ruleset.library(FIGHTERS).keys().map(String::as_str))),
        }
    }
    problems.or(keys.into_iter().collect())
}
