//! Who takes part: chosen fighters, or one fighter with each choice of something.

use serde_json::{Value, json};

use super::Request;
use crate::engine::rulebook::{Kind, parse_path, value_at};
use crate::engine::scenario::Setting;
use crate::engine::{Change, Problems, names};
use crate::lab::setup::{Planned, blame};
use crate::lab::{Setup, claims, settings};

const MOST_ENTRANTS: usize = 24;
/// Leaves room in a side's name for a number that tells namesakes apart.
const LONGEST_NAME: usize = 70;

pub struct Entrant {
    pub name: String,
    /// One line of a roster.
    group: Value,
    /// A change to it, with a path from the line.
    change: Option<Change>,
}

impl Entrant {
    /// The changes that make it the whole of one side.
    pub fn on_side(&self, side: usize) -> Vec<Change> {
        let at = |path: &str| format!("sides[{side}].{path}");
        let name = names::shortened(&self.name, LONGEST_NAME);
        let own = self.change.iter().map(|it| Change::new(at(&format!("fighters[0]{}", it.path)), it.value.clone()));
        [Change::new(at("name"), name), Change::new(at("fighters"), json!([self.group]))]
            .into_iter()
            .chain(own)
            .collect()
    }

    /// The scenario with it as the first side.
    fn tried(&self, setup: &Setup<'_>) -> Planned {
        setup.variant(&[ground(setup), self.on_side(0)].concat())
    }
}

/// Changes that give by place each side that the ground names, since the sides take the entrants' names.
pub fn ground(setup: &Setup<'_>) -> Vec<Change> {
    let named =
        setup.settings().iter().filter(|it| it.path.starts_with("field.") && it.field.is_side() && !it.value.is_null());
    named.map(|it| Change::new(&it.path, it.value.clone())).collect()
}

/// At least two entrants with different names, and notes on any left out.
pub fn of(setup: &Setup<'_>, request: &Request) -> Result<(Vec<Entrant>, Vec<String>), Problems> {
    let path = if request.fighters.is_empty() { "values" } else { "fighters" };
    let wrong_count = || Problems::one(path, format!("A tournament takes from 2 to {MOST_ENTRANTS} entrants."));
    if request.fighters.len().max(request.values.len()) > MOST_ENTRANTS {
        return Err(wrong_count());
    }
    let (mut entrants, notes) = match (request.fighters.is_empty(), request.vary.is_none() && request.values.is_empty())
    {
        (true, _) => with_each_choice(setup, request)?,
        (false, true) => (chosen(setup, &request.fighters)?, Vec::new()),
        (false, false) => return Err(Problems::one("vary", "Give either a list of fighters or something to vary.")),
    };
    for place in 1..entrants.len() {
        if entrants[..place].iter().any(|earlier| earlier.name == entrants[place].name) {
            entrants[place].name += &format!(" ({})", place + 1);
        }
    }
    if entrants.len() < 2 { Err(wrong_count()) } else { Ok((entrants, notes)) }
}

fn chosen(setup: &Setup<'_>, fighters: &[Value]) -> Result<Vec<Entrant>, Problems> {
    let (mut entrants, mut problems) = (Vec::new(), Problems::default());
    for (place, fighter) in fighters.iter().enumerate() {
        let group = if fighter.is_string() { json!({"base": fighter}) } else { fighter.clone() };
        let entrant = Entrant { name: String::new(), group, change: None };
        match entrant.tried(setup) {
            Ok(alone) => entrants.push(Entrant { name: alone.scenario().sides[0].groups[0].label(), ..entrant }),
            Err(faults) => problems.extend(blame(&format!("fighters[{place}]"), faults, &[])),
        }
    }
    problems.or(entrants)
}

fn with_each_choice(setup: &Setup<'_>, request: &Request) -> Result<(Vec<Entrant>, Vec<String>), Problems> {
    let line = setup.group(request.fighter, "fighter")?.0.path();
    let setting = varied(setup, &line, request.vary.as_deref()).map_err(|message| Problems::one("vary", message))?;
    let group = parse_path(&line).ok().and_then(|steps| value_at(setup.json(), &steps)).cloned().unwrap_or_default();
    let (ruleset, are_chosen) = (&setup.scenario().ruleset, !request.values.is_empty());
    let values = if are_chosen {
        request.values.iter().map(|value| settings::understood(&setting.field, value)).collect()
    } else {
        settings::usual_values(ruleset, &setting)
    };
    let (mut entrants, mut left_out, mut problems) = (Vec::new(), Vec::new(), Problems::default());
    for value in values {
        let name = settings::value_label(ruleset, &setting.field, &value);
        let name = if value.is_string() { name } else { format!("{} {name}", setting.field.label) };
        let entrant =
            Entrant { name, group: group.clone(), change: Some(Change::new(&setting.path[line.len()..], value)) };
        if entrants.len() == MOST_ENTRANTS {
            left_out.push(entrant.name);
            continue;
        }
        match entrant.tried(setup) {
            Ok(alone) if are_chosen || setup.keeps_to_its_eras(&alone) => entrants.push(entrant),
            Err(faults) if are_chosen => problems.extend(blame("values", faults, &[])),
            _ => left_out.push(entrant.name),
        }
    }
    setup.keep("values", entrants.iter().flat_map(|it| &it.change).map(|it| it.value.clone()).collect());
    let lead = format!("Left out, as of another era, not allowed here or past the limit of {MOST_ENTRANTS}");
    let about = format!("Every entrant is {}, with another {}.", setting.subject, setting.field.label.to_lowercase());
    problems.or((entrants, [about].into_iter().chain(claims::list_note(&lead, &left_out)).collect()))
}

fn varied(setup: &Setup<'_>, line: &str, key: Option<&str>) -> Result<Setting, String> {
    if let Some(key) = key {
        return settings::find(setup.settings(), &format!("{line}.{key}"));
    }
    let is_gear = |it: &&Setting| it.path.starts_with(line) && matches!(it.field.kind, Kind::Ref { .. });
    setup.settings().iter().find(is_gear).cloned().ok_or_else(|| "Name the field to vary.".to_owned())
}
